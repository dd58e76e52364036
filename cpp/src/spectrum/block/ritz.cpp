#include "spectrum/block/ritz.hpp"

#include <vector>

namespace eigencut {
namespace {

struct Independent {
    std::vector<Index> columns;
    Eigen::MatrixXd factor;  // Cholesky's, of the Gram matrix of those columns.
};

// Cholesky's method on a Gram matrix with a diagonal of at most 1: the first `required` columns in
// order, then always the one furthest from those already taken.
Independent choose_independent(const Eigen::MatrixXd& gram, Index required, double dependence,
                               const Context& context) {
    const auto n = Index(gram.rows());
    Eigen::MatrixXd factor(n, n);
    Eigen::VectorXd remaining = gram.diagonal();
    std::vector<Index> chosen;
    for (Index step = 0; step < n; ++step) {
        if (step % 64 == 63) context.poll();
        Index pivot = step;
        if (step >= required) remaining.maxCoeff(&pivot);
        if (!(remaining[pivot] > dependence)) break;
        factor.col(step).noalias() =
            gram.col(pivot) - factor.leftCols(step) * factor.row(pivot).head(step).transpose();
        factor.col(step) /= std::sqrt(remaining[pivot]);
        remaining -= factor.col(step).cwiseAbs2();
        remaining[pivot] = 0;
        chosen.push_back(pivot);
    }
    return {chosen, factor(chosen, Eigen::seqN(0, chosen.size()))};
}

template <class Triangle>
void solve_in_place(const Triangle& triangle, Eigen::MatrixXd& columns, const Context& context) {
    constexpr Index columns_per_task = 64;
    context.for_chunks(Index(columns.cols()), columns_per_task, [&](Index begin, Index end) {
        triangle.solveInPlace(columns.middleCols(begin, end - begin));
    });
}

}  // namespace

Pencil Pencil::select(std::span<const Index> columns) const {
    return {stiffness(columns, columns), mass(columns, columns), squares(columns), centre};
}

Pencil Pencil::head(Index count) const {
    return {stiffness.topLeftCorner(count, count), mass.topLeftCorner(count, count),
            squares.head(count), centre};
}

std::optional<Eigensystem> ritz_pairs(const Pencil& pencil, Index count, double dependence,
                                      const Context& context) {
    if (!pencil.mass.allFinite() || !pencil.stiffness.allFinite()) return std::nullopt;
    const Eigen::VectorXd scale = pencil.squares.unaryExpr(
        [](double square) { return square > 0 ? 1 / std::sqrt(square) : 0.0; });
    const auto scaled = [&](const Eigen::MatrixXd& matrix) -> Eigen::MatrixXd {
        return scale.asDiagonal() * matrix * scale.asDiagonal();
    };
    const auto [columns, factor] =
        choose_independent(scaled(pencil.mass), count, dependence, context);
    if (std::ssize(columns) < count) return std::nullopt;

    const auto lower = factor.triangularView<Eigen::Lower>();
    Eigen::MatrixXd reduced = scaled(pencil.stiffness)(columns, columns);
    solve_in_place(lower, reduced, context);
    reduced.transposeInPlace();
    solve_in_place(lower, reduced, context);
    Eigensystem pairs = lowest_of_symmetric(reduced, count, context);
    solve_in_place(lower.transpose(), pairs.vectors, context);
    Eigen::MatrixXd coefficients = Eigen::MatrixXd::Zero(scale.size(), count);
    coefficients(columns, Eigen::seqN(0, count)) = pairs.vectors;
    return Eigensystem{pairs.values.array() + pencil.centre, scale.asDiagonal() * coefficients};
}

}  // namespace eigencut
