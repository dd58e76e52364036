// Distances that were passed as similarities, which would put the furthest points together.
#pragma once

#include "graph/adjacency.hpp"

namespace eigencut {

/// Whether nearly all pairs are joined, and the more heavily the more their rows differ.
bool holds_distances(const Adjacency& graph);

}  // namespace eigencut
