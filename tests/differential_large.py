"""Seeded graphs of 20,000 to 200,000 vertices, on which every blocked and threaded path runs.

No dense solver reaches them, so the truth comes from elsewhere:

- The spectrum of a graph product follows from those of its small factors.
- Where a factorisation is cheap, the signs of its pivots count the eigenvalues below a value.
- Equal branches on one vertex plant eigenvalues that a small matrix gives.
- No Ritz value of any trial vectors may be lower than the eigenvalue of its rank.

The tests run a slice. For a long run: python tests/differential_large.py FIRST_SEED COUNT
"""

import sys
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from differential import EPS, MATRICES
from scipy import linalg, sparse, spatial
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

import eigencut as ec


def undirected(sources, targets, weights=1.0, n=None):
    n = n or int(max(np.max(sources), np.max(targets))) + 1
    low, high = np.minimum(sources, targets), np.maximum(sources, targets)
    _, first = np.unique(low.astype(np.int64) * n + high, return_index=True)
    first = first[low[first] != high[first]]
    weights = np.broadcast_to(weights, low.shape)[first].astype(float)
    upper = sparse.csr_array((weights, (low[first], high[first])), shape=(n, n))
    return (upper + upper.T).tocsr()


def expander(rng, n):
    order, degree = rng.permutation(n), rng.integers(2, 6)
    others = rng.integers(n, size=(degree - 1) * n)
    return np.r_[order, np.tile(np.arange(n), degree - 1)], np.r_[np.roll(order, 1), others]


def power_law(rng, n):
    later = np.tile(np.arange(1, n), rng.integers(2, 5))
    return later, (later * rng.random(len(later)) ** rng.uniform(2, 4)).astype(int)


def lattice(*shape):
    at = np.arange(np.prod(shape)).reshape(shape)
    turned = [np.moveaxis(at, axis, 0) for axis in range(len(shape))]
    return np.hstack([[a[1:].ravel(), a[:-1].ravel()] for a in turned])


def grid(rng, n):
    rows = int(rng.choice([3, 20, np.sqrt(n) * rng.uniform(0.6, 1), np.sqrt(n)]))
    return lattice(rows, n // rows)


def triangles(rng, n):
    corners = spatial.Delaunay(rng.random((n, 2))).simplices
    return corners.ravel(), np.roll(corners, 1, axis=1).ravel()


def solid(rng, n):
    side = int(np.cbrt(n))
    return lattice(side, side + rng.integers(3), side + rng.integers(3))


def tree(rng, n):
    later = np.arange(1, n)
    return later, (later * rng.random(n - 1) ** rng.choice([0.001, 1, 4])).astype(int)


def caterpillar(rng, n):
    spine = n // rng.choice([1, 3, 10, 100])
    return np.arange(1, n), np.r_[np.arange(spine - 1), np.arange(n - spine) % spine]


def star(rng, n):
    return np.arange(1, n), np.zeros(n - 1, int)


def with_hub(family):
    def edges(rng, n):
        sources, targets = family(rng, n)
        hub = max(sources.max(), targets.max()) + 1
        spokes = np.arange(0, hub, rng.choice([1, 1, 7]))
        return np.r_[sources, spokes], np.r_[targets, np.full(len(spokes), hub)]

    return edges


# Each family's edges, and whether its factor is cheap.
FAMILIES = {
    "expander": (expander, False),
    "power law": (power_law, False),
    "grid": (grid, True),
    "triangles": (triangles, True),
    "solid": (solid, False),
    "tree": (tree, True),
    "caterpillar": (caterpillar, True),
    "star": (star, True),
    "wheel": (with_hub(lambda rng, n: (np.arange(n), np.roll(np.arange(n), 1))), True),
    "grid with hub": (with_hub(grid), True),
    "expander with hub": (with_hub(expander), False),
}
KINDS = [*FAMILIES, "product", "expander", "product"]


def random_weights(rng, count):
    kinds = ["decades", "lognormal", "Pareto", "a few heavy", "equal"]
    kind = rng.choice(kinds, p=[0.42, 0.25, 0.2, 0.05, 0.08])
    if kind == "a few heavy":
        weights = np.ones(count)
        weights[rng.integers(count, size=rng.integers(1, 4))] = 10.0 ** rng.integers(3, 10)
        return f"a few of {weights.max():g}", weights
    if kind == "decades":
        return f"{(span := rng.integers(3, 17))} decades", 10 ** -rng.uniform(0, span, count)
    if kind == "lognormal":
        return f"lognormal {(sigma := rng.integers(1, 6))}", rng.lognormal(0, sigma, count)
    if kind == "Pareto":
        return f"Pareto {(shape := rng.choice([0.5, 1, 2]))}", 1 + rng.pareto(shape, count)
    return "equal", np.ones(count)


@dataclass
class Case:
    name: str
    adjacency: sparse.csr_array
    matrix: str
    factors_cheaply: bool = False
    truth: np.ndarray | None = None
    """All the eigenvalues of `pencil`, if they are known."""
    planted: list = field(default_factory=list)
    """Some of them."""


def pencil(adjacency, matrix):
    """The stiffness and masses whose lowest pairs are asked for."""
    degrees = adjacency.sum(1)
    masses = np.ones_like(degrees) if matrix in ("unnormalized", "adjacency") else degrees
    diagonal = sparse.diags_array(degrees * (matrix != "adjacency"))
    return (diagonal - adjacency).tocsr(), masses


def dense_values(stiffness, masses):
    return linalg.eigvalsh(stiffness.toarray() / np.sqrt(np.outer(masses, masses)))


def product_case(rng, n, matrix):
    """Cartesian products add the eigenvalues of A and of L; tensor products multiply the walk's."""
    names, factors = [], []
    for size in (first := rng.integers(100, 400), n // first + 1):
        edges = (expander, power_law)[rng.integers(2)](rng, size)
        name, weights = random_weights(rng, len(edges[0]))
        names.append(name)
        factors.append(undirected(*edges, weights))
    a, b = (dense_values(*pencil(factor, matrix)) for factor in factors)
    if matrix in ("unnormalized", "adjacency"):
        adjacency, truth = sparse.kronsum(*factors), np.add.outer(a, b)
    else:
        adjacency, truth = sparse.kron(*factors), 1 - np.outer(1 - a, 1 - b)
    name = f"product, {' and '.join(names)}"
    return Case(name, sparse.csr_array(adjacency), matrix, truth=np.sort(truth, axis=None))


def plant_branches(rng, case):
    """Hangs equal paths, of any lightness, on one vertex. Their differences are eigenvectors."""
    n, copies, length = case.adjacency.shape[0], rng.integers(2, 4), rng.integers(1, 4)
    anchor = rng.integers(n)
    weights = case.adjacency[[anchor]].max() * 10 ** -rng.uniform(0, 6, length)
    weights *= rng.choice([1, 1e-12, 1e-40] if case.matrix != "unnormalized" else [1])
    branch = undirected(np.arange(length), np.arange(1, length + 1), weights)
    stiffness, masses = pencil(branch, case.matrix)
    case.planted = list(dense_values(stiffness[1:, 1:], masses[1:])) * (copies - 1)
    added = n + np.arange(copies * length).reshape(copies, length)
    earlier = np.c_[np.full(copies, anchor), added[:, :-1]]
    case.adjacency.resize(n + added.size, n + added.size)
    case.adjacency += undirected(earlier.ravel(), added.ravel(), np.tile(weights, copies))
    case.name += ", with branches"


def random_case(seed, sizes=(20_000, 200_000)):
    rng = np.random.default_rng(seed)
    kind, matrix = KINDS[seed % len(KINDS)], MATRICES[seed % len(MATRICES)]
    n = int(np.exp(rng.uniform(*np.log(sizes))))
    if kind == "product":
        return product_case(rng, n, matrix), rng
    family, factors_cheaply = FAMILIES[kind]
    edges = np.array(family(rng, n))
    if rng.random() < 0.5:
        edges = rng.permutation(edges.max() + 1)[edges]
    name, weights = random_weights(rng, edges.shape[1])
    case = Case(f"{kind}, {name}", undirected(*edges, weights), matrix, factors_cheaply)
    if rng.random() < 0.5:
        plant_branches(rng, case)
    return case, rng


def count_below(stiffness, masses, value):
    """By Sylvester's law of inertia. Hubs are eliminated last, as they slow the ordering."""
    shifted = (stiffness - sparse.diags_array(value * masses)).tocsc()
    is_hub = np.diff(shifted.indptr) > 3000
    options = {"diag_pivot_thresh": 0, "options": {"SymmetricMode": True, "Equil": False}}
    factor = splu(shifted[~is_hub][:, ~is_hub], "MMD_AT_PLUS_A", **options)
    assert (factor.perm_r == factor.perm_c).all()
    spokes = shifted[~is_hub][:, is_hub].toarray()
    rest = shifted[is_hub][:, is_hub].toarray() - spokes.T @ factor.solve(spokes)
    return (factor.U.diagonal() < 0).sum() + (np.linalg.eigvalsh(rest) < 0).sum()


def single_linkage_sets(adjacency, matrix, masses, count):
    """The indicators of those components of the heavier edges that have the least energy."""
    edges = sparse.triu(adjacency).tocoo()
    forest = csgraph.minimum_spanning_tree(-edges).tocoo()
    found = {}
    for least in np.geomspace(-forest.data.max(), -2 * forest.data.min(), 16):
        kept = -forest.data >= least
        heavy = sparse.coo_array((kept[kept], (forest.row[kept], forest.col[kept])), edges.shape)
        n_sets, labels = csgraph.connected_components(heavy, directed=False)
        first, second = labels[edges.row], labels[edges.col]
        is_cut = first != second
        weights = np.where(is_cut, 0, -edges.data) if matrix == "adjacency" else is_cut * edges.data
        energies = np.bincount(first, weights, n_sets) + np.bincount(second, weights, n_sets)
        quotients = energies / np.bincount(labels, masses)
        found |= {quotients[s]: labels == s for s in np.argsort(quotients)[:count]}
    return np.array([found[quotient] for quotient in sorted(found)[: count + 2]], float).T


def trial_values(case, stiffness, masses, values, vectors):
    """Ritz values of the vectors, their smoothed residuals, and single-linkage sets."""
    trials = [single_linkage_sets(case.adjacency, case.matrix, masses, len(values))]
    diagonal = (case.adjacency.sum(1) + abs(values[-1]) * masses)[:, None]
    correction = vectors
    for _ in range(2):
        correction = (stiffness @ correction - masses[:, None] * correction * values) / diagonal
        trials.append(correction)
    roots = np.sqrt(masses)[:, None]
    basis = linalg.qr(np.asfortranarray(np.hstack([vectors, *trials]) * roots), mode="economic")[0]
    gram, basis = basis.T @ basis, np.ascontiguousarray(basis / roots)
    ritz = linalg.eigvalsh(basis.T @ (stiffness @ basis), gram)[: len(values)]
    # A Laplacian has no negative value; a hub's long row can round the null vector's to one.
    return ritz if case.matrix == "adjacency" else ritz.clip(0)


def check_case(case, spectrum, tol, rng):
    """Asserts the whole contract. Returns an upper bound on the second value of the pencil."""
    adjacency, matrix = case.adjacency, case.matrix
    stiffness, masses = pencil(adjacency, matrix)
    values = {"transition": 1 - spectrum.values, "adjacency": -spectrum.values}.get(
        matrix, spectrum.values
    )
    k = len(values)
    norm = -values[0] if matrix == "adjacency" else 2 * (stiffness.diagonal() / masses).max()
    allowed = np.maximum(tol * abs(spectrum.values), 100 * EPS * norm)

    # These make each value an upper bound on the truth.
    roots = np.sqrt(masses)[:, None]
    vectors = spectrum.vectors / roots if matrix == "normalized" else spectrum.vectors
    assert abs((vectors * roots).T @ (vectors * roots) - np.eye(k)).max() < 1e-10, "not orthonormal"
    # Sums of differences stay accurate for the null vector, even at a hub.
    edges = sparse.triu(adjacency).tocoo()
    steps = (vectors[edges.row] - vectors[edges.col]) * np.sqrt(edges.data)[:, None]
    energies = vectors.T @ (stiffness @ vectors) if matrix == "adjacency" else steps.T @ steps
    ritz = linalg.eigvalsh(energies)
    assert (abs(ritz - values) <= allowed).all(), "the vectors have other values"

    if case.truth is None:
        upper = trial_values(case, stiffness, masses, values, vectors)
        assert (values - upper <= allowed).all(), f"trial vectors are lower: {upper} < {values}"
    else:
        upper = case.truth[:k]
        assert (abs(values - upper) <= allowed).all(), f"{values} is not {upper}"
    for value in case.planted:
        near = (abs(values - value) <= allowed).sum()
        assert value >= values[-1] - allowed[-1] or near >= case.planted.count(value), "skipped"
    for j in {k - 1, rng.integers(k)} if case.factors_cheaply else ():
        if matrix == "adjacency" or values[j] > allowed[j]:
            n_below = count_below(stiffness, masses, values[j] - allowed[j])
            assert n_below <= j, f"{n_below} eigenvalues lie below value {j} of {values}"

    # Each entry follows from its neighbours', whatever the vertex weighs.
    if matrix not in ("unnormalized", "adjacency"):
        errors = abs((adjacency @ vectors) / masses[:, None] - (1 - values) * vectors).max(0)
        errors /= np.linalg.norm(vectors, axis=0)
        assert (errors <= 10 * np.sqrt(tol)).all(), f"entries are off by {errors}"
    return upper[1] + 100 * EPS * norm


def run_case(seed, sizes=(20_000, 200_000)):
    """Checks one graph. Returns its description, and the route that solved it."""
    case, rng = random_case(seed, sizes)
    k = int(rng.choice([2, 2, 3, 5, 10, 18]))
    tol = rng.choice([1e-6, 1e-6, 1e-6, 1e-6, 1e-3, 1e-10])
    name = f"seed {seed}: {case.name}, n={case.adjacency.shape[0]}, k={k}, {case.matrix}, tol={tol}"
    graph = ec.Graph(case.adjacency)
    try:
        spectrum = ec.eigenpairs(graph, k, case.matrix, tol=tol, seed=seed)
        second = check_case(case, spectrum, tol, rng)
        if case.matrix != "adjacency":
            objective = "sparsity" if case.matrix == "unnormalized" else "normalized_cut"
            cut = ec.spectral_cut(graph, objective, refine=False, seed=seed + 1)
            assert cut.lower_bound <= min(second, cut.value), "the lower bound is too high"
    except (AssertionError, ec.ConvergenceError) as error:
        raise AssertionError(f"{name}: {error}") from error
    return name, spectrum.solver


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    taken, failures = Counter(), 0
    for case_seed in range(first, first + count):
        try:
            taken[run_case(case_seed)[1]] += 1
        except AssertionError as failure:
            failures += 1
            print(failure, flush=True)
    print(f"{count} graphs, {failures} wrong; solved by {dict(taken)}")
    sys.exit(failures > 0)
