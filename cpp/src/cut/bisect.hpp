// The multilevel search for a good split.
#pragma once

#include "cut/split.hpp"

namespace eigencut {

struct Effort {
    /// Independent hierarchies. They branch from a shared trunk...
    Index n_branches;
    /// ...at the first level with at most this many entries.
    double branch_entries;
    /// How many splits are carried along the trunk, and improved by flows. At least 2.
    Index n_finalists;
    /// The most vertices that their bands may have on each side, beyond the usual few layers.
    Index band_extra;
};

/// The best split found of a level with two or more vertices. If `start` is not empty, it gives
/// each vertex a side, and that split competes with the others.
Split bisect(Level level, const SplitGoal& goal, std::span<const Index> start, const Effort& effort,
             Random random, const Context& context);

}  // namespace eigencut
