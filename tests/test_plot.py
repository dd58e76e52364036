"""What the pictures hold."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.linalg import block_diag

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


def test_embedding_puts_the_clusters_on_a_circle(ax):
    lines = ec.plot.embedding(ec.cluster(cliques([8] * 4), 4), ax).lines
    centres = [np.median(line.get_xydata(), axis=0) for line in lines]
    np.testing.assert_allclose(centres, [[1, 0], [0, 1], [-1, 0], [0, -1]], atol=0.2)


def test_adjacency_is_reordered(ax):
    matrix = cliques([3, 4])
    shuffle = np.array([3, 0, 4, 5, 1, 6, 2])
    image = ec.plot.adjacency(matrix[np.ix_(shuffle, shuffle)], shuffle >= 3, ax=ax).images[0]
    np.testing.assert_array_equal(image.get_array().filled(0), matrix)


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


def test_any_text_can_be_a_label(ax):
    ec.plot.points(np.eye(3, 2), np.array(["_a", None, "$^^$"], object), ax)
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.get_legend().texts] == [r"\$^^\$", "None", "_a"]
