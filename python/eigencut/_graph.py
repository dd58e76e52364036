"""The Graph class."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from eigencut._arguments import integer
from eigencut._core import graph as core
from eigencut._errors import AsymmetryError, InputWarning, Remedy
from eigencut._inputs import (
    Symmetrize,
    disagreement,
    igraph_matrix,
    is_from,
    is_networkx,
    name_array,
    networkx_matrix,
    number_ends,
    read_edges,
    read_matrix,
)
from eigencut._stored import stamp, unstamp
from eigencut._vertices import per_vertex, positions_of

if TYPE_CHECKING:
    import networkx as nx

GraphLike: TypeAlias = "Graph | sparse.sparray | sparse.spmatrix | ArrayLike | nx.Graph[Any]"
Names: TypeAlias = NDArray[Any] | None


class Graph:
    """An undirected graph with non-negative weights: checked once, and immutable.

    Parameters
    ----------
    adjacency : sparse matrix, square array, frame, networkx or igraph graph, or Graph
        The similarities. Duplicate entries of a sparse matrix add up. A pandas or polars frame
        holds edges, as a table does for `read_graph`, or is square, in which case its columns are
        matched to its rows by label.
    symmetrize : {"mean", "max", "sum"}, optional
        For directed input: (A + A.T) / 2, the larger of A and A.T, or A + A.T. For a frame of
        edges: how to combine the weights of an edge that is listed more than once.
    weight : str or None
        The edge attribute or the frame's column that holds the weights. None gives every edge
        weight 1. Either way, a multigraph's parallel edges add up. For a frame of distances,
        "inverse" takes 1 / distance.
    columns : pair of str or int, optional
        The columns of a frame that hold the two ends, if their names do not show it.
    bipartite : bool, optional
        Whether those columns hold two kinds of vertex, so that user 1 is not movie 1.
    n_threads : int, optional
        The most threads to use.

    Raises
    ------
    ValueError
        If a weight is negative or not finite, or the input is directed and `symmetrize` is None.

    See Also
    --------
    Graph.from_edges : A graph from arrays of ends.
    read_graph : A graph from a file.

    Examples
    --------
    >>> import eigencut as ec
    >>> ec.Graph([[0, 2, 0], [2, 0, 1], [0, 1, 0]])
    Graph(3 vertices, 2 edges)
    """

    _core: core.Graph
    _names: Names
    _vertex_weights: NDArray[Any] | None

    def __init__(
        self,
        adjacency: GraphLike,
        symmetrize: Symmetrize = None,
        weight: str | None = "weight",
        *,
        columns: Sequence[int | str] | None = None,
        bipartite: bool | None = None,
        n_threads: int | None = None,
    ) -> None:
        given: Any = adjacency
        if is_from(given, "pandas", "DataFrame") or is_from(given, "polars", "DataFrame"):
            from eigencut._files.frames import read_frame
            from eigencut._files.options import Options

            column = "auto" if weight == "weight" else weight
            options = Options(column, symmetrize, columns, bipartite=bipartite, n_threads=n_threads)
            graph = read_frame(given, options)
            self._adopt(graph._core, graph.names, None)
            return
        if columns is not None or bipartite is not None:
            raise ValueError("columns and bipartite apply only to a frame of edges")
        if weight == "inverse":
            raise ValueError(
                "weight='inverse' applies only to frames and files; for a matrix of distances, "
                "use similarity_graph(distances, metric='precomputed')"
            )
        matrix, names, vertex_weights = given, None, None
        # Without weights, the entries of another library's graph count its parallel edges.
        keep_entries = True
        if is_networkx(given):
            matrix, names = networkx_matrix(given, weight), name_array(given)
        elif is_from(given, "igraph", "Graph"):
            matrix = igraph_matrix(given, weight)
            names = name_array(given.vs["name"]) if given.is_named() else None
        else:
            keep_entries = weight is not None
            if isinstance(given, Graph):
                matrix, names, vertex_weights = given.to_scipy(), given.names, given.vertex_weights
        graph = graph_of_matrix(matrix, symmetrize, keep_entries, names, n_threads)
        self._adopt(graph._core, names, vertex_weights)

    @classmethod
    def from_edges(
        cls,
        sources: ArrayLike | Sequence[Any],
        targets: ArrayLike | Sequence[Any],
        weights: ArrayLike | None = None,
        n_vertices: int | None = None,
        symmetrize: Symmetrize = None,
        *,
        n_threads: int | None = None,
    ) -> Graph:
        """The graph of an edge list.

        Parameters
        ----------
        sources, targets : sequence
            Each edge's ends. Integers are vertex positions. Anything else is a name, and names
            take their positions in order of appearance.
        weights : sequence of float, optional
            One per edge; 1 by default.
        n_vertices : int, optional
            With positions, the number of vertices; by default the largest position plus 1.
        symmetrize : {"mean", "max", "sum"}, optional
            An edge given twice, in either direction, is one edge. This says how to combine its
            weights, which otherwise must agree.
        n_threads : int, optional
            The most threads to use.

        Returns
        -------
        Graph
            Its `names` are None if the ends are positions.

        Warns
        -----
        UserWarning
            If no edge has position 0 and `n_vertices` is None. Such ends are usually ids that
            count from 1, and vertex 0 would be an extra one.

        Examples
        --------
        >>> import eigencut as ec
        >>> ec.Graph.from_edges(["elm", "oak"], ["oak", "ash"], [2, 0.5]).names.tolist()
        ['elm', 'oak', 'ash']
        """
        ends, names = number_ends(sources, targets)
        if n_vertices is not None:
            n_vertices = integer("n_vertices", n_vertices)
            if names is not None and n_vertices != len(names):
                raise ValueError(f"n_vertices is {n_vertices}, but the edges name {len(names)}")
        graph = graph_of_edges(*ends, weights, n_vertices, symmetrize, names, n_threads)
        if names is None and n_vertices is None and (least := min(x.min() for x in ends)) > 0:
            cause = (
                f"integers are positions, but no edge has one below {least}, so the graph gets "
                f"vertices that no edge names; subtract {least} from ids that count from {least}"
            )
            remedy = Remedy("n_vertices", graph.n_vertices, "if those vertices are meant")
            warnings.warn(InputWarning(cause, remedy), stacklevel=2)
        return graph

    def _adopt(self, checked: core.Graph, names: Names, vertex_weights: Names) -> None:
        self._core = checked
        self._names = _frozen_copy(names)
        self._vertex_weights = _frozen_copy(vertex_weights)

    @property
    def n_vertices(self) -> int:
        """The number of vertices."""
        return self._core.n_vertices()

    @property
    def n_edges(self) -> int:
        """The number of edges, self-loops included."""
        return self._core.n_edges()

    @cached_property
    def degrees(self) -> NDArray[np.float64]:
        """Each vertex's sum of weights, in which a self-loop counts once."""
        degrees = self._core.degrees()
        degrees.flags.writeable = False
        return degrees

    @property
    def names(self) -> Names:
        """Each vertex's name, or None if vertices are known by position alone."""
        return self._names

    @property
    def vertex_weights(self) -> NDArray[Any] | None:
        """The vertex weights of a METIS file, or None."""
        return self._vertex_weights

    def to_scipy(self) -> sparse.csr_array[np.float64]:
        """A copy of the adjacency matrix.

        Returns
        -------
        scipy.sparse.csr_array
            Symmetric, with self-loops on its diagonal.
        """
        return square_csr(self._core.to_csr())

    def subgraph(self, mask: ArrayLike | Collection[Any]) -> Graph:
        """The graph on some of the vertices, in their order.

        Parameters
        ----------
        mask : array of bool, or collection of vertices
            One boolean for each vertex, or the names of those to keep. Vertices that have no names
            are given by position.

        Returns
        -------
        Graph
            Its vertices keep their names. Unnamed ones are named by their positions in this graph.
        """
        given: Any = mask
        if isinstance(given, Collection) and not isinstance(
            next(iter(given), True), bool | np.bool_
        ):
            kept = np.zeros(self.n_vertices, bool)
            kept[positions_of("mask", given, self)] = True
            if kept.sum() < len(given):  # Zeros and ones must not pass for two vertices.
                raise ValueError(
                    "mask names a vertex twice; if it is a mask, it must hold booleans"
                )
        else:
            kept = np.asarray(per_vertex("mask", given, self))
        if kept.dtype != bool or kept.shape != (self.n_vertices,):
            raise ValueError(
                f"mask must hold {self.n_vertices} booleans, "
                f"but holds {kept.dtype.name} in shape {kept.shape}"
            )
        return wrap_graph(
            self._core.subgraph(kept),
            np.flatnonzero(kept) if self.names is None else self.names[kept],
            None if self.vertex_weights is None else self.vertex_weights[kept],
        )

    def largest_component(self) -> Graph:
        """The subgraph of the connected component with the most vertices.

        Returns
        -------
        Graph
            Its vertices are named as in `subgraph`.
        """
        return self.subgraph(self._core.largest_component_mask().view(bool))

    @property
    def n_neighbors(self) -> int | None:
        """The neighbours that `similarity_graph` gave each point, or None for other graphs."""
        return self._core.provenance()[0] or None

    @property
    def column_scales(self) -> NDArray[np.float64] | None:
        """What `similarity_graph` divided each column by, or None if it did not standardise."""
        scales = self._core.provenance()[1]
        return scales if len(scales) else None

    def __repr__(self) -> str:
        scaled = "" if self.column_scales is None else ", from standardised columns"
        return f"Graph({self.n_vertices:,} vertices, {self.n_edges:,} edges{scaled})"

    def __getstate__(self) -> dict[str, Any]:
        return stamp(
            {
                "csr": self._core.to_csr(),
                "names": self.names,
                "vertex_weights": self.vertex_weights,
                "provenance": self._core.provenance(),
            }
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        fields = unstamp(state, new_in_2={"provenance": (0, [], [])})
        checked = read_matrix(square_csr(fields["csr"]), None, True, None)
        checked = checked.with_provenance(*fields["provenance"])
        self._adopt(checked, fields["names"], fields["vertex_weights"])


def as_graph(graph: GraphLike, n_threads: int | None = None) -> Graph:
    """The argument itself if it is a Graph, or else a Graph of it."""
    return graph if isinstance(graph, Graph) else Graph(graph, n_threads=n_threads)


def wrap_graph(checked: core.Graph, names: Names = None, vertex_weights: Names = None) -> Graph:
    """A Graph around one that the core has made."""
    graph = Graph.__new__(Graph)
    graph._adopt(checked, names, vertex_weights)
    return graph


def graph_of_edges(
    sources: NDArray[Any],
    targets: NDArray[Any],
    weights: ArrayLike | None,
    n_vertices: int | None,
    symmetrize: Symmetrize,
    names: Names,
    n_threads: int | None = None,
) -> Graph:
    """The graph of edges between positions, whose vertices may have names."""
    try:
        checked = read_edges(sources, targets, weights, n_vertices, symmetrize, n_threads)
    except AsymmetryError as error:
        i, j = error.source, error.target
        listings = ((sources == i) & (targets == j)) | ((sources == j) & (targets == i))
        raise disagreement(error, names, np.asarray(weights)[listings].tolist()) from None
    return wrap_graph(checked, names)


def graph_of_matrix(
    matrix: Any, symmetrize: Symmetrize, weighted: bool, names: Names, n_threads: int | None
) -> Graph:
    """The graph of an adjacency matrix, whose vertices may have names."""
    try:
        return wrap_graph(read_matrix(matrix, symmetrize, weighted, n_threads), names)
    except AsymmetryError as error:
        i, j = error.source, error.target
        entries: Any = matrix.tocsr() if hasattr(matrix, "tocsr") else np.asarray(matrix)
        raise disagreement(error, names, [entries[i, j], entries[j, i]], True) from None


def square_csr(arrays: core.CsrArrays) -> sparse.csr_array[np.float64]:
    """SciPy's view of the core's values, columns and offsets."""
    n = len(arrays[2]) - 1
    return sparse.csr_array(arrays, shape=(n, n))


def _frozen_copy(values: Names) -> Names:
    if values is None:
        return None
    copy = np.array(values)
    copy.flags.writeable = False
    return copy
