// The core of a graph is the part that shapes its clusters.
//
// A group far smaller than the clusters would take a low eigenvector if it hung loosely enough, so
// such groups are set aside. Each is merged into the vertex that it is most tied to, which keeps
// whatever it connected connected. Copies of one point are merged too, and so never come apart.
#pragma once

#include <optional>

#include "eigencut/graph.hpp"
#include "graph/components.hpp"

namespace eigencut {

/// Groups of vertices of the whole graph, of which no two share a vertex.
using VertexSets = std::vector<std::vector<Index>>;

/// The pieces that are small beside k clusters, once the faint edges are cut. Largest first.
VertexSets find_small_pieces(const Adjacency& graph, const Components& components,
                             std::span<const Index> originals, Index k, const Context& context);

/// Borrows the whole graph and its components.
class Core {
public:
    /// Vertices with the same entry in `originals`, if there are any, become one.
    Core(const Adjacency& whole, const Components& components, std::span<const Index> originals,
         const VertexSets& set_aside, const Context& context);

    /// Merges the vertices that have the same label in `cells`.
    void coarsen(std::span<const Index> cells, const Context& context);

    const Adjacency& graph() const { return part_ ? *part_ : whole_; }
    const Components& components() const { return part_ ? part_components_ : whole_components_; }
    bool is_whole() const { return !part_; }
    /// The vertex of the core that a vertex of the whole graph is, or was merged into. It is
    /// negative if no path leads from it to the core.
    Index host(Index vertex) const { return part_ ? hosts_[vertex] : vertex; }

private:
    void merge(const Adjacency& graph, std::span<const Index> group_of, Index n_groups,
               const Context& context);

    const Adjacency& whole_;
    const Components& whole_components_;
    std::optional<Adjacency> part_;
    Components part_components_;
    std::vector<Index> hosts_;
};

}  // namespace eigencut
