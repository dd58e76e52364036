#include "spectrum/block/operator.hpp"
#include "spectrum/block/symmetric.hpp"
#include "spectrum/polish.hpp"
#include "spectrum/routes.hpp"
#include "support/memory.hpp"

namespace eigencut {

std::optional<Pairs> solve_dense(const Problem& problem, const Goal& goal, const Context& context) {
    const Index n = problem.size();
    require_memory(3 * sizeof(double) * double(n) * n, "the dense solver");
    context.poll();
    const Eigen::VectorXd roots =
        Eigen::Map<const Eigen::VectorXd>(problem.mass.data(), n).cwiseSqrt();
    // The null vector is lifted above the spectrum, so that tiny eigenvalues cannot mix with it.
    const double lift = problem.has_null_vector() ? 2.5 * problem.norm + 0x1p-500 : 0;
    const Eigen::VectorXd null_vector = roots / std::sqrt(problem.total_mass);
    Eigen::MatrixXd matrix = lift * null_vector * null_vector.transpose();
    for (Index i = 0; i < n; ++i) {
        matrix(i, i) += problem.diagonal[i] / problem.mass[i];
        for (Index e = problem.graph.offsets[i]; e < problem.graph.offsets[i + 1]; ++e) {
            const Index j = problem.graph.neighbors[e];
            matrix(j, i) -= problem.graph.weight(e) / (roots[i] * roots[j]);
        }
    }
    const Eigensystem pairs = lowest_of_symmetric(matrix, goal.count, context);
    DenseMatrix vectors(n, block_width(goal.count));
    for (Index i = 0; i < n; ++i)
        for (Index j = 0; j < vectors.cols; ++j)
            vectors(i, j) = j < goal.count ? pairs.vectors(i, j) / roots[i] : 0;
    return polish(problem, goal, {std::move(vectors), {pairs.values.begin(), pairs.values.end()}},
                  context);
}

}  // namespace eigencut
