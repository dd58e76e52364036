// Communities by modularity: the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008).
//
// Vertices move to the neighbouring community that gains most, each community becomes one vertex,
// and the same is done again. The levels are kept, so that any grouping of the last one can be
// carried down and improved by moves on each.
#pragma once

#include <deque>
#include <optional>

#include "graph/adjacency.hpp"

namespace eigencut {

/// Borrows the graph, whose weights must be small enough to add up.
class Communities {
public:
    Communities(const Adjacency& graph, const Context& context);

    Index count() const { return levels_.back().graph->size(); }

    /// Merges the smallest community into its best neighbour until k are left or, without k, until
    /// none is small. There may be no more components than k.
    std::vector<Index> merged(std::optional<Index> k) const;

    /// Each vertex's group on the coarsest level that has at least `count` groups.
    std::vector<Index> cells(Index count) const;
    /// The groups on the finest level where, on average, each is tied to the rest by less than one
    /// vertex is, or 0 if there is no such level.
    Index count_of_separate_parts() const;

private:
    struct Level {
        const Adjacency* graph;
        Buffer<double> volumes;
        std::vector<Index> group_of = {};  ///< Each vertex's number on the next level.
    };

    void move_vertices(const Level& level, std::span<Index> labels, bool may_empty) const;

    const Context& context_;
    double total_volume_ = 0;
    std::deque<Adjacency> coarse_graphs_;
    std::vector<Level> levels_;
};

}  // namespace eigencut
