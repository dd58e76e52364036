"""The formats that SciPy and NumPy read: Matrix Market, .npz and .npy."""

from __future__ import annotations

import io
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eigencut._arguments import integer, real_array
from eigencut._core import formats as core
from eigencut._files.source import line_at

_REAL = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_VALUE_OF_FIELD = {"pattern": [], "integer": [rb"[-+]?\d+"], "real": [_REAL], "double": [_REAL]}
_HEADER = re.compile(rb"(?:[ \t]*(?:%.*)?\n)*.*")


def read_matrix_market(data: bytes, weighted: bool) -> Any:
    """The square matrix of a Matrix Market file."""
    from scipy.io import mminfo, mmread

    n_rows, n_columns, n_entries, layout, field, symmetry = mminfo(io.BytesIO(data))
    if field not in _VALUE_OF_FIELD or symmetry not in ("general", "symmetric"):
        raise ValueError(f"a {field} {symmetry} matrix does not hold similarities")
    if n_rows != n_columns or n_rows == 0:
        raise ValueError(f"an adjacency matrix must be square, but is {n_rows} by {n_columns}")
    if layout == "array":
        n_entries = n_rows**2 if symmetry == "general" else n_rows * (n_rows + 1) // 2
    core.check_claimed_vertices(n_rows, min(n_entries, len(data)))
    cells = [rb"\d+", rb"\d+"] * (layout == "coordinate") + _VALUE_OF_FIELD[field]
    _check_entries(data, cells, n_entries)
    try:
        matrix = sparse.coo_array(mmread(io.BytesIO(data), spmatrix=False))
    except OverflowError as error:
        raise ValueError(error) from None
    if symmetry == "symmetric" and matrix.tocsr().nnz < matrix.nnz:
        raise ValueError("the matrix is stored as one triangle, but lists an entry twice")
    if weighted and matrix.nnz and matrix.data.min() < 0:
        at = np.argmax(matrix.data < 0)
        raise ValueError(
            f"the entry at row {matrix.row[at] + 1}, column {matrix.col[at] + 1} is negative, but "
            "weights are similarities; to keep only the pattern, pass weight=None"
        )
    return matrix


def _check_entries(data: bytes, cells: Sequence[bytes], n_entries: int) -> None:
    """SciPy reads "1,5" as 1, drops extra cells, and fills a short array with zeros."""
    header = _HEADER.match(data)
    start = header.end() if header else 0
    entry = rb"[ \t]+".join(cells)
    n_blank = 0
    for odd in re.compile(rb"\n(?![ \t]*%s[ \t]*\n)(.*)(?=\n)" % entry).finditer(data, start):
        if odd[1].strip():
            line, text = line_at(data, odd.start(1)), odd[1].decode()
            raise ValueError(
                f"line {line}: {text!r:.60} is not an entry as the header describes it"
            )
        n_blank += 1
    n_lines = data.count(b"\n", start) - 1 - n_blank
    if n_lines != n_entries:
        line = line_at(data, len(data) - 1)
        raise ValueError(
            f"line {line}: the header claims {n_entries} entries, but {n_lines} follow"
        )


def read_npz(data: bytes) -> Any:
    """The matrix of a file from scipy.sparse.save_npz."""
    with _reading("a matrix from scipy.sparse.save_npz"):
        matrix = sparse.load_npz(io.BytesIO(data))
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    core.check_claimed_vertices(max(matrix.shape), matrix.nnz)
    return matrix


def read_npy(data: bytes, columns: Sequence[int | str] | None) -> NDArray[Any]:
    """The points of a file from numpy.save."""
    with _reading("an array from numpy.save"):
        points = real_array("the array", np.lib.format.read_array(io.BytesIO(data)))
    if points.ndim not in (1, 2) or points.size == 0:
        raise ValueError(f"points must be the rows of a matrix, but have shape {points.shape}")
    points = points.reshape(len(points), -1)
    if columns is not None:
        width = points.shape[1]
        points = points[:, [integer("a column", j, -width, width - 1) for j in columns]]
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        raise ValueError(f"row {row}, column {column} is {points[row, column]}")
    return np.ascontiguousarray(points, np.float32 if points.dtype == np.float32 else np.float64)


@contextmanager
def _reading(expected: str) -> Iterator[None]:
    try:
        yield
    except (
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        MemoryError,
        BadZipFile,
        zlib.error,
    ) as error:
        raise ValueError(f"the file is broken, or is not {expected}: {error}") from None
