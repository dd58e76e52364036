// Products go tile by tile: a few rows by as many columns as the other factor has, which is what
// the kernels take. Principal axes come from subspace iteration (Halko, Martinsson and Tropp,
// 2011).
#include "cluster/table.hpp"

#include "spectrum/block/operator.hpp"
#include "spectrum/block/symmetric.hpp"

namespace eigencut {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr Index tile_rows = 64;

// The matrix, with zeros up to a whole number of square tiles.
RowMajor padded(const Eigen::Ref<const Eigen::MatrixXd>& matrix) {
    const Index width = block_width(Index(matrix.cols()));
    RowMajor result =
        RowMajor::Zero(chunk_count(Index(matrix.rows()), width) * Eigen::Index(width), width);
    result.topLeftCorner(matrix.rows(), matrix.cols()) = matrix;
    return result;
}

// From the Gram matrix of some columns, the combinations of them that are orthonormal, by falling
// length. Those beyond their rank are 0.
Eigen::MatrixXd normalizing_mix(const Eigen::MatrixXd& gram, const Context& context) {
    const Eigensystem squares = lowest_of_symmetric(-gram, Index(gram.cols()), context);
    const Eigen::ArrayXd lengths = (-squares.values).cwiseMax(0.0).cwiseSqrt();
    const Eigen::VectorXd inverses = (lengths > 1e-7 * lengths[0]).select(lengths.inverse(), 0.0);
    return squares.vectors * inverses.asDiagonal();
}

}  // namespace

Table::Table(const Points& points, std::span<const double> scales, std::span<const Index> sample)
    : values_(points.values),
      n_rows_(
          Index(std::visit([](auto given) { return given.size(); }, values_) / points.dimension)),
      mean_(Eigen::ArrayXd::Zero(points.dimension)),
      factors_(Eigen::ArrayXd::Ones(points.dimension)) {
    if (!scales.empty()) factors_ /= Eigen::Map<const Eigen::ArrayXd>(scales.data(), n_columns());
    Eigen::ArrayXd row(n_columns());
    Eigen::ArrayXd mean = mean_;
    Eigen::ArrayXd largest =
        Eigen::ArrayXd::Constant(n_columns(), std::numeric_limits<double>::min());
    for (const Index i : sample) {
        read(i, 0, n_columns(), row.data());
        mean += row * (1.0 / double(sample.size()));
        largest = largest.max(row.abs());
    }
    factors_ /= largest.maxCoeff();
    mean_ = mean / largest.maxCoeff();
}

void Table::read(Index row, Index first, Index count, double* values) const {
    const Index known = std::min(count, n_columns() - first);
    std::visit(
        [&](auto given) {
            const auto* source = &given[std::size_t(row) * n_columns() + first];
            const double* factors = &factors_[first];
            const double* mean = &mean_[first];
            for (Index j = 0; j < known; ++j) values[j] = source[j] * factors[j] - mean[j];
        },
        values_);
    std::fill(values + known, values + count, 0.0);
}

DenseMatrix Table::select(std::span<const Index> rows, const Context& context) const {
    DenseMatrix result(Index(rows.size()), n_columns());
    context.for_chunks(result.rows, tile_rows, [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) read(rows[i], 0, n_columns(), result.row(i));
    });
    return result;
}

DenseMatrix Table::times(std::span<const Index> rows, const Eigen::MatrixXd& right,
                         const Context& context) const {
    const RowMajor mix = padded(right);
    const auto width = Index(mix.cols());
    DenseMatrix result(Index(rows.size()), Index(right.cols()));
    context.for_chunks(result.rows, tile_rows, [&](Index begin, Index end) {
        DenseMatrix tile(end - begin, width);
        DenseMatrix total(end - begin, width);
        std::ranges::fill(total.values, 0.0);
        for (Index first = 0; first < n_columns(); first += width) {
            for (Index i = begin; i < end; ++i) read(rows[i], first, width, tile.row(i - begin));
            dense_kernel_table().full.combine(tile.rows, width, total.row(0), tile.row(0),
                                              mix.row(first).data(), total.row(0));
        }
        for (Index i = begin; i < end; ++i)
            std::copy_n(total.row(i - begin), result.cols, result.row(i));
    });
    return result;
}

Eigen::MatrixXd Table::transposed_times(std::span<const Index> rows, const DenseMatrix& right,
                                        const Context& context) const {
    const Index width = right.cols;
    RowMajor result = RowMajor::Zero(chunk_count(n_columns(), width) * Eigen::Index(width), width);
    context.for_chunks(n_columns(), width, [&](Index first, Index /*last*/) {
        DenseMatrix tile(tile_rows, width);
        for (Index begin = 0; begin < right.rows; begin += tile_rows) {
            const Index count = std::min(tile_rows, right.rows - begin);
            for (Index i = 0; i < count; ++i) read(rows[begin + i], first, width, tile.row(i));
            dense_kernel_table().full.gram(count, width, tile.row(0), right.row(begin),
                                           result.row(first).data(), width);
        }
    });
    return result.topRows(n_columns());
}

Eigen::MatrixXd Table::principal_axes(std::span<const Index> rows, Index rank,
                                      const Context& context) const {
    const Index width = block_width(std::min(rank, n_columns()));
    DenseMatrix basis(Index(rows.size()), width);
    const Random random(context.seed());
    for (std::size_t at = 0; at < basis.values.size(); ++at)
        basis.values[at] = random.uniform(at) - 0.5;
    // The small products are taken over the rows, since a table may have very many columns.
    const auto as_eigen = [](DenseMatrix& matrix) {
        return Eigen::Map<RowMajor>(matrix.row(0), matrix.rows, matrix.cols);
    };
    basis = times(rows, transposed_times(rows, basis, context), context);
    as_eigen(basis) *= normalizing_mix(as_eigen(basis).transpose() * as_eigen(basis), context);
    const Eigen::MatrixXd axes = transposed_times(rows, basis, context);
    DenseMatrix along = times(rows, axes, context);
    const Index count = std::min({rank, n_columns(), std::max(1, basis.rows - 1)});
    return axes *
           normalizing_mix(as_eigen(basis).transpose() * as_eigen(along), context).leftCols(count);
}

}  // namespace eigencut
