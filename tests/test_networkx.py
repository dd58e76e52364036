"""Each claim of the table in docs/migrating.md, against networkx itself."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigencut as ec

N = 14
LABELS = np.arange(N) >= N // 2
FIRST, SECOND = set(range(N // 2)), set(range(N // 2, N))
EXACT = {"tol": 1e-12, "method": "tracemin_lu", "seed": 0}


def network(*more_edges, kind=nx.Graph):
    """A connected graph with uneven weights, and one edge without the attribute."""
    graph = kind()
    graph.add_nodes_from(range(N))
    rng = np.random.default_rng(0)
    for step in 1, 2:
        graph.add_weighted_edges_from((v, v + step, rng.uniform(0.2, 5)) for v in range(N - step))
    graph.add_edge(2, 9)
    graph.add_weighted_edges_from(more_edges)
    return graph


PLAIN = network()
LOOPS = network((0, 0, 9), (11, 11, 4))
PARALLEL = network((0, 1, 2), (6, 7, 3), (6, 7, 0), kind=nx.MultiGraph)
ZERO_INSIDE = network((0, 13, 0))
ZERO_BRIDGE = network((0, N, 0))
LOOPLESS = [PLAIN, PARALLEL, ZERO_INSIDE]


def signed(vector):
    return vector * np.sign(vector[np.abs(vector).argmax()])


def either_way(order):
    return [list(order), list(order)[::-1]]


@pytest.mark.parametrize("graph", [*LOOPLESS, LOOPS, ZERO_BRIDGE])
@pytest.mark.parametrize("weight", ["weight", None])
def test_laplacians_and_their_spectrum(graph, weight):
    ours = ec.Graph(graph, weight=weight)
    plain, normalized = ec.laplacian(ours), ec.laplacian(ours, "normalized")
    assert plain.dtype == np.float64
    assert_allclose(plain.toarray(), nx.laplacian_matrix(graph, weight=weight).toarray())
    theirs = nx.normalized_laplacian_matrix(graph, weight=weight)
    assert_allclose(normalized.toarray(), theirs.toarray())
    assert_allclose(
        ec.eigenpairs(ours, 5).values, nx.laplacian_spectrum(graph, weight)[:5], atol=1e-12
    )


@pytest.mark.parametrize(
    ("graph", "matrix"),
    [(graph, matrix) for graph in LOOPLESS for matrix in ("unnormalized", "normalized")]
    + [(LOOPS, "unnormalized")],
)
def test_the_second_eigenpair(graph, matrix):
    options = {"normalized": matrix == "normalized", **EXACT}
    value, vector = nx.algebraic_connectivity(graph, **options), nx.fiedler_vector(graph, **options)
    assert_allclose(ec.algebraic_connectivity(graph, matrix), value)
    assert_allclose(ec.fiedler_vector(graph, matrix), signed(vector), atol=1e-8)


def test_only_networkx_drops_self_loops_when_it_normalizes():
    theirs = nx.algebraic_connectivity(LOOPS, normalized=True, **EXACT)
    assert_allclose(ec.algebraic_connectivity(PLAIN, "normalized"), theirs)
    values, vectors = np.linalg.eigh(nx.normalized_laplacian_matrix(LOOPS).toarray())
    assert values[1] < 0.9 * theirs
    assert_allclose(ec.algebraic_connectivity(LOOPS, "normalized"), values[1])
    assert_allclose(ec.fiedler_vector(LOOPS, "normalized"), signed(vectors[:, 1]), atol=1e-8)


def test_the_fiedler_vector_of_two_nodes_and_of_a_disconnected_graph():
    pair = nx.path_graph(2)
    assert_allclose(abs(ec.fiedler_vector(pair)), abs(nx.fiedler_vector(pair)) / np.sqrt(2))
    with pytest.raises(nx.NetworkXError, match="not connected"):
        nx.fiedler_vector(ZERO_BRIDGE)
    assert_allclose(ec.laplacian(ZERO_BRIDGE) @ ec.fiedler_vector(ZERO_BRIDGE), 0, atol=1e-12)
    assert ec.algebraic_connectivity(ZERO_BRIDGE) == nx.algebraic_connectivity(ZERO_BRIDGE) == 0


def test_the_ordering_is_of_positions_and_may_be_reversed():
    graph = nx.relabel_nodes(nx.disjoint_union(LOOPS, nx.path_graph(5)), "v{}".format)
    ours = np.array(graph)[ec.spectral_ordering(graph)].tolist()
    theirs = nx.spectral_ordering(graph, **EXACT)
    assert ours[:N] in either_way(theirs[:N])
    assert ours[N:] in either_way(theirs[N:])


def test_the_normalized_ordering_divides_by_the_root_of_the_degree():
    vector = nx.fiedler_vector(PLAIN, normalized=True, **EXACT)
    ours = ec.spectral_ordering(PLAIN, "normalized").tolist()
    assert ours in either_way(np.argsort(vector / np.sqrt(nx.to_numpy_array(PLAIN).sum(axis=1))))
    assert ours not in either_way(nx.spectral_ordering(PLAIN, normalized=True, **EXACT))


def test_the_cut_is_at_the_best_threshold_and_not_at_the_sign():
    graph = nx.path_graph(20)
    graph.edges[5, 6]["weight"] = 0.5
    assert set(range(6)) not in nx.spectral_bisection(graph, **EXACT)
    assert_array_equal(np.flatnonzero(ec.spectral_cut(graph).mask), range(6))


def test_an_edge_of_weight_zero_is_no_edge():
    assert nx.is_connected(ZERO_BRIDGE)
    assert ec.connected_components(ZERO_BRIDGE).tolist() == [0] * N + [1]
    assert ec.Graph(ZERO_BRIDGE).n_edges == ZERO_BRIDGE.number_of_edges() - 1
    assert not ec.connected_components(ec.Graph(ZERO_BRIDGE, weight=None)).any()


def our_measures(graph):
    found = ec.score(graph, LABELS)
    return np.array([found.cut_weight, found.conductance[0], found.normalized_cut])


def their_measures(graph, **options):
    measures = nx.cut_size, nx.conductance, nx.normalized_cut_size
    return np.array([measure(graph, FIRST, SECOND, **options) for measure in measures])


@pytest.mark.parametrize("graph", LOOPLESS)
def test_cut_measures_are_weighted_by_default(graph):
    assert_allclose(our_measures(graph), their_measures(graph, weight="weight"))
    assert_allclose(our_measures(ec.Graph(graph, weight=None)), their_measures(graph))
    modularity = nx.community.modularity(graph, [FIRST, SECOND])
    assert_allclose(ec.score(graph, LABELS).modularity, modularity)


def test_networkx_counts_a_self_loop_twice_in_a_volume():
    doubled = network((0, 0, 18), (11, 11, 8))
    assert_allclose(our_measures(doubled), their_measures(LOOPS, weight="weight"))
    modularity = nx.community.modularity(LOOPS, [FIRST, SECOND])
    assert_allclose(ec.score(doubled, LABELS).modularity, modularity)


@pytest.mark.parametrize("measure", [nx.conductance, nx.normalized_cut_size])
def test_a_side_without_edges_scores_zero(measure):
    with pytest.raises(ZeroDivisionError):
        measure(ZERO_BRIDGE, {N}, weight="weight")
    found = ec.score(ZERO_BRIDGE, np.arange(N + 1) == N)
    assert [*found.conductance, found.normalized_cut] == [0, 0, 0]


def test_a_pair_of_opposite_edges_is_one_edge():
    directed = PLAIN.to_directed()
    assert_allclose(2 * our_measures(directed), their_measures(directed, weight="weight"))


@pytest.mark.parametrize(
    ("kind", "symmetrize", "expected"),
    [(nx.MultiGraph, None, 4), (nx.MultiDiGraph, "max", 3), (nx.MultiDiGraph, "sum", 4)],
)
def test_parallel_edges_add_up_without_weights(kind, symmetrize, expected):
    graph = kind([(0, 1, {"weight": 7}), (0, 1, {"weight": 0}), (0, 1, {}), (1, 0, {})])
    assert_array_equal(ec.Graph(graph, symmetrize, weight=None).degrees, [expected, expected])
