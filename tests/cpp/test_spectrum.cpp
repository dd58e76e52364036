// Eigenpairs of a cycle, whose Laplacian has the eigenvalues 2 - 2 cos(2 pi j / n), most twice.
#include <Eigen/Dense>
#include <Eigen/Sparse>
#include <numbers>

#include "check.hpp"
#include "eigencut/spectrum.hpp"

using eigencut::Matrix;
using eigencut::Solver;

namespace {

double cycle_eigenvalue(int n, int index) {
    const int waves = (index + 1) / 2;
    return 2 - 2 * std::cos(2 * std::numbers::pi * waves / n);
}

void solver_finds_every_copy(Solver solver, int n) {
    constexpr int k = 5;
    const auto graph = cycle(n);
    const auto spectrum = eigencut::eigenpairs(graph, k, {.solver = solver});
    check(spectrum.solver == solver || solver == Solver::automatic, "another solver finished");
    const auto vectors = spectrum.vectors.as<Eigen::MatrixXd>();
    const auto laplacian = eigencut::laplacian(graph).as<Eigen::SparseMatrix<double>>();
    for (int i = 0; i < k; ++i) {
        check_close(spectrum.values[i], cycle_eigenvalue(n, i));
        check_close(vectors.col(i).dot(laplacian * vectors.col(i)), cycle_eigenvalue(n, i));
        for (int j = 0; j <= i; ++j)
            check(std::abs(vectors.col(i).dot(vectors.col(j)) - double(i == j)) < 1e-9);
    }
}

void matrices_are_related() {
    const auto second = [](Matrix matrix) {
        return eigencut::eigenpairs(cycle(12), 2, {.matrix = matrix}).values[1];
    };
    const double cosine = std::sqrt(3.0) / 2;
    check_close(second(Matrix::normalized), 1 - cosine);
    check_close(second(Matrix::random_walk), 1 - cosine);
    check_close(second(Matrix::transition), cosine);
    check_close(second(Matrix::adjacency), 2 * cosine);
}

void path_is_put_in_order() {
    const auto path = eigencut::Graph::from_edges(std::vector{2, 0, 3}, std::vector{0, 3, 1});
    check_close(eigencut::algebraic_connectivity(path), 2 - std::numbers::sqrt2);
    check_close(std::abs(eigencut::fiedler_vector(path)[2]),
                std::cos(std::numbers::pi / 8) / std::numbers::sqrt2);
    const auto order = eigencut::spectral_ordering(path);
    check(order == std::vector{2, 0, 3, 1} || order == std::vector{1, 3, 0, 2});
}

void callback_cancels() {
    const eigencut::RunOptions run{.progress = [](const eigencut::Progress&) { return false; }};
    check_throws<eigencut::Cancelled>(
        [&] { return eigencut::eigenpairs(cycle(20'000), 3, {.run = run}); }, "cancelled");
}

}  // namespace

int main() {
    solver_finds_every_copy(Solver::dense, 40);
    for (const Solver solver : {Solver::automatic, Solver::lanczos, Solver::shift_invert,
                                Solver::multilevel, Solver::chebyshev})
        solver_finds_every_copy(solver, 1000);
    matrices_are_related();
    path_is_put_in_order();
    callback_cancels();
    check_throws([] { return eigencut::eigenpairs(cycle(3), 4); }, "4");
}
