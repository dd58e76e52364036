#include "kmeans/seeding.hpp"

#include <Eigen/Core>
#include <cmath>
#include <numeric>

namespace eigencut {

Centers spread_centers(const TiledPoints& points, Index k, Random random, const Context& context) {
    using Distances = Eigen::Map<Eigen::ArrayXf>;
    const Index n = points.count;
    const int n_draws = 2 + int(std::log(k));
    Eigen::ArrayXf weights(n);
    for (Index i = 0; i < n; ++i) weights[i] = float(points.weight(i));
    Eigen::ArrayXf closest = Eigen::ArrayXf::Constant(n, HUGE_VALF);
    Centers centers(k, points.dimension);
    std::vector<double> cumulative(n);
    std::vector<float> candidate(points.dimension);
    Assignment tried;
    Assignment best;
    std::uint64_t counter = 0;
    for (Index c = 0; c < k; ++c) {
        context.poll();
        double total = 0;
        for (Index i = 0; i < n; ++i)
            cumulative[i] = total += weights[i] * (c == 0 ? 1 : closest[i]);
        float least = HUGE_VALF;
        for (int draw = 0; draw < (c == 0 ? 1 : n_draws); ++draw) {
            const auto drawn = std::upper_bound(cumulative.begin(), cumulative.end() - 1,
                                                total * random.uniform(counter++));
            points.copy_point(Index(drawn - cumulative.begin()), candidate.data());
            points.assign(candidate.data(), 1, tried, context);
            const float potential =
                (weights * closest.min(Distances(tried.distances.data(), n))).sum();
            if (potential >= least) continue;
            least = potential;
            std::swap(tried, best);
            std::ranges::copy(candidate, centers.row(c));
        }
        closest = closest.min(Distances(best.distances.data(), n));
    }
    return centers;
}

std::vector<Index> pivot_rows(const DenseMatrix& rows, Index count, const Context& context) {
    using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const Eigen::Map<const RowMajor> all(rows.row(0), rows.rows, rows.cols);
    // The squared length of each row outside the span of the pivots, whose basis is `directions`.
    Eigen::VectorXd left = all.rowwise().squaredNorm();
    Eigen::MatrixXd directions = Eigen::MatrixXd::Zero(rows.cols, count);
    std::vector<Index> pivots(count);
    for (Index c = 0; c < count; ++c) {
        left.maxCoeff(&pivots[c]);
        const auto known = directions.leftCols(c);
        Eigen::VectorXd direction = all.row(pivots[c]);
        direction -= known * (known.transpose() * direction);
        directions.col(c) = direction.normalized();
        context.for_chunks(rows.rows, default_grain / 4, [&](Index begin, Index end) {
            left.segment(begin, end - begin) -=
                (all.middleRows(begin, end - begin) * directions.col(c)).cwiseAbs2();
        });
        context.poll();
    }
    return pivots;
}

TiledPoints representative_sample(const TiledPoints& points, Index k, Index size, Random random,
                                  const Context& context) {
    const Index n = points.count;
    const TiledPoints uniform(size, points.dimension, context,
                              [&](Index i, Index d) { return points(random.below(i, n), d); });
    const Centers rough = spread_centers(uniform, k, random.stream(0), context);
    Assignment nearest;
    points.assign(rough.row(0), k, nearest, context);
    std::vector<double> shares(k);
    double inertia = 0;
    for (Index i = 0; i < n; ++i) {
        ++shares[nearest.labels[i]];
        inertia += nearest.distances[i];
    }
    // Half of the sample goes by distance, and half is split evenly among the rough clusters.
    const auto n_used = double(k - std::ranges::count(shares, 0.0));
    for (double& share : shares) share = size / (2 * n_used * std::max(1.0, share));
    const double per_distance = inertia > 0 ? size / (2 * inertia) : 0;

    std::vector<Index> chosen;
    std::vector<double> weights;
    const Random draws = random.stream(1);
    for (Index i = 0; i < n; ++i) {
        const double chance = shares[nearest.labels[i]] + per_distance * nearest.distances[i];
        // The first k are always taken, so that there are never fewer points than centres.
        if (i >= k && draws.uniform(i) >= chance) continue;
        chosen.push_back(i);
        weights.push_back(i < k ? 1 : 1 / std::min(1.0, chance));
    }
    TiledPoints sample(Index(chosen.size()), points.dimension, context,
                       [&](Index i, Index d) { return points(chosen[i], d); });
    sample.weights = std::move(weights);
    return sample;
}

}  // namespace eigencut
