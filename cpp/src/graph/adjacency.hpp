// The storage of an undirected graph.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "eigencut/arrays.hpp"
#include "support/context.hpp"

namespace eigencut {

/// Compressed rows that hold each edge in both directions, once, and no self-loop. In a Graph,
/// each row's neighbours ascend and weights are positive; derived graphs need not be sorted.
struct Adjacency {
    Buffer<Index> offsets;
    Buffer<Index> neighbors;
    Buffer<double> weights;  ///< Empty if every weight is 1.
    Buffer<double> loops;    ///< Each vertex's self-loop; empty if there is none.

    Index size() const { return Index(offsets.size()) - 1; }
    Index n_entries() const { return offsets.back(); }
    Index n_neighbors(Index vertex) const { return offsets[vertex + 1] - offsets[vertex]; }
    double weight(Index entry) const { return weights.empty() ? 1.0 : weights[entry]; }
    double loop(Index vertex) const { return loops.empty() ? 0.0 : loops[vertex]; }

    /// The degree, self-loop included, with every weight multiplied by `scale`.
    double degree(Index vertex, double scale = 1) const {
        double total = loop(vertex) * scale;
        if (weights.empty()) return total + n_neighbors(vertex) * scale;
        for (Index e = offsets[vertex]; e < offsets[vertex + 1]; ++e) total += weights[e] * scale;
        return total;
    }

    /// How many rows hold a task's worth of entries.
    Index grain() const { return rows_per_task(size(), n_entries()); }

    static Index rows_per_task(std::int64_t n_rows, std::int64_t n_entries) {
        constexpr std::int64_t entries_per_task = 1 << 15;
        return Index(
            std::max<std::int64_t>(1, entries_per_task * n_rows / (n_entries + n_rows + 1)));
    }
};

/// Throws LimitError unless a graph of n vertices fits, with `entry_bytes` for its entries.
/// Vertices without edges cost the caller nothing to claim, so there must also be room to use them.
void require_graph_memory(std::int64_t n, double entry_bytes);

struct WeightRange {
    double smallest = 1;
    double largest = 1;
};

/// The range of the positive weights, self-loops included; 1 to 1 if there are none.
WeightRange weight_range(const Adjacency& graph, const Context& context);

/// A power of two, 1 for nearly all graphs, that makes the weights small enough for any sum of
/// them.
double summable_scale(const Adjacency& graph, const Context& context);

/// Each vertex's degree, with every weight multiplied by `scale`.
Buffer<double> degrees_of(const Adjacency& graph, const Context& context, double scale = 1);

double mean_degree(const Adjacency& graph, const Context& context);

/// Sorts each short run of `vertices` by number of neighbours. Numbered so, rows stay near their
/// neighbours, and loops over them have lengths that the processor can predict.
void sort_locally_by_degree(const Adjacency& graph, std::span<Index> vertices,
                            const Context& context);

/// The graph on `vertices`, numbered in that order. `position` gives the new number of each of
/// them, and is negative for any neighbour of theirs that is left out.
Adjacency induced_subgraph(const Adjacency& graph, std::span<const Index> vertices,
                           std::span<const Index> position, const Context& context);

}  // namespace eigencut
