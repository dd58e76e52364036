"""The number of clusters, on generated inputs whose number is known."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, make_blobs, make_moons
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score
from test_cluster import add_piece, planted

import eigencut as ec

NOISE = {
    "gaussian": lambda rng, shape: rng.normal(size=shape),
    "stretched": lambda rng, shape: rng.normal(size=shape) / np.arange(1, shape[1] + 1),
    "box": lambda rng, shape: rng.random(shape),
    "skewed": lambda rng, shape: rng.exponential(size=shape),
}


def fit(points, **options):
    return ec.SpectralClustering("auto", **options).fit(points)


def texts(rng, topics, share, n_words=1500, length=60):
    """TF-IDF rows, of which `share` of the words come from the topic's own vocabulary."""
    common = 1 / np.arange(5, n_words + 5)
    own = np.array([rng.permutation(common) for _ in range(topics.max() + 1)])
    chances = ((1 - share) * common + share * own) / common.sum()
    return TfidfTransformer().fit_transform(rng.multinomial(length, chances[topics]))


def test_tables_without_structure_are_seldom_split():
    rng = np.random.default_rng(0)
    cases = list(itertools.product(NOISE.values(), [20, 60, 250, 1200], [2, 3, 6, 40]))
    split = [fit(noise(rng, (n, width))).n_clusters_ > 1 for noise, n, width in cases]
    assert np.mean(split) <= 0.05


@pytest.mark.parametrize(
    "graph",
    [
        nx.grid_2d_graph(40, 25),
        nx.path_graph(500),
        nx.cycle_graph(300),
        nx.complete_graph(40),
        nx.star_graph(200),
        nx.barabasi_albert_graph(1000, 3, seed=0),
        nx.random_regular_graph(3, 1000, seed=0),
    ],
    ids=["grid", "path", "cycle", "complete", "star", "preferential", "regular"],
)
def test_graphs_without_structure_are_one_cluster(graph):
    assert ec.cluster(graph, "auto").n_clusters == 1


def test_topics_are_told_from_random_words():
    rng = np.random.default_rng(0)
    topics = np.arange(900) % 3
    assert fit(texts(rng, topics, 0)).n_clusters_ == 1
    assert adjusted_rand_score(topics, fit(texts(rng, topics, 0.4)).labels_) > 0.95


def test_handwritten_digits():
    points, truth = load_digits(return_X_y=True)
    for labels in (fit(points).labels_, ec.cluster(ec.similarity_graph(points), "auto").labels):
        assert adjusted_mutual_info_score(truth, labels) > 0.8


@pytest.mark.parametrize("sizes", [[7, 7, 7], [2400, 300], [1500, 400, 150], [25] * 200])
@pytest.mark.parametrize("width", [2, 12])
def test_separate_blobs_of_any_number_and_sizes(sizes, width):
    places = np.array(np.unravel_index(range(len(sizes)), (15, 15))).T
    centers = np.pad(14.0 * places, [(0, 0), (0, width - 2)])
    points, truth = make_blobs(sizes, width, centers=centers, random_state=0)
    model = fit(points, scale=False)
    assert model.n_clusters_ == len(sizes)
    assert adjusted_rand_score(truth, model.labels_) > 0.99


@pytest.mark.parametrize(("side", "size"), [(6, 200), (9, 900)])
def test_touching_blobs(side, size):
    centers = 4.6 * np.array(list(itertools.product(range(side + 1), range(side))))
    points, truth = make_blobs(len(centers) * size, centers=centers, random_state=0)
    model = fit(points)
    assert model.n_clusters_ == len(centers)
    assert adjusted_rand_score(truth, model.labels_) > 0.85


def test_many_clusters_of_a_large_graph_are_found_on_a_coarser_one():
    centers = 9 * np.array(list(itertools.product(range(15), repeat=2)))
    points, truth = make_blobs(225 * 1000, centers=centers, random_state=0)
    result = ec.cluster(ec.similarity_graph(points), "auto")
    assert result.n_clusters == 225
    assert adjusted_rand_score(truth, result.labels) > 0.99


@pytest.mark.parametrize("mixing", [0.1, 0.4])
def test_communities_of_uneven_sizes_and_degrees(mixing):
    graph = nx.LFR_benchmark_graph(
        2000, 2.5, 1.5, mixing, 15, max_degree=50, min_community=60, max_community=250, seed=1
    )
    truth = [min(graph.nodes[vertex]["community"]) for vertex in graph]
    assert adjusted_mutual_info_score(truth, ec.cluster(graph, "auto").labels) > 0.75


def test_dense_blocks_that_barely_stand_out():
    graph, truth = planted([150] * 4, 0.5, 0.3)
    assert adjusted_rand_score(truth, ec.cluster(graph, "auto").labels) > 0.95


def test_alternatives_and_limits_reach_both_levels_of_a_hierarchy():
    centers = [[x + far, y] for far in (0, 200, 500) for x, y in ([0, 0], [7, 0], [0, 7])]
    points, truth = make_blobs(9 * 150, centers=centers, random_state=0)
    model = fit(points)
    assert model.n_clusters_ == 9
    assert 9 not in model.alternatives_
    assert len(model.alternatives_) == len(set(model.alternatives_)) > 0
    with pytest.warns(UserWarning, match="raise max_clusters"):
        assert adjusted_rand_score(truth // 3, fit(points, max_clusters=3).labels_) == 1
    assert fit(points, min_clusters=12).n_clusters_ >= 12
    assert ec.SpectralClustering(9).fit(points).alternatives_ == ()


@pytest.mark.parametrize("method", ["auto", "normalized"])
def test_min_clusters_splits_a_graph_without_structure(method):
    assert ec.cluster(nx.path_graph(200), "auto", method, min_clusters=3).n_clusters >= 3
    with pytest.raises(ValueError, match="max_clusters must be at least 3"):
        ec.cluster(nx.path_graph(200), "auto", method, max_clusters=2, min_clusters=3)
    with pytest.raises(ValueError, match="min_clusters must be from 1 to"):
        ec.cluster(nx.path_graph(200), "auto", method, min_clusters=201)


@pytest.mark.parametrize(
    "whisker",
    [nx.path_graph(12), nx.complete_graph(6), nx.lollipop_graph(5, 6), nx.star_graph(8)],
    ids=["chain", "clique", "lollipop", "star"],
)
@pytest.mark.parametrize("count", [1, 5, 30])
def test_whiskers_take_no_cluster(whisker, count):
    graph, truth = planted([200] * 3, 0.07, 0.004)
    for anchor in range(count):
        graph.add_edge(19 * anchor, add_piece(graph, whisker)[-1])
    for k in (3, "auto"):
        result = ec.cluster(graph, k)
        assert result.n_clusters == 3
        assert adjusted_rand_score(truth, result.labels[:600]) > 0.95


@pytest.mark.parametrize(("width", "small"), [(5, [60]), (10, [150]), (20, [50, 50])])
def test_small_blobs_beside_a_large_one(width, small):
    centers = np.vstack([np.zeros(width), 8 * np.eye(len(small), width)])
    points, truth = make_blobs([2000, *small], width, centers=centers, random_state=0)
    assert adjusted_rand_score(truth, fit(points).labels_) > 0.98


@pytest.mark.parametrize("sizes", [[1000, 50], [1000, 100, 40]])
def test_small_blocks_beside_a_large_one(sizes):
    chances = 0.001 + np.diag(20 / np.array(sizes))
    graph = nx.stochastic_block_model(sizes, chances, seed=0)
    truth = np.repeat(range(len(sizes)), sizes)
    assert adjusted_rand_score(truth, ec.cluster(graph, "auto").labels) > 0.98


def test_no_complete_graph_is_split():
    assert {ec.cluster(1 - np.eye(n), "auto").n_clusters for n in range(2, 60)} == {1}


@pytest.mark.parametrize("sizes", [[100, 5], [200, 5, 5, 5], [10, 10, 1], [50, 3]])
def test_as_many_cliques_as_clusters(sizes):
    graph = nx.disjoint_union_all(map(nx.complete_graph, sizes))
    result = ec.cluster(graph, len(sizes))
    assert np.bincount(result.labels).tolist() == sizes
    assert not result.outliers.any()


@pytest.mark.parametrize(("count", "size"), [(12, 5), (30, 5), (100, 8)])
def test_a_ring_of_cliques(count, size):
    labels = ec.cluster(nx.ring_of_cliques(count, size), "auto").labels
    assert np.array_equal(labels, np.repeat(range(count), size))


@pytest.mark.parametrize(("count", "size"), [(3, 5), (4, 5), (4, 6)])
def test_a_handful_of_points(count, size):
    points, truth = make_blobs([size] * count, centers=50 * np.eye(count), random_state=0)
    assert adjusted_rand_score(truth, fit(points).labels_) == 1


@pytest.mark.parametrize("copies", [8, 500])
@pytest.mark.parametrize("k", [2, "auto"])
def test_a_far_pile_of_copies_is_a_cluster(k, copies):
    points = np.vstack([np.random.default_rng(0).normal(size=(500, 2)), np.full((copies, 2), 50)])
    assert np.bincount(ec.SpectralClustering(k).fit_predict(points)).tolist() == [500, copies]


def test_nothing_but_piles_of_copies():
    assert np.bincount(fit(np.repeat(np.eye(3), 100, axis=0)).labels_).tolist() == [100] * 3


def test_a_far_group_counts_and_a_stray_point_is_marked():
    points, truth = make_moons(1000, noise=0.07, random_state=0)
    group = np.random.default_rng(0).normal([9, 9], 0.05, (15, 2))
    model = fit(np.vstack([points, group, [[-30, 5]]]))
    assert adjusted_rand_score([*truth, *[2] * 15], model.labels_[:-1]) == 1
    assert np.flatnonzero(model.outliers_).tolist() == [1015]


def test_small_components_are_marked():
    graph, truth = planted([100] * 3, 0.15, 0.005)
    adjacency = sparse.block_diag(
        [nx.to_scipy_sparse_array(graph), *[1 - np.eye(3)] * 60, np.zeros((9, 9))]
    )
    for k in (3, "auto"):
        result = ec.cluster(adjacency, k)
        assert np.array_equal(result.labels[:300], truth)
        assert np.array_equal(result.outliers, np.arange(489) >= 300)
        assert np.array_equal(result.to_frame()["outlier"], result.outliers)
    assert not ec.cluster(adjacency, 3, "normalized").outliers.any()


def test_a_lone_vertex_gets_a_cluster_before_a_clique_is_split():
    graph = nx.barbell_graph(12, 0)
    graph.add_node(24)
    assert ec.cluster(graph, 3).labels.tolist() == [0] * 12 + [1] * 12 + [2]
    assert ec.cluster(graph, 2).outliers.tolist() == [False] * 24 + [True]


@pytest.mark.parametrize("k", [2, 5, 12, "auto"])
def test_a_network_gives_communities_in_any_order(k):
    graph = nx.powerlaw_cluster_graph(1500, 2, 0.8, seed=0)
    for anchor in range(0, 1500, 25):
        graph.add_edge(anchor, add_piece(graph, nx.lollipop_graph(4, 1 + anchor % 3))[-1])
    adjacency = nx.to_scipy_sparse_array(graph)
    result = ec.cluster(adjacency, k)
    count = result.n_clusters
    peer = nx.community.greedy_modularity_communities(graph, cutoff=count, best_n=count)
    assert count > 1
    assert ec.score(adjacency, result).modularity > 0.9 * nx.community.modularity(graph, peer)
    order = np.random.default_rng(0).permutation(len(graph))
    shuffled = ec.cluster(adjacency[order][:, order], k).labels
    assert adjusted_rand_score(result.labels[order], shuffled) == 1
