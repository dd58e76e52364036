"""A table's cells, read as text by Arrow and converted on request."""

from __future__ import annotations

import io
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from eigencut._arguments import integer
from eigencut._core.run import usable_threads
from eigencut._files import words
from eigencut._files.cells import Cells, cast, first_non_number, first_true
from eigencut._files.layout import SPACES, Row, check_widths, find_layout, rows_of

Column: TypeAlias = int | str

# Arrow parses blocks of this many bytes in parallel, and a row must fit in one.
_BLOCK_SIZE = 1 << 22
_QUOTED = rb'(?<![^\n\t ,;|])"(?:[^"]|"")*"'
_THOUSANDS = r"^[-+]?([1-9]\d{0,2},\d{3}|[^,]*)$"
_GROUPED_BY_POINTS = r"^[-+]?(0|[1-9]\d{0,2}(\.\d{3})?)$"


class Table:
    """The rows of a text. Until `take_header` is called, a header is one of them."""

    def __init__(self, data: bytes, n_threads: int | None = None) -> None:
        self.layout = find_layout(data)
        self.width = self.layout.width
        self.header: list[str] | None = None
        self.sample = [row.cells for row in self.layout.sample if len(row.cells) == self.width]
        self._data, self._offset = self._tidied(data)
        self._skipped = 0
        self.n_threads = usable_threads(0 if n_threads is None else integer("n_threads", n_threads))
        self._columns = self._parse()

    def __len__(self) -> int:
        return len(self._columns[0])

    def __getitem__(self, j: int) -> Cells:
        return self._columns[j]

    def take_header(self) -> None:
        """Make the first row the column names."""
        self.header, *self.sample = self.sample
        self._columns = [column[1:] for column in self._columns]
        self._skipped = 1

    def sampled(self, j: int) -> list[str]:
        return [cells[j] for cells in self.sample]

    def is_empty(self, j: int) -> bool:
        return not any(self.sampled(j)) and not pc.max(pc.binary_length(self[j])).as_py()

    def is_annotation(self, j: int) -> bool:
        """Whether a column's name says that it tells rows apart, and so measures nothing."""
        if self.header is None:
            return False
        return words.is_annotation(self.header[j]) if self.header[j] else j == 0

    def describe(self, j: int) -> str:
        return f"column {self.header[j]!r}" if self.header and self.header[j] else f"column {j}"

    def find(self, column: Column) -> int:
        """The position of a column that the caller gives by name or by position."""
        if not isinstance(column, str):
            j = integer("a column's position, counted from 0,", column, -self.width, self.width - 1)
            return j % self.width
        if self.header is None:
            raise ValueError(f"no header names column {column!r}; give its position, from 0")
        found = [j for j, name in enumerate(self.header) if name == column] or [
            j for j, name in enumerate(self.header) if words.word(name) == words.word(column)
        ]
        if len(found) != 1:
            names = ", ".join(map(repr, self.header))
            raise ValueError(f"{len(found) or 'no'} columns are named {column!r} among {names}")
        return found[0]

    def rows(self) -> Iterator[Row]:
        """The rows of data again, slowly, with their line numbers."""
        text = io.BytesIO(self._data)
        text.seek(self._offset)
        rows = rows_of(map(bytes.decode, text), self.layout.delimiter, self.layout.sample[0].line)
        return itertools.islice(rows, self._skipped, None)

    def reject(self, row: int, cause: str) -> NoReturn:
        line = next(itertools.islice(self.rows(), row, None)).line
        raise ValueError(f"line {line}: {cause}")

    def reject_cell(self, row: int, j: int, cause: str) -> NoReturn:
        self.reject(row, f"{self[j][row].as_py()!r:.60} in {self.describe(j)} {cause}")

    def find_marked_line(self) -> int | None:
        """The first line of data that starts as a comment does, but was kept."""
        if b"#" not in self._data and b"%" not in self._data:
            return None
        lines = io.BytesIO(self._data)
        lines.seek(self._offset)
        numbered = enumerate(lines, self.layout.sample[0].line)
        below_header = itertools.islice(numbered, self._skipped, None)
        return next(
            (number for number, line in below_header if line.startswith((b"#", b"%"))), None
        )

    def numbers(self, columns: Sequence[int], advice: str) -> NDArray[np.float64]:
        """These columns as a matrix of finite numbers."""
        values = cast([self[j] for j in columns], np.float64, self.n_threads)
        if values is None:
            values = np.concatenate([self._with_decimal_commas(j, advice) for j in columns])
            self._check_commas_are_decimal(columns)
        elif self.layout.delimiter == ";":
            self._check_points_are_decimal(columns)
        if not np.isfinite(values).all():
            row, at = np.argwhere(~np.isfinite(values.T))[0]
            self.reject_cell(int(row), columns[at], "is not a finite number")
        return np.ascontiguousarray(values.T)

    def _with_decimal_commas(self, j: int, advice: str) -> NDArray[Any]:
        cells = pc.replace_substring(self[j], ",", ".")
        values = cast([cells], np.float64, self.n_threads)
        if values is None:
            self.reject_cell(first_non_number(cells), j, f"is not a number; {advice}")
        return values

    def _check_commas_are_decimal(self, columns: Sequence[int]) -> None:
        with_commas = [j for j in columns if pc.any(pc.match_substring(self[j], ",")).as_py()]
        has_points = any(pc.any(pc.match_substring(self[j], ".")).as_py() for j in columns)
        # Semicolons are the delimiter where, and because, the comma is the decimal mark.
        could_group = self.layout.delimiter != ";" and all(
            pc.all(pc.match_substring_regex(self[j], _THOUSANDS)).as_py() for j in with_commas
        )
        if has_points or could_group:
            j = with_commas[0]
            cause = "may have a decimal or a thousands comma; write numbers as 1234.5"
            self.reject_cell(first_true(pc.match_substring(self[j], ",")), j, cause)

    def _check_points_are_decimal(self, columns: Sequence[int]) -> None:
        """Where semicolons separate the cells, 1.234 beside 987 may well be a thousand and more."""
        for j in columns:
            if not all(re.match(_GROUPED_BY_POINTS, cell) for cell in self.sampled(j)):
                continue
            dotted = pc.match_substring(self[j], ".")
            mixed = pc.any(dotted).as_py() and not pc.all(dotted).as_py()
            if mixed and pc.all(pc.match_substring_regex(self[j], _GROUPED_BY_POINTS)).as_py():
                cause = "may have a decimal or a thousands point; write it as 1234 or 1,234"
                self.reject_cell(first_true(dotted), j, cause)

    def _tidied(self, data: bytes) -> tuple[bytes, int]:
        """The text and its table's offset, without the comments and spaces that Arrow would keep.

        Every line keeps its number.
        """
        offset, delimiter = self.layout.offset, self.layout.delimiter
        quoted = data.find(b'"', offset) >= 0
        unwanted = []
        comment = self.layout.comment_start.encode()
        marked = data.find(b"#", offset) >= 0 or data.find(b"%", offset) >= 0
        if marked and re.compile(b"\n" + comment).search(data, offset):
            unwanted.append(rb"(\n)" + comment + rb".*")
        if quoted and delimiter != SPACES and delimiter.encode() + b" " in data:
            unwanted.append(rb"(%s) +" % re.escape(delimiter.encode()))
        if unwanted:
            pattern = b"|".join([b"(%s)" % _QUOTED] * quoted + unwanted)
            data, offset = re.sub(pattern, lambda x: x[x.lastindex or 0], data[offset:]), 0
        if delimiter == SPACES and _has_uneven_spaces(data, offset):
            data, offset = _with_single_spaces(data[offset:]), 0
        return data, offset

    def _parse(self) -> list[Cells]:
        delimiter = self.layout.delimiter
        names = [str(j) for j in range(self.width)]
        quoted = self._data.find(b'"', self._offset) >= 0
        longest_row = max(sum(map(len, cells)) + len(cells) for cells in self.sample)

        # Arrow uses all of its threads or none, and may abort if it cannot start one.
        pool_fits = usable_threads(pa.cpu_count()) == pa.cpu_count()

        def skip_blank(row: Any) -> str:
            return "error" if row.text.strip(delimiter + ' \t"') else "skip"

        try:
            table = pa.csv.read_csv(
                pa.py_buffer(self._data)[self._offset :],
                pa.csv.ReadOptions(
                    use_threads=self.n_threads > 1 and pool_fits,
                    block_size=max(_BLOCK_SIZE, 8 * longest_row),
                    column_names=names,
                ),
                pa.csv.ParseOptions(
                    delimiter=delimiter, newlines_in_values=quoted, invalid_row_handler=skip_blank
                ),
                pa.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, pa.string())
                ),
            )
        except pa.ArrowInvalid:
            self._check_quotes()
            check_widths(self.rows(), self.width)
            raise
        if quoted and table.columns[-1][-1].as_py().endswith("\n"):
            self._check_quotes()
        padded = any(
            x != delimiter and self._data.find(x.encode(), self._offset) >= 0 for x in " \t"
        )
        columns = [pc.ascii_trim(x, " \t") for x in table.columns] if padded else table.columns
        if all(pc.min(pc.binary_length(chunk)).as_py() for chunk in columns[0].chunks):
            return list(columns)
        filled = pc.max_element_wise(*map(pc.binary_length, columns)).cast(pa.bool_())
        return [column.filter(filled) for column in columns]

    def _check_quotes(self) -> None:
        # An open quote swallows the rest of the text, with its last line end.
        line, cells = max(self.rows())
        if cells[-1].endswith("\n"):
            raise ValueError(f"line {line}: a quote is left open")


def _has_uneven_spaces(data: bytes, offset: int) -> bool:
    if data.find(b"\t", offset) >= 0 or data.startswith(b" ", offset):
        return True
    text = np.frombuffer(data, np.uint8, offset=offset)
    blocks = (text[at : at + _BLOCK_SIZE + 1] for at in range(0, len(text) - 1, _BLOCK_SIZE))
    return any(np.maximum(block[1:], block[:-1]).min() <= ord(" ") for block in blocks)


def _with_single_spaces(data: bytes) -> bytes:
    """Outside quotes, one space between cells and none around them."""
    data = b"\n" + data.replace(b"\t", b" ")
    if b'"' in data:
        data = re.sub(rb"(%s)| +(?=[ \n])" % _QUOTED, rb"\1", data)
    else:  # The same, many times faster.
        text = np.frombuffer(data, np.uint8)
        spare = text == ord(" ")
        spare[:-1] &= text[1:] <= ord(" ")
        data = text[~spare].tobytes()
    return data.replace(b"\n ", b"\n")[1:]
