"""similarity_graph, against its definition."""

import re

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import eigencut as ec


def normal_points(n=150, dimension=3):
    return np.random.default_rng(n).normal(size=(n, dimension))


def blobs(centers, size=40):
    noise = np.random.default_rng(0).normal(size=(len(centers) * size, len(centers[0])))
    return np.repeat(centers, size, axis=0) + noise, np.repeat(np.arange(len(centers)), size)


def dense_graph(*args, **options):
    return ec.similarity_graph(*args, **options).to_scipy().toarray()


def expected_pattern(distances, kind, k, radius):
    others = distances + np.diag(np.full(len(distances), np.inf))
    near = others <= np.sort(others, axis=1)[:, k - 1 : k]
    return {
        "knn": near | near.T,
        "mutual_knn": near & near.T,
        "radius": others <= (radius or 0),
        "full": np.isfinite(others),
    }[kind]


@pytest.mark.parametrize("form", ["low", "high", "sparse"])
@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("kind", ["knn", "mutual_knn", "radius", "full"])
def test_edges_and_weights_follow_the_definition(kind, metric, form):
    points = normal_points(dimension=3 if form == "low" else 300)
    if form == "sparse":
        points *= np.abs(points) > 1.6
    distances = cdist(points, points, metric.replace("manhattan", "cityblock"))
    radius = 1.001 * np.quantile(distances, 0.1) if kind == "radius" else None
    gamma = 1 / distances.mean()
    given = sparse.csr_array(points) if form == "sparse" else points
    expected = np.exp(-gamma * distances) * expected_pattern(distances, kind, 6, radius)
    found = dense_graph(given, kind, 6, metric, gamma, radius)
    np.testing.assert_allclose(found, expected, rtol=1e-12)
    np.testing.assert_array_equal(found, found.T)


@pytest.mark.parametrize("kind", ["knn", "mutual_knn", "full"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(("n", "k"), [(150, 10), (900, 70), (900, 300)])
def test_local_scaling_follows_the_documented_formula(n, k, kind, metric):
    points = normal_points(n)
    distances = cdist(points, points, metric.replace("manhattan", "cityblock"))
    scales = np.sort(distances, axis=1)[:, max(10, k // 3)]
    is_mutual = expected_pattern(distances, "full" if kind == "full" else "mutual_knn", k, None)
    density = np.clip((np.sort(scales)[(n - 1) // 2] / scales) ** 3, 0.1, 1)
    weights = np.outer(density, density) * np.exp(-(distances**2) / np.outer(scales, scales))
    weights = np.maximum(weights * np.where(is_mutual, 1, 0.1), 1e-10)
    expected = weights * expected_pattern(distances, kind, k, None)
    np.testing.assert_allclose(dense_graph(points, kind, k, metric), expected, rtol=1e-12)


@pytest.mark.parametrize("kind", ["knn", "mutual_knn"])
@pytest.mark.parametrize("gamma", [0, 0.5])
def test_many_neighbours_with_a_gamma(gamma, kind):
    points = normal_points(900)
    distances = cdist(points, points)
    expected = np.exp(-gamma * distances) * expected_pattern(distances, kind, 200, None)
    np.testing.assert_allclose(dense_graph(points, kind, 200, gamma=gamma), expected, rtol=1e-12)


def test_the_radius_is_inclusive_and_joins_copies():
    points = [[0, 0, 0], [1, 1, 1], [0, 0, 0], [3, 3, 3]]
    found = dense_graph(points, "radius", radius=np.sqrt(3), gamma=0)
    np.testing.assert_array_equal(found, [[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 0]])
    assert ec.similarity_graph(points, "radius", radius=0).n_edges == 1
    assert ec.similarity_graph(points, "radius", radius=np.inf).n_edges == 6


def test_weights_that_underflow_are_no_edges():
    points, labels = blobs([[0, 0], [1000, 0]])
    graph = ec.similarity_graph(points, "full", metric="sqeuclidean", gamma=1)
    assert graph.n_edges == 2 * (40 * 39 // 2)
    np.testing.assert_array_equal(ec.connected_components(graph), labels)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("unit", [1e-300, 1e-3, 1e300])
def test_units_do_not_matter(unit, metric):
    points = normal_points()
    np.testing.assert_allclose(
        dense_graph(points * unit, metric=metric), dense_graph(points, metric=metric), rtol=1e-9
    )


def test_type_and_layout_do_not_matter():
    points = np.random.default_rng(0).integers(256, size=(200, 4))
    expected = dense_graph(points.astype(float))
    frozen = points.astype(float)
    frozen.flags.writeable = False
    strided = np.repeat(points.astype(np.float32), 2, axis=1)[:, ::2]
    forms = [points.astype(np.uint8), points.astype(">f8"), np.asfortranarray(points), strided]
    for form in [*forms, frozen, points.tolist(), sparse.csc_matrix(points)]:
        np.testing.assert_array_equal(dense_graph(form), expected)


@pytest.mark.parametrize("options", [{}, {"kind": "radius", "radius": 0.03}])
def test_thread_count_does_not_matter(options):
    points = np.round(blobs([[0, 0], [30, 0], [0, 50]], 7000)[0], 2)
    one, three = (ec.similarity_graph(points, n_threads=n, **options).to_scipy() for n in (1, 3))
    assert (one != three).nnz == 0


@pytest.mark.parametrize("dimension", [2, 80])
def test_components_are_joined_to_their_nearest_by_faint_edges(dimension):
    places = np.array([0, 100, 300, 380, 1000])
    points, labels = blobs(np.outer(places, np.eye(dimension)[0]))
    edges = sparse.triu(ec.similarity_graph(points).to_scipy(), format="coo")
    across = labels[edges.row] != labels[edges.col]
    pairs = sorted(zip(labels[edges.row[across]], labels[edges.col[across]], strict=True))
    assert pairs == [(0, 1), (1, 2), (2, 3), (3, 4)]
    assert edges.data[across].max() < 1e-4
    plain = ec.similarity_graph(points, gamma=0)
    np.testing.assert_array_equal(ec.connected_components(plain), labels)


def test_thousands_of_components_are_all_joined():
    assert (
        ec.connected_components(ec.similarity_graph(normal_points(9000), n_neighbors=1)).max() == 0
    )


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("kind", ["knn", "mutual_knn"])
def test_copies_share_the_neighbours_of_their_original(kind, form):
    points = normal_points()
    points[0, 0] = 0.0
    copies = np.repeat(points[:1], 30, axis=0)
    copies[:, 0] = -0.0
    found = dense_graph(form(np.vstack([points, copies])), kind)
    np.testing.assert_array_equal(found[:150, :150], dense_graph(points, kind))
    assert (found[150:, 0] == 1).all()
    shared = np.flatnonzero(found[150, 1:]) + 1
    assert len(shared) == 10 if kind == "knn" else len(shared) > 0
    assert (found[150:, shared] == found[0, shared]).all()


def test_copies_share_the_weights_of_many_neighbours():
    points = normal_points(400)
    found = dense_graph(np.vstack([points, points]), "mutual_knn", 100)
    expected = dense_graph(points, "mutual_knn", 100) + np.eye(400)
    np.testing.assert_array_equal(found[400:, :400], expected)


def test_multiples_are_copies_under_the_cosine():
    points = normal_points()
    multiples = np.outer(np.arange(1, 31) / 7, points[0])
    found = dense_graph(np.vstack([points, multiples]), metric="cosine")
    np.testing.assert_array_equal(found[:150, :150], dense_graph(points, metric="cosine"))


@pytest.mark.parametrize("kind", ["knn", "mutual_knn", "full"])
@pytest.mark.parametrize("n", [1, 2, 5])
def test_fewer_points_than_neighbours(n, kind):
    assert ec.similarity_graph(normal_points(n), kind).n_edges == n * (n - 1) // 2
    assert ec.connected_components(ec.similarity_graph(np.zeros((n, 2)), kind)).max() == 0


@pytest.mark.parametrize("kind", ["knn", "full"])
def test_a_gamma_that_breaks_the_graph_gets_a_better_one(kind):
    points = 10 * blobs([[0, 0], [9, 0], [0, 9]], 100)[0]
    with pytest.warns(UserWarning, match="falls into") as caught:
        ec.similarity_graph(points, kind, metric="sqeuclidean", gamma=1)
    better = float(re.search(r"try gamma=([^,]+),", str(caught[0].message))[1])
    weights = dense_graph(points, kind, metric="sqeuclidean", gamma=better)
    assert np.median(weights.max(axis=1)) > 0.5


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(("value", "name"), [(np.nan, "NaN"), (-np.inf, "infinite")])
def test_a_bad_coordinate_is_named(value, name, form):
    points = normal_points()
    points[17, 2] = value
    with pytest.raises(ValueError, match=f"row 17, column 2 is {name}"):
        ec.similarity_graph(form(points))


@pytest.mark.parametrize("gamma", [None, 1.0])
def test_a_coordinate_that_drowns_all_distances_is_refused(gamma):
    points = normal_points()
    points[0, 0] = 1e308
    with pytest.raises(ValueError, match="largest coordinate"):
        ec.similarity_graph(points, gamma=gamma)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"points": np.arange(5)}, "reshape"),
        ({"points": np.empty((0, 2))}, "at least one point"),
        ({"points": np.empty((2, 0))}, "coordinates must be at least 1"),
        ({"points": [[1j]]}, "real numbers"),
        ({"kind": "nearest"}, "kind must be one of"),
        ({"metric": "l2"}, "metric must be one of"),
        ({"n_neighbors": 0}, "n_neighbors must be at least 1"),
        ({"gamma": -1}, "gamma must be finite"),
        ({"gamma": np.nan}, "gamma must be finite"),
        ({"gamma": "auto"}, "gamma must be a number"),
        ({"kind": "radius"}, "needs a radius"),
        ({"radius": 1}, "only used by"),
        ({"kind": "radius", "radius": np.nan}, "radius must be at least 0"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(ValueError, match=cause):
        ec.similarity_graph(**{"points": np.eye(3), **options})


@pytest.mark.parametrize(("array", "value"), [("indices", 3), ("indices", -1), ("indptr", 9)])
@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_broken_sparse_arrays(layout, array, value):
    points = sparse.eye_array(3, format=layout)
    getattr(points, array)[1] = value
    with pytest.raises(ValueError, match=r"broken CSR|ind"):
        ec.similarity_graph(points)


@pytest.mark.parametrize("options", [{"kind": "full"}, {"kind": "radius", "radius": 100}])
def test_too_many_edges_are_refused(options):
    with pytest.raises(ec.LimitError):
        ec.similarity_graph(normal_points(60_000, 1), **options)


def test_too_many_columns_are_refused():
    with pytest.raises(ec.LimitError, match="4,294,967,296"):
        ec.similarity_graph(sparse.csr_array((3, 2**32)))


def test_the_progress_callback_can_interrupt():
    def interrupt(stage, fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ec.similarity_graph(normal_points(5000), progress=interrupt)
