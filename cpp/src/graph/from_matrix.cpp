// A checked Graph from an adjacency matrix, in one pass if the matrix is exactly symmetric.
#include <atomic>
#include <bit>

#include "graph/input.hpp"
#include "support/random.hpp"

namespace eigencut {
namespace {

void check_weight(double weight, Index row, Index column) {
    if (!is_valid_weight(weight))
        reject("the weight at row ", row, ", column ", column, " ", describe_bad_weight(weight));
}

void check_size(std::int64_t n) {
    require(n > 0, "a graph needs at least one vertex");
    require_graph_memory(n, 0);
}

// Every entry adds its hash above the diagonal and subtracts it below, so a symmetric matrix gives
// 0, and another does with probability 2^-64. Unlike a transpose, this reads memory in order.
std::uint64_t asymmetry_hash(const Adjacency& graph, Index row, Index first, Index last) {
    std::uint64_t total = 0;
    for (Index e = first; e < last; ++e) {
        const Index column = graph.neighbors[e];
        const auto low = std::uint64_t(std::min(row, column));
        const std::uint64_t place = (low << 32 | (row ^ column)) * 0x9e3779b97f4a7c15;
        const std::uint64_t hash = scramble(place + std::bit_cast<std::uint64_t>(graph.weight(e)));
        const std::uint64_t negate = -std::uint64_t(column < row);
        total += (hash ^ negate) - negate;
    }
    return total;
}

Adjacency symmetrized(const Adjacency& directed, Symmetrize rule, const Context& context) {
    const auto list_row = [&](Index i, const auto& emit) {
        for (Index e = directed.offsets[i]; e < directed.offsets[i + 1]; ++e)
            emit(i, directed.neighbors[e], directed.weight(e));
        if (directed.loop(i) > 0) emit(i, i, directed.loop(i));
    };
    const auto merge = [&](Index i, std::span<const Arc> arcs) {
        const Index j = arcs[0].target;
        const double larger = arcs.back().weight;
        const double smaller = arcs.size() == 2 || i == j ? arcs[0].weight : 0;
        if (rule == Symmetrize::max) return larger;
        if (rule == Symmetrize::sum) return representable(smaller + larger, "a symmetrized weight");
        if (rule == Symmetrize::none && !agree(smaller, larger))
            throw AsymmetryError(
                message("the matrix is not symmetric: the two directions between ", i, " and ", j,
                        " weigh ", smaller, " and ", larger, symmetrize_advice),
                i, j);
        return midpoint(smaller, larger);
    };
    return assemble_edges<true>(directed.size(), directed.size(), list_row, merge, context);
}

// Fills a graph through write_row(graph, i, at, scratch), which returns the row's end.
template <class WriteRow>
Adjacency collect_rows(Index n, std::span<const Index> room, Index grain, bool weighted,
                       Symmetrize rule, const Context& context, const WriteRow& write_row) {
    require_graph_memory(n, room.back() * (weighted ? 12.0 : 4.0));
    Adjacency graph{Buffer<Index>(n + 1), Buffer<Index>(room.back()),
                    Buffer<double>(weighted ? room.back() : 0), Buffer<double>(n)};
    std::atomic<std::uint64_t> asymmetry = 0;
    context.for_chunks(n, grain, [&](Index begin, Index end) {
        std::vector<Arc> scratch;
        std::uint64_t hash = 0;
        for (Index i = begin, at = room[begin / grain]; i < end; ++i) {
            graph.loops[i] = 0;
            graph.offsets[i + 1] = write_row(graph, i, at, scratch);
            hash += asymmetry_hash(graph, i, at, graph.offsets[i + 1]);
            at = graph.offsets[i + 1];
        }
        asymmetry += hash;
    });
    close_gaps(graph, room, grain, context);
    drop_trivial_arrays(graph);
    if (asymmetry == 0 && rule != Symmetrize::sum) return graph;
    return symmetrized(graph, rule, context);
}

Buffer<Index> checked_offsets(const IndexArray& given, std::size_t n_entries) {
    return std::visit(
        [&](auto offsets) {
            check_size(std::ssize(offsets) - 1);
            require(offsets[0] == 0, "broken CSR arrays: the row offsets start at ", offsets[0],
                    ", not 0");
            const auto fall = std::is_sorted_until(offsets.begin(), offsets.end());
            require(fall == offsets.end(), "broken CSR arrays: the row offsets decrease at row ",
                    fall - offsets.begin() - 1);
            require(std::size_t(offsets.back()) <= n_entries,
                    "broken CSR arrays: the row offsets end at ", offsets.back(),
                    ", but there are ", n_entries, " column indices");
            return Buffer<Index>(offsets.begin(), offsets.end());
        },
        given);
}

// Duplicates of unit weights need the array of weights that was not allocated.
struct NeedsWeights : std::exception {};

template <class Columns, class Weights>
Adjacency read_csr(const Buffer<Index>& offsets, Columns columns, Weights weights, bool weighted,
                   Symmetrize rule, const Context& context) {
    const auto n = Index(offsets.size() - 1);
    const Index grain = Adjacency::rows_per_task(n, offsets[n]);
    std::vector<Index> room;
    for (std::int64_t i = 0; i < n; i += grain) room.push_back(offsets[i]);
    room.push_back(offsets[n]);

    const auto add_duplicates = [&](Index i, std::span<const Arc> arcs) {
        if (!weighted && arcs.size() > 1) throw NeedsWeights();
        const double weight = sum_of(arcs);
        check_weight(weight, i, arcs[0].target);
        return weight;
    };
    const auto write_row = [&](Adjacency& graph, Index i, Index at, std::vector<Arc>& arcs) {
        const Index first = offsets[i];
        const Index count = offsets[i + 1] - first;
        bool clean = true;
        std::int64_t previous = -1;
        for (Index e = 0; e < count; ++e) {
            const auto column = columns[first + e];
            const auto weight = double(weights[first + e]);
            clean &= (column > previous) & (column != i) & (weight != 0) & is_valid_weight(weight);
            previous = column;
            graph.neighbors[at + e] = Index(column);
            if (weighted) graph.weights[at + e] = weight;
        }
        if (clean && previous < n) return at + count;

        arcs.clear();
        for (Index e = first; e < first + count; ++e) {
            require(columns[e] >= 0 && columns[e] < n, "broken CSR arrays: row ", i,
                    " has column index ", columns[e], ", outside 0 to ", n - 1);
            if (std::isnan(double(weights[e]))) check_weight(weights[e], i, Index(columns[e]));
            arcs.push_back({Index(columns[e]), double(weights[e])});
        }
        return write_merged_row(graph, i, arcs, at, add_duplicates);
    };
    return collect_rows(n, room, grain, weighted, rule, context, write_row);
}

Adjacency read_csr(const IndexArray& given_offsets, const IndexArray& given_columns,
                   const WeightArray& given_weights, const GraphOptions& options) {
    const Context context(options.run);
    return std::visit(
        [&](auto columns) {
            require_indexable(std::ssize(columns), "stored entries");
            const Buffer<Index> offsets = checked_offsets(given_offsets, columns.size());
            return with_weights(given_weights, columns.size(), context, [&]<class W>(W weights) {
                const Symmetrize rule = options.symmetrize;
                try {
                    constexpr bool weighted = !std::is_same_v<W, UnitWeights>;
                    return read_csr(offsets, columns, weights, weighted, rule, context);
                } catch (const NeedsWeights&) {
                    return read_csr(offsets, columns, weights, true, rule, context);
                }
            });
        },
        given_columns);
}

}  // namespace

Graph::Graph(IndexArray offsets, IndexArray neighbors, WeightArray weights,
             const GraphOptions& options)
    : Graph(read_csr(offsets, neighbors, weights, options)) {}

Graph Graph::from_dense(Index n_vertices, std::span<const double> entries,
                        const GraphOptions& options) {
    const Index n = n_vertices;
    check_size(n);
    require(std::ssize(entries) == std::int64_t(n) * n, "a dense matrix of ", n, " vertices needs ",
            std::int64_t(n) * n, " entries, not ", entries.size());
    const Context context(options.run);
    const Index grain = Adjacency::rows_per_task(n, std::ssize(entries));
    const auto row = [&](Index i) { return entries.data() + std::int64_t(i) * n; };
    const auto counts = context.map_chunks(n, grain, [&](Index begin, Index end) {
        auto count = std::count_if(row(begin), row(end), [](double weight) { return weight != 0; });
        for (Index i = begin; i < end; ++i) count -= row(i)[i] != 0;
        return count;
    });
    std::vector<Index> room{0};
    for (const std::int64_t count : counts) {
        require_indexable(room.back() + count, "stored entries");
        room.push_back(Index(room.back() + count));
    }
    const auto write_row = [&](Adjacency& graph, Index i, Index at, std::vector<Arc>& /*unused*/) {
        for (Index j = 0; j < n; ++j) {
            const double weight = row(i)[j];
            if (weight == 0) continue;
            check_weight(weight, i, j);
            if (j == i) {
                graph.loops[i] = weight;
            } else {
                graph.neighbors[at] = j;
                graph.weights[at++] = weight;
            }
        }
        return at;
    };
    return Graph(collect_rows(n, room, grain, true, options.symmetrize, context, write_row));
}

}  // namespace eigencut
