#include "spectrum/block/chebyshev.hpp"

#include "spectrum/block/convergence.hpp"

namespace eigencut {
namespace {

// More gain than this within the block makes its corrections dependent in single precision.
constexpr double most_block_gain = 300;
// Residuals hold only rounding errors of the null vector, which may grow by this much.
constexpr double most_null_gain = 1e6;
// Beyond this, a fresh Rayleigh-Ritz step costs little and sharpens the interval.
constexpr double most_degree = 48;

double growth_per_degree(Interval damped, double value) {
    return std::acosh(1 + 2 * std::max(0.0, damped.lower - value) / (damped.upper - damped.lower));
}

int choose_degree(const Eigen::VectorXd& values, double wanted, int iteration, double excess,
                  Interval damped, double lower, bool has_null_vector) {
    const bool is_wide = values.size() >= wide_block;
    // The first Ritz values say little about how low the spectrum reaches.
    const double lowest = iteration < 2 ? lower : values[0];
    double degree =
        std::min(is_wide ? 4 * most_degree : most_degree,
                 degree_for_gain(damped, lowest,
                                 is_wide && iteration < 3 ? most_block_gain / 3 : most_block_gain));
    if (has_null_vector) degree = std::min(degree, degree_for_gain(damped, 0, most_null_gain));
    // The last step need only show that the little error left is shrinking.
    const double enough = degree_for_gain(damped, wanted, 2 + std::sqrt(excess));
    return std::max(2, int(std::lround(std::clamp(enough, degree / 3, degree))));
}

// Chebyshev's iteration for (A - value M) x = residual, column by column.
template <class T>
void solve_shifted(const Operator<T>& op, Interval damped, int degree, const Eigen::ArrayXd& values,
                   const Block<T>& residuals, Block<T>& scratch, Block<T>& solution) {
    using Coefficients = Eigen::Array<T, Eigen::Dynamic, 1>;
    const Index width = residuals.cols;
    const Eigen::ArrayXd centre = (damped.lower + damped.upper) / 2 - values;
    const Eigen::ArrayXd radius_squared = ((damped.upper - damped.lower) / 2 / centre).square();

    const Coefficients first_gain = (1 / centre).cast<T>();
    op.for_rows(width, [&](RowRange rows) {
        for (Index i = rows.begin; i < rows.end; ++i) {
            const T inverse_mass = 1 / op.view.mass[i];
            for (Index j = 0; j < width; ++j)
                solution(i, j) = residuals(i, j) * inverse_mass * first_gain[j];
        }
        std::fill(scratch.row(rows.begin), scratch.row(rows.end), T(0));
    });
    Eigen::ArrayXd weight = Eigen::ArrayXd::Constant(width, 2);
    for (int step = 1; step < degree; ++step) {
        weight = 1 / (1 - radius_squared * weight / 4);
        const Coefficients keep = (1 - weight).cast<T>();
        const Coefficients own = (weight * (1 + values / centre)).cast<T>();
        const Coefficients gain = (weight / centre).cast<T>();
        op.for_rows(width, [&](RowRange rows) {
            op.sparse.filter(op.view, rows, {keep.data(), own.data(), gain.data()}, solution.row(0),
                             residuals.row(0), scratch.row(0));
        });
        std::swap(solution, scratch);
    }
}

}  // namespace

double degree_for_gain(Interval damped, double value, double gain) {
    return std::acosh(gain) / growth_per_degree(damped, value);
}

template <class T>
bool iterate_with_polynomial(Lobpcg<T>& block, const Goal& goal, Interval bounds,
                             PolynomialLimits limits) {
    const Operator<T>& op = block.op();
    const double width = bounds.upper - bounds.lower;
    // The margin keeps the interval from closing when the block reaches the top.
    const double top = bounds.upper + 0.01 * width;
    Convergence convergence(goal);
    for (int iteration = 0; iteration < limits.most_steps && !convergence.stalled(); ++iteration) {
        op.context.report("finding eigenvectors", convergence.fraction_done());
        const Eigen::VectorXd values = block.values();
        const double last = values.tail<1>()[0];
        if (block.n_steps() >= goal.most_steps) return false;
        if (last - bounds.lower < limits.least_share * width || limits.most_products < 0)
            return false;
        // A repeated value that fills the block gains nothing at the interval's very end.
        const double wanted = values[goal.n_exact() - 1];
        const double clearance = 0.03 * std::min(wanted - values[0], top - wanted);
        const Interval damped{std::max(last, wanted + clearance), top};
        const int degree = choose_degree(values, wanted, iteration, convergence.excess(), damped,
                                         bounds.lower, op.problem.has_null_vector());
        limits.most_products -= degree;
        const auto filter = [&](const Block<T>& residuals, Block<T>& scratch, Block<T>& solution) {
            solve_shifted(op, damped, degree, values, residuals, scratch, solution);
        };
        const auto step =
            block.width() >= wide_block ? block.subtract(filter) : block.search(filter);
        if (!step) return false;

        // Where the gain is slight, Rayleigh-Ritz adds more than it.
        const double gain = std::cosh(degree * growth_per_degree(damped, wanted));
        convergence.record(*step, {(damped.upper - damped.lower) / (degree * degree),
                                   std::clamp(1 / (gain * gain), 1e-3, 0.3)});
        if (convergence.reached()) return true;
        if (iteration < 2) continue;  // Random vectors all look alike at first.
        if (block.is_too_coarse(goal)) return false;
        if (block.widen_if_flat(goal, *step, 0))
            return iterate_with_polynomial(block, goal, bounds, limits);
    }
    return false;
}

template bool iterate_with_polynomial(Lobpcg<float>&, const Goal&, Interval, PolynomialLimits);
template bool iterate_with_polynomial(Lobpcg<double>&, const Goal&, Interval, PolynomialLimits);

}  // namespace eigencut
