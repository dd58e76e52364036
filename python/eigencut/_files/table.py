"""A table, as the rules about its meaning see it; and the table whose columns are arrays."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from eigencut._arguments import integer
from eigencut._errors import InputError, Remedy
from eigencut._files import words
from eigencut._files.cells import Kind, kind_of
from eigencut._files.options import Column, Options
from eigencut._inputs import is_missing, number_names

_SAMPLE_SIZE = 100


class Table(ABC):
    """The rules look at the header and a sample of text, and fetch whole columns as they need."""

    options: Options
    width: int
    header: list[str] | None = None
    sample: list[list[str]]  # The first rows of data.
    comments = ""  # The text above the table.
    delimiter = ""
    is_typed = True  # If so, a name that looks like a number or like "NA" is still a name.

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def numbers(self, columns: Sequence[int], *remedies: Remedy) -> NDArray[np.float64]:
        """A matrix with NaN for missing values. Other cells that are no numbers are refused."""

    @abstractmethod
    def ids(self, column: int) -> NDArray[Any] | None:
        """A column as integers, if it plainly holds nothing else."""

    @abstractmethod
    def labels(self, columns: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        """A matrix of positions among the distinct cells, and those in order of appearance."""

    @abstractmethod
    def locate(self, row: int) -> tuple[str, Sequence[str]]:
        """Where a row is, in words, and its cells."""

    @cached_property
    def kinds(self) -> list[Kind]:
        return [kind_of(self.sampled(j)) for j in range(self.width)]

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


class ArrayTable(Table):
    """Named columns that have types of their own. A missing value is NaN or None."""

    def __init__(self, names: Sequence[Any], columns: Sequence[Any], options: Options) -> None:
        self.options, self.header, self.width = options, list(map(str, names)), len(columns)
        self._columns = [x[: len(x) - (options.footer or 0)] for x in columns]
        self.sample = [self.locate(row)[1] for row in range(min(len(self), _SAMPLE_SIZE))]

    def __len__(self) -> int:
        return len(self._columns[0]) if self._columns else 0

    @cached_property
    def kinds(self) -> list[Kind]:
        texts = (any(isinstance(x, str) for x in cells[:_SAMPLE_SIZE]) for cells in self._columns)
        return ["text" if is_text else kind_of(self.sampled(j)) for j, is_text in enumerate(texts)]

    def numbers(self, columns: Sequence[int], *remedies: Remedy) -> NDArray[np.float64]:
        values = np.empty((len(self), len(columns)))
        for at, j in enumerate(columns):
            cells = self._columns[j]
            try:
                is_plain = cells.dtype.kind in "biuf"
                values[:, at] = (
                    cells if is_plain else [np.nan if is_missing(x) else float(x) for x in cells]
                )
            except (TypeError, ValueError) as error:
                raise InputError(
                    f"{self.describe(j)} holds no numbers: {error}", *remedies
                ) from None
        return values

    def ids(self, column: int) -> NDArray[Any] | None:
        cells = self._columns[column]
        return cells if np.can_cast(cells.dtype, np.int64) else as_integers(cells)

    def labels(self, columns: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        return number_names([self._columns[j] for j in columns])

    def locate(self, row: int) -> tuple[str, list[str]]:
        return f"row {row}", ["" if is_missing(x[row]) else str(x[row]) for x in self._columns]


def as_integers(values: NDArray[Any], limit: float = 2**53) -> NDArray[Any] | None:
    """Floats as integers, if all are whole and smaller than the limit."""
    if values.dtype.kind != "f" or not (size := max(-values.min(), values.max())) < limit:
        return None
    whole = values.astype(np.int32 if size < 2**30 else np.int64)
    return whole if (whole == values).all() else None
