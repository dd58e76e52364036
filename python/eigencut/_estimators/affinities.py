"""Each kind of `affinity`: the graph of the training rows, and the ties of new rows to them."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from eigencut._errors import AsymmetryError
from eigencut._graph import Graph
from eigencut._similarity import Metric, nearest_neighbors, similarity_graph


class Run(TypedDict):
    seed: int
    n_threads: int | None


class Affinity(ABC):
    """A graph of the training rows, without self-loops, that can be extended to new rows."""

    graph: Graph

    @abstractmethod
    def matrix(self) -> Any:
        """The affinities as scikit-learn would hold them, diagonal included."""

    @abstractmethod
    def extend(self, new: Any, vectors: NDArray[Any], eigenvalues: NDArray[Any], run: Run) -> Any:
        """The values that the training rows' eigenvectors take at new rows."""

    @abstractmethod
    def votes(self, new: Any, members: Any, run: Run) -> Any:
        """How much each new row belongs to each cluster, given the clusters' indicators."""


class ByDistance(Affinity):
    """A graph that comes from distances. New rows interpolate their nearest training rows."""

    metric: Metric = "euclidean"

    def __init__(self, training: Any, n_neighbors: int, metric: Metric = "euclidean") -> None:
        self.training = training
        self.n_neighbors = n_neighbors
        self.metric = metric

    def nearest(self, new: Any, run: Run) -> tuple[NDArray[Any], NDArray[Any]]:
        return nearest_neighbors(self.training, self.n_neighbors, new, self.metric, **run)

    def shares(self, new: Any, run: Run) -> Any:
        """Inverse-square weights, under which a training row gets exactly its own values."""
        indices, distances = self.nearest(new, run)
        if (is_lost := np.isinf(distances[:, 0])).any():
            raise ValueError(f"row {is_lost.argmax()} lists no distance to any training row")
        weights = np.ones_like(distances, np.float64)
        np.divide(distances[:, :1], distances, out=weights, where=distances > distances[:, :1])
        weights **= 2
        weights /= weights.sum(axis=1, keepdims=True)
        offsets = np.arange(0, weights.size + 1, weights.shape[1])
        shape = len(weights), self.graph.n_vertices
        return sparse.csr_array((weights.ravel(), indices.ravel(), offsets), shape=shape)

    def extend(self, new: Any, vectors: NDArray[Any], eigenvalues: NDArray[Any], run: Run) -> Any:
        return self.shares(new, run) @ vectors

    def votes(self, new: Any, members: Any, run: Run) -> Any:
        return self.shares(new, run) @ members


class LocallyScaled(ByDistance):
    """The default of similarity_graph."""

    def __init__(self, training: Any, n_neighbors: int, metric: Metric, graph: Graph) -> None:
        kept = _stand_in(training) if metric == "precomputed" else training
        super().__init__(kept, n_neighbors, metric)
        self.graph = graph

    def matrix(self) -> Any:
        return self.graph.to_scipy()


class Gaussian(ByDistance):
    """exp(-gamma |x - y|^2) for all pairs."""

    def __init__(self, training: Any, n_neighbors: int, gamma: float, run: Run) -> None:
        super().__init__(training, n_neighbors)
        self.graph = similarity_graph(training, "full", metric="sqeuclidean", gamma=gamma, **run)

    def matrix(self) -> Any:
        matrix = self.graph.to_scipy().toarray()
        np.fill_diagonal(matrix, 1)
        return matrix


class Connectivity(ByDistance):
    """Half an edge to each of a row's nearest rows, among which it counts itself."""

    def __init__(self, training: Any, n_neighbors: int, metric: Metric, run: Run) -> None:
        super().__init__(training, n_neighbors, metric)
        n = training.shape[0]
        sources, targets = self.arcs(run)
        halves = np.full(len(sources), 0.5)
        self.graph = Graph.from_edges(
            sources, targets, halves, n, "sum", n_threads=run["n_threads"]
        )
        # A row that has a full count of other neighbours is not its own.
        self.diagonal = np.bincount(sources, minlength=n) < n_neighbors

    def arcs(self, run: Run) -> tuple[NDArray[Any], NDArray[Any]]:
        if self.n_neighbors == 1:
            return np.empty(0, int), np.empty(0, int)
        targets, _ = nearest_neighbors(
            self.training, self.n_neighbors - 1, None, self.metric, **run
        )
        return _row_numbers(targets), targets.ravel()

    def matrix(self) -> Any:
        return self.graph.to_scipy() + sparse.diags_array(self.diagonal.astype(np.float64))


class PrecomputedConnectivity(Connectivity):
    """The same, where each row holds its distances to the training rows."""

    def __init__(self, distances: Any, n_neighbors: int, run: Run) -> None:
        super().__init__(distances, n_neighbors, "precomputed", run)
        self.training = _stand_in(distances)

    def nearest(self, new: Any, run: Run) -> tuple[NDArray[Any], NDArray[Any]]:
        k = min(self.n_neighbors, self.training.shape[0])
        finder = NearestNeighbors(n_neighbors=k, metric="precomputed").fit(self.training)
        distances, indices = finder.kneighbors(new)
        return indices, distances

    def arcs(self, run: Run) -> tuple[NDArray[Any], NDArray[Any]]:
        indices, _ = self.nearest(self.training, run)
        sources, targets = _row_numbers(indices), indices.ravel()
        return sources[sources != targets], targets[sources != targets]


class Precomputed(Affinity):
    """Each row holds its affinities to the training rows."""

    def __init__(self, affinities: Any, run: Run) -> None:
        self.given = affinities
        self.graph = _graph_without_diagonal(affinities, run["n_threads"])

    def matrix(self) -> Any:
        return self.given

    def affinities(self, new: Any) -> Any:
        return new

    def shares(self, new: Any) -> Any:
        rows = as_array(self.affinities(new))
        totals = rows.sum(axis=1, dtype=np.float64)
        if not np.isfinite(totals).all() or rows.min() < 0:
            raise ValueError("the affinities of new rows must be finite and at least 0")
        if not totals.all():
            raise ValueError(f"row {totals.argmin()} has no affinity to any training row")
        return rows / totals[:, np.newaxis]

    def extend(self, new: Any, vectors: NDArray[Any], eigenvalues: NDArray[Any], run: Run) -> Any:
        # Nystrom's formula: a step of the random walk multiplies an eigenvector by 1 - lambda.
        # Where that is only the solver's error, the affinities say nothing about the vector.
        least_factor = 1e-6
        stepped, factors = self.shares(new) @ vectors, 1 - eigenvalues
        known = np.abs(factors) > least_factor
        return np.divide(stepped, factors, out=np.zeros_like(stepped), where=known)

    def votes(self, new: Any, members: Any, run: Run) -> Any:
        # Under a wide kernel, plain sums would always favour the largest cluster.
        volumes = self.graph.degrees @ members
        per_volume = np.divide(volumes.max(), volumes, out=np.ones_like(volumes), where=volumes > 0)
        return self.shares(new) @ (members * per_volume).tocsr()


class Kernel(Precomputed):
    """Affinities from kernel(rows, training rows), which is given None for the training rows'."""

    def __init__(self, training: Any, kernel: Callable[[Any, Any], Any], run: Run) -> None:
        super().__init__(kernel(training, None), run)
        if self.graph.n_vertices != training.shape[0]:
            raise ValueError(
                f"the affinity has {self.graph.n_vertices} rows for {training.shape[0]} samples"
            )
        self.training = training
        self.kernel = kernel

    def affinities(self, new: Any) -> Any:
        return self.kernel(new, self.training)


def as_array(matrix: Any) -> Any:
    """A NumPy array, or a SciPy array of compressed rows."""
    is_sparse = sparse.issparse(matrix)
    return sparse.csr_array(matrix) if is_sparse else np.asarray(matrix)


def _stand_in(distances: Any) -> Any:
    """Later searches need only the number of training rows, so a small matrix will do."""
    return sparse.eye_array(distances.shape[0], format="csr")


def _row_numbers(table: NDArray[Any]) -> NDArray[np.int32]:
    return np.arange(len(table), dtype=np.int32).repeat(table.shape[1])


def _graph_without_diagonal(affinities: Any, n_threads: int | None) -> Graph:
    matrix = as_array(affinities)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the affinity matrix must be square, but has shape {matrix.shape}")
    if isinstance(matrix, np.ndarray):
        matrix = matrix.astype(np.float64)
        np.fill_diagonal(matrix, 0)
    elif matrix.diagonal().any():
        matrix = sparse.triu(matrix, 1, "csr") + sparse.tril(matrix, -1, "csr")
    try:
        return Graph(matrix, n_threads=n_threads)
    except AsymmetryError:
        warnings.warn(
            "the affinity matrix is not symmetric, and is averaged with its transpose", stacklevel=2
        )
        return Graph(matrix, "mean", n_threads=n_threads)
