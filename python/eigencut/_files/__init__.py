"""Graphs and points from files."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from eigencut._arguments import choice
from eigencut._files.formats import Format
from eigencut._files.options import Options
from eigencut._files.reader import reading
from eigencut._files.source import File
from eigencut._graph import Graph
from eigencut._inputs import Symmetrize


def read_graph(
    path: File,
    weight: int | str | None = "auto",
    symmetrize: Symmetrize = None,
    *,
    columns: Sequence[int | str] | None = None,
    header: bool | None = None,
    footer: int | None = None,
    names: bool = False,
    bipartite: bool | None = None,
    missing: Literal["refuse", "drop"] = "refuse",
    format: Format | None = None,
    encoding: str = "utf-8",
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    quotes: bool = True,
    sheet: str | int | None = None,
    n_threads: int | None = None,
) -> Graph:
    """Read a table of edges, a square matrix, or a file in one of the graph formats.

    Parameters
    ----------
    path : path or binary file
        A path that ends with .gz, .bz2 or .xz is decompressed.
    weight : "auto", "inverse", None, str or int
        The column or edge attribute that holds similarities, by name or by position from 0.
        "inverse" takes 1 / distance, and None ignores weights. In a matrix or a DIMACS file,
        "weight" takes the numbers as they stand.
    symmetrize : {"mean", "max", "sum"}, optional
        How to combine an edge's weights where they disagree.
    columns : sequence of str or int, optional
        The columns that hold the two ends, and perhaps a third for the weights or distances.
    header : bool, optional
        Whether the first row names the columns.
    footer : int, optional
        The rows to leave out at the end. By default, rows that look like totals are refused.
    names : bool
        Take every vertex as text, even where it looks like a number, a comment or "NA".
    bipartite : bool, optional
        Whether the two ends are two kinds of vertex, so that user 1 is not movie 1.
    missing : {"refuse", "drop"}
        What to do with an edge that lacks an end or its weight.
    format : str, optional
        "table", "matrix", "xlsx", "parquet", "arff", "metis", "dimacs", "mtx", "npz", "graphml",
        "gexf", "gml" or "pajek". By default, the file's first bytes and its suffix decide.
    encoding : str
        The encoding of a text, such as "cp1252" or "utf-16".
    delimiter : str, optional
        The character between cells. A space stands for any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark. The other may then group thousands.
    quotes : bool
        Whether double quotes enclose cells, as in CSV.
    sheet : str or int, optional
        A workbook's sheet, by name or by position from 0. By default, its only table.
    n_threads : int, optional
        The most threads to use.

    Returns
    -------
    Graph
        Its `names` are the file's own ids: numbers ascending, or text in order of appearance.

    Raises
    ------
    ValueError
        If the file is broken, or could be read in two ways. The message gives the cause, the
        line, and any option that settles it.

    See Also
    --------
    read_points : Read a table's rows as points.

    Examples
    --------
    >>> import io
    >>> import eigencut as ec
    >>> roads = io.BytesIO(b"from,to,km\\nelm,oak,2\\noak,ash,4\\n")
    >>> ec.read_graph(roads, weight="inverse").degrees.tolist()
    [0.5, 0.75, 0.25]
    """
    options = Options(**{name: x for name, x in locals().items() if name != "path"})
    choice("missing", missing, dict.fromkeys(["refuse", "drop"]))
    with reading(path, options) as reader:
        return reader.graph()[0]


def read_points(
    path: File,
    columns: Sequence[int | str] | None = None,
    *,
    header: bool | None = None,
    footer: int | None = None,
    missing: Literal["refuse", "drop", "keep"] = "refuse",
    format: Format | None = None,
    encoding: str = "utf-8",
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    quotes: bool = True,
    sheet: str | int | None = None,
    n_threads: int | None = None,
) -> NDArray[Any]:
    """Read a table or an .npy file as a matrix with one point in each row.

    Parameters
    ----------
    path : path or binary file
        A path that ends with .gz, .bz2 or .xz is decompressed.
    columns : sequence of str or int, optional
        The coordinates, by name or by position from 0. By default, every column but those that
        hold text or are named as ids, labels or dates.
    header : bool, optional
        Whether the first row names the columns.
    footer : int, optional
        The rows to leave out at the end. By default, rows that look like totals are refused.
    missing : {"refuse", "drop", "keep"}
        What to do with a row that lacks a coordinate. "keep" gives it NaN there.
    format : {"table", "xlsx", "parquet", "arff", "npy"}, optional
        By default, the file's first bytes and its suffix decide.
    encoding, delimiter, decimal, quotes, sheet, n_threads
        As in `read_graph`.

    Returns
    -------
    ndarray
        Of float64, or of float32 if an .npy file holds that.

    Raises
    ------
    ValueError
        If the file is broken, or could be read in two ways. The message gives the cause, the
        line, and any option that settles it.

    See Also
    --------
    similarity_graph : Turn points into a graph.

    Examples
    --------
    >>> import io
    >>> import eigencut as ec
    >>> ec.read_points(io.BytesIO(b"id;x;y\\n7;1,5;2\\n9;NA;3\\n"), missing="drop").tolist()
    [[1.5, 2.0]]
    """
    options = Options(**{name: x for name, x in locals().items() if name != "path"})
    with reading(path, options) as reader:
        points = reader.points(missing).coordinates
    return points[~np.isnan(points).any(axis=1)] if missing == "drop" else points
