"""The picture of an adjacency matrix."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
from numpy.typing import NDArray

from eigencut._graph import Graph, GraphLike, as_graph
from eigencut._spectrum import spectral_ordering
from eigencut._vertices import Labels, labels_of, positions_of
from eigencut.plot._style import ACCENT, RESOLUTION, axes_or_new, count_along, numbered

# Beyond this many groups, borders hide more than they explain.
_MOST_BORDERS = 40


def adjacency(
    graph: GraphLike,
    labels: Labels | None = None,
    order: Iterable[Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the adjacency matrix, reordered. Darker cells hold more weight.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        The graph whose matrix is drawn.
    labels : labels, optional
        The groups to keep together, in any form that `eigencut.score` takes.
    order : sequence, optional
        The order within the groups: every position once, or else every name once. Given neither
        labels nor order, it is that of `eigencut.spectral_ordering`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.
    """
    checked = as_graph(graph)
    n = checked.n_vertices
    if order is None:
        order = spectral_ordering(checked) if labels is None else np.arange(n)
    sequence = _permutation(order, checked)
    groups, codes = numbered(labels_of("labels", labels, checked), n)
    size = min(n, RESOLUTION)
    cell = np.empty(n, np.int32)
    cell[sequence[np.argsort(codes[sequence], kind="stable")]] = np.arange(n) * size // n
    entries = checked.to_scipy().tocoo()
    shares = entries.data / entries.data.max(initial=0)
    density = np.bincount(cell[entries.row] * size + cell[entries.col], shares, size * size)

    ax = axes_or_new(ax)
    filled = density[density > 0] if entries.nnz else np.ones(1)
    ax.imshow(
        np.ma.masked_equal(density.reshape(size, size), 0),
        # The palest blues would vanish on white.
        cmap=ListedColormap(mpl.colormaps["Blues"](np.linspace(0.35, 1))),
        norm=LogNorm(filled.min() / 2, filled.max()),
        extent=(0, n, n, 0),
    )
    if 1 < len(groups) <= _MOST_BORDERS:
        for border in np.cumsum(np.bincount(codes))[:-1]:
            ax.axhline(border, color=ACCENT, linewidth=0.6)
            ax.axvline(border, color=ACCENT, linewidth=0.6)
    ax.set(xlabel="vertices, reordered")
    count_along(ax.xaxis)
    count_along(ax.yaxis)
    return ax


def _permutation(order: Iterable[Any], graph: Graph) -> NDArray[np.intp]:
    listed, n = order.tolist() if isinstance(order, np.ndarray) else list(order), graph.n_vertices
    are_positions = all(isinstance(i, int | np.integer) and 0 <= i < n for i in listed)
    positions = np.array(listed, np.intp) if are_positions else positions_of("order", listed, graph)
    if not np.array_equal(np.sort(positions), np.arange(n)):
        raise ValueError(f"order must hold each position from 0 to {n - 1} once, or each name once")
    return positions
