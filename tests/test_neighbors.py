"""The neighbour searches, against brute force."""

import os
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from eigencut._similarity import nearest_neighbors, similarity_graph

METRICS = ["euclidean", "sqeuclidean", "manhattan", "cosine"]


def all_distances(queries, points, metric):
    return cdist(queries, points, "cityblock" if metric == "manhattan" else metric)


def assert_nearest(found, distances):
    indices, reported = found
    expected = np.sort(distances, axis=1)[:, : indices.shape[1]]
    np.testing.assert_allclose(reported, expected, rtol=1e-12, atol=1e-15)
    listed = np.take_along_axis(distances, indices, axis=1)
    np.testing.assert_allclose(listed, expected, rtol=1e-12, atol=1e-15)
    assert (np.diff(np.sort(indices, axis=1)) > 0).all()


def assert_exact(points, k=7, metric="euclidean", given=None):
    distances = all_distances(points, points, metric)
    np.fill_diagonal(distances, np.inf)
    found = nearest_neighbors(points if given is None else given, k, metric=metric, exact=True)
    assert found[0].shape == (len(points), min(k, len(points) - 1))
    assert_nearest(found, distances)


def sparse_rows(n, rng):
    points = rng.normal(size=(n, 120)) * (rng.random((n, 120)) < 0.04)
    points[np.arange(n), rng.integers(120, size=n)] = rng.normal(size=n)
    return points


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("dimension", [2, 3, 7, 30, 70])
def test_dense_rows(dimension, metric):
    rng = np.random.default_rng(dimension)
    points, queries = rng.normal(size=(901, dimension)), 2 * rng.normal(size=(61, dimension))
    assert_exact(points, metric=metric)
    found = nearest_neighbors(points, 5, queries, metric)
    assert_nearest(found, all_distances(queries, points, metric))


@pytest.mark.parametrize("metric", METRICS)
def test_sparse_rows(metric):
    rng = np.random.default_rng(0)
    points, queries = sparse_rows(300, rng), sparse_rows(20, rng)
    assert_exact(points, metric=metric, given=sparse.csr_array(points))
    found = nearest_neighbors(sparse.coo_array(points), 5, queries, metric)
    assert_nearest(found, all_distances(queries, points, metric))


def test_sparse_rows_may_be_unsorted_and_repeat_columns():
    values, columns = [1.0, 2.0, 3.0, 0.0, 4.0, -4.0, 1.0], [50, 3, 50, 7, 3, 3, 50]
    messy = sparse.csr_array((values, columns, [0, 3, 4, 7]), shape=(3, 60))
    assert_exact(messy.toarray(), given=messy)
    assert messy.indices.tolist() == columns


@pytest.mark.parametrize("dimension", [1, 2, 70])
@pytest.mark.parametrize("n", [1, 2, 8, 9, 17, 49, 130])
@pytest.mark.parametrize("k", [1, 100])
def test_few_points(n, dimension, k):
    assert_exact(np.random.default_rng(n).normal(size=(n, dimension)), k)


def test_a_tree_that_is_built_by_several_tasks():
    points = np.random.default_rng(0).normal(size=(9001, 2))
    indices, distances = nearest_neighbors(points, 5)
    expected = cdist(points[:200], points)
    np.fill_diagonal(expected, np.inf)
    assert_nearest((indices[:200], distances[:200]), expected)


@pytest.mark.parametrize("dimension", [2, 70])
def test_ties_and_copies(dimension):
    rng = np.random.default_rng(0)
    points = np.zeros((1300, dimension))
    points[1150:] = rng.integers(3, size=(150, dimension))
    assert_exact(points)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("form", ["tree", "blocks", "sparse"])
def test_groups_far_from_the_origin_and_from_each_other(form, metric):
    rng = np.random.default_rng(0)
    points = sparse_rows(400, rng) if form != "tree" else rng.normal(size=(400, 3))
    points[:, 0] += 1e9 * rng.integers(1, 4, size=400)
    assert_exact(
        points, metric=metric, given=sparse.csr_array(points) if form == "sparse" else None
    )


def with_far_groups(points, kind):
    """The points, changed so that groups lie far from any one centre for their spacing."""
    rng, changed, n = np.random.default_rng(1), points.copy(), len(points)
    if kind == "missing":
        changed[rng.random(n) < 0.4, 0] = 999999
    elif kind == "huge":
        changed[:, :2][rng.random((n, 2)) < 0.5] = 1e30
    elif kind == "mixed":
        changed[:, :2] += 1.7e12 + 1e10 * rng.integers(2, size=(n, 1))
        changed[rng.random(n) < 0.5, 2] = -1e30
    elif kind == "sorted":
        changed[:, 0] = 1.7e9 + 60 * np.arange(n)
    else:
        assert kind == "tight"
        changed[:, :3] += 1e9 * rng.normal(size=(3, 3))[rng.integers(3, size=n)]
    return changed


FAR_GROUPS = ["missing", "huge", "mixed", "sorted", "tight"]


def table_for(route, n):
    """Points that take this route, and the function that puts them in its form."""
    rng = np.random.default_rng(0)
    if route == "sparse":
        return sparse_rows(n, rng), sparse.csr_array
    return rng.normal(size=(n, 4 if route == "tree" else 70)), np.array


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("route", ["tree", "blocks", "sparse"])
@pytest.mark.parametrize("kind", FAR_GROUPS)
def test_large_groups_far_from_any_one_centre(kind, route, metric):
    plain, form = table_for(route, 1100)
    points, queries = np.split(with_far_groups(plain, kind), [1000])
    assert_exact(points, metric=metric, given=form(points))
    for known in (points, plain[:1000]):
        found = nearest_neighbors(form(known), 5, form(queries), metric)
        assert_nearest(found, all_distances(queries, known, metric))


@pytest.mark.parametrize("route", ["tree", "blocks", "sparse"])
@pytest.mark.parametrize("kind", FAR_GROUPS)
def test_pairs_within_a_radius_in_far_groups(kind, route):
    plain, form = table_for(route, 1000)
    points = np.round(4 * with_far_groups(plain, kind))
    distances = all_distances(points, points, "sqeuclidean")
    np.fill_diagonal(distances, np.inf)
    radius = np.sort(distances, axis=None)[5000]
    graph = similarity_graph(
        form(points), "radius", metric="sqeuclidean", gamma=0, radius=radius
    ).to_scipy()
    np.testing.assert_array_equal(graph.toarray(), distances <= radius)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_first_rows_win_a_tie_among_many(form):
    indices, _ = nearest_neighbors(form(np.eye(700)), 3)
    assert indices[:3].tolist() == [[1, 2, 3], [0, 2, 3], [0, 1, 3]]
    assert (indices[3:] == [0, 1, 2]).all()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("route", ["tree", "blocks", "sparse"])
@pytest.mark.parametrize("k", [128, 129, 400, 1200])
def test_many_neighbours(k, route, metric):
    points, form = table_for(route, 1003)
    points[:300] = np.round(points[:300])
    assert_exact(points, k, metric, form(points))
    found = nearest_neighbors(form(points), k, form(2 * points[-13:]), metric)
    assert_nearest(found, all_distances(2 * points[-13:], points, metric))


@pytest.mark.parametrize("metric", METRICS)
def test_sparse_rows_of_billions_of_columns(metric):
    rng = np.random.default_rng(0)
    narrow = sparse.csr_array(sparse_rows(300, rng))
    width = 2**31 - 1
    columns = np.append(np.sort(rng.choice(2**11 - 1, 119, replace=False)) << 20, width - 1)
    wide = sparse.csr_array((narrow.data, columns[narrow.indices], narrow.indptr), (300, width))
    points = narrow.toarray()
    assert_exact(points, metric=metric, given=wide)
    found = nearest_neighbors(wide[:10], 5, wide[10:], metric)
    assert_nearest(found, all_distances(points[10:], points[:10], metric))


@pytest.mark.parametrize("dimension", [2, 70])
@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_extreme_units(dimension, unit):
    points = np.random.default_rng(0).normal(size=(200, dimension))
    indices, distances = nearest_neighbors(points, 4)
    scaled = nearest_neighbors(points * unit, 4)
    np.testing.assert_array_equal(scaled[0], indices)
    np.testing.assert_allclose(scaled[1], distances * unit, rtol=1e-12)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_zero_row_is_at_a_right_angle_to_all_others(form):
    points = np.zeros((4, 40))
    points[2:, 0] = 1, -3
    _, distances = nearest_neighbors(form(points), 3, metric="cosine")
    np.testing.assert_allclose(distances, [[0, 1, 1], [0, 1, 1], [1, 1, 2], [1, 1, 2]])


@pytest.mark.parametrize(
    ("latent", "metric"), [(6, "euclidean"), (6, "manhattan"), (200, "cosine")]
)
def test_approximate_search_keeps_its_recall_on_any_thread_count(latent, metric):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(7200, latent)) @ rng.normal(size=(latent, 200))
    indices, distances = nearest_neighbors(points, 10, metric=metric, n_threads=1)
    again = nearest_neighbors(points, 10, metric=metric, n_threads=3)
    np.testing.assert_array_equal(again[0], indices)

    truth = all_distances(points[:300], points, metric)
    np.fill_diagonal(truth, np.inf)
    listed = np.take_along_axis(truth, indices[:300], axis=1)
    np.testing.assert_allclose(distances[:300], listed, rtol=1e-12)
    recall = np.mean(listed <= np.partition(truth, 9, axis=1)[:, 9:10])
    assert 0.95 <= recall < 1


@pytest.mark.parametrize(("kind", "k"), [*((kind, 10) for kind in FAR_GROUPS), ("missing", 300)])
def test_approximate_search_keeps_its_recall_in_far_groups(kind, k):
    rng = np.random.default_rng(0)
    points = with_far_groups(rng.normal(size=(7200, 6)) @ rng.normal(size=(6, 200)), kind)
    indices, distances = nearest_neighbors(points, k)
    truth = all_distances(points[:300], points, "euclidean")
    np.fill_diagonal(truth, np.inf)
    listed = np.take_along_axis(truth, indices[:300], axis=1)
    np.testing.assert_allclose(distances[:300], listed, rtol=1e-12)
    assert np.mean(listed <= np.partition(truth, k - 1, axis=1)[:, k - 1 : k]) >= 0.95


@pytest.mark.parametrize("isa", ["baseline", "avx2"])
def test_narrower_instruction_sets(isa):
    script = (
        "import test_neighbors as t\n"
        "for dimension in (3, 70):\n"
        "    for metric in ('euclidean', 'manhattan'):\n"
        "        t.test_dense_rows(dimension, metric)\n"
        "t.test_large_groups_far_from_any_one_centre('tight', 'blocks', 'euclidean')\n"
        "t.test_many_neighbours(400, 'tree', 'euclidean')"
    )
    path = os.pathsep.join([os.path.dirname(__file__), *sys.path])
    environment = {**os.environ, "EIGENCUT_ISA": isa, "PYTHONPATH": path}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)


def test_queries_must_match_the_points():
    with pytest.raises(ValueError, match="queries have 3 columns, and the points 2"):
        nearest_neighbors(np.eye(2), 1, np.eye(3))
