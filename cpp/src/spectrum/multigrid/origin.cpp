#include "spectrum/multigrid/origin.hpp"

#include <Eigen/Cholesky>
#include <memory>

#include "spectrum/block/symmetric.hpp"

namespace eigencut {
namespace {

// Each takes a column of a block. Any further hubs are left to the cycle.
constexpr Index most_hubs = 16;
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

// With R the rest, W the hubs' edges and D their diagonal, eliminating the hubs leaves
// R - W D^-1 W^T. This inverts R + W C^-1 W^T instead, by Woodbury's formula, and C at the hubs,
// where C is about the absolute value of the matrix there: |D| + (W^T W)^1/2 for unit masses. That
// is positive definite, and stiff along W, where the cycle for R alone would overshoot without
// limit.
template <class T>
class MovedCycle {
public:
    MovedCycle(Cycle<T> cycle, const Problem& problem, const MovedProblem& moved,
               const Context& context)
        : cycle_(std::move(cycle)),
          problem_(problem),
          diagonal_(moved.diagonal),
          shape_(moved.shape),
          hubs_(moved.hubs),
          context_(context) {
        if (hubs_.empty()) return;
        const auto n_hubs = Index(hubs_.size());
        const Adjacency& graph = problem.graph;
        Block<T> edges(problem.size(), block_width(n_hubs));
        std::ranges::fill(edges.values, T(0));
        for (Index h = 0; h < n_hubs; ++h)
            for (Index e = graph.offsets[hubs_[h]]; e < graph.offsets[hubs_[h] + 1]; ++e)
                edges(graph.neighbors[e], h) = T(graph.weight(e));
        Block<T> scratch(edges.rows, edges.cols);
        responses_ = Block<T>(edges.rows, edges.cols);
        solve_rest(edges, scratch, responses_);
        context.for_items(edges.rows, [&](Index i) {
            for (Index h = 0; h < edges.cols; ++h) edges(i, h) /= T(problem.mass[i]);
        });

        Eigen::VectorXd roots(n_hubs);
        for (Index h = 0; h < n_hubs; ++h) roots[h] = std::sqrt(problem.mass[hubs_[h]]);
        const Eigensystem squares = lowest_of_symmetric(
            sums_at_hubs(edges).leftCols(n_hubs).cwiseQuotient(roots * roots.transpose()), n_hubs,
            context);
        const Eigen::MatrixXd axes = roots.asDiagonal() * squares.vectors;
        Eigen::MatrixXd own =
            axes * squares.values.cwiseAbs().cwiseSqrt().asDiagonal() * axes.transpose();
        for (Index h = 0; h < n_hubs; ++h)
            own(h, h) +=
                std::abs(problem.diagonal[hubs_[h]] - moved.origin * problem.mass[hubs_[h]]);
        own_.compute(own);
        coupling_.compute(own + sums_at_hubs(responses_).leftCols(n_hubs));
    }

    void apply(const T* shifts, const Block<T>& rhs, Block<T>& scratch, Block<T>& solution) {
        solve_rest(rhs, scratch, solution);
        if (!hubs_.empty()) add_hubs(rhs, solution);
        for (Index j = 0; j < rhs.cols; ++j)
            context_.for_items(shifts[j] > 0 ? rhs.rows : 0, [&](Index i) {
                solution(i, j) = T(rhs(i, j) / (diagonal_[i] + shifts[j] * problem_.mass[i]));
            });
    }

private:
    using Rows = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

    void add_hubs(const Block<T>& rhs, Block<T>& solution) const {
        const Rows amounts =
            Eigen::MatrixXd(coupling_.solve(sums_at_hubs(solution))).template cast<T>();
        Eigen::Map<Rows> all(solution.row(0), solution.rows, solution.cols);
        context_.for_items(solution.rows, [&](Index i) {
            for (Index h = 0; h < amounts.rows(); ++h)
                all.row(i) -= responses_(i, h) * amounts.row(h);
        });
        const Eigen::MatrixXd given =
            Eigen::Map<const Rows>(rhs.row(0), rhs.rows, rhs.cols)(hubs_, Eigen::seqN(0, rhs.cols))
                .template cast<double>();
        all(hubs_, Eigen::seqN(0, rhs.cols)) =
            Eigen::MatrixXd(own_.solve(given)).template cast<T>();
    }

    void solve_rest(const Block<T>& rhs, Block<T>& scratch, Block<T>& solution) {
        const std::vector shifts(rhs.cols, T(problem_.floor / 100));
        const auto scale = [&](const Block<T>& from, Block<T>& to) {
            context_.for_items(from.rows, [&](Index i) {
                for (Index j = 0; j < from.cols; ++j) to(i, j) = from(i, j) * T(shape_[i]);
            });
        };
        if (scaled_.cols != rhs.cols) scaled_ = Block<T>(rhs.rows, rhs.cols);
        scale(rhs, scaled_);
        cycle_.apply(shifts.data(), scaled_, scratch, solution);
        scale(solution, solution);
    }

    // W^T block.
    Eigen::MatrixXd sums_at_hubs(const Block<T>& block) const {
        const Adjacency& graph = problem_.graph;
        Eigen::MatrixXd sums(hubs_.size(), block.cols);
        for (Index h = 0; h < sums.rows(); ++h) {
            const Index first = graph.offsets[hubs_[h]];
            sums.row(h) = context_.sum(
                graph.n_neighbors(hubs_[h]), default_grain, [&](Index begin, Index end) {
                    Eigen::RowVectorXd total = Eigen::RowVectorXd::Zero(block.cols);
                    for (Index e = first + begin; e < first + end; ++e)
                        for (Index j = 0; j < block.cols; ++j)
                            total[j] += graph.weight(e) * block(graph.neighbors[e], j);
                    return total;
                });
        }
        return sums;
    }

    Cycle<T> cycle_;
    const Problem& problem_;
    const Buffer<double>& diagonal_;
    const Buffer<double>& shape_;
    const std::vector<Index>& hubs_;
    const Context& context_;
    Block<T> scaled_;
    Block<T> responses_;                     // The cycle's solutions for the columns of W.
    Eigen::LDLT<Eigen::MatrixXd> own_;       // C.
    Eigen::LDLT<Eigen::MatrixXd> coupling_;  // C + W^T R^-1 W.
};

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
        stand_in.is_indefinite = moved.origin > mean;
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

template <class T>
Cycle<T> moved_cycle(Cycle<T> cycle, const Problem& problem, const MovedProblem& moved,
                     const Context& context) {
    return {std::bind_front(&MovedCycle<T>::apply, std::make_shared<MovedCycle<T>>(
                                                       std::move(cycle), problem, moved, context))};
}

template Cycle<float> moved_cycle(Cycle<float>, const Problem&, const MovedProblem&,
                                  const Context&);
template Cycle<double> moved_cycle(Cycle<double>, const Problem&, const MovedProblem&,
                                   const Context&);

}  // namespace eigencut
