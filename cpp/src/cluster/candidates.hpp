// The clusterings of one core: for a given count, and for the count that fits it best.
//
// Meshes and graphs of points are rounded from their eigenvectors. A network has a second
// candidate in its communities, and modularity decides between the two.
#pragma once

#include "cluster/communities.hpp"
#include "cluster/core.hpp"
#include "cluster/count.hpp"

namespace eigencut {

enum class GraphKind : std::uint8_t { points, network, other };

struct CountChoice {
    Index count = 1;
    /// Whether more clusters could only be slices of these.
    bool is_clean = true;
    std::vector<Index> alternatives = {};
};

/// Borrows all but the core.
class Candidates {
public:
    Candidates(Core core, GraphKind kind, const ClusterOptions& options, const Context& context);

    const Core& core() const { return core_; }
    /// The last solve, which serves the counts asked for so far.
    const Embedding& embedding() const { return *embedding_; }

    /// Solves for up to k clusters, unless that has been done.
    void prepare(Index k);
    /// Labels the core's vertices.
    std::vector<Index> labels(Index k);
    /// How many of k clusters the core has a use for. Follows labels(k).
    Index clusters_needed(Index k);
    /// The best count from `least` on, as far as `most` and a little beyond.
    CountChoice choose_count(Index least, Index most);
    /// How large each of k groups of the core's vertices is.
    std::vector<double> masses(std::span<const Index> labels, Index k) const;
    /// The communities that are small beside the others, and beside k clusters.
    VertexSets small_communities(Index k);

private:
    bool is_network() const { return kind_ == GraphKind::network; }
    bool needs_lift() const;
    Index vectors_to_round(Index k) const;
    Embedding solve(Index n_exact, Index n_vectors, double tol) const;
    void shift_boundaries(std::vector<Index>& labels, Index k) const;
    const Communities& communities();
    Index first_search_size(Index n_communities, Index limit);
    void make_room_for(Index count);
    std::vector<CountFit> search_counts(Index least, Index most);
    double modularity(std::span<const Index> labels) const;
    bool is_competitive(std::span<const Index> rounded, std::span<const Index> merged) const;
    bool beats_rewired_copy(std::span<const Index> labels) const;

    Core core_;
    GraphKind kind_;
    const ClusterOptions& options_;
    const Context& context_;
    Index n_prepared_ = 0;
    std::optional<Embedding> embedding_;
    std::optional<Communities> communities_;
};

}  // namespace eigencut
