"""Graphs from matrices and networkx, and their subgraphs."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph

import eigencut as ec

# A self-loop on vertex 1, and an isolated vertex 3.
SMALL = np.array([[0, 100, 90, 0], [100, 7, 3, 0], [90, 3, 0, 0], [0, 0, 0, 0]])
FORMATS = ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"]
RULES = {"mean": lambda a: (a + a.T) / 2, "max": lambda a: a.maximum(a.T), "sum": lambda a: a + a.T}


def dense(graph):
    return graph.to_scipy().toarray()


def directed(n, n_entries, seed=0):
    rng = np.random.default_rng(seed)
    ends = rng.integers(n, size=(2, n_entries))
    return sparse.csr_array((rng.integers(1, 9, n_entries).astype(float), ends), shape=(n, n))


@pytest.mark.parametrize("container", ["array", "matrix"])
@pytest.mark.parametrize("layout", FORMATS)
def test_every_sparse_format(layout, container):
    graph = ec.Graph(getattr(sparse, f"{layout}_{container}")(SMALL))
    assert_array_equal(dense(graph), SMALL)
    assert (graph.n_vertices, graph.n_edges, graph.names) == (4, 4, None)
    assert repr(graph) == "Graph(4 vertices, 4 edges)"


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array, sparse.coo_array])
@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "i4", "i8", "u8", "f4", "f8", "longdouble"])
def test_degrees_may_outgrow_the_weights_type(container, dtype):
    assert_array_equal(ec.Graph(container(SMALL.astype(dtype))).degrees, [190, 110, 93, 0])


@pytest.mark.parametrize(
    "matrix",
    [
        SMALL.tolist(),
        SMALL.astype(">f8"),
        SMALL.astype(object),
        np.asfortranarray(SMALL, float),
        np.kron(SMALL, np.ones((2, 2)))[::2, ::2],
        np.frombuffer(b"\0" + SMALL.astype(float).tobytes(), offset=1).reshape(4, 4),
    ],
    ids=["list", "big-endian", "object", "by column", "strided", "unaligned read-only"],
)
def test_every_dense_layout(matrix):
    assert_array_equal(dense(ec.Graph(matrix)), SMALL)


@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_unsorted_duplicate_and_zero_entries(index_type):
    matrix = sparse.csr_array((3, 3))
    matrix.indptr = np.array([0, 4, 6, 7], index_type)
    matrix.indices = np.array([2, 1, 1, 0, 2, 0, 0], index_type).repeat(2)[::2]
    matrix.data = np.array([4.0, 1, 2, 0, 0, 3, 4]).repeat(2)[::2]
    graph = ec.Graph(matrix)
    assert_array_equal(dense(graph), [[0, 3, 4], [3, 0, 0], [4, 0, 0]])
    assert (graph.n_edges, graph.to_scipy().nnz) == (2, 4)
    assert_array_equal(ec.Graph(matrix, weight=None).degrees, [2, 1, 1])
    assert_array_equal(matrix.indices, [2, 1, 1, 0, 2, 0, 0])


@pytest.mark.parametrize("weight", [np.int8(100), 1.0])
def test_duplicates_add_up(weight):
    data, columns = np.full(4, weight), [1, 1, 0, 0]
    for matrix in [
        sparse.csr_array((data, columns, [0, 2, 4])),
        sparse.coo_array((data, ([0, 0, 1, 1], columns))),
    ]:
        assert_array_equal(ec.Graph(matrix).degrees, [2.0 * weight] * 2)


@pytest.mark.parametrize("layout", ["csr", "csc"])
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("n", "n_entries"), [(1, 1), (6, 20), (20_000, 100_000)])
def test_symmetrize(rule, layout, n, n_entries):
    matrix = directed(n, n_entries)
    for given in (matrix, matrix + matrix.T):
        found = ec.Graph(given.asformat(layout), symmetrize=rule).to_scipy()
        assert (found != RULES[rule](given)).nnz == 0


def test_asymmetry_within_rounding_is_averaged():
    weights = dense(ec.Graph([[0, 1], [1 + 1e-7, 0]]))
    assert weights[0, 1] == weights[1, 0]
    assert_allclose(weights[0, 1], 1 + 5e-8, rtol=1e-15)


@pytest.mark.parametrize(
    "matrix",
    [
        [[0, 1], [1.001, 0]],
        [[0, 1e-300], [0, 0]],
        [[0, 1, 0], [0, 0, 1], [1, 0, 0]],  # Row and column sums agree.
        [[0, 1, 2], [2, 0, 1], [1, 2, 0]],  # So does the pattern.
    ],
)
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array, sparse.csc_array])
def test_asymmetry_is_refused(matrix, container):
    with pytest.raises(ValueError, match=r"between 0 and 1 .*symmetrize"):
        ec.Graph(container(matrix))


@pytest.mark.parametrize(
    "container", [np.asarray, sparse.csr_array, sparse.csc_array, sparse.coo_array]
)
@pytest.mark.parametrize(("weight", "cause"), [(np.nan, "NaN"), (np.inf, "inf"), (-1, "negative")])
@pytest.mark.parametrize("column", [0, 2])
def test_bad_weight_is_named_with_its_place(container, weight, cause, column):
    matrix = SMALL.astype(float)
    matrix[2, column] = weight
    with pytest.raises(ValueError, match=f"(?=.*row 2)(?=.*column {column}).*{cause}"):
        ec.Graph(container(matrix))


@pytest.mark.parametrize("weight", ["weight", None])
@pytest.mark.parametrize("container", [sparse.csr_array, sparse.csc_array])
@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("indptr", [1, 1, 2]),
        ("indptr", [0, 2, 1]),
        ("indptr", [0, 1, 9]),
        ("indptr", [0, 2]),
        ("indptr", [0, 2**32 + 1, 2]),
        ("indices", [1, 2]),
        ("indices", [-1, 0]),
        ("indices", [2**32 + 1, 0]),
        ("indices", [1]),
        ("data", [1.0]),
    ],
)
def test_broken_compressed_arrays(container, field, values, weight):
    matrix = container([[0, 1], [1, 0]])
    setattr(matrix, field, np.array(values))
    with pytest.raises(ValueError, match=r"broken CS[RC] arrays|weights for"):
        ec.Graph(matrix, weight=weight)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (np.ones(3), "must be square"),
        (sparse.eye_array(2, 3), "similarity_graph"),
        (np.empty((0, 0)), "at least one vertex"),
        (sparse.csr_array((0, 0)), "at least one vertex"),
        (nx.Graph(), "at least one vertex"),
        (SMALL * 1j, "real numbers"),
        (sparse.csr_array(SMALL * 1j), "real numbers"),
        (np.ma.masked_equal(SMALL, 7), "masked"),
        ({0: [1], 1: [0]}, "real numbers"),
        ("edges.csv", "read_graph"),
        (Path("edges.csv"), "read_graph"),
    ],
)
def test_what_is_no_graph(given, message):
    with pytest.raises(ValueError, match=message):
        ec.Graph(given)


def test_unknown_rule_lists_the_rules():
    with pytest.raises(ValueError, match="'mean', 'max', 'sum'"):
        ec.Graph(SMALL, symmetrize="min")


def test_graph_is_immutable():
    matrix = sparse.csr_array(SMALL.astype(float))
    graph = ec.Graph(matrix)
    matrix.data[:] = 5
    graph.to_scipy().data[:] = 6
    assert_array_equal(dense(graph), SMALL)
    for array in (graph.degrees, graph.largest_component().names):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_networkx_keeps_names_and_weights():
    network = nx.Graph()
    network.add_edge((0, 1), "b", weight=2, strength=5)
    network.add_edge("b", "b", weight=3, strength=6)
    network.add_node(7)
    assert ec.Graph(ec.Graph(network)).names.tolist() == [(0, 1), "b", 7]
    assert_array_equal(ec.Graph(network).degrees, [2, 5, 0])
    assert_array_equal(ec.Graph(network, weight="strength").degrees, [5, 11, 0])
    assert_array_equal(ec.Graph(network, weight=None).degrees, [1, 2, 0])
    with pytest.raises(ValueError, match="no edge has the attribute 'strenght'"):
        ec.Graph(network, weight="strenght")


def test_networkx_parallel_and_directed_edges():
    assert_array_equal(ec.Graph(nx.MultiGraph([("a", "b"), ("b", "a")])).degrees, [2, 2])
    arrow = nx.DiGraph([("a", "b")])
    assert_array_equal(ec.Graph(arrow, symmetrize="mean").degrees, [0.5, 0.5])
    with pytest.raises(ValueError, match="between 'a' and 'b'"):
        ec.Graph(arrow)


@pytest.mark.parametrize("n", [10, 60_000])
def test_components_and_subgraphs_match_scipy(n):
    matrix = RULES["sum"](directed(n, n * 7 // 10))
    graph = ec.Graph(matrix)
    labels = csgraph.connected_components(matrix)[1]
    assert_array_equal(ec.connected_components(graph), labels)

    mask = np.arange(n) % 3 > 0
    largest = labels == np.bincount(labels).argmax()
    for part, kept in [(graph.subgraph(mask), mask), (graph.largest_component(), largest)]:
        assert_array_equal(part.names, np.flatnonzero(kept))
        assert (part.to_scipy() != matrix[kept][:, kept]).nnz == 0


def test_distances_in_a_matrix_are_not_taken_as_they_are():
    with pytest.raises(ValueError, match="metric='precomputed'"):
        ec.Graph(SMALL, weight="inverse")


def test_a_subgraph_by_name():
    graph = ec.Graph.from_edges(list("abc"), list("bcd"))
    for chosen in (["d", "b", "c"], {"b", "c", "d"}, np.array(list("bcd"))):
        part = graph.subgraph(chosen)
        assert (part.names.tolist(), part.n_edges) == (list("bcd"), 2)
    assert ec.Graph(SMALL).subgraph([3, 0]).names.tolist() == [0, 3]


@pytest.mark.parametrize("mask", [[True], [0, 1, 1, 0], [False] * 4, [0, 9], [], "ab"])
def test_bad_mask(mask):
    with pytest.raises(ValueError, match="mask"):
        ec.Graph(SMALL).subgraph(mask)
