// `Method::automatic`: set the small groups aside, cluster the core, and bring them back.
#pragma once

#include "cluster/candidates.hpp"

namespace eigencut {

/// One clustering for each count or, if there are none, for the count that fits best. Their
/// labels are in any order, and their normalized cuts are left to the caller.
std::vector<Clustering> cluster_automatically(const Graph& graph, std::span<const Index> counts,
                                              const ClusterOptions& options,
                                              const Context& context);

}  // namespace eigencut
