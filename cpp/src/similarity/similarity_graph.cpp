// Points to graph. Neighbours are sought among the distinct points, so copies crowd nothing out.
#include "similarity/copies.hpp"
#include "similarity/edges.hpp"
#include "similarity/neighbor_sets.hpp"
#include "similarity/pieces.hpp"
#include "similarity/weights.hpp"

namespace eigencut {
namespace {

constexpr const char* graph_stage = "weighing edges";

void check_options(const SimilarityOptions& options) {
    require(options.n_neighbors > 0, "n_neighbors must be at least 1, but is ",
            options.n_neighbors);
    require_valid_gamma(options.gamma);
    if (options.kind == Kind::radius)
        require(options.radius.has_value(), "kind \"radius\" needs a radius");
    if (!options.radius) return;
    require(options.kind == Kind::radius, "a radius is only used by kind \"radius\"");
    require(*options.radius >= 0, "radius must be at least 0, but is ", *options.radius);
}

// The distinct points, and their neighbours among each other.
struct Distinct {
    Distinct(const Cloud& all, const SimilarityOptions& options, const Context& context)
        : position_of(find_originals(all, context)), points(all.select(originals())) {
        near = find_neighborhoods(points, options.n_neighbors, options.exact, context);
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

// Turns the neighbourhoods' distances into weights, which only hold for edges that get listed.
RowMatrix<Listing> weigh_neighbors(Distinct& distinct, const Weights& weights, Kind kind,
                                   const Context& context) {
    Neighborhoods& near = distinct.near;
    const Index k = near.k();
    const Listing one_sided = kind == Kind::knn ? Listing::here : Listing::neither;
    std::vector<bool> has_copy(near.size());
    for (const Index row : distinct.copies) has_copy[distinct.position_of[row]] = true;
    const NeighborSets sets(near, context);
    RowMatrix<Listing> listings(near.size(), k);
    context.for_chunks(near.size(), Adjacency::rows_per_task(1, k), [&](Index begin, Index end) {
        for (Index place = begin; place < end; ++place) {
            const Index i = sets.point(place);
            const Listing last = last_listed(has_copy[i]);
            sets.compare(i, [&](Index rank, bool mutual, const auto& n_shared) {
                const Index j = near.points(i, rank);
                const Listing listing = listings(i, rank) =
                    mutual ? (i < j ? Listing::here : Listing::other_end) : one_sided;
                const Index shared = n_shared(weights.needs_overlap() && listing <= last);
                near.reduced(i, rank) =
                    weights.edge(i, j, near.reduced(i, rank), shared / (k + 1.0));
            });
        }
    });
    return listings;
}

Adjacency neighbor_graph(Distinct& distinct, const Weights& weights,
                         const SimilarityOptions& options, const Context& context) {
    const Cloud& points = distinct.points;
    Neighborhoods& near = distinct.near;
    const Index n = points.size();
    std::vector<Pair> links;
    if (options.kind == Kind::knn && !options.gamma)
        links = find_links(points, near, distinct.position_of, context);
    context.report(graph_stage);
    const RowMatrix<Listing> listings = weigh_neighbors(distinct, weights, options.kind, context);
    const DenseMatrix& weighed = near.reduced;

    // A copy is tied to its original, and shares its neighbours.
    const Index n_rows = n + Index(distinct.copies.size());
    constexpr Index long_row = 128;  // The assembly's own polls are too far apart for these.
    const auto list = [&](Index item, const auto& emit) {
        if (item >= n_rows) {
            const auto [a, b, reduced] = links[item - n_rows];
            return emit(points.row(a), points.row(b), weights.link(a, b, reduced));
        }
        if (near.k() >= long_row) context.poll();
        const bool is_copy = item >= n;
        const Index row = is_copy ? distinct.copies[item - n] : points.row(item);
        const Index i = is_copy ? distinct.position_of[row] : item;
        if (is_copy) emit(row, points.row(i), 1.0);
        for (Index rank = 0; rank < near.k(); ++rank)
            if (listings(i, rank) <= last_listed(is_copy))
                emit(row, points.row(near.points(i, rank)), weighed(i, rank));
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

}  // namespace

Graph similarity_graph(const Points& points, const SimilarityOptions& options) {
    check_options(options);
    const Context context(options.run);
    Cloud all(points, options.metric, context);
    require_room(all.size(), options);
    Distinct distinct(all, options, context);
    const Weights weights(distinct.points, distinct.near, options.gamma, context);

    // Rounding must not lose a pair that is exactly the radius apart.
    constexpr double rounding = 1 + 4 * std::numeric_limits<double>::epsilon();
    const double radius =
        all.reduced(options.radius.value_or(std::numeric_limits<double>::infinity())) * rounding;
    if (options.gamma && options.warn)
        if (const auto warning =
                check_gamma(distinct.points, distinct.near, *options.gamma, radius, context))
            options.warn(*warning);

    if (options.kind == Kind::full) return Graph(full_graph(all, distinct, weights, context));
    if (options.kind == Kind::radius)
        return Graph(radius_graph(all, distinct, weights, radius, context));
    return Graph(neighbor_graph(distinct, weights, options, context));
}

}  // namespace eigencut
