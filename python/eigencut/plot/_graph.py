"""The picture of a graph."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Number
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray
from scipy import sparse

from eigencut._embed import Embedding
from eigencut._graph import Graph, GraphLike, as_graph
from eigencut._vertices import Labels, PerVertex, labels_of, per_vertex, positions_of, vertex_names
from eigencut.plot._layout import layout
from eigencut.plot._names import write_names
from eigencut.plot._points import finite_rows
from eigencut.plot._style import MOST_VECTOR_SHAPES, axes_or_new, colours, legend, numbered, scatter

# More edges than this, cut or uncut, only darken the picture.
_MOST_EDGES = 30_000
# The total length, in widths of the picture, below which cut edges are drawn over the dots.
_SHORT_CUT = 5
# Up to this many vertices, all are offered a name. In larger graphs names hide more, so fewer are.
_ALL_NAMED = 100
_LEAST_NAMED = 12


def graph(
    graph: GraphLike,
    labels: Labels | None = None,
    ax: Axes | None = None,
    *,
    coordinates: PerVertex | Embedding | None = None,
    names: bool | Iterable[Any] = True,
) -> Axes:
    """Draw a graph, with its clusters in colour and the edges between them in black.

    Heavier edges are thicker. Self-loops are left out, and so are edges beyond a random 30,000
    within clusters and as many between them.

    Parameters
    ----------
    graph : Graph, or anything that Graph accepts
        The graph to draw.
    labels : labels, optional
        A clustering, a partition or a cut, or labels in any other form that `eigencut.score` takes.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.
    coordinates : array of shape (n_vertices, 2), mapping, pandas DataFrame or Embedding, optional
        Each vertex's place, in the graph's order or by name. By default the graph is laid out by
        forces, and cut edges pull less than others, so that good clusters stand apart.
    names : bool or sequence
        True names the best-connected vertices of each cluster, as far as there is room, and False
        none. A sequence lists the vertices to name, the most important first.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.
    """
    checked = as_graph(graph)
    groups, codes = numbered(labels_of("labels", labels, checked), checked.n_vertices)
    named = _named(names, checked, codes)
    edges = sparse.triu(checked.to_scipy(), 1, format="coo")
    ends, strengths = np.column_stack([edges.row, edges.col]), _strengths(edges.data)
    is_cut = codes[edges.row] != codes[edges.col]
    plane = layout(ends, strengths, codes) if coordinates is None else _plane(coordinates, checked)

    ax = axes_or_new(ax)
    segments, size = plane[ends], np.ptp(plane, axis=0).max() or 1
    within = ~is_cut
    _draw_edges(ax, segments[within], strengths[within], colours(codes[ends[within, 0]]), size)
    _draw_edges(ax, segments[is_cut], strengths[is_cut], None, size)
    legend(ax, scatter(ax, plane, groups, codes))
    write_names(ax, vertex_names(checked)[named].tolist(), plane[named])
    ax.set(xticks=[], yticks=[], frame_on=False)
    ax.set_aspect("equal", adjustable="datalim")
    if len(groups) > 1:
        ax.set_xlabel(f"{is_cut.sum():,} of {len(ends):,} edges are cut (black)", size="small")
    return ax


def _strengths(weights: NDArray[Any]) -> NDArray[Any]:
    """The weights brought near 1, so that no edge vanishes or dominates, whatever the units."""
    roots = np.sqrt(weights)
    typical = np.median(roots) if len(roots) else 1
    return np.asarray(np.clip(roots, typical / 3, typical * 3) / typical)


def _plane(coordinates: PerVertex | Embedding, graph: Graph) -> NDArray[Any]:
    if isinstance(coordinates, Embedding):
        rows, names = coordinates.coordinates, coordinates.names
        coordinates = rows if names is None else dict(zip(names.tolist(), rows, strict=True))
    plane = finite_rows("coordinates", per_vertex("coordinates", coordinates, graph))
    if plane.shape != (graph.n_vertices, 2):
        raise ValueError(
            f"coordinates must have shape ({graph.n_vertices}, 2), but have shape {plane.shape}"
        )
    return plane.astype(float)


def _named(names: bool | Iterable[Any], graph: Graph, codes: NDArray[Any]) -> NDArray[np.intp]:
    """The vertices to name. By default, each cluster's highest degree, then its second, and on."""
    if names is not True:
        return positions_of("names", names, graph) if names is not False else np.empty(0, np.intp)
    by_cluster = np.lexsort((-graph.degrees, codes))
    ranks = np.arange(len(codes)) - np.searchsorted(codes[by_cluster], codes[by_cluster])
    in_turn = by_cluster[np.lexsort((-graph.degrees[by_cluster], ranks))]
    if graph.n_vertices > _ALL_NAMED and isinstance(vertex_names(graph)[0], Number):
        return in_turn[:0]  # A few numbers among many dots say nothing.
    return in_turn[: max(_ALL_NAMED**2 // graph.n_vertices, _LEAST_NAMED)]


def _draw_edges(
    ax: Axes,
    segments: NDArray[Any],
    strengths: NDArray[Any],
    tints: NDArray[Any] | None,
    size: float,
) -> None:
    """Draw edges in their tints, or cut edges in black, paler the more of the picture they fill."""
    shown = np.random.default_rng(0).permutation(len(segments))[:_MOST_EDGES]
    length = np.hypot(*(segments[shown, 0] - segments[shown, 1]).T).sum() / size
    is_cut = tints is None
    if is_cut and length < _SHORT_CUT:
        # Drawn under the dots, it would be lost. The shorter its edges, the bolder they are.
        width, opacity, zorder = np.clip(0.01 * len(shown) / (length or 1), 0.8, 2.5), 0.8, 2.5
    else:
        ink = 1 + length + len(shown) / 20  # Many short edges crowd a place too.
        width = np.clip(3 / ink**0.4, 0.3, 0.8)
        opacity, zorder = min((1.5 if is_cut else 3) / np.sqrt(ink), 0.5), 1
    edges = LineCollection(
        list(segments[shown]),
        colors="black" if tints is None else tints[shown],
        linewidths=width * strengths[shown],
        alpha=opacity,
        zorder=zorder,
        capstyle="round",
        label="_cut edges" if is_cut else "_edges",
        rasterized=len(shown) > MOST_VECTOR_SHAPES,
    )
    ax.add_collection(edges)
