// The cycle for a moved origin puts back what the stand-in left out.
//
// With R the rest, W the hubs' edges and D their diagonal, eliminating the hubs leaves
// R - W D^-1 W^T. This inverts R + W C^-1 W^T instead, by Woodbury's formula, and C at the hubs,
// where C is about the absolute value of the matrix there: |D| + (W^T W)^1/2 for unit masses. That
// is positive definite, and stiff along W, where the cycle for R alone would overshoot without
// limit.
//
// A null vector below the origin is taken out in the same way, as a column of W for which C is 0.
#include <Eigen/Cholesky>
#include <memory>

#include "spectrum/block/symmetric.hpp"
#include "spectrum/multigrid/origin.hpp"

namespace eigencut {
namespace {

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
        const auto n_hubs = Index(hubs_.size());
        const bool has_constraint = problem.has_null_vector() && moved.stand_in.is_indefinite;
        n_columns_ = n_hubs + Index(has_constraint);
        if (n_columns_ == 0) return;
        const Adjacency& graph = problem.graph;
        columns_ = Block<T>(problem.size(), block_width(n_columns_));
        std::ranges::fill(columns_.values, T(0));
        for (Index h = 0; h < n_hubs; ++h)
            for (Index e = graph.offsets[hubs_[h]]; e < graph.offsets[hubs_[h] + 1]; ++e)
                columns_(graph.neighbors[e], h) = T(graph.weight(e));
        for (Index i = 0; has_constraint && i < problem.size(); ++i)
            columns_(i, n_hubs) = T(problem.mass[i]);

        Block<T> scratch(columns_.rows, columns_.cols);
        responses_ = Block<T>(columns_.rows, columns_.cols);
        solve_rest(columns_, scratch, responses_);
        Eigen::MatrixXd coupling = times_columns(responses_).leftCols(n_columns_);
        if (n_hubs > 0) {
            const Eigen::MatrixXd own = matrix_at_hubs(moved.origin, scratch);
            own_.compute(own);
            coupling.topLeftCorner(n_hubs, n_hubs) += own;
        }
        coupling_.compute(coupling);
    }

    void apply(const T* shifts, const Block<T>& rhs, Block<T>& scratch, Block<T>& solution) {
        solve_rest(rhs, scratch, solution);
        if (n_columns_ > 0) add_hubs(rhs, solution);
        for (Index j = 0; j < rhs.cols; ++j)
            context_.for_items(shifts[j] > 0 ? rhs.rows : 0, [&](Index i) {
                solution(i, j) = T(rhs(i, j) / (diagonal_[i] + shifts[j] * problem_.mass[i]));
            });
    }

private:
    using Rows = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

    // C.
    Eigen::MatrixXd matrix_at_hubs(double origin, Block<T>& scratch) const {
        context_.for_items(scratch.rows, [&](Index i) {
            for (Index h = 0; h < scratch.cols; ++h)
                scratch(i, h) = T(columns_(i, h) / problem_.mass[i]);
        });
        const auto n_hubs = Index(hubs_.size());
        Eigen::VectorXd roots(n_hubs);
        for (Index h = 0; h < n_hubs; ++h) roots[h] = std::sqrt(problem_.mass[hubs_[h]]);
        const Eigensystem squares =
            lowest_of_symmetric(times_columns(scratch)
                                    .topLeftCorner(n_hubs, n_hubs)
                                    .cwiseQuotient(roots * roots.transpose()),
                                n_hubs, context_);
        const Eigen::MatrixXd axes = roots.asDiagonal() * squares.vectors;
        Eigen::MatrixXd own =
            axes * squares.values.cwiseAbs().cwiseSqrt().asDiagonal() * axes.transpose();
        for (Index h = 0; h < n_hubs; ++h)
            own(h, h) += std::abs(problem_.diagonal[hubs_[h]] - origin * problem_.mass[hubs_[h]]);
        return own;
    }

    void add_hubs(const Block<T>& rhs, Block<T>& solution) const {
        const Rows amounts =
            Eigen::MatrixXd(coupling_.solve(times_columns(solution))).template cast<T>();
        Eigen::Map<Rows> all(solution.row(0), solution.rows, solution.cols);
        context_.for_items(solution.rows, [&](Index i) {
            for (Index h = 0; h < amounts.rows(); ++h)
                all.row(i) -= responses_(i, h) * amounts.row(h);
        });
        if (hubs_.empty()) return;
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
    Eigen::MatrixXd times_columns(const Block<T>& block) const {
        return context_
            .sum(block.rows, default_grain,
                 [&](Index begin, Index end) {
                     Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(block.cols, n_columns_);
                     for (Index i = begin; i < end; ++i)
                         for (Index h = 0; h < n_columns_; ++h)
                             sums.col(h) +=
                                 double(columns_(i, h)) *
                                 Eigen::Map<const Eigen::VectorX<T>>(block.row(i), block.cols)
                                     .template cast<double>();
                     return sums;
                 })
            .transpose();
    }

    Cycle<T> cycle_;
    const Problem& problem_;
    const Buffer<double>& diagonal_;
    const Buffer<double>& shape_;
    const std::vector<Index>& hubs_;
    const Context& context_;
    Block<T> scaled_;
    Index n_columns_ = 0;
    Block<T> columns_;                       // W.
    Block<T> responses_;                     // The cycle's solutions for the columns of W.
    Eigen::LDLT<Eigen::MatrixXd> own_;       // C.
    Eigen::LDLT<Eigen::MatrixXd> coupling_;  // C + W^T R^-1 W.
};

}  // namespace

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
