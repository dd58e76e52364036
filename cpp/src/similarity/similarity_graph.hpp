// Points to graph, for the stages that build on it.
#pragma once

#include "eigencut/similarity.hpp"
#include "support/context.hpp"

namespace eigencut {

Graph similarity_graph(const Points& points, const SimilarityOptions& options,
                       const Context& context);

}  // namespace eigencut
