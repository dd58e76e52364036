#include "cut/starts.hpp"

#include <Eigen/Eigenvalues>

#include "cut/sort.hpp"
#include "cut/sweep.hpp"

namespace eigencut {
namespace {

constexpr Index n_vectors = 3;          // One for each direction of a solid mesh.
constexpr Index most_dense_size = 128;  // Passed only where coarsening has stalled.
constexpr int n_grown = 2;  // They seldom win, but are all there is where the size is passed.
constexpr std::size_t most_sweeps = 4;  // Worse ones seldom win once all are improved.

// The eigenvectors of L x = lambda M x after the first.
Eigen::MatrixXd low_eigenvectors(Level level, double total_mass, const Context& context) {
    constexpr double lightest = 0.01;  // Of the mean: a vertex may have no mass at all.
    const Adjacency& graph = level.graph;
    const Index n = level.size();
    const double unit = weight_range(graph, context).largest;
    Eigen::VectorXd scaling(n);
    for (Index i = 0; i < n; ++i)
        scaling[i] = 1 / std::sqrt(lightest + level.mass[i] / total_mass * n);
    Eigen::MatrixXd laplacian = Eigen::MatrixXd::Zero(n, n);
    for (Index i = 0; i < n; ++i) {
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
            const double weight = graph.weight(e) / unit * scaling[i];
            laplacian(i, i) += weight * scaling[i];
            laplacian(graph.neighbors[e], i) -= weight * scaling[graph.neighbors[e]];
        }
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(laplacian);
    if (solver.info() != Eigen::Success) return {};
    return scaling.asDiagonal() * solver.eigenvectors().middleCols(1, std::min(n_vectors, n - 1));
}

Split best_prefix(Level level, const Eigen::VectorXd& vector, double total_mass,
                  const SplitGoal& goal, const Context& context) {
    const Index n = level.size();
    const Ordering sorted = sort_by_value({vector.data(), std::size_t(n)}, context);
    const Buffer<double> weights = prefix_weights(level.graph, sorted.rank, 1, context);
    std::optional<Cost> best;
    Index last = 0;
    double mass = 0;
    for (Index i = 0; i + 1 < n; ++i) {
        mass += level.mass[sorted.order[i]];
        const Cost cost = goal.cost(weights[i], {mass, total_mass - mass});
        if (best && !(cost < *best)) continue;
        best = cost;
        last = i;
    }
    Buffer<Index> sides(n);
    for (Index i = 0; i < n; ++i) sides[i] = Index(sorted.rank[i] > last);
    return make_split(level, std::move(sides), context);
}

}  // namespace

std::vector<Split> starting_splits(Level level, const SplitGoal& goal, Random random,
                                   const Context& context) {
    std::vector<Split> splits;
    const double total_mass = level.total_mass();
    if (level.size() <= most_dense_size && total_mass > 0) {
        const Eigen::MatrixXd vectors = low_eigenvectors(level, total_mass, context);
        const auto sweep_along = [&](const Eigen::VectorXd& vector) {
            splits.push_back(best_prefix(level, vector, total_mass, goal, context));
        };
        for (Index i = 0; i < vectors.cols(); ++i) {
            sweep_along(vectors.col(i));
            for (Index j = 0; j < i; ++j)
                for (const double sign : {1, -1})
                    sweep_along(vectors.col(j) + sign * vectors.col(i));
        }
        keep_best(splits, goal, most_sweeps);
    }
    for (int start = 0; start < n_grown; ++start)
        splits.push_back(single_vertex(level, random.stream(start), context));
    return splits;
}

Split single_vertex(Level level, Random random, const Context& context) {
    Buffer<Index> sides(level.size(), 1);
    sides[random.below(0, level.size())] = 0;
    return make_split(level, std::move(sides), context);
}

}  // namespace eigencut
