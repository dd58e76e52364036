"""k-means on the rows of a table."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eigencut._arguments import Progress, integer, real_array, running
from eigencut._core import cluster as core
from eigencut._results import Labelling


@dataclass(frozen=True, eq=False, repr=False)
class KMeans(Labelling):
    """Clusters of points.

    Points are known by position. `to_frame` has the columns ``point`` and ``label``.

    Attributes
    ----------
    labels : ndarray of shape (n_points,)
        From 0 to k - 1, none empty, numbered by first appearance.
    centers : ndarray of shape (k, dimension)
        The mean of each cluster.
    inertia : float
        The sum of squared distances to the centres.
    """

    _NAME_COLUMN = "point"

    labels: NDArray[np.int32]
    centers: NDArray[np.float64]
    inertia: float

    def __repr__(self) -> str:
        sizes = f"{len(self.centers):,} clusters of {len(self.labels):,} points"
        return f"KMeans({sizes}, inertia {self.inertia:.6g})"


def kmeans(
    points: ArrayLike,
    k: int,
    restarts: int = 10,
    *,
    seed: int = 0,
    n_threads: int | None = None,
    progress: Progress = None,
) -> KMeans:
    """Cluster points by k-means.

    This is the k-means that `cluster` applies to its embedding. Distances are computed in single
    precision, after the points' mean has been subtracted.

    Parameters
    ----------
    points : array of shape (n_points, dimension)
        One point in each row.
    k : int
        The number of clusters.
    restarts : int
        Starts of k-means++. On many points they compete on a sample, and the best is run on all.
    seed, n_threads, progress
        As in `eigenpairs`.

    Returns
    -------
    KMeans
        The labels, the centres and the sum of squared distances.
    """
    rows = real_array("points", points)
    if rows.ndim != 2 or 0 in rows.shape:
        raise ValueError(f"points must be a table of rows, but have shape {rows.shape}")
    with running(seed, n_threads, progress) as run:
        return KMeans(**core.kmeans(rows, integer("k", k), integer("restarts", restarts), run))
