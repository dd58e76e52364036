"""The flags, one to a line, each under the call whose parameter of that name it sets.

A flag that is not given is not passed on, so every default is the call's own.
"""

from __future__ import annotations

import re
import shlex
from argparse import BooleanOptionalAction
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Flag(NamedTuple):
    parameter: str
    value: Callable[[str], Any] | Sequence[str]  # Its type or its choices. `bool` makes a switch.
    help: str
    alias: str = ""

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.alias, _name(self.parameter)))))

    @property
    def settings(self) -> dict[str, Any]:
        """For argparse."""
        if self.value is bool:
            return {"action": BooleanOptionalAction}
        return {"type": self.value} if callable(self.value) else {"choices": self.value}


def as_flag(parameter: str, value: object) -> str:
    """An argument of a call, as it is typed on the command line."""
    if isinstance(value, bool):
        return _name(parameter if value else f"no_{parameter}")
    if value is ...:
        return _name(parameter)
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return f"{_name(parameter)} {'none' if value is None else shlex.quote(text)}"


def _name(parameter: str) -> str:
    return ("--" if len(parameter) > 1 else "-") + parameter.replace("_", "-")


def number_or_name(text: str) -> int | str:
    return int(text) if re.fullmatch(r"-?\d+", text) else text


def column_or_none(text: str) -> int | str | None:
    return None if text.lower() == "none" else number_or_name(text)


def column_list(text: str) -> list[int | str]:
    return [number_or_name(part.strip()) for part in text.split(",")]


def real_or_auto(text: str) -> float | str:
    return text if text == "auto" else float(text)


def character(text: str) -> str:
    return "\t" if text in ("tab", "\\t") else text


_LAPLACIANS = ["unnormalized", "normalized", "random_walk"]
_FORMATS = [
    "table",
    "matrix",
    "xlsx",
    "parquet",
    "arff",
    "npy",
    "npz",
    "metis",
    "dimacs",
    "mtx",
    "graphml",
    "gml",
    "gexf",
    "pajek",
]
_SOLVERS = ["auto", "dense", "lanczos", "shift_invert", "multilevel", "chebyshev"]
_SOLVER = Flag("solver", _SOLVERS, "the eigensolver")
_TOL = Flag("tol", float, "the eigenvalues' relative tolerance")

RUN = [
    Flag("seed", int, "for the random choices"),
    Flag("n_threads", int, "the most threads to use", "--threads"),
    Flag("progress", bool, "show a progress bar, as on a terminal"),
]
TABLE = [
    Flag("columns", column_list, "an edge's ends or a point's coordinates, as A,B"),
    Flag("header", bool, "whether the first row names the columns"),
    Flag("footer", int, "the rows to leave out at the end"),
    Flag("missing", ["refuse", "drop"], "rows with missing values; points are dropped by default"),
    Flag("format", _FORMATS, "if the file's first bytes and suffix do not show it"),
    Flag("encoding", str, "of a text that is not UTF-8, such as cp1252"),
    Flag("delimiter", character, "the character between cells, or tab"),
    Flag("decimal", [".", ","], "the decimal mark"),
    Flag("quotes", bool, "whether double quotes enclose cells"),
    Flag("sheet", number_or_name, "a workbook's sheet: a name, or a position from 0"),
]
EDGES = [
    Flag("weight", column_or_none, "a column of similarities, inverse for distances, or none"),
    Flag("symmetrize", ["mean", "max", "sum"], "combine weights that disagree"),
    Flag("names", bool, "take every vertex as text"),
    Flag("bipartite", bool, "whether the two ends are two kinds of vertex"),
]
SIMILARITY = [
    Flag("kind", ["knn", "mutual_knn", "radius", "full"], "which pairs of points are joined"),
    Flag("n_neighbors", int, "the neighbours of each point", "--neighbors"),
    Flag(
        "metric",
        ["euclidean", "sqeuclidean", "manhattan", "cosine", "precomputed"],
        "the distance; with precomputed, the file is a matrix of distances",
    ),
    Flag("scale", bool, "standardise the columns; by default only if one would decide alone"),
    Flag("gamma", float, "the kernel's coefficient, in place of local scales"),
    Flag("radius", float, "for --kind radius"),
    Flag("exact", bool, "never approximate the neighbours"),
]
COMMAND = {
    "cut": [
        Flag(
            "objective", ["sparsity", "expansion", "conductance", "normalized_cut"], "to minimise"
        ),
        Flag("refine", bool, "improve on the plain sweep's cut"),
        Flag("certify", bool, "prove the lower bound"),
    ],
    "partition": [
        Flag("n_parts", int, "the number of parts", "-k"),
        Flag("imbalance", float, "the share by which a part may exceed the mean"),
        Flag("balance", number_or_name, "auto, vertices, volume, or a METIS weight from 0"),
        Flag("initial", str, "a partition to improve: a file from --metis-output or -o"),
    ],
    "cluster": [
        Flag("n_clusters", number_or_name, "the number of clusters (default: auto)", "-k"),
        Flag("method", ["auto", *_LAPLACIANS], "auto, or the textbook algorithm on a Laplacian"),
        Flag("regularization", real_or_auto, "the share of the mean degree added to each degree"),
        Flag("max_clusters", int, "the most clusters that auto may find"),
        Flag("min_clusters", int, "the fewest clusters that auto may find"),
        Flag("rounding", ["kmeans", "discretize", "cluster_qr"], "from coordinates to labels"),
        Flag("n_vectors", int, "the eigenvectors to use"),
        Flag("restarts", int, "the starts of k-means"),
        _SOLVER,
        _TOL,
    ],
    "embed": [
        Flag("k", int, "the number of coordinates (default: 2)"),
        Flag("matrix", _LAPLACIANS, "take the plain eigenvectors of this Laplacian"),
        _SOLVER,
        _TOL,
    ],
    "spectrum": [
        Flag("k", int, "the number of eigenvalues (default: up to 10)"),
        Flag("matrix", [*_LAPLACIANS, "transition", "adjacency"], "whose eigenvalues to find"),
        _SOLVER,
        _TOL,
    ],
}
