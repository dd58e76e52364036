// Aggregation multigrid, as an approximate inverse of the operator.
#pragma once

#include <functional>

#include "spectrum/block/operator.hpp"

namespace eigencut {

template <class T>
struct Cycle {
    /// Approximates the solution of (A + shift M) solution = rhs, with a positive shift for each
    /// column. It is symmetric and positive definite.
    std::function<void(const T* shifts, const Block<T>& rhs, Block<T>& scratch, Block<T>& solution)>
        apply;
    /// Larger shifts are served less accurately.
    double most_shift = HUGE_VAL;

    /// The shift for a block of vectors with values up to `value`. Modes far below that are in the
    /// block already, and it keeps them from drowning the corrections. It is a power of two, since
    /// conjugate gradients lose their memory whenever it changes.
    double shift_for(double value, double least) const {
        constexpr double share = 0.0003;
        return std::ldexp(1.0, std::ilogb(std::max(std::min(share * value, most_shift), least)));
    }
};

/// Builds the levels. The cycle borrows the operator.
template <class T>
Cycle<T> make_cycle(const Operator<T>& op);

}  // namespace eigencut
