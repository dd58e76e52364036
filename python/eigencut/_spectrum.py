"""The low end of a graph's spectrum."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from eigencut._arguments import Progress, choice, integer, running
from eigencut._core import spectrum as core
from eigencut._graph import GraphLike, Names, as_graph
from eigencut._matrices import MATRICES, LaplacianName
from eigencut._results import VertexResult

MatrixName: TypeAlias = LaplacianName | Literal["transition", "adjacency"]
SolverName: TypeAlias = Literal[
    "auto", "dense", "lanczos", "shift_invert", "multilevel", "chebyshev"
]

SOLVERS = core.Solver.__members__


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum(VertexResult):
    """Eigenpairs of one of a graph's matrices.

    `to_frame` has the columns ``vertex``, ``vector_0``, ``vector_1`` and so on.

    Attributes
    ----------
    values : ndarray of shape (k,)
        Ascending for a Laplacian; descending for "transition" and "adjacency".
    vectors : ndarray of shape (n_vertices, k)
        Orthonormal, or D-orthonormal for "random_walk" and "transition". The entry of largest
        magnitude in each is positive.
    residuals : ndarray of shape (k,)
        The norm of each pair's residual, recomputed from the vectors returned.
    solver : str
        The route that solved the largest component.
    iterations : int
        That route's block iterations, or its Lanczos steps.
    names : ndarray or None
        The graph's vertex names.
    """

    values: NDArray[np.float64]
    vectors: NDArray[np.float64]
    residuals: NDArray[np.float64]
    solver: str
    iterations: int
    names: Names

    def _columns(self) -> dict[str, NDArray[Any]]:
        return {f"vector_{j}": vector for j, vector in enumerate(self.vectors.T)}

    def __repr__(self) -> str:
        values = np.array2string(self.values, precision=6, threshold=10, max_line_width=200)
        return f"Spectrum(values={values}, {len(self.vectors):,} vertices, solver={self.solver!r})"


def eigenpairs(
    graph: GraphLike,
    k: int,
    matrix: MatrixName = "unnormalized",
    solver: SolverName = "auto",
    tol: float = 1e-6,
    *,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Spectrum:
    """The k smallest eigenpairs of a Laplacian, or the k largest of the other matrices.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        It may be weighted, and disconnected.
    k : int
        From 1 to the number of vertices. Every copy of a repeated eigenvalue is returned.
    matrix : {"unnormalized", "normalized", "random_walk", "transition", "adjacency"}
        In that order: D - A, I - D^-1/2 A D^-1/2, I - D^-1 A, D^-1 A and A, where A is the
        adjacency matrix and D the diagonal matrix of the degrees.
    solver : {"auto", "dense", "lanczos", "shift_invert", "multilevel", "chebyshev"}
        The route to try first. One that stalls, or that the graph is too small for, hands over.
    tol : float
        The relative error allowed in each eigenvalue. A vector's error is about its square root.
    seed : int
        The same seed gives the same bits, whatever the number of threads.
    n_threads : int, optional
        The most threads to use.
    progress : bool or function, optional
        True shows a bar; a function is called with the stage and the fraction of it done.

    Returns
    -------
    Spectrum
        The values, the vectors and their residuals.

    Raises
    ------
    ConvergenceError
        If no route reaches the tolerance.
    """
    checked = as_graph(graph, n_threads)
    with _options(matrix, solver, tol, seed, n_threads, progress) as options:
        return Spectrum(
            **core.eigenpairs(checked._core, integer("k", k), options), names=checked.names
        )


def fiedler_vector(
    graph: GraphLike,
    matrix: MatrixName = "unnormalized",
    solver: SolverName = "auto",
    tol: float = 1e-6,
    *,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> NDArray[np.float64]:
    """The second eigenvector.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        It must have at least two vertices.
    matrix, solver, tol, seed, n_threads, progress
        As in `eigenpairs`.

    Returns
    -------
    ndarray of shape (n_vertices,)
        One entry per vertex. On a disconnected graph, it is nonzero on one component only.
    """
    with _options(matrix, solver, tol, seed, n_threads, progress) as options:
        return core.fiedler_vector(as_graph(graph, n_threads)._core, options)


def algebraic_connectivity(
    graph: GraphLike,
    matrix: MatrixName = "unnormalized",
    solver: SolverName = "auto",
    tol: float = 1e-6,
    *,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> float:
    """The second eigenvalue, 0 if the graph is disconnected.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        It must have at least two vertices.
    matrix, solver, tol, seed, n_threads, progress
        As in `eigenpairs`.

    Returns
    -------
    float
        For a Laplacian, the smaller it is, the more easily the graph is cut in two.
    """
    with _options(matrix, solver, tol, seed, n_threads, progress) as options:
        return core.algebraic_connectivity(as_graph(graph, n_threads)._core, options)


def spectral_ordering(
    graph: GraphLike,
    matrix: MatrixName = "unnormalized",
    solver: SolverName = "auto",
    tol: float = 1e-6,
    *,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> NDArray[np.int32]:
    """Vertex positions, component by component, each in the order of its own Fiedler vector.

    "normalized" orders by the random walk's vector, which is free of the degrees' scaling. The
    vector is refined beyond `tol`, so that long paths and bands come out in their exact order.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        It may be weighted, and disconnected.
    matrix, solver, tol, seed, n_threads, progress
        As in `eigenpairs`.

    Returns
    -------
    ndarray of shape (n_vertices,)
        Each position once. ``graph.names[order]`` gives the names in this order.
    """
    with _options(matrix, solver, tol, seed, n_threads, progress) as options:
        return core.spectral_ordering(as_graph(graph, n_threads)._core, options)


@contextmanager
def _options(
    matrix: str, solver: str, tol: float, seed: int, n_threads: int | None, progress: Progress
) -> Iterator[core.SpectrumOptions]:
    with running(seed, n_threads, progress) as run:
        yield core.SpectrumOptions(
            choice("matrix", matrix, MATRICES), choice("solver", solver, SOLVERS), float(tol), run
        )
