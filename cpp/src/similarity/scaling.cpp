#include "similarity/scaling.hpp"

#include <Eigen/Core>

#include "graph/adjacency.hpp"
#include "similarity/weights.hpp"
#include "support/errors.hpp"

namespace eigencut {
namespace {

template <class Real>
using Row = Eigen::Map<const Eigen::Array<Real, Eigen::Dynamic, 1>>;

template <class Real>
Eigen::ArrayXd deviations(std::span<const Real> values, Index width, const Context& context) {
    const auto n = Index(values.size() / width);
    const Index grain = std::max(64, Adjacency::rows_per_task(n, std::ssize(values)));
    // Halves cannot overflow, and those from the first row are exactly 0 in a constant column.
    const Eigen::ArrayXd first = Row<Real>(values.data(), width).template cast<double>() / 2;
    const auto offset = [&](Index i) {
        return Row<Real>(&values[std::size_t(i) * width], width).template cast<double>() / 2 -
               first;
    };
    Eigen::ArrayXd reach = Eigen::ArrayXd::Constant(width, std::numeric_limits<double>::min());
    for (const auto& part : context.map_chunks(n, grain, [&](Index begin, Index end) {
             Eigen::ArrayXd furthest = reach;
             for (Index i = begin; i < end; ++i) furthest = furthest.max(offset(i).abs());
             return furthest;
         }))
        reach = reach.max(part);
    const Eigen::ArrayXd shrink = reach.inverse();
    const Eigen::ArrayX2d sums = context.sum(n, grain, [&](Index begin, Index end) {
        Eigen::ArrayX2d total = Eigen::ArrayX2d::Zero(width, 2);
        for (Index i = begin; i < end; ++i) {
            total.col(0) += offset(i) * shrink;
            total.col(1) += (offset(i) * shrink).square();
        }
        return total;
    });
    return (sums.col(1) / n - (sums.col(0) / n).square()).max(0.0).sqrt() * reach * 2;
}

// The deviation of a Gaussian that is as crowded as the column typically is. Gaps between clusters
// and stray values do not add to it.
template <class Real>
double local_deviation(std::span<const Real> values, Index width, Index column) {
    constexpr std::size_t most_rows = 4096;
    constexpr double gaussian_tenth = 0.31;  // The median width of a tenth of its points.
    const std::size_t n = values.size() / width;
    std::vector<double> sorted;
    for (std::size_t i = 0; i < n; i += n / most_rows + 1)
        sorted.push_back(values[i * width + column]);
    std::ranges::sort(sorted);
    const std::size_t tenth = (sorted.size() + 9) / 10;
    std::vector<double> widths;
    for (std::size_t i = tenth; i < sorted.size(); ++i)
        if (sorted[i] > sorted[i - tenth]) widths.push_back(sorted[i] - sorted[i - tenth]);
    std::ranges::sort(widths);
    return widths.empty() ? 0 : widths[widths.size() / 2] / gaussian_tenth;
}

// Whether columns of these deviations would decide the distances without the others.
bool outweighs(const Eigen::ArrayXd& wide, const Eigen::ArrayXd& others) {
    const double share = (others / wide.maxCoeff()).square().sum() * graph_tuning.dominance /
                         (wide / wide.maxCoeff()).square().sum();
    return share < 1 &&
           share * graph_tuning.dominance * double(wide.size()) < double(others.size());
}

// One wide column is taken to be in other units. So are two or three, if the others' units differ
// too: beside columns that are all alike, they may be a shape among noise.
template <class Real>
bool has_mixed_units(std::span<const Real> values, const Eigen::ArrayXd& deviations) {
    constexpr Index most_wide = 3;
    std::vector<Index> order;
    for (Index j = 0; j < deviations.size(); ++j)
        if (deviations[j] > 0) order.push_back(j);
    std::ranges::sort(order, std::greater(), [&](Index j) { return deviations[j]; });
    const Eigen::ArrayXd sorted = deviations(order);
    for (Index count = 1; count <= most_wide && 2 * count <= sorted.size(); ++count) {
        const Eigen::ArrayXd others = sorted.tail(sorted.size() - count);
        const bool are_alike = others[0] < graph_tuning.dominance * others[others.size() * 3 / 4];
        if ((count > 1 && are_alike) || !outweighs(sorted.head(count), others)) continue;
        Eigen::ArrayXd local(count);
        for (Index j = 0; j < count; ++j)
            local[j] =
                std::min(sorted[j], local_deviation(values, Index(deviations.size()), order[j]));
        if (outweighs(local, others)) return true;
    }
    return false;
}

template <class Real>
std::vector<double> scales_of(std::span<const Real> values, Index width, bool always,
                              const Context& context) {
    Eigen::ArrayXd scales = deviations(values, width, context);
    if (!always && !has_mixed_units(values, scales)) return {};
    scales = (scales > 0).select(scales, 1);
    return {scales.begin(), scales.end()};
}

}  // namespace

std::vector<double> choose_column_scales(const Points& points, const SimilarityOptions& options,
                                         const Context& context) {
    const bool is_possible = !points.pattern && options.metric != Metric::precomputed;
    // A gamma or a radius is in the table's own units, and a cosine has none.
    const bool is_wanted = options.scale.value_or(
        is_possible && !options.gamma && !options.radius && options.metric != Metric::cosine);
    if (!is_wanted) return {};
    require(is_possible, "only a dense table of points can be scaled");
    return std::visit(
        [&](auto values) {
            return scales_of(values, points.dimension, options.scale.has_value(), context);
        },
        points.values);
}

Buffer<double> scaled_values(const Points& points, std::span<const double> scales,
                             const Context& context) {
    return std::visit(
        [&](auto values) {
            Buffer<double> scaled(values.size());
            context.for_items(Index(values.size() / scales.size()), [&](Index i) {
                for (std::size_t j = 0, at = i * scales.size(); j < scales.size(); ++j)
                    scaled[at + j] = values[at + j] / scales[j];
            });
            return scaled;
        },
        points.values);
}

}  // namespace eigencut
