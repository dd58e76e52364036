// A checked Graph from an edge list.
#include "graph/input.hpp"

namespace eigencut {
namespace {

// The ends as 32-bit indices, in place if they already are. Raises `needed` to cover them.
std::span<const Index> checked_ends(const IndexArray& given, std::optional<std::int64_t> n_vertices,
                                    Buffer<Index>& storage, std::int64_t& needed,
                                    const Context& context) {
    return std::visit(
        [&]<class Integer>(std::span<const Integer> ends) {
            constexpr bool narrow = std::is_same_v<Integer, Index>;
            require_indexable(std::ssize(ends), "edges");
            storage.resize(narrow ? 0 : ends.size());
            const auto scan = [&](Index begin, Index end) {
                Integer largest = 0;
                for (Index e = begin; e < end; ++e) {
                    require(ends[e] >= 0, "edge ", e, " has the negative vertex ", ends[e]);
                    if (n_vertices && ends[e] >= *n_vertices)
                        reject("edge ", e, " has vertex ", ends[e], ", but n_vertices is ",
                               *n_vertices);
                    largest = std::max(largest, ends[e]);
                    if constexpr (!narrow) storage[e] = Index(ends[e]);
                }
                require_indexable(largest, "vertices");
                return std::int64_t(largest) + 1;
            };
            for (const auto count : context.map_chunks(Index(ends.size()), 8 * default_grain, scan))
                needed = std::max(needed, count);
            if constexpr (narrow)
                return ends;
            else
                return std::span<const Index>(storage);
        },
        given);
}

double merge_listings(Index vertex, std::span<const Arc> arcs, Symmetrize rule) {
    const double smallest = arcs[0].weight;
    const double largest = arcs.back().weight;
    if (rule == Symmetrize::sum) return representable(sum_of(arcs), "a symmetrized weight");
    if (smallest == largest || rule == Symmetrize::max) return largest;
    if (rule == Symmetrize::none && !agree(smallest, largest))
        throw AsymmetryError(
            message("the edge between ", vertex, " and ", arcs[0].target,
                    " is listed with the weights ", smallest, " and ", largest, symmetrize_advice),
            vertex, arcs[0].target);
    double mean = 0;
    for (const Arc& arc : arcs) mean += arc.weight / double(arcs.size());
    return mean;
}

}  // namespace

Graph Graph::from_edges(IndexArray sources, IndexArray targets, WeightArray weights,
                        std::optional<std::int64_t> n_vertices, const GraphOptions& options) {
    const Context context(options.run);
    Buffer<Index> narrowed_sources;
    Buffer<Index> narrowed_targets;
    std::int64_t n = n_vertices.value_or(0);
    const auto from = checked_ends(sources, n_vertices, narrowed_sources, n, context);
    const auto to = checked_ends(targets, n_vertices, narrowed_targets, n, context);
    require(from.size() == to.size(), "there are ", from.size(), " sources and ", to.size(),
            " targets");
    require(n > 0, "a graph needs at least one vertex: give an edge, or n_vertices");
    require_graph_memory(n, 0);

    const auto merge = [&](Index vertex, std::span<const Arc> arcs) {
        return merge_listings(vertex, arcs, options.symmetrize);
    };
    return Graph(with_weights(weights, from.size(), context, [&]<class W>(W given) {
        const auto list = [&](Index e, const auto& emit) {
            const auto weight = double(given[e]);
            if (!is_valid_weight(weight))
                reject("the weight of edge ", e, " ", describe_bad_weight(weight));
            emit(from[e], to[e], weight);
        };
        if constexpr (std::is_same_v<W, UnitWeights>) {
            if (options.symmetrize != Symmetrize::sum)
                return assemble_edges<false>(Index(n), Index(from.size()), list, merge, context);
        }
        return assemble_edges<true>(Index(n), Index(from.size()), list, merge, context);
    }));
}

}  // namespace eigencut
