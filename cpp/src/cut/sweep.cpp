// A vertex that joins the prefix adds its edges to later vertices to the cut, and takes away those
// to earlier ones. In floating point that running total would lose a light bridge between heavy
// clusters, so it is kept in integers, which are exact: one pass for each band of magnitudes.
#include "cut/sweep.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "cut/objective.hpp"
#include "cut/sort.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"

namespace eigencut {
namespace {

__extension__ using Wide = __int128;

constexpr int fraction_bits = 52;
constexpr int exponent_bias = 1023;
// A significand of 53 bits, shifted by less than this and summed 2^31 times, fits in a Wide.
constexpr int band_width = 43;

// The stored exponent, with subnormal numbers at that of the smallest normal one.
int exponent_of(double weight) {
    return std::max(1, int(std::bit_cast<std::uint64_t>(weight) >> fraction_bits));
}

std::int64_t significand_of(double weight) {
    return std::bit_cast<std::int64_t>(weight) -
           (std::int64_t(exponent_of(weight) - 1) << fraction_bits);
}

// Calls emit(i, the sum of the terms up to and including i) for each i.
template <class Term, class Emit>
void running_sums(Index n, const Term& term, const Emit& emit, const Context& context) {
    using Sum = decltype(term(0));
    auto before = context.map_chunks(n, default_grain, [&](Index begin, Index end) {
        Sum total = 0;
        for (Index i = begin; i < end; ++i) total += term(i);
        return total;
    });
    std::exclusive_scan(before.begin(), before.end(), before.begin(), Sum(0));
    context.for_chunks(n, default_grain, [&](Index begin, Index end) {
        Sum total = before[begin / default_grain];
        for (Index i = begin; i < end; ++i) emit(i, total += term(i));
    });
}

Buffer<double> prefix_edge_counts(const Adjacency& graph, std::span<const Index> rank, double scale,
                                  const Context& context) {
    const Index n = graph.size();
    Buffer<Index> change(n);
    context.for_chunks(n, graph.grain(), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
            Index later = 0;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                later += Index(rank[graph.neighbors[e]] > rank[i]);
            change[rank[i]] = later - (graph.n_neighbors(i) - later);
        }
    });
    Buffer<double> counts(n - 1);
    running_sums(
        n - 1, [&](Index i) { return change[i]; },
        [&](Index i, Index count) { counts[i] = count * scale; }, context);
    return counts;
}

// Adds to each prefix its edges whose exponent lies in the band that ends at `top`. Returns the
// largest weight below the band, or 0.
double add_band(std::span<double> weights, int top, const Adjacency& graph,
                std::span<const Index> rank, double scale, const Context& context) {
    const Index n = graph.size();
    const int bottom = std::max(1, top - band_width + 1);
    Buffer<Wide> change(n);
    const auto below = context.map_chunks(n, graph.grain(), [&](Index begin, Index end) {
        double largest = 0;
        for (Index i = begin; i < end; ++i) {
            Wide total = 0;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
                const double weight = graph.weights[e];
                const int exponent = exponent_of(weight);
                if (exponent < bottom) largest = std::max(largest, weight);
                if (exponent < bottom || exponent > top) continue;
                const std::int64_t sign = 2 * int(rank[graph.neighbors[e]] > rank[i]) - 1;
                total +=
                    Wide(sign * significand_of(weight)) * (std::int64_t(1) << (exponent - bottom));
            }
            change[rank[i]] = total;
        }
        return largest;
    });
    const double unit = std::ldexp(1.0, bottom - exponent_bias - fraction_bits);
    const auto add = [&](Index i, Wide total) {
        const double rounded =
            double(std::int64_t(total >> 64)) * 0x1p64 + double(std::uint64_t(total));
        weights[i] += rounded * scale * unit;
    };
    running_sums(n - 1, [&](Index i) { return change[i]; }, add, context);
    return std::ranges::max(below);
}

Buffer<double> values_by_size(std::span<const double> weights, Objective objective, double scale,
                              const Context& context) {
    const auto n = Index(weights.size()) + 1;
    Buffer<double> values(n - 1);
    context.for_items(n - 1, [&](Index i) {
        values[i] = cut_value(objective, weights[i], scale * (i + 1), scale * (n - 1 - i));
    });
    return values;
}

// The rest's volume is summed, not subtracted, since the prefix may hold nearly all of it.
Buffer<double> values_by_volume(std::span<const double> weights, Objective objective,
                                const Adjacency& graph, std::span<const Index> rank, double scale,
                                const Context& context) {
    const Index n = graph.size();
    Buffer<double> degrees(n);
    context.for_items(n, [&](Index i) { degrees[rank[i]] = graph.degree(i, scale); });
    Buffer<double> values(n - 1);
    running_sums(
        n - 1, [&](Index i) { return degrees[n - 1 - i]; },
        [&](Index i, double rest) { values[n - 2 - i] = rest; }, context);
    running_sums(
        n - 1, [&](Index i) { return degrees[i]; },
        [&](Index i, double volume) {
            values[i] = cut_value(objective, weights[i], volume, values[i]);
        },
        context);
    return values;
}

Index first_minimum(std::span<const double> values, const Context& context) {
    const auto minima =
        context.map_chunks(Index(values.size()), 4 * default_grain, [&](Index begin, Index end) {
            return Index(std::min_element(&values[begin], values.data() + end) - values.data());
        });
    return std::ranges::min(minima, {}, [&](Index i) { return values[i]; });
}

}  // namespace

Buffer<double> prefix_weights(const Adjacency& graph, std::span<const Index> rank, double scale,
                              const Context& context) {
    if (graph.weights.empty()) return prefix_edge_counts(graph, rank, scale, context);
    Buffer<double> weights(graph.size() - 1, 0.0);
    double largest = weight_range(graph, context).largest;
    // Stop once all the edges that are left could not change the lightest prefix.
    do {
        largest = add_band(weights, exponent_of(largest), graph, rank, scale, context);
    } while (largest > 0 &&
             largest * scale * graph.n_entries() >= 0x1p-53 * std::ranges::min(weights));
    return weights;
}

void set_side(Cut& cut, const Adjacency& graph, std::vector<std::uint8_t> side,
              const Context& context) {
    const Index n = graph.size();
    if (2 * std::reduce(side.begin(), side.end(), std::int64_t(0), std::plus<std::int64_t>()) > n)
        for (std::uint8_t& member : side) member ^= 1;
    const auto ends = context.map_chunks(n, graph.grain(), [&](Index begin, Index end) {
        std::vector<Index> found;
        for (Index i = begin; i < end; ++i) {
            if (side[i] == 0) continue;
            for (Index e = graph.offsets[i], last = graph.offsets[i + 1]; e < last; ++e) {
                if (side[graph.neighbors[e]] != 0) continue;
                found.push_back(i);
                found.push_back(graph.neighbors[e]);
            }
        }
        return found;
    });
    std::vector<Index> starts{0};
    for (const auto& found : ends) starts.push_back(starts.back() + Index(found.size()));
    cut.edges = RowMatrix<Index>(starts.back() / 2, 2);
    context.for_each(Index(ends.size()), [&](Index chunk) {
        std::ranges::copy(ends[chunk], cut.edges.values.begin() + starts[chunk]);
    });
    cut.mask = std::move(side);
}

Cut sweep(const Adjacency& graph, std::span<const double> vector, Objective objective,
          const Context& context, std::optional<Index> prefix) {
    context.report("sweeping");
    Ordering sorted = sort_by_value(vector, context);
    const double scale = summable_scale(graph, context);
    const Buffer<double> weights = prefix_weights(graph, sorted.rank, scale, context);

    Cut cut{.objective = objective, .order = std::move(sorted.order)};
    cut.profile = weighs_volume(objective)
                      ? values_by_volume(weights, objective, graph, sorted.rank, scale, context)
                      : values_by_size(weights, objective, scale, context);
    const Index last = prefix ? *prefix - 1 : first_minimum(cut.profile, context);
    cut.value = representable(cut.profile[last], "the cut's value");
    cut.cut_weight = representable(weights[last] / scale, "the cut weight");

    std::vector<std::uint8_t> side(graph.size());
    context.for_chunks(graph.size(), 8 * default_grain, [&](Index begin, Index end) {
        std::transform(&sorted.rank[begin], sorted.rank.data() + end, &side[begin],
                       [last](Index rank) { return rank <= last; });
    });
    set_side(cut, graph, std::move(side), context);
    return cut;
}

Cut sweep_cut(const Graph& graph, std::span<const double> vector, const SweepOptions& options) {
    const Index n = graph.n_vertices();
    require(n >= 2, "a cut needs at least two vertices");
    require(std::ssize(vector) == n, "the vector has ", vector.size(), " entries for ", n,
            " vertices");
    require_memory(40.0 * n, "the sweep");
    const Context context(options.run);
    return context.hold_threads(graph.adjacency().n_entries(), [&] {
        context.for_items(n, [&](Index i) {
            if (!std::isfinite(vector[i]))
                reject("the vector's entry ", i, " is ",
                       std::isnan(vector[i]) ? "NaN" : "infinite");
        });
        return sweep(graph.adjacency(), vector, options.objective, context);
    });
}

}  // namespace eigencut
