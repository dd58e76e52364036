// The entries of light vertices.
#pragma once

#include "spectrum/problem.hpp"

namespace eigencut {

/// Solves each vector's eigenvalue equation at the vertices that are far lighter than those where
/// the vector lives, given its other entries. Returns whether any changed, in which case the
/// vectors are only nearly orthonormal.
bool correct_light_entries(const Problem& problem, const Goal& goal, Pairs& pairs,
                           const Context& context);

}  // namespace eigencut
