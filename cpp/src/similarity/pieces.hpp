// The pieces that a neighbour graph falls into, and the edges that would join them.
#pragma once

#include <vector>

#include "similarity/search.hpp"
#include "support/disjoint_sets.hpp"

namespace eigencut {

/// The components of the edges whose reduced distance is at most `longest`.
DisjointSets find_pieces(const Neighborhoods& near, double longest, const Context& context);

/// A short spanning tree of the neighbour graph's components. `position_of` inverts `points.row`.
std::vector<Pair> find_links(const Cloud& points, const Neighborhoods& near,
                             std::span<const Index> position_of, const Context& context);

}  // namespace eigencut
