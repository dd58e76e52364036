"""Tables that are square matrices, with a row and a column for each vertex."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import AsymmetryError, InputError, Remedy
from eigencut._files import words
from eigencut._files.cells import as_label, is_number, is_text
from eigencut._files.table import Table
from eigencut._files.weights import choose_for_distances, inverted
from eigencut._graph import Graph, graph_of_matrix

# A smaller table without labels may well be a few edges or points.
_LEAST_UNLABELLED = 4
_TESTED_TRIANGLES = 30


class Square(NamedTuple):
    columns: list[int]  # For each row, its column in the table.
    names: NDArray[Any] | None
    is_aligned: bool = False  # Whether labels have matched the columns to the rows.


def label_column(header: Sequence[str], rows: Sequence[Sequence[str]]) -> int | None:
    """The first or last column, if it names the rows as the header names the columns."""
    used = [j for j, name in enumerate(header) if name or any(cells[j] for cells in rows)]
    for j in used[:1] + used[-1:]:
        names = {words.word(as_label(header[i])): i for i in used if i != j}
        labels = [words.word(as_label(cells[j])) for cells in rows]
        matched = [names[x] for x in labels if x in names]
        is_most = len(set(matched)) > max(1, len(labels) / 2)
        # Numbers may name a few columns and count the rows by chance, as pandas' own do.
        if all(map(is_number, labels)):
            is_most = is_most and len(matched) == len(labels)
        if is_most and not is_number(header[j]) and not any(is_text(rows[0][i]) for i in matched):
            return j
    return None


def find_square(table: Table) -> Square | None:
    """The matrix, if the labels, the symmetry or the zero diagonal show that the table is one."""
    options = table.options
    is_given = options.format == "matrix"
    if not is_given and (options.format == "table" or options.columns is not None):
        return None
    if table.header and (j := label_column(table.header, table.sample)) is not None:
        return _aligned(table, j)
    if not is_given and words.source_and_target(table.header or []):
        return None
    texts = [j for j in table.filled if table.kinds[j] == "text" or table.is_annotation(j)]
    columns = [j for j in table.filled if j not in texts]
    n = len(columns)
    if len(table) != n or (n < 3 and not is_given):
        if is_given:
            raise InputError(f"a matrix must be square, but has {len(table)} rows of {n} numbers")
        return None
    if not is_given and not _looks_square(table, columns):
        return None
    if table.header:
        return Square(columns, _as_ids([table.header[j] for j in columns]))
    labels = table.labels(texts[:1])[1] if texts else np.empty(0)
    return Square(columns, labels if len(labels) == n else None)


def square_values(table: Table, square: Square) -> NDArray[Any]:
    """The matrix, with its columns in the order of its rows, and NaN where a cell is missing."""
    values = table.numbers(square.columns)
    blank = np.isnan(values)
    # One triangle stands for both, and the diagonal is often left blank.
    above = np.triu(np.ones_like(blank), 1)
    for half in above, above.T:
        if blank[half].all():
            values[half] = values.T[half]
    np.fill_diagonal(values, np.nan_to_num(values.diagonal()))
    return values


def read_square(table: Table, square: Square) -> Graph:
    options = table.options
    if options.weight not in ("auto", "weight", "inverse", None):
        raise InputError("a matrix has no column of weights, so weight is 'inverse' or None")
    values = square_values(table, square)
    if options.missing == "refuse":
        remedy = Remedy("missing", "drop", "if such cells mean no edge")
        table.reject_cells(np.isnan(values), square.columns, "is missing", remedy)
    values[np.isnan(values)] = 0
    if options.weight is not None:
        cause = "is negative, but weights are similarities; clip or shift the matrix"
        table.reject_cells(values < 0, square.columns, cause)
    if options.weight == "auto" and _looks_like_distances(values):
        raise InputError("the matrix looks like distances", *choose_for_distances("weight"))
    if options.weight == "inverse":
        values = inverted(values)
    weighted = options.weight is not None
    try:
        return graph_of_matrix(
            values, options.symmetrize, weighted, square.names, options.n_threads
        )
    except AsymmetryError as error:
        if not square.is_aligned:
            purpose = "with mean, max or sum, if the columns are in the order of the rows"
            error.remedies = (Remedy("symmetrize", ..., purpose),)
        raise


def _looks_square(table: Table, columns: list[int]) -> bool:
    if any(table.kinds[j] == "broken" for j in columns):
        return False
    values = np.nan_to_num(table.numbers(columns))
    is_symmetric = np.allclose(values, values.T, 1e-3, 0)
    if len(columns) < _LEAST_UNLABELLED:
        return bool(is_symmetric and np.ptp(values.diagonal()) == 0)
    is_triangle = not (np.triu(values, 1).any() and np.tril(values, -1).any())
    return bool(is_symmetric or is_triangle or (not values.diagonal().any() and values.min() >= 0))


def _aligned(table: Table, j: int) -> Square:
    codes, distinct = table.labels([j])
    labels = [as_label(str(x)) for x in distinct[codes[:, 0]]]
    columns = {i: as_label(table.name(i)) for i in range(table.width) if i != j and table.name(i)}
    # Case and punctuation count only where they tell two labels apart.
    key = words.word if len({words.word(x) for x in labels}) == len(labels) else str
    found = {key(name): i for i, name in columns.items()}
    rows: dict[int, Any] = {}
    for row, label in enumerate(labels):
        if (i := found.get(key(label))) is None or i in rows:
            table.reject(row, f"the matrix has no column of its own for the row {label!r}")
        rows[i] = label
    for i in columns:
        if i not in rows and table.kinds[i] in ("whole", "real"):
            raise InputError(f"the matrix has no row for {table.describe(i)}")
    return Square(list(rows), distinct if table.is_typed else _as_ids(labels), is_aligned=True)


def _as_ids(names: list[str]) -> NDArray[Any]:
    are_ids = all(x.isdecimal() and len(x) < 19 and x == str(int(x)) for x in names)
    return np.array(names).astype(np.int64) if are_ids else np.array(names, object)


def _looks_like_distances(values: NDArray[Any]) -> bool:
    """Whether only the diagonal is 0, and the triangle inequality holds though it need not."""
    corner = values[:_TESTED_TRIANGLES, :_TESTED_TRIANGLES]
    others = corner[~np.eye(len(corner), dtype=bool)]
    if len(corner) <= _LEAST_UNLABELLED or corner.diagonal().any() or np.mean(others > 0) < 0.95:
        return False
    detours = (corner[:, :, None] + corner[None]).min(axis=1)
    return bool(others.max() > 2 * others.min() and (corner <= 1.05 * detours).all())
