"""From a file that holds a whole adjacency structure to a Graph."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from eigencut._arguments import running
from eigencut._core import formats as core
from eigencut._errors import AsymmetryError, InputError, Remedy
from eigencut._files.matrices import read_matrix_market, read_npz
from eigencut._files.options import Options
from eigencut._files.source import Source
from eigencut._files.weights import IGNORE, INVERT, inverted
from eigencut._graph import Graph, graph_of_matrix, wrap_graph
from eigencut._inputs import disagreement, symmetrize_rule

_SHORTEST_PATHS = re.compile(rb"^\s*p\s+sp\s", re.MULTILINE | re.IGNORECASE)
_FILE_WEIGHTS: dict[object, str] = {
    "auto": "automatic",
    None: "none",
    "weight": "stored",
    "inverse": "inverse",
}


def read_adjacency(source: Source, options: Options) -> Graph:
    """The graph of a METIS, DIMACS, Matrix Market or .npz file. The first three count from 1."""
    weight = options.weight
    if weight not in _FILE_WEIGHTS:
        allowed = ", ".join(map(repr, _FILE_WEIGHTS))
        raise InputError(f"this format has no columns, so weight must be one of {allowed}")
    data = source.path.read_bytes()
    if source.format in ("metis", "dimacs"):
        return _scanned(data, source.format == "metis", options)
    matrix = (read_matrix_market if source.format == "mtx" else read_npz)(data).tocoo()
    names = np.arange(matrix.shape[0]) + 1 if source.format == "mtx" else None
    if weight is not None and matrix.nnz and matrix.data.min() < 0:
        at, first = np.argmax(matrix.data < 0), int(names is not None)
        raise InputError(
            f"the entry at row {matrix.row[at] + first}, column {matrix.col[at] + first} is "
            "negative, but weights are similarities",
            Remedy("weight", None, "if only the pattern matters"),
        )
    if weight == "inverse":
        matrix.sum_duplicates()
        matrix.data = inverted(matrix.data)
    return graph_of_matrix(matrix, options.symmetrize, weight is not None, names, options.n_threads)


def _scanned(data: bytes, is_metis: bool, options: Options) -> Graph:
    use = core.FileWeights.__members__[_FILE_WEIGHTS[options.weight]]
    rule = symmetrize_rule(options.symmetrize)
    if not is_metis and options.weight == "auto" and _SHORTEST_PATHS.search(data, 0, 1 << 16):
        cause = "a shortest-path file holds distances, not similarities"
        raise InputError(cause, INVERT, IGNORE._replace(purpose="to ignore them"))
    loads: Any = np.empty((0, 0))
    try:
        with running(n_threads=options.n_threads) as run:
            if is_metis:
                checked, loads = core.read_metis(data, use, rule, run)
            else:
                checked = core.read_dimacs(data, use, rule, run)
    except AsymmetryError as error:
        raise disagreement(error, np.arange(max(error.source, error.target) + 1) + 1) from None
    loads = loads.ravel() if loads.shape[1] == 1 else loads
    return wrap_graph(checked, np.arange(checked.n_vertices()) + 1, loads if loads.size else None)
