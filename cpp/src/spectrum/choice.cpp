// Which route to take, and which to hand over to.
#include <cmath>

#include "spectrum/block/lobpcg.hpp"
#include "spectrum/multigrid/elimination.hpp"
#include "spectrum/multigrid/origin.hpp"
#include "spectrum/routes.hpp"
#include "support/errors.hpp"

namespace eigencut {
namespace {

// Up to this size the dense solver takes under half a millisecond, and its vectors are exact.
constexpr Index dense_size = 80;
// It also wins when this share of the spectrum is wanted.
constexpr double dense_share = 0.15;
// It takes a few seconds at this size.
constexpr Index quick_dense_size = 2000;
// As a last resort it takes about a minute at this size.
constexpr Index most_dense_size = 4000;
// A factorisation that nobody asked for may take about as long.
constexpr double most_fallback_operations = 1e11;

// A hub that is tied to much of the graph hides the depth of the rest, which is what spaces the
// eigenvalues. Returns nothing if only multigrid can cope with the hubs: where the rest falls apart
// without them, or where their degrees widen the spectrum.
std::optional<Index> depth_without_hubs(const Problem& problem, const Context& context) {
    constexpr Index most_per_neighbor = 8;  // Vertices of the graph, for each neighbour of the hub.
    const Adjacency& graph = problem.graph;
    const auto is_ordinary = [&](Index i) {
        return graph.n_neighbors(i) <= graph.size() / most_per_neighbor || !is_hub(graph, i);
    };
    Index n_ordinary = 0;
    for (Index i = 0; i < graph.size(); ++i) n_ordinary += Index(is_ordinary(i));
    if (n_ordinary == graph.size()) return problem.depth;
    if (problem.unit_mass) return std::nullopt;
    std::vector<Index> rest;
    std::vector<Index> position(graph.size(), -1);
    for (Index i = 0; i < graph.size(); ++i) {
        if (!is_ordinary(i)) continue;
        position[i] = Index(rest.size());
        rest.push_back(i);
    }
    const Components pieces =
        find_components(induced_subgraph(graph, rest, position, context), context);
    const Index largest = pieces.by_size()[0];
    if (pieces.size(largest) < graph.size() / 2) return std::nullopt;
    return pieces.depth[largest];
}

// The share of the spectrum's width that the block reaches, if the graph is a mesh whose dimension
// is told by its depth.
double guess_block_share(const Problem& problem, const Goal& goal, Index depth) {
    const double span = 2.0 * std::max(1, depth);
    const double dimension = std::max(1.0, std::log(problem.size()) / std::log(span));
    return std::pow(guarded_width(goal), 2 / dimension) / (span * span) * problem.mean_value /
           problem.norm;
}

// `automatic` stands for a polynomial that may give way to multigrid.
Solver likeliest_route(const Problem& problem, const Goal& goal, const Context& context) {
    constexpr double mesh_margin = 2.5;  // Starting with multigrid saves the handover.
    // Trees and light edges reach lower than the guess.
    constexpr double uneven_margin = 15;
    if (problem.size() <= dense_size || goal.count > dense_share * problem.size())
        return Solver::dense;
    const double margin = !problem.graph.weights.empty() || elimination_pays(problem.graph, context)
                              ? uneven_margin
                              : mesh_margin;
    const std::optional<Index> depth = depth_without_hubs(problem, context);
    const bool reaches_low =
        !depth || guess_block_share(problem, goal, *depth) < margin * least_chebyshev_share(goal);
    return reaches_low ? Solver::multilevel : Solver::automatic;
}

// The block steps that take as long as the dense solver. The factors are in nanoseconds.
int steps_worth_dense(const Problem& problem, const Goal& goal) {
    constexpr double least_steps = 15;  // Most graphs need no more.
    const auto dense = [](double size) { return 0.5 * size * size * size; };
    const double width = guarded_width(goal);
    const double step =
        width * (problem.graph.n_entries() + 0.5 * width * problem.size()) + dense(3 * width);
    return int(std::max(least_steps, dense(problem.size()) / step));
}

std::optional<Pairs> attempt(const Problem& problem, const Goal& goal, Solver route,
                             bool was_requested, const Context& context) {
    if (route == Solver::dense) return solve_dense(problem, goal, context);
    // An iteration needs room beyond the vectors that it seeks, and an operator that is not 0.
    if (problem.size() < goal.count + 3 || problem.norm < 0x1p-400) return std::nullopt;
    if (route == Solver::lanczos) return solve_lanczos(problem, goal, context);
    if (route == Solver::shift_invert)
        return solve_shift_invert(problem, goal,
                                  was_requested ? HUGE_VAL : most_fallback_operations, context);
    return solve_block(problem, goal, route, context);
}

// An eigenvalue such as a low-rank adjacency matrix's 0 repeats beyond any block, and is wanted to
// the floor. No iteration can rule out a lower one that is closer to it than rounding lets it see.
// So this rules out those a little further off, and takes a value that needs the true floor if a
// further pair has that value too.
std::optional<Pairs> solve_repeated(const Problem& problem, const Goal& goal,
                                    const Context& context) {
    constexpr double relaxation = 1000;
    Goal relaxed = goal;
    relaxed.floor *= relaxation;
    relaxed.count += 1;
    relaxed.n_rough = 0;
    auto pairs = attempt(problem, relaxed, Solver::chebyshev, false, context);
    if (!pairs) return std::nullopt;
    for (Index j = 0; j < goal.count; ++j) {
        const double allowed = goal.allowed_error(j, pairs->values[j]);
        if (allowed < relaxed.floor && pairs->values.back() - pairs->values[j] > allowed)
            return std::nullopt;
    }
    pairs->values.pop_back();
    pairs->residuals.pop_back();
    for (Index i = 0; i < problem.size(); ++i) pairs->vectors(i, goal.count) = 0;
    return pairs;
}

}  // namespace

Pairs solve(const Problem& problem, const Goal& goal, Solver requested, const Context& context) {
    const Solver first =
        requested == Solver::automatic ? likeliest_route(problem, goal, context) : requested;
    // Where the dense solver is affordable, an iteration gets only as long as that would take.
    const bool may_turn_dense = requested == Solver::automatic && first != Solver::dense &&
                                problem.size() <= quick_dense_size;
    Goal limited = goal;
    if (may_turn_dense) limited.most_steps = steps_worth_dense(problem, goal);
    auto pairs = attempt(problem, limited, first, first == requested, context);
    if (!pairs && may_turn_dense) pairs = solve_dense(problem, goal, context);
    if (pairs) return std::move(*pairs);

    // A small world has no small factor, and even finding that out takes long.
    const bool is_small_world = problem.depth <= std::log2(problem.size()) &&
                                problem.graph.n_entries() > 3 * std::int64_t(problem.size());
    for (const Solver route : {Solver::multilevel, Solver::chebyshev, Solver::shift_invert,
                               Solver::lanczos, Solver::dense}) {
        const bool is_block = route == Solver::multilevel || route == Solver::chebyshev;
        if (route == first || (is_block && first == Solver::automatic)) continue;
        if (route == Solver::chebyshev && !is_small_world) continue;
        if (route == Solver::dense && problem.size() > quick_dense_size)
            if (auto found = solve_repeated(problem, goal, context)) return std::move(*found);
        if (route == Solver::dense && problem.size() > most_dense_size) continue;
        try {
            if (auto found = attempt(problem, goal, route, false, context))
                return std::move(*found);
        } catch (const LimitError&) {
            continue;
        }
    }
    throw ConvergenceError(message("no solver reached tol = ", goal.tol, " on a component of ",
                                   problem.size(), " vertices; try a larger tol"));
}

}  // namespace eigencut
