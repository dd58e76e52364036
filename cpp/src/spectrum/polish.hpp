// The last step of every route.
#pragma once

#include <optional>

#include "spectrum/problem.hpp"

namespace eigencut {

/// Turns nearly orthonormal vectors into Ritz vectors, in double precision and free of the null
/// vector, corrects the entries of light vertices, and measures them afresh. Returns nothing if
/// they do not have the values claimed.
std::optional<Pairs> polish(const Problem& problem, const Goal& goal, Pairs pairs,
                            const Context& context);

}  // namespace eigencut
