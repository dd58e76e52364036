// Improving a cut by maximum flow through a band around it.
#pragma once

#include "cut/split.hpp"

namespace eigencut {

/// A band of this many times the border's vertices on each side is three or four layers deep.
inline constexpr double band_layers = 2;

/// The cut between two of a labelling's parts, which are its sides 0 and 1.
struct Border {
    std::array<Index, 2> part;
    std::span<const Index> vertices;  ///< Those of either part that touch the other.
    double weight;
    SideMasses mass;
};

/// The vertices that change sides in the best cut found near the border; none if it is no better.
/// The band holds about `band_size` vertices on each side, or fewer if a side is small.
/// `node_of` is scratch space: -1 for each vertex, before and after. Only the entries of the two
/// parts are touched, so borders that share no part can be worked on at once.
std::vector<Index> better_cut_in_band(Level level, std::span<const Index> labels,
                                      const Border& border, const SplitGoal& goal, double band_size,
                                      std::span<Index> node_of, const Context& context);

}  // namespace eigencut
