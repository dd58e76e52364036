"""Coordinates that can be plotted."""

import networkx as nx
import numpy as np
import pytest
from scipy import linalg, stats
from sklearn.datasets import load_digits, make_blobs, make_swiss_roll
from sklearn.neighbors import KNeighborsClassifier

import eigencut as ec


def test_a_graph_without_clusters_keeps_its_plain_eigenvectors():
    adjacency = nx.to_numpy_array(nx.grid_2d_graph(13, 9))
    degrees = np.diag(adjacency.sum(axis=1))
    values, vectors = linalg.eigh(degrees - adjacency, degrees)
    found = ec.embed(adjacency, 3)
    np.testing.assert_allclose(found.eigenvalues, values[1:4])
    np.testing.assert_allclose(abs(found.coordinates), abs(vectors[:, 1:4]), atol=1e-5)


def test_a_roll_is_unrolled_in_spite_of_far_points():
    points, along = make_swiss_roll(1500, random_state=0)
    far = np.random.default_rng(0).normal(200, 1, (12, 3))
    rows = ec.SpectralEmbedding().fit_transform(np.vstack([points, far, [[-900, 0, 0]]]))
    assert abs(stats.spearmanr(rows[:1500, 0], along)[0]) > 0.99
    assert (rows[:1500].std(axis=0) > 0.15 * np.ptp(rows, axis=0)).all()


@pytest.mark.parametrize("n_groups", [2, 3, 12])
@pytest.mark.parametrize("options", [{}, {"gamma": 0}], ids=["linked", "disconnected"])
def test_separate_groups_neither_shrink_nor_overlap(n_groups, options):
    points, truth = make_blobs(100 * n_groups, 10, centers=n_groups, random_state=0)
    rows = ec.embed(ec.similarity_graph(points, **options)).coordinates
    for group in range(n_groups):
        assert (rows[truth == group].std(axis=0) > 0.01 * np.ptp(rows, axis=0)).all()
    assert KNeighborsClassifier(15).fit(rows, truth).score(rows, truth) == 1


def test_heavy_tails_do_not_crowd_the_rest_into_one_place():
    rows = ec.SpectralEmbedding().fit_transform(np.random.default_rng(0).standard_t(2, (1000, 5)))
    assert np.histogram2d(*rows.T, 20)[0].max() < 0.3 * len(rows)


def test_digits_do_not_crowd_into_one_place():
    rows = ec.SpectralEmbedding().fit_transform(load_digits().data)
    assert np.histogram2d(*rows.T, 20)[0].max() < 0.1 * len(rows)


@pytest.mark.parametrize(
    "graph",
    [nx.path_graph(3), nx.empty_graph(5), nx.complete_graph(6), nx.star_graph(9)],
    ids=["path", "empty", "complete", "star"],
)
def test_every_width_is_finite_on_tiny_graphs(graph):
    for width in range(1, len(graph)):
        frame = ec.embed(graph, width).to_frame().set_index("vertex")
        assert frame.shape == (len(graph), width)
        assert np.isfinite(frame).all(axis=None)
    with pytest.raises(ValueError, match="n_components must be from 1 to"):
        ec.embed(graph, len(graph))
