import itertools
import pickle

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs, make_circles
from sklearn.metrics import adjusted_rand_score

import eigencut as ec

TEXTBOOK = ["unnormalized", "normalized", "random_walk"]
METHODS = ["auto", *TEXTBOOK]


def planted(sizes, inside, between, seed=0):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    chance = np.where(truth[:, None] == truth, inside, between)
    upper = np.triu(np.random.default_rng(seed).random(chance.shape) < chance, 1)
    return nx.from_numpy_array((upper + upper.T).astype(float)), truth


def add_piece(graph, piece):
    first = len(graph)
    graph.add_edges_from((first + u, first + v) for u, v in piece.edges)
    return np.arange(first, len(graph))


def normalized_cut(adjacency, labels):
    return sum(
        adjacency[labels == c][:, labels != c].sum() / adjacency[labels == c].sum()
        for c in set(labels)
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rounding", ["kmeans", "discretize", "cluster_qr"])
def test_planted_blocks_are_recovered(method, rounding):
    graph, truth = planted([60, 90, 70, 80], 0.4, 0.01)
    result = ec.cluster(graph, 4, method, rounding=rounding)
    assert np.array_equal(result.labels, truth)
    assert result.embedding.shape == (300, 4)
    assert result.normalized_cut == pytest.approx(normalized_cut(nx.to_numpy_array(graph), truth))


@pytest.mark.parametrize("method", TEXTBOOK)
def test_textbook_methods_run_kmeans_on_the_plain_eigenvectors(method):
    graph = nx.les_miserables_graph()
    result = ec.cluster(graph, 5, method)
    adjacency = nx.to_numpy_array(graph)
    degrees = adjacency.sum(1)
    roots = np.sqrt(degrees) if method != "unnormalized" else np.ones(len(degrees))
    values, vectors = np.linalg.eigh((np.diag(degrees) - adjacency) / np.outer(roots, roots))
    expected = vectors[:, :5] / (roots[:, None] if method == "random_walk" else 1)
    assert result.eigenvalues == pytest.approx(values[:5], rel=1e-6, abs=1e-12)
    assert abs(result.embedding) == pytest.approx(abs(expected), abs=1e-3)
    assert result.eigengap == pytest.approx(values[5] - values[4], abs=0.02 * values[5])
    centers = np.array([result.embedding[result.labels == c].mean(0) for c in range(5)])
    nearest = ((result.embedding[:, None] - centers) ** 2).sum(2).argmin(1)
    assert np.array_equal(nearest, result.labels)
    assert result.regularization == 0
    assert list(result.names) == list(graph)


@pytest.mark.filterwarnings("ignore:the graph has")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [1, 2, 5, 7])
def test_no_component_is_split_when_there_are_enough(method, k):
    sizes = [40, 31, 25, 12, 9, 8, 8]
    graph = nx.disjoint_union_all(nx.path_graph(size) for size in sizes)
    result = ec.cluster(graph, k, method)
    assert all(result.labels[u] == result.labels[v] for u, v in graph.edges)
    assert set(result.labels) == set(range(k))
    assert (result.normalized_cut, result.n_components) == (0, 7)


def test_joining_sizeable_components_warns():
    graph = nx.disjoint_union_all([nx.cycle_graph(30)] * 4)
    with pytest.warns(UserWarning, match="4 sizeable components.*allow more clusters"):
        assert np.bincount(ec.cluster(graph, 2).labels).tolist() == [60, 60]


@pytest.mark.filterwarnings("ignore:the graph has")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "graph", [nx.empty_graph(1), nx.empty_graph(6), nx.complete_graph(7), nx.star_graph(60)]
)
def test_every_count_gives_that_many_clusters_in_order_of_appearance(method, graph):
    for k in {1, min(2, len(graph)), max(1, len(graph) // 2), len(graph)}:
        labels = ec.cluster(graph, k, method).labels
        assert list(dict.fromkeys(labels)) == list(range(k))
    assert 1 <= ec.cluster(graph, "auto", method).n_clusters <= len(graph)


@pytest.mark.parametrize("seed", range(5))
def test_lower_bound_is_below_every_clustering(seed):
    weights = np.triu(np.random.default_rng(seed).random((7, 7)) ** 4, 1)
    adjacency = weights + weights.T
    optimum = min(
        normalized_cut(adjacency, np.array(labels))
        for labels in itertools.product(range(3), repeat=7)
        if labels[0] == 0 and len(set(labels)) == 3
    )
    assert 0 < ec.cluster(adjacency, 3, "normalized").lower_bound <= optimum
    assert ec.cluster(adjacency, 3, "unnormalized").lower_bound is None
    assert ec.cluster(adjacency, 3, regularization=0.1).lower_bound is None


def test_regularization_is_a_fraction_of_the_mean_degree():
    adjacency = nx.to_numpy_array(nx.les_miserables_graph())
    raised = adjacency.sum(1) + 0.3 * adjacency.sum(1).mean()
    values = np.linalg.eigvalsh(np.eye(len(raised)) - adjacency / np.sqrt(np.outer(raised, raised)))
    result = ec.cluster(adjacency, 4, "normalized", 0.3)
    assert result.eigenvalues == pytest.approx(values[:4], rel=1e-6)


@pytest.mark.parametrize(("size", "degree"), [(50, 12), (100, 8), (100, 25), (500, 10)])
@pytest.mark.parametrize("nuisance", ["loose edges", "tails", "isolated"])
def test_small_components_and_tails_take_no_cluster(nuisance, size, degree):
    graph, truth = planted([size, size], degree / size, 0.1 * degree / size)
    if nuisance == "tails":
        for anchor in (0, 1, size, size + 1):
            graph.add_edge(anchor, add_piece(graph, nx.path_graph(10))[0])
    elif nuisance == "loose edges":
        for _ in range(3):
            add_piece(graph, nx.path_graph(2))
    else:
        graph.add_nodes_from(range(2 * size, 2 * size + 20))
    assert adjusted_rand_score(truth, ec.cluster(graph, 2).labels[: 2 * size]) > 0.93


@pytest.mark.parametrize("n_blocks", [1, 2, 3])
def test_a_small_group_gets_a_cluster_when_there_is_room(n_blocks):
    graph, truth = planted([300] * n_blocks, 0.06, 0.003)
    group = add_piece(graph, nx.complete_graph(6))
    add_piece(graph, nx.path_graph(2))
    labels = ec.cluster(graph, n_blocks + 1).labels
    assert np.array_equal(np.flatnonzero(labels == labels[group[0]]), group)
    assert np.array_equal(labels[: len(truth)], truth)


def test_far_points_get_clusters_only_when_there_is_room():
    points, truth = make_circles(600, factor=0.4, noise=0.03, random_state=0)
    far = np.repeat([[6, 6], [-6, 6]], 4, 0) + np.random.default_rng(0).normal(0, 0.03, (8, 2))
    graph = ec.similarity_graph(np.vstack([points, far]))
    assert adjusted_rand_score(truth, ec.cluster(graph, 2).labels[:600]) == 1
    assert adjusted_rand_score([*truth, *[2] * 4, *[3] * 4], ec.cluster(graph, 4).labels) == 1


@pytest.mark.parametrize("length", [10, 30])
@pytest.mark.parametrize("starts_in_a_tail", [False, True])
def test_tails_are_not_counted_and_join_their_community(length, starts_in_a_tail):
    graph, truth = planted([60, 60], 0.25, 0.01)
    for anchor in (0, 1, 60, 61):
        graph.add_edge(anchor, add_piece(graph, nx.path_graph(length))[0])
    truth = np.append(truth, np.repeat([0, 1], 2 * length))
    order = np.arange(len(graph))[:: -1 if starts_in_a_tail else 1]
    adjacency = nx.to_numpy_array(graph, order)
    by_count = ec.cluster_each(adjacency, [2, 9])
    for result in (ec.cluster(adjacency, 2), ec.cluster(adjacency, "auto"), by_count[0]):
        assert adjusted_rand_score(truth[order], result.labels) == 1


def test_a_heavy_tail_is_a_cluster():
    labels = ec.cluster(nx.lollipop_graph(10, 60), 3).labels
    assert len(set(labels[:10])) == 1
    assert len(set(labels[10:])) == 3


def test_small_groups_do_not_share_a_cluster():
    graph, truth = planted([300, 300], 0.04, 0.002)
    for anchor in (0, 100, 400):
        graph.add_edge(anchor, add_piece(graph, nx.complete_graph(12))[0])
    assert adjusted_rand_score(truth, ec.cluster(graph, 2).labels[:600]) > 0.98


def test_components_do_not_hide_the_communities_within_one():
    graph, truth = planted([100] * 4, 0.2, 0.005)
    for label in (4, 5, 6):
        truth = np.append(truth, [label] * len(add_piece(graph, nx.complete_graph(12))))
    for _ in range(5):
        add_piece(graph, nx.path_graph(2))
    for count in (7, "auto"):
        assert np.array_equal(ec.cluster(graph, count).labels[: len(truth)], truth)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("distance", [8, 20])
def test_blobs_of_very_unequal_sizes(distance, seed):
    centers = distance * np.array([[0, 0], [1, 0], [0, 1]])
    points, truth = make_blobs([1500, 100, 30], centers=centers, random_state=seed)
    assert adjusted_rand_score(truth, ec.cluster(ec.similarity_graph(points), 3).labels) > 0.98


def test_loose_pairs_take_no_cluster_from_a_radius_graph():
    points, truth = make_blobs([1000] * 3, centers=[[0, 0], [8, 0], [4, 7]], random_state=0)
    pairs = [[30, 0], [30, 0.5], [-30, 0], [-30, 0.5]]
    graph = ec.similarity_graph(np.vstack([points, pairs]), "radius", radius=1)
    assert adjusted_rand_score(truth, ec.cluster(graph, 3).labels[:3000]) > 0.98


def test_meshes_are_not_regularised_and_networks_are():
    result = ec.cluster(nx.grid_2d_graph(40, 10), 2)
    assert result.regularization == 0
    assert np.array_equal(result.labels, np.repeat([0, 1], 200))
    assert ec.cluster(nx.karate_club_graph(), 2).regularization > 0
    assert ec.cluster(nx.karate_club_graph(), 2, regularization=0).regularization == 0


@pytest.mark.parametrize("scale", [1e-300, 1e300])
@pytest.mark.parametrize("method", METHODS)
def test_units_do_not_matter(method, scale):
    graph, truth = planted([120, 120, 120], 0.2, 0.005)
    if method == "auto":
        graph.add_edge(359, 360)
    labels = ec.cluster(nx.to_scipy_sparse_array(graph) * scale, 3, method).labels
    assert np.array_equal(labels[:360], truth)


@pytest.mark.parametrize(
    ("sizes", "inside", "between"),
    [([100] * 2, 0.2, 0.03), ([40, 60, 80, 100, 120], 0.3, 0.02), ([30] * 17, 0.6, 0.01)],
)
def test_count_of_planted_blocks(sizes, inside, between):
    assert ec.cluster(planted(sizes, inside, between)[0], "auto").n_clusters == len(sizes)


@pytest.mark.parametrize(("n", "degree"), [(100, 8), (300, 4), (300, 30), (1500, 10)])
def test_a_random_graph_is_one_cluster(n, degree):
    assert ec.cluster(nx.gnm_random_graph(n, n * degree // 2, seed=1), "auto").n_clusters == 1


@pytest.mark.parametrize("n", [300, 2000])
def test_count_of_blobs_and_rings(n):
    def count(points, **options):
        return ec.cluster(ec.similarity_graph(points), "auto", **options).n_clusters

    blobs = make_blobs(n, 5, centers=6, random_state=0)[0]
    assert count(blobs) == 6
    with pytest.warns(UserWarning, match="more than 2 clusters.*raise max_clusters"):
        assert count(blobs, max_clusters=2) == 2
    assert count(make_circles(n, factor=0.4, noise=0.04, random_state=0)[0]) == 2
    for dimension in (2, 3, 10):
        assert count(np.random.default_rng(0).normal(size=(n, dimension))) == 1


@pytest.mark.parametrize("gamma", [0.02, 0.3, 1])
def test_one_blob_under_a_dense_kernel_is_one_cluster(gamma):
    points = np.random.default_rng(0).normal(size=(200, 2))
    kernel = np.exp(-gamma * ((points[:, None] - points) ** 2).sum(2))
    assert ec.cluster(kernel, "auto").n_clusters == 1


def test_more_clusters_than_the_limit_is_reported():
    centers = 20 * np.array(list(itertools.product(range(6), repeat=2)))
    blobs = ec.similarity_graph(make_blobs(36 * 30, centers=centers, random_state=0)[0])
    for graph in (blobs, planted([30] * 36, 0.5, 0.003)[0]):
        with pytest.warns(UserWarning, match="more than 20 clusters.*raise max_clusters"):
            assert ec.cluster(graph, "auto", max_clusters=20).n_clusters == 20
        assert ec.cluster(graph, "auto").n_clusters == 36


def test_cluster_each_finds_every_level_of_a_hierarchy():
    truth = np.arange(160) // 20
    adjacency = sum(
        20.0**level * (truth[:, None] >> 3 - level == truth >> 3 - level) for level in range(4)
    )
    results = ec.cluster_each(adjacency, [2, 4, 8])
    for result, shift in zip(results, [2, 1, 0], strict=True):
        assert np.array_equal(result.labels, truth >> shift)
    assert ec.cluster_each(adjacency, []) == []
    with pytest.raises(ValueError, match="counts must be several numbers"):
        ec.cluster_each(adjacency, 5)


def test_many_tiny_components():
    pairs = sparse.kron(sparse.eye_array(100_000), np.array([[0, 1], [1, 0]]))
    labels = ec.cluster(pairs, 3, "normalized").labels
    assert np.array_equal(labels[0::2], labels[1::2])
    assert set(labels) == {0, 1, 2}


def test_result_is_readable_and_can_be_stored():
    result = ec.cluster(nx.barbell_graph(5, 0), 2)
    assert "2 clusters of sizes [5, 5]" in repr(result)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n_clusters": 0}, "at least 1"),
        ({"n_clusters": 11}, "from 1 to the number of vertices, 10"),
        ({"n_clusters": "many"}, "must be an integer"),
        ({"method": "best"}, "method must be one of"),
        ({"regularization": -1}, "at least 0"),
        ({"regularization": np.nan}, "finite"),
        ({"regularization": "none"}, "a number or 'auto'"),
        ({"regularization": 1, "method": "unnormalized"}, "needs a normalized method"),
        ({"n_vectors": 11}, "n_vectors must be from 1"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        ec.cluster(nx.path_graph(10), **{"n_clusters": 2, **options})


def test_hundreds_of_small_groups_are_marked_and_take_no_cluster():
    graph = nx.grid_2d_graph(30, 30)
    graph = nx.convert_node_labels_to_integers(nx.disjoint_union_all([graph] * 8))
    graph.add_edges_from((900 * block, 900 * block + 900) for block in range(7))
    for speck in range(200):
        graph.add_edge(
            35 * speck, add_piece(graph, nx.complete_graph(3))[0], weight=1e-6 * (1 + speck)
        )
    result = ec.cluster(graph, 8)
    assert np.array_equal(np.flatnonzero(result.outliers), np.arange(7200, 7800))
    assert np.bincount(result.labels).min() > 400
