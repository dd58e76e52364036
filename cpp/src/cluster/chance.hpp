// Whether a table has more structure than chance gives.
//
// Classes that overlap leave no tight clusters, but they still make a walk on the neighbour graph
// slow. So the graph's low eigenvalues are compared with those of tables that have lost their
// structure, and kept what slows a walk without it: one with each column shuffled, which keeps
// their distributions, and one with each principal coordinate shuffled, which keeps correlations.
#pragma once

#include "eigencut/similarity.hpp"
#include "support/context.hpp"

namespace eigencut {

/// Tests the rows in `sample`, with each column divided by its scale if there are any.
bool beats_shuffled_tables(const Points& points, std::span<const double> scales,
                           std::span<const Index> sample, SimilarityOptions options,
                           const Context& context);

}  // namespace eigencut
