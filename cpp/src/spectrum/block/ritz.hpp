// The Rayleigh-Ritz step on a small dense pencil.
#pragma once

#include <optional>
#include <span>

#include "spectrum/block/symmetric.hpp"

namespace eigencut {

/// S^T (A - centre M) S and S^T M S, for a basis S that may be nearly dependent.
struct Pencil {
    Eigen::MatrixXd stiffness;
    Eigen::MatrixXd mass;
    /// The size of the sums that each basis vector's entries came from, which sets their rounding
    /// errors. It is more than the diagonal of `mass` if a null vector has been taken out.
    Eigen::VectorXd squares;
    /// Values that crowd together keep their differences only if they are taken from nearby.
    double centre = 0;

    Pencil select(std::span<const Index> columns) const;
    Pencil head(Index count) const;
};

/// The lowest `count` Ritz pairs, as coefficients of the basis. The first `count` basis vectors
/// are all used; a later one is dropped if the square of its angle to the others is below
/// `dependence`. Returns nothing if the first ones are dependent themselves.
std::optional<Eigensystem> ritz_pairs(const Pencil& pencil, Index count, double dependence,
                                      const Context& context);

}  // namespace eigencut
