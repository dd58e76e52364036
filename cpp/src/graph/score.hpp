// The sums that every score of a labelling is made from.
#pragma once

#include "eigencut/graph.hpp"
#include "graph/adjacency.hpp"

namespace eigencut {

/// Per cluster, with weights multiplied by `scale`.
struct ClusterSums {
    std::vector<double> size;
    std::vector<double> volume;
    std::vector<double> boundary;  ///< The weight of the edges that leave it.
    double scale = 1;

    ClusterSums& operator+=(const ClusterSums& other);
    double normalized_cut() const;
};

/// Labels lie in [0, n_labels).
ClusterSums cluster_sums(const Adjacency& graph, std::span<const Index> labels, Index n_labels,
                         const Context& context);

Score score(const Adjacency& graph, std::span<const Index> labels, const Context& context);

}  // namespace eigencut
