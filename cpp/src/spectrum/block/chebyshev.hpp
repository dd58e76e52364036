// Chebyshev polynomials of the operator, which damp an interval at the top of its spectrum.
#pragma once

#include "spectrum/block/lobpcg.hpp"

namespace eigencut {

/// From this width on, the dense work of searching three blocks outweighs the products it saves,
/// and corrections are simply subtracted.
inline constexpr Index wide_block = 48;

/// The degree at which the polynomial that is at most 1 on `damped` reaches `gain` at `value`.
double degree_for_gain(Interval damped, double value, double gain);

/// When the polynomial gives way. Its degree grows as the inverse square root of the share of the
/// spectrum's width that the block spans.
struct PolynomialLimits {
    int most_steps = 1000;
    double least_share = 0;  ///< From the bottom of the spectrum to the block's last value.
    double most_products = HUGE_VAL;
};

/// Takes each vector to a polynomial of it that damps all above the block's last value, again and
/// again. Returns whether the goal was reached.
template <class T>
bool iterate_with_polynomial(Lobpcg<T>& block, const Goal& goal, Interval bounds,
                             PolynomialLimits limits);

}  // namespace eigencut
