// Multigrid approximates an inverse, so it tells eigenvalues apart by their ratios. Values that
// crowd together far from 0, as a hub or the edge of an adjacency spectrum makes them, need the
// inverse of A - origin M for an origin just below them.
//
// That matrix is indefinite along the few eigenvectors below the origin, which the block has found
// already. They live on hubs and heavy edges, so a stand-in is built in which the edges of those
// vertices have become ground.
#pragma once

#include <cmath>

#include "spectrum/multigrid/cycle.hpp"

namespace eigencut {

/// Coarse vertices would all merge with a hub, whose edges add up faster than any others.
inline bool is_hub(const Adjacency& graph, Index vertex) {
    return graph.n_neighbors(vertex) > 2 * std::sqrt(graph.n_entries());
}

/// A cluster of eigenvalues is thought to start within `margin` below `value`.
struct Target {
    double value = 0;
    double margin = 0;
    double previous = -HUGE_VAL;  ///< The last value below the cluster.
};

struct MovedProblem {
    Problem stand_in;  ///< For a vector's ratios to `shape`.
    Buffer<double> shape;
    Buffer<double> diagonal;  ///< The stand-in's, for the vector itself.
    double origin = 0;
    bool is_highest = false;  ///< Whether no later target could raise the origin.
    std::vector<Index> hubs;
};

MovedProblem move_origin(const Problem& problem, Target target, const Context& context);

/// Turns a cycle for the stand-in into one for the problem. A column whose shift is not 0 is only
/// divided by the shifted diagonal, which suits a vector far below the origin. The result borrows
/// `problem` and `moved`.
template <class T>
Cycle<T> moved_cycle(Cycle<T> cycle, const Problem& problem, const MovedProblem& moved,
                     const Context& context);

}  // namespace eigencut
