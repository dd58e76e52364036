import itertools
import pickle

import networkx as nx
import numpy as np
import pytest
from cut_reference import (
    all_cuts,
    clique,
    cockroach,
    cut_weights,
    cycle,
    from_edges,
    path,
    product,
    random_connected,
)
from scipy import sparse

import eigencut as ec


def grid(*sides):
    return product(*map(path, sides))


def star(n):
    return from_edges(np.zeros(n - 1, int), np.arange(1, n))


def check_partition(adjacency, result, n_parts, imbalance, weights=None):
    """The parts are all there and within the limit, and the cut weight is theirs."""
    assert np.unique(result.labels).tolist() == list(range(n_parts))
    loads = np.bincount(result.labels, weights)
    assert loads.max() <= (1 + imbalance) * np.ceil(loads.sum() / n_parts) * (1 + 1e-11)
    assert result.imbalance <= imbalance + 1e-11
    np.testing.assert_allclose(result.cut_weight, cut_weights(adjacency, result.labels), rtol=1e-12)


@pytest.mark.parametrize("k", range(5, 21))
def test_the_cockroach_defeats_the_median_split_but_not_partition(k):
    adjacency = cockroach(k)
    vector = ec.fiedler_vector(adjacency, solver="dense")  # Its entries fall to 1e-12.
    assert cut_weights(adjacency, vector > np.median(vector)) == k
    result = ec.partition(adjacency, 2, imbalance=0)
    check_partition(adjacency, result, 2, 0)
    assert result.cut_weight == 2


def test_small_bisections_are_nearly_always_optimal():
    rng = np.random.default_rng(0)
    masks = all_cuts(12)[all_cuts(12).sum(axis=1) == 6]
    n_optimal = 0
    for trial in range(100):
        adjacency = random_connected(rng, 12, 15, trial % 2)
        result = ec.partition(adjacency, 2, imbalance=0)
        check_partition(adjacency, result, 2, 0)
        n_optimal += result.cut_weight <= cut_weights(adjacency, masks).min() * (1 + 1e-12)
    assert n_optimal >= 95


AWKWARD = {
    "grid": grid(23, 17),
    "star": star(400),
    "clique": clique(70),
    "no edges": sparse.csr_array((300, 300)),
    "dust": sparse.block_diag([grid(15, 15), *[path(3)] * 60], format="csr"),
    "expander": random_connected(np.random.default_rng(0), 500, 2000),
    "wild weights": random_connected(np.random.default_rng(1), 500, 300, 140, loops=True),
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("imbalance", [0, 0.03, 5])
def test_the_balance_holds(name, imbalance):
    adjacency = AWKWARD[name]
    n = adjacency.shape[0]
    for n_parts in [1, 2, 3, 7, 16, 61, n - 1, n]:
        result = ec.partition(adjacency, n_parts, imbalance)
        check_partition(adjacency, result, n_parts, imbalance)
        assert (np.diff(np.unique(result.labels, return_index=True)[1]) > 0).all()


@pytest.mark.parametrize("n_parts", [2, 5, 12])
def test_volumes_and_given_weights_are_balanced(n_parts):
    rng = np.random.default_rng(n_parts)
    adjacency = random_connected(rng, 600, 600)
    for imbalance in [0, 0.03]:
        result = ec.partition(adjacency, n_parts, imbalance, "volume")
        check_partition(adjacency, result, n_parts, imbalance, adjacency.sum(axis=1))
    for weights in [rng.integers(0, 40, 600), rng.random(600) ** 8, np.zeros(600)]:
        result = ec.partition(adjacency, n_parts, 0.001, weights)
        check_partition(adjacency, result, n_parts, 0.001, weights)


def test_a_files_vertex_weights_are_balanced_by_default(tmp_path):
    (file := tmp_path / "path.graph").write_text("4 3 10\n3 2\n1 1 3\n1 2 4\n1 3\n")
    graph = ec.read_graph(file)
    for given, balance, name, labels in [
        (graph, "auto", "vertex weights", [0, 1, 1, 1]),
        (graph, "vertices", "vertices", [0, 0, 1, 1]),
        (graph, "volume", "volume", [0, 0, 1, 1]),
        (graph, [1, 1, 1, 3], "vertex weights", [0, 0, 0, 1]),
        (graph.to_scipy(), "auto", "vertices", [0, 0, 1, 1]),
    ]:
        result = ec.partition(given, 2, 0, balance)
        assert (result.balance, result.labels.tolist()) == (name, labels)
    assert ec.partition(graph).labels.tolist() == [0, 1, 1, 1]


def test_several_weights_for_a_vertex_need_a_choice(tmp_path):
    (file := tmp_path / "two.graph").write_text("2 1 10 2\n7 0 2\n8 1 1\n")
    with pytest.raises(ValueError, match=r"each vertex 2 weights.*balance='vertices'"):
        ec.partition(ec.read_graph(file))
    assert ec.partition(ec.read_graph(file), balance="vertices").labels.tolist() == [0, 1]


def test_uneven_weights_fail_only_where_no_packing_exists():
    rng = np.random.default_rng(1)
    labellings = np.array(list(itertools.product(range(3), repeat=8)))
    outcomes = set()
    for _ in range(150):
        weights = rng.integers(1, 20, 8)
        heaviest = np.max([(labellings == part) @ weights for part in range(3)], axis=0)
        possible = heaviest.min() <= np.ceil(weights.sum() / 3)
        outcomes.add(possible)
        if possible:
            check_partition(cycle(8), ec.partition(cycle(8), 3, 0, weights), 3, 0, weights)
        else:
            with pytest.raises(ValueError, match=r"there is no way|alone weighs"):
                ec.partition(cycle(8), 3, 0, weights)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("adjacency", "n_parts", "least"),
    [
        (grid(30, 50), 2, 30),
        (grid(12, 12, 16), 2, 144),
        (grid(10, 250), 5, 40),
        (cycle(700), 7, 7),
        (sparse.block_diag([grid(10, 10)] * 6, format="csr"), 3, 0),
    ],
)
def test_known_optima_are_found(adjacency, n_parts, least):
    assert ec.partition(adjacency, n_parts).cut_weight == least


def test_a_grid_is_divided_nearly_as_well_as_into_squares():
    assert ec.partition(grid(96, 96), 16).cut_weight <= 1.05 * 6 * 96


def test_a_winding_seam_of_light_edges_is_followed():
    rng = np.random.default_rng(2)
    edges = sparse.triu(grid(80, 80)).tocoo()
    rows, columns = np.divmod(np.arange(6400), 80)
    left = columns < 40 + 9 * np.sin(rows * np.pi / 10)
    weights = rng.uniform(1, 2, edges.nnz) * np.where(left[edges.row] != left[edges.col], 0.2, 1)
    adjacency = from_edges(edges.row, edges.col, weights)
    assert ec.partition(adjacency).cut_weight <= cut_weights(adjacency, left) * (1 + 1e-12)


def test_a_core_is_kept_whole_and_its_fringe_cut_off():
    leaves = np.arange(60, 1260)
    adjacency = from_edges(leaves % 60, leaves) + sparse.block_diag(
        [clique(60), sparse.csr_array((1200, 1200))]
    )
    assert ec.partition(adjacency, 2, imbalance=0).cut_weight == 630


@pytest.mark.parametrize("unit", [1e-300, 1e300, 1e306])
def test_units_do_not_matter(unit):
    adjacency = grid(10, 120) * unit
    for balance in ["vertices", "volume", np.full(1200, unit)]:
        result = ec.partition(adjacency, 4, balance=balance)
        assert result.cut_weight / unit == pytest.approx(30, rel=0.05)
        assert np.bincount(result.labels).max() <= 315


def test_initial_labels_are_rebalanced_and_keep_their_numbers():
    adjacency = grid(20, 200)
    initial = np.repeat([3, 0, 2, 1], 20 * np.array([62, 50, 50, 38]))
    result = ec.partition(adjacency, 4, initial=initial)
    check_partition(adjacency, result, 4, 0.03)
    assert result.cut_weight == 60
    assert np.mean(result.labels == initial) > 0.8


def test_balanced_initial_labels_never_get_worse():
    rng = np.random.default_rng(3)
    for n_parts in [2, 3, 9]:
        adjacency = random_connected(rng, 2000, 500, 1)
        first = ec.partition(adjacency, n_parts, 0)
        again = ec.partition(adjacency, n_parts, 0, initial=first.labels)
        check_partition(adjacency, again, n_parts, 0)
        assert again.cut_weight <= first.cut_weight * (1 + 1e-12)


@pytest.mark.parametrize("name", AWKWARD)
def test_initial_labels_may_leave_parts_empty(name):
    adjacency = AWKWARD[name]
    result = ec.partition(adjacency, 5, 0, initial=np.full(adjacency.shape[0], 2))
    check_partition(adjacency, result, 5, 0)


@pytest.mark.parametrize("n_parts", [2, 11])
def test_threads_do_not_change_the_parts(n_parts):
    graph = ec.Graph(grid(30, 30, 30))
    one, three = (ec.partition(graph, n_parts, seed=7, n_threads=t) for t in (1, 3))
    np.testing.assert_array_equal(one.labels, three.labels)


def test_an_error_in_the_progress_function_stops_the_work():
    def stop(stage, fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ec.partition(grid(50, 50), 8, progress=stop)


def test_the_result_has_names_reads_plainly_and_pickles():
    result = pickle.loads(pickle.dumps(ec.partition(nx.barbell_graph(4, 0), 2)))
    assert result.names[result.labels == 1].tolist() == [4, 5, 6, 7]
    assert repr(result) == "Partition(8 vertices in 2 parts, cut weight 1, imbalance 0.00%)"
    assert ec.partition(path(4, [9, 9, 1]), 2, imbalance=0.6).imbalance == 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_parts": 0}, "at least 1"),
        ({"n_parts": 5}, "from 1 to the number of vertices, 4"),
        ({"imbalance": -0.1}, "not negative"),
        ({"imbalance": np.nan}, "must be finite"),
        ({"imbalance": "3%"}, "must be a number"),
        ({"balance": "edges"}, "balance must be one of"),
        ({"balance": None}, "balance must be one of"),
        ({"balance": [1, 2]}, "each of 4 vertices"),
        ({"balance": [1, -1, 1, 1]}, "weight of vertex 1"),
        ({"balance": [1, 1, np.nan, 1]}, "weight of vertex 2"),
        ({"balance": [1, 1, 1, 9]}, "vertex 3 alone weighs 9"),
        ({"balance": [5, 5, 5, 1]}, "there is no way to pack them into 2 parts"),
        ({"initial": []}, "each of 4 vertices"),
        ({"initial": [0, 1, 2, 0]}, "vertex 2 must be from 0 to 1"),
        ({"initial": [0, 0.5, 1, 0]}, "vertex 1 is 0.5"),
        ({"initial": [0, 2**32, 1, 0]}, "vertex 1 is 4294967296"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        ec.partition(path(4), **options)
