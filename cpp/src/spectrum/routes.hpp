// The ways to solve one problem. Each returns nothing if it stalls.
#pragma once

#include <optional>

#include "spectrum/problem.hpp"

namespace eigencut {

std::optional<Pairs> solve_dense(const Problem& problem, const Goal& goal, const Context& context);

/// Spectra on a Chebyshev polynomial of the operator.
std::optional<Pairs> solve_lanczos(const Problem& problem, const Goal& goal,
                                   const Context& context);

/// Spectra on the inverse. Throws LimitError if the factor takes more than `most_operations`.
std::optional<Pairs> solve_shift_invert(const Problem& problem, const Goal& goal,
                                        double most_operations, const Context& context);

/// LOBPCG with the preconditioner of `chebyshev` or `multilevel`. `automatic` starts with the
/// first, and changes to the second if the values turn out too low for it.
std::optional<Pairs> solve_block(const Problem& problem, const Goal& goal, Solver solver,
                                 const Context& context);

/// Multigrid beats a polynomial once the block ends below this share of the spectrum's width.
double least_chebyshev_share(const Goal& goal);

/// Makes the differences between neighbouring entries of the last vector accurate.
Pairs sharpen(const Problem& problem, const Goal& goal, Pairs pairs, const Context& context);

/// Tries the requested route, or the likeliest, and then others until one gets there.
Pairs solve(const Problem& problem, const Goal& goal, Solver requested, const Context& context);

}  // namespace eigencut
