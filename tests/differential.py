"""Seeded random graphs, solved by every route and checked against dense `eigh`.

The tests run a slice. For a long run: python tests/differential.py FIRST_SEED COUNT
"""

import sys
from collections import Counter

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

import eigencut as ec

MATRICES = ["unnormalized", "normalized", "random_walk", "transition", "adjacency"]
SOLVERS = ["auto", "dense", "lanczos", "shift_invert", "multilevel", "chebyshev"]
EPS = np.finfo(float).eps


def random_edges(rng, n):
    return rng.integers(0, n, (2, int(n * rng.uniform(1, 8))))


def tree_edges(rng, n):
    parents = np.arange(1, n) * rng.random(n - 1) ** rng.choice([0.02, 1, 4])
    return np.array([np.arange(1, n), parents.astype(int)])


def lattice_edges(rng, n):
    rows = int(rng.choice([1, 2, 5, np.sqrt(n)]))
    grid = np.arange(n // rows * rows).reshape(rows, -1) if n >= rows else np.arange(n)[None]
    if rng.random() < 0.5:
        return np.hstack([[grid.ravel(), np.roll(grid, 1, axis).ravel()] for axis in (0, 1)])
    return np.hstack([[g[1:].ravel(), g[:-1].ravel()] for g in (grid, grid.T)])


def nearest_edges(rng, n):
    points = rng.random((n, rng.integers(1, 4)))
    nearest = np.argsort(((points[:, None] - points) ** 2).sum(2))[:, 1:6]
    return np.array([np.repeat(np.arange(n), nearest.shape[1]), nearest.ravel()])


def bipartite_edges(rng, n):
    side = int(rng.integers(1, min(n, 8)))
    return np.array(np.meshgrid(np.arange(side), np.arange(side, n))).reshape(2, -1)


def clique_chain_edges(rng, n):
    size = int(rng.integers(2, 25))
    blocks = np.arange(n) // size
    return np.hstack([np.nonzero(blocks[:, None] == blocks), [np.arange(1, n), np.arange(n - 1)]])


def whiskered_edges(rng, n):
    """An expander with dangling paths, whose low eigenvectors live on a few vertices."""
    core = max(2, 3 * n // 4)
    tails = np.arange(core, n)
    anchors = np.where(rng.random(len(tails)) < 0.3, rng.integers(0, core, len(tails)), tails - 1)
    return np.hstack([rng.integers(0, core, (2, 6 * core)), [tails, anchors]])


FAMILIES = [
    random_edges,
    tree_edges,
    lattice_edges,
    nearest_edges,
    bipartite_edges,
    clique_chain_edges,
    whiskered_edges,
]


def random_weights(rng, count):
    kind = rng.integers(6)
    if kind < 2:
        return np.ones(count)
    if kind == 2:
        return 1 + 10.0 ** rng.uniform(-8, 0) * rng.random(count)
    if kind == 3:
        return np.where(rng.random(count) < 0.1, 10.0 ** -rng.uniform(3, 40), 1.0)
    return 10.0 ** (rng.choice([2, 6, 12, 60]) * rng.uniform(-0.5, 0.5, count))


def random_graph(rng, largest):
    copies = rng.choice([1, 1, 1, 2, 5])
    n = max(3, int(np.exp(rng.uniform(np.log(15), np.log(largest)))) // copies)
    sources, targets = FAMILIES[rng.integers(len(FAMILIES))](rng, n)
    piece = np.zeros((n, n))
    piece[sources, targets] = random_weights(rng, len(sources))
    if rng.random() < 0.8:
        np.fill_diagonal(piece, 0)
    adjacency = np.kron(np.eye(copies), np.maximum(piece, piece.T))
    if copies > 1 and rng.random() < 0.7:
        # Equal branches of one hub repeat eigenvalues within a component.
        adjacency = np.pad(adjacency, (0, 1))
        adjacency[-1, :-1:n] = adjacency[:-1:n, -1] = rng.choice([1, 1e-4, 1e-20])
    order = rng.permutation(len(adjacency))
    return adjacency[np.ix_(order, order)]


def one_problem(adjacency, matrix):
    """The stiffness and masses of (L + diag(g)) x = lambda diag(m) x."""
    degrees = adjacency.sum(1)
    links = adjacency - np.diag(adjacency.diagonal())
    stiffness = np.diag(links.sum(1)) - links
    if matrix == "adjacency":
        stiffness += np.diag(degrees.max() - degrees)
    if matrix in ("unnormalized", "adjacency"):
        return stiffness, np.ones(len(degrees))
    positive = degrees[degrees > 0]
    return stiffness, np.where(degrees > 0, degrees, positive.min() if len(positive) else 1)


def check_spectrum(adjacency, spectrum, matrix, tol=1e-6):
    """Asserts the whole contract, for a dense adjacency matrix."""
    stiffness, mass = one_problem(adjacency, matrix)
    roots = np.sqrt(mass)
    symmetric = stiffness / roots[:, None] / roots
    _, labels = csgraph.connected_components(sparse.csr_array(adjacency))
    pieces = [np.linalg.eigvalsh(symmetric[np.ix_(labels == c, labels == c)]) for c in set(labels)]
    truth = np.sort(np.concatenate(pieces))
    norm = max(truth[-1], adjacency.sum(1).max() if matrix == "adjacency" else 0)

    top = {"transition": 1, "adjacency": adjacency.sum(1).max()}.get(matrix)
    values = spectrum.values if top is None else top - spectrum.values
    k = len(values)
    allowed = np.maximum(tol * truth[:k], 100 * EPS * max(norm, top or 0))
    assert np.all(abs(values - truth[:k]) <= allowed), np.max(abs(values - truth[:k]) / allowed)
    if top is not None:
        # The tolerance also holds for the values as they are returned.
        returned = (np.linalg.eigvalsh(adjacency)[::-1] if matrix == "adjacency" else 1 - truth)[:k]
        allowed = np.maximum(tol * abs(returned), 100 * EPS * (returned[0] + (top == 1)))
        assert np.all(abs(spectrum.values - returned) <= allowed), spectrum.values - returned

    vectors = spectrum.vectors * (1 if matrix == "normalized" else roots[:, None])
    assert abs(vectors.T @ vectors - np.eye(k)).max() < 1e-10
    images = symmetric @ vectors
    assert abs((vectors * images).sum(0) - values).max() <= 1e-12 * max(norm, top or 0)
    residuals = np.linalg.norm(images - vectors * values, axis=0)
    assert abs(residuals - spectrum.residuals).max() <= 1e-12 * max(norm, top or 0)
    # Each entry follows from its neighbours', whatever the vertex weighs.
    if matrix not in ("unnormalized", "adjacency"):
        entries = vectors / roots[:, None]
        entries /= abs(entries).max(0)
        errors = abs(stiffness / mass[:, None] @ entries - values * entries).max(0)
        assert np.all(errors <= 10 * np.sqrt(tol) * np.linalg.norm(entries, axis=0)), errors
    assert np.all(spectrum.vectors.max(0) >= -spectrum.vectors.min(0))


def run_case(seed, largest=400):
    """Checks one graph and matrix on every route. Returns the routes asked for and taken."""
    rng = np.random.default_rng(seed)
    adjacency = random_graph(rng, largest)
    matrix = MATRICES[seed % len(MATRICES)]
    k = min(len(adjacency), int(rng.choice([2, 2, 3, 4, 6, 10, 13, 25])))
    tol = rng.choice([1e-6, 1e-6, 1e-6, 1e-3, 1e-10])
    routes = []
    for solver in SOLVERS:
        try:
            spectrum = ec.eigenpairs(adjacency, k, matrix, solver, tol, seed=seed)
            check_spectrum(adjacency, spectrum, matrix, tol)
        except (AssertionError, ec.ConvergenceError) as error:
            case = f"seed {seed}: n={len(adjacency)}, k={k}, {matrix}, {solver}, tol={tol}"
            raise AssertionError(f"{case}: {error}") from error
        routes.append((solver, spectrum.solver))
    return routes


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    taken, failures = Counter(), 0
    for case_seed in range(first, first + count):
        try:
            taken.update(run_case(case_seed))
        except AssertionError as failure:
            failures += 1
            print(failure, flush=True)
    print(f"{count} graphs, {failures} wrong")
    for (asked, used), times in sorted(taken.items()):
        print(f"asked for {asked}, solved by {used}: {times}")
    sys.exit(failures > 0)
