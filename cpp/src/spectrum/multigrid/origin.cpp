#include "spectrum/multigrid/origin.hpp"

namespace eigencut {
namespace {

// Each takes a column of a block, as may the null vector. Any further hubs are left to the cycle.
constexpr Index most_hubs = 15;
// A bound on the cluster's start is sharp, so the origin keeps only this share of the margin from
// it.
constexpr double sharp_share = 0.03;

// A cycle hardly amplifies a negative eigenvalue that is this share of the mean one.
constexpr double harmless_share = 0.02;

enum class Role : std::uint8_t { ordinary, hub, indefinite };

std::vector<Index> find_hubs(const Adjacency& graph) {
    std::vector<Index> hubs;
    for (Index i = 0; i < graph.size(); ++i)
        if (is_hub(graph, i)) hubs.push_back(i);
    std::ranges::stable_sort(hubs, std::greater(), [&](Index i) { return graph.n_neighbors(i); });
    hubs.resize(std::min<std::size_t>(hubs.size(), most_hubs));
    return hubs;
}

// Smoothing would diverge at a vertex whose edges alone far outweigh the diagonal. One that is only
// just indefinite holds an eigenvector near the origin, which the coarse levels must see.
Buffer<Role> find_roles(const Problem& problem, double origin, std::span<const Index> hubs,
                        const Context& context) {
    const Adjacency& graph = problem.graph;
    Buffer<double> diagonal(graph.size());
    context.for_items(graph.size(), [&](Index i) {
        diagonal[i] = std::abs(problem.diagonal[i] - origin * problem.mass[i]);
    });
    for (const Index hub : hubs) diagonal[hub] = HUGE_VAL;
    Buffer<Role> roles(graph.size());
    context.for_items(graph.size(), [&](Index i) {
        double pivot = 2 * diagonal[i];
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
            pivot -= graph.weight(e) / diagonal[graph.neighbors[e]] * graph.weight(e);
        roles[i] = pivot >= 0 ? Role::ordinary : Role::indefinite;
    });
    for (const Index hub : hubs) roles[hub] = Role::hub;
    return roles;
}

// Coarse levels take smooth vectors to be locally constant. Above the origin they follow the local
// shape of the lowest eigenvector instead, which some lazy Jacobi steps find.
Buffer<double> find_shape(const Problem& problem, const Context& context) {
    constexpr int n_steps = 30;
    constexpr Interval range{1e-6, 1e3};  // Its squares must suit single precision.
    const Adjacency& graph = problem.graph;
    Buffer<double> shape(problem.size(), 1.0);
    Buffer<double> next(problem.size());
    for (int step = 0; step < n_steps; ++step) {
        context.for_items(problem.size(), [&](Index i) {
            double total = 0;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                total += graph.weights[e] * shape[graph.neighbors[e]];
            const double relaxed = total > 0 ? total / problem.diagonal[i] : shape[i];
            next[i] = std::clamp((shape[i] + relaxed) / 2, range.lower, range.upper);
        });
        std::swap(shape, next);
    }
    return shape;
}

// The same problem for the vector's ratios to `shape`.
void divide_by(const Buffer<double>& shape, Problem& problem, const Context& context) {
    Adjacency& graph = problem.graph;
    context.for_items(problem.size(), [&](Index i) {
        double ground = problem.ground[i] * shape[i];
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
            ground += graph.weights[e] * (shape[i] - shape[graph.neighbors[e]]);
            graph.weights[e] *= shape[i] * shape[graph.neighbors[e]];
        }
        problem.ground[i] = ground * shape[i];
        problem.mass[i] *= shape[i] * shape[i];
    });
    fill_diagonal(problem, context);
}

}  // namespace

MovedProblem move_origin(const Problem& problem, Target target, const Context& context) {
    const Adjacency& graph = problem.graph;
    const Index n = graph.size();
    MovedProblem moved;
    moved.origin = target.value - target.margin;
    moved.hubs = find_hubs(graph);
    const Buffer<Role> roles = find_roles(problem, moved.origin, moved.hubs, context);
    Problem& stand_in = moved.stand_in;
    stand_in.graph = {graph.offsets, graph.neighbors, Buffer<double>(graph.n_entries())};
    stand_in.ground.resize(n);
    stand_in.mass = problem.mass;
    context.for_items(n, [&](Index i) {
        stand_in.ground[i] = problem.ground_of(i);
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
            const bool is_cut =
                roles[i] != Role::ordinary || roles[graph.neighbors[e]] != Role::ordinary;
            stand_in.graph.weights[e] = is_cut ? 0 : graph.weight(e);
            if (is_cut) stand_in.ground[i] += graph.weight(e);
        }
    });

    // The lowest eigenvalue of what is left lies between the least and the mean of ground over
    // mass. A higher origin makes every level indefinite.
    double least = HUGE_VAL;
    double total_ground = 0;
    double total_degree = 0;
    double total_mass = 0;
    for (Index i = 0; i < n; ++i) {
        if (roles[i] != Role::ordinary) continue;
        least = std::min(least, stand_in.ground[i] / problem.mass[i]);
        total_ground += stand_in.ground[i];
        total_degree += stand_in.graph.degree(i);
        total_mass += problem.mass[i];
    }
    if (total_mass > 0) {
        const double clearance = sharp_share * target.margin;
        const double mean = total_ground / total_mass;
        stand_in.mean_value = total_degree / total_mass;
        moved.is_highest = moved.origin > mean + harmless_share * stand_in.mean_value;
        moved.origin =
            moved.is_highest ? mean - clearance : std::max(moved.origin, least - clearance);
        // So does a value that is too near to belong to a vertex that was cut off.
        stand_in.is_indefinite = moved.origin > mean || moved.origin - target.previous <
                                                            harmless_share * stand_in.mean_value;
    }

    context.for_items(n, [&](Index i) {
        // The eigenvalues at a vertex that is cut off are as far from the origin as its degree.
        const double lowered = moved.origin * problem.mass[i];
        stand_in.ground[i] = roles[i] == Role::ordinary
                                 ? stand_in.ground[i] - lowered
                                 : graph.degree(i) + std::abs(problem.ground_of(i) - lowered);
    });
    fill_diagonal(stand_in, context);
    moved.diagonal = stand_in.diagonal;
    moved.shape = find_shape(stand_in, context);
    divide_by(moved.shape, stand_in, context);
    return moved;
}

}  // namespace eigencut
