// With a crippled cycle, the iteration must give up or be right.
#include <random>

#include "check.hpp"
#include "eigencut/spectrum.hpp"
#include "spectrum/multigrid/iteration.hpp"

using namespace eigencut;

namespace {

constexpr int n_seeds = 8;
constexpr Index side = 2;
constexpr Index n_grid = side * 300;

// A long grid, and a pair of vertices that hangs from it by a thread. The pair holds the lowest
// mode.
Graph grid_with_pair(double thread) {
    std::vector<Index> sources{0, n_grid};
    std::vector<Index> targets{n_grid, n_grid + 1};
    std::vector<double> weights{thread, 1};
    std::mt19937 generator(0);
    for (Index i = 0; i < n_grid; ++i)
        for (const Index j : {(i + 1) % side == 0 ? n_grid : i + 1, i + side}) {
            if (j >= n_grid) continue;
            sources.push_back(i);
            targets.push_back(j);
            weights.push_back(1 + double(generator() % 100) / 100);
        }
    return Graph::from_edges(sources, targets, weights);
}

// Scales what the cycle sees and does along the sum of two rows, which keeps it symmetric.
CycleMaker<double> blind_to(Index first, Index second, double sight) {
    return [=](const Operator<double>& op) {
        const auto dim = [=](DenseMatrix& block) {
            for (Index j = 0; j < block.cols; ++j) {
                const double lost = (1 - sight) * (block(first, j) + block(second, j)) / 2;
                block(first, j) -= lost;
                block(second, j) -= lost;
            }
        };
        Cycle<double> cycle = make_cycle(op);
        cycle.apply = [dim, whole = cycle.apply](const double* shifts, DenseMatrix rhs,
                                                 DenseMatrix& scratch, DenseMatrix& solution) {
            dim(rhs);
            whole(shifts, rhs, scratch, solution);
            dim(solution);
        };
        return cycle;
    };
}

// The seeds on which the iteration claims to have reached the goal, each of which must be right.
int count_claims(double thread, double sight, Index count) {
    const Graph graph = grid_with_pair(thread);
    const Spectrum truth = eigenpairs(graph, count + 1, {.solver = Solver::dense});
    int n_claims = 0;
    for (int seed = 0; seed < n_seeds; ++seed) {
        const RunOptions run{.seed = std::uint64_t(seed)};
        const Context context(run);
        const Components components = find_components(graph.adjacency(), context);
        const Problem problem = make_problem(graph.adjacency(), components, 0, {}, context);
        const Goal goal{.count = count, .tol = 1e-6, .floor = problem.floor};
        const Operator<double> op(problem, context);
        Lobpcg<double> block(op, probed_width(goal));
        Target target;
        const auto cycle =
            blind_to(components.position[n_grid], components.position[n_grid + 1], sight);
        if (!iterate_with_multigrid(block, goal, target, cycle)) continue;
        ++n_claims;
        for (Index j = 0; j < count; ++j)
            check_close(block.values()[j] / problem.root_scale / problem.root_scale,
                        truth.values[j + 1]);
    }
    return n_claims;
}

}  // namespace

int main() {
    // The pair's value is far below the grid's, and then only just.
    int n_refusals = 0;
    for (const double thread : {1e-8, 2e-4})
        for (const Index count : {1, 2, 9}) {
            check(count_claims(thread, 1, count) == n_seeds, "a sound cycle gave up");
            for (const double sight : {1e-2, 1e-4, 1e-8, 0.0})
                n_refusals += n_seeds - count_claims(thread, sight, count);
        }
    check(n_refusals > 0, "the cycles were not crippled enough to show anything");
}
