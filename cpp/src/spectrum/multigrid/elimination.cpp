#include "spectrum/multigrid/elimination.hpp"

#include <array>

#include "graph/assemble.hpp"
#include "spectrum/multigrid/aggregation.hpp"

namespace eigencut {
namespace {

// Eliminating a vertex with up to this many neighbours adds no edges.
constexpr Index free_degree = 3;
// Going a little further adds a few, and exposes more chains.
constexpr Index most_degree = 4;
// The share of free vertices from which elimination is worth a level.
constexpr double least_free_share = 0.25;
// A vertex stays if its pivot over its mass is below this share of the mean eigenvalue. It then
// stands for a loosely tied group, whose mass would swamp the neighbours that it was lumped onto.
constexpr double least_pivot_share = 1e-6;

struct Edge {
    Index source;
    Index target;
    double weight;
};

// A vertex is open while it lists its neighbours in a few slots. One that has too many, or has one
// in another block, is closed: it stays in the coarse graph, and is never searched, so hubs cost
// nothing. Edges between closed vertices go to a list.
struct Vertex {
    static constexpr Index n_slots = 8;
    static constexpr Index closed = n_slots + 1;
    static constexpr Index eliminated = n_slots + 2;

    Index degree;
    std::array<Index, n_slots> neighbors;
    std::array<double, n_slots> weights;

    bool is_open() const { return degree <= n_slots; }

    // The neighbour's slot, or else the first free one.
    Index find(Index neighbor) const {
        Index slot = degree;
        for (Index s = 0; s < n_slots; ++s) slot = neighbors[s] == neighbor ? s : slot;
        return slot;
    }
    void add(Index slot, Index neighbor, double weight) {
        neighbors[slot] = neighbor;
        weights[slot] += weight;
        degree += slot == degree;
    }
    void remove(Index neighbor) {
        const Index slot = find(neighbor);
        --degree;
        neighbors[slot] = neighbors[degree];
        weights[slot] = weights[degree];
        neighbors[degree] = -1;
        weights[degree] = 0;
    }
};

template <class T>
class BlockEliminator {
public:
    // `lumped` holds the masses and grounds, which move onto the vertices that stay.
    BlockEliminator(Problem& lumped, EliminatedBlock<T>& block, Buffer<Edge>& edges,
                    Buffer<Vertex>& scratch)
        : lumped_(lumped), block_(block), edges_(edges), vertices_(scratch) {}

    void run(const Adjacency& graph) {
        load(graph);
        block_.pivots.reserve(vertices_.size());
        block_.shares.reserve(2 * vertices_.size());
        Buffer<Index>& remaining = block_.kept;
        remaining.resize(vertices_.size());
        std::iota(remaining.begin(), remaining.end(), block_.begin);
        for (Index limit = 1; limit <= most_degree; ++limit) {
            for (const Index i : remaining) eliminate_from(i, limit);
            std::erase_if(remaining,
                          [&](Index i) { return vertex(i).degree == Vertex::eliminated; });
        }
        for (const Index i : remaining)
            if (vertex(i).is_open()) close(i);
    }

private:
    Vertex& vertex(Index i) { return vertices_[i - block_.begin]; }
    bool is_inside(Index i) const { return i >= block_.begin && i < block_.end; }

    void load(const Adjacency& graph) {
        vertices_.resize(block_.end - block_.begin);
        for (Index i = block_.begin; i < block_.end; ++i) {
            Vertex& v = vertex(i);
            v.neighbors.fill(-1);
            v.weights.fill(0);
            bool open = graph.n_neighbors(i) <= Vertex::n_slots;
            for (Index s = 0, count = open ? graph.n_neighbors(i) : 0; s < count; ++s) {
                v.neighbors[s] = graph.neighbors[graph.offsets[i] + s];
                v.weights[s] = graph.weight(graph.offsets[i] + s);
                open &= is_inside(v.neighbors[s]);
            }
            v.degree = open ? graph.n_neighbors(i) : Vertex::closed;
            if (open) continue;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
                const Index j = graph.neighbors[e];
                if (j < i && (!is_inside(j) || !vertex(j).is_open()))
                    edges_.push_back({i, j, graph.weight(e)});
            }
        }
    }

    void close(Index i) {
        Vertex& v = vertex(i);
        for (Index s = 0; s < v.degree; ++s)
            if (!vertex(v.neighbors[s]).is_open())
                edges_.push_back({i, v.neighbors[s], v.weights[s]});
        v.degree = Vertex::closed;
    }

    // The slot of `i` for `neighbor`, or n_slots if `i` is closed, or had to be.
    Index slot_for(Index i, Index neighbor) {
        if (!vertex(i).is_open()) return Vertex::n_slots;
        const Index slot = vertex(i).find(neighbor);
        if (slot == Vertex::n_slots) close(i);
        return slot;
    }

    void link(Index a, Index b, double weight) {
        const Index in_a = slot_for(a, b);
        const Index in_b = slot_for(b, a);
        if (in_a < Vertex::n_slots) vertex(a).add(in_a, b, weight);
        if (in_b < Vertex::n_slots) vertex(b).add(in_b, a, weight);
        if (std::min(in_a, in_b) == Vertex::n_slots) edges_.push_back({a, b, weight});
    }

    // Eliminates `start` if it has at most `limit` neighbours, and then any that this leaves with
    // fewer.
    void eliminate_from(Index start, Index limit) {
        if (vertex(start).degree > limit) return;
        eliminate(start, limit);
        while (!pending_.empty()) {
            const Index i = pending_.back();
            pending_.pop_back();
            if (vertex(i).degree <= limit) eliminate(i, limit);
        }
    }

    void eliminate(Index i, Index limit) {
        Vertex& v = vertex(i);
        const Index degree = v.degree;
        const double ground = lumped_.ground_of(i);
        const double pivot = std::accumulate(v.weights.begin(), v.weights.end(), ground);
        if (degree == 0 || pivot <= least_pivot_share * lumped_.mean_value * lumped_.mass[i])
            return;
        block_.most_shift = std::min(block_.most_shift, pivot / lumped_.mass[i]);
        v.degree = Vertex::eliminated;
        block_.pivots.push_back({i, degree, T(pivot), T(lumped_.mass[i])});
        for (Index s = 0; s < degree; ++s) {
            const Index j = v.neighbors[s];
            const double share = v.weights[s] / pivot;
            block_.shares.push_back({j, T(share)});
            lumped_.mass[j] += share * lumped_.mass[i];
            if (ground != 0) lumped_.ground[j] += share * ground;
            if (vertex(j).is_open()) vertex(j).remove(i);
            for (Index t = 0; t < s; ++t) link(j, v.neighbors[t], share * v.weights[t]);
        }
        for (Index s = 0; s < degree; ++s)
            if (vertex(v.neighbors[s]).degree <= std::max(1, limit - 1))
                pending_.push_back(v.neighbors[s]);
    }

    Problem& lumped_;
    EliminatedBlock<T>& block_;
    Buffer<Edge>& edges_;
    Buffer<Vertex>& vertices_;
    std::vector<Index> pending_;
};

}  // namespace

bool elimination_pays(const Adjacency& graph, const Context& context) {
    const Index n_free = context.sum(graph.size(), 8 * default_grain, [&](Index begin, Index end) {
        Index count = 0;
        for (Index i = begin; i < end; ++i) count += graph.n_neighbors(i) <= free_degree;
        return count;
    });
    return n_free >= least_free_share * graph.size();
}

template <class T>
Elimination<T> eliminate(const Problem& problem, const Context& context) {
    const Index n = problem.size();
    const Index rows = independent_rows(problem.graph, 1);
    Problem lumped{.ground = Buffer<double>(problem.ground.size()),
                   .mass = Buffer<double>(n),
                   .mean_value = problem.mean_value};
    Elimination<T> result{std::vector<EliminatedBlock<T>>(chunk_count(n, rows))};
    std::vector<Buffer<Vertex>> scratch(context.n_threads());
    const auto edges_by_block = context.map_chunks(n, rows, [&](Index begin, Index end) {
        std::copy(&problem.mass[begin], problem.mass.data() + end, &lumped.mass[begin]);
        if (!problem.ground.empty())
            std::copy(&problem.ground[begin], problem.ground.data() + end, &lumped.ground[begin]);
        EliminatedBlock<T> block{begin, end};
        Buffer<Edge> edges;
        BlockEliminator<T>(lumped, block, edges, scratch[context.worker()]).run(problem.graph);
        result.blocks[begin / rows] = std::move(block);
        return edges;
    });

    Index n_kept = 0;
    std::vector<Index> first_edge{0};
    for (std::size_t b = 0; b < result.blocks.size(); ++b) {
        result.blocks[b].first_coarse =
            std::exchange(n_kept, n_kept + Index(result.blocks[b].kept.size()));
        require_indexable(first_edge.back() + std::ssize(edges_by_block[b]), "edges");
        first_edge.push_back(first_edge.back() + Index(edges_by_block[b].size()));
    }
    Problem& coarse = result.coarse;
    coarse.mean_value = problem.mean_value;  // The finest level's, so that the limit does not sink.
    coarse.is_indefinite = problem.is_indefinite;
    coarse.mass.resize(n_kept);
    coarse.ground.resize(problem.ground.empty() ? 0 : n_kept);
    Buffer<Index> number(n);
    Buffer<Edge> edges(first_edge.back());
    context.for_each(Index(result.blocks.size()), [&](Index b) {
        Index next = result.blocks[b].first_coarse;
        for (const Index i : result.blocks[b].kept) {
            coarse.mass[next] = lumped.mass[i];
            if (!coarse.ground.empty()) coarse.ground[next] = lumped.ground[i];
            number[i] = next++;
        }
        std::ranges::copy(edges_by_block[b], edges.begin() + first_edge[b]);
    });
    const auto list = [&](Index e, const auto& emit) {
        emit(number[edges[e].source], number[edges[e].target], edges[e].weight);
    };
    const auto add = [](Index /*vertex*/, std::span<const Arc> arcs) {
        double total = 0;
        for (const Arc& arc : arcs) total += arc.weight;
        return total;
    };
    coarse.graph = assemble_edges<true>(n_kept, Index(edges.size()), list, add, context);
    fill_diagonal(coarse, context);
    return result;
}

template Elimination<float> eliminate(const Problem&, const Context&);
template Elimination<double> eliminate(const Problem&, const Context&);

}  // namespace eigencut
