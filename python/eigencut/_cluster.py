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
from eigencut._core.similarity import SimilarityOptions
from eigencut._graph import Graph, GraphLike, Names, as_graph, wrap_graph
from eigencut._matrices import LaplacianName
from eigencut._results import Labelling
from eigencut._similarity import PointsLike, point_table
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
        How many clusters there are.
    alternatives : tuple of int
        If the number was chosen, other counts that are worth a look, best first.
    outliers : ndarray of bool, of shape (n_vertices,)
        The stray points and small groups that shaped no cluster. Each has the label of the cluster
        that it is most tied to or, if it is tied to none, of the largest.
    embedding : ndarray of shape (n_vertices, n_vectors)
        The leading eigenvectors, in unit rows under "auto". The rows of outliers are 0.
    eigenvalues : ndarray of shape (n_vectors,)
        Those of the embedding's vectors, ascending.
    normalized_cut : float
        Of the labels, on the whole graph.
    lower_bound : float or None
        No clustering into as many groups has a smaller normalized cut, by the computed
        eigenvalues. None where they give no bound.
    solver : str
        The eigen-solver that finished.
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
    alternatives: tuple[int, ...]
    outliers: NDArray[np.bool_]

    @staticmethod
    def _new_in_2(state: dict[str, Any]) -> dict[str, Any]:
        # Vertices that had been set aside have rows of 0.
        return {"alternatives": (), "outliers": ~state["embedding"].any(axis=1)}

    def __repr__(self) -> str:
        sizes = np.array2string(
            np.bincount(self.labels), threshold=12, max_line_width=200, separator=", "
        )
        bound = "" if self.lower_bound is None else f" (optimum at least {self.lower_bound:.4g})"
        gap = "" if self.eigengap is None else f", eigengap={self.eigengap:.3g}"
        strays = f", {self.outliers.sum():,} outliers" if self.outliers.any() else ""
        others = f", alternatives={self.alternatives}" if self.alternatives else ""
        return (
            f"Clustering({self.n_clusters} clusters of sizes {sizes}{strays}{others}, "
            f"normalized cut {self.normalized_cut:.4g}{bound}, solver={self.solver!r}, "
            f"regularization={self.regularization:g}, n_components={self.n_components}{gap})"
        )


def cluster(
    graph: GraphLike,
    n_clusters: int | Literal["auto"],
    method: MethodName = "auto",
    regularization: float | Literal["auto"] = "auto",
    max_clusters: int | None = None,
    *,
    min_clusters: int = 1,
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
        Its weights are similarities. For points or distances, see `similarity_graph`.
    n_clusters : int or "auto"
        "auto" finds the number, and answers 1 if the graph has no structure.
    method : {"auto", "unnormalized", "normalized", "random_walk"}
        "auto" sets outliers aside, regularises networks, scales rows to unit length and refines
        the result. The others are the textbook algorithm on that Laplacian, with nothing added.
    regularization : float or "auto"
        The fraction of the mean degree to add to every degree. Under a textbook method, "auto"
        is 0.
    max_clusters : int, optional
        The most that `n_clusters="auto"` may answer. It warns if there are clearly more. By default
        it is as many as the graph shows, up to 1,000.
    min_clusters : int
        The fewest that `n_clusters="auto"` may answer.
    rounding : {"kmeans", "discretize", "cluster_qr"}
        How the embedding's rows become labels.
    n_vectors : int, optional
        The eigenvectors to use; by default as many as there are clusters.
    restarts : int
        Starts of k-means.
    solver, tol, seed, n_threads, progress
        As in `eigenpairs`. By default `tol` is 1e-4 under "auto", and 1e-6 otherwise.

    Returns
    -------
    Clustering
    """
    checked = as_graph(graph, n_threads)
    count = _count(n_clusters)
    with running(seed, n_threads, progress) as run:
        options = _options(
            run,
            method=method,
            regularization=regularization,
            max_clusters=max_clusters,
            min_clusters=min_clusters,
            rounding=rounding,
            n_vectors=n_vectors,
            restarts=restarts,
            solver=solver,
            tol=tol,
        )
        return _clustering(core.cluster(checked._core, count, options), checked.names)


def cluster_points(
    points: PointsLike,
    n_clusters: int | Literal["auto"],
    similarity: SimilarityOptions,
    *,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
    **settings: Any,
) -> tuple[Clustering, Graph]:
    """The clusters of points, in a learned metric if they allow one, and the graph they came from.

    `settings` are the other arguments of `cluster`.
    """
    count = _count(n_clusters)
    with running(seed, n_threads, progress) as run:
        options = _options(run, **settings)
        fields, graph = core.cluster_points(point_table(points), count, similarity, options)
    return _clustering(fields, None), wrap_graph(graph)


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
    """One clustering for each of several numbers of clusters, from one solve.

    Parameters
    ----------
    graph, method, regularization, rounding, restarts, solver, tol, seed, n_threads, progress
        As in `cluster`.
    counts : iterable of int
        The numbers of clusters.

    Returns
    -------
    list of Clustering
        In the order of `counts`.
    """
    if not isinstance(counts, Iterable):
        raise ValueError(f"counts must be several numbers, such as range(2, 9), but is {counts!r}")
    checked = as_graph(graph, n_threads)
    numbers = [integer("n_clusters", count) for count in counts]
    results = []
    with running(seed, n_threads, progress) as run:
        options = _options(
            run,
            method=method,
            regularization=regularization,
            rounding=rounding,
            restarts=restarts,
            solver=solver,
            tol=tol,
        )
        for fields in core.cluster_each(checked._core, numbers, options):
            results.append(_clustering(fields, checked.names))
    return results


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value == "auto"


def _count(n_clusters: object) -> int | None:
    return None if _is_auto(n_clusters) else integer("n_clusters", n_clusters)


def _options(
    run: RunOptions,
    *,
    method: str = "auto",
    regularization: float | str = "auto",
    max_clusters: int | None = None,
    min_clusters: int = 1,
    rounding: str = "kmeans",
    n_vectors: int | None = None,
    restarts: int = 10,
    solver: str = "auto",
    tol: float | None = None,
) -> core.ClusterOptions:
    if not _is_auto(regularization) and not isinstance(regularization, int | float | np.number):
        raise ValueError(f"regularization must be a number or 'auto', but is {regularization!r}")
    return core.ClusterOptions(
        choice("method", method, _METHODS),
        None if _is_auto(regularization) else float(regularization),
        None if max_clusters is None else integer("max_clusters", max_clusters),
        choice("rounding", rounding, _ROUNDINGS),
        None if n_vectors is None else integer("n_vectors", n_vectors),
        integer("restarts", restarts),
        choice("solver", solver, SOLVERS),
        None if tol is None else float(tol),
        run,
        integer("min_clusters", min_clusters),
    )


def _clustering(fields: dict[str, Any], names: Names) -> Clustering:
    if advice := fields.pop("warning"):
        warnings.warn(advice, stacklevel=3)
    return Clustering(**fields, names=names)
