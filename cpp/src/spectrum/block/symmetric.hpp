// The dense symmetric eigenproblem.
#pragma once

#include <Eigen/Core>

#include "support/context.hpp"

namespace eigencut {

struct Eigensystem {
    Eigen::VectorXd values;  ///< Ascending.
    Eigen::MatrixXd vectors;
};

/// The lowest `count` pairs of the symmetric matrix whose lower triangle is given.
Eigensystem lowest_of_symmetric(const Eigen::MatrixXd& matrix, Index count, const Context& context);

}  // namespace eigencut
