"""SpectralEmbedding."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse

from eigencut._arguments import integer
from eigencut._embed import embed
from eigencut._estimators.affinities import as_array
from eigencut._estimators.base import AFFINITIES, DEFAULT_NEIGHBORS, SpectralEstimator
from eigencut._similarity import Metric, Scale, similarity_graph
from eigencut._spectrum import eigenpairs

# A vector's error is about the square root of its eigenvalue's, and here vectors are the result.
_DEFAULT_TOL = 1e-10


class SpectralEmbedding(SpectralEstimator):
    """Laplacian eigenmaps, with the parameters of scikit-learn's class.

    Parameters
    ----------
    n_components : int
        The coordinates of each row.
    affinity : str or function
        "auto" is the default of `similarity_graph`. Otherwise "nearest_neighbors", "rbf",
        "precomputed", "precomputed_nearest_neighbors", or a function from a table to its matrix
        of affinities. The diagonal is ignored.
    gamma : float, optional
        The coefficient of "rbf", 1 / n_features by default. With "auto", giving it means "rbf".
    random_state : int or RandomState, optional
        None is the same as 0.
    eigen_solver : str, optional
        "arpack", "lobpcg", "amg", or a solver of `eigenpairs`. By default it suits the graph.
    eigen_tol : float or "auto"
        The relative error allowed in each eigenvalue.
    n_neighbors : int, optional
        The neighbours of each row, in the graph and in `transform`. By default a tenth of the rows
        for "nearest_neighbors" and "precomputed_nearest_neighbors", up to 30 for the default graph,
        and otherwise 10.
    n_jobs : int, optional
        The most threads to use; all by default. As in joblib, -1 is all and -2 all but one.
    metric : {"euclidean", "sqeuclidean", "manhattan", "cosine", "precomputed"}
        The distance between rows, for the default graph and for "nearest_neighbors". With
        "precomputed", X holds distances, and if sparse, lists each row's neighbours.
    scale : bool or "auto"
        Whether to divide each column by its standard deviation. "auto" does so for the default
        graph, if one column would decide the distances alone.

    Attributes
    ----------
    scale_ : ndarray of shape (n_features,) or None
        What each column was divided by, if the table was standardised.
    embedding_ : ndarray of shape (n_samples, n_components)
        The random-walk Laplacian's eigenvectors after the first. With the default graph they are
        those of `embed`, in which no cluster shrinks to a point.
    eigenvalues_ : ndarray of shape (n_components,)
    n_neighbors_ : int
    affinity_matrix_ : ndarray or sparse array
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        affinity: str | Callable[[Any], Any] = "auto",
        gamma: float | None = None,
        random_state: int | np.random.RandomState | None = None,
        eigen_solver: str | None = None,
        eigen_tol: float | Literal["auto"] = "auto",
        n_neighbors: int | None = None,
        n_jobs: int | None = None,
        metric: Metric = "euclidean",
        scale: Scale = "auto",
    ) -> None:
        self.metric = metric
        self.scale = scale
        self.n_components = n_components
        self.affinity = affinity
        self.gamma = gamma
        self.random_state = random_state
        self.eigen_solver = eigen_solver
        self.eigen_tol = eigen_tol
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: object = None) -> Self:
        """Embed the rows of X. `y` is ignored."""
        self._check_affinity(AFFINITIES)
        solver, tol, run = self._solver(), self._tol() or _DEFAULT_TOL, self._run()
        training = self._checked(X, fitting=True)
        n_samples, n_features = training.shape
        n_components = integer("n_components", self.n_components, most=n_samples - 1)
        n_neighbors = self._neighbor_count(n_samples)

        if self._has_default_graph():
            graph = similarity_graph(training, **self._graph_arguments(), **run)
            affinity = self._adopt_default_graph(training, graph)
            found = embed(graph, n_components, solver=solver, tol=tol, **run)
            rows, values = found.coordinates, found.eigenvalues
            n_neighbors = graph.n_neighbors or n_neighbors
        else:
            kernel = partial(_between_tables, self.affinity)
            affinity = self._make_affinity(training, n_neighbors, 1 / n_features, kernel, run)
            pairs = eigenpairs(affinity.graph, n_components + 1, "random_walk", solver, tol, **run)
            rows, values = np.ascontiguousarray(pairs.vectors[:, 1:]), pairs.values[1:]
            if values[0] == 0:
                warnings.warn(
                    "the graph is not connected, so the first coordinates only tell its components "
                    "apart; raise n_neighbors, lower gamma, or embed each component",
                    stacklevel=2,
                )
        self._affinity = affinity
        self.n_neighbors_ = n_neighbors
        self.embedding_ = rows
        self.eigenvalues_ = values
        return self

    def _neighbor_count(self, n_samples: int) -> int:
        if self.n_neighbors is not None:
            return integer("n_neighbors", self.n_neighbors)
        if self.affinity in ("nearest_neighbors", "precomputed_nearest_neighbors"):
            return max(n_samples // 10, 1)
        return DEFAULT_NEIGHBORS


def _between_tables(affinity: Any, rows: Any, training: Any) -> Any:
    """The affinities of rows to training rows, from a function that takes a single table."""
    if training is None:
        return affinity(rows)
    is_sparse = sparse.issparse(training) or sparse.issparse(rows)
    parts = [training, rows]
    matrix = affinity(
        sparse.vstack([*map(sparse.csr_array, parts)]) if is_sparse else np.vstack(parts)
    )
    n = training.shape[0]
    return as_array(matrix)[n:, :n]
