"""The picture of a spectrum."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from eigencut._arguments import integer, real_array
from eigencut._cluster import Clustering
from eigencut._graph import Graph, GraphLike, as_graph
from eigencut._spectrum import Spectrum, eigenpairs
from eigencut.plot._style import ACCENT, axes_or_new, count_along, marker_size

# Twice k values are computed, and at least this many more than k.
_LEAST_PAST_K = 10
# This moves no dot by more than a pixel.
_TOL = 1e-3


def spectrum(
    result: Spectrum | Clustering | ArrayLike,
    k: int | None = None,
    ax: Axes | None = None,
    *,
    graph: GraphLike | None = None,
) -> Axes:
    """Draw eigenvalues, and shade the gap after the first `k`.

    Parameters
    ----------
    result : Spectrum, Clustering or array
        The eigenvalues, or a result that holds them.
    k : int, optional
        By default, a clustering's number of clusters, or else the place of the widest gap.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.
    graph : Graph, or anything that Graph accepts, optional
        The graph that was clustered. With it, the spectrum goes on to twice `k` values, and at
        least ten past `k`, so that other counts can be judged. They are those of the normalized
        Laplacian, regularised as in the clustering and without its outliers.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.
    """
    if isinstance(result, Clustering):
        k = result.n_clusters if k is None else integer("k", k)
        values = _held(result) if graph is None else _continued(result, as_graph(graph), k)
    elif graph is not None:
        raise ValueError("graph goes only with a Clustering, whose spectrum it continues")
    else:
        values = result.values if isinstance(result, Spectrum) else real_array("result", result)
    if values.ndim != 1:
        raise ValueError(f"eigenvalues must have one dimension, but have shape {values.shape}")
    ax = axes_or_new(ax)
    ax.plot(np.arange(len(values)) + 1, values, "o", markersize=marker_size(len(values) ** 2))
    if k is None and len(values) > 1:
        k = int(np.abs(np.diff(values)).argmax()) + 1
    if k is not None and integer("k", k, 1, len(values)) < len(values):
        label = f"gap after {k}: {abs(values[k] - values[k - 1]):.3g}"
        ax.axhspan(values[k - 1], values[k], color=ACCENT, alpha=0.15, linewidth=0, label=label)
        ax.axvline(k + 0.5, color=ACCENT, linewidth=0.6)
        ax.legend()
    ax.set(xlabel="index", ylabel="eigenvalue")
    count_along(ax.xaxis)
    return ax


def _held(clustering: Clustering) -> NDArray[Any]:
    values, gap = clustering.eigenvalues, clustering.eigengap
    return values if gap is None else np.append(values, values[-1] + gap)


def _continued(clustering: Clustering, graph: Graph, k: int) -> NDArray[Any]:
    if graph.n_vertices != len(clustering.labels):
        raise ValueError(
            f"the graph has {graph.n_vertices:,} vertices, "
            f"but the clustering has {len(clustering.labels):,}"
        )
    embedded = graph.subgraph(clustering.embedding.any(axis=1))
    count = min(k + max(k, _LEAST_PAST_K), embedded.n_vertices)
    if clustering.regularization == 0 or embedded.n_edges == 0:
        return eigenpairs(embedded, count, "normalized", tol=_TOL).values
    # With t added to the degrees, the Laplacian is I - S A S, where S = (D + t I)^-1/2.
    degrees = embedded.degrees + clustering.regularization * embedded.degrees.mean()
    scaling = sparse.diags_array(degrees**-0.5)
    return (
        1 - eigenpairs(scaling @ embedded.to_scipy() @ scaling, count, "adjacency", tol=_TOL).values
    )
