"""Matrices, networkx graphs and edge lists, converted to the arrays that the core checks."""

import re
import sys
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from eigencut._arguments import INDEX_LIMIT, choice, real_array, running
from eigencut._core import graph as core
from eigencut._errors import LimitError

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


def is_networkx(given: object) -> bool:
    """Whether this is a networkx graph, without importing networkx."""
    return "networkx" in sys.modules and isinstance(given, sys.modules["networkx"].Graph)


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
    positions: dict[Any, int] = {}
    pairs = zip(first.tolist(), second.tolist(), strict=True)
    ends = np.array([positions.setdefault(end, len(positions)) for pair in pairs for end in pair])
    pandas_missing = getattr(sys.modules.get("pandas"), "NA", None)
    for name, position in positions.items():
        if name is None or name is pandas_missing or (isinstance(name, float) and np.isnan(name)):
            raise ValueError(f"edge {np.argmax(ends == position) // 2} has a missing vertex")
    return (ends[0::2], ends[1::2]), name_array(positions)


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
