// Building compressed rows in parallel: from rows of unknown length, or from arcs in any order.
#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <vector>

#include "graph/adjacency.hpp"
#include "support/memory.hpp"

namespace eigencut {

/// Rows written by tasks of `grain` rows, each task into room of its own, so with gaps between.
/// Task t starts at entry room[t], and offsets[i + 1] is where row i ends. Closes the gaps.
void close_gaps(Adjacency& graph, std::span<const Index> room, Index grain, const Context& context);

/// Drops the weights if all are 1, and the loops if all are 0.
void drop_trivial_arrays(Adjacency& graph);

struct Arc {
    Index target;
    double weight;
    bool operator<(const Arc& other) const {
        return target < other.target || (target == other.target && weight < other.weight);
    }
};

void sort_arcs(std::span<Arc> arcs);

/// Writes the arcs of row `vertex` from entry `at` on, and returns the row's end. The arcs to one
/// target, by ascending weight, become merge(vertex, arcs); a result of 0 is no edge.
template <class Merge>
Index write_merged_row(Adjacency& graph, Index vertex, std::span<Arc> arcs, Index at,
                       const Merge& merge) {
    sort_arcs(arcs);
    for (std::size_t first = 0, last = 0; first < arcs.size(); first = last) {
        const Index target = arcs[first].target;
        while (last < arcs.size() && arcs[last].target == target) ++last;
        const double weight = merge(vertex, std::span<const Arc>(&arcs[first], last - first));
        if (target == vertex) {
            graph.loops[vertex] = weight;
        } else if (weight != 0) {
            graph.neighbors[at] = target;
            if (!graph.weights.empty()) graph.weights[at] = weight;
            ++at;
        }
    }
    return at;
}

/// The undirected graph on n vertices of the edges that list(item, emit) gives, by calling
/// emit(source, target, weight), for each item in [0, n_items). It is called twice per item.
/// Both ends see all the listings of an edge, merged as in write_merged_row. If not `Weighted`,
/// listings weigh 1 and `merge` must return 0 or 1.
template <bool Weighted, class List, class Merge>
Adjacency assemble_edges(Index n, Index n_items, const List& list, const Merge& merge,
                         const Context& context) {
    // Arcs go to buckets of rows, and each bucket is then sorted within the cache.
    constexpr int most_bucket_bits = 9;
    constexpr int least_row_bits = 9;
    constexpr Index most_chunks = 256;
    constexpr Index polled_row_size = 512;  // A bucket of such rows takes long to sort.
    const int row_bits =
        std::max(least_row_bits, int(std::bit_width(unsigned(n))) - most_bucket_bits);
    const Index rows_per_bucket = Index(1) << row_bits;
    const Index n_buckets = chunk_count(n, rows_per_bucket);
    const Index grain = std::max(default_grain, chunk_count(n_items, most_chunks));
    const auto for_arcs = [&](Index begin, Index end, const auto& visit) {
        for (Index item = begin; item < end; ++item)
            list(item, [&](Index source, Index target, double weight) {
                visit(source, target, weight);
                if (source != target) visit(target, source, weight);
            });
    };

    auto cursors = context.map_chunks(n_items, grain, [&](Index begin, Index end) {
        std::vector<std::int64_t> counts(n_buckets);
        for_arcs(begin, end, [&](Index row, Index, double) { ++counts[row >> row_bits]; });
        return counts;
    });
    std::vector<Index> room(n_buckets + 1);
    std::int64_t n_arcs = 0;
    for (Index bucket = 0; bucket < n_buckets; ++bucket) {
        for (auto& cursor : cursors) n_arcs += std::exchange(cursor[bucket], n_arcs);
        require_indexable(n_arcs, "stored entries");
        room[bucket + 1] = Index(n_arcs);
    }
    require_graph_memory(n, double(n_arcs) * (Weighted ? 16 : 8));

    Adjacency graph{Buffer<Index>(n + 1), Buffer<Index>(n_arcs),
                    Buffer<double>(Weighted ? n_arcs : 0), Buffer<double>(n)};
    Buffer<Index> rows(n_arcs);
    context.for_chunks(n_items, grain, [&](Index begin, Index end) {
        auto& cursor = cursors[begin / grain];
        for_arcs(begin, end, [&](Index row, Index target, double weight) {
            const std::int64_t at = cursor[row >> row_bits]++;
            rows[at] = row;
            graph.neighbors[at] = target;
            if constexpr (Weighted) graph.weights[at] = weight;
        });
    });

    std::vector<Buffer<Arc>> scratch(context.n_threads());
    context.for_chunks(n, rows_per_bucket, [&](Index begin, Index end) {
        const Index first = room[begin >> row_bits];
        const Index last = room[(begin >> row_bits) + 1];
        std::vector<Index> ends(end - begin + 1);
        for (Index e = first; e < last; ++e) ++ends[rows[e] - begin + 1];
        std::partial_sum(ends.begin(), ends.end(), ends.begin());
        Buffer<Arc>& arcs = scratch[context.worker()];
        arcs.resize(last - first);
        for (Index e = first; e < last; ++e)
            arcs[ends[rows[e] - begin]++] = {graph.neighbors[e], graph.weight(e)};
        for (Index i = begin, at = first, start = 0; i < end; start = ends[i++ - begin]) {
            graph.loops[i] = 0;
            if (ends[i - begin] - start > polled_row_size) context.poll();
            const auto row = std::span(arcs).subspan(start, ends[i - begin] - start);
            graph.offsets[i + 1] = at = write_merged_row(graph, i, row, at, merge);
        }
    });
    rows = Buffer<Index>();
    close_gaps(graph, room, rows_per_bucket, context);
    drop_trivial_arrays(graph);
    return graph;
}

}  // namespace eigencut
