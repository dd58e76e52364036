#include "spectrum/multigrid/affinity.hpp"

namespace eigencut {
namespace {

constexpr Index n_vectors = 4;
constexpr int n_sweeps = 3;
// Chance makes some edges differ this many times more than their neighbours.
constexpr double ordinary_excess = 2;

}  // namespace

bool may_hide_bridges(const Adjacency& graph, const Context& context) {
    // The neighbours at an edge's typical end. Meshes have fewer, or hardly more than the mean.
    constexpr double crowded = 10;
    constexpr double uneven = 1.25;
    const double squares =
        context.sum(graph.size(), 8 * default_grain, [&](Index begin, Index end) {
            std::int64_t total = 0;
            for (Index i = begin; i < end; ++i)
                total += std::int64_t(graph.n_neighbors(i)) * graph.n_neighbors(i);
            return double(total);
        });
    const double entries = graph.n_entries();
    return squares >
           entries * std::min(2 * crowded, std::max(crowded, uneven * entries / graph.size()));
}

template <class T>
Adjacency lighten_bridges(const Operator<T>& op, Index block_rows) {
    const Adjacency& graph = op.problem.graph;
    const Index n = graph.size();
    Block<T> smooth(n, n_vectors);
    Block<T> next(n, n_vectors);
    const Buffer<T> zeros(smooth.values.size(), T(0));
    op.randomize(smooth, Random(op.context.seed()).stream(n));
    const std::vector shifts(n_vectors, T(1e-20));  // Guards rows whose weights underflow.
    for (int sweep = 0; sweep < n_sweeps; ++sweep) {
        op.context.for_chunks(n, block_rows, [&](Index begin, Index end) {
            op.sparse.sweep_backward(op.view, {begin, end, n_vectors}, shifts.data(), zeros.data(),
                                     smooth.row(0), next.row(0));
        });
        std::swap(smooth, next);
    }

    Adjacency guide{graph.offsets, graph.neighbors, Buffer<double>(graph.n_entries())};
    Buffer<double> usual(n);
    op.for_rows(1, [&](RowRange rows) {
        for (Index i = rows.begin; i < rows.end; ++i) {
            double total = 0;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
                T square = 0;
                for (Index j = 0; j < n_vectors; ++j) {
                    const T difference = smooth(i, j) - smooth(graph.neighbors[e], j);
                    square += difference * difference;
                }
                guide.weights[e] = square;
                total += graph.weight(e) * square;
            }
            usual[i] = ordinary_excess * total / (op.problem.diagonal[i] + 0x1p-1000) + 0x1p-1000;
        }
    });
    op.for_rows(1, [&](RowRange rows) {
        for (Index i = rows.begin; i < rows.end; ++i)
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
                const double bar = std::min(usual[i], usual[graph.neighbors[e]]);
                guide.weights[e] = graph.weight(e) * (bar / (bar + guide.weights[e]));
            }
    });
    return guide;
}

template Adjacency lighten_bridges(const Operator<float>&, Index);
template Adjacency lighten_bridges(const Operator<double>&, Index);

}  // namespace eigencut
