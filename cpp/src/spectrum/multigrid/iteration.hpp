// LOBPCG with a multigrid cycle, which is not trusted: a probe decides when the values are right.
#pragma once

#include "spectrum/block/lobpcg.hpp"
#include "spectrum/multigrid/origin.hpp"

namespace eigencut {

/// The block's width for this iteration, in which one column is the probe.
Index probed_width(const Goal& goal);

template <class T>
using CycleMaker = std::function<Cycle<T>(const Operator<T>&)>;

/// Returns whether the goal was reached. The cycle's origin lies below `target`, which is moved if
/// that helps.
template <class T>
bool iterate_with_multigrid(Lobpcg<T>& block, const Goal& goal, Target& target,
                            const CycleMaker<T>& make = make_cycle<T>);

}  // namespace eigencut
