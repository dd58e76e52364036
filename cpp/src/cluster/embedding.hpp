// One solve of a graph, which can be rounded to any number of clusters up to a limit.
#pragma once

#include "eigencut/cluster.hpp"
#include "graph/components.hpp"

namespace eigencut {

struct EmbeddingRequest {
    Index n_exact;
    /// The pairs beyond `n_exact`, up to this many and one more, are rough.
    Index n_vectors;
    double regularization;
    double tol;
};

/// Borrows all but the request.
class Embedding {
public:
    Embedding(const Adjacency& graph, const Components& components, EmbeddingRequest request,
              const ClusterOptions& options, const Context& context);

    const Adjacency& graph() const { return graph_; }
    const Components& components() const { return components_; }
    const Spectrum& spectrum() const { return spectrum_; }
    /// What was added to every degree.
    double tau() const { return tau_; }

    /// Labels for k clusters. Vectors beyond the first k count the less, the closer their value is
    /// to the first one left out, if `fade` is set.
    std::vector<Index> round(Index k, Index n_vectors, bool fade = false) const;
    /// All that a result for k clusters says about the solve.
    Clustering describe(Index k) const;

private:
    std::optional<double> lower_bound(Index k) const;
    DenseMatrix weighted_rows(const std::vector<double>& weights) const;

    const Adjacency& graph_;
    const Components& components_;
    const ClusterOptions& options_;
    const Context& context_;
    double regularization_;
    double tau_ = 0;
    double tol_;
    Spectrum spectrum_;
};

}  // namespace eigencut
