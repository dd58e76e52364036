"""Generated graphs and points, each a function of a random generator and a rough size."""

from collections.abc import Callable
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage, sparse, spatial
from scipy.sparse import csgraph

import eigencut as ec

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = "sparse.csr_array[np.float64]"
Labelled: TypeAlias = tuple[Any, Array | None]


def edges(
    sources: Array, targets: Array, weights: Array | None = None, n: int | None = None
) -> Matrix:
    kept = sources != targets
    weights = None if weights is None else weights[kept]
    return ec.Graph.from_edges(sources[kept], targets[kept], weights, n, "max").to_scipy()


def neighbor_graph(points: Array) -> Matrix:
    return ec.Graph(ec.similarity_graph(points, n_neighbors=10), weight=None).to_scipy()


def _mesh(points: Array) -> Matrix:
    corners = spatial.Delaunay(points).simplices.T
    return edges(*np.hstack([[a, b] for a, b in combinations(corners, 2)]))


def _scattered(rng: Generator, n: int, *sides: float) -> Array:
    """Uniform points in a box, numbered cell by cell, as a mesher would number them."""
    points = rng.random((n, len(sides))) * sides
    cell = 4 * (np.prod(sides) / n) ** (1 / len(sides))
    return np.asarray(points[np.lexsort((points // cell).T)])


def tetrahedra(rng: Generator, n: int) -> Matrix:
    return _mesh(_scattered(rng, n, 1.7, 1.3, 1))


def tetrahedra_dual(rng: Generator, n: int) -> Matrix:
    cells_per_point = 6.7
    touching = spatial.Delaunay(
        _scattered(rng, int(n / cells_per_point) + 5, 1.7, 1.3, 1)
    ).neighbors
    cells, faces = np.nonzero(touching >= 0)
    return edges(cells, touching[cells, faces])


def delaunay(rng: Generator, n: int) -> Matrix:
    return _mesh(_scattered(rng, n, 1.3, 1))


def shuffled(rng: Generator, n: int) -> Matrix:
    return _mesh(rng.random((n, 2)) * [1.3, 1])


def weighted(rng: Generator, n: int) -> Matrix:
    mesh = sparse.triu(delaunay(rng, n)).tocoo()
    return edges(mesh.row, mesh.col, rng.lognormal(0, 2, mesh.nnz))


def disconnected(rng: Generator, n: int) -> Matrix:
    return sparse.block_diag([delaunay(rng, n // 2**i + 4) for i in range(1, 5)], format="csr")


def _pixels(rows: int, columns: int, diagonals: bool = False) -> Array:
    at = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    pairs = [(at[1:], at[:-1]), (at[:, 1:], at[:, :-1]), (at[1:, 1:], at[:-1, :-1])]
    return np.hstack([[a.ravel(), b.ravel()] for a, b in pairs[: 2 + diagonals]])


def grid(rng: Generator, n: int) -> Matrix:
    rows = int((n / 1.3) ** 0.5)
    return edges(*_pixels(rows, n // rows, diagonals=True))


def strip(rng: Generator, n: int) -> Matrix:
    return edges(*_pixels(n // 10, 10))


def picture(rng: Generator, n: int) -> Array:
    """Patches of even grey, with noise."""
    side = int(n**0.5)
    hills = ndimage.gaussian_filter(rng.normal(size=(side, side)), side / 25)
    return np.asarray(np.round(hills / hills.std()) + rng.normal(0, 0.05, hills.shape))


def image(rng: Generator, n: int) -> Matrix:
    grey = picture(rng, n)
    first, second = _pixels(*grey.shape)
    steps = np.abs(grey.flat[first] - grey.flat[second])
    return edges(first, second, np.exp(-2 * steps / steps.std()) + 1e-6)


def roads(rng: Generator, n: int) -> Matrix:
    """The shortest tree through random places, and short links until there are 1.3 edges each."""
    places = _scattered(rng, n, 2, 1)
    links = sparse.triu(_mesh(places)).tocoo()
    links.data = np.linalg.norm(places[links.row] - places[links.col], axis=1)
    tree = csgraph.minimum_spanning_tree(links).tocoo()
    extra = (links.data < np.quantile(links.data, 0.8)) & (rng.random(links.nnz) < 0.21)
    return edges(np.r_[tree.row, links.row[extra]], np.r_[tree.col, links.col[extra]])


def web(rng: Generator, n: int) -> Matrix:
    """Sites of very uneven size, whose pages link to their first few, joined nearly in a tree."""
    starts = np.unique(np.r_[0, np.cumsum(4 + 8 * rng.pareto(1.3, n)).astype(int)])
    starts = starts[starts < n]
    pages = np.tile(np.arange(n), 4)
    home = starts[np.searchsorted(starts, pages, "right") - 1]
    within = home + ((pages - home) * rng.random(4 * n) ** 6).astype(int)
    sites = np.r_[starts, rng.choice(starts, len(starts) // 10)]
    return edges(np.r_[pages, sites], np.r_[within, (sites * rng.random(len(sites))).astype(int)])


def blocks(rng: Generator, n: int) -> Labelled:
    """Ten equal blocks, and 10 edges a vertex, of which a fifth ignore the blocks."""
    size = n // 10
    sources, targets = rng.integers(10 * size, size=(2, 100 * size), dtype=np.int32)
    inside = slice(80 * size)
    targets[inside] = sources[inside] // size * size + targets[inside] % size
    return edges(sources, targets), np.arange(10 * size) // size


def _popular(rng: Generator, n: int, count: int, exponent: float) -> Array:
    weights = (np.arange(n) + 5.0) ** (-1 / (exponent - 1))
    return rng.choice(rng.permutation(n), count, p=weights / weights.sum())


def social(rng: Generator, n: int) -> Matrix:
    """Power-law degrees, with small cliques that hang on by one edge each."""
    cliques = np.arange(n, n + n // 500 * 8).reshape(-1, 8).T
    pairs = [*combinations(cliques, 2), (cliques[0], rng.integers(n, size=cliques.shape[1]))]
    pairs.append((_popular(rng, n, 6 * n, 2.2), _popular(rng, n, 6 * n, 2.2)))
    return edges(*np.hstack(pairs))


def email(rng: Generator, n: int) -> Matrix:
    """Teams of 30, each of which writes to people with power-law popularity at its own rate."""
    senders = np.tile(np.arange(n), 6)
    colleagues = np.minimum(senders // 30 * 30 + rng.integers(30, size=6 * n), n - 1)
    outward = rng.random(6 * n) < rng.uniform(0.005, 0.9, n // 30 + 1)[senders // 30]
    return edges(senders, np.where(outward, _popular(rng, n, 6 * n, 2.0), colleagues))


def power_law(rng: Generator, n: int) -> Matrix:
    return edges(np.tile(np.arange(n), 3), _popular(rng, n, 3 * n, 2.5))


def small_world(rng: Generator, n: int) -> Matrix:
    sources = np.repeat(np.arange(n), 4)
    along = (sources + np.tile(np.arange(1, 5), n)) % n
    return edges(sources, np.where(rng.random(4 * n) < 0.02, rng.integers(n, size=4 * n), along))


def bipartite(rng: Generator, n: int) -> Matrix:
    """People, who mostly choose items of their own genre among 20."""
    per_genre = max(n // 100, 1)
    people = np.tile(np.arange(n - 20 * per_genre), 6)
    genre = np.where(rng.random(len(people)) < 0.9, people, rng.permutation(people)) % 20
    return edges(people, n - 1 - genre * per_genre - _popular(rng, per_genre, len(people), 2.5))


def mesh_expander(rng: Generator, n: int) -> Matrix:
    mesh = _pixels(side := int((0.8 * n) ** 0.5), side, diagonals=True)
    others = np.arange(side * side, n)
    matchings = [[others, rng.permutation(others)] for _ in range(3)]
    return edges(*np.hstack([mesh, *matchings, [np.arange(side), rng.choice(others, side)]]))


def dense(rng: Generator, n: int) -> Matrix:
    similarities = np.exp(-10 * spatial.distance.pdist(moons(rng, n)[0], "sqeuclidean"))
    return sparse.csr_array(spatial.distance.squareform(similarities))


def karate(rng: Generator, n: int) -> Labelled:
    import networkx as nx

    club = nx.karate_club_graph()
    sides = np.array([side == "Officer" for _, side in club.nodes(data="club")], int)
    return ec.Graph(club, weight=None).to_scipy(), sides


def moons(rng: Generator, n: int) -> Labelled:
    labels, angles = rng.integers(2, size=n), rng.uniform(0, np.pi, n)
    arcs = np.c_[np.cos(angles) + labels, np.sin(angles) * (1 - 2 * labels) + labels / 2]
    return arcs + rng.normal(0, 0.09, (n, 2)), labels


def sheets(rng: Generator, n: int) -> Labelled:
    """Ten overlapping classes near a curved 10-dimensional sheet in 128 dimensions."""
    labels = rng.integers(10, size=n)
    hidden = 4 * np.eye(10)[labels] + rng.normal(size=(n, 10))
    points = np.tanh(hidden @ rng.normal(0, 0.15, (10, 128))) + rng.normal(0, 0.03, (n, 128))
    return points.astype(np.float32), labels


# Tables of any shape without structure.
NOISE: dict[str, Callable[[Generator, tuple[int, int]], Array]] = {
    "gaussian": lambda rng, shape: rng.normal(size=shape),
    "stretched": lambda rng, shape: rng.normal(size=shape) / np.arange(1, shape[1] + 1),
    "box": lambda rng, shape: rng.random(shape),
    "skewed": lambda rng, shape: rng.exponential(size=shape),
    "heavy-tailed": lambda rng, shape: rng.standard_t(4, shape),
}

# Each generator's default size.
_SIZES: dict[Callable[[Generator, int], Any], int] = {
    tetrahedra: 55_000,
    tetrahedra_dual: 259_000,
    delaunay: 300_000,
    moons: 200_000,
    image: 262_144,
    sheets: 70_000,
    roads: 264_000,
    web: 121_000,
    blocks: 300_000,
    social: 82_000,
    email: 34_000,
    karate: 34,
    weighted: 100_000,
    disconnected: 100_000,
    shuffled: 100_000,
    dense: 2_000,
    power_law: 100_000,
    small_world: 100_000,
    bipartite: 100_000,
    strip: 100_000,
    mesh_expander: 100_000,
    grid: 1_000_000,
}
GENERATORS = {make.__name__: (make, size) for make, size in _SIZES.items()}
