// Rayleigh-Ritz on a basis of a few blocks: its two passes over the vectors.
#pragma once

#include "spectrum/block/operator.hpp"
#include "spectrum/block/ritz.hpp"

namespace eigencut {

/// The pencil of a basis from which the null vector has been taken out.
struct Projection : Pencil {
    Eigen::RowVectorXd means;  ///< The multiple of the constant vector taken from each column.
    /// The second block times the first one's residuals, if those were given.
    Eigen::MatrixXd residual_products;
};

/// What is known of the basis. Sums of the first block's residuals A x - M x diag(values) have far
/// smaller rounding errors than sums of A x, and if those are at hand they also spare a product.
template <class T>
struct KnownProducts {
    const Block<T>* residuals = nullptr;
    const T* values = nullptr;
    T centre = 0;  ///< The pencil's.
    /// The last block's stiffness with itself, which spares another product.
    const Eigen::MatrixXd* last_stiffness = nullptr;
};

template <class T>
Projection project(const Operator<T>& op, std::span<Block<T>* const> basis,
                   KnownProducts<T> known = {});

/// Replaces the first block by basis * coefficients, less the means. If `step` is given, it gets
/// the share of the later blocks in that; it may be one of them.
template <class T>
void recombine(const Operator<T>& op, std::span<Block<T>* const> basis,
               const Eigen::MatrixXd& coefficients, const Eigen::RowVectorXd& means,
               Block<T>* step = nullptr);

}  // namespace eigencut
