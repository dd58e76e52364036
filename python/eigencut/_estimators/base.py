"""What the two estimators share: scikit-learn's parameters in our terms, and `transform`."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, get_args

import joblib
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from eigencut._arguments import choice, integer
from eigencut._estimators import affinities
from eigencut._graph import Graph, as_graph
from eigencut._inputs import is_networkx
from eigencut._similarity import Metric, checked_scale
from eigencut._spectrum import SolverName
from eigencut._stored import stamp, unstamp

DEFAULT_NEIGHBORS = 10
AFFINITIES = ["auto", "nearest_neighbors", "rbf", "precomputed", "precomputed_nearest_neighbors"]

_SOLVERS: dict[str, SolverName] = {
    "arpack": "shift_invert",
    "lobpcg": "multilevel",
    "amg": "multilevel",
    "auto": "auto",
    "dense": "dense",
    "lanczos": "lanczos",
    "shift_invert": "shift_invert",
    "multilevel": "multilevel",
    "chebyshev": "chebyshev",
}
# Stands in for scikit-learn's eigen_tol=0, which asks for all that the machine can give.
_TIGHTEST_TOL = 1e-12
# A kernel computed in single precision is symmetric to about this.
_SYMMETRY_TOL = 1e-6


class SpectralEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """An estimator that embeds the graph of its training rows."""

    embedding_: NDArray[np.float64]
    eigenvalues_: NDArray[np.float64]
    scale_: NDArray[np.float64] | None
    _affinity: affinities.Affinity

    @property
    def affinity_matrix_(self) -> Any:
        """The affinities of the training rows, copied from the graph on each use."""
        return self._affinity.matrix()

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Place new rows in the embedding, without refitting.

        With a precomputed affinity, each row holds its affinities or distances to the training
        rows.
        """
        new = self._checked(X, fitting=False)
        eigenvalues = self.eigenvalues_[: self.embedding_.shape[1]]
        return np.asarray(
            self._affinity.extend(new, self.embedding_, eigenvalues, self._run(False))
        )

    def fit_transform(self, X: Any, y: object = None) -> NDArray[np.float64]:
        """Fit, and return a copy of `embedding_`."""
        self.fit(X, y)
        return self.embedding_.copy()

    def __dir__(self) -> list[str]:
        # scikit-learn's listing and notebook display read every name, and this one builds a matrix.
        names = [name for name in object.__dir__(self) if name != "affinity_matrix_"]
        return [name for name in names if hasattr(self, name)]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "embedding_")

    @property
    def _n_features_out(self) -> int:
        return int(self.embedding_.shape[1])

    def _checked(self, X: Any, fitting: bool) -> Any:
        if not fitting:
            check_is_fitted(self)
        else:
            # A fit that fails must not leave the last one's results beside new feature names.
            for name in [x for x in vars(self) if x.endswith("_") or x == "_affinity"]:
                delattr(self, name)
        if isinstance(X, Graph) or is_networkx(X):
            if self.affinity != "precomputed":
                raise ValueError("X is a graph, not a table of points; pass affinity='precomputed'")
            X = as_graph(X).to_scipy()
        table = validate_data(
            self,
            X,
            reset=fitting,
            accept_sparse="csr",
            dtype=np.float64 if self._is_kernel() else [np.float64, np.float32],
            ensure_min_samples=2 if fitting else 1,
            # The core checks coordinates faster, and names the place.
            ensure_all_finite=self.affinity not in ("auto", "nearest_neighbors", "rbf"),
        )
        if fitting:
            self._check_points(table)
            wanted = checked_scale(self.scale)
            self.scale_ = StandardScaler(with_mean=False).fit(table).scale_ if wanted else None
        return _divided(table, self.scale_)

    def _check_points(self, table: Any) -> None:
        holds_points = not self.__sklearn_tags__().input_tags.pairwise
        if checked_scale(self.scale) and (not holds_points or sparse.issparse(table)):
            raise ValueError("only a dense table of points can be scaled")
        if holds_points and self.affinity in AFFINITIES and _is_symmetric(table):
            warnings.warn(
                "X is a symmetric matrix, but its rows are taken as points; if it holds "
                "affinities, pass affinity='precomputed', and if distances, metric='precomputed'",
                stacklevel=4,
            )

    def _has_default_graph(self) -> bool:
        return bool(self.affinity == "auto" and self.gamma is None)

    def _graph_arguments(self) -> dict[str, Any]:
        """Those of `similarity_graph`. With `scale=True` the table has been scaled already."""
        scale = "auto" if checked_scale(self.scale) is None else False
        return {"n_neighbors": self.n_neighbors, "metric": self.metric, "scale": scale}

    def _adopt_default_graph(self, training: Any, graph: Graph) -> affinities.Affinity:
        scales = graph.column_scales
        if scales is not None:
            self.scale_ = scales
        # The caller may overwrite X.
        kept = training if self.metric == "precomputed" else _divided(training, scales).copy()
        return affinities.LocallyScaled(
            kept, self.n_neighbors or DEFAULT_NEIGHBORS, self.metric, graph
        )

    def _is_kernel(self) -> bool:
        """Whether a formula gives the affinities. In single precision they would underflow."""
        if self.affinity == "auto":
            return self.gamma is not None
        return self.affinity == "rbf" or self.affinity not in AFFINITIES

    def _make_affinity(
        self,
        training: Any,
        n_neighbors: int,
        default_gamma: float,
        kernel: Callable[[Any, Any], Any],
        run: affinities.Run,
    ) -> affinities.Affinity:
        if self.affinity == "precomputed_nearest_neighbors":
            return affinities.PrecomputedConnectivity(training, n_neighbors, run)
        training = training.copy()  # The other kinds keep it, and the caller may overwrite X.
        if self.affinity in ("auto", "rbf"):
            gamma = default_gamma if self.gamma is None else self.gamma
            return affinities.Gaussian(training, n_neighbors, gamma, run)
        if self.affinity == "nearest_neighbors":
            return affinities.Connectivity(training, n_neighbors, self.metric, run)
        if self.affinity == "precomputed":
            return affinities.Precomputed(training, run)
        return affinities.Kernel(training, kernel, run)

    def _check_affinity(self, names: list[str]) -> None:
        if not callable(self.affinity):
            choice("affinity", self.affinity, dict.fromkeys(names))
        gamma = self.gamma
        if gamma is not None and not (isinstance(gamma, Real) and 0 <= float(gamma) < np.inf):
            raise ValueError(f"gamma must be a finite number, at least 0, but is {gamma!r}")
        choice("metric", self.metric, dict.fromkeys(get_args(Metric)))
        takes_metric = self._has_default_graph() or (
            self.affinity == "nearest_neighbors" and self.metric != "precomputed"
        )
        if self.metric != "euclidean" and not takes_metric:
            raise ValueError(
                f"metric={self.metric!r} is not used with this affinity; "
                "leave affinity and gamma at their defaults"
            )

    def _solver(self) -> SolverName:
        name = "auto" if self.eigen_solver is None else self.eigen_solver
        return choice("eigen_solver", name, _SOLVERS)

    def _tol(self) -> float | None:
        if self.eigen_tol == "auto":
            return None
        if not isinstance(self.eigen_tol, Real) or not 0 <= float(self.eigen_tol) < 1:
            raise ValueError(
                f"eigen_tol must be 'auto', or at least 0 and below 1, but is {self.eigen_tol!r}"
            )
        return max(float(self.eigen_tol), _TIGHTEST_TOL)

    def _run(self, seeded: bool = True) -> affinities.Run:
        seed = _seed(self.random_state) if seeded else 0
        return {"seed": seed, "n_threads": _n_threads(self.n_jobs)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.metric == "precomputed" or self.affinity in (
            "precomputed",
            "precomputed_nearest_neighbors",
        )
        tags.input_tags.positive_only = tags.input_tags.pairwise
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return stamp(super().__getstate__())

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(unstamp(state, self._new_in_2(state)))

    def _new_in_2(self, state: dict[str, Any]) -> dict[str, Any]:
        """The fields that a pickle of version 1 lacks."""
        fitted = {"scale_": None} if "embedding_" in state else {}
        return {"metric": "euclidean", "scale": "auto", **fitted}


def _divided(table: Any, scales: NDArray[np.float64] | None) -> Any:
    return table if scales is None else affinities.as_array(table / scales)


def _is_symmetric(table: Any) -> bool:
    n_rows, n_columns = table.shape
    if n_rows != n_columns:
        return False
    return bool(abs(table - table.T).max() <= _SYMMETRY_TOL * abs(table).max())


def _seed(random_state: Any) -> int:
    if random_state is None:
        return 0
    if isinstance(random_state, Integral):
        return integer("random_state", random_state, 0, 2**64 - 1)
    return int(check_random_state(random_state).randint(2**31 - 1))


def _n_threads(n_jobs: object) -> int | None:
    if n_jobs is None or n_jobs == -1:  # All that the process allows.
        return None
    count = integer("n_jobs", n_jobs, least=-(2**31))
    if count == 0:
        raise ValueError("n_jobs must not be 0")
    return count if count > 0 else max(int(joblib.cpu_count()) + 1 + count, 1)
