#include "cluster/rounding.hpp"

#include "kmeans/restarts.hpp"
#include "kmeans/seeding.hpp"
#include "spectrum/block/symmetric.hpp"

namespace eigencut {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const RowMajor> as_eigen(const DenseMatrix& matrix) {
    return {matrix.row(0), matrix.rows, matrix.cols};
}

// In strips of rows, between which the caller can cancel.
RowMajor multiply(const Eigen::Ref<const RowMajor>& left, const Eigen::MatrixXd& right,
                  const Context& context) {
    constexpr Eigen::Index strip_work = 1 << 25;
    constexpr Eigen::Index least_rows = 16;  // Fewer would not repay reading `right`.
    const auto grain = Index(std::max(least_rows, strip_work / right.size()));
    RowMajor product(left.rows(), right.cols());
    context.for_chunks(Index(left.rows()), grain, [&](Index begin, Index end) {
        product.middleRows(begin, end - begin).noalias() =
            left.middleRows(begin, end - begin) * right;
    });
    return product;
}

// The orthogonal matrix nearest to `axes`: U V^T of its singular value decomposition.
Eigen::MatrixXd nearest_rotation(const Eigen::MatrixXd& axes, const Context& context) {
    const Eigensystem squares =
        lowest_of_symmetric(multiply(axes.transpose(), axes, context), Index(axes.cols()), context);
    const double least = 1e-14 * squares.values.maxCoeff() + std::numeric_limits<double>::min();
    const Eigen::VectorXd inverse_roots = squares.values.cwiseMax(least).cwiseSqrt().cwiseInverse();
    const RowMajor scaled = squares.vectors * inverse_roots.asDiagonal();
    return multiply(axes, multiply(scaled, squares.vectors.transpose(), context), context);
}

// Labels each row by the axis that it lies closest to. Returns each axis's sum of rows.
Eigen::MatrixXd assign_to_axes(const DenseMatrix& rows, const Eigen::MatrixXd& axes,
                               bool either_way, std::vector<Index>& labels,
                               const Context& context) {
    return context.sum(rows.rows, default_grain / 4, [&](Index begin, Index end) {
        RowMajor along = multiply(as_eigen(rows).middleRows(begin, end - begin), axes, context);
        if (either_way) along = along.cwiseAbs();
        Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(axes.rows(), axes.cols());
        for (Index i = begin; i < end; ++i) {
            along.row(i - begin).maxCoeff(&labels[i]);
            sums.col(labels[i]) += as_eigen(rows).row(i);
        }
        return sums;
    });
}

// Damle, Minden and Ying's rounding takes the rows that pivoted QR picks as axes. Yu and Shi's
// discretisation goes on to rotate the axes towards their clusters until nothing moves.
std::vector<Index> round_by_rotation(DenseMatrix rows, Index k, bool discretize,
                                     const Context& context) {
    constexpr int most_rotations = 50;
    if (discretize) normalize_rows(rows, context);
    Eigen::MatrixXd axes(rows.cols, k);
    Index c = 0;
    for (const Index pivot : pivot_rows(rows, k, context))
        axes.col(c++) = as_eigen(rows).row(pivot);
    std::vector<Index> labels(rows.rows);
    for (int rotation = 0; rotation < (discretize ? most_rotations : 1); ++rotation) {
        const Eigen::MatrixXd sums =
            assign_to_axes(rows, nearest_rotation(axes / axes.cwiseAbs().maxCoeff(), context),
                           !discretize, labels, context);
        if (sums == axes) break;
        axes = sums;
    }
    return labels;
}

bool uses_all(const std::vector<Index>& labels, Index k) {
    std::vector<bool> used(k);
    for (const Index label : labels) used[label] = true;
    return std::count(used.begin(), used.end(), true) == k;
}

}  // namespace

void normalize_rows(DenseMatrix& rows, const Context& context) {
    context.for_items(rows.rows, [&](Index i) {
        Eigen::Map<Eigen::VectorXd> row(rows.row(i), rows.cols);
        const double largest = row.cwiseAbs().maxCoeff();
        if (largest < std::numeric_limits<double>::min()) return;
        row *= 1 / largest;
        row *= 1 / row.norm();
    });
}

std::vector<Index> smooth_labels(const Adjacency& graph, const DenseMatrix& vectors,
                                 std::span<const Index> labels, Index k, const Context& context) {
    Eigen::MatrixXd axes =
        context.sum(vectors.rows, std::max(default_grain, 8 * k), [&](Index begin, Index end) {
            Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(vectors.cols, k);
            for (Index i = begin; i < end; ++i)
                sums.col(labels[i]) += std::sqrt(graph.degree(i)) * as_eigen(vectors).row(i);
            return sums;
        });
    axes.bottomRows(vectors.cols - k).setZero();
    std::vector<Index> smoothed(vectors.rows);
    assign_to_axes(vectors, axes, false, smoothed, context);
    return smoothed;
}

std::vector<Index> round_embedding(const DenseMatrix& embedding, Index k,
                                   const ClusterOptions& options, const Context& context) {
    context.report("rounding");
    if (options.rounding != Rounding::kmeans && embedding.cols >= k) {
        auto labels =
            round_by_rotation(embedding, k, options.rounding == Rounding::discretize, context);
        // A rotation can leave a cluster empty, which k-means never does.
        if (uses_all(labels, k)) return labels;
    }
    const KMeansStarts starts{options.restarts, options.method == Method::automatic};
    return best_kmeans(embedding.values, embedding.cols, k, starts, context).labels;
}

}  // namespace eigencut
