"""What the pictures hold."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from scipy.linalg import block_diag, eigvalsh
from scipy.spatial.distance import cdist, pdist

import eigencut as ec


@pytest.fixture
def ax():
    return Figure().add_subplot()


def cliques(sizes):
    matrix = block_diag(*[np.ones((size, size)) - np.eye(size) for size in sizes])
    for end in np.cumsum(sizes)[:-1]:
        matrix[end - 1, end] = matrix[end, end - 1] = 1
    return matrix


def test_sweep_marks_the_cut_and_the_bound(ax):
    cut = ec.spectral_cut(cliques([4, 6]), "expansion")
    curve, dot, bound = ec.plot.sweep(cut, ax).lines
    np.testing.assert_array_equal(curve.get_xydata(), np.c_[1:10, cut.profile])
    assert dot.get_xydata().tolist() == [[cut.profile.argmin() + 1, 1 / 4]]
    assert bound.get_ydata()[0] == cut.lower_bound


@pytest.mark.parametrize("direction", [1, -1])
def test_a_long_sweep_keeps_its_dip(ax, direction):
    n = 100_000
    weights = np.ones(n - 1)
    weights[12_344] = 1e-6
    graph = ec.Graph.from_edges(np.arange(n - 1), np.arange(1, n), weights)
    curve, dot = ec.plot.sweep(ec.sweep_cut(graph, direction * np.arange(n), "expansion"), ax).lines
    drawn = curve.get_xydata()
    dip = [12_345 if direction == 1 else n - 12_345, 1e-6 / 12_345]
    assert len(drawn) < 2000
    np.testing.assert_allclose([drawn[drawn[:, 1].argmin()], dot.get_xydata()[0]], [dip, dip])


def test_spectrum_names_its_gap(ax):
    def gap(*arguments):
        ax.clear()
        return ec.plot.spectrum(*arguments, ax=ax).get_legend().get_texts()[0].get_text()

    assert gap([0, 0.1, 0.2, 1, 1.1]) == "gap after 3: 0.8"
    assert gap([0, 0.1, 0.2, 1, 1.1], 2) == "gap after 2: 0.1"
    assert gap(ec.eigenpairs(cliques([5, 5, 5]), 6)).startswith("gap after 3:")
    assert gap(ec.cluster(cliques([5, 5, 5]), 2)).startswith("gap after 2:")


@pytest.mark.parametrize("regularization", [0, 0.3])
def test_a_clusterings_spectrum_goes_on_past_k(ax, regularization):
    matrix = cliques([6, 7, 8, 9])
    clustering = ec.cluster(matrix, 2, regularization=regularization)
    drawn = ec.plot.spectrum(clustering, ax=ax, graph=matrix).lines[0].get_ydata()
    degrees = np.diag(matrix.sum(axis=1) + regularization * matrix.sum(axis=1).mean())
    np.testing.assert_allclose(drawn, eigvalsh(degrees - matrix, degrees)[:12], atol=2e-3)
    np.testing.assert_allclose(drawn[:2], clustering.eigenvalues[:2], atol=2e-3)
    assert ax.get_legend().get_texts()[0].get_text().startswith("gap after 2:")


def test_thinning_keeps_outliers_and_small_groups(ax):
    points = np.random.default_rng(0).normal(size=(200_000, 2))
    points[5] = 40
    labels = np.where(np.arange(len(points)) == 9, "rare", "common")
    common, rare = ec.plot.points(points, labels, ax).lines
    assert len(common.get_xydata()) < 5000
    assert [40, 40] in common.get_xydata().tolist()
    assert (rare.get_label(), rare.get_xydata().tolist()) == ("rare", [points[9].tolist()])


def test_points_in_a_plane_keep_their_distances(ax):
    corners = np.array([[0, 0], [3, 0], [0, 4]])
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 2)))[0]
    drawn = ec.plot.points(corners @ axes.T + 7, ax=ax).lines[0].get_xydata()
    sides = np.linalg.norm(drawn - np.roll(drawn, 1, axis=0), axis=1)
    np.testing.assert_allclose(np.sort(sides), [3, 4, 5])


def radii_in_discs(clustering, ax):
    """For each cluster, how far its dots are from the middle of its disc."""
    ec.plot.embedding(clustering, ax)
    assert pdist([disc.center for disc in ax.patches]).min() > 2 * ax.patches[0].radius
    return [
        cdist(line.get_xydata(), [disc.center]).ravel() / disc.radius
        for line, disc in zip(ax.lines, ax.patches, strict=True)
    ]


@pytest.mark.parametrize("k", [2, 3, 6, 25])
def test_separate_clusters_are_tight_in_their_discs(ax, k):
    radii = radii_in_discs(ec.cluster(cliques(8 + np.arange(k)), k), ax)
    assert np.concatenate(radii).max() < 0.3


def test_clusters_of_a_random_graph_fill_their_discs(ax):
    radii = radii_in_discs(ec.cluster(nx.gnp_random_graph(300, 0.05, seed=0), 5), ax)
    assert min(map(np.median, radii)) > 0.45


def test_a_radius_is_the_ratio_of_the_distances_to_two_centres(ax):
    clustering = ec.cluster(nx.les_miserables_graph(), 6, "random_walk")
    clusters = [clustering.embedding[clustering.labels == label] for label in range(6)]
    centres = [rows.mean(axis=0) for rows in clusters]
    for label, drawn in enumerate(radii_in_discs(clustering, ax)):
        distances = cdist(clusters[label], centres)
        ratios = distances[:, label] / np.delete(distances, label, axis=1).min(axis=1)
        assert np.abs(drawn[:, None] - ratios).min(axis=1).max() < 1e-9
        assert drawn.max() == pytest.approx(ratios.max(), abs=0.05)


def test_outliers_are_counted_and_not_drawn(ax):
    clustering = ec.cluster(block_diag(cliques([30, 30]), np.zeros((2, 2))), 2)
    assert np.concatenate(radii_in_discs(clustering, ax)).max() < 0.3
    assert "2 outliers" in ax.get_xlabel()


def segments(edges):
    return {frozenset(map(tuple, segment.tolist())) for segment in edges.get_segments()}


@pytest.mark.parametrize("form", [dict, lambda places: pd.DataFrame(places).T])
def test_a_graph_shows_its_edges_clusters_and_cut(ax, form):
    network = nx.Graph(["ab", "bc", "ca", "cd", "de", "ef", "fd", "aa"])
    places = {name: (i, i * i) for i, name in enumerate("fedcba")}
    ec.plot.graph(network, ec.partition(network), ax, coordinates=form(places))
    uncut, cut = ax.collections

    def between(*edges):
        return {frozenset(places[end] for end in edge) for edge in edges}

    assert segments(uncut) == between("ab", "bc", "ca", "de", "ef", "fd")
    assert segments(cut) == between("cd")
    assert to_rgb(cut.get_color()[0]) == (0, 0, 0)
    for line, names in zip(ax.lines, ["abc", "def"], strict=True):
        assert set(map(tuple, line.get_xydata())) == {places[name] for name in names}
    assert {text.get_text(): text.xy for text in ax.texts} == places
    assert ax.get_xlabel().startswith("1 of 7 edges")


def share_with_nearest_alike(ax):
    """The share of dots whose nearest dot has the same colour."""
    dots = np.vstack([line.get_xydata() for line in ax.lines])
    colours = np.repeat(range(len(ax.lines)), [len(line.get_xdata()) for line in ax.lines])
    return np.mean(colours[cdist(dots, dots).argsort()[:, 1]] == colours)


def test_the_layout_parts_real_clusters_and_no_others(ax):
    planted = nx.planted_partition_graph(8, 40, 0.3, 0.01, seed=0)
    assert share_with_nearest_alike(ec.plot.graph(planted, np.arange(320) // 40, ax)) > 0.98
    ax.clear()
    random = nx.gnp_random_graph(320, 0.05, seed=0)
    assert share_with_nearest_alike(ec.plot.graph(random, np.arange(320) // 40, ax)) < 0.25


@pytest.mark.parametrize("unit", [1e-300, 1, 1e300])
def test_the_layout_unfolds_a_grid(ax, unit):
    grid = nx.grid_2d_graph(12, 20)
    ec.plot.graph(nx.to_numpy_array(grid) * unit, ax=ax, names=range(240))
    drawn = pdist([text.xy for text in ax.texts])
    assert np.corrcoef(drawn, pdist(list(grid)))[0, 1] > 0.95


def test_names_never_overlap_and_more_fit_in_a_larger_figure(ax):
    network = nx.les_miserables_graph()
    ec.plot.graph(network, ec.cluster(network, 5), ax)
    counts = []
    for inches in (3, 12):
        ax.figure.set_size_inches(inches, inches)
        ax.figure.draw_without_rendering()
        shown = {t.get_text(): t.get_window_extent() for t in ax.texts if t.get_visible()}
        assert "Valjean" in shown
        assert not any(a.overlaps(b) for a, b in combinations(shown.values(), 2))
        counts.append(len(shown))
    assert 5 < counts[0] < 40 < counts[1]


def test_a_large_graph_keeps_every_edge_of_a_small_cut(ax):
    n = 100_000
    ring = ec.Graph.from_edges(np.arange(n), (np.arange(n) + 1) % n)
    uncut, cut = ec.plot.graph(ring, np.arange(n) < 3, ax).collections
    assert (len(uncut.get_segments()), len(cut.get_segments()), len(ax.texts)) == (30_000, 2, 0)


@pytest.mark.parametrize(
    "matrix", [[[0]], [[5]], np.zeros((4, 4)), np.eye(2), cliques([2]), cliques([5])]
)
def test_the_smallest_graphs_can_be_drawn(ax, matrix):
    n = len(matrix)
    for k in {1, n}:
        clustering = ec.cluster(matrix, k)
        ax.clear()
        ec.plot.graph(matrix, clustering, ax).figure.draw_without_rendering()
        assert len({tuple(dot) for line in ax.lines for dot in line.get_xydata()}) == n
        ax.clear()
        assert len(ec.plot.embedding(clustering, ax).patches) == k
        assert all(np.isfinite(line.get_xydata()).all() for line in ax.lines)
        ax.clear()
        assert len(ec.plot.spectrum(clustering, ax=ax, graph=matrix).lines[0].get_xdata()) >= k


def test_adjacency_is_reordered(ax):
    matrix = cliques([3, 4])
    shuffle = np.array([3, 0, 4, 5, 1, 6, 2])
    image = ec.plot.adjacency(matrix[np.ix_(shuffle, shuffle)], shuffle >= 3, ax=ax).images[0]
    np.testing.assert_array_equal(image.get_array().filled(0), matrix)


def test_adjacency_takes_names(ax):
    graph = ec.Graph.from_edges(["b", "b"], ["a", "c"], [1, 2])
    image = ec.plot.adjacency(graph, {"c": 0, "b": 1, "a": 1}, ["a", "b", "c"], ax).images[0]
    np.testing.assert_array_equal(
        image.get_array().filled(0) * 2, [[0, 0, 2], [0, 0, 1], [2, 1, 0]]
    )


def test_a_large_path_in_spectral_order_is_a_band(ax):
    walk = np.random.default_rng(0).permutation(3000)
    image = ec.plot.adjacency(ec.Graph.from_edges(walk[:-1], walk[1:]), ax=ax).images[0]
    density = image.get_array().filled(0)
    assert len(density) < 1000
    assert np.triu(density, 2).sum() == 0
    assert density.sum() == 2 * 2999


def test_a_graph_without_edges_can_be_drawn(ax):
    image = ec.plot.adjacency(np.zeros((3, 3)), ax=ax).images[0]
    ax.figure.draw_without_rendering()
    assert image.get_array().count() == 0


def test_bad_arguments(ax):
    with pytest.raises(ValueError, match="labels must have shape"):
        ec.plot.points(np.eye(3), [0, 1], ax)
    with pytest.raises(ValueError, match="finite"):
        ec.plot.points([[0, np.nan]], ax=ax)
    with pytest.raises(ValueError, match="each position"):
        ec.plot.adjacency(cliques([3]), order=[0, 0, 1], ax=ax)
    with pytest.raises(ValueError, match="'z', which is not a vertex"):
        ec.plot.graph(cliques([3]), ax=ax, names=["z"])
    with pytest.raises(ValueError, match="collection of vertices"):
        ec.plot.graph(nx.path_graph("abc"), ax=ax, names="ab")
    with pytest.raises(ValueError, match=r"shape \(3, 2\)"):
        ec.plot.graph(cliques([3]), ax=ax, coordinates=np.eye(3))
    with pytest.raises(ValueError, match="3 vertices, but the clustering has 4"):
        ec.plot.spectrum(ec.cluster(cliques([4]), 1), ax=ax, graph=cliques([3]))
    with pytest.raises(ValueError, match="only with a Clustering"):
        ec.plot.spectrum([0, 1], ax=ax, graph=cliques([3]))


def test_any_text_can_be_a_label(ax):
    ec.plot.points(np.eye(3, 2), np.array(["_a", None, "$^^$"], object), ax)
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.get_legend().texts] == [r"\$^^\$", "None", "_a"]


def test_a_result_of_embed_serves_as_coordinates():
    network = nx.les_miserables_graph()
    embedding = ec.embed(network)
    reordered = nx.Graph(sorted(network.edges))
    places = dict(zip(embedding.names, embedding.coordinates, strict=True))
    for draw, plain in (
        (ec.plot.points, embedding.coordinates),
        (lambda x, ax: ec.plot.graph(reordered, ax=ax, coordinates=x), places),
    ):
        found, expected = (draw(x, ax=Figure().add_subplot()).lines[0] for x in (embedding, plain))
        np.testing.assert_array_equal(found.get_xydata(), expected.get_xydata())
    with pytest.raises(ValueError, match=r"use plot\.points"):
        ec.plot.embedding(embedding)
