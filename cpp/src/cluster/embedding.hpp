// One solve of a graph's core, which can be rounded to any number of clusters up to a limit.
#pragma once

#include "cluster/core.hpp"
#include "cluster/structure.hpp"
#include "eigencut/cluster.hpp"

namespace eigencut {

/// Borrows its arguments.
class Embedding {
public:
    Embedding(const Graph& graph, const Core& core, Index most_clusters, bool count_is_known,
              const ClusterOptions& options, const Context& context);

    Clustering round(Index k) const;
    /// The core gets k clusters, and `n_own` groups of dust get one each.
    Clustering round(Index k, Index n_own) const;
    /// Rounds to the number of clusters that the spectrum shows.
    Clustering round_to_evident_count() const;

private:
    bool is_automatic() const { return options_.method == Method::automatic; }
    /// Then every cluster consists of whole components, and none of those needs a solve.
    bool has_spare_components() const { return core_.components().count() > most_clusters_; }
    Index vectors_to_round(Index k) const;
    std::vector<double> normalized_values(Index k) const;
    DenseMatrix leading_rows(Index n_vectors, bool fade) const;
    std::vector<Index> label_core(const DenseMatrix& rows, Index k) const;

    std::optional<double> lower_bound(Index k) const;

    const Graph& graph_;
    const Core& core_;
    Index most_clusters_;
    const ClusterOptions& options_;
    const Context& context_;
    GraphKind kind_;
    double regularization_;
    double tol_;
    Spectrum spectrum_;
};

}  // namespace eigencut
