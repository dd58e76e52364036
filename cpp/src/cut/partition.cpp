// What balance means, and the guarantee that it is met.
#include "eigencut/partition.hpp"

#include <cmath>

#include "cut/divide.hpp"
#include "cut/k_way.hpp"
#include "cut/pack.hpp"
#include "cut/rebalance.hpp"
#include "cut/reweighted.hpp"
#include "graph/score.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"

namespace eigencut {
namespace {

// The caller's vertex weights times `scale`, a power of two that lets them add up.
struct Masses {
    Buffer<double> values;
    double scale = 1;
};

Masses given_masses(std::span<const double> weights, Index n) {
    require(std::ssize(weights) == n, "balance has ", weights.size(), " weights for ", n,
            " vertices");
    for (Index i = 0; i < n; ++i)
        require(std::isfinite(weights[i]) && weights[i] >= 0, "the balance weight of vertex ", i,
                " must be finite and not negative, but is ", weights[i]);
    constexpr double summable = 0x1p980;
    Masses masses{Buffer<double>(n), std::ranges::max(weights) > summable ? 0x1p-44 : 1};
    for (Index i = 0; i < n; ++i) masses.values[i] = weights[i] * masses.scale;
    return masses;
}

Masses masses_to_balance(const Adjacency& graph, const PartitionOptions& options,
                         const Context& context) {
    const Index n = graph.size();
    if (const auto* weights = std::get_if<std::span<const double>>(&options.balance))
        return given_masses(*weights, n);
    if (std::get<Balance>(options.balance) == Balance::vertices) return {Buffer<double>(n, 1.0)};
    Masses masses{Buffer<double>(n), summable_scale(graph, context)};
    context.for_items(n, [&](Index i) { masses.values[i] = graph.degree(i, masses.scale); });
    return masses;
}

// The share by which sums of these masses may differ with their order.
double rounding_of(std::span<const double> masses) {
    const auto is_whole = [](double mass) { return mass == std::floor(mass); };
    const bool exact =
        std::reduce(masses.begin(), masses.end()) < 0x1p53 && std::ranges::all_of(masses, is_whole);
    return exact ? 0 : 0x1p-51 * double(masses.size());
}

// Rounded up to a whole number. That would swamp weights far below 1, so it is rounded to a
// multiple of the lightest weight if that gives less.
double rounded_mean(const Masses& masses, Index n_parts, double rounding) {
    double lightest = masses.scale;
    for (const double mass : masses.values)
        if (mass > 0) lightest = std::min(lightest, mass);
    const double mean = std::reduce(masses.values.begin(), masses.values.end()) / n_parts;
    const auto round_up = [&](double unit) {
        if (mean / unit >= 0x1p53) return mean;  // It is a multiple already.
        return std::max(mean, std::ceil(mean / unit * (1 - rounding)) * unit);
    };
    return std::min(round_up(masses.scale), round_up(lightest));
}

// Infinite if it overflows.
double cut_weight(const Adjacency& graph, std::span<const Index> labels, Index n_parts,
                  const Context& context) {
    const ClusterSums sums = cluster_sums(graph, labels, n_parts, context);
    return std::reduce(sums.boundary.begin(), sums.boundary.end()) / 2 / sums.scale;
}

void check_initial(std::span<const Index> initial, Index n, Index n_parts) {
    if (initial.empty()) return;
    require(std::ssize(initial) == n, "initial has ", initial.size(), " labels for ", n,
            " vertices");
    for (Index i = 0; i < n; ++i)
        require(initial[i] >= 0 && initial[i] < n_parts, "the initial label of vertex ", i,
                " must be from 0 to ", n_parts - 1, ", but is ", initial[i]);
}

bool is_balanced(const Parts& parts) {
    for (Index part = 0; part < parts.count(); ++part)
        if (parts.size(part) == 0 || parts.room(part) < 0) return false;
    return true;
}

void enforce_balance(Parts& parts, double scale, const Context& context) {
    if (is_balanced(parts)) return;
    rebalance(parts, context);
    if (parts.overload() > 0) {
        const Packing packing = pack(parts, context);
        require(packing == Packing::found, "the vertices' weights are too large or uneven: ",
                packing == Packing::impossible ? "there is no way" : "no way was found",
                " to pack them into ", parts.count(), " parts of at most ", parts.limit() / scale,
                " each; raise imbalance");
    }
    fill_empty_parts(parts);
    improve_by_moves(parts, Random(context.seed()), context);
}

std::vector<Index> balanced_labels(Level level, std::span<const Index> initial, Index n_parts,
                                   double limit, double scale, const Context& context) {
    if (n_parts == 1) return std::vector<Index>(level.size(), 0);
    Parts parts(level,
                initial.empty() ? divide(level, n_parts, limit, context)
                                : redivide(level, initial, n_parts, limit, context),
                n_parts, limit, context);
    enforce_balance(parts, scale, context);
    return {parts.labels().begin(), parts.labels().end()};
}

}  // namespace

Partition partition(const Graph& graph, Index n_parts, const PartitionOptions& options) {
    const Index n = graph.n_vertices();
    require(n_parts >= 1 && n_parts <= n, "n_parts must be from 1 to the number of vertices, ", n,
            ", but is ", n_parts);
    require(std::isfinite(options.imbalance) && options.imbalance >= 0,
            "imbalance must be finite and not negative, but is ", options.imbalance);
    check_initial(options.initial, n, n_parts);
    require_memory(48.0 * n, "the partition");
    const Context context(options.run);
    const Adjacency& adjacency = graph.adjacency();
    const Masses masses = masses_to_balance(adjacency, options, context);
    const double rounding = rounding_of(masses.values);
    const double mean = rounded_mean(masses, n_parts, rounding);
    const double limit = std::min<double>(n_parts, 1 + options.imbalance) * mean * (1 + rounding);
    const auto heaviest = std::ranges::max_element(masses.values);
    require(*heaviest <= limit, "vertex ", heaviest - masses.values.begin(), " alone weighs ",
            *heaviest / masses.scale, ", and a part may weigh ", limit / masses.scale,
            "; raise imbalance or ask for fewer parts");

    const auto working = Reweighted::for_search(adjacency, context);
    const Level level{working.graph(), masses.values};
    const std::span<const Index> initial = options.initial;
    Partition result{context.hold_threads(adjacency.n_entries(), [&] {
        return balanced_labels(level, initial, n_parts, limit, masses.scale, context);
    })};
    result.cut_weight = cut_weight(adjacency, result.labels, n_parts, context);
    if (initial.empty()) {
        number_by_appearance(result.labels, n_parts);
    } else if (is_balanced(
                   Parts(level, {{initial.begin(), initial.end()}}, n_parts, limit, context))) {
        // Coarse levels relax the limit, so labels that were balanced could come back worse.
        const double given = cut_weight(adjacency, initial, n_parts, context);
        if (given <= result.cut_weight) result = {{initial.begin(), initial.end()}, given};
    }
    representable(result.cut_weight, "the cut weight");

    std::vector<double> loads(n_parts);
    for (Index i = 0; i < n; ++i) loads[result.labels[i]] += masses.values[i];
    const double excess = std::ranges::max(loads) - mean;
    if (excess > rounding * mean) result.imbalance = excess / mean;
    return result;
}

}  // namespace eigencut
