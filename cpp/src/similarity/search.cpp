#include "similarity/search.hpp"

#include <atomic>
#include <deque>

#include "similarity/tree.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"
#include "support/random.hpp"

namespace eigencut {
namespace {

// Up to here a kd-tree always wins. Beyond the second it is not worth a trial.
constexpr Index low_dimension = 8;
constexpr Index most_tree_dimension = 64;
// Multiplications that exact search may take, under a tenth of a second, before cells replace it.
constexpr double most_exact_work = 1e10;
// The tree measures a point, in double precision, in the time that blocks take for this many.
constexpr double tree_cost_per_point = 6;
// Blocks spend as long on each query's shortlist as on scoring this many points.
constexpr double shortlist_cost = 4000;
// Cells typically compare a point with this many times the square root of the number of points.
constexpr double cell_cost = 30;
// With more than one entry in this many, sparse rows are faster and hardly larger as dense ones.
constexpr double least_sparsity = 8;

bool is_truly_sparse(const Cloud& points) {
    const auto width = double(points.n_coordinates());
    return width > low_dimension &&
           double(points.n_entries()) * least_sparsity < points.size() * width;
}

template <class Lists>
Lists allocate_lists(Index n, Index k) {
    require_memory(double(n) * k * (sizeof(Index) + sizeof(double)), "the lists of neighbours");
    return {RowMatrix<Index>(n, k), DenseMatrix(n, k)};
}

Neighbors neighbors_by_row(Cloud& points, Cloud& queries, Index k, bool exact,
                           const Context& context) {
    require(k > 0, "n_neighbors must be at least 1, but is ", k);
    k = std::min(k, points.size() - Index(&points == &queries));
    auto result = allocate_lists<Neighbors>(queries.size(), k);
    const auto keep = [&](Index query, std::span<const Neighbor> found) {
        for (Index rank = 0; rank < k; ++rank) {
            result.indices(queries.row(query), rank) = points.row(found[rank].point);
            result.distances(queries.row(query), rank) = points.distance(found[rank].reduced);
        }
    };
    if (k > 0) search(points, queries, {.k = k, .exact = exact, .deliver = keep}, context);
    return result;
}

void require_room_for_pairs(double n_pairs) {
    constexpr double bytes_per_pair = 64;  // The list, and the graph while it is assembled.
    require_indexable(std::int64_t(2 * n_pairs), "entries within the radius");
    require_memory(n_pairs * bytes_per_pair, "the pairs within the radius");
}

// A low estimate from random pairs, to refuse a hopeless radius at once.
double least_pairs_within(const Cloud& points, double radius, const Context& context) {
    constexpr Index most_draws = 20000;
    constexpr double standard_errors = 4;
    const Index n = points.size();
    const Index n_draws = std::min(n, most_draws);
    const Random random(context.seed());
    Ruler ruler(points, points, context);
    double hits = 0;
    for (std::uint64_t draw = 0; draw < std::uint64_t(n_draws); ++draw) {
        ruler.place(random.below(2 * draw, n));
        hits += double(ruler.to(random.below(2 * draw + 1, n)) <= radius);
    }
    return std::max(0.0, hits - standard_errors * std::sqrt(hits)) / n_draws * n * n / 2;
}

}  // namespace

void search(Cloud& points, Cloud& queries, const Request& request, const Context& context) {
    context.report(search_stage);
    if (points.metric() == Metric::precomputed)
        return search_distances(points, queries, request, context);
    if (is_truly_sparse(points)) return search_columns(points, queries, request, context);

    require_indexable(points.n_coordinates(), "coordinates");
    const bool among_themselves = &points == &queries;
    const double n = points.size();
    const Index dimension = points.dimension();
    const bool approximate = !request.exact && n * n * dimension > most_exact_work;
    if (dimension <= (among_themselves ? most_tree_dimension : low_dimension)) {
        const Tree tree(points, context);
        const double rival_cost = shortlist_cost + (approximate ? cell_cost * std::sqrt(n) : n);
        if (dimension <= low_dimension || tree.prunes_to(rival_cost / tree_cost_per_point, request))
            return among_themselves ? tree.search(tree, request)
                                    : tree.search(Tree(queries, context), request);
    }
    if (approximate) return search_cells(points, request, context);
    search_blocks(points, queries, request, context);
}

std::vector<double> Neighborhoods::widths(Index rank) const {
    std::vector<double> result = reduced.column(rank);
    for (Index i = 0; i < size(); ++i)
        for (Index last = rank; std::isinf(result[i]);)
            result[i] = last-- > 0 ? reduced(i, last) : 0;
    return result;
}

Neighborhoods find_neighborhoods(Cloud& points, Index k, bool exact, const Context& context) {
    k = std::min(k, points.size() - 1);
    auto near = allocate_lists<Neighborhoods>(points.size(), k);
    const auto keep = [&](Index point, std::span<const Neighbor> found) {
        for (Index rank = 0; rank < k; ++rank) {
            near.points(point, rank) = found[rank].point;
            near.reduced(point, rank) = found[rank].reduced;
        }
    };
    if (k > 0) search(points, points, {.k = k, .exact = exact, .deliver = keep}, context);
    return near;
}

Buffer<Pair> find_pairs(Cloud& points, double radius, const Context& context) {
    constexpr int check_bits = 22;  // The limits are checked once in four million pairs.
    const bool is_given = points.metric() == Metric::precomputed;
    if (!is_given) require_room_for_pairs(least_pairs_within(points, radius, context));
    // Unlike a vector, a deque grows without a long pause.
    std::vector<std::deque<Pair>> by_worker(context.n_threads());
    std::atomic<std::int64_t> n_found = 0;
    const auto keep = [&](Index point, std::span<const Neighbor> found) {
        const std::int64_t before = n_found.fetch_add(std::ssize(found));
        if (before >> check_bits != (before + std::ssize(found)) >> check_bits)
            require_room_for_pairs(double(before) / 2);
        std::deque<Pair>& pairs = by_worker[context.worker()];
        for (const Neighbor& other : found)
            // Given lists may hold a pair at one end only.
            if (point < other.point || is_given)
                pairs.push_back({point, other.point, other.reduced});
    };
    search(points, points, {.radius = radius, .deliver = keep}, context);
    require_room_for_pairs(double(n_found) / 2);

    Buffer<Pair> pairs;
    pairs.reserve(n_found / 2);
    Pacer pacer(context);
    for (auto& part : by_worker)
        for (; !part.empty(); part.pop_front()) {
            pacer.add(1);
            pairs.push_back(part.front());
        }
    return pairs;
}

Neighbors nearest_neighbors(const Points& points, Index k, const NeighborOptions& options) {
    const Context context(options.run);
    Cloud cloud(points, options.metric, context);
    return neighbors_by_row(cloud, cloud, k, options.exact, context);
}

Neighbors nearest_neighbors(const Points& points, const Points& queries, Index k,
                            const NeighborOptions& options) {
    const Context context(options.run);
    Cloud known(points, options.metric, context);
    Cloud asked(queries, options.metric, context);
    Cloud::match(known, asked);
    return neighbors_by_row(known, asked, k, true, context);
}

}  // namespace eigencut
