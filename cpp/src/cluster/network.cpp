#include "cluster/network.hpp"

#include "cluster/tuning.hpp"
#include "graph/assemble.hpp"
#include "support/random.hpp"

namespace eigencut {
namespace {

// The graph of the edges, of which ends(vertex, entry) gives the new ends. Repeated ones add up.
template <class Ends>
Adjacency reassembled(const Adjacency& graph, double scale, const Ends& ends,
                      const Context& context) {
    const auto list = [&](Index i, const auto& emit) {
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
            if (graph.neighbors[e] < i) continue;
            const auto [source, target] = ends(i, e);
            emit(source, target, graph.weight(e) * scale);
        }
    };
    const auto sum = [](Index /*vertex*/, std::span<const Arc> arcs) {
        double total = 0;
        for (const Arc& arc : arcs) total += arc.weight;
        return total;
    };
    return assemble_edges<true>(graph.size(), graph.size(), list, sum, context);
}

}  // namespace

bool is_network(const Adjacency& graph, const Context& context) {
    Index n_linked = 0;
    for (Index i = 0; i < graph.size(); ++i) n_linked += Index(graph.n_neighbors(i) > 0);
    const double mean = double(graph.n_entries()) / std::max(1, n_linked);
    const Index n_fringe = context.sum(graph.size(), graph.grain(), [&](Index begin, Index end) {
        Index count = 0;
        for (Index i = begin; i < end; ++i) {
            const double own = graph.n_neighbors(i);
            // In a neighbour graph, every vertex has several neighbours, and over half the mean.
            if (own > 4 && 2 * own > mean) continue;
            double theirs = 0;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                theirs += graph.n_neighbors(graph.neighbors[e]);
            const bool is_in_chain = own > 0 && own <= 2 && 2 * own < mean;
            count += Index(2 * own * own < theirs || is_in_chain);
        }
        return count;
    });
    return n_fringe > cluster_tuning.fringe_share * n_linked;
}

// Colour refinement (Weisfeiler and Leman).
std::vector<Index> canonical_numbers(const Adjacency& graph, const Context& context) {
    constexpr int n_rounds = 6;
    const Index n = graph.size();
    std::vector<std::uint64_t> colors(n, 1);
    std::vector<std::uint64_t> next(n);
    for (int round = 0; round < n_rounds; ++round, colors.swap(next))
        context.for_chunks(n, graph.grain(), [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) {
                std::uint64_t total = scramble(colors[i]);
                for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                    total += colors[graph.neighbors[e]];
                next[i] = scramble(total);
            }
        });
    std::vector<std::pair<std::uint64_t, Index>> order(n);
    for (Index i = 0; i < n; ++i) order[i] = {colors[i], i};
    std::ranges::sort(order);
    std::vector<Index> numbers(n);
    for (Index place = 0; place < n; ++place) numbers[order[place].second] = place;
    return numbers;
}

Adjacency renumbered(const Adjacency& graph, std::span<const Index> numbers, double scale,
                     const Context& context) {
    const auto ends = [&](Index i, Index e) {
        return std::pair(numbers[i], numbers[graph.neighbors[e]]);
    };
    Adjacency result = reassembled(graph, scale, ends, context);
    result.loops.resize(graph.loops.size());
    for (Index i = 0; i < std::ssize(graph.loops); ++i)
        result.loops[numbers[i]] = graph.loops[i] * scale;
    return result;
}

Adjacency rewired(const Adjacency& graph, const Context& context) {
    // The ends of all edges are shuffled, and then taken two at a time.
    Buffer<Index> ends = graph.neighbors;
    const Random random(context.seed());
    for (Index e = 1; e < graph.n_entries(); ++e) {
        if (e % (default_grain * 8) == 0) context.poll();
        std::swap(ends[e], ends[random.below(e, e + 1)]);
    }
    Buffer<Index> pair_of(graph.n_entries());
    for (Index i = 0, next = 0; i < graph.size(); ++i)
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
            if (graph.neighbors[e] > i) pair_of[e] = std::exchange(next, next + 2);
    const auto pair = [&](Index /*vertex*/, Index e) {
        return std::pair(ends[pair_of[e]], ends[pair_of[e] + 1]);
    };
    Adjacency result = reassembled(graph, 1, pair, context);
    result.loops.clear();
    return result;
}

}  // namespace eigencut
