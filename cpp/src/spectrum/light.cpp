// Every solver measures errors in the norm of the masses, in which the entry of a vertex with
// 1e-20 of the usual mass could be 1e7 times too large and not be seen. So vertices are taken in
// shells of ever smaller mass. All vertices from a shell down form a problem of their own, with the
// heavier ones as its boundary, and conjugate gradients solve it until the shell's entries are
// right. A vector that lives on those vertices waits for a lighter shell.
#include "spectrum/light.hpp"

#include <Eigen/Core>

#include "spectrum/multigrid/cycle.hpp"

namespace eigencut {
namespace {

// Within a shell, errors are at most the inverse square root of this larger than at its top.
constexpr double shell_depth = 1e-3;
// A vector with this share of its squared length on the light vertices lives there.
constexpr double living_share = 0.1;
// An entry that is this many times the largest heavier one is a worse start than 0.
constexpr double wild_factor = 1e3;
// A correction whose squared length, in the masses' norm, is this large has changed the vector.
constexpr double visible_change = 0.01;
// The solvers leave this many times the accuracy, of a vector's length, in the heavy entries.
constexpr double most_misfit = 100;
constexpr int most_steps = 500;

using Row = Eigen::Array<double, 1, Eigen::Dynamic>;
using Flags = Eigen::Array<bool, 1, Eigen::Dynamic>;

Eigen::Map<Row> row(DenseMatrix& block, Index i) {
    return {block.row(i), block.cols};
}

// The light vertices' problem, and what their heavier neighbours add to its right-hand side.
struct Interior {
    Problem problem;
    DenseMatrix entries;
    DenseMatrix boundary;
};

Interior make_interior(const Problem& whole, std::span<const Index> light,
                       std::span<const Index> position, DenseMatrix& vectors,
                       const Context& context) {
    const auto n = Index(light.size());
    const Adjacency& graph = whole.graph;
    Interior interior{{.graph = induced_subgraph(graph, light, position, context),
                       .ground = Buffer<double>(n),
                       .mass = Buffer<double>(n),
                       .mean_value = whole.mean_value},
                      DenseMatrix(n, vectors.cols),
                      DenseMatrix(n, vectors.cols)};
    context.for_items(n, [&](Index i) {
        const Index vertex = light[i];
        interior.problem.mass[i] = whole.mass[vertex];
        interior.problem.ground[i] = whole.ground_of(vertex);
        row(interior.entries, i) = row(vectors, vertex);
        row(interior.boundary, i) = 0;
        for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e) {
            if (position[graph.neighbors[e]] >= 0) continue;
            interior.problem.ground[i] += graph.weight(e);
            row(interior.boundary, i) += graph.weight(e) * row(vectors, graph.neighbors[e]);
        }
    });
    fill_diagonal(interior.problem, context);
    return interior;
}

// Conjugate gradients on each column, which is done once no correction to an entry of the shell is
// above its `allowed`. The few negative eigenvalues of these systems only cost a few more steps.
// Returns the columns that needed a correction, and those of them that still do.
std::pair<Flags, Flags> solve_interior(Interior& interior, const Row& values, const Row& allowed,
                                       const Row& wild, double least_mass, double least_shift,
                                       const Context& context) {
    const Operator<double> op(interior.problem, context);
    const Cycle<double> cycle = make_cycle(op);
    const Index n = op.size();
    const auto width = Index(values.size());
    const Row shifts = values.max(least_shift);
    DenseMatrix& x = interior.entries;
    DenseMatrix residuals(n, width);
    DenseMatrix corrections(n, width);
    DenseMatrix directions(n, width);
    DenseMatrix images(n, width);
    const auto dot = [&](DenseMatrix& a, DenseMatrix& b) {
        return context.sum(n, default_grain, [&](Index begin, Index end) {
            Row total = Row::Zero(width);
            for (Index i = begin; i < end; ++i) total += row(a, i) * row(b, i);
            return total;
        });
    };
    // Which columns have an entry left to correct.
    const auto correct = [&] {
        op.apply(x, values.data(), interior.boundary.row(0), residuals);
        cycle.apply(shifts.data(), residuals, images, corrections);
        const Row n_wrong = context.sum(n, default_grain, [&](Index begin, Index end) {
            Row total = Row::Zero(width);
            for (Index i = begin; i < end; ++i)
                if (op.problem.mass[i] >= least_mass)
                    total += (row(corrections, i).abs() <= allowed).select(Row::Zero(width), 1.0);
            return total;
        });
        return (n_wrong > 0 && allowed < HUGE_VAL).eval();
    };

    const Flags was_wrong = correct();
    if (!was_wrong.any()) return {was_wrong, was_wrong};
    Flags is_open = was_wrong;
    context.for_items(n, [&](Index i) {
        row(x, i) = (is_open && row(x, i).abs() > wild).select(0.0, row(x, i));
        row(directions, i) = 0;
    });
    Row last_product = Row::Constant(width, HUGE_VAL);
    for (int step = 0; step < most_steps; ++step) {
        context.poll();
        is_open = is_open && correct();
        if (!is_open.any()) break;
        const Row product = dot(residuals, corrections);
        const Row kept = product / std::exchange(last_product, product);
        context.for_items(n, [&](Index i) {
            row(directions, i) =
                is_open.select(row(corrections, i) + kept * row(directions, i), 0.0);
        });
        op.apply(directions, values.data(), nullptr, images);
        const Row ratio = dot(residuals, directions) / dot(directions, images);
        const Row size = (is_open && ratio.isFinite()).select(ratio, 0.0);
        context.for_items(n, [&](Index i) { row(x, i) -= size * row(directions, i); });
    }
    return {was_wrong, is_open};
}

// Corrects each shell in turn, from the one below the mass `top`. Returns whether any had to be.
bool descend(const Problem& problem, const Row& values, const Row& accuracy, double top,
             DenseMatrix& vectors, const Context& context) {
    Buffer<Index> light(problem.size());
    std::iota(light.begin(), light.end(), 0);
    Buffer<Index> position(problem.size());
    Row largest = Row::Zero(vectors.cols);
    bool had_wrong_entries = false;
    while (true) {
        context.poll();
        const double limit = shell_depth * std::exchange(top, 0);
        Row shares = Row::Zero(vectors.cols);
        Index n_light = 0;
        for (const Index i : light) {
            if (problem.mass[i] >= limit) {
                largest = largest.max(row(vectors, i).abs());
                position[i] = -1;
                continue;
            }
            shares += row(vectors, i) * problem.mass[i] * row(vectors, i);
            top = std::max(top, problem.mass[i]);
            light[position[i] = n_light++] = i;
        }
        light.resize(n_light);
        if (light.empty()) return had_wrong_entries;
        const Row allowed =
            (shares < living_share && largest > 0).select(accuracy * largest, HUGE_VAL);
        if (!(allowed < HUGE_VAL).any()) continue;

        Interior interior = make_interior(problem, light, position, vectors, context);
        const auto [was_wrong, is_wrong] =
            solve_interior(interior, values, allowed, wild_factor * largest, shell_depth * top,
                           problem.floor, context);
        if (!was_wrong.any()) continue;
        Row changes = Row::Zero(vectors.cols);
        for (Index i = 0; i < n_light; ++i) {
            const auto change = row(interior.entries, i) - row(vectors, light[i]);
            changes += change * problem.mass[light[i]] * change;
        }
        // A correction that the masses' norm can see is a resonance: the light vertices have an
        // eigenvalue as near as the tolerance, which then leaves these entries open.
        const Flags is_settable = was_wrong && changes < visible_change;
        if (!is_settable.any()) continue;
        had_wrong_entries = true;
        const Flags is_taken = is_settable && !is_wrong;
        context.for_items(n_light, [&](Index i) {
            row(vectors, light[i]) =
                is_taken.select(row(interior.entries, i), row(vectors, light[i]));
        });
    }
}

// Whether every entry follows from its neighbours' by the eigenvalue equation.
bool fits_neighbors(const Problem& problem, const Row& values, const Row& accuracy,
                    DenseMatrix& vectors, const Context& context) {
    DenseMatrix residuals(vectors.rows, vectors.cols);
    Operator<double>(problem, context).apply(vectors, values.data(), nullptr, residuals);
    Row misfit = Row::Zero(vectors.cols);
    Row largest = Row::Zero(vectors.cols);
    for (Index i = 0; i < vectors.rows; ++i) {
        misfit = misfit.max(row(residuals, i).abs() / problem.mass[i]);
        largest = largest.max(row(vectors, i).abs());
    }
    // Squares of the entries themselves could overflow.
    Row squares = Row::Zero(vectors.cols);
    for (Index i = 0; i < vectors.rows; ++i) squares += (row(vectors, i) / largest).square();
    return (misfit <= most_misfit * accuracy * largest * squares.sqrt() || largest == 0).all();
}

}  // namespace

LightEntries correct_light_entries(const Problem& problem, const Goal& goal, Pairs& pairs,
                                   const Context& context) {
    if (problem.mass_spread * shell_depth <= 1) return LightEntries::unchanged;
    Row values = Row::Zero(pairs.vectors.cols);
    Row accuracy = Row::Constant(pairs.vectors.cols, HUGE_VAL);
    for (Index j = 0; j < goal.count; ++j) {
        values[j] = pairs.values[j];
        accuracy[j] = std::sqrt(goal.tol_of(j)) / 10;
    }

    // Many neighbours do not make a vertex heavy, since a vector that lives there lives on them
    // too.
    double top = 0;
    for (Index i = 0; i < problem.size(); ++i)
        top = std::max(top, problem.mass[i] / problem.graph.n_neighbors(i));
    if (std::ranges::min(problem.mass) >= shell_depth * top) return LightEntries::unchanged;

    if (!descend(problem, values, accuracy, top, pairs.vectors, context))
        return LightEntries::unchanged;
    // Near a resonance, a shell's entries can move so far that the shell above no longer fits them.
    // Right at one, conjugate gradients fail, but values that are off by the accuracy will do.
    const Row detuned = values * (1 + accuracy.min(1.0));
    for (const Row* next : std::array<const Row*, 2>{&values, &detuned}) {
        if (fits_neighbors(problem, values, accuracy, pairs.vectors, context))
            return LightEntries::corrected;
        descend(problem, *next, accuracy, top, pairs.vectors, context);
    }
    return fits_neighbors(problem, values, accuracy, pairs.vectors, context)
               ? LightEntries::corrected
               : LightEntries::unsolved;
}

}  // namespace eigencut
