"""One file, read once, and taken as a graph or as points."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from eigencut._errors import InputError, Remedy
from eigencut._files import words
from eigencut._files.containers import read_arff, read_parquet, sheet_as_text
from eigencut._files.edges import declares_edges, read_edges
from eigencut._files.formats import TITLES
from eigencut._files.graphs import read_adjacency
from eigencut._files.matrices import read_npy, symmetric_npy
from eigencut._files.networks import read_network
from eigencut._files.options import Options
from eigencut._files.points import Points, read_point_table
from eigencut._files.source import File, Source, opened
from eigencut._files.square import find_square, read_square, square_values
from eigencut._files.table import Table
from eigencut._files.text import TextTable, without_footer
from eigencut._graph import Graph

_EDGE_SUFFIXES = {".edges", ".edgelist", ".el", ".wel", ".konect", ".ncol"}
# Two ends, a weight and a time.
_WIDEST_EDGE_LIST = 4


@contextmanager
def reading(file: File, options: Options) -> Iterator[Reader]:
    with opened(file, options) as source:
        table = _table(source, options)
        if table is not None and len(table) == 0:
            raise InputError("the table has no edges and no points")
        yield Reader(source, options, table)


def _table(source: Source, options: Options) -> Table | None:
    if source.format in ("parquet", "arff"):
        return (read_parquet if source.format == "parquet" else read_arff)(source.path, options)
    is_array = source.format == "npy" and options.columns is None
    if is_array and (matrix := symmetric_npy(source.path)) is not None:
        return Table(range(len(matrix)), list(matrix.T), replace(options, format="matrix"))
    if source.format not in (None, "table", "matrix", "xlsx"):
        return None
    text = source.path
    if source.format == "xlsx":
        text = sheet_as_text(source.path, options.sheet, source.scratch / "sheet")
        options = replace(options, delimiter="\t", quotes=True)
    if options.footer:
        text = without_footer(text, options.footer, source.scratch / "body")
    return TextTable(text, options)


@dataclass(frozen=True)
class Reader:
    source: Source
    options: Options
    table: Table | None

    def graph(self) -> tuple[Graph, str]:
        """The graph, and a phrase on how it was read."""
        format, options = self.source.format, self.options
        if self.table is not None:
            square = find_square(self.table)
            return (read_square(self.table, square), "matrix") if square else read_edges(self.table)
        if format in (None, "npy"):
            raise InputError("the array is not a symmetric matrix; for points, use read_points")
        if options.columns is not None or options.header is not None or options.names:
            raise InputError("columns, header and names apply only to tables")
        read = read_adjacency if format in ("metis", "dimacs", "mtx", "npz") else read_network
        return read(self.source, options), TITLES[format]

    def points(self, missing: str, may_be_square: bool = False) -> Points:
        format = self.source.format
        if format == "npy":
            return Points(read_npy(self.source.path.read_bytes(), self.options.columns, missing))
        if self.table is None:
            raise InputError(f"a {TITLES[format or 'table']} file holds a graph")
        if not may_be_square and find_square(self.table):
            remedy = Remedy("columns", ..., "if its rows are points after all")
            raise InputError("this is a square matrix of a graph, which read_graph reads", remedy)
        return read_point_table(self.table, missing)

    def distances(self) -> Points:
        """A matrix of distances, with its columns matched to its rows by label."""
        if self.table is None or not (square := find_square(self.table)):
            return self.points("refuse")
        values = square_values(self.table, square)
        self.table.reject_cells(np.isnan(values), square.columns, "is missing")
        return Points(values, square.names)

    def content(self) -> Literal["edges", "points"] | None:
        """What the file holds, or None for a table that could hold either."""
        table = self.table
        if table is None:
            return "points" if self.source.format == "npy" else "edges"
        if self.source.suffix in _EDGE_SUFFIXES or declares_edges(table) or find_square(table):
            return "edges"
        given = self.options.columns
        columns = table.filled if given is None else list(map(table.find, given))
        kinds = [table.kinds[j].replace("broken", "text") for j in columns]
        measures = [j for j in columns if table.kinds[j] != "text" and not table.is_annotation(j)]
        if "real" in kinds[:2] or len(measures) > _WIDEST_EDGE_LIST or len(kinds) == 1:
            return "points"
        if kinds[:2] == ["text", "text"] and len(measures) <= 1:
            return "edges"
        is_named = "text" in kinds[:2] and not words.likely_ends(table.header or [])
        return "points" if is_named and kinds.count("real") > 1 else None
