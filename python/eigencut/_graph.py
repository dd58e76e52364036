"""The Graph class."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from eigencut._arguments import integer
from eigencut._core import graph as core
from eigencut._errors import AsymmetryError
from eigencut._inputs import (
    is_networkx,
    name_array,
    networkx_matrix,
    number_ends,
    read_edges,
    read_matrix,
)
from eigencut._stored import stamp, unstamp

if TYPE_CHECKING:
    import networkx as nx

GraphLike: TypeAlias = "Graph | sparse.sparray | sparse.spmatrix | ArrayLike | nx.Graph[Any]"
Symmetrize: TypeAlias = Literal["mean", "max", "sum"] | None
Names: TypeAlias = NDArray[Any] | None


class Graph:
    """An undirected graph with non-negative weights: checked once, and immutable.

    Parameters
    ----------
    adjacency : sparse matrix, square array, networkx graph or Graph
        The similarities. Duplicate entries of a sparse matrix add up.
    symmetrize : {"mean", "max", "sum"}, optional
        For directed input: (A + A.T) / 2, the larger of A and A.T, or A + A.T.
    weight : str or None
        The networkx edge attribute that holds the weights. None gives every edge weight 1.
        Either way, a multigraph's parallel edges add up.
    n_threads : int, optional
        The most threads to use.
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
        n_threads: int | None = None,
    ) -> None:
        matrix: Any = adjacency
        names = vertex_weights = None
        keep_entries = weight is not None
        if isinstance(matrix, Graph):
            matrix, names, vertex_weights = matrix.to_scipy(), matrix.names, matrix.vertex_weights
        elif is_networkx(matrix):
            matrix, names = networkx_matrix(matrix, weight), name_array(matrix)
            keep_entries = True  # Without weights, they count the parallel edges.
        with naming_vertices(names):
            checked = read_matrix(matrix, symmetrize, keep_entries, n_threads)
        self._adopt(checked, names, vertex_weights)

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
        """
        ends, names = number_ends(sources, targets)
        if n_vertices is not None:
            n_vertices = integer("n_vertices", n_vertices)
            if names is not None and n_vertices != len(names):
                raise ValueError(f"n_vertices is {n_vertices}, but the edges name {len(names)}")
        return graph_of_edges(*ends, weights, n_vertices, symmetrize, names, n_threads)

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
        """A copy of the adjacency matrix."""
        return square_csr(self._core.to_csr())

    def subgraph(self, mask: ArrayLike) -> Graph:
        """The graph on the vertices where `mask` is true.

        They keep their names. Unnamed vertices are named by their positions in this graph.
        """
        kept = np.asarray(mask)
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
        """The subgraph of the connected component with the most vertices."""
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
    with naming_vertices(names):
        checked = read_edges(sources, targets, weights, n_vertices, symmetrize, n_threads)
    return wrap_graph(checked, names)


def square_csr(arrays: core.CsrArrays) -> sparse.csr_array[np.float64]:
    """SciPy's view of the core's values, columns and offsets."""
    n = len(arrays[2]) - 1
    return sparse.csr_array(arrays, shape=(n, n))


@contextmanager
def naming_vertices(names: Names) -> Iterator[None]:
    try:
        yield
    except AsymmetryError as error:
        if names is None:
            raise
        source, target = names[[error.source, error.target]].tolist()
        pair = f"between {error.source} and {error.target}"
        raise ValueError(str(error).replace(pair, f"between {source!r} and {target!r}")) from None


def _frozen_copy(values: Names) -> Names:
    if values is None:
        return None
    copy = np.array(values)
    copy.flags.writeable = False
    return copy
