// Dense tables, in the layout that the solvers' dense kernels multiply.
#pragma once

#include <Eigen/Core>
#include <numeric>

#include "eigencut/similarity.hpp"
#include "support/context.hpp"

namespace eigencut {

inline std::vector<Index> all_rows(Index n) {
    std::vector<Index> rows(n);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

/// A dense table, with each column divided by its scale if there are any. It is
/// shifted and scaled as a whole, so that its products neither cancel nor overflow.
class Table {
public:
    /// Borrows the points. The rows in `sample` set the shift and the scale.
    Table(const Points& points, std::span<const double> scales, std::span<const Index> sample);

    Index n_rows() const { return n_rows_; }
    Index n_columns() const { return Index(mean_.size()); }

    /// Writes `count` columns of a row from `first` on, and 0 for those past the last.
    void read(Index row, Index first, Index count, double* values) const;
    DenseMatrix select(std::span<const Index> rows, const Context& context) const;

    /// These rows times a matrix with a row for each column.
    DenseMatrix times(std::span<const Index> rows, const Eigen::MatrixXd& right,
                      const Context& context) const;
    /// Orthonormal columns that span about the leading `rank` principal axes of these rows.
    Eigen::MatrixXd principal_axes(std::span<const Index> rows, Index rank,
                                   const Context& context) const;

private:
    Eigen::MatrixXd transposed_times(std::span<const Index> rows, const DenseMatrix& right,
                                     const Context& context) const;

    RealArray values_;
    Index n_rows_;
    Eigen::ArrayXd mean_;
    Eigen::ArrayXd factors_;
};

}  // namespace eigencut
