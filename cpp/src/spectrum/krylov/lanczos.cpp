// Spectra orthogonalises on one thread, so each of its products is a whole polynomial of ours.
#include "spectrum/block/chebyshev.hpp"
#include "spectrum/krylov/deflation.hpp"
#include "spectrum/routes.hpp"

namespace eigencut {
namespace {

// The polynomial's value at the bottom of the spectrum: more would waste products.
constexpr double bottom_gain = 20;
constexpr double most_degree = 200;
constexpr Index spare_vectors = 16;

// A value above the wanted ones and the next: a block's last Ritz value is never below its own
// eigenvalue, and a few block iterations bring it close.
double estimate_cutoff(const Operator<double>& op, const Goal& goal, Interval bounds) {
    constexpr int n_iterations = 4;
    if (op.size() <= 2 * guarded_width(goal)) return bounds.upper;
    Lobpcg<double> block(op, guarded_width(goal));
    iterate_with_polynomial(block, goal, bounds, {.most_steps = n_iterations});
    return block.values().tail<1>()[0];
}

}  // namespace

std::optional<Pairs> solve_lanczos(const Problem& problem, const Goal& goal,
                                   const Context& context) {
    const Operator<double> op(problem, context);
    const Interval bounds = spectrum_bounds(problem, context);
    const double width = bounds.upper - bounds.lower;
    // The margin keeps a repeated last value clear of the polynomial's ripples.
    const double cutoff =
        bounds.lower + 1.1 * (estimate_cutoff(op, goal, bounds) - bounds.lower) + 1e-6 * width;
    const bool is_linear = cutoff > bounds.lower + 0.8 * width;
    const Interval damped = is_linear ? Interval{bounds.upper + width / 8, bounds.upper + width}
                                      : Interval{cutoff, bounds.upper};
    const int degree = is_linear
                           ? 1
                           : int(std::ceil(std::min(
                                 most_degree, degree_for_gain(damped, bounds.lower, bottom_gain))));
    const double centre = (damped.lower + damped.upper) / 2;
    const double radius = (damped.upper - damped.lower) / 2;

    const Index n = problem.size();
    Buffer<double> roots(n);
    context.for_items(n, [&](Index i) { roots[i] = std::sqrt(problem.mass[i]); });
    Buffer<double> current(n);
    Buffer<double> previous(n, 0.0);
    const auto multiply = [&](const double* in, double* out) {
        context.for_items(n, [&](Index i) { current[i] = in[i] / roots[i]; });
        for (int step = 0; step < degree; ++step) {
            const double keep = step == 0 ? 0 : -1;
            const double gain = (1 - keep) / radius;
            const double own = gain * centre;
            op.for_rows(1, [&](RowRange rows) {
                op.sparse.filter(op.view, rows, {&keep, &own, &gain}, current.data(), nullptr,
                                 previous.data());
            });
            std::swap(current, previous);
        }
        context.for_items(n, [&](Index i) { out[i] = current[i] * roots[i]; });
    };
    const auto eigenvalue = [&](double value) {
        return centre - radius * std::cosh(std::acosh(std::max(1.0, value)) / degree);
    };
    return find_dominant(problem, goal, {multiply, eigenvalue, spare_vectors}, Solver::lanczos,
                         context);
}

}  // namespace eigencut
