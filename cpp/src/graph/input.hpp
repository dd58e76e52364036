// What reading a matrix and reading an edge list share.
#pragma once

#include <limits>

#include "eigencut/graph.hpp"
#include "graph/assemble.hpp"
#include "support/errors.hpp"

namespace eigencut {

inline bool is_valid_weight(double weight) {
    return weight >= 0 && weight <= std::numeric_limits<double>::max();
}

/// Names what is wrong with a weight that is not valid.
inline std::string describe_bad_weight(double weight) {
    if (std::isnan(weight)) return "is NaN";
    if (std::isinf(weight)) return "is infinite";
    return message("is negative (", weight,
                   "); weights are similarities, and must be at least 0. For cosines or "
                   "correlations, set the negative ones to 0, or give the rows to similarity_graph "
                   "or an estimator with metric=\"cosine\"");
}

/// Stands in for absent weights.
struct UnitWeights {
    double operator[](std::size_t /*entry*/) const { return 1; }
};

/// Calls read(weights) with a span, or with UnitWeights if there are none or all are 1.
template <class Read>
Adjacency with_weights(const WeightArray& weights, std::size_t count, const Context& context,
                       const Read& read) {
    return std::visit(
        [&]<class Given>(const Given& given) {
            if constexpr (!std::is_same_v<Given, std::monostate>) {
                require(given.size() == count, "there are ", given.size(), " weights for ", count,
                        " entries");
                const auto count_others = [&](Index begin, Index end) {
                    return std::count_if(&given[begin], given.data() + end,
                                         [](auto weight) { return weight != 1; });
                };
                if (count > 0 && (given[0] != 1 ||
                                  context.sum(Index(count), 8 * default_grain, count_others) > 0))
                    return read(given);
            }
            return read(UnitWeights());
        },
        weights);
}

/// The mean of two weights, free of overflow and underflow.
inline double midpoint(double smaller, double larger) {
    return larger - (larger - smaller) / 2;
}

/// Whether two weights differ by no more than single precision's rounding explains.
inline bool agree(double smaller, double larger) {
    constexpr double rounding = 8 * std::numeric_limits<float>::epsilon();
    return larger - smaller <= rounding * larger;
}

inline constexpr const char* symmetrize_advice =
    "; pass symmetrize as \"mean\", \"max\" or \"sum\" to combine them";

inline double sum_of(std::span<const Arc> arcs) {
    double total = 0;
    for (const Arc& arc : arcs) total += arc.weight;
    return total;
}

}  // namespace eigencut
