// The entries of light vertices.
#pragma once

#include "spectrum/problem.hpp"

namespace eigencut {

enum class LightEntries : std::uint8_t { unchanged, corrected, unsolved };

/// Solves each vector's eigenvalue equation at the vertices that are far lighter than those where
/// the vector lives, given its other entries. Corrected vectors are only nearly orthonormal.
LightEntries correct_light_entries(const Problem& problem, const Goal& goal, Pairs& pairs,
                                   const Context& context);

}  // namespace eigencut
