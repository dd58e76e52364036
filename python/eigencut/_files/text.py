"""A table in text, parsed by NumPy.

A plain file is read in one call, with the types that its first rows show. If that fails, it is
read again line by line, without its comments, and with Python converting the numbers.
"""

from __future__ import annotations

import itertools
import mmap
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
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
_SPACED = re.compile(r'(?:"[^"]*"|[^ \t\n])+')


class TextTable(Table):
    is_typed = False

    def __init__(self, path: Path, options: Options) -> None:
        with path.open(encoding="utf-8") as lines:
            self._layout = layout = find_layout(lines, options)
        self.header, n_header_rows = find_header(layout, options)
        if not (rows := layout.sample[n_header_rows:]):
            raise InputError("the table has no edges and no points")
        self.options, self._path, self._n_above = options, path, rows[0].line - 1
        self.has_header_row = n_header_rows > 0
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
            cells = self._load_lines("O" * len(columns), usecols=columns)
        codes, distinct = number_names(cells)
        joined = "".join(distinct)
        if joined.isascii() and joined.isprintable() and " " not in joined:
            return codes, distinct
        merged, names = number_names([name_array(list(map(as_name, distinct)))])
        return codes if len(names) == len(distinct) else merged[codes, 0], names

    def locate(self, row: int) -> tuple[str, list[str]]:
        line, cells = next(itertools.islice(self._rows(), row, None))
        return f"line {line}", cells + [""] * (self.width - len(cells))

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
        types = [_type_of(numeric[j]) if j in numeric else "O" for j in range(self.width)]
        columns = None
        if not is_odd and (self.notation.decimal == "." or "f8" not in types):
            # Before 2.3, NumPy would read 1.5 as the integer 1, with this warning.
            warnings.filterwarnings("error", ".*integer via a float", module=__name__)
            delimiter = None if self.delimiter == SPACES else self.delimiter
            with suppress(ValueError):
                columns = self._load(self._path, types, delimiter, skiprows=self._n_above)
        if columns is None:
            types = ["O" if x == "O" else "f8" for x in types]
            columns = self._load_lines(
                types, converters=dict.fromkeys(numeric, self.notation.value)
            )
        if has_quotes and any("\n" in "".join(x) for x in columns if x.dtype == object):
            self._check_rows()
        return columns

    def _load_lines(self, types: Sequence[str], **settings: Any) -> list[NDArray[Any]]:
        # Left to itself, NumPy would split at a no-break space too.
        lines = map(_single_spaced, self._lines()) if self.delimiter == SPACES else self._lines()
        try:
            return self._load(lines, types, self.delimiter, **settings)
        except ValueError:
            self._check_rows()
            raise

    def _load(
        self, lines: Any, types: Sequence[str], delimiter: str | None, **settings: Any
    ) -> list[NDArray[Any]]:
        record = [(str(j), kind) for j, kind in enumerate(types)]
        settings |= {"encoding": "utf-8", "quotechar": self._layout.quote, "ndmin": 1}
        rows = np.loadtxt(lines, record, comments=None, delimiter=delimiter, **settings)
        return [rows[name] for name, _ in record]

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
                starts = (text[:-2] <= ord('"')) | (text[:-2] == ord(self.delimiter))
                if (starts & (text[1:-1] == ord("0")) & (text[2:] - ord("0") < 10)).any():
                    return True
                before = block[-2:]
        return False


def _single_spaced(line: str) -> str:
    return " ".join(line.split() if line.isascii() and '"' not in line else _SPACED.findall(line))


def _type_of(cells: Sequence[str]) -> str:
    if not all(cell.lstrip("-").isdecimal() for cell in cells):
        return "f8"
    return "i4" if max(map(len, cells)) < 9 else "i8"


def without_footer(path: Path, n_rows: int, copy: Path) -> Path:
    """A copy that lacks the last lines. Blank ones do not count."""
    lines = path.read_bytes().splitlines(keepends=True)
    while n_rows and lines:
        n_rows -= not re.match(BLANK, lines.pop().decode())
    copy.write_bytes(b"".join(lines))
    return copy
