"""A table, as the rules about its meaning see it: a header, a sample of text, and whole columns."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from eigencut._arguments import integer
from eigencut._errors import InputError, Remedy
from eigencut._files import words
from eigencut._files.cells import Kind, Notation, kind_of, readings
from eigencut._files.options import Column, Options
from eigencut._inputs import is_missing, number_names

_SAMPLE_SIZE = 100
# A spreadsheet rounds ids from this size on, so their text is needed.
_LARGE_ID = 1e11
DROP = Remedy("missing", "drop", "to leave out such rows")
_DECIMAL = Remedy("decimal", ".", "if it is a point"), Remedy("decimal", ",", "if it is a comma")


class Table:
    """Named columns that have types of their own. A missing value is NaN or None."""

    is_typed = True  # So a name that looks like a number, or like "NA", is still a name.
    has_header_row = True  # Or else any header is a comment.
    comments = delimiter = ""  # Of a text.
    notation = Notation()

    def __init__(self, names: Sequence[Any], columns: Sequence[Any], options: Options) -> None:
        self.header: list[str] | None = list(map(str, names))
        self.options, self.width = options, len(columns)
        self._columns = [x[: max(0, len(x) - (options.footer or 0))] for x in columns]
        n_sampled = min(len(self), _SAMPLE_SIZE, 2 + _SAMPLE_SIZE**2 // (self.width + 1))
        self.sample = [self.locate(row)[1] for row in range(n_sampled)]
        self.kinds: list[Kind] = [
            "text"
            if any(isinstance(x, str) for x in cells[:n_sampled])
            else kind_of(self.sampled(j))
            for j, cells in enumerate(self._columns)
        ]

    def __len__(self) -> int:
        return len(self._columns[0]) if self._columns else 0

    def numbers(self, columns: Sequence[int], *remedies: Remedy) -> NDArray[np.float64]:
        """A matrix with NaN for missing values. Other cells that are no numbers are refused."""
        values = np.empty((len(columns), len(self)))
        for place, cells in zip(values, (self._columns[j] for j in columns), strict=True):
            is_numeric = cells.dtype.kind in "biuf"
            place[:] = (
                cells
                if is_numeric
                else [self.notation.value("" if is_missing(x) else str(x)) for x in cells]
            )
        if (broken := np.isinf(values.T)).any():
            row, at = divmod(int(broken.argmax()), len(columns))
            found = readings(self.locate(row)[1][columns[at]].strip()).values()
            cause = "is not a finite number" if np.isinf([*found]).any() else "is not a number"
            if len(set(found)) > 1:
                cause, remedies = "has a mark for either decimals or thousands", _DECIMAL
            elif row == len(self) - 1 > 0:
                remedies = (
                    Remedy("footer", 1 + (self.options.footer or 0), "if this row is a footer"),
                )
            self.reject_cells(broken, columns, cause, *remedies)
        return np.ascontiguousarray(values.T)

    def ids(self, column: int) -> NDArray[Any] | None:
        """A column as integers, if it plainly holds nothing else."""
        cells = self._columns[column]
        if cells.dtype.kind == "f" and abs(cells).max() < _LARGE_ID and not (cells % 1).any():
            return cells.astype(np.int64)  # type: ignore[no-any-return]
        return cells if np.can_cast(cells.dtype, np.int64) else None

    def labels(self, columns: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        """A matrix of positions among the distinct cells, and those in order of appearance."""
        return number_names([self._columns[j] for j in columns])

    def locate(self, row: int) -> tuple[str, list[str]]:
        """Where a row is, in words, and its cells."""
        return f"row {row}", ["" if is_missing(x[row]) else str(x[row]) for x in self._columns]

    @cached_property
    def filled(self) -> list[int]:
        """The columns that hold anything at all."""
        return [
            j
            for j, kind in enumerate(self.kinds)
            if kind != "empty" or (len(self) > len(self.sample) and len(self.labels([j])[1]) > 1)
        ]

    def sampled(self, j: int) -> list[str]:
        return [cells[j] for cells in self.sample]

    def name(self, j: int) -> str:
        return self.header[j] if self.header else ""

    def is_annotation(self, j: int) -> bool:
        """pandas and R leave their row numbers, in the first column, without a name."""
        is_index = self.header is not None and j == self.filled[0]
        return words.is_annotation(self.name(j)) if self.name(j) else is_index

    def describe(self, j: int) -> str:
        return f"column {self.name(j) or j!r}"

    def find(self, column: Column) -> int:
        """The position of a column that the caller gives by name or by position."""
        if not isinstance(column, str):
            j = integer("a column's position, counted from 0,", column, -self.width, self.width - 1)
            return j % self.width
        if self.header is None:
            raise InputError(f"no header names column {column!r}; give its position, from 0")
        found = [j for j, name in enumerate(self.header) if name == column] or [
            j for j, name in enumerate(self.header) if words.word(name) == words.word(column)
        ]
        if len(found) != 1:
            names = f"{', '.join(map(repr, self.header)):.300}"
            raise InputError(f"{len(found) or 'no'} columns are named {column!r} among {names}")
        return found[0]

    def reject(self, row: int, cause: str, *remedies: Remedy) -> NoReturn:
        raise InputError(cause, *remedies, place=self.locate(row)[0])

    def reject_cells(
        self, bad: NDArray[np.bool_], columns: Sequence[int], cause: str, *remedies: Remedy
    ) -> None:
        """Refuse the first bad cell of these columns, if there is one."""
        if bad.any():
            row, at = divmod(int(bad.argmax()), len(columns))
            place, cells = self.locate(row)
            cell = f"{cells[columns[at]].strip()!r:.60} in {self.describe(columns[at])}"
            raise InputError(f"{cell} {cause}", *remedies, place=place)
