// First splits of a very small graph.
#pragma once

#include "cut/split.hpp"

namespace eigencut {

/// Sweeps of the lowest eigenvectors and of their sums and differences, since the second
/// eigenvalue is often repeated or nearly so; and a few single vertices.
std::vector<Split> starting_splits(Level level, const SplitGoal& goal, Random random,
                                   const Context& context);

/// One random vertex against the rest. Moves grow it into a side.
Split single_vertex(Level level, Random random, const Context& context);

}  // namespace eigencut
