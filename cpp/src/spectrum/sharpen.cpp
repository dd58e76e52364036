// An eigenvalue is right long before the entries at the end of a long path are in order. So the
// block iteration goes on from the vector found, in double precision, until its error is down to
// rounding or stops shrinking.
#include "spectrum/block/lobpcg.hpp"
#include "spectrum/multigrid/cycle.hpp"
#include "spectrum/polish.hpp"
#include "spectrum/routes.hpp"

namespace eigencut {
namespace {

constexpr int most_steps = 100;
// Steps that may pass without halving the error's energy.
constexpr int patience = 4;

Pairs iterate(const Problem& problem, const Pairs& pairs, const Context& context) {
    const Operator<double> op(problem, context);
    const Cycle<double> cycle = make_cycle(op);
    const auto last = Index(pairs.values.size()) - 1;
    Lobpcg<double> block(op, pairs.vectors.cols, pairs);
    const double noise = rounding_floor * problem.floor;  // The energy of rounding errors.
    double least_energy = HUGE_VAL;
    for (int n_steps = 0, n_idle = 0; n_steps < most_steps && n_idle < patience; ++n_steps) {
        const double value = block.values()[last];
        const std::vector shifts(block.width(), cycle.shift_for(value, noise));
        const auto step = block.search(std::bind_front(cycle.apply, shifts.data()));
        if (!step) break;
        const double energy = step->promised_falls()[last];
        if (energy < noise) break;
        n_idle = energy < least_energy / 2 ? 0 : n_idle + 1;
        least_energy = std::min(least_energy, energy);
    }
    return std::move(block).finish(last + 1, pairs.solver);
}

}  // namespace

Pairs sharpen(const Problem& problem, const Goal& goal, Pairs pairs, const Context& context) {
    if (pairs.solver == Solver::dense) return pairs;
    auto sharp = polish(problem, goal, iterate(problem, pairs, context), context);
    return sharp ? std::move(*sharp) : std::move(pairs);
}

}  // namespace eigencut
