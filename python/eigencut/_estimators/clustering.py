"""SpectralClustering."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import ClusterMixin
from sklearn.metrics.pairwise import kernel_metrics, pairwise_kernels

from eigencut._arguments import choice, integer
from eigencut._cluster import cluster, cluster_points
from eigencut._estimators.base import AFFINITIES, DEFAULT_NEIGHBORS, SpectralEstimator
from eigencut._similarity import Metric, Scale, similarity_options

_DEFAULT_GAMMA = 1.0  # scikit-learn's


class SpectralClustering(ClusterMixin, SpectralEstimator):  # type: ignore[misc]
    """Spectral clustering, with the parameters of scikit-learn's class.

    Parameters
    ----------
    n_clusters : int or "auto"
        "auto" finds the number, and answers 1 if the rows have no structure.
    eigen_solver : str, optional
        "arpack", "lobpcg", "amg", or a solver of `eigenpairs`. By default it suits the graph.
    n_components : int, optional
        The eigenvectors to use; by default one per cluster.
    random_state : int or RandomState, optional
        None is the same as 0.
    n_init : int
        Starts of k-means.
    gamma : float, optional
        The coefficient of a named kernel, 1 by default. With "auto", giving it means "rbf".
    affinity : str or function
        "auto" is the default of `similarity_graph`, in a metric that is learned from the clusters
        if X is a dense table of more than three columns. Otherwise "nearest_neighbors",
        "precomputed", "precomputed_nearest_neighbors", the name of one of scikit-learn's kernels
        such as "rbf", or a function of two rows. The diagonal is ignored.
    n_neighbors : int, optional
        The neighbours of each row, in the graph and in `predict`. By default 10, but the default
        graph takes up to 30, to suit the table.
    eigen_tol : float or "auto"
        The relative error allowed in each eigenvalue.
    assign_labels : {"kmeans", "discretize", "cluster_qr"}
        How the embedding becomes labels.
    degree, coef0 : float
        For the polynomial and sigmoid kernels.
    kernel_params : dict, optional
        Keyword arguments for a function given as `affinity`.
    n_jobs : int, optional
        The most threads to use; all by default. As in joblib, -1 is all and -2 all but one.
    verbose : bool
        Show a progress bar.
    max_clusters, min_clusters : int, optional
        The most and the fewest that ``n_clusters="auto"`` may answer.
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
    labels_ : ndarray of shape (n_samples,)
    n_clusters_ : int
    alternatives_ : tuple of int
        If the number of clusters was chosen, other counts that are worth a look, best first.
    outliers_ : ndarray of bool, of shape (n_samples,)
        The stray rows and small groups that shaped no cluster, and were given to one afterwards.
    embedding_ : ndarray
        The rows that were rounded to labels.
    eigenvalues_ : ndarray
    affinity_matrix_ : ndarray or sparse array
    """

    def __init__(
        self,
        n_clusters: int | Literal["auto"] = 8,
        *,
        eigen_solver: str | None = None,
        n_components: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_init: int = 10,
        gamma: float | None = None,
        affinity: str | Callable[..., float] = "auto",
        n_neighbors: int | None = None,
        eigen_tol: float | Literal["auto"] = "auto",
        assign_labels: Literal["kmeans", "discretize", "cluster_qr"] = "kmeans",
        degree: float = 3,
        coef0: float = 1,
        kernel_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        verbose: bool | int = False,
        max_clusters: int | None = None,
        min_clusters: int = 1,
        metric: Metric = "euclidean",
        scale: Scale = "auto",
    ) -> None:
        self.metric = metric
        self.scale = scale
        self.n_clusters = n_clusters
        self.eigen_solver = eigen_solver
        self.n_components = n_components
        self.random_state = random_state
        self.n_init = n_init
        self.gamma = gamma
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.eigen_tol = eigen_tol
        self.assign_labels = assign_labels
        self.degree = degree
        self.coef0 = coef0
        self.kernel_params = kernel_params
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.max_clusters = max_clusters
        self.min_clusters = min_clusters

    def fit(self, X: Any, y: object = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        # Before the graph is built, and under the names that the caller knows.
        self._check_affinity([*AFFINITIES, *kernel_metrics()])
        choice(
            "assign_labels",
            self.assign_labels,
            dict.fromkeys(["kmeans", "discretize", "cluster_qr"]),
        )
        n_neighbors = integer(
            "n_neighbors", DEFAULT_NEIGHBORS if self.n_neighbors is None else self.n_neighbors
        )
        n_vectors = (
            None if self.n_components is None else integer("n_components", self.n_components)
        )
        run = self._run()
        settings: dict[str, Any] = {
            "max_clusters": self.max_clusters,
            "min_clusters": self.min_clusters,
            "rounding": self.assign_labels,
            "n_vectors": n_vectors,
            "restarts": integer("n_init", self.n_init),
            "solver": self._solver(),
            "tol": self._tol(),
            "progress": bool(self.verbose),
            **run,
        }

        training = self._checked(X, fitting=True)
        if self._has_default_graph():
            similarity = similarity_options(**self._graph_arguments())
            result, graph = cluster_points(training, self.n_clusters, similarity, **settings)
            affinity = self._adopt_default_graph(training, graph)
        else:
            kernel = self._kernel()
            affinity = self._make_affinity(training, n_neighbors, _DEFAULT_GAMMA, kernel, run)
            result = cluster(affinity.graph, self.n_clusters, **settings)
        self._affinity = affinity
        self.labels_ = result.labels
        self.n_clusters_ = result.n_clusters
        self.alternatives_ = result.alternatives
        self.outliers_ = result.outliers
        self.embedding_ = result.embedding
        self.eigenvalues_ = result.eigenvalues
        return self

    def fit_predict(self, X: Any, y: object = None) -> NDArray[np.int32]:
        """Fit, and return a copy of `labels_`."""
        return self.fit(X, y).labels_.copy()

    def predict(self, X: Any) -> NDArray[np.int32]:
        """The cluster of each new row, by a vote of the training rows that it is close to.

        With a precomputed affinity, each row holds its affinities or distances to the training
        rows.
        """
        new = self._checked(X, fitting=False)
        n = len(self.labels_)
        members = sparse.csr_array((np.ones(n), self.labels_, np.arange(n + 1)))
        votes = self._affinity.votes(new, members, self._run(False))
        return np.asarray(votes.argmax(axis=1), np.int32)

    def _new_in_2(self, state: dict[str, Any]) -> dict[str, Any]:
        fields = super()._new_in_2(state) | {"min_clusters": 1}
        if "embedding_" in state:
            fields |= {"alternatives_": (), "outliers_": ~state["embedding_"].any(axis=1)}
        return fields

    def _kernel(self) -> Callable[[Any, Any], Any]:
        params = dict(self.kernel_params or {})
        if callable(self.affinity):
            return partial(pairwise_kernels, metric=self.affinity, filter_params=True, **params)
        gamma = _DEFAULT_GAMMA if self.gamma is None else self.gamma
        params.update(gamma=gamma, degree=self.degree, coef0=self.coef0)
        return partial(_named_kernel, metric=self.affinity, filter_params=True, **params)


def _named_kernel(rows: Any, training: Any, **params: Any) -> Any:
    tables = [table for table in (rows, training) if table is not None]
    if all(map(sparse.issparse, tables)):
        # No named kernel depends on empty columns, and scikit-learn takes memory for each.
        used = np.unique(np.concatenate([[0], *(table.indices for table in tables)]))
        tables = [_in_columns(table, used) for table in tables]
    else:
        tables = [table.copy() for table in tables]  # chi2 cannot read a read-only array.
    return pairwise_kernels(*tables, **params)


def _in_columns(table: Any, used: NDArray[Any]) -> Any:
    columns, offsets = used.searchsorted(table.indices).astype(np.int32), table.indptr
    arrays = table.data.copy(), columns, offsets.astype(np.int32)
    return sparse.csr_array(arrays, shape=(table.shape[0], len(used)))
