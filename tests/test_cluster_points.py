"""What clustering does with the points themselves: scales, metrics, distances and copies."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, load_wine, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph, radius_neighbors_graph

import eigencut as ec

POINTS, TRUTH = make_blobs(240, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)


def weights(*arguments, **options):
    return ec.similarity_graph(*arguments, **options).to_scipy().toarray()


def test_a_table_that_one_column_would_decide_is_standardised():
    points, truth = load_wine(return_X_y=True)
    graph = ec.similarity_graph(points)
    np.testing.assert_allclose(graph.column_scales, points.std(axis=0))
    np.testing.assert_allclose(graph.to_scipy().toarray(), weights(points / points.std(axis=0)))
    assert "standardised" in repr(pickle.loads(pickle.dumps(graph)))
    model = ec.SpectralClustering(3).fit(points)
    np.testing.assert_allclose(model.scale_, points.std(axis=0))
    assert adjusted_rand_score(truth, model.labels_) > 0.8
    assert np.mean(model.predict(points * 1.001) == model.labels_) > 0.99
    np.testing.assert_array_equal(model.predict(sparse.csr_matrix(points)), model.labels_)


@pytest.mark.parametrize(
    "options",
    [{"scale": False}, {"gamma": 0}, {"kind": "radius", "radius": 50}, {"metric": "cosine"}],
)
def test_a_table_keeps_the_units_that_were_asked_for(options):
    assert ec.similarity_graph(load_wine().data, **options).column_scales is None


def test_named_affinities_are_scaled_only_on_request():
    points = load_wine().data
    assert ec.SpectralClustering(3, affinity="nearest_neighbors").fit(points).scale_ is None
    asked = ec.SpectralClustering(3, gamma=0.1, scale=True).fit(points)
    by_hand = ec.SpectralClustering(3, gamma=0.1).fit(points / points.std(axis=0))
    np.testing.assert_allclose(asked.affinity_matrix_, by_hand.affinity_matrix_)
    np.testing.assert_array_equal(asked.predict(points), asked.labels_)


def test_two_wide_columns_are_standardised_unless_they_are_a_shape_among_noise():
    points, truth = load_breast_cancer(return_X_y=True)
    assert adjusted_rand_score(truth, ec.SpectralClustering(2).fit_predict(points)) > 0.7
    noise = np.random.default_rng(0).normal(0, 0.01, (240, 20))
    assert ec.similarity_graph(np.hstack([POINTS, noise])).column_scales is None


def test_rounding_may_make_a_distance_slightly_negative():
    rows = (np.eye(3)[TRUTH] + np.random.default_rng(0).normal(0, 0.1, (240, 3))).astype("f4")
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    distances = 1 - rows @ rows.T
    assert distances.min() < 0
    labels = ec.SpectralClustering(3, metric="precomputed").fit_predict(distances)
    assert adjusted_rand_score(TRUTH, labels) == 1


def test_a_gap_is_no_reason_to_standardise():
    points = make_blobs(400, 6, centers=np.outer([0, 1, 2], [90, 0, 0, 0, 0, 0]), random_state=0)[0]
    assert ec.similarity_graph(points).column_scales is None


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_scaling_takes_constant_columns_and_any_units(unit):
    points = np.column_stack([POINTS * [1, 1e4], np.full(240, 0.1)])
    expected = weights(POINTS / POINTS.std(axis=0))
    np.testing.assert_allclose(weights(points * unit), expected, rtol=1e-8)


@pytest.mark.parametrize("n", [600, 6000])
@pytest.mark.parametrize("width", [6, 100])
def test_a_learned_metric_parts_flat_clusters_better(n, width):
    rng = np.random.default_rng(0)
    truth = np.arange(n) % 3
    points = rng.normal(size=(n, 6)) * [0.17, 1, 1, 1, 1, 1] + np.outer(truth, [1, 2.2, 0, 0, 0, 0])
    points = points @ np.linalg.qr(rng.normal(size=(width, 6)))[0].T
    plain = adjusted_rand_score(truth, ec.cluster(ec.similarity_graph(points), 3).labels)
    learned = adjusted_rand_score(truth, ec.SpectralClustering(3).fit_predict(points))
    assert learned > max(plain, 0.9)


def test_the_learned_metric_does_not_depend_on_threads_or_units():
    points = make_blobs(3500, 70, centers=5, cluster_std=9, random_state=0)[0]
    one = ec.SpectralClustering(5, n_jobs=1).fit(points)
    np.testing.assert_array_equal(
        ec.SpectralClustering(5, n_jobs=3).fit(points).embedding_, one.embedding_
    )
    for unit in (1e-200, 1e200):
        labels = ec.SpectralClustering(5).fit_predict(points * unit)
        assert adjusted_rand_score(one.labels_, labels) > 0.99


@pytest.mark.parametrize(
    "options",
    [{}, {"kind": "mutual_knn"}, {"kind": "full"}, {"kind": "radius", "radius": 2}, {"gamma": 0.5}],
)
def test_precomputed_distances_give_the_graph_of_their_points(options):
    points = np.vstack([POINTS, POINTS[:5]])
    given = weights(cdist(points, points), n_neighbors=8, metric="precomputed", **options)
    expected = weights(points, n_neighbors=8, **options)
    # The faint edges between pieces may have other ends.
    np.testing.assert_allclose(given, expected, rtol=1e-10, atol=1.1e-5)


def test_lists_of_neighbours_may_be_short_uneven_or_hold_the_point_itself():
    expected = weights(POINTS, n_neighbors=8, gamma=1)
    for own in (False, True):
        lists = kneighbors_graph(POINTS, 8 + own, mode="distance", include_self=own)
        np.testing.assert_allclose(weights(lists, metric="precomputed", gamma=1), expected)
    uneven = radius_neighbors_graph(POINTS, 1.2, mode="distance")
    model = ec.SpectralClustering(3, metric="precomputed").fit(uneven)
    assert adjusted_rand_score(TRUTH[~model.outliers_], model.labels_[~model.outliers_]) == 1
    assert model.outliers_[np.diff(uneven.indptr) == 0].all()


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "sqeuclidean", "precomputed"])
def test_estimators_fit_and_predict_in_their_metric(metric):
    rng = np.random.default_rng(0)
    points = np.eye(3)[TRUTH] + rng.normal(0, 0.1, (240, 3))
    if metric == "cosine":
        points *= 10 ** rng.uniform(-2, 2, (240, 1))
    rows = cdist(points, points[:200]) if metric == "precomputed" else points
    model = ec.SpectralClustering("auto", metric=metric).fit(rows[:200])
    assert adjusted_rand_score(TRUTH, [*model.labels_, *model.predict(rows[200:])]) == 1
    embedding = ec.SpectralEmbedding(metric=metric).fit(rows[:200])
    np.testing.assert_allclose(embedding.transform(rows[:200]), embedding.embedding_)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (POINTS, {"metric": "precomputed"}, "must be square|negative"),
        (np.exp(-cdist(POINTS, POINTS)), {"metric": "precomputed"}, "to itself is 1, not 0"),
        (-cdist(POINTS, POINTS), {"metric": "precomputed"}, "row 0, column 1 is negative"),
        (POINTS, {"metric": "cosine", "affinity": "rbf"}, "not used with this affinity"),
        (POINTS, {"metric": "l2"}, "metric must be one of"),
        (POINTS, {"scale": "yes"}, "scale must be True, False or 'auto'"),
        (sparse.csr_array(POINTS), {"scale": True}, "only a dense table"),
        (np.corrcoef(POINTS @ [[1, 0, 1], [0, 1, 3]]), {"affinity": "precomputed"}, "to 0, or"),
    ],
)
def test_mistakes_are_named(data, options, cause):
    with pytest.raises(ValueError, match=cause):
        ec.SpectralClustering(3, **options).fit(data)


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cosine"])
def test_distances_given_as_similarities_get_a_warning(metric):
    distances = cdist(POINTS, POINTS, metric)
    with pytest.warns(UserWarning, match="look like distances"):
        ec.cluster(distances, 3)
    ec.cluster(distances.max() - distances, 3)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_copies_stay_together_in_a_stored_graph_too(form):
    points = np.vstack([POINTS[:40], np.repeat(POINTS[:3], 500, axis=0)])
    graph = pickle.loads(pickle.dumps(ec.similarity_graph(form(points))))
    labels = ec.cluster(graph, 9).labels
    np.testing.assert_array_equal(labels[40:], np.repeat(labels[:3], 500))


@pytest.mark.parametrize("jitter", [1e-12, 1e-6, 1e-2])
@pytest.mark.parametrize("copies", [4, 15])
def test_near_copies_do_not_hide_a_wide_gap(copies, jitter):
    rng = np.random.default_rng(0)
    points = POINTS[:90] * 1.0 + np.outer(TRUTH[:90] == 0, [-12, -12])
    near = points.repeat(copies, axis=0) + rng.normal(0, jitter, (90 * copies, 2))
    labels = ec.SpectralClustering(2).fit_predict(near)
    assert adjusted_rand_score((TRUTH[:90] == 0).repeat(copies), labels) == 1


@pytest.mark.parametrize("extreme", [65535, -9999, 1e30])
def test_a_few_extreme_pixels_do_not_spoil_an_image(extreme):
    rng = np.random.default_rng(0)
    is_inside = np.hypot(*(np.indices((70, 90)) - 35)) < 20
    image = 100 + 40 * is_inside + rng.normal(size=is_inside.shape)
    image.flat[rng.choice(image.size, 25)] = extreme
    labels = ec.cluster(ec.grid_graph(image), 2).labels
    assert adjusted_rand_score(is_inside.ravel(), labels) > 0.98
