import networkx as nx
import numpy as np
import pytest
from differential import MATRICES, SOLVERS, check_spectrum
from scipy import sparse

import eigencut as ec

ITERATIVE = SOLVERS[2:]


def path(n):
    return sparse.diags_array([np.ones(n - 1)] * 2, offsets=[-1, 1], format="csr")


def cycle(n):
    return sparse.diags_array([1.0] * 4, offsets=[1 - n, -1, 1, n - 1], shape=(n, n), format="csr")


def cycle_values(n):
    return 4 * np.sin(np.pi * np.arange(n) / n) ** 2


def hypercube(dimension):
    n = 2**dimension
    ends = np.repeat(np.arange(n), dimension)
    return ec.Graph.from_edges(ends, ends ^ np.tile(2 ** np.arange(dimension), n))


def dense(graph):
    return nx.to_numpy_array(graph)


REPEATED = {
    "cycle": (lambda: cycle(200), cycle_values(200), 7),
    "torus": (
        lambda: sparse.kronsum(cycle(30), cycle(30)),
        np.add.outer(cycle_values(30), cycle_values(30)),
        13,
    ),
    "cube": (lambda: hypercube(12), [0] + [2] * 12 + [4] * 66, 15),
    "star": (lambda: nx.star_graph(300), [0] + [1] * 299, 6),
    "bipartite": (lambda: nx.complete_bipartite_graph(30, 200), [0] + [30] * 199, 6),
    "complete": (lambda: 1 - np.eye(100), [0] + [100] * 99, 6),
    "components": (lambda: sparse.block_diag([cycle(150)] * 8), np.tile(cycle_values(150), 8), 26),
}


def solved_by(solver, graph, k, matrix="unnormalized", **options):
    """The spectrum, which a named solver must have finished itself."""
    spectrum = ec.eigenpairs(graph, k, matrix, solver, **options)
    assert solver in ("auto", spectrum.solver)
    return spectrum


def assert_values(spectrum, truth, tol=1e-6):
    k = len(spectrum.values)
    assert spectrum.values == pytest.approx(np.sort(truth, None)[:k], rel=tol, abs=1e-13)
    assert spectrum.vectors.T @ spectrum.vectors == pytest.approx(np.eye(k), abs=1e-10)


@pytest.mark.parametrize("solver", ["auto", *ITERATIVE])
@pytest.mark.parametrize("name", REPEATED)
def test_every_copy_of_a_repeated_eigenvalue_is_found(name, solver):
    make, truth, k = REPEATED[name]
    for count in (np.count_nonzero(np.ravel(truth) == 0) + 1, k):
        spectrum = solved_by(solver, make(), count)
        assert_values(spectrum, truth)
        assert spectrum.solver != "dense"


@pytest.mark.parametrize("solver", ["auto", "shift_invert", "multilevel"])
def test_a_long_cycle(solver):
    assert_values(solved_by(solver, cycle(20_000), 3), cycle_values(20_000))


def test_lanczos_hands_a_long_cycle_over():
    spectrum = ec.eigenpairs(cycle(20_000), 3, solver="lanczos")
    assert_values(spectrum, cycle_values(20_000))
    assert spectrum.solver == "multilevel"


@pytest.mark.parametrize("solver", ["auto", "shift_invert", "multilevel"])
def test_a_long_path(solver):
    n = 100_000
    spectrum = solved_by(solver, path(n), 4)
    assert_values(spectrum, cycle_values(2 * n)[:4])
    wave = np.cos(np.pi * (np.arange(n) + 0.5) / n) * np.sqrt(2 / n)
    assert abs(wave @ spectrum.vectors[:, 1]) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("k", [2, 10, 60, 200])
def test_a_grid_from_few_pairs_to_hundreds(k):
    truth = np.add.outer(cycle_values(140)[:70], cycle_values(90)[:45])
    assert_values(ec.eigenpairs(sparse.kronsum(path(70), path(45)), k), truth)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("matrix", MATRICES)
def test_loops_isolated_vertices_and_several_components(matrix, solver):
    graph = nx.disjoint_union_all([nx.les_miserables_graph(), nx.empty_graph(2), nx.path_graph(40)])
    graph.add_weighted_edges_from([(3, 3, 7.0), (77, 77, 0.5)])
    check_spectrum(dense(graph), solved_by(solver, graph, 9, matrix), matrix)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("matrix", MATRICES)
@pytest.mark.parametrize(
    "graph", [nx.empty_graph(1), nx.empty_graph(4), nx.path_graph(2), nx.wheel_graph(9)]
)
def test_the_smallest_graphs_for_every_k(graph, matrix, solver):
    for k in range(1, len(graph) + 1):
        spectrum = ec.eigenpairs(graph, k, matrix, solver)
        check_spectrum(dense(graph), spectrum, matrix)
    assert spectrum.solver == "dense"  # No iteration has room for a whole spectrum.


@pytest.mark.parametrize("solver", ["auto", *ITERATIVE])
def test_an_eigenvector_on_a_few_vertices_is_not_missed(solver):
    graph = nx.random_regular_graph(8, 700, seed=0)
    for anchor, length in enumerate([9, 9, 9, 9, 9, 9, 10]):
        nx.add_path(graph, [anchor, *range(len(graph), len(graph) + length)])
    adjacency = dense(graph)
    for seed in range(3):
        spectrum = solved_by(solver, adjacency, 2, "normalized", seed=seed)
        check_spectrum(adjacency, spectrum, "normalized")


@pytest.mark.parametrize(
    "make", [lambda: nx.ring_of_cliques(40, 17), lambda: nx.connected_caveman_graph(60, 12)]
)
def test_multigrid_converges_on_cliques_joined_by_bridges(make):
    spectrum = ec.eigenpairs(make(), 4, "normalized", "multilevel")
    check_spectrum(dense(make()), spectrum, "normalized")
    assert (spectrum.solver, spectrum.iterations < 25) == ("multilevel", True)


def test_multigrid_converges_on_an_image_with_sharp_edges():
    rng = np.random.default_rng(0)
    image = np.kron(rng.random((9, 9)), np.ones((4, 4))).ravel() + 0.01 * rng.random(36 * 36)
    grid = sparse.coo_array(sparse.kronsum(path(36), path(36)).toarray())
    grid.data = np.exp(-60 * abs(image[grid.row] - image[grid.col])) + 1e-6
    spectrum = ec.eigenpairs(grid, 6, "normalized", "multilevel")
    check_spectrum(grid.toarray(), spectrum, "normalized")
    assert (spectrum.solver, spectrum.iterations < 25) == ("multilevel", True)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_extreme_units(scale, solver):
    truth = np.sort(cycle_values(120))[:5]
    plain = solved_by(solver, cycle(120) * scale, 5)
    assert plain.values / scale == pytest.approx(truth, rel=1e-6)
    walk = solved_by(solver, cycle(120) * scale, 5, "random_walk")
    assert walk.values == pytest.approx(truth / 2, rel=1e-6)
    unit = walk.vectors * np.sqrt(2 * scale)
    assert unit.T @ unit == pytest.approx(np.eye(5), abs=1e-10)


def test_components_on_different_scales():
    graph = sparse.block_diag([cycle(100) * 1e300, cycle(150) * 1e-300, cycle(90)])
    tiny = np.sort(cycle_values(150))[1:5] * 1e-300
    assert ec.eigenpairs(graph, 7).values == pytest.approx([0, 0, 0, *tiny], rel=1e-6, abs=0)
    truth = np.concatenate([cycle_values(n) / 2 for n in (100, 150, 90)])
    assert_values(ec.eigenpairs(graph, 9, "normalized"), truth)


def test_many_tiny_components():
    weights = 1 + np.arange(100_000)
    graph = sparse.kron(sparse.diags_array(weights, dtype=float), path(2))
    assert_values(ec.eigenpairs(graph, 5), np.zeros(5))
    assert ec.eigenpairs(graph, 3, "adjacency").values == pytest.approx(weights[:-4:-1], rel=1e-12)


def test_narrow_weights_do_not_overflow_in_degrees():
    adjacency = (100 * (1 - np.eye(5))).astype(np.int8)
    assert_values(ec.eigenpairs(sparse.csr_array(adjacency), 3), [0, 500, 500])


@pytest.mark.parametrize("solver", ITERATIVE)
def test_a_tight_tolerance_is_met(solver):
    assert_values(solved_by(solver, cycle(150), 4, tol=1e-12), cycle_values(150), 1e-12)


def test_fiedler_calls():
    assert ec.algebraic_connectivity(path(300)) == pytest.approx(cycle_values(600)[1], rel=1e-6)
    assert ec.algebraic_connectivity(sparse.block_diag([path(3), path(4)])) == 0
    wave = np.cos(np.pi * (np.arange(30) + 0.5) / 30) / np.sqrt(15)
    assert abs(ec.fiedler_vector(path(30)) @ wave) == pytest.approx(1)
    with pytest.raises(ValueError, match="at least 2 vertices"):
        ec.fiedler_vector([[0]])


@pytest.mark.parametrize("matrix", ["unnormalized", "normalized", "random_walk"])
def test_ordering_unscrambles_each_component(matrix):
    adjacency = sparse.block_diag([path(200), path(1), path(30), path(2)], format="csr")
    shuffle = np.random.default_rng(0).permutation(233)
    order = shuffle[ec.spectral_ordering(adjacency[shuffle][:, shuffle], matrix)]
    assert sorted(order) == list(range(233))
    assert adjacency[order][:, order].diagonal(1).sum() == 199 + 29 + 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 0}, "k must be at least 1"),
        ({"k": 6}, "from 1 to the number of vertices, 5"),
        ({"k": 2.5}, "k must be an integer"),
        ({"matrix": "signless"}, "matrix must be one of"),
        ({"solver": "arpack"}, "solver must be one of"),
        ({"tol": 0}, "tol must be between 0 and 1"),
        ({"tol": np.nan}, "tol must be between 0 and 1"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        ec.eigenpairs(path(5), **{"k": 2, **options})


def test_an_eigenvalue_that_overflows_is_refused():
    with pytest.raises(ValueError, match="overflows"):
        ec.eigenpairs(path(2) * 1.5e308, 2)
