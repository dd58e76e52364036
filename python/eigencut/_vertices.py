"""Arguments that speak of vertices, turned from names into positions."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eigencut._results import Labelling, names_or_positions

if TYPE_CHECKING:
    from eigencut._graph import Graph

PerVertex: TypeAlias = ArrayLike | Mapping[Any, Any]
Labels: TypeAlias = PerVertex | Labelling | Sequence[Collection[Any]]


def vertex_names(graph: Graph) -> NDArray[Any]:
    """Each vertex's name, or its position if the graph has no names."""
    return names_or_positions(graph.names, graph.n_vertices)


def describe_vertex(graph: Graph, position: int | np.integer[Any]) -> str:
    """A vertex as a message refers to it."""
    return f"vertex {vertex_names(graph).item(int(position))!r}"


def positions_of(argument: str, vertices: Iterable[Any], graph: Graph) -> NDArray[np.intp]:
    """The positions of the vertices that have these names."""
    if isinstance(vertices, str) or not isinstance(vertices, Iterable):
        raise ValueError(f"{argument} must be a collection of vertices, but is {vertices!r}")
    position = {name: i for i, name in enumerate(vertex_names(graph).tolist())}
    wanted = vertices.tolist() if isinstance(vertices, np.ndarray) else vertices
    try:
        return np.array([position[name] for name in wanted], np.intp)
    except KeyError as error:
        raise ValueError(f"{argument} has {error}, which is not a vertex of the graph") from None
    except TypeError as error:
        raise ValueError(f"{argument} must hold the names of vertices: {error}") from None


def per_vertex(argument: str, values: Any, graph: Graph) -> Any:
    """One value per vertex, in the graph's order.

    A mapping, a pandas Series or table, and a result are matched to the vertices by name, and
    may cover other vertices too. Anything else is in the graph's order already, and is returned as
    it is.
    """
    if isinstance(values, Labelling):
        return _labels_of_result(argument, values, graph)
    if isinstance(values, Mapping):
        listed = list(values.values())
        chosen = [listed[row] for row in _rows(argument, values, graph)]
        # Left to itself, NumPy would turn a NaN or a number among strings into a string.
        is_mixed = len({isinstance(value, str) for value in chosen}) > 1
        return np.array(chosen, object if is_mixed else None)
    if _is_pandas(values) and _is_indexed_by_name(argument, values.index, graph):
        return np.asarray(values)[_rows(argument, values.index.tolist(), graph)]
    return values


def labels_of(argument: str, labels: Any, graph: Graph) -> Any:
    """As `per_vertex`, and also from a list with the names in each cluster."""
    is_list = isinstance(labels, list | tuple) and len(labels) > 0
    if not (is_list and all(isinstance(group, Set | list | np.ndarray) for group in labels)):
        return per_vertex(argument, labels, graph)
    positions = positions_of(argument, [name for group in labels for name in group], graph)
    counts = np.bincount(positions, minlength=graph.n_vertices)
    if (wrong := counts != 1).any():
        raise ValueError(
            f"{argument} must have one dimension, or be groups that list each vertex once, "
            f"but {describe_vertex(graph, wrong.argmax())} is listed {counts[wrong][0]} times"
        )
    return np.repeat(np.arange(len(labels)), [len(group) for group in labels])[positions.argsort()]


def _labels_of_result(argument: str, result: Labelling, graph: Graph) -> NDArray[Any]:
    labels, names = result._labels(), result._names()
    if len(labels) == graph.n_vertices and (
        names is None or graph.names is None or np.array_equal(names, graph.names)
    ):
        return labels
    return labels[_rows(argument, names_or_positions(names, len(labels)).tolist(), graph)]


def _is_pandas(values: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(values, pandas.Series | pandas.DataFrame)


def _is_indexed_by_name(argument: str, index: Any, graph: Graph) -> bool:
    """Whether a pandas index holds names, and does not merely count its rows."""
    if graph.names is None:
        return False
    counter = list(range(graph.n_vertices))
    if index.name is not None or index.tolist() != counter:
        return True
    names = graph.names.tolist()
    if names != counter and set(names) == set(counter):
        raise ValueError(
            f"the index of {argument} could hold positions or names, since the vertices are named "
            "by the same numbers in another order; pass its rename_axis('vertex') if it holds "
            "names, and its to_numpy() if the rows are in the order of graph.names"
        )
    return False


def _rows(argument: str, keys: Collection[Any], graph: Graph) -> NDArray[np.intp]:
    """For each vertex, where its name is among the keys."""
    row = {key: i for i, key in enumerate(keys)}
    if len(row) < len(keys):
        repeated = next(key for i, key in enumerate(keys) if row[key] != i)
        raise ValueError(f"{argument} has several values for {repeated!r}")
    rows = np.array([row.get(name, -1) for name in vertex_names(graph).tolist()], np.intp)
    if (missing := rows < 0).any():
        example = f", and its first is for {next(iter(keys))!r}" if keys else ""
        raise ValueError(
            f"{argument} is matched to the vertices by name, but has no value for "
            f"{describe_vertex(graph, missing.argmax())}; it lacks {missing.sum():,} of "
            f"{len(rows):,}{example}"
        )
    return rows
