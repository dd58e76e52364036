"""A table in text, parsed by NumPy.

A plain file is read in one call, with the types that its first rows show. If that fails, it is
read again line by line, without its comments, and with Python converting the numbers.
"""

from __future__ import annotations

import itertools
import mmap
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import InputError, Remedy
from eigencut._files.cells import Notation, as_name, kind_of
from eigencut._files.header import find_header
from eigencut._files.layout import BLANK, SPACES, Row, find_layout
from eigencut._files.options import Options
from eigencut._files.table import Table
from eigencut._inputs import name_array, number_names

_LONGEST_FOOTER = 5
_BLOCK_SIZE = 1 << 17
# A line that starts as a comment, a rule or a blank row would.
_ODD_START = re.compile(rb'\n(?:[^\w"\n]|"\W)')


class TextTable(Table):
    is_typed = False

    def __init__(self, path: Path, options: Options) -> None:
        _drop_footer(path, options.footer or 0)
        with path.open(encoding="utf-8") as lines:
            self._layout = layout = find_layout(lines, options)
        self.header, n_header_rows = find_header(layout, options)
        if not (rows := layout.sample[n_header_rows:]):
            raise InputError("the table has no edges and no points")
        self.options, self._path, self._n_above = options, path, rows[0].line - 1
        self.width, self.delimiter = layout.width, layout.delimiter
        self.comments, self.sample = "".join(layout.above), [row.cells for row in rows]
        columns = list(zip(*self.sample, strict=True))
        self.kinds = list(map(kind_of, columns))
        numeric = {j: x for j, x in enumerate(columns) if self.kinds[j] in ("whole", "real")}
        self.notation = Notation.of(list(numeric.values()), self.delimiter, options.decimal)
        self._columns = self._parse(numeric)

    def ids(self, column: int) -> NDArray[Any] | None:
        return None if self._has_leading_zeros else super().ids(column)

    def labels(self, columns: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        cells = [self._columns[j] for j in columns]
        if any(x.dtype != object for x in cells):
            cells = list(self._load(self._lines(), dtype=object, usecols=columns, ndmin=2).T)
        codes, distinct = number_names(cells)
        merged, names = number_names([name_array(list(map(as_name, distinct)))])
        return codes if len(names) == len(distinct) else merged[codes, 0], names

    def locate(self, row: int) -> tuple[str, list[str]]:
        line, cells = next(itertools.islice(self._rows(), row, None))
        return f"line {line}", cells

    def _parse(self, numeric: dict[int, Any]) -> list[NDArray[Any]]:
        with (
            self._path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text,
        ):
            start = sum(map(len, itertools.islice(file, self._n_above)))
            has_quotes = self.options.quotes and text.find(b'"', start) >= 0
            is_padded = has_quotes and self.delimiter != SPACES and text.find(b' "', start) >= 0
            # Among numbers an odd line is an error, but among names it would pass.
            is_odd = is_padded or (0 not in numeric and _ODD_START.search(text, start) is not None)
        plain = [
            "O" if j not in numeric else "i8" if all(map(str.isdecimal, numeric[j])) else "f8"
            for j in range(self.width)
        ]
        is_plain = not is_odd and (self.notation.decimal == "." or "f8" not in plain)
        try:
            rows = (
                self._load(self._path, skiprows=self._n_above, dtype=_record(plain))
                if is_plain
                else None
            )
        except ValueError:
            rows = None
        try:
            if rows is None:
                types = _record([x.replace("i", "f") for x in plain])
                converters = dict.fromkeys(numeric, self.notation.value)
                rows = self._load(self._lines(), dtype=types, converters=converters)
        except ValueError:
            self._check_rows()
            raise
        columns = [rows[name] for name in rows.dtype.names or ()]
        if has_quotes and any("\n" in "".join(x) for x in columns if x.dtype == object):
            self._check_rows()
        return columns

    def _load(self, lines: Any, ndmin: Any = 1, **settings: Any) -> NDArray[Any]:
        delimiter = None if self.delimiter == SPACES else self.delimiter
        dialect: Any = {
            "delimiter": delimiter,
            "quotechar": self._layout.quote,
            "comments": None,
        }
        return np.loadtxt(lines, encoding="utf-8", ndmin=ndmin, **dialect, **settings)  # type: ignore[no-any-return]

    def _lines(self) -> Iterator[str]:
        with self._path.open(encoding="utf-8") as file:
            yield from self._layout.cleaned(itertools.islice(file, self._n_above, None))

    def _rows(self) -> Iterator[Row]:
        return self._layout.rows(self._lines(), self._n_above + 1)

    def _check_rows(self) -> None:
        rows = self._rows()
        for row in rows:
            remedies = []
            if len(row.cells) != self.width:
                rest = [row, *itertools.islice(rows, _LONGEST_FOOTER)]
                if len(rest) <= _LONGEST_FOOTER and all(len(x.cells) != self.width for x in rest):
                    n_rows = len(rest) + (self.options.footer or 0)
                    remedies = [Remedy("footer", n_rows, "if a footer starts here")]
            self._layout.check(row, *remedies)

    @cached_property
    def _has_leading_zeros(self) -> bool:
        """Whether some cell starts as 007 does, which NumPy has read as 7."""
        with self._path.open("rb") as file:
            before = b"\n"
            while block := file.read(_BLOCK_SIZE):
                text = np.frombuffer(before + block, np.uint8)
                starts = (text[:-2] <= ord(",")) | (text[:-2] == ord(self.delimiter))
                if (starts & (text[1:-1] == ord("0")) & (text[2:] - ord("0") < 10)).any():
                    return True
                before = block[-2:]
        return False


def _record(types: Sequence[str]) -> list[tuple[str, str]]:
    return [(str(j), kind) for j, kind in enumerate(types)]


def _drop_footer(path: Path, n_rows: int) -> None:
    """Cut off the last lines that are not blank."""
    if n_rows:
        lines = path.read_bytes().splitlines(keepends=True)
        while n_rows and lines:
            n_rows -= not re.match(BLANK, lines.pop().decode())
        path.write_bytes(b"".join(lines))
