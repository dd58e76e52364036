// A metric learned from clusters: distances count less along the directions in which the clusters
// spread, and so more along those that tell them apart. This is relevant component analysis
// (Bar-Hillel, Hertz, Shental and Weinshall, 2005), with the clusters found in place of true ones.
#pragma once

#include "cluster/table.hpp"
#include "eigencut/cluster.hpp"

namespace eigencut {

struct LearnedMetric {
    /// Takes the table's rows to coordinates in which the clusters are nearly round.
    Eigen::MatrixXd matrix;
    DenseMatrix sample_rows;  ///< In those coordinates.
};

/// `clusters` are those of the rows in `sample`.
LearnedMetric learn_metric(const Table& table, std::span<const Index> sample,
                           const Clustering& clusters, const Context& context);

}  // namespace eigencut
