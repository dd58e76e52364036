from collections import Counter

import differential_large
import pytest
from differential import SOLVERS, run_case


@pytest.mark.parametrize("seed", [573, 606, 1025, 1312, 1392, 1896, 2648, 2805])
def test_graphs_on_which_an_iteration_seems_to_have_converged_too_early(seed):
    assert len(run_case(seed)) == len(SOLVERS)


@pytest.mark.parametrize("seed", [1806, 2158])
def test_light_vertices_with_an_eigenvalue_next_to_a_wanted_one(seed):
    assert len(run_case(seed)) == len(SOLVERS)


@pytest.mark.parametrize("first", range(0, 140, 35))
def test_random_graphs_match_the_dense_solver_on_every_route(first):
    taken = Counter(pair for seed in range(first, first + 35) for pair in run_case(seed, 250))
    # The check means little unless each route really ran.
    assert all(taken[solver, solver] >= 15 for solver in SOLVERS[1:]), taken


@pytest.mark.parametrize("seed", range(len(differential_large.KINDS)))
def test_large_graphs_with_uneven_weights(seed):
    assert differential_large.run_case(seed, (20_000, 40_000))[1] != "dense"
