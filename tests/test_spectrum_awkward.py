"""Uneven weights, light vertices, hubs and long paths."""

import numpy as np
import pytest
from differential import EPS, SOLVERS, check_spectrum, one_problem
from differential_large import Case, check_case, lattice, undirected
from scipy import linalg, sparse
from scipy.sparse.linalg import spsolve

import eigencut as ec

rng = np.random.default_rng


def path(n, weights=1.0):
    return undirected(np.arange(n - 1), np.arange(1, n), weights)


def path_values(n):
    return 4 * np.sin(np.pi * np.arange(n) / n / 2) ** 2


def with_hub(adjacency):
    spokes = np.ones((1, adjacency.shape[0]))
    return sparse.block_array([[adjacency, spokes.T], [spokes, None]], format="csr")


def random_edges(n, per_vertex, seed=0):
    others = np.concatenate([rng(seed + i).permutation(n) for i in range(per_vertex)])
    return np.tile(np.arange(n), per_vertex), others


@pytest.mark.parametrize(("n", "decades"), [(20_000, 12), (50_000, 16), (100_000, 6)])
def test_no_bound_is_above_the_cut_around_one_edge(n, decades):
    edges = random_edges(n, 3)
    adjacency = undirected(*edges, 10 ** -rng(1).uniform(0, decades, 3 * n))
    degrees, upper = adjacency.sum(1), sparse.triu(adjacency).tocoo()
    volumes = degrees[upper.row] + degrees[upper.col]
    cuts = volumes - 2 * upper.data
    best = (cuts / volumes + cuts / (degrees.sum() - volumes)).min() + 200 * EPS

    spectrum = ec.eigenpairs(adjacency, 2, "normalized", "multilevel")
    assert spectrum.solver == "multilevel"
    assert spectrum.values[1] <= best * (1 + 1e-6)
    assert ec.spectral_cut(adjacency, "normalized_cut", refine=False).lower_bound <= best
    assert ec.cluster(adjacency, 2, "normalized").lower_bound <= best


@pytest.mark.parametrize(
    "edges", [random_edges(30_000, 5), lattice(200, 150)], ids=["random", "grid"]
)
@pytest.mark.parametrize("spread", [2, 4])
def test_multigrid_takes_few_steps_on_uneven_weights(edges, spread):
    adjacency = undirected(*edges, rng(0).lognormal(0, spread, len(edges[0])))
    spectrum = ec.eigenpairs(adjacency, 10, "normalized", "multilevel")
    assert (spectrum.solver, spectrum.iterations < 40) == ("multilevel", True)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("lightness", [1e-8, 1e-30, 1e-200])
def test_the_entries_of_light_vertices_follow_from_the_heavy_ones(lightness, solver):
    """A single vertex, a fading chain, and a pair that holds a low eigenvector of its own."""
    n = 500
    sources, targets = lattice(25, 20)
    extra = [(7, n, 1), (300, n + 1, 1), (n + 1, n + 2, 1e-5), (n + 2, n + 3, 1e-10)]
    extra += [(480, n + 4, 1e-3), (n + 4, n + 5, 1)]
    first, second, weights = map(np.array, zip(*extra, strict=True))
    weights = np.r_[np.ones(len(sources)), lightness * weights]
    adjacency = undirected(np.r_[sources, first], np.r_[targets, second], weights)
    spectrum = ec.eigenpairs(adjacency, 5, "random_walk", solver)
    assert solver in ("auto", spectrum.solver)
    check_spectrum(adjacency.toarray(), spectrum, "random_walk")

    walk = (adjacency / adjacency.sum(1)[:, None]).tocsr()
    assert abs(spectrum.vectors[n + 4, 1]) > 0.1 / np.sqrt(lightness)
    for value, vector in zip(spectrum.values[2:], spectrum.vectors.T[2:], strict=True):
        inner = (1 - value) * sparse.eye_array(6) - walk[n:, n:]
        expected = spsolve(inner.tocsc(), walk[n:, :n] @ vector[:n])
        assert vector[n:] == pytest.approx(expected, abs=1e-3 * abs(vector[:n]).max())


def test_the_entries_of_a_whole_light_half_follow_too():
    n = 30_000
    sources, targets = random_edges(n, 4)
    is_light = np.maximum(sources, targets) >= n // 2
    ring = np.arange(n // 2)
    weights = np.r_[np.where(is_light, 1e-40, 1e-4), np.ones(len(ring))]
    adjacency = undirected(np.r_[sources, ring], np.r_[targets, np.roll(ring, 1)], weights)
    spectrum = ec.eigenpairs(adjacency, 3, "random_walk")
    vectors = spectrum.vectors
    stepped = adjacency @ vectors / adjacency.sum(1)[:, None]
    errors = abs(stepped - (1 - spectrum.values) * vectors)[n // 2 :]
    assert errors.max() < 1e-3 * abs(vectors[: n // 2]).max()


def test_an_outlier_under_a_gaussian_kernel_stays_with_its_neighbours():
    blobs = rng(0).normal(0, 0.5, (600, 2)) + np.repeat([[0, 0], [3, 0]], 300, axis=0)
    graph = ec.similarity_graph(np.r_[blobs, [[0, 9]]], "full", metric="sqeuclidean", gamma=1)
    labels = ec.cluster(graph, 2, "random_walk").labels
    assert np.bincount(labels).min() > 290
    assert labels[-1] == labels[0]


@pytest.mark.parametrize("weight", [1e3, 1e6, 1e9, 1e12])
@pytest.mark.parametrize("edges", [lattice(30, 40), random_edges(1200, 3)], ids=["grid", "random"])
def test_adjacency_values_beside_a_heavy_edge(edges, weight):
    weights = np.ones(len(edges[0]))
    weights[700] = weight
    adjacency = undirected(*edges, weights)
    truth = linalg.eigvalsh(adjacency.toarray())[:-5:-1]
    spectrum = ec.eigenpairs(adjacency, 4, "adjacency")
    assert spectrum.values == pytest.approx(truth, rel=1e-6, abs=100 * EPS * weight)


def crowded_cases():
    n = 20_000
    ring = undirected(np.arange(n), np.roll(np.arange(n), 1))
    waves = np.sort(4 * np.sin(np.pi * np.arange(1, n) / n) ** 2)
    yield "wheel", with_hub(ring), "unnormalized", np.r_[0, 1 + waves]
    yield "wheel", with_hub(ring), "normalized", np.r_[0, (1 + waves) / 3]
    yield "wheel", with_hub(ring), "adjacency", np.r_[1 + np.sqrt(1 + n), 2 - waves]

    for shape in (150, 130), (30, 27, 25):
        grid = undirected(*lattice(*shape))
        values = np.sort(sum(np.ix_(*map(path_values, shape))), axis=None)
        yield "lattice and hub", with_hub(grid), "unnormalized", np.r_[0, 1 + values[1:]]
        yield "lattice and hubs", with_hub(with_hub(grid)), "unnormalized", np.r_[0, 2 + values[1:]]

    spine, legs = 2000, 9
    feet = spine + np.arange(spine * legs)
    caterpillar = undirected(np.r_[1:spine, feet], np.r_[: spine - 1, feet % spine])
    along = 2 * np.cos(np.pi * np.arange(1, spine) / (spine + 1))
    yield "caterpillar", caterpillar, "adjacency", (along + np.sqrt(along**2 + 4 * legs)) / 2


@pytest.mark.parametrize("k", [2, 8])
@pytest.mark.parametrize("case", list(crowded_cases()), ids=lambda case: f"{case[0]}, {case[2]}")
def test_values_that_crowd_together_far_from_zero_take_few_steps(case, k):
    _, adjacency, matrix, truth = case
    spectrum = ec.eigenpairs(adjacency, k, matrix)
    assert spectrum.values == pytest.approx(truth[:k], rel=1e-6)
    assert (spectrum.solver, spectrum.iterations < 50) == ("multilevel", True)


def test_a_value_below_the_crowd_does_not_hold_it_up():
    """A wheel with every seventh spoke, and a few leaves that hold an eigenvector."""
    n = 42_000
    rim, spokes, leaves = np.arange(n), np.arange(0, n, 7), n + 1 + np.arange(3)
    sources = np.r_[rim, spokes, leaves]
    targets = np.r_[np.roll(rim, 1), np.full(len(spokes), n), np.full(3, 3)]
    case = Case("wheel", undirected(sources, targets), "unnormalized", factors_cheaply=True)
    spectrum = ec.eigenpairs(case.adjacency, 10)
    assert (spectrum.solver, spectrum.iterations < 80) == ("multilevel", True)
    check_case(case, spectrum, 1e-6, rng(0))


def test_the_values_of_a_weighted_star_lie_between_its_weights():
    weights = np.sort(rng(0).uniform(1, 2, 30_000))
    star = undirected(np.zeros(30_000, int), np.arange(1, 30_001), weights)
    spectrum = ec.eigenpairs(star, 6)
    assert (spectrum.solver, spectrum.iterations < 60) == ("multilevel", True)
    # Between two weights, 1 + sum of w / (w - value) rises through 0 at the eigenvalue.
    for j, value in enumerate(spectrum.values[1:]):
        low, high = value * (1 - 1e-6), value * (1 + 1e-6)
        assert high > weights[j]
        assert low < weights[j + 1]
        assert low <= weights[j] or 1 + (weights / (weights - low)).sum() < 0
        assert high >= weights[j + 1] or 1 + (weights / (weights - high)).sum() > 0


def test_a_star_has_zeros_after_its_first_adjacency_value():
    n = 30_000
    star = undirected(np.zeros(n, int), np.arange(1, n + 1))
    values = ec.eigenpairs(star, 4, "adjacency").values
    assert values == pytest.approx([np.sqrt(n), 0, 0, 0], rel=1e-6, abs=100 * EPS * np.sqrt(n))


@pytest.mark.parametrize(("few", "many"), [(7, 700), (3, 3000), (20, 5000)])
def test_a_complete_bipartite_graph_has_zeros_after_its_first_value(few, many):
    links = np.ones((few, many))
    graph = sparse.block_array([[None, links], [links.T, None]], format="csr")
    for matrix, first in ("adjacency", np.sqrt(few * many)), ("transition", 1):
        values = ec.eigenpairs(graph, 3, matrix).values
        assert values == pytest.approx([first, 0, 0], rel=1e-6, abs=100 * EPS * first)


def test_the_rounding_of_a_hubs_degree_does_not_reach_the_adjacency_values():
    few, many = rng(0).uniform(0.1, 1, 3), rng(1).uniform(0.1, 1, 12_000)
    links = np.outer(few, many)
    graph = sparse.block_array([[None, links], [links.T, None]], format="csr")
    first = np.linalg.norm(few) * np.linalg.norm(many)
    values = ec.eigenpairs(graph, 6, "adjacency").values
    assert values == pytest.approx([first, 0, 0, 0, 0, 0], rel=1e-6, abs=100 * EPS * first)


def test_light_leaves_on_an_expander_crowd_its_lowest_values():
    n, n_leaves = 2500, 100
    sources, targets = random_edges(n, 5)
    leaves = np.arange(n_leaves)
    weights = np.r_[np.ones(len(sources)), np.full(n_leaves, 1e-3)]
    adjacency = undirected(np.r_[sources, leaves], np.r_[targets, n + leaves], weights)
    spectrum = ec.eigenpairs(adjacency, 3)
    assert spectrum.solver == "multilevel"
    laplacian = np.diag(adjacency.sum(1)) - adjacency.toarray()
    truth = linalg.eigvalsh(laplacian, subset_by_index=[1, 2])
    assert spectrum.values[1:] == pytest.approx(truth, rel=1e-6)


def test_copies_of_an_uneven_heavy_star_crowd_the_top_of_the_adjacency_spectrum():
    first = undirected(*random_edges(150, 2), np.r_[3e5, np.ones(149), 1e5, np.ones(149)])
    second = undirected(*random_edges(200, 3, seed=5))
    truth = np.add.outer(*(linalg.eigvalsh(factor.toarray()) for factor in (first, second)))
    spectrum = ec.eigenpairs(sparse.kronsum(first, second), 5, "adjacency", tol=1e-9)
    assert spectrum.values == pytest.approx(np.sort(truth, axis=None)[:-6:-1], rel=1e-9)
    assert spectrum.solver == "multilevel"


def gaussian_kernel(places):
    kernel = np.exp(-(np.subtract.outer(places, places) ** 2.0))
    return kernel - np.eye(len(places))


def test_light_vertices_whose_own_eigenvalue_is_a_wanted_one():
    for seed in range(300):
        adjacency = gaussian_kernel(rng(seed).integers(0, 25, 5))
        stiffness, masses = one_problem(adjacency, "random_walk")
        truth = linalg.eigvalsh(stiffness / np.sqrt(masses) / np.sqrt(masses)[:, None])
        spectrum = ec.eigenpairs(adjacency, 5, "random_walk")
        assert spectrum.values == pytest.approx(truth, rel=1e-6, abs=200 * EPS)


def test_a_small_graph_that_iterations_are_slow_on_goes_to_the_dense_solver():
    adjacency = gaussian_kernel(rng(0).normal(size=400))
    spectrum = ec.eigenpairs(adjacency, 20, "random_walk")
    assert spectrum.solver == "dense"
    check_spectrum(adjacency, spectrum, "random_walk")


def distances_reversed(n):
    places = np.sort(rng(3).normal(size=n))
    distances = abs(np.subtract.outer(places, places))
    return sparse.csr_array((distances.max() - distances) * (1 - np.eye(n)))


def band(n, width):
    upper = sparse.diags_array([1.0] * width, offsets=range(1, width + 1), shape=(n, n))
    return (upper + upper.T).tocsr()


@pytest.mark.parametrize("matrix", ["unnormalized", "normalized"])
@pytest.mark.parametrize(
    "make",
    [
        lambda: path(300_000),
        lambda: path(50_000, rng(0).lognormal(0, 1, 49_999)),
        lambda: band(50_000, 5),
        lambda: band(3000, 60),
    ],
    ids=["path", "weighted path", "narrow band", "wide band"],
)
def test_long_paths_and_bands_are_put_in_their_exact_order(make, matrix):
    adjacency = make()
    shuffle = rng(1).permutation(adjacency.shape[0])
    steps = np.diff(shuffle[ec.spectral_ordering(adjacency[shuffle][:, shuffle], matrix)])
    assert set(steps) in ({1}, {-1})


def test_points_on_a_line_are_put_in_their_exact_order():
    assert set(np.diff(ec.spectral_ordering(distances_reversed(1000)))) in ({1}, {-1})


def test_a_large_dense_problem_matches_lapack_and_can_be_cancelled():
    weights = np.triu(rng(0).lognormal(0, 2, (400, 400)), 1)
    spectrum = ec.eigenpairs(weights + weights.T, 400, solver="dense")
    assert spectrum.solver == "dense"
    check_spectrum(weights + weights.T, spectrum, "unnormalized", 1e-12)

    reports = []

    def cancel_at_the_third(stage, fraction):
        reports.append(stage)
        return 1 / (3 - len(reports))

    with pytest.raises(ZeroDivisionError):
        ec.eigenpairs(path(3000), 5, solver="dense", progress=cancel_at_the_third)
