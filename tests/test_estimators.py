"""The estimators, against scikit-learn's own and its conformance suite."""

import pickle
import tracemalloc

import joblib
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import cluster, manifold
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import kneighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_html_repr
from sklearn.utils.estimator_checks import parametrize_with_checks

from eigencut import Graph, SpectralClustering, SpectralEmbedding, similarity_graph

STRIP = np.random.default_rng(0).random((120, 2)) * [5, 2]
BLOBS, BLOB_LABELS = make_blobs(
    [90, 40, 20], centers=[[9, 1], [1, 9], [9, 9]], cluster_std=0.6, random_state=0
)


def agree(labels, truth):
    return adjusted_rand_score(truth, labels) == 1


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def gaussian(x, y, width=1.0):
    return np.exp(-np.sum((x - y) ** 2) / width)


@parametrize_with_checks([SpectralClustering(), SpectralEmbedding()])
def test_conformance(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SpectralClustering, cluster.SpectralClustering),
        (SpectralEmbedding, manifold.SpectralEmbedding),
    ],
)
def test_every_parameter_is_taken_with_its_default(ours, theirs):
    defaults = ours().get_params()
    changed = {name for name, value in theirs().get_params().items() if defaults[name] != value}
    assert changed <= {"affinity", "gamma", "n_neighbors"}


SHARED_AFFINITIES = [
    ({"affinity": "rbf"}, STRIP),
    ({"affinity": "rbf", "gamma": 3.0}, sparse.csr_array(STRIP)),
    ({"affinity": "nearest_neighbors"}, STRIP),
    ({"affinity": "nearest_neighbors", "n_neighbors": 7}, STRIP),
    ({"affinity": "precomputed"}, rbf_kernel(STRIP) + np.diag(STRIP[:, 0])),
    ({"affinity": "precomputed"}, sparse.csr_array(rbf_kernel(STRIP).round(1))),
    ({"affinity": "precomputed_nearest_neighbors", "n_neighbors": 8}, cdist(STRIP, STRIP)),
    (
        {"affinity": "precomputed_nearest_neighbors", "n_neighbors": 8},
        kneighbors_graph(STRIP, 12, mode="distance"),
    ),
]


@pytest.mark.parametrize(
    ("options", "data"), [*SHARED_AFFINITIES, ({"affinity": rbf_kernel}, STRIP)]
)
def test_the_embedding_is_that_of_scikit_learn(options, data):
    theirs = manifold.SpectralEmbedding(3, random_state=0, **options).fit(data)
    ours = SpectralEmbedding(3, **options).fit(data)
    np.testing.assert_allclose(ours.embedding_, theirs.embedding_, atol=1e-6)


@pytest.mark.parametrize(
    ("options", "data"),
    [
        *SHARED_AFFINITIES,
        ({"affinity": "laplacian", "gamma": 0.5}, STRIP),
        ({"affinity": "poly", "degree": 2, "coef0": 3}, STRIP),
        ({"affinity": gaussian, "kernel_params": {"width": 2.0}}, STRIP[:30]),
    ],
)
def test_the_affinities_are_those_of_scikit_learn(options, data):
    theirs = cluster.SpectralClustering(2, assign_labels="cluster_qr", **options).fit(data)
    ours = SpectralClustering(2, **options).fit(data)
    np.testing.assert_allclose(
        dense(ours.affinity_matrix_), dense(theirs.affinity_matrix_), rtol=1e-9
    )


@pytest.mark.parametrize(
    ("affinity", "kernel", "gamma"),
    [("chi2", "chi2", 30), ("laplacian", "laplacian", 30), ("rbf", "rbf", 5), ("auto", "rbf", 5)],
)
def test_kernels_of_single_precision_rows_are_in_double(affinity, kernel, gamma):
    rows = STRIP.astype(np.float32)
    expected = pairwise_kernels(rows.astype(np.float64), metric=kernel, gamma=gamma)
    assert expected.min() < 1e-50
    single, double = (SpectralClustering(2, affinity=affinity, gamma=gamma) for _ in range(2))
    np.testing.assert_allclose(single.fit(rows).affinity_matrix_, expected, rtol=1e-11)
    double.fit(rows.astype(np.float64))
    new = rows[:9] + 0.1
    np.testing.assert_array_equal(single.transform(new), double.transform(new.astype(np.float64)))


def test_a_gamma_means_rbf():
    np.testing.assert_allclose(
        SpectralClustering(2, gamma=0.7).fit(STRIP).affinity_matrix_, rbf_kernel(STRIP, gamma=0.7)
    )


@pytest.mark.parametrize(
    "options",
    [
        {"assign_labels": "discretize"},
        {"assign_labels": "cluster_qr"},
        {"eigen_solver": "arpack", "eigen_tol": 0},
        {"eigen_solver": "lobpcg", "eigen_tol": 1e-4, "n_jobs": -2},
        {"eigen_solver": "amg", "random_state": np.random.RandomState(0), "n_init": 1},
    ],
)
def test_options_find_the_blobs(options):
    model = SpectralClustering(3, **options).fit(BLOBS)
    assert agree(model.labels_, BLOB_LABELS)
    assert model.n_clusters_ == 3


def test_an_automatic_count_respects_its_limit():
    with pytest.warns(UserWarning, match="raise max_clusters"):
        model = SpectralClustering("auto", max_clusters=2).fit(BLOBS)
    assert model.n_clusters_ == len(set(model.labels_)) <= 2


def test_n_components_sets_the_width_of_the_embedding():
    assert SpectralClustering(2, n_components=4).fit(STRIP).embedding_.shape == (120, 4)


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
@pytest.mark.parametrize(
    "data",
    [
        make_moons(500, noise=0.07, random_state=0),
        make_circles(500, noise=0.05, factor=0.4, random_state=0),
    ],
)
def test_shapes_are_found_in_any_units(data, unit):
    assert agree(SpectralClustering(2).fit_predict(data[0] * unit), data[1])


def test_spare_groups_go_with_their_nearest():
    points, group = make_blobs(300, centers=[[0, 0], [30, 0], [500, 0], [530, 0]], random_state=0)
    assert agree(SpectralClustering(2).fit_predict(points), group // 2)


def test_copies_stay_together():
    rng = np.random.default_rng(0)
    source = np.repeat(np.arange(len(STRIP)), rng.integers(1, 30, len(STRIP)))
    labels = SpectralClustering(7).fit_predict(STRIP[source])
    assert len(set(zip(source, labels, strict=True))) == len(STRIP)


KINDS_OF_ROWS = [
    ({}, lambda new, training: new),
    ({}, lambda new, training: sparse.csr_array(new)),
    ({"affinity": "nearest_neighbors"}, lambda new, training: new),
    ({"gamma": 0.5}, lambda new, training: new),
    ({"affinity": "laplacian", "gamma": 0.3}, lambda new, training: new),
    ({"affinity": "precomputed"}, lambda new, training: rbf_kernel(new, training, 0.03)),
    ({"affinity": "precomputed"}, lambda *both: sparse.csr_matrix(rbf_kernel(*both).round(3))),
    ({"affinity": "precomputed_nearest_neighbors"}, cdist),
]


@pytest.mark.parametrize(("options", "rows"), KINDS_OF_ROWS)
def test_new_rows_join_their_blob(options, rows):
    training, new = BLOBS[:110], BLOBS[110:]
    model = SpectralClustering(3, **options).fit(rows(training, training))
    model = pickle.loads(pickle.dumps(model))
    labels = model.predict(rows(new, training))
    assert agree(np.concatenate([model.labels_, labels]), BLOB_LABELS)
    np.testing.assert_array_equal(model.predict(rows(training, training)), model.labels_)
    closest = cdist(model.transform(rows(new, training)), model.embedding_).argmin(axis=1)
    np.testing.assert_array_equal(model.labels_[closest], labels)


@pytest.mark.parametrize(("options", "rows"), KINDS_OF_ROWS)
@pytest.mark.parametrize("method", ["fit_transform", "fit_predict"])
def test_the_caller_may_overwrite_the_input_and_the_result(options, rows, method):
    def state(model):
        new = rows(BLOBS[110:], BLOBS[:110])
        return [model.predict(new), model.transform(new), dense(model.affinity_matrix_)]

    untouched = SpectralClustering(3, **options).fit(rows(BLOBS[:110], BLOBS[:110]))
    model, given = SpectralClustering(3, **options), rows(BLOBS[:110], BLOBS[:110]).copy()
    getattr(model, method)(given)[:] = 0
    (given.data if sparse.issparse(given) else given)[:] = 1
    np.testing.assert_equal(state(model), state(untouched))


def test_precomputed_distances_are_not_kept():
    distances = cdist(STRIP, STRIP)
    model = SpectralClustering(2, affinity="precomputed_nearest_neighbors").fit(distances)
    assert len(pickle.dumps(model)) < distances.nbytes / 2


@pytest.mark.parametrize("estimator", [SpectralClustering, SpectralEmbedding])
def test_showing_an_estimator_does_not_build_its_affinities(estimator):
    n = 1000
    model = estimator(2, affinity="rbf").fit(np.random.default_rng(0).random((n, 2)))
    tracemalloc.start()
    try:
        page, names = estimator_html_repr(make_pipeline(model)), dir(model)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4 * n**2
    assert estimator.__name__ in page
    assert {"embedding_", "transform"} <= set(names)
    assert model.affinity_matrix_.shape == (n, n)


@pytest.mark.parametrize(
    ("n_jobs", "n_threads"), [(None, None), (3, 3), (-1, None), (-2, 5), (-6, 1), (-9, 1)]
)
def test_jobs_are_counted_as_joblib_does(monkeypatch, n_jobs, n_threads):
    asked = []

    def watched(*arguments, **options):
        asked.append(options["n_threads"])
        return similarity_graph(*arguments, **options)

    monkeypatch.setattr(joblib, "cpu_count", lambda: 6)
    monkeypatch.setattr("eigencut._estimators.embedding.similarity_graph", watched)
    SpectralEmbedding(n_jobs=n_jobs).fit(STRIP)
    assert asked == [n_threads]


@pytest.mark.parametrize("affinity", ["auto", "nearest_neighbors", "rbf", rbf_kernel])
def test_new_rows_are_embedded_in_order_along_a_curve(affinity):
    along = np.linspace(0, 6, 301)
    curve = np.column_stack([along, np.sin(along)])
    model = SpectralEmbedding(1, affinity=affinity).fit(curve[::2])
    known = model.embedding_[:, 0]
    between = (known[1:] + known[:-1]) / 2
    np.testing.assert_allclose(model.transform(curve[1::2])[:, 0], between, atol=0.03 * known.max())


def test_nystroms_formula_returns_the_training_rows():
    affinities = rbf_kernel(STRIP) - np.eye(len(STRIP))
    model = SpectralEmbedding(4, affinity="precomputed").fit(affinities)
    np.testing.assert_allclose(model.transform(affinities), model.embedding_, atol=1e-6)
    with pytest.raises(ValueError, match="row 1 has no affinity"):
        model.transform(affinities[:2] * [[1], [0]])
    with pytest.raises(ValueError, match="at least 0"):
        model.transform(-affinities)


def test_pipelines_searches_and_data_frames():
    frame = pd.DataFrame(BLOBS, columns=["x", "y"])
    pipeline = make_pipeline(StandardScaler(), SpectralClustering())
    grid = {"spectralclustering__n_clusters": [2, 3, 5]}
    search = GridSearchCV(pipeline, grid, scoring="adjusted_rand_score", cv=2, n_jobs=2)
    assert search.fit(frame, BLOB_LABELS).best_params_ == {"spectralclustering__n_clusters": 3}

    embedded = SpectralEmbedding().set_output(transform="pandas").fit_transform(frame)
    assert embedded.columns.tolist() == ["spectralembedding0", "spectralembedding1"]


def test_a_pickle_from_another_format_is_refused():
    state = SpectralEmbedding().fit(STRIP).__getstate__()
    with pytest.raises(ValueError, match="format version"):
        SpectralEmbedding().__setstate__({**state, "format_version": -1})


def test_an_asymmetric_affinity_is_averaged_with_a_warning():
    directed = kneighbors_graph(STRIP, 8)
    model = SpectralEmbedding(affinity="precomputed")
    expected = model.fit_transform((directed + directed.T) / 2)
    with pytest.warns(UserWarning, match="not symmetric"):
        np.testing.assert_array_equal(model.fit_transform(directed), expected)


def test_embedding_a_disconnected_graph_warns():
    with pytest.warns(UserWarning, match="not connected"):
        SpectralEmbedding(affinity="nearest_neighbors").fit(BLOBS)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"affinity": "knn"}, "affinity must be one of"),
        ({"affinity": "precomputed"}, "must be square"),
        ({"affinity": "precomputed_nearest_neighbors"}, "must be square"),
        ({"affinity": "additive_chi2"}, "negative"),
        ({"assign_labels": "qr"}, "assign_labels must be one of"),
        ({"eigen_solver": "eigh"}, "eigen_solver must be one of"),
        ({"eigen_tol": -1}, "eigen_tol must be"),
        ({"n_init": 0}, "n_init must be at least 1"),
        ({"n_jobs": 0}, "n_jobs must not be 0"),
        ({"n_neighbors": 0}, "n_neighbors must be at least 1"),
        ({"n_clusters": 121}, "n_clusters"),
        ({"gamma": -1.0}, "gamma must be"),
    ],
)
def test_bad_parameters(options, cause):
    with pytest.raises(ValueError, match=cause):
        SpectralClustering(**options).fit(STRIP)


@pytest.mark.parametrize("convert", [nx.Graph, Graph])
def test_a_graph_is_a_precomputed_affinity(convert):
    graph = convert(nx.barbell_graph(4, 0))
    labels = SpectralClustering(2, affinity="precomputed").fit_predict(graph)
    assert labels.tolist() == [0] * 4 + [1] * 4
    with pytest.raises(ValueError, match="affinity='precomputed'"):
        SpectralClustering(2).fit(graph)


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
def test_affinities_taken_as_points_get_a_warning(convert):
    with pytest.warns(UserWarning, match="affinity='precomputed'"):
        SpectralClustering(3).fit(convert(rbf_kernel(BLOBS)))


def test_more_clusters_than_distinct_rows_get_a_warning():
    with pytest.warns(UserWarning, match="fewer than 3 distinct rows"):
        SpectralClustering(3).fit(np.repeat([[0, 0], [1, 1]], 10, axis=0))


@pytest.mark.parametrize(("copies", "others", "k"), [(1000, 30, 8), (5000, 100, 12), (50, 12, 8)])
def test_a_heap_of_equal_rows_stays_together(copies, others, k):
    points = np.vstack([np.random.default_rng(0).random((others, 2)), np.full((copies, 2), 0.5)])
    model = SpectralClustering(k).fit(points)
    assert len(set(model.labels_[others:])) == 1
    assert list(dict.fromkeys(model.labels_)) == list(range(k))
    assert len(model.embedding_) == len(points)


def test_a_failed_fit_leaves_no_results():
    model = SpectralClustering(3).fit(BLOBS)
    with pytest.raises(ValueError, match="n_clusters"):
        model.set_params(n_clusters=1000).fit(STRIP)
    assert not hasattr(model, "labels_")
    with pytest.raises(NotFittedError):
        model.predict(STRIP)


@pytest.mark.parametrize("gamma", [-1, "auto", np.nan])
def test_gamma_is_checked_for_every_kernel(gamma):
    with pytest.raises(ValueError, match="gamma must be"):
        SpectralClustering(3, affinity="laplacian", gamma=gamma).fit(BLOBS)


@pytest.mark.parametrize("affinity", ["cosine", "linear", "poly", "laplacian"])
def test_named_kernels_take_no_memory_for_empty_columns(affinity):
    narrow = np.eye(3)[np.arange(30) % 3] + np.random.default_rng(0).random((30, 3)) / 10
    rows, columns = np.nonzero(narrow)
    wide = sparse.csr_array((narrow.ravel(), (rows, columns * 10**9)), shape=(30, 2**31 - 2))
    model = SpectralClustering(3, affinity=affinity).fit(wide)
    expected = SpectralClustering(3, affinity=affinity).fit(narrow)
    np.testing.assert_allclose(model.affinity_matrix_, expected.affinity_matrix_)
    assert model.predict(wide).tolist() == expected.predict(narrow).tolist()


def test_chi2_predicts_read_only_rows():
    rows = np.random.default_rng(0).random((30, 4))
    model = SpectralClustering(2, affinity="chi2").fit(rows)
    expected = model.predict(rows)
    rows.flags.writeable = False
    assert model.predict(rows).tolist() == expected.tolist()
