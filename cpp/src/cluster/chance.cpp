#include "cluster/chance.hpp"

#include "cluster/table.hpp"
#include "cluster/tuning.hpp"
#include "similarity/cloud.hpp"
#include "similarity/similarity_graph.hpp"
#include "spectrum/lowest.hpp"
#include "support/random.hpp"

namespace eigencut {
namespace {

// The sums of the lowest two eigenvalues, of the lowest three, and so on.
Eigen::ArrayXd partial_sums(const Points& points, const SimilarityOptions& options,
                            const Context& context) {
    constexpr Index most_values = 12;
    const Graph graph = similarity_graph(points, options, context);
    const Adjacency& edges = graph.adjacency();
    const Index count = std::clamp(edges.size() / 4, 2, most_values);
    std::vector<double> sums =
        lowest_eigenpairs(edges, find_components(edges, context),
                          {count, Matrix::normalized, Solver::automatic, cluster_tuning.search_tol},
                          context)
            .values;
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    return Eigen::Map<Eigen::ArrayXd>(&sums[1], count - 1);
}

DenseMatrix with_shuffled_columns(DenseMatrix table, Random random, const Context& context) {
    for (Index i = 1; i < table.rows; ++i) {
        context.poll();
        for (Index j = 0; j < table.cols; ++j)
            std::swap(table(i, j),
                      table(random.below(std::uint64_t(i) * table.cols + j, i + 1), j));
    }
    return table;
}

// The partial sums for the data, and the lower of those for its shuffled versions.
using Comparison = std::pair<Eigen::ArrayXd, Eigen::ArrayXd>;

Comparison compare_dense(const Table& table, std::span<const Index> sample,
                         const SimilarityOptions& options, const Context& context) {
    const auto sums_of = [&](const DenseMatrix& rows) {
        return partial_sums({std::span(rows.values), rows.cols}, options, context);
    };
    const Random random(context.seed());
    DenseMatrix rows = table.select(sample, context);
    Comparison sums{sums_of(rows), sums_of(with_shuffled_columns(rows, random, context))};
    if (!(sums.second > cluster_tuning.least_slowdown * sums.first).any()) return sums;

    const Eigen::MatrixXd axes = table.principal_axes(sample, cluster_tuning.metric_rank, context);
    const DenseMatrix along = table.times(sample, axes, context);
    const DenseMatrix shuffled = with_shuffled_columns(along, random.stream(0), context);
    using Row = Eigen::Map<const Eigen::VectorXd>;
    context.for_each(rows.rows, [&](Index i) {
        Eigen::Map<Eigen::VectorXd>(rows.row(i), rows.cols) +=
            axes * (Row(shuffled.row(i), along.cols) - Row(along.row(i), along.cols));
    });
    sums.second = sums.second.min(sums_of(rows));
    return sums;
}

// Sparse rows, such as texts, trade entries at random, and each keeps its number and its length.
Comparison compare_sparse(const Cloud& points, const SimilarityOptions& options,
                          const Context& context) {
    std::vector<std::int64_t> offsets{0};
    std::vector<Index> columns;
    std::vector<double> values;
    for (Index i = 0; i < points.size(); ++i) {
        for (const auto [column, value] : points.entries(i)) {
            columns.push_back(column);
            values.push_back(value * points.factor(i));
        }
        offsets.push_back(std::ssize(values));
    }
    const Points table(std::span<const std::int64_t>(offsets), std::span<const Index>(columns),
                       std::span<const double>(values), points.dimension());
    const Eigen::ArrayXd of_data = partial_sums(table, options, context);

    const auto row = [&](Index i) {
        return Eigen::Map<Eigen::VectorXd>(values.data() + offsets[i], offsets[i + 1] - offsets[i]);
    };
    std::vector<double> lengths(points.size());
    for (Index i = 0; i < points.size(); ++i) lengths[i] = row(i).norm();
    const Random random(context.seed());
    for (Index e = 1; e < std::ssize(values); ++e) {
        const Index other = random.below(e, e + 1);
        std::swap(columns[e], columns[other]);
        std::swap(values[e], values[other]);
    }
    for (Index i = 0; i < points.size(); ++i) row(i) = row(i).normalized() * lengths[i];
    return {of_data, partial_sums(table, options, context)};
}

}  // namespace

bool beats_shuffled_tables(const Points& points, std::span<const double> scales,
                           std::span<const Index> sample, SimilarityOptions options,
                           const Context& context) {
    constexpr Index least_rows = 10;
    if (sample.size() < least_rows) return false;
    options.scale = false;
    const auto [of_data, of_chance] =
        points.pattern ? compare_sparse(Cloud(points, Metric::euclidean, context).select(sample),
                                        options, context)
                       : compare_dense(Table(points, scales, sample), sample, options, context);
    // The eigenvalues of a few points vary more.
    const double slowdown = cluster_tuning.least_slowdown + least_rows / double(sample.size());
    return (of_chance > slowdown * of_data).any();
}

}  // namespace eigencut
