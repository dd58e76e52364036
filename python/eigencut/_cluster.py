"""Spectral clustering."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from eigencut._arguments import Progress, choice, integer, running
from eigencut._core import cluster as core
from eigencut._core.run import RunOptions
from eigencut._graph import GraphLike, Names, as_graph
from eigencut._matrices import LaplacianName
from eigencut._results import Labelling
from eigencut._spectrum import SOLVERS, SolverName

MethodName: TypeAlias = Literal["auto"] | LaplacianName
RoundingName: TypeAlias = Literal["kmeans", "discretize", "cluster_qr"]

_METHODS = core.Method.__members__
_ROUNDINGS = core.Rounding.__members__


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Labelling):
    """Clusters of a graph's vertices, and how they were found.

    Attributes
    ----------
    labels : ndarray of shape (n_vertices,)
        From 0 to n_clusters - 1, none empty, numbered by first appearance.
    n_clusters : int
    embedding : ndarray of shape (n_vertices, n_vectors)
        The leading eigenvectors, in unit rows under "auto". Rows of dust are 0.
    eigenvalues : ndarray of shape (n_vectors,)
    normalized_cut : float
    lower_bound : float or None
        No clustering into as many groups has a smaller normalized cut, by the computed
        eigenvalues. None where they give no bound.
    solver : str
    regularization : float
        The fraction of the mean degree that was added to every degree.
    n_components : int
        The graph's connected components.
    eigengap : float or None
        The next eigenvalue, computed roughly, less the last one used.
    names : ndarray or None
        The graph's vertex names.
    """

    labels: NDArray[np.int32]
    n_clusters: int
    embedding: NDArray[np.float64]
    eigenvalues: NDArray[np.float64]
    normalized_cut: float
    lower_bound: float | None
    solver: str
    regularization: float
    n_components: int
    eigengap: float | None
    names: Names

    def __repr__(self) -> str:
        sizes = np.array2string(
            np.bincount(self.labels), threshold=12, max_line_width=200, separator=", "
        )
        bound = "" if self.lower_bound is None else f" (optimum at least {self.lower_bound:.4g})"
        gap = "" if self.eigengap is None else f", eigengap={self.eigengap:.3g}"
        return (
            f"Clustering({self.n_clusters} clusters of sizes {sizes}, "
            f"normalized cut {self.normalized_cut:.4g}{bound}, solver={self.solver!r}, "
            f"regularization={self.regularization:g}, n_components={self.n_components}{gap})"
        )


def cluster(
    graph: GraphLike,
    n_clusters: int | Literal["auto"],
    method: MethodName = "auto",
    regularization: float | Literal["auto"] = "auto",
    max_clusters: int = 64,
    *,
    rounding: RoundingName = "kmeans",
    n_vectors: int | None = None,
    restarts: int = 10,
    solver: SolverName = "auto",
    tol: float | None = None,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> Clustering:
    """Cluster a graph's vertices by its lowest eigenvectors.

    Parameters
    ----------
    graph : Graph, sparse matrix, square array or networkx graph
    n_clusters : int or "auto"
        "auto" reads the number from the spectrum, and may answer 1.
    method : {"auto", "unnormalized", "normalized", "random_walk"}
        "auto" sets dust aside, regularises networks, scales rows to unit length and refines the
        result. The others are the textbook algorithm on that Laplacian, with nothing added.
    regularization : float or "auto"
        The fraction of the mean degree to add to every degree. Under a textbook method, "auto"
        is 0.
    max_clusters : int
        The most that `n_clusters="auto"` may answer. It warns if there are clearly more.
    rounding : {"kmeans", "discretize", "cluster_qr"}
        How the embedding's rows become labels.
    n_vectors : int, optional
        The eigenvectors to use; by default as many as there are clusters.
    restarts : int
        Starts of k-means.
    solver, tol, seed, n_threads, progress
        As in `eigenpairs`. By default `tol` is 1e-4 under "auto", and 1e-6 otherwise.
    """
    checked = as_graph(graph, n_threads)
    count = None if _is_auto(n_clusters) else integer("n_clusters", n_clusters)
    with running(seed, n_threads, progress) as run:
        options = _options(
            method, regularization, max_clusters, rounding, n_vectors, restarts, solver, tol, run
        )
        return _clustering(core.cluster(checked._core, count, options), checked.names)


def cluster_each(
    graph: GraphLike,
    counts: Iterable[int],
    method: MethodName = "auto",
    regularization: float | Literal["auto"] = "auto",
    *,
    rounding: RoundingName = "kmeans",
    restarts: int = 10,
    solver: SolverName = "auto",
    tol: float | None = None,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> list[Clustering]:
    """One clustering for each number of clusters in `counts`, from one solve. See `cluster`."""
    if not isinstance(counts, Iterable):
        raise ValueError(f"counts must be several numbers, such as range(2, 9), but is {counts!r}")
    checked = as_graph(graph, n_threads)
    numbers = [integer("n_clusters", count) for count in counts]
    results = []
    with running(seed, n_threads, progress) as run:
        options = _options(method, regularization, 1, rounding, None, restarts, solver, tol, run)
        for fields in core.cluster_each(checked._core, numbers, options):
            results.append(_clustering(fields, checked.names))
    return results


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value == "auto"


def _options(
    method: str,
    regularization: float | str,
    max_clusters: int,
    rounding: str,
    n_vectors: int | None,
    restarts: int,
    solver: str,
    tol: float | None,
    run: RunOptions,
) -> core.ClusterOptions:
    if not _is_auto(regularization) and not isinstance(regularization, int | float | np.number):
        raise ValueError(f"regularization must be a number or 'auto', but is {regularization!r}")
    return core.ClusterOptions(
        choice("method", method, _METHODS),
        None if _is_auto(regularization) else float(regularization),
        integer("max_clusters", max_clusters),
        choice("rounding", rounding, _ROUNDINGS),
        None if n_vectors is None else integer("n_vectors", n_vectors),
        integer("restarts", restarts),
        choice("solver", solver, SOLVERS),
        None if tol is None else float(tol),
        run,
    )


def _clustering(fields: dict[str, Any], names: Names) -> Clustering:
    if advice := fields.pop("warning"):
        warnings.warn(advice, stacklevel=3)
    return Clustering(**fields, names=names)
