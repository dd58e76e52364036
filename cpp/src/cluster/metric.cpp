#include "cluster/metric.hpp"

#include <Eigen/Cholesky>

#include "cluster/tuning.hpp"

namespace eigencut {
namespace {

Eigen::MatrixXd whitening(const DenseMatrix& rows, const Clustering& clusters,
                          const Context& context) {
    using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    constexpr Index rows_per_task = 256;
    const Index width = rows.cols;
    const Eigen::Map<const RowMajor> all(rows.row(0), rows.rows, width);
    RowMajor centers = RowMajor::Zero(clusters.n_clusters, width);
    Eigen::ArrayXd sizes = Eigen::ArrayXd::Zero(clusters.n_clusters);
    for (Index i = 0; i < rows.rows; ++i) {
        if (clusters.outliers[i] != 0) continue;
        centers.row(clusters.labels[i]) += all.row(i);
        ++sizes[clusters.labels[i]];
    }
    centers.array().colwise() /= sizes.max(1.0);
    Eigen::MatrixXd scatter = context.sum(rows.rows, rows_per_task, [&](Index begin, Index end) {
        RowMajor offsets = RowMajor::Zero(end - begin, width);
        for (Index i = begin; i < end; ++i)
            if (clusters.outliers[i] == 0)
                offsets.row(i - begin) = all.row(i) - centers.row(clusters.labels[i]);
        Eigen::MatrixXd part = Eigen::MatrixXd::Zero(width, width);
        part.selfadjointView<Eigen::Lower>().rankUpdate(offsets.transpose());
        return part;
    });
    if (scatter.trace() > 0) scatter /= scatter.trace() / width;
    // The ridge keeps directions in which the clusters hardly spread from deciding everything.
    scatter.diagonal().array() += cluster_tuning.metric_ridge;
    return scatter.llt().matrixU().solve(Eigen::MatrixXd::Identity(width, width));
}

}  // namespace

LearnedMetric learn_metric(const Table& table, std::span<const Index> sample,
                           const Clustering& clusters, const Context& context) {
    const Index width = table.n_columns();
    const Eigen::MatrixXd axes =
        width > cluster_tuning.metric_rank
            ? table.principal_axes(sample, cluster_tuning.metric_rank, context)
            : Eigen::MatrixXd::Identity(width, width);
    const DenseMatrix along = table.times(sample, axes, context);
    const Eigen::MatrixXd basis = whitening(along, clusters, context);
    const std::vector<Index> rows = all_rows(along.rows);
    const Table reduced({std::span(along.values), along.cols}, {}, rows);
    return {axes * basis, reduced.times(rows, basis, context)};
}

}  // namespace eigencut
