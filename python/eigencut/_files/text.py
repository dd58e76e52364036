"""A table in text, parsed by DuckDB.

Its CSV reader takes the plain files. Where it cannot (comments, runs of spaces, thousands of
columns), it reads whole lines, and SQL splits them. Cells arrive as text, since a guessed type would
round 1.5 and turn 007 into 7. The few that SQL cannot convert are left to Python.
"""

from __future__ import annotations

import itertools
import math
import mmap
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from eigencut._errors import InputError, Remedy
from eigencut._files import database
from eigencut._files.cells import MISSING, as_name, is_number, readings
from eigencut._files.database import quoted
from eigencut._files.header import find_header
from eigencut._files.layout import BLANK, SPACES, Row, find_layout
from eigencut._files.options import Options
from eigencut._files.table import Table, as_integers

# The time that DuckDB takes to plan a query grows with the square of its columns.
_MOST_SELECTED, _MOST_READ = 16, 500
_LONGEST_FOOTER = 5
# A spreadsheet rounds ids from this size on, so their text is needed.
_LARGE_ID = 1e11
_DECIMAL = Remedy("decimal", ".", "if it is a point"), Remedy("decimal", ",", "if it is a comma")


class TextTable(Table):
    is_typed = False

    def __init__(self, path: Path, options: Options, connection: Any) -> None:
        self.options, self._path, self._connection = options, path, connection
        _drop_footer(path, options.footer or 0)
        with path.open(encoding="utf-8") as lines:
            self.layout = layout = find_layout(lines, options)
        self.width, self.comments = layout.width, "".join(layout.above)
        self.delimiter = layout.delimiter
        self.header, n_header_rows = find_header(layout, options)
        rows = layout.sample[n_header_rows:]
        self.sample = [row.cells for row in rows]
        if not rows:
            raise InputError("the table has a header, but no edges and no points")
        self._first_line = rows[0].line
        with path.open("r+b") as file:
            self._offset = sum(map(len, itertools.islice(file, self._first_line - 1)))
            file.seek(0)
            # DuckDB's own skipping counts rows, which a stray quote in a title would upset.
            file.write(b"\n" * self._offset)
            file.flush()
            with mmap.mmap(file.fileno(), 0) as text:
                self._has_quotes = options.quotes and text.find(b'"') >= 0
                # DuckDB's CSV reader takes a quote after two spaces for a plain character.
                is_aligned = text.find(b'  "', 0, self._offset + 2**16) >= 0
        self._by_lines = is_aligned or self.width > _MOST_READ

    def __len__(self) -> int:
        return len(next(iter(self._numeric.values()))) if self._numeric else self._n_rows

    def numbers(self, columns: Sequence[int], *remedies: Remedy) -> NDArray[np.float64]:
        loaded = self._numeric | self._convert([j for j in columns if j not in self._numeric])
        values = np.empty((len(self), len(columns)))
        for at, j in enumerate(columns):
            values[:, at] = loaded[j]
        if not (left := np.isinf(values)).any():
            return values
        # Infinity marks the cells that SQL left to us.
        odd = [columns[at] for at in np.flatnonzero(left.any(axis=0))]
        query = f"SELECT x FROM ({self._cells(odd)}) WHERE isinf({self._number('x')})"
        cells = self._fetch(query)[0].tolist()
        values[left] = list(map(cache(self._value), cells))
        if np.isinf(values).any():
            cell = cells[int(np.isinf(values[left]).argmax())].strip()
            cause = "is not a finite number" if "n" in cell.lower() and is_number(cell) else None
            if is_number(cell) and cause is None and self.options.decimal is None:
                cause, remedies = "has a mark for either decimals or thousands", _DECIMAL
            self.reject_cells(np.isinf(values), columns, cause or "is not a number", *remedies)
        return values

    def ids(self, column: int) -> NDArray[Any] | None:
        is_whole = self.kinds[column] == "whole" and not any(re.match(r"-?0\d", x) for x in self.sampled(column))
        return as_integers(self._numeric[column], _LARGE_ID) if is_whole else None

    def labels(self, columns: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        self._fetch(f"CREATE OR REPLACE TABLE cells AS {self._cells(columns)}")
        codes, cells = database.number_cells(self._connection)
        names = list(map(as_name, cells.tolist()))
        if names != cells.tolist():
            positions: dict[str, int] = {}
            codes = np.array([positions.setdefault(x, len(positions)) for x in names])[codes]
            cells = np.array(list(positions), object)
        self._n_rows = len(codes) // len(columns)
        return codes.reshape(-1, len(columns)), cells

    def locate(self, row: int) -> tuple[str, list[str]]:
        line, cells = next(itertools.islice(self._rows(), row, None))
        return f"line {line}", cells

    @cached_property
    def _numeric(self) -> dict[int, NDArray[np.float64]]:
        """All the columns of numbers, from one pass over the text."""
        return self._convert([j for j, kind in enumerate(self.kinds) if kind in ("whole", "real")])

    @cached_property
    def _n_rows(self) -> int:
        return int(self._fetch("SELECT count(*) FROM rows")[0][0])

    def _convert(self, columns: Sequence[int]) -> dict[int, NDArray[np.float64]]:
        if len(columns) > _MOST_SELECTED:
            (flat,) = self._fetch(f"SELECT {self._number('x')} FROM ({self._cells(columns)})")
            return dict(zip(columns, flat.reshape(-1, len(columns)).T, strict=True))
        numbers = ", ".join(f"{self._number(self._cell(j))} AS n{j}" for j in columns)
        arrays = self._fetch(f"SELECT {numbers} FROM rows") if columns else []
        return dict(zip(columns, arrays, strict=True))

    def _cell(self, j: int) -> str:
        return f"cells[{j + 1}]" if self.width > _MOST_READ else f"c{j}"

    def _cells(self, columns: Sequence[int]) -> str:
        """A query for the cells of some columns, row after row."""
        if self.width > _MOST_READ:
            return f"SELECT unnest(list_select(cells, {[j + 1 for j in columns]})) AS x FROM rows"
        return f"SELECT unnest([{', '.join(map(self._cell, columns))}]) AS x FROM rows"

    def _number(self, cell: str) -> str:
        """SQL for a cell's value: NaN if it is missing, and infinity unless it is a plain number."""
        plain = cell if self._decimal == "." else f"translate({cell}, ',.', '.,')"
        return (
            f"CASE WHEN {cell} >= '00' AND {cell} < '0:' THEN 'inf' ELSE coalesce("
            f"TRY_CAST({plain} AS DOUBLE), "
            f"if({cell} IN ({', '.join(map(quoted, sorted(MISSING)))}), 'nan', 'inf')::DOUBLE) END"
        )

    def _value(self, cell: str) -> float:
        cell, given = cell.strip(), self.options.decimal
        found = readings(cell)
        if given or len(set(found.values())) > 1:
            is_settled = given or self._decimal in cell or self._groups_digits
            return found.get(self._decimal, math.inf) if is_settled else found.get("", math.inf)
        return next(iter(found.values()), math.nan if cell in MISSING else math.inf)

    @cached_property
    def _marked(self) -> list[str]:
        """The sample's numbers that have a point or a comma."""
        columns = [j for j, kind in enumerate(self.kinds) if kind != "text"][:_MOST_READ]
        return [x for j in columns for x in self.sampled(j) if "." in x or "," in x]

    @cached_property
    def _groups_digits(self) -> bool:
        return any("." in x and "," in x and is_number(x) for x in self._marked)

    @cached_property
    def _decimal(self) -> str:
        """The decimal mark. A number such as 1,234 or 1.234 leaves it open."""
        if self.options.decimal:
            return self.options.decimal
        for cell in self._marked:
            if len(found := readings(cell)) == 1:
                return next(iter(found))
        # Semicolons are the delimiter where, and because, the comma is the decimal mark.
        has_points = any(all("." in x for x in self.sampled(j)) for j in range(self.width))
        return "," if self.delimiter == ";" and not has_points else "."

    def _fetch(self, query: str) -> list[NDArray[Any]]:
        """Run a query on the view `rows`."""
        if self._by_lines and self._has_quotes:
            _ = self._is_sound
        try:
            self._connection.execute(f"CREATE OR REPLACE VIEW rows AS {self._view()}")
            return database.fetch(self._connection, query)
        except duckdb.InvalidInputException as error:
            if self._by_lines and self._is_sound:
                raise InputError(f"the table is irregular: {str(error).splitlines()[0]}") from None
        self._by_lines = True
        return self._fetch(query)

    def _view(self) -> str:
        mark, width = self.delimiter, self.width
        names = [f"c{j}" for j in range(width if width <= _MOST_READ else 0)]
        longest = max(sum(map(len, cells)) + width for cells in self.sample)
        reader = (
            f"read_csv({quoted(str(self._path))}, auto_detect = false, header = false, "
            f"compression = 'none', nullstr = chr(0), max_line_size = {max(2**21, 16 * longest)}"
        )
        if self._by_lines:
            selected = ", ".join(
                ["cells", *(f"cells[{j + 1}] AS {x}" for j, x in enumerate(names))]
            )
            source = (
                f"(SELECT line, {self._split()} AS cells FROM {reader}, delim = chr(1), "
                "quote = '', escape = '', columns = {line: 'VARCHAR'}))"
            )
            first, line, misfits = "line", "line", f"len(cells) <> {width}"
        else:
            quote = quoted('"' if self._has_quotes else "")
            selected, first, line = "*", "c0", f"concat_ws({quoted(mark)}, {', '.join(names)})"
            source = (
                f"{reader}, delim = {quoted(mark)}, quote = {quote}, escape = {quote}, "
                f"null_padding = {self._has_quotes}, parallel = {not self._has_quotes}, "
                f"columns = {dict.fromkeys(names, 'VARCHAR')})"
            )
            swallows = (
                f"^(.*{re.escape(mark)}){{{width - 1}}}.*\n(.*{re.escape(mark)}){{{width - 1}}}"
            )
            misfits = "false" if mark != SPACES else f"'' IN ({', '.join(names)})"
            if self._has_quotes:
                misfits = f"{names[-1]} IS NULL OR regexp_matches({line}, {quoted(swallows)})"
        # Most rows start with a digit or a letter, which spares them the regular expression.
        return (
            f"SELECT {selected} FROM {source} WHERE CASE "
            f"WHEN ({first} < '0' OR {first} >= ':' AND ({first} < 'A' OR {first} >= '[' AND "
            f"({first} < 'a' OR {first} >= '{{'))) "
            f"AND regexp_matches({line}, {quoted(f'^({self.layout.skipped})')}) THEN false "
            f"WHEN {misfits} THEN if(regexp_matches({line}, '^\\s*[#%]'), false, error('a bad row')) "
            "ELSE true END"
        )

    def _split(self) -> str:
        """SQL for the list of a line's cells."""
        mark = self.delimiter
        if self._has_quotes:
            other = f'"[^"]*"|[^{re.escape(mark)}]'
            pattern = r'((?:"[^"]*"|\S)+)' if mark == SPACES else f"((?:{other})*){re.escape(mark)}"
            cells = f"regexp_extract_all(line || {quoted(mark)}, {quoted(pattern)}, 1)"
            bare = """replace(regexp_replace(trim(x), '^"((?:[^"]|"")*)"', '\\1'), '""', '"')"""
            return f"[{bare} FOR x IN {cells}]"
        if mark == SPACES:
            return "[x FOR x IN string_split(replace(line, chr(9), ' '), ' ') IF x <> '']"
        return f"string_split(line, {quoted(mark)})"

    @cached_property
    def _is_sound(self) -> bool:
        """True, unless Python's own parser finds a broken row and refuses it."""
        rows = self._rows()
        for row in rows:
            if len(row.cells) != self.width or self._has_quotes:
                below = itertools.islice(rows, _LONGEST_FOOTER * (len(row.cells) != self.width))
                rest = [row, *below]
                n_rows = len(rest) + (self.options.footer or 0)
                is_last = len(rest) <= _LONGEST_FOOTER and all(
                    len(x.cells) != self.width for x in rest
                )
                self.layout.check(
                    row, *[Remedy("footer", n_rows, "if a footer starts here")] * is_last
                )
        return True

    def _rows(self) -> Iterator[Row]:
        with self._path.open("rb") as file:
            file.seek(self._offset)
            yield from self.layout.rows(map(bytes.decode, file), self._first_line)


def _drop_footer(path: Path, n_rows: int) -> None:
    """Cut off the last lines that are not blank."""
    if n_rows == 0 or path.stat().st_size == 0:
        return
    with path.open("r+b") as file:
        with mmap.mmap(file.fileno(), 0) as text:
            end = len(text)
            while n_rows and end:
                start = text.rfind(b"\n", 0, end - 1) + 1
                n_rows -= not re.match(BLANK, text[start:end].decode())
                end = start
        file.truncate(end)
