// Small matrices go to Eigen. Its solver can be neither cancelled nor shared among threads, so
// large ones take the same two steps here: Householder's reduction to a tridiagonal matrix, and
// implicit QR steps with Wilkinson's shift (Golub and Van Loan, Matrix Computations, section 8.3).
#include "spectrum/block/symmetric.hpp"

#include <Eigen/Eigenvalues>
#include <numeric>

namespace eigencut {
namespace {

// Eigen takes about 10 ms at this size.
constexpr Index most_uninterrupted_size = 200;
// A task takes this many rows or columns of the eigenvectors, which stay in its cache.
constexpr Index strip_size = 32;
constexpr const char* failure = "the dense solver did not converge";

// Leaves the tridiagonal matrix on and below the diagonal, and the reflections under that. Returns
// their coefficients.
Eigen::VectorXd tridiagonalize(Eigen::MatrixXd& matrix, const Context& context) {
    const auto n = Index(matrix.rows());
    Eigen::VectorXd coefficients(n - 1);
    for (Index column = 0; column + 1 < n; ++column) {
        context.poll();
        const Index size = n - column - 1;
        auto normal = matrix.col(column).tail(size);
        auto rest = matrix.bottomRightCorner(size, size).selfadjointView<Eigen::Lower>();
        double subdiagonal = 0;
        normal.makeHouseholderInPlace(coefficients[column], subdiagonal);
        normal[0] = 1;
        Eigen::VectorXd image = rest * (coefficients[column] * normal);
        image -= coefficients[column] / 2 * image.dot(normal) * normal;
        rest.rankUpdate(normal, image, -1);
        normal[0] = subdiagonal;
    }
    return coefficients;
}

// The product of plane rotations, which are gathered so that each strip of rows takes many at once.
class Rotations {
public:
    Rotations(Index n, const Context& context)
        : product_(Eigen::MatrixXd::Identity(n, n)), context_(context) {}

    void add(Index column, double cosine, double sine) {
        constexpr std::size_t batch = 1 << 16;
        pending_.push_back({column, {cosine, -sine}});
        if (pending_.size() == batch) product();
    }

    const Eigen::MatrixXd& product() {
        context_.for_chunks(Index(product_.rows()), strip_size, [&](Index begin, Index end) {
            Eigen::MatrixXd strip = product_.middleRows(begin, end - begin);
            for (const auto& [column, turn] : pending_)
                strip.applyOnTheRight(column, column + 1, turn);
            product_.middleRows(begin, end - begin) = strip;
        });
        pending_.clear();
        return product_;
    }

private:
    Eigen::MatrixXd product_;
    std::vector<std::pair<Index, Eigen::JacobiRotation<double>>> pending_;
    const Context& context_;
};

// One step on the rows from `first` to `last`, which chases a bulge down the subdiagonal.
void qr_step(Eigen::VectorXd& diagonal, Eigen::VectorXd& below, Index first, Index last,
             Rotations& rotations) {
    const double half = (diagonal[last - 1] - diagonal[last]) / 2;
    const double corner = below[last - 1];
    const double shift =
        diagonal[last] - corner / (half + std::copysign(std::hypot(half, corner), half)) * corner;
    double kept = diagonal[first] - shift;
    double bulge = below[first];
    for (Index i = first; i < last && bulge != 0; ++i) {
        const double length = std::hypot(kept, bulge);
        const double cosine = kept / length;
        const double sine = bulge / length;
        if (i > first) below[i - 1] = length;
        const double change = sine * (diagonal[i + 1] - diagonal[i]) + 2 * cosine * below[i];
        diagonal[i] += sine * change;
        diagonal[i + 1] -= sine * change;
        kept = below[i] = cosine * change - below[i];
        if (i + 1 < last) {
            bulge = sine * below[i + 1];
            below[i + 1] *= cosine;
        }
        rotations.add(i, cosine, sine);
    }
}

// Turns the diagonal into the eigenvalues, and returns the eigenvectors.
Eigen::MatrixXd diagonalize(Eigen::VectorXd& diagonal, Eigen::VectorXd below,
                            const Context& context) {
    constexpr double epsilon = std::numeric_limits<double>::epsilon();
    const auto is_coupled = [&](Index i) {
        return std::abs(below[i]) >
               epsilon / 2 * (std::abs(diagonal[i]) + std::abs(diagonal[i + 1]) + epsilon);
    };
    const auto n = Index(diagonal.size());
    Rotations rotations(n, context);
    std::int64_t steps_left = 30 * std::int64_t(n);
    for (Index last = n - 1; last > 0; --last)
        while (is_coupled(last - 1)) {
            if (steps_left-- == 0) throw ConvergenceError(failure);
            Index first = last - 1;
            while (first > 0 && is_coupled(first - 1)) --first;
            qr_step(diagonal, below, first, last, rotations);
        }
    return rotations.product();
}

}  // namespace

Eigensystem lowest_of_symmetric(const Eigen::MatrixXd& matrix, Index count,
                                const Context& context) {
    const auto n = Index(matrix.rows());
    if (n <= most_uninterrupted_size) {
        const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
        if (solver.info() != Eigen::Success) throw ConvergenceError(failure);
        return {solver.eigenvalues().head(count), solver.eigenvectors().leftCols(count)};
    }

    Eigen::MatrixXd reduced = matrix.triangularView<Eigen::Lower>();
    if (!reduced.allFinite()) throw ConvergenceError(failure);
    const double scale = reduced.cwiseAbs().maxCoeff() + std::numeric_limits<double>::min();
    reduced /= scale;
    const Eigen::VectorXd coefficients = tridiagonalize(reduced, context);
    Eigen::VectorXd values = reduced.diagonal();
    const Eigen::MatrixXd vectors = diagonalize(values, reduced.diagonal(-1), context);

    std::vector<Index> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index i) { return values[i]; });
    order.resize(count);
    Eigensystem pairs{scale * values(order), vectors(Eigen::seqN(0, n), order)};
    context.for_chunks(count, strip_size, [&](Index begin, Index end) {
        Eigen::VectorXd workspace(end - begin);
        for (Index column = n - 2; column >= 0; --column) {
            if (column % strip_size == 0) context.poll();
            pairs.vectors.block(column + 1, begin, n - column - 1, end - begin)
                .applyHouseholderOnTheLeft(reduced.col(column).tail(n - column - 2),
                                           coefficients[column], workspace.data());
        }
    });
    return pairs;
}

}  // namespace eigencut
