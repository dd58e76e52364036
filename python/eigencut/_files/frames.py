"""pandas and polars frames, as tables of edges or as square matrices."""

from __future__ import annotations

from dataclasses import replace
from inspect import signature
from numbers import Integral
from typing import Any

from eigencut._errors import InputError
from eigencut._files import words
from eigencut._files.edges import read_edges
from eigencut._files.options import Options
from eigencut._files.square import Square, find_square, read_square
from eigencut._files.table import Table
from eigencut._graph import Graph
from eigencut._inputs import name_array


def read_frame(frame: Any, options: Options) -> Graph:
    try:
        return _read(frame, options)
    except InputError as error:
        error.remedies = tuple(x for x in error.remedies if x.option in signature(Graph).parameters)
        raise


def _read(frame: Any, options: Options) -> Graph:
    names = list(frame.columns)
    is_pandas = hasattr(frame, "index")
    series = [column for _, column in frame.items()] if is_pandas else frame.get_columns()
    columns = [column.to_numpy() for column in series]
    n = len(frame)
    if n == 0:
        raise InputError("the frame has no rows")
    if all(column.dtype == bool for column in columns):
        columns = [column.view("u1") for column in columns]
    table = Table(names, columns, options)
    rows = list(frame.index) if is_pandas and n == len(names) else []
    header = list(map(str, names))
    names_edges = words.source_and_target(header) or words.likely_ends(header) or "weight" in header
    is_square = n == len(names) and "text" not in table.kinds and options.columns is None
    if is_square and (not names_edges or set(rows) == set(names)):
        return _read_square(table, _square(rows, names))
    if is_pandas and (any(frame.index.names) or frame.index.dtype.kind == "O"):
        shifted = _shifted(options, frame.index.nlevels)
        return _read(frame.reset_index(allow_duplicates=True), shifted)
    if square := find_square(table):
        return _read_square(table, square)
    if table.kinds[:2] == ["real", "real"] and not words.source_and_target(header):
        raise InputError(
            "the frame holds no edges and is not square; for points, use similarity_graph"
        )
    return read_edges(table)[0]


def _shifted(options: Options, n_levels: int) -> Options:
    """Positions count the frame's own columns, which come after those made of its index."""

    def shift(column: Any) -> Any:
        return column + n_levels if isinstance(column, Integral) and int(column) >= 0 else column

    columns = options.columns and list(map(shift, options.columns))
    return replace(options, weight=shift(options.weight), columns=columns)


def _read_square(table: Table, square: Square) -> Graph:
    """A square frame holds similarities, as an array does, even if they look like distances."""
    if table.options.weight == "auto":
        table.options = replace(table.options, weight="weight")
    return read_square(table, square)


def _square(rows: list[Any], columns: list[Any]) -> Square:
    """Columns are matched to rows by label. Labels 0, 1, 2 are no labels, but mere positions."""
    positions = list(range(len(columns)))
    found = {str(name): j for j, name in enumerate(columns)}
    if len(found) == len(columns) and set(map(str, rows)) == set(found):
        names = None if rows == positions else name_array(rows)
        return Square([found[str(x)] for x in rows], names, is_aligned=True)
    if rows in ([], positions):
        return Square(positions, name_array(columns))
    if columns == positions or rows == columns:
        return Square(positions, name_array(rows))
    odd = next((x for x in rows if str(x) not in found), "a repeated label")
    raise InputError(f"the frame is square, but its rows and columns differ in {odd!r}")
