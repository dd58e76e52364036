"""Coordinates that can be plotted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigencut._arguments import Progress, choice, integer, running
from eigencut._core import cluster as core
from eigencut._graph import GraphLike, Names, as_graph
from eigencut._results import VertexResult
from eigencut._spectrum import SOLVERS, SolverName


@dataclass(frozen=True, eq=False)
class Embedding(VertexResult):
    """Coordinates for a graph's vertices.

    `to_frame()` has the columns ``vertex``, ``x1``, ``x2`` and so on.

    Attributes
    ----------
    coordinates : ndarray of shape (n_vertices, n_components)
        A row for each vertex.
    eigenvalues : ndarray of shape (n_components,)
        Those of the eigenvectors that the coordinates start from.
    names : ndarray or None
        The graph's vertex names.
    """

    coordinates: NDArray[np.float64]
    eigenvalues: NDArray[np.float64]
    names: Names

    def _columns(self) -> dict[str, NDArray[Any]]:
        return {f"x{j + 1}": column for j, column in enumerate(self.coordinates.T)}


def embed(
    graph: GraphLike,
    n_components: int = 2,
    *,
    solver: SolverName = "auto",
    tol: float = 1e-10,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Embedding:
    """Coordinates for a graph's vertices that can be plotted.

    They are the random-walk Laplacian's eigenvectors after the first, except that outliers take no
    axis, and that a cluster which would shrink to a point is spread out by its own eigenvectors.
    For the plain eigenvectors, see `eigenpairs`.

    Parameters
    ----------
    graph : Graph, sparse matrix, square array or networkx graph
        Its weights are similarities.
    n_components : int
        The coordinates of each vertex.
    solver, tol, seed, n_threads, progress
        As in `eigenpairs`.

    Returns
    -------
    Embedding
    """
    checked = as_graph(graph, n_threads)
    count, route = integer("n_components", n_components), choice("solver", solver, SOLVERS)
    with running(seed, n_threads, progress) as run:
        rows, values = core.embed(checked._core, count, route, float(tol), run)
    return Embedding(rows, values, checked.names)
