#include "kmeans/restarts.hpp"

#include <Eigen/Core>

#include "kmeans/lloyd.hpp"
#include "kmeans/seeding.hpp"
#include "support/errors.hpp"
#include "support/labels.hpp"
#include "support/memory.hpp"

namespace eigencut {
namespace {

// Starts compete on this many points per cluster, which ranks them as all points would.
constexpr Index sample_per_cluster = 64;
constexpr Index least_sample = 2048;
// Centres have settled when they move by this share of a coordinate's variance.
constexpr double settled_share = 1e-4;
// Threads cost more than they save on starts with fewer operations per iteration than this.
constexpr double least_parallel_work = 2e3;

using Row = Eigen::Map<const Eigen::ArrayXd>;

// The shift and scale that bring the points near the origin, where single precision is enough.
struct Frame {
    Eigen::ArrayXd origin;
    double unit = 1;
};

Frame choose_frame(std::span<const double> points, Index dimension, const Context& context) {
    const auto n = Index(points.size() / dimension);
    const auto row = [&](Index i) { return Row(&points[std::size_t(i) * dimension], dimension); };
    Frame frame;
    frame.origin = context.sum(n, default_grain, [&](Index begin, Index end) {
        Eigen::ArrayXd total = Eigen::ArrayXd::Zero(dimension);
        for (Index i = begin; i < end; ++i) total += row(i) * (1.0 / n);
        return total;
    });
    if (!frame.origin.allFinite()) {
        const auto bad =
            std::ranges::find_if_not(points, [](double x) { return std::isfinite(x); }) -
            points.begin();
        reject("the coordinate at row ", bad / dimension, ", column ", bad % dimension,
               " is not finite");
    }
    const double reach =
        std::ranges::max(context.map_chunks(n, default_grain, [&](Index begin, Index end) {
            Eigen::ArrayXd furthest = Eigen::ArrayXd::Zero(dimension);
            for (Index i = begin; i < end; ++i)
                furthest = furthest.max((row(i) - frame.origin).abs());
            return furthest.maxCoeff();
        }));
    frame.unit = std::max(representable(reach, "a distance"), std::numeric_limits<double>::min());
    return frame;
}

double mean_variance(const TiledPoints& points) {
    double squares = 0;
    double total_weight = 0;
    for (Index i = 0; i < points.count; ++i) {
        total_weight += points.weight(i);
        for (Index d = 0; d < points.dimension; ++d)
            squares += points.weight(i) * points(i, d) * points(i, d);
    }
    return squares / total_weight / points.dimension;
}

Centers orthogonal_centers(const TiledPoints& points, const Frame& frame, Index k,
                           const Context& context) {
    DenseMatrix rows(points.count, points.dimension);
    for (Index i = 0; i < rows.rows; ++i)
        for (Index d = 0; d < rows.cols; ++d)
            rows(i, d) = points(i, d) + frame.origin[d] / frame.unit;
    Centers centers(k, points.dimension);
    Index c = 0;
    for (const Index pivot : pivot_rows(rows, k, context))
        points.copy_point(pivot, centers.row(c++));
    return centers;
}

Fit best_start(const TiledPoints& points, const Frame& frame, Index k, KMeansStarts starts,
               double settled, const Context& context) {
    const bool orthogonal = starts.orthogonal && k <= points.dimension;
    const Index n_starts = starts.restarts + Index(orthogonal);
    const bool is_small = double(points.count) * points.dimension * k < least_parallel_work;
    std::vector<Fit> fits(n_starts);
    context.for_chunks(n_starts, is_small ? n_starts : 1, [&](Index begin, Index end) {
        for (Index start = begin; start < end; ++start) {
            context.report("rounding", double(start) / n_starts);
            Centers centers =
                orthogonal && start == 0
                    ? orthogonal_centers(points, frame, k, context)
                    : spread_centers(points, k, Random(context.seed()).stream(start), context);
            fits[start] = lloyd(points, std::move(centers), settled, context);
        }
    });
    return std::move(*std::ranges::min_element(fits, {}, &Fit::inertia));
}

}  // namespace

KMeans best_kmeans(std::span<const double> points, Index dimension, Index k, KMeansStarts starts,
                   const Context& context) {
    require(dimension >= 1 && points.size() % dimension == 0, "the ", points.size(),
            " coordinates do not make rows of dimension ", dimension);
    require_indexable(std::ssize(points) / dimension + points_per_tile, "points");
    const auto n = Index(points.size() / dimension);
    require(k >= 1 && k <= n, "k must be from 1 to the number of points, ", n, ", but is ", k);
    require(starts.restarts >= Index(!starts.orthogonal || k > dimension) &&
                starts.restarts < index_limit,
            "restarts must be at least 1, but is ", starts.restarts);

    require_memory((4.0 * dimension + 12) * n, "k-means");
    const Frame frame = choose_frame(points, dimension, context);
    const double scale = 1 / frame.unit;
    const TiledPoints all(n, dimension, context, [&](Index i, Index d) {
        return (points[std::size_t(i) * dimension + d] - frame.origin[d]) * scale;
    });
    const auto sample_size =
        std::max<std::int64_t>(least_sample, std::int64_t(sample_per_cluster) * k);
    Fit fit;
    if (n <= 2 * sample_size) {
        fit = best_start(all, frame, k, starts, settled_share * mean_variance(all), context);
    } else {
        const TiledPoints sample =
            representative_sample(all, k, Index(sample_size), Random(~context.seed()), context);
        const double settled = settled_share * mean_variance(sample);
        fit = lloyd(all, best_start(sample, frame, k, starts, settled, context).centers, settled,
                    context);
    }

    KMeans result{{fit.labels.begin(), fit.labels.end()},
                  DenseMatrix(k, dimension),
                  std::max(0.0, fit.inertia) * frame.unit * frame.unit};
    const std::vector<Index> renumbered = number_by_appearance(result.labels, k);
    for (Index c = 0; c < k; ++c)
        for (Index d = 0; d < dimension; ++d)
            result.centers(renumbered[c], d) = fit.centers(c, d) * frame.unit + frame.origin[d];
    return result;
}

KMeans kmeans(std::span<const double> points, Index dimension, Index k,
              const KMeansOptions& options) {
    const Context context(options.run);
    KMeans result = context.hold_threads(std::ssize(points), [&] {
        return best_kmeans(points, dimension, k, {options.restarts}, context);
    });
    require(std::isfinite(result.inertia), "the inertia overflows a double; scale the points down");
    return result;
}

}  // namespace eigencut
