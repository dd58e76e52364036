// The one problem that every solver solves, on one connected component:
// (L + diag(ground)) x = lambda diag(mass) x.
#pragma once

#include <cmath>
#include <optional>

#include "spectrum/lowest.hpp"

namespace eigencut {

struct Problem {
    Adjacency graph;          ///< In breadth-first order, and scaled so that weights are near 1.
    Buffer<double> diagonal;  ///< Of L + diag(ground).
    Buffer<double> ground;    ///< Empty if all 0; the constant vector is then the null vector.
    Buffer<double> mass;
    double total_mass = 0;
    double norm = 0;         ///< The largest diagonal / mass: from half the norm to all of it.
    double mean_value = 0;   ///< The mean of diagonal / mass, which is that of the eigenvalues.
    double mass_spread = 1;  ///< The largest mass over the smallest.
    double root_scale = 1;   ///< Weights were multiplied by its square.
    /// The matrix asked for has the eigenvalues top - lambda, if it is not a Laplacian.
    std::optional<double> top;
    double lift = 0;   ///< How far the largest degree is above `top`, for the adjacency matrix.
    double floor = 0;  ///< The absolute error that rounding excuses in an eigenvalue.
    bool unit_mass = true;
    bool is_indefinite = false;  ///< Only a preconditioner's stand-in may be.
    Index depth = 0;             ///< The median distance from one vertex.

    Index size() const { return graph.size(); }
    bool has_null_vector() const { return ground.empty(); }
    double ground_of(Index vertex) const { return ground.empty() ? 0 : ground[vertex]; }
};

Problem make_problem(const Adjacency& graph, const Components& components, Index component,
                     const SpectrumRequest& request, const Context& context);

/// Computes the diagonal from the graph and the ground. Where that would be negative, as it may be
/// in a preconditioner for a moved origin, the ground is raised to turn its sign.
void fill_diagonal(Problem& problem, const Context& context);

struct Interval {
    double lower = 0;
    double upper = 0;
};

/// An interval that is certain to hold every eigenvalue.
Interval spectrum_bounds(const Problem& problem, const Context& context);

/// The lowest pairs that a solver is to find. The null vector is not one of them.
struct Goal {
    Index count = 0;
    Index n_rough = 0;
    double tol = 0;
    double floor = 0;            ///< As in Problem.
    std::optional<double> top;   ///< Likewise.
    double lift = 0;             ///< Likewise.
    int most_steps = INT32_MAX;  ///< Of the block routes, all told.
    double least_tol = 0;        ///< What the precision at hand resolves, as a share of the value.

    Index n_exact() const { return std::max(1, count - n_rough); }

    double tol_of(Index pair) const {
        constexpr double rough_tol = 1e-2;
        return pair < count - n_rough ? tol : std::max(tol, rough_tol);
    }

    /// The tolerance holds for the value, which keeps the vector accurate, and for the one
    /// returned.
    double allowed_error(Index pair, double value) const {
        const double size = top ? std::min(value + lift, std::abs(*top - value)) : value;
        return std::max({tol_of(pair) * size, least_tol * value, floor});
    }
};

/// A solver's answer. The vectors are the first columns of a block whose other columns are 0.
struct Pairs {
    DenseMatrix vectors;
    std::vector<double> values;
    Solver solver = Solver::dense;
    int iterations = 0;
    std::vector<double> residuals;
};

}  // namespace eigencut
