// The block route starts with the polynomial and in single precision where it can. Its vectors
// carry over when it changes to multigrid or to double precision.
#include "spectrum/block/chebyshev.hpp"
#include "spectrum/multigrid/iteration.hpp"
#include "spectrum/polish.hpp"
#include "spectrum/routes.hpp"

namespace eigencut {
namespace {

// Rounding a vector to single precision moves its value by less than the floor, but sums of such
// vectors' products resolve no finer a share of the value than this.
constexpr double least_single_tol = 1e-8;
// Beyond this spread, the masses outrun the range of single precision.
constexpr double most_single_spread = 1e20;

// How far the route has got.
struct Stage {
    Solver solver;  // `automatic` is the polynomial, as long as it may give way.
    Target target;
    Pairs pairs;
};

PolynomialLimits polynomial_limits(const Problem& problem, const Goal& goal) {
    // Eigenvalues at the edge of a random graph's spectrum lie n^-2/3 apart, and the products
    // needed grow as the inverse square root of that. Values that take many more belong to a mesh.
    constexpr double products_per_root = 30;
    return {.least_share = least_chebyshev_share(goal),
            .most_products = products_per_root * std::cbrt(problem.size())};
}

// Returns whether the goal was reached, and leaves the block's pairs in the stage.
template <class T>
bool advance(const Problem& problem, const Goal& goal, Stage& stage, const Context& context) {
    const Operator<T> op(problem, context);
    const auto resume = [&](Index width) {
        width = std::max(width, block_width(Index(stage.pairs.values.size())));
        return Lobpcg<T>(op, width, std::move(stage.pairs));
    };
    const auto pause = [&](Lobpcg<T>& block, bool reached, Solver solver) {
        const Index count = reached ? goal.count : Index(block.values().size());
        stage.pairs = std::move(block).finish(count, solver);
        return reached;
    };
    if (stage.solver != Solver::multilevel) {
        const bool may_give_way = stage.solver == Solver::automatic;
        Lobpcg<T> block = resume(guarded_width(goal));
        const bool reached = iterate_with_polynomial(
            block, goal, spectrum_bounds(problem, context),
            may_give_way ? polynomial_limits(problem, goal) : PolynomialLimits());
        const bool stays = !may_give_way || block.is_too_coarse(goal);
        if (pause(block, reached, Solver::chebyshev) || stays) return reached;
        stage.solver = Solver::multilevel;
    }
    if (stage.pairs.iterations >= goal.most_steps) return false;
    Lobpcg<T> block = resume(probed_width(goal));
    return pause(block, iterate_with_multigrid(block, goal, stage.target), Solver::multilevel);
}

}  // namespace

double least_chebyshev_share(const Goal& goal) {
    // On wide blocks the polynomial also saves most of the dense work.
    const Index width = guarded_width(goal);
    return width < wide_block ? 1e-3 : 1e-2 / width;
}

std::optional<Pairs> solve_block(const Problem& problem, const Goal& goal, Solver solver,
                                 const Context& context) {
    if (problem.size() <= 2 * probed_width(goal)) return std::nullopt;
    Stage stage{solver};
    if (goal.tol >= least_single_tol && problem.mass_spread < most_single_spread) {
        Goal single = goal;
        single.least_tol = least_single_tol;
        bool is_resolved = advance<float>(problem, single, stage, context);
        for (Index j = 0; is_resolved && j < goal.count; ++j) {
            const double value = stage.pairs.values[j];
            is_resolved = single.allowed_error(j, value) == goal.allowed_error(j, value);
        }
        if (is_resolved) {
            if (auto found = polish(problem, goal, std::move(stage.pairs), context)) return found;
            stage = {solver};
        }
    }
    if (!advance<double>(problem, goal, stage, context)) return std::nullopt;
    return polish(problem, goal, std::move(stage.pairs), context);
}

}  // namespace eigencut
