// From the rows of an embedding to labels.
#pragma once

#include "eigencut/cluster.hpp"
#include "graph/adjacency.hpp"

namespace eigencut {

/// Scales each row that is not 0 to unit length.
void normalize_rows(DenseMatrix& rows, const Context& context);

/// Labels from 0 to k - 1, none of them unused.
std::vector<Index> round_embedding(const DenseMatrix& embedding, Index k,
                                   const ClusterOptions& options, const Context& context);

/// Projects each cluster's indicator on the first k vectors of the normalized Laplacian, and gives
/// each vertex to the cluster whose projection is largest there. A cluster may end empty.
std::vector<Index> smooth_labels(const Adjacency& graph, const DenseMatrix& vectors,
                                 std::span<const Index> labels, Index k, const Context& context);

}  // namespace eigencut
