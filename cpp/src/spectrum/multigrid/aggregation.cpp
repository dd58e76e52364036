#include "spectrum/multigrid/aggregation.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "graph/contraction.hpp"

namespace eigencut {
namespace {

// A vertex's stiffness is the heaviest edge of each of the level's vertices in it, summed. Merging
// across a much lighter edge would hide a mode that the smoother cannot reach either.
constexpr double least_coupling = 0.9;
constexpr double least_join = 0.6;

struct Pairing {
    Buffer<Index> group_of;
    Groups groups;
};

Buffer<double> heaviest_edges(const Adjacency& graph, const Context& context) {
    Buffer<double> heaviest(graph.size());
    context.for_items(graph.size(), [&](Index i) {
        double weight = graph.weights.empty() ? 1 : std::numeric_limits<double>::min();
        if (!graph.weights.empty())
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                weight = std::max(weight, graph.weights[e]);
        heaviest[i] = weight;
    });
    return heaviest;
}

// Pairs vertices greedily within each block; then each one left over joins a neighbouring pair. The
// few that still have no group may have their strong edges in other blocks, so they try again in
// turn.
Pairing pair_up(const Adjacency& graph, const Buffer<double>& stiffness, const Context& context) {
    const Index n = graph.size();
    const Index block = independent_rows(graph, 4);
    constexpr Index unpaired = -1;
    Buffer<double> give(n);
    Buffer<Index> leader(n);
    const auto strongest = [&](Index i, double least, double partner_share,
                               const auto& is_eligible) {
        Index best = i;
        for (Index e = graph.offsets[i], last = graph.offsets[i + 1]; e < last; ++e) {
            const Index j = is_eligible(graph.neighbors[e]);
            const double coupling =
                graph.weight(e) * (give[i] + partner_share * give[j]) * double(j != i);
            best = coupling > least ? j : best;
            least = std::max(least, coupling);
        }
        return best;
    };

    context.for_chunks(n, block, [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) give[i] = 1 / stiffness[i];
        std::fill(leader.begin() + begin, leader.begin() + end, unpaired);
        for (Index i = begin; i < end; ++i) {
            if (leader[i] != unpaired) continue;
            const Index partner = strongest(i, least_coupling, 1, [&](Index j) {
                const Index near = unsigned(j - begin) < unsigned(end - begin) ? j : i;
                return leader[near] == unpaired ? near : i;
            });
            if (partner != i) leader[i] = leader[partner] = i;
        }
    });

    Pairing pairing{Buffer<Index>(n)};
    Buffer<Index>& joined = pairing.group_of;
    const auto left_over = context.map_chunks(n, graph.grain(), [&](Index begin, Index end) {
        std::vector<Index> alone;
        for (Index i = begin; i < end; ++i) {
            joined[i] = leader[i];
            if (leader[i] != unpaired) continue;
            const Index host =
                strongest(i, least_join, 0, [&](Index j) { return leader[j] != unpaired ? j : i; });
            joined[i] = leader[host];
            if (host == i) alone.push_back(i);
        }
        return alone;
    });
    Index first_isolated = unpaired;
    for (const std::vector<Index>& alone : left_over) {
        context.poll();
        for (const Index i : alone) {
            if (joined[i] != unpaired) continue;
            const Index partner = strongest(i, least_coupling, 1,
                                            [&](Index j) { return joined[j] == unpaired ? j : i; });
            if (partner != i) joined[i] = joined[partner] = i;
        }
    }
    for (const std::vector<Index>& alone : left_over)
        for (const Index i : alone) {
            if (joined[i] != unpaired) continue;
            const Index host =
                strongest(i, least_join, 0, [&](Index j) { return joined[j] != unpaired ? j : i; });
            // Smoothing solves isolated vertices exactly, so one coarse vertex can take them all.
            const bool is_isolated = graph.degree(i) == 0;
            if (is_isolated && first_isolated == unpaired) first_isolated = i;
            joined[i] = is_isolated ? first_isolated : (host == i ? i : joined[host]);
        }

    std::vector<Index> first_group =
        context.map_chunks(n, graph.grain(), [&](Index begin, Index end) {
            Index n_groups = 0;
            for (Index i = begin; i < end; ++i) n_groups += joined[i] == i;
            return n_groups;
        });
    first_group.push_back(0);
    std::exclusive_scan(first_group.begin(), first_group.end(), first_group.begin(), 0);
    Buffer<Index>& number = leader;
    context.for_chunks(n, graph.grain(), [&](Index begin, Index end) {
        for (Index i = begin, next = first_group[begin / graph.grain()]; i < end; ++i) {
            number[i] = next;
            next += joined[i] == i;
        }
    });
    context.for_items(n, [&](Index i) { joined[i] = number[joined[i]]; });
    pairing.groups = group_by_label(pairing.group_of, first_group.back());
    return pairing;
}

}  // namespace

Index independent_rows(const Adjacency& graph, Index fewest_blocks) {
    constexpr Index n_samples = 256;
    constexpr Index spans_per_block = 16;

    const Index n = graph.size();
    if (n <= graph.grain()) return n;
    std::int64_t total_span = 0;
    for (Index sample = 0; sample < n_samples; ++sample) {
        const auto i = Index(std::int64_t(n) * sample / n_samples);
        if (graph.n_neighbors(i) > 0) total_span += std::abs(graph.neighbors[graph.offsets[i]] - i);
    }
    const auto rows =
        std::max<std::int64_t>(graph.grain(), spans_per_block * total_span / n_samples);
    const auto n_blocks = Index(std::bit_floor(std::uint64_t(n / rows)));
    return chunk_count(n,
                       std::max(n_blocks, std::min(fewest_blocks, 2 * Index(n / graph.grain()))));
}

Aggregation aggregate(const Problem& problem, const Adjacency& guide, const Context& context) {
    const Buffer<double> stiffness = heaviest_edges(guide, context);
    Pairing first = pair_up(guide, stiffness, context);
    Adjacency pairs = contract(guide, first.group_of, first.groups, context);
    const Pairing second = pair_up(pairs, sum_by_group(stiffness, first.groups, context), context);

    if (&guide != &problem.graph)
        pairs = contract(problem.graph, first.group_of, first.groups, context);
    const Adjacency unsorted = contract(pairs, second.group_of, second.groups, context);
    const Index n = unsorted.size();
    Buffer<Index> order(n);
    std::iota(order.begin(), order.end(), 0);
    sort_locally_by_degree(unsorted, order, context);
    Buffer<Index> position(n);
    context.for_items(n, [&](Index i) { position[order[i]] = i; });

    Aggregation result{std::move(first.group_of),
                       Adjacency::rows_per_task(n, problem.graph.n_entries())};
    Buffer<Index> task_of(problem.size());
    context.for_items(problem.size(), [&](Index i) {
        result.group_of[i] = position[second.group_of[result.group_of[i]]];
        task_of[i] = result.group_of[i] / result.groups_per_task;
    });
    result.tasks = group_by_label(task_of, chunk_count(n, result.groups_per_task));
    const auto sum_by_aggregate = [&](const Buffer<double>& values) {
        Buffer<double> sums(values.empty() ? 0 : n, 0.0);
        context.for_each(values.empty() ? 0 : result.tasks.count(), [&](Index task) {
            for (const Index i : result.tasks[task]) sums[result.group_of[i]] += values[i];
        });
        return sums;
    };
    Problem& coarse = result.coarse;
    coarse.graph = induced_subgraph(unsorted, order, position, context);
    coarse.is_indefinite = problem.is_indefinite;
    coarse.mass = sum_by_aggregate(problem.mass);
    coarse.ground = sum_by_aggregate(problem.ground);
    fill_diagonal(coarse, context);
    return result;
}

}  // namespace eigencut
