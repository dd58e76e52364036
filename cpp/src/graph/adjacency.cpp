#include "graph/adjacency.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "graph/assemble.hpp"
#include "support/errors.hpp"

namespace eigencut {

void require_graph_memory(std::int64_t n, double entry_bytes) {
    constexpr double bytes_per_vertex = 32;  // Its row, and the search for its component.
    require_indexable(n, "vertices");
    const double bytes = bytes_per_vertex * double(n) + entry_bytes;
    if (!fits_in_memory(bytes))
        require_memory(bytes, message("a graph of ", n, " vertices, with its edges,"));
}

WeightRange weight_range(const Adjacency& graph, const Context& context) {
    constexpr WeightRange empty{std::numeric_limits<double>::infinity(), 0};
    WeightRange range = graph.weights.empty() && graph.n_entries() > 0 ? WeightRange{} : empty;
    for (const Buffer<double>* weights : {&graph.weights, &graph.loops}) {
        const auto scan = [&](Index begin, Index end) {
            WeightRange part = empty;
            for (Index e = begin; e < end; ++e) {
                const double weight = (*weights)[e];
                if (weight > 0 && weight < part.smallest) part.smallest = weight;
                part.largest = std::max(part.largest, weight);
            }
            return part;
        };
        for (const auto& part : context.map_chunks(Index(weights->size()), 8 * default_grain, scan))
            range = {std::min(range.smallest, part.smallest),
                     std::max(range.largest, part.largest)};
    }
    return range.largest > 0 ? range : WeightRange{};
}

double summable_scale(const Adjacency& graph, const Context& context) {
    const int total_exponent = std::ilogb(weight_range(graph, context).largest) +
                               std::ilogb(double(graph.n_entries()) + graph.size());
    constexpr int safe_exponent = std::numeric_limits<double>::max_exponent - 4;
    return std::ldexp(1.0, std::min(0, safe_exponent - total_exponent));
}

Buffer<double> degrees_of(const Adjacency& graph, const Context& context, double scale) {
    Buffer<double> degrees(graph.size());
    context.for_chunks(graph.size(), graph.grain(), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) degrees[i] = graph.degree(i, scale);
    });
    return degrees;
}

double mean_degree(const Adjacency& graph, const Context& context) {
    const double scale = summable_scale(graph, context);
    const Buffer<double> degrees = degrees_of(graph, context, scale);
    return std::reduce(degrees.begin(), degrees.end()) / graph.size() / scale;
}

void sort_locally_by_degree(const Adjacency& graph, std::span<Index> vertices,
                            const Context& context) {
    constexpr Index run = 1024;
    constexpr Index most_degree = 63;  // Longer rows hardly notice one wrong prediction.
    if (vertices.size() < run) return;
    context.for_chunks(Index(vertices.size()), 8 * run, [&](Index begin, Index end) {
        std::array<Index, run> unsorted;
        std::array<Index, run> keys;
        for (Index first = begin; first < end; first += run) {
            const Index count = std::min(run, end - first);
            std::array<Index, most_degree + 1> starts{};
            for (Index i = 0; i < count; ++i) {
                unsorted[i] = vertices[first + i];
                keys[i] = std::min(most_degree, graph.n_neighbors(unsorted[i]));
            }
            for (Index i = 0; i < count; ++i) ++starts[keys[i]];
            std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), first);
            for (Index i = 0; i < count; ++i) vertices[starts[keys[i]]++] = unsorted[i];
        }
    });
}

Adjacency induced_subgraph(const Adjacency& graph, std::span<const Index> vertices,
                           std::span<const Index> position, const Context& context) {
    const auto n = Index(vertices.size());
    const Index grain = graph.grain();
    std::vector<Index> room = context.map_chunks(n, grain, [&](Index begin, Index end) {
        Index count = 0;
        for (Index i = begin; i < end; ++i) count += graph.n_neighbors(vertices[i]);
        return count;
    });
    room.push_back(0);
    std::exclusive_scan(room.begin(), room.end(), room.begin(), 0);

    const bool weighted = !graph.weights.empty();
    Adjacency part{Buffer<Index>(n + 1), Buffer<Index>(room.back()),
                   Buffer<double>(weighted ? room.back() : 0),
                   Buffer<double>(graph.loops.empty() ? 0 : n)};
    context.for_chunks(n, grain, [&](Index begin, Index end) {
        constexpr Index lookahead = 8;  // Rows are far apart when the order changes.
        Index at = room[begin / grain];
        for (Index i = begin; i < end; ++i) {
            if (i + 2 * lookahead < end) {
                __builtin_prefetch(&graph.offsets[vertices[i + 2 * lookahead]]);
                __builtin_prefetch(graph.neighbors.data() + graph.offsets[vertices[i + lookahead]]);
            }
            const Index vertex = vertices[i];
            for (Index e = graph.offsets[vertex], last = graph.offsets[vertex + 1]; e < last; ++e) {
                const Index neighbor = position[graph.neighbors[e]];
                part.neighbors[at] = neighbor;
                if (weighted) part.weights[at] = graph.weights[e];
                at += neighbor >= 0;
            }
            part.offsets[i + 1] = at;
            if (!part.loops.empty()) part.loops[i] = graph.loops[vertex];
        }
    });
    close_gaps(part, room, grain, context);
    return part;
}

}  // namespace eigencut
