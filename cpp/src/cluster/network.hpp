// Networks, as against meshes and graphs of points.
//
// Slices of a mesh have a high modularity that means nothing, so only in a network does modularity
// count as evidence. Networks are known by their fringe: vertices with few neighbours, which hang
// on vertices with many, or form chains.
#pragma once

#include "graph/adjacency.hpp"

namespace eigencut {

bool is_network(const Adjacency& graph, const Context& context);

/// A new number for each vertex that depends on the pattern of the edges around it, and on its old
/// number only where that pattern is the same as another vertex's.
std::vector<Index> canonical_numbers(const Adjacency& graph, const Context& context);

/// The same graph with other numbers for its vertices, and all weights multiplied by `scale`.
Adjacency renumbered(const Adjacency& graph, std::span<const Index> numbers, double scale,
                     const Context& context);

/// A random graph with about the same weights, and as many neighbours for each vertex.
Adjacency rewired(const Adjacency& graph, const Context& context);

}  // namespace eigencut
