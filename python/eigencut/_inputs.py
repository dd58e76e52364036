"""Matrices, other libraries' graphs and edge lists, as the arrays that the core checks."""

import re
import sys
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from eigencut._arguments import INDEX_LIMIT, choice, real_array, running
from eigencut._core import graph as core
from eigencut._errors import AsymmetryError, LimitError, Remedy

Symmetrize: TypeAlias = Literal["mean", "max", "sum"] | None
_RULES = {name: core.Symmetrize.__members__[name] for name in ("mean", "max", "sum")}
_TRANSPOSED_WORDS = {"row": "column", "column": "row", "CSR": "CSC"}


def read_matrix(
    matrix: Any, symmetrize: str | None, weighted: bool, n_threads: int | None
) -> core.Graph:
    """The graph of a sparse or dense adjacency matrix."""
    rule = symmetrize_rule(symmetrize)
    matrix = _square_matrix(matrix)
    if not weighted:
        matrix = _pattern(matrix)
    with running(n_threads=n_threads) as run:
        if isinstance(matrix, np.ndarray):
            return core.from_dense(np.require(matrix, np.float64, ["C", "A"]), rule, run)
        if matrix.format not in ("csr", "csc"):
            matrix = _to_csr(matrix)
        try:
            return core.from_csr(*_compressed_arrays(matrix), rule, run)
        except ValueError as error:
            # Compressed columns are read as the transpose's rows, which each rule treats alike.
            if matrix.format == "csc":
                words = "|".join(_TRANSPOSED_WORDS)
                error.args = (re.sub(words, lambda word: _TRANSPOSED_WORDS[word[0]], str(error)),)
            raise


def read_edges(
    sources: NDArray[Any],
    targets: NDArray[Any],
    weights: ArrayLike | None,
    n_vertices: int | None,
    symmetrize: str | None,
    n_threads: int | None,
) -> core.Graph:
    """The graph of edges between positions."""
    ends = _index_array(sources), _index_array(targets)
    values = None if weights is None else _weight_array(weights)
    with running(n_threads=n_threads) as run:
        return core.from_edges(*ends, values, n_vertices, symmetrize_rule(symmetrize), run)


def disagreement(
    error: AsymmetryError,
    names: NDArray[Any] | None,
    weights: Sequence[float] = (),
    is_matrix: bool = False,
) -> AsymmetryError:
    """The core's complaint about two positions, in the caller's terms."""
    ends = [error.source, error.target]
    source, target = ends if names is None else names[ends].tolist()
    listed = f"the weights {min(weights):g} and {max(weights):g}" if len(weights) else "two weights"
    cause = f"the edge between {source!r} and {target!r} is listed with {listed}"
    cause = "the matrix is not symmetric: " * is_matrix + cause
    remedy = Remedy("symmetrize", ..., "with mean, max or sum to combine them")
    return AsymmetryError(cause, error.source, error.target, remedy)


def add_parallel_edges(
    sources: NDArray[Any], targets: NDArray[Any], weights: NDArray[Any] | None, directed: bool
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """One edge for each pair of ends, with the sum of its weights."""
    ends = (
        (sources, targets)
        if directed
        else (np.minimum(sources, targets), np.maximum(sources, targets))
    )
    values = np.ones(len(sources)) if weights is None else weights
    n = max(side.max(initial=0) for side in ends) + 1
    entries = sparse.csr_array((values, ends), shape=(n, n)).tocoo()
    return entries.row, entries.col, entries.data


def is_from(given: object, library: str, name: str) -> bool:
    """Whether this is an instance of a library's class, without importing the library."""
    return isinstance(given, getattr(sys.modules.get(library), name, ()))


def is_networkx(given: object) -> bool:
    return is_from(given, "networkx", "Graph")


def igraph_matrix(graph: Any, weight: str | None) -> Any:
    """An igraph graph's adjacency matrix, under the rules for a networkx graph."""
    n, ends = graph.vcount(), np.array(graph.get_edgelist(), int).reshape(-1, 2).T
    values = np.ones(graph.ecount())
    if weight in graph.es.attributes():
        values = real_array("weights", [1 if x is None else x for x in graph.es[weight]])
    elif weight not in (None, "weight") and graph.ecount() > 0:
        raise ValueError(f"no edge has the attribute {weight!r}")
    matrix = sparse.coo_array((values.astype(np.float64), tuple(ends)), shape=(n, n))
    if graph.is_directed():
        return matrix
    return matrix + matrix.T - sparse.diags_array(matrix.diagonal())


def networkx_matrix(graph: Any, weight: str | None) -> Any:
    """A networkx graph's adjacency matrix, in the order of its nodes."""
    if len(graph) == 0:
        raise ValueError("a graph needs at least one vertex")
    custom = weight not in (None, "weight") and graph.number_of_edges() > 0
    if custom and all(value is None for *_, value in graph.edges(data=weight)):
        raise ValueError(f"no edge has the attribute {weight!r}")
    return sys.modules["networkx"].to_scipy_sparse_array(graph, weight=weight, dtype=np.float64)


def name_array(names: Any) -> NDArray[Any]:
    """One object per name, even where names are tuples."""
    return np.fromiter(names, dtype=object, count=len(names))


def number_ends(
    sources: Any, targets: Any
) -> tuple[tuple[NDArray[Any], NDArray[Any]], NDArray[Any] | None]:
    """The edges' ends as positions, and the vertices' names if they have any."""
    first, second = _end_array(sources), _end_array(targets)
    if len(first) != len(second):
        raise ValueError(f"there are {len(first)} sources and {len(second)} targets")
    if len(first) == 0 or (first.dtype.kind in "iu" and second.dtype.kind in "iu"):
        return (first, second), None
    if "f" in (first.dtype.kind, second.dtype.kind):
        raise ValueError("vertices must be integers or names, not floats; convert with astype(int)")
    ends, names = number_names([first, second])
    if (missing := np.fromiter(map(is_missing, names), bool, len(names))).any():
        raise ValueError(f"edge {missing[ends].argmax() // 2} has a missing vertex")
    return (ends[:, 0], ends[:, 1]), names


def number_names(columns: Sequence[NDArray[Any]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """A matrix of positions among the distinct names, and those in order of appearance."""
    cells = np.ascontiguousarray(np.stack(columns, axis=1, dtype=object))
    positions, firsts = core.number_names(cells)
    return positions.reshape(cells.shape), cells.ravel()[firsts]


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or value is getattr(sys.modules.get("pandas"), "NA", None)


def _end_array(ends: Any) -> NDArray[Any]:
    array = np.asarray(ends) if hasattr(ends, "__array__") else name_array(ends)
    if array.ndim != 1:
        raise ValueError(f"sources and targets must have one dimension, not shape {array.shape}")
    are_numbers = array.dtype == object and all(
        isinstance(end, int | float | np.number) for end in array
    )
    # These may hold more than the core's integers do.
    if (are_numbers or array.dtype == np.uint64) and array.max(initial=0) >= INDEX_LIMIT:
        raise LimitError(
            f"the vertex {array.max()} reaches the limit of 2^31 - 1; "
            "integers are positions, so pass such ids as text, which makes them names"
        )
    return np.array(array.tolist()) if are_numbers else array


def symmetrize_rule(symmetrize: str | None) -> core.Symmetrize:
    if symmetrize is None:
        return core.Symmetrize.__members__["none"]
    return choice("symmetrize", symmetrize, _RULES)


def _square_matrix(matrix: Any) -> Any:
    if isinstance(matrix, str | PathLike):
        raise ValueError("a graph is expected, not a path; for a file, use read_graph")
    if not sparse.issparse(matrix):
        matrix = real_array("the adjacency matrix", matrix)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"an adjacency matrix must be square, but has shape {matrix.shape}; "
            "for points, use similarity_graph"
        )
    core.require_graph_memory(matrix.shape[0], 0)
    return matrix


def _pattern(matrix: Any) -> Any:
    if isinstance(matrix, np.ndarray):
        return matrix != 0
    # SciPy's comparison sorts the arrays in place, and trusts them.
    compressed = matrix if matrix.format in ("csr", "csc") else _to_csr(matrix)
    try:
        checked = compressed.copy()
        checked.check_format(full_check=True)
    except ValueError as error:
        raise ValueError(f"broken {compressed.format.upper()} arrays: {error}") from None
    return checked != 0


def _to_csr(matrix: Any) -> Any:
    # Constructing checks the indices, and duplicates must not add up in a narrow type.
    entries = matrix.tocoo()
    values = real_array("weights", entries.data).astype(np.float64, copy=False)
    return sparse.csr_array((values, (entries.row, entries.col)), shape=entries.shape)


def _compressed_arrays(matrix: Any) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    if len(matrix.indptr) != matrix.shape[0] + 1:
        raise ValueError(
            f"broken CSR arrays: {len(matrix.indptr)} row offsets for {matrix.shape[0]} rows"
        )
    return _index_array(matrix.indptr), _index_array(matrix.indices), _weight_array(matrix.data)


def _index_array(values: NDArray[Any]) -> NDArray[Any]:
    if values.size and values.dtype.kind not in "iu":
        raise ValueError(f"indices must be integers, but are {values.dtype.name}")
    return np.require(values, np.int32 if values.dtype == np.int32 else np.int64, ["C", "A"])


def _weight_array(values: ArrayLike) -> NDArray[Any]:
    array = real_array("weights", values)
    if array.ndim != 1:
        raise ValueError(f"weights must have one dimension, but have shape {array.shape}")
    readable = array.dtype in (np.float32, np.int32, np.int64)
    return np.require(array, array.dtype if readable else np.float64, ["C", "A"])
