#include "spectrum/polish.hpp"

#include <Eigen/Cholesky>

#include "spectrum/block/basis.hpp"
#include "spectrum/light.hpp"

namespace eigencut {
namespace {

Eigen::ArrayXd squared_residuals(const Operator<double>& op, const DenseMatrix& vectors,
                                 const Eigen::VectorXd& values) {
    constexpr Index tile = 64;
    const Index width = vectors.cols;
    return op.context.sum(op.size(), op.grain(width), [&](Index begin, Index end) {
        Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(width);
        DenseMatrix residuals(tile, width);
        for (Index first = begin; first < end; first += tile) {
            const Index rows = std::min(tile, end - first);
            op.sparse.apply(op.view, {first, first + rows, width}, vectors.row(0), values.data(),
                            nullptr, residuals.row(0));
            for (Index i = 0; i < rows; ++i) {
                const Eigen::Map<const Eigen::ArrayXd> row(residuals.row(i), width);
                squares += row * (1 / op.view.mass[first + i]) * row;
            }
        }
        return squares;
    });
}

Eigen::VectorXd padded_values(const Pairs& pairs) {
    Eigen::VectorXd values = Eigen::VectorXd::Zero(pairs.vectors.cols);
    std::ranges::copy(pairs.values, values.begin());
    return values;
}

// Gram-Schmidt, from the shortest vector in the plain norm to the longest. A vector that lives on
// light vertices is long, and the least trace of it would spoil a short one's entries there.
std::optional<Eigensystem> orthonormalize(const Pencil& pencil, const DenseMatrix& vectors,
                                          const Context& context) {
    const auto count = Index(pencil.mass.rows());
    const Eigen::ArrayXd lengths =
        context.sum(vectors.rows, default_grain, [&](Index begin, Index end) {
            Eigen::ArrayXd total = Eigen::ArrayXd::Zero(count);
            for (Index i = begin; i < end; ++i)
                total += Eigen::Map<const Eigen::ArrayXd>(vectors.row(i), count).abs();
            return total;
        });
    std::vector<Index> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index j) { return lengths[j]; });
    const Eigen::LLT<Eigen::MatrixXd> cholesky(pencil.mass(order, order));
    if (cholesky.info() != Eigen::Success) return std::nullopt;
    Eigen::MatrixXd mixes(count, count);
    mixes(order, order) = cholesky.matrixU().solve(Eigen::MatrixXd::Identity(count, count)).eval();
    const Eigen::VectorXd values = (pencil.stiffness * mixes).cwiseProduct(mixes).colwise().sum();
    std::ranges::stable_sort(order, {}, [&](Index j) { return values[j]; });
    return Eigensystem{values(order), mixes(Eigen::seqN(0, count), order)};
}

// Replaces the pairs by those that combine(their pencil) gives, unless these exceed `claimed`.
template <class Combine>
bool replace_pairs(const Operator<double>& op, const Goal& goal, std::span<const double> claimed,
                   Pairs& pairs, const Combine& combine) {
    const Index count = goal.count;
    DenseMatrix* const basis[] = {&pairs.vectors};
    const Projection projection =
        project<double>(op, basis, {.values = padded_values(pairs).data()});
    const std::optional<Eigensystem> found = combine(projection.head(count));
    if (!found) return false;
    for (Index j = 0; j < std::ssize(claimed); ++j)
        if (!(found->values[j] - claimed[j] <= goal.allowed_error(j, claimed[j]) / 2)) return false;

    Eigen::MatrixXd coefficients = Eigen::MatrixXd::Zero(pairs.vectors.cols, pairs.vectors.cols);
    coefficients.topLeftCorner(count, count) = found->vectors;
    recombine<double>(op, basis, coefficients, projection.means);
    for (Index j = 0; j < count; ++j) pairs.values[j] = std::max(0.0, found->values[j]);
    return true;
}

}  // namespace

std::optional<Pairs> polish(const Problem& problem, const Goal& goal, Pairs pairs,
                            const Context& context) {
    constexpr double dependence = 1e-2;  // Solvers return nearly orthonormal vectors.
    const Operator<double> op(problem, context);
    // The dense solver's own values have larger rounding errors than those of its vectors.
    std::vector<double> claimed =
        pairs.solver == Solver::dense ? std::vector<double>() : pairs.values;
    const auto rayleigh_ritz = [&](const Pencil& pencil) {
        return ritz_pairs(pencil, goal.count, dependence, context);
    };
    if (!replace_pairs(op, goal, claimed, pairs, rayleigh_ritz)) return std::nullopt;

    if (claimed.empty()) claimed = pairs.values;
    const auto gram_schmidt = [&](const Pencil& pencil) {
        return orthonormalize(pencil, pairs.vectors, context);
    };
    const LightEntries light = correct_light_entries(problem, goal, pairs, context);
    if (light == LightEntries::unsolved) return std::nullopt;
    if (light == LightEntries::corrected && !replace_pairs(op, goal, claimed, pairs, gram_schmidt))
        return std::nullopt;

    const Eigen::ArrayXd residuals =
        squared_residuals(op, pairs.vectors, padded_values(pairs)).sqrt();
    pairs.residuals.assign(residuals.data(), residuals.data() + goal.count);
    return pairs;
}

}  // namespace eigencut
