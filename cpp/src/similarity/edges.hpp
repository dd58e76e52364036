// What the graphs of points and of images share.
#pragma once

#include <optional>

#include "graph/assemble.hpp"
#include "support/errors.hpp"

namespace eigencut {

inline void require_valid_gamma(std::optional<double> gamma) {
    if (gamma)
        require(std::isfinite(*gamma) && *gamma >= 0,
                "gamma must be finite and at least 0, but is ", *gamma);
}

/// As assemble_edges, where an edge that is listed twice keeps the lighter weight.
template <class List>
Adjacency assemble_distinct_edges(Index n, Index n_items, const List& list,
                                  const Context& context) {
    const auto merge = [](Index /*vertex*/, std::span<const Arc> arcs) { return arcs[0].weight; };
    return assemble_edges<true>(n, n_items, list, merge, context);
}

}  // namespace eigencut
