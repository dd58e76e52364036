// Clustering, for the stages that build on it.
#pragma once

#include "eigencut/cluster.hpp"
#include "support/context.hpp"

namespace eigencut {

Clustering cluster(const Graph& graph, std::optional<Index> n_clusters,
                   const ClusterOptions& options, const Context& context);

}  // namespace eigencut
