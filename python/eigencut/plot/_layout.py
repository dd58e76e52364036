"""Places in the plane for a graph's vertices.

Eigenvectors make poor drawings of networks, since a few dangling vertices take up the whole range.
So the start is Pivot MDS (Brandes and Pich, 2006), which finds the overall shape from the distances
to a few vertices. Forces like those of ForceAtlas2 (Jacomy and others, 2014) then spread it out:
edges are springs, all vertices repel each other, and gravity keeps the components together.
Repulsion is summed on a grid by a Fourier transform, so that a step takes linear time.

Places are complex numbers, with x as the real part and y as the imaginary part.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft, sparse
from scipy.sparse import csgraph

from eigencut.plot._points import principal_plane


@dataclass(frozen=True)
class _Tuning:
    # Large graphs get fewer pivots and steps, down to a floor. Work is counted in vertices.
    pivots: tuple[int, int] = (8, 40)
    pivot_work: float = 5e6
    steps: tuple[int, int] = (10, 250)
    step_work: float = 2e7
    edge_work: float = 0.1
    grid: int = 96  # Cells along each side.
    least_cut_stiffness: float = 0.15  # As a fraction of an uncut edge's.
    gravity: float = 1.5  # Its energy, as a multiple of the springs'.
    least_spread: float = (
        0.3  # The floor on the springs' energy, as a fraction of an even spread's.
    )
    momentum: float = 0.8
    longest_step: float = 0.1  # As a fraction of the drawing's radius.


_TUNING = _Tuning()


def layout(ends: NDArray[Any], strengths: NDArray[Any], codes: NDArray[Any]) -> NDArray[np.float64]:
    """A row (x, y) for each vertex, given each edge's two ends and each vertex's cluster."""
    n = len(codes)
    if n == 1:
        return np.zeros((1, 2))
    stiffness = _stiffness(codes[ends], strengths)
    half = sparse.csr_array((stiffness, (ends[:, 0], ends[:, 1])), shape=(n, n))
    springs = half + half.T
    size = n + _TUNING.edge_work * len(ends)
    start = _pivot_mds(springs, int(np.clip(_TUNING.pivot_work / size, *_TUNING.pivots)))
    places = _relax(springs, start, int(np.clip(_TUNING.step_work / size, *_TUNING.steps)))
    plane = np.column_stack([places.real, places.imag])
    return np.asarray(plane @ principal_plane(plane))


def _stiffness(end_codes: NDArray[Any], strengths: NDArray[Any]) -> NDArray[Any]:
    """Cut edges pull less, which parts the clusters, but only as far as the cut is a good one.

    Otherwise any labels, even those of a random graph, would be drawn as clusters.
    """
    is_cut = end_codes[:, 0] != end_codes[:, 1]
    if not is_cut.any():
        return strengths
    shares = np.bincount(end_codes.ravel(), strengths.repeat(2)) / (2 * strengths.sum())
    cut_over_chance = np.average(is_cut, weights=strengths) / (1 - shares @ shares)
    factor = np.clip(2 * cut_over_chance**2, _TUNING.least_cut_stiffness, 1)
    return np.where(is_cut, factor * strengths, strengths)


def _pivot_mds(springs: Any, n_pivots: int) -> NDArray[Any]:
    n = springs.shape[0]
    random = np.random.default_rng(0)
    pivots = random.choice(n, min(n, n_pivots), replace=False)
    hops = csgraph.dijkstra(springs, indices=pivots, unweighted=True)
    unreached = np.isinf(hops)
    hops[unreached] = hops[~unreached].max() + 1
    squares = hops.T**2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    plane = squares @ principal_plane(squares)
    # Each axis comes out as long as the square of its true length.
    places = plane / np.sqrt(plane.std(axis=0) + np.finfo(float).eps) @ [1, 1j]
    # Vertices with the same distances would never part.
    return np.asarray(places / places.std() + random.normal(size=(n, 2)) @ [1, 1j] / np.sqrt(n))


def _relax(springs: Any, places: NDArray[Any], n_steps: int) -> NDArray[Any]:
    degrees = springs.sum(axis=1)
    masses = np.sqrt(1 + degrees)
    masses /= masses.sum()
    # Spread evenly, n vertices with d neighbours each have edges of squared length about d / n.
    # Without a floor at a part of that, clusters that are barely joined would shrink to points.
    even_tension = degrees.sum() / 2 * springs.nnz / len(places) ** 2
    least_tension = _TUNING.least_spread * even_tension or 1
    repulsion = _Repulsion()
    velocity = np.zeros_like(places)
    for step in range(n_steps):
        places = places - masses @ places
        places /= np.sqrt(masses @ np.abs(places) ** 2)
        pull = springs @ places - degrees * places
        # At rest, the repulsion's strength is twice the sum of the two attractions' energies.
        # Setting it so keeps the radius near 1, whatever the graph's size and shape.
        tension = -np.vdot(places, pull).real
        energy = (1 + _TUNING.gravity) * max(tension, least_tension)
        gravity = energy - tension
        force = pull + masses * (2 * energy * repulsion(places, masses) - gravity * places)
        velocity = _TUNING.momentum * velocity + force / (degrees + 2 * gravity * masses) / 2
        limit = _TUNING.longest_step * (1 - step / n_steps)
        velocity *= limit / np.maximum(np.abs(velocity), limit)
        places += velocity
    return places


class _Repulsion:
    """The push on each vertex from all masses, each of which falls as one over the distance."""

    def __init__(self) -> None:
        # The grid is padded to twice its size, since the transform wraps around.
        steps = fft.fftfreq(2 * _TUNING.grid, 1 / (2 * _TUNING.grid))
        offsets = steps[:, None] + 1j * steps
        self._kernel = fft.fft2(offsets / np.maximum(np.abs(offsets) ** 2, 1))

    def __call__(self, places: NDArray[Any], masses: NDArray[Any]) -> NDArray[Any]:
        side = len(self._kernel)
        width = max(np.ptp(places.real), np.ptp(places.imag)) / (_TUNING.grid - 2)
        x, row = np.modf((places.real - places.real.min()) / width)
        y, column = np.modf((places.imag - places.imag.min()) / width)
        # Each vertex is shared among the four corners of its cell.
        corners = (row * side + column).astype(np.intp) + np.array([[0], [1], [side], [side + 1]])
        shares = np.array([(1 - x) * (1 - y), (1 - x) * y, x * (1 - y), x * y])
        density = np.bincount(corners.ravel(), (shares * masses).ravel(), side * side)
        field = fft.ifft2(fft.fft2(density.reshape(side, side)) * self._kernel).ravel()
        return np.asarray((field[corners] * shares).sum(axis=0) / width)
