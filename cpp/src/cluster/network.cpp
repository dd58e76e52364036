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

// Colour refinement (Weisfeiler and Leman): a hash of what lies within a few steps of each vertex.
std::vector<std::uint64_t> refined_colors(const Adjacency& graph, const Context& context) {
    constexpr int n_rounds = 8;
    // Rounded so coarsely, a weight is nearly always the same in any units.
    const double largest = weight_range(graph, context).largest;
    const auto weight_key = [&](Index e) {
        if (graph.weights.empty()) return std::uint64_t(1);
        return scramble(std::bit_cast<std::uint32_t>(float(graph.weights[e] / largest))) | 1;
    };
    std::vector<std::uint64_t> colors(graph.size(), 1);
    std::vector<std::uint64_t> next(graph.size());
    for (int round = 0; round < n_rounds; ++round, colors.swap(next))
        context.for_chunks(graph.size(), graph.grain(), [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) {
                std::uint64_t total = scramble(colors[i]);
                for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                    total += colors[graph.neighbors[e]] * weight_key(e);
                next[i] = scramble(total);
            }
        });
    return colors;
}

// Lists the vertices breadth first, by colour. Those of one colour lie in parts that look alike,
// and are told apart by which of their neighbours are listed already.
class CanonicalOrder {
public:
    CanonicalOrder(const Adjacency& graph, const Context& context)
        : graph_(graph),
          context_(context),
          colors_(refined_colors(graph, context)),
          marks_(graph.size()),
          states_(graph.size(), State::unseen) {}

    std::vector<Index> list() && {
        std::vector<Index> starts(graph_.size());
        std::iota(starts.begin(), starts.end(), 0);
        std::ranges::sort(starts, {}, [&](Index i) { return std::pair(colors_[i], i); });
        std::size_t head = 0;
        for (const Index start : starts)
            for (add_unseen(std::span(&start, 1)); head < order_.size(); ++head) {
                if (head % default_grain == 0) context_.poll();
                add_unseen(neighbors(order_[head]));
            }
        return std::move(order_);
    }

private:
    enum class State : std::uint8_t { unseen, waiting, listed };

    std::span<const Index> neighbors(Index i) const {
        return std::span(graph_.neighbors).subspan(graph_.offsets[i], graph_.n_neighbors(i));
    }

    void add_unseen(std::span<const Index> vertices) {
        batch_.clear();
        for (const Index i : vertices)
            if (states_[i] == State::unseen) states_[batch_.emplace_back(i)] = State::waiting;
        const auto color = [&](Index i) { return colors_[i]; };
        std::ranges::sort(batch_, {}, color);
        for (auto first = batch_.begin(); first != batch_.end();) {
            const auto last =
                std::ranges::upper_bound(first, batch_.end(), color(*first), {}, color);
            std::ranges::sort(first, last, {}, [&](Index i) { return std::pair(marks_[i], i); });
            for (; first != last; ++first) add_with_its_like(*first);
        }
    }

    // Waiting vertices of one colour that are joined to each other stay together.
    void add_with_its_like(Index vertex) {
        if (std::exchange(states_[vertex], State::listed) == State::listed) return;
        order_.push_back(vertex);
        for (std::size_t place = order_.size() - 1; place < order_.size(); ++place)
            for (const Index other : neighbors(order_[place])) {
                marks_[other] += scramble(place + 1);
                if (states_[other] == State::waiting && colors_[other] == colors_[vertex])
                    states_[order_.emplace_back(other)] = State::listed;
            }
    }

    const Adjacency& graph_;
    const Context& context_;
    std::vector<std::uint64_t> colors_;
    std::vector<std::uint64_t> marks_;
    std::vector<State> states_;
    std::vector<Index> order_;
    std::vector<Index> batch_;
};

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

std::vector<Index> canonical_numbers(const Adjacency& graph, const Context& context) {
    const std::vector<Index> order = CanonicalOrder(graph, context).list();
    // Communities that grow breadth first come out worse than those that grow everywhere at once.
    std::vector<Index> numbers(graph.size());
    Index next = 0;
    for_scattered(graph.size(), [&](Index place) {
        numbers[order[place]] = next++;
        return true;
    });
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
