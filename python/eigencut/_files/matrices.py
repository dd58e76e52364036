"""The formats that SciPy and NumPy read: Matrix Market, .npz and .npy."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eigencut._arguments import integer, real_array
from eigencut._core import formats as core
from eigencut._errors import InputError
from eigencut._files.source import parsing
from eigencut._files.table import DROP

_DIGITS = b"0123456789+- \t\n"
_REAL = _DIGITS + b".eE"
_LETTERS_OF_FIELD = {"real": _REAL, "double": _REAL} | dict.fromkeys(
    ["pattern", "integer", "unsigned-integer"], _DIGITS
)


def read_matrix_market(data: bytes) -> Any:
    """The square matrix of a Matrix Market file."""
    from scipy.io import mminfo, mmread

    n_rows, n_columns, n_entries, layout, field, symmetry = mminfo(io.BytesIO(data))
    if field not in _LETTERS_OF_FIELD or symmetry not in ("general", "symmetric"):
        raise InputError(f"a {field} {symmetry} matrix does not hold similarities")
    if n_rows != n_columns or n_rows == 0:
        raise InputError(f"an adjacency matrix must be square, but is {n_rows} by {n_columns}")
    if layout == "array":
        n_entries = n_rows**2 if symmetry == "general" else n_rows * (n_rows + 1) // 2
    core.check_claimed_vertices(n_rows, min(n_entries, len(data)))
    _check_entries(data, field, n_entries, 2 * (layout == "coordinate") + (field != "pattern"))
    try:
        matrix = sparse.coo_array(mmread(io.BytesIO(data + b"\n"), spmatrix=False))
    except OverflowError as error:
        raise InputError(str(error)) from None
    if symmetry == "symmetric" and matrix.tocsr().nnz < matrix.nnz:
        raise InputError("the matrix is stored as one triangle, but lists an entry twice")
    return matrix


def _check_entries(data: bytes, field: str, n_entries: int, n_cells: int) -> None:
    """SciPy reads "1,5" as 1, drops extra cells, and fills a short array with zeros."""
    file = io.BytesIO(data)
    next(line for line in file if line.strip() and not line.lstrip().startswith(b"%"))
    start, entries = file.tell(), file.read()
    if odd := entries.translate(None, _LETTERS_OF_FIELD[field]):
        line = data.count(b"\n", 0, start + entries.index(odd[:1])) + 1
        text = data.split(b"\n", line)[line - 1].decode()
        raise InputError(f"{text!r:.60} is not a {field} entry", place=f"line {line}")
    filled = np.frombuffer(entries, np.uint8) > ord(" ")
    n_numbers = np.count_nonzero(filled[1:] > filled[:-1]) + filled[:1].sum()
    if n_numbers != n_entries * n_cells:
        raise InputError(
            f"the header claims {n_entries} entries, but {n_numbers / n_cells:.12g} follow",
            place=f"line {len(data.rstrip().splitlines())}",
        )


def read_npz(data: bytes) -> Any:
    """The matrix of a file from scipy.sparse.save_npz."""
    with parsing("a matrix from scipy.sparse.save_npz"):
        matrix = sparse.load_npz(io.BytesIO(data))
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    core.check_claimed_vertices(max(matrix.shape), matrix.nnz)
    return matrix


def symmetric_npy(path: Path) -> NDArray[Any] | None:
    """The array of a file from numpy.save, if it is a symmetric matrix."""
    try:
        with parsing("an array from numpy.save"):
            array = np.lib.format.open_memmap(path, "r")
    except InputError:
        return None  # read_npy names the cause.
    is_square = array.ndim == 2 and len(array) == len(array.T) > 2 and array.dtype.kind in "biuf"
    return np.array(array, float) if is_square and np.allclose(array, array.T, 1e-3, 0) else None


def read_npy(data: bytes, columns: Sequence[int | str] | None, missing: str) -> NDArray[Any]:
    """The points of a file from numpy.save."""
    with parsing("an array from numpy.save"):
        points = real_array("the array", np.lib.format.read_array(io.BytesIO(data)))
    if points.ndim not in (1, 2) or points.size == 0:
        raise InputError(f"points must be the rows of a matrix, but have shape {points.shape}")
    points = points.reshape(len(points), -1)
    if columns is not None:
        width = points.shape[1]
        points = points[:, [integer("a column", j, -width, width - 1) for j in columns]]
    if (bad := ~np.isfinite(points) if missing == "refuse" else np.isinf(points)).any():
        row, column = np.argwhere(bad)[0]
        remedies = [DROP] * bool(np.isnan(points[row, column]))
        raise InputError(f"row {row}, column {column} is {points[row, column]}", *remedies)
    return np.ascontiguousarray(points, np.float32 if points.dtype == np.float32 else np.float64)
