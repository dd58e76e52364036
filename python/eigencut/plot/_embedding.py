"""The picture of a clustering's embedding.

The centres of k well-separated clusters are about equally far from each other, which no plane can
show for k above 3: any projection piles some clusters on others. So each cluster gets a disc of its
own. A vertex's distance from the middle is its distance to its own centre over that to the nearest
other centre, which is one minus its simplified silhouette. Its direction comes from the cluster's
principal plane, turned so that vertices lean towards the discs of the clusters that they are near.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from eigencut._cluster import Clustering
from eigencut.plot._points import principal_plane
from eigencut.plot._style import axes_or_new, colours, marker_size, scatter

# Discs have radius 1. A vertex that is nearer to another centre is drawn just outside the rim.
_FARTHEST = 1.1
_CAPTION_DROP = 1.2
_SPACING = 3.1
# Up to this many discs stand in a ring, and more in rows.
_MOST_IN_RING = 7
_MOST_CAPTIONS = 50


def embedding(clustering: Clustering, ax: Axes | None = None) -> Axes:
    """Draw how clearly the embedding sets each cluster apart from the others.

    Each cluster has a disc, captioned with its label and size. A vertex in the middle lies at its
    cluster's centre in the embedding, and one on the rim is just as near to another cluster's.
    Outliers have no place in the embedding, and are only counted.

    Parameters
    ----------
    clustering : Clustering
        A result of `eigencut.cluster`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.
    """
    if not isinstance(clustering, Clustering):
        raise ValueError("clustering must be a result of cluster; for coordinates, use plot.points")
    labels, k = clustering.labels, clustering.n_clusters
    placed = clustering.embedding.any(axis=1)
    placed |= np.bincount(labels, placed)[labels] == 0  # A cluster of outliers alone is shown.
    # The principal planes need two columns, and the squares of distances must not overflow.
    rows = np.pad(clustering.embedding[placed], ((0, 0), (0, 1)))
    rows /= np.abs(rows).max() or 1
    codes = np.sort(labels[placed])
    clusters = np.split(rows[labels[placed].argsort()], np.bincount(codes).cumsum()[:-1])
    centres = np.array([cluster.mean(axis=0) for cluster in clusters])
    discs = _arrange(centres)
    plane = np.vstack([discs[i] + _offsets(clusters[i], i, centres, discs) for i in range(k)])

    ax = axes_or_new(ax)
    for line in scatter(ax, plane, np.arange(k), codes):
        # A tight cluster is thinned to a few dots, which must still be seen.
        line.set_markersize(marker_size(k * (np.size(line.get_xdata()) + 100) * 2))
    for label, (size, (x, y)) in enumerate(zip(np.bincount(labels), discs, strict=True)):
        colour = colours(label)
        ax.add_patch(Circle((x, y), 1, facecolor=(colour, 0.08), edgecolor=(colour, 0.5)))
        if k <= _MOST_CAPTIONS:
            points = np.clip(30 / np.sqrt(k), 5, 9)
            ax.text(x, y - _CAPTION_DROP, f"{label} ({size:,})", ha="center", va="top", size=points)
    ax.update_datalim([discs.min(axis=0) - _SPACING / 2, discs.max(axis=0) + _FARTHEST])
    outliers = int(np.count_nonzero(~placed))
    note = f"\n{outliers:,} outlier{'s' * (outliers > 1)} not shown" if outliers else ""
    ax.set(xticks=[], yticks=[], aspect="equal", frame_on=False)
    ax.set_xlabel(f"on a rim, a vertex is as near to another cluster{note}", size="small")
    return ax


def _arrange(centres: NDArray[Any]) -> NDArray[Any]:
    """Evenly spaced places for the discs, where clusters with near centres tend to be near."""
    k = len(centres)
    if k <= _MOST_IN_RING:
        ring = np.exp(2j * np.pi * np.arange(k) / k)
        places = np.column_stack([ring.real, ring.imag]) / (2 * np.sin(np.pi / max(k, 2)))
    else:
        places = np.column_stack(np.divmod(np.arange(k), np.ceil(np.sqrt(k)))[::-1]) * [1, -1]
    wishes = centres @ principal_plane(centres)
    return np.asarray(_SPACING * places[linear_sum_assignment(wishes @ places.T, maximize=True)[1]])


def _offsets(
    rows: NDArray[Any], own: int, centres: NDArray[Any], discs: NDArray[Any]
) -> NDArray[Any]:
    """Where one cluster's rows lie, from the middle of its disc."""
    distances = cdist(rows, centres)
    to_own = distances[:, own].copy()
    distances[:, own] = np.inf
    radii = to_own / np.maximum(distances.min(axis=1), to_own / _FARTHEST + np.finfo(float).tiny)
    flat = (rows - centres[own]) @ principal_plane(rows)
    # Both axes get the same spread, so that a long cluster does not hide its vertices in a line.
    directions = _unit(flat / np.maximum(flat.std(axis=0), np.finfo(float).eps))
    offsets = radii[:, None] * directions
    turn = orthogonal_procrustes(offsets, _unit(discs[distances.argmin(axis=1)] - discs[own]))[0]
    return np.asarray(offsets @ turn)


def _unit(vectors: NDArray[Any]) -> NDArray[Any]:
    angles = np.arctan2(vectors[:, 1], vectors[:, 0])
    return np.column_stack([np.cos(angles), np.sin(angles)])
