// A graph in two sides, and what makes one such split better than another.
#pragma once

#include <array>
#include <compare>
#include <limits>

#include "cut/coarsen.hpp"
#include "cut/objective.hpp"

namespace eigencut {

using SideMasses = std::array<double, 2>;

/// Compared field by field; smaller is better.
struct Cost {
    double overload = 0;  ///< The mass above the limits.
    double value = 0;
    double crowding = 0;  ///< Minus the room on the fuller side.

    auto operator<=>(const Cost&) const = default;
};

/// Either a ratio objective, or the cut weight under a limit on each side's mass.
struct SplitGoal {
    std::optional<Objective> ratio;
    SideMasses limit{};

    static SplitGoal least(Objective objective, double total_mass) {
        // No side can reach these limits, whatever the rounding.
        return {objective, {2 * total_mass, 2 * total_mass}};
    }
    static SplitGoal within(const SideMasses& limits) { return {std::nullopt, limits}; }

    Cost cost(double weight, const SideMasses& mass) const {
        const double crowding = std::max(mass[0] - limit[0], mass[1] - limit[1]);
        if (!ratio) return {std::max(0.0, crowding), weight, crowding};
        if (mass[0] <= 0 || mass[1] <= 0) return {0, std::numeric_limits<double>::infinity(), 0};
        return {0, cut_value(*ratio, weight, mass[0], mass[1]), crowding};
    }

    /// The side with more room.
    int roomier(const SideMasses& mass) const {
        return int(limit[1] - mass[1] > limit[0] - mass[0]);
    }

    /// The masses, with this sum, that leave both sides the same room.
    SideMasses ideal(double total) const {
        const double first = (total + (limit[0] - limit[1])) / 2;
        return {first, total - first};
    }
};

/// Labels are 0 and 1.
struct Split : Labelling {
    double weight = 0;
    SideMasses mass{};

    Cost cost(const SplitGoal& goal) const { return goal.cost(weight, mass); }
};

/// Sorts the splits from the best, and keeps up to `count` that differ in cost.
inline void keep_best(std::vector<Split>& splits, const SplitGoal& goal, std::size_t count) {
    const auto cost = [&](const Split& split) { return split.cost(goal); };
    std::ranges::stable_sort(splits, {}, cost);
    // Clang 14 cannot compile the subrange that std::ranges::unique returns.
    const auto same = [&](const Split& a, const Split& b) { return cost(a) == cost(b); };
    splits.erase(std::unique(splits.begin(), splits.end(), same), splits.end());
    splits.resize(std::min(count, splits.size()));
}

/// The weight of the edges between different labels.
inline double boundary_weight(const Adjacency& graph, const Labelling& labelling) {
    double total = 0;
    for (const Index i : labelling.boundary)
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
            total += graph.weight(e) * (labelling.labels[graph.neighbors[e]] > labelling.labels[i]);
    return total;
}

/// True of social graphs, expanders and the coarsest levels; not of meshes or roads.
inline bool has_wide_boundary(const Labelling& labelling) {
    constexpr std::size_t one_in = 10;
    return labelling.boundary.size() * one_in > labelling.labels.size();
}

inline Split make_split(Level level, Buffer<Index> sides, const Context& context) {
    Split split{with_boundary(std::move(sides), level.graph, context)};
    split.weight = boundary_weight(level.graph, split);
    for (Index i = 0; i < level.size(); ++i) split.mass[split.labels[i]] += level.mass[i];
    return split;
}

}  // namespace eigencut
