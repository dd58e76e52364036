// Points to graph. Neighbours are sought among the distinct points, so copies crowd nothing out.
#include "similarity/similarity_graph.hpp"

#include "similarity/copies.hpp"
#include "similarity/edges.hpp"
#include "similarity/pieces.hpp"
#include "similarity/scaling.hpp"
#include "similarity/weights.hpp"

namespace eigencut {
namespace {

constexpr const char* graph_stage = "weighing edges";

void check_options(const SimilarityOptions& options) {
    require(options.n_neighbors.value_or(1) > 0, "n_neighbors must be at least 1, but is ",
            options.n_neighbors.value_or(1));
    require_valid_gamma(options.gamma);
    if (options.kind == Kind::radius)
        require(options.radius.has_value(), "kind \"radius\" needs a radius");
    if (!options.radius) return;
    require(options.kind == Kind::radius, "a radius is only used by kind \"radius\"");
    require(*options.radius >= 0, "radius must be at least 0, but is ", *options.radius);
}

// A matrix of similarities has its largest entries on the diagonal, and one of distances has 0.
void check_distances(const Cloud& all) {
    require(all.size() == all.dimension(), "precomputed distances must be square, but have ",
            all.size(), " rows and ", all.dimension(), " columns");
    if (all.is_sparse()) return;
    constexpr double rounding = 1e-3;  // Distances by dot products in single precision have this.
    std::vector<double> row(all.size());
    all.read(0, row.data());
    require(row[0] <= rounding * all.magnitude(), "the distance from row 0 to itself is ",
            all.distance(row[0]), ", not 0; if these are similarities, they are already a graph");
}

Index choose_neighbor_count(const Cloud& points, const SimilarityOptions& options) {
    if (options.n_neighbors) return *options.n_neighbors;
    if (options.gamma || options.kind != Kind::knn) return graph_tuning.neighbors;
    const Index root = points.dimension() > graph_tuning.few_columns ? std::sqrt(points.size()) : 0;
    // A handful of points must leave room for several clusters.
    const Index least = std::clamp(points.size() / 3, 4, graph_tuning.neighbors);
    return std::clamp(root, least, graph_tuning.most_neighbors);
}

// The distinct points, and their neighbours among each other.
struct Distinct {
    Distinct(const Cloud& all, const SimilarityOptions& options, const Context& context)
        : position_of(find_originals(all, context)), points(all.select(originals())) {
        near = find_neighborhoods(points, choose_neighbor_count(points, options), options.exact,
                                  context);
        for (Index row = 0; row < all.size(); ++row)
            if (position_of[row] != row) copies.push_back(row);
        context.for_items(points.size(), [&](Index i) { position_of[points.row(i)] = i; });
        for (const Index row : copies) position_of[row] = position_of[position_of[row]];
    }

    Buffer<Index> position_of;  ///< For each row of the table, its place among `points`.
    Cloud points;
    Neighborhoods near;
    std::vector<Index> copies;  ///< The rows that repeat an earlier one.

private:
    std::vector<Index> originals() const {
        std::vector<Index> rows;
        for (Index row = 0; row < std::ssize(position_of); ++row)
            if (position_of[row] == row) rows.push_back(row);
        return rows;
    }
};

// Which end of an edge lists it.
enum class Listing : std::uint8_t { here, other_end, neither };

// A copy has no other end to list its edges.
Listing last_listed(bool is_copy) {
    return is_copy ? Listing::other_end : Listing::here;
}

// Whether `point` is among the neighbours of `other`, at about the given reduced distance.
bool is_listed(const Distinct& distinct, Index other, Index point, double reduced) {
    constexpr Index short_list = 32;
    constexpr double rounding = 1e-9;
    const Neighborhoods& near = distinct.near;
    std::span<const Index> list = near.of(other);
    if (near.k() > short_list && distinct.points.metric() != Metric::precomputed) {
        const double* row = near.reduced.row(other);
        const double* first = std::lower_bound(row, row + near.k(), reduced * (1 - rounding));
        const double* last = std::upper_bound(first, row + near.k(), reduced * (1 + rounding));
        list = list.subspan(first - row, last - first);
    }
    return std::ranges::count(list, point) > 0;
}

// For each neighbour of each point.
struct NeighborEdges {
    RowMatrix<Listing> listings;
    DenseMatrix weights;  // Only of those that get listed.
};

NeighborEdges weigh_neighbors(const Distinct& distinct, const Weights& weights, Kind kind,
                              const Context& context) {
    const Neighborhoods& near = distinct.near;
    const Index k = near.k();
    const Listing one_sided = kind == Kind::knn ? Listing::here : Listing::neither;
    std::vector<bool> has_copy(near.size());
    for (const Index row : distinct.copies) has_copy[distinct.position_of[row]] = true;
    NeighborEdges edges{{near.size(), k}, {near.size(), k}};
    context.for_chunks(near.size(), Adjacency::rows_per_task(1, k), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i)
            for (Index rank = 0; rank < k; ++rank) {
                const Index j = near.points(i, rank);
                const double reduced = near.reduced(i, rank);
                const bool is_mutual = is_listed(distinct, j, i, reduced);
                Listing& listing = edges.listings(i, rank);
                listing = is_mutual ? (i < j ? Listing::here : Listing::other_end) : one_sided;
                if (j == i) listing = Listing::neither;
                if (listing <= last_listed(has_copy[i]))
                    edges.weights(i, rank) = weights.edge(i, j, reduced, is_mutual);
            }
    });
    return edges;
}

Adjacency neighbor_graph(const Distinct& distinct, const Weights& weights,
                         const SimilarityOptions& options, const Context& context) {
    const Cloud& points = distinct.points;
    const Neighborhoods& near = distinct.near;
    const Index n = points.size();
    std::vector<Pair> links;
    if (options.kind == Kind::knn && !options.gamma)
        links = find_links(points, near, distinct.position_of, context);
    context.report(graph_stage);
    const std::vector<double> link_weights = weights.of_links(links);
    const NeighborEdges edges = weigh_neighbors(distinct, weights, options.kind, context);

    // A copy is tied to its original, and shares its neighbours.
    const Index n_rows = n + Index(distinct.copies.size());
    constexpr Index long_row = 128;  // The assembly's own polls are too far apart for these.
    const auto list = [&](Index item, const auto& emit) {
        if (item >= n_rows) {
            const Pair& link = links[item - n_rows];
            return emit(points.row(link.first), points.row(link.second),
                        link_weights[item - n_rows]);
        }
        if (near.k() >= long_row) context.poll();
        const bool is_copy = item >= n;
        const Index row = is_copy ? distinct.copies[item - n] : points.row(item);
        const Index i = is_copy ? distinct.position_of[row] : item;
        if (is_copy) emit(row, points.row(i), 1.0);
        for (Index rank = 0; rank < near.k(); ++rank)
            if (edges.listings(i, rank) <= last_listed(is_copy))
                emit(row, points.row(near.points(i, rank)), edges.weights(i, rank));
    };
    return assemble_distinct_edges(n_rows, n_rows + Index(links.size()), list, context);
}

Adjacency radius_graph(Cloud& all, const Distinct& distinct, const Weights& weights, double radius,
                       const Context& context) {
    Buffer<Pair> pairs = find_pairs(all, radius, context);
    context.report(graph_stage);
    const auto list = [&](Index item, const auto& emit) {
        const Index a = all.row(pairs[item].first);
        const Index b = all.row(pairs[item].second);
        emit(a, b,
             weights.edge(distinct.position_of[a], distinct.position_of[b], pairs[item].reduced));
    };
    return assemble_distinct_edges(all.size(), Index(pairs.size()), list, context);
}

// Calls visit(i, j, reduced distance) for each i in [begin, end) and each j > i.
template <class Visit>
void for_later_points(const Cloud& all, Index begin, Index end, const Context& context,
                      const Visit& visit) {
    const Index width = all.is_sparse() ? 0 : all.dimension();
    const auto measure = block_kernels().reduced;
    Ruler ruler(all, all, context);
    Pacer pacer(context);
    DenseMatrix rows(end - begin + 1, width);
    double* other = rows.row(end - begin);
    for (Index i = begin; i < end && width > 0; ++i) all.read(i, rows.row(i - begin));
    for (Index j = begin + 1; j < all.size(); ++j) {
        pacer.add(std::int64_t(end - begin) * width);
        width > 0 ? all.read(j, other) : ruler.place(j);
        for (Index i = begin; i < std::min(end, j); ++i)
            visit(i, j,
                  width > 0 ? measure(rows.row(i - begin), other, width, all.is_manhattan())
                            : ruler.to(i));
    }
}

Adjacency full_graph(const Cloud& all, const Distinct& distinct, const Weights& weights,
                     const Context& context) {
    constexpr Index rows_per_task = 16;  // Each later point is read once for this many.
    const Index n = all.size();
    const Index n_entries = n * (n - 1);
    Adjacency graph{Buffer<Index>(n + 1), Buffer<Index>(n_entries), Buffer<double>(n_entries)};
    context.for_chunks(n, rows_per_task, [&](Index begin, Index end) {
        context.report(graph_stage, double(begin) / n);
        for_later_points(all, begin, end, context, [&](Index i, Index j, double reduced) {
            graph.weights[i * (n - 1) + j - 1] = graph.weights[j * (n - 1) + i] =
                weights.edge(distinct.position_of[i], distinct.position_of[j], reduced);
        });
    });

    // Weights that underflowed are no edges.
    std::vector<Index> room(chunk_count(n, rows_per_task) + 1, n_entries);
    context.for_chunks(n, rows_per_task, [&](Index begin, Index end) {
        Index at = room[begin / rows_per_task] = begin * (n - 1);
        for (Index i = begin; i < end; ++i) {
            for (Index other = 0; other < n - 1; ++other) {
                graph.neighbors[at] = other + Index(other >= i);
                graph.weights[at] = graph.weights[i * (n - 1) + other];
                at += Index(graph.weights[at] > 0);
            }
            graph.offsets[i + 1] = at;
        }
    });
    close_gaps(graph, room, rows_per_task, context);
    drop_trivial_arrays(graph);
    return graph;
}

// Refuses a graph that is sure to be too large, before the search.
void require_room(Index n, const SimilarityOptions& options) {
    if (options.kind != Kind::full) return;
    const std::int64_t n_entries = std::int64_t(n) * (n - 1);
    const char* what = "entries of the full graph (the kind \"knn\" is far smaller)";
    require_indexable(n_entries, what);
    require_memory(2.0 * double(n_entries) * (sizeof(Index) + sizeof(double)),
                   message("the ", what));
}

Graph graph_of(Cloud all, Provenance provenance, const SimilarityOptions& options,
               const Context& context) {
    const Distinct distinct(all, options, context);
    const Weights weights(distinct.points, distinct.near, options.gamma, context);

    // Rounding must not lose a pair that is exactly the radius apart.
    constexpr double rounding = 1 + 4 * std::numeric_limits<double>::epsilon();
    const double radius =
        all.reduced(options.radius.value_or(std::numeric_limits<double>::infinity())) * rounding;
    if (options.gamma && options.warn)
        if (const auto warning =
                check_gamma(distinct.points, distinct.near, *options.gamma, radius, context))
            options.warn(*warning);

    provenance.n_neighbors = distinct.near.k();
    if (!distinct.copies.empty())
        for (const Index position : distinct.position_of)
            provenance.originals.push_back(distinct.points.row(position));
    if (options.kind == Kind::knn || options.kind == Kind::mutual_knn)
        return Graph(neighbor_graph(distinct, weights, options, context), std::move(provenance));
    const bool measures_all = options.kind == Kind::full && all.metric() != Metric::precomputed;
    return Graph(measures_all ? full_graph(all, distinct, weights, context)
                              : radius_graph(all, distinct, weights, radius, context),
                 std::move(provenance));
}

}  // namespace

Graph similarity_graph(const Points& points, const SimilarityOptions& options,
                       const Context& context) {
    check_options(options);
    const Cloud given(points, options.metric, context);
    if (options.metric == Metric::precomputed) check_distances(given);
    require_room(given.size(), options);
    std::vector<double> scales = choose_column_scales(points, options, context);
    if (scales.empty()) return graph_of(given, {}, options, context);
    const Buffer<double> values = scaled_values(points, scales, context);
    return graph_of(Cloud({std::span(values), points.dimension}, options.metric, context),
                    {.column_scales = std::move(scales)}, options, context);
}

Graph similarity_graph(const Points& points, const SimilarityOptions& options) {
    return similarity_graph(points, options, Context(options.run));
}

}  // namespace eigencut
