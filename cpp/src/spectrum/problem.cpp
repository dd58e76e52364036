#include "spectrum/problem.hpp"

#include <cmath>
#include <limits>

namespace eigencut {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// The smallest interval that holds each row's interval.
template <class OfRow>
Interval hull(const Adjacency& graph, const Context& context, const OfRow& of_row) {
    const auto widen = [](Interval& whole, const Interval& part) {
        whole = {std::min(whole.lower, part.lower), std::max(whole.upper, part.upper)};
    };
    Interval whole{infinity, -infinity};
    for (const Interval& part :
         context.map_chunks(graph.size(), graph.grain(), [&](Index begin, Index end) {
             Interval rows{infinity, -infinity};
             for (Index i = begin; i < end; ++i) widen(rows, of_row(i));
             return rows;
         }))
        widen(whole, part);
    return whole;
}

// With unit masses, the largest weight becomes about 1, and weights that then underflow are below
// the rounding floor. Where masses are degrees, light vertices matter as much as heavy ones.
double choose_root_scale(const Adjacency& graph, bool unit_mass, double tau,
                         const Context& context) {
    if (graph.weights.empty() && graph.loops.empty() && tau < 0x1p30) return 1;
    const Interval heaviest = hull(graph, context, [&](Index i) {
        double weight = std::max(tau, graph.loop(i));
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
            weight = std::max(weight, graph.weight(e));
        return Interval{weight, weight};
    });
    if (heaviest.upper == 0) return 1;
    constexpr int most_headroom = 980;  // Leaves room to add up 2^31 weights.
    const int top = std::ilogb(heaviest.upper);
    const int headroom = unit_mass ? 0 : (top - std::ilogb(heaviest.lower)) / 2;
    return std::ldexp(1.0, (std::min(headroom, most_headroom) - top) / 2);
}

void scale_weights(Adjacency& graph, double root, const Context& context) {
    if (root == 1) return;
    if (graph.weights.empty()) graph.weights.assign(graph.n_entries(), 1.0);
    for (Buffer<double>* weights : {&graph.weights, &graph.loops})
        context.for_items(Index(weights->size()),
                          [&](Index e) { (*weights)[e] = (*weights)[e] * root * root; });
}

// An interval that holds the adjacency matrix's largest eigenvalue, which is its norm. The upper
// end is from Gershgorin's discs, after a similarity by the square roots of the degrees, which
// shrinks those of hubs. The lower end is the length of the longest row, or the Rayleigh quotient
// of those roots.
Interval bound_adjacency_norm(const Adjacency& graph, const Context& context) {
    Buffer<double> roots(graph.size());
    context.for_items(graph.size(), [&](Index i) { roots[i] = std::sqrt(graph.degree(i)); });
    Buffer<double> radii(graph.size());
    const Interval negated = hull(graph, context, [&](Index i) {
        double squares = graph.loop(i) * graph.loop(i);
        double radius = graph.loop(i);
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
            squares += graph.weight(e) * graph.weight(e);
            if (roots[i] > 0) radius += graph.weight(e) * (roots[graph.neighbors[e]] / roots[i]);
        }
        return Interval{-std::sqrt(squares), radii[i] = radius};
    });
    double weighted = 0;
    double total = std::numeric_limits<double>::min();
    for (Index i = 0; i < graph.size(); ++i) {
        weighted += roots[i] * roots[i] * radii[i];
        total += roots[i] * roots[i];
    }
    return {std::max(-negated.lower, weighted / total), negated.upper};
}

}  // namespace

Problem make_problem(const Adjacency& graph, const Components& components, Index component,
                     const SpectrumRequest& request, const Context& context) {
    Problem problem{induced_subgraph(graph, components[component], components.position, context)};
    const Index n = problem.size();
    problem.depth = components.depth[component];
    problem.unit_mass =
        request.matrix == Matrix::unnormalized || request.matrix == Matrix::adjacency;
    if (request.matrix == Matrix::unnormalized) problem.graph.loops.clear();
    const double root = problem.root_scale =
        choose_root_scale(problem.graph, problem.unit_mass, request.regularization, context);
    scale_weights(problem.graph, root, context);
    const double tau = request.regularization * root * root;

    const bool is_adjacency = request.matrix == Matrix::adjacency;
    const Interval radius =
        is_adjacency ? bound_adjacency_norm(problem.graph, context) : Interval();
    const Buffer<double> loops = std::exchange(problem.graph.loops, {});
    const auto loop = [&](Index i) { return loops.empty() ? 0 : loops[i]; };
    problem.diagonal.resize(n);
    const Interval degrees = hull(problem.graph, context, [&](Index i) {
        const double degree = (problem.diagonal[i] = problem.graph.degree(i)) + loop(i);
        return Interval{degree, degree};
    });
    if (is_adjacency) {
        problem.top = std::min(radius.upper, degrees.upper);
        problem.lift = degrees.upper - *problem.top;
    }
    if (request.matrix == Matrix::transition) problem.top = 1;

    const bool tops_up = is_adjacency && degrees.lower < degrees.upper;
    problem.ground.resize(tops_up || tau > 0 ? n : 0);
    problem.mass.resize(n);
    const Interval ratios = hull(problem.graph, context, [&](Index i) {
        const double degree = problem.diagonal[i] + loop(i);
        problem.mass[i] =
            problem.unit_mass ? 1 : std::max(degree + tau, std::numeric_limits<double>::min());
        if (!problem.ground.empty()) problem.ground[i] = tops_up ? *problem.top - degree : tau;
        problem.diagonal[i] = tops_up ? *problem.top - loop(i) : problem.diagonal[i] + tau;
        const double ratio = problem.diagonal[i] / problem.mass[i];
        return Interval{ratio, ratio};
    });
    problem.norm = ratios.upper;
    problem.floor = rounding_floor * (is_adjacency ? radius.lower : problem.norm);
    problem.mass_spread = problem.unit_mass ? 1 : (degrees.upper + tau) / (degrees.lower + tau);
    const auto sum_rows = [&](const auto& of_row) {
        return context.sum(n, default_grain, [&](Index begin, Index end) {
            double total = 0;
            for (Index i = begin; i < end; ++i) total += of_row(i);
            return total;
        });
    };
    problem.total_mass = sum_rows([&](Index i) { return problem.mass[i]; });
    problem.mean_value =
        sum_rows([&](Index i) { return problem.diagonal[i] / problem.mass[i]; }) / n;
    return problem;
}

void fill_diagonal(Problem& problem, const Context& context) {
    problem.diagonal.resize(problem.size());
    context.for_items(problem.size(), [&](Index i) {
        const double diagonal = problem.graph.degree(i) + problem.ground_of(i);
        problem.diagonal[i] = std::abs(diagonal);
        if (diagonal < 0) problem.ground[i] -= 2 * diagonal;
    });
}

// Gershgorin's discs. With unit masses they are taken after a similarity by the square roots of
// the degrees, which shrinks those of hubs.
Interval spectrum_bounds(const Problem& problem, const Context& context) {
    const Adjacency& graph = problem.graph;
    Buffer<double> roots(problem.unit_mass ? graph.size() : 0);
    context.for_items(Index(roots.size()), [&](Index i) {
        roots[i] = std::sqrt(graph.degree(i) + rounding_floor * problem.norm);
    });
    Interval bounds = hull(graph, context, [&](Index i) {
        double radius = 0;
        if (problem.unit_mass) {
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                radius += graph.weight(e) * roots[graph.neighbors[e]];
            radius /= roots[i];
        } else {
            radius = problem.diagonal[i] - problem.ground_of(i);
        }
        return Interval{(problem.diagonal[i] - radius) / problem.mass[i],
                        (problem.diagonal[i] + radius) / problem.mass[i]};
    });
    bounds.lower = problem.has_null_vector() ? 0 : std::max(0.0, bounds.lower);
    return bounds;
}

}  // namespace eigencut
