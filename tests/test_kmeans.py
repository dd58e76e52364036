import itertools

import numpy as np
import pytest
from scipy import sparse

import eigencut as ec


def inertia(points, labels):
    return sum(
        ((points[labels == c] - points[labels == c].mean(0)) ** 2).sum() for c in set(labels)
    )


@pytest.mark.parametrize("seed", range(5))
def test_few_points_reach_the_optimum(seed):
    points = np.random.default_rng(seed).normal(size=(7, 2))
    optimum = min(
        inertia(points, np.array([0, *rest])) for rest in itertools.product(range(3), repeat=6)
    )
    assert ec.kmeans(points, 3, restarts=30).inertia == pytest.approx(optimum, rel=1e-5)


@pytest.mark.parametrize(("n", "dimension", "k"), [(65, 1, 3), (1000, 17, 9), (20_000, 5, 7)])
def test_centers_and_inertia_are_those_of_the_labels(n, dimension, k):
    points = np.random.default_rng(0).normal(size=(n, dimension))
    result = ec.kmeans(points, k)
    means = [points[result.labels == c].mean(0) for c in range(k)]
    assert result.centers == pytest.approx(np.array(means), abs=1e-5)
    assert result.inertia == pytest.approx(inertia(points, result.labels), rel=1e-5)
    nearest = ((points[:, None] - result.centers) ** 2).sum(2).argmin(1)
    assert np.mean(nearest == result.labels) > 0.99


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e9, 1), (0, 1e-200), (0, 1e100)])
def test_a_tiny_far_cluster_survives_sampling(offset, unit):
    truth = np.repeat([0, 1, 2], [30_000, 30_000, 3])
    points = np.array([[0, 0], [10, 0], [0, 900]])[truth] + np.random.default_rng(0).normal(
        0, 0.5, (len(truth), 2)
    )
    assert np.array_equal(ec.kmeans(points * unit + offset, 3).labels, truth)


@pytest.mark.parametrize("n", [5, 10_000])
def test_no_cluster_is_empty_among_equal_points(n):
    assert set(ec.kmeans(np.ones((n, 2)), 5).labels) == set(range(5))


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="row 1, column 0 is not finite"):
        ec.kmeans([[0, 0], [np.nan, 0]], 1)
    with pytest.raises(ValueError, match="from 1 to the number of points, 2"):
        ec.kmeans([[0], [1]], 3)
    with pytest.raises(ValueError, match="table of rows"):
        ec.kmeans([0, 1], 1)


def test_sparse_points_are_refused_by_name():
    with pytest.raises(ValueError, match="must be a dense array"):
        ec.kmeans(sparse.eye_array(4), 2)
