"""From two columns of ids or names to the positions of vertices."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import InputWarning, Remedy
from eigencut._files.cells import MISSING, Notation, is_number
from eigencut._files.table import DROP, Table
from eigencut._inputs import is_missing, name_array

Numbered: TypeAlias = tuple[list[NDArray[Any]], NDArray[Any]]
_ID = re.compile(r"0|-?[1-9]\d*")
# A spreadsheet saves an id of 12 digits or more as 1.23457E+11, which merges vertices.
_ROUNDED = re.compile(r"-?\d([.,]\d{1,9})?[eE]\+(1[1-9]|[2-9]\d)")
_AS_NAMES = Remedy("names", True, "if vertices have such names")


class Ends(NamedTuple):
    sides: list[NDArray[Any]]  # The sources and the targets: ids, or positions in `names`.
    names: NDArray[Any] | None = None
    lacking: NDArray[np.bool_] | None = None  # The rows that lack an end.


def read_ends(table: Table, ends: Sequence[int]) -> Ends:
    as_names = table.options.names
    ids = [x for j in ends if not as_names and (x := table.ids(j)) is not None]
    if len(ids) == 2:
        return Ends(ids)
    codes, names = table.labels(ends)
    is_absent: Any = is_missing if table.is_typed else ({""} if as_names else MISSING).__contains__
    absent = np.fromiter(map(is_absent, names), bool, len(names))
    lacking = absent[codes].any(axis=1) if absent.any() else None
    if lacking is not None and table.options.missing == "refuse":
        row, at = divmod(int(absent[codes].argmax()), 2)
        cause = f"the vertex in {table.describe(ends[at])} is missing"
        if not table.is_typed and (cell := names[codes[row, at]]):
            table.reject(row, f"{cell!r} says that {cause}", DROP, _AS_NAMES)
        table.reject(row, cause, DROP)
    numeric = [table.kinds[j] in ("whole", "real") for j in ends]
    if as_names:
        names = name_array(list(map(str, names)))
    elif any(numeric):
        cells = list(map(str, np.where(absent, 0, names)))
        _check_numbers(table, ends, codes, cells, not all(numeric))
        if all(numeric) and (whole := _as_ids(cells, table.notation)) is not None:
            return Ends(list(whole[codes.T]), None, lacking)
    if not as_names and not table.is_typed:
        _check_names(table, ends, codes, np.where(absent, "", names))
    return Ends(list(codes.T), names, lacking)


def _check_numbers(
    table: Table, ends: Sequence[int], codes: NDArray[Any], cells: list[str], has_text: bool
) -> None:
    """Refuse ids that are broken, or that are coordinates or weights."""
    odd = {i: x for i, x in enumerate(cells) if not x.isdecimal() and not x.startswith("0x")}
    rounded = [i for i, x in odd.items() if _ROUNDED.fullmatch(x)]
    table.reject_cells(np.isin(codes, rounded), ends, "has lost digits; save the ids in full")
    numbers = {i: x for i, x in odd.items() if is_number(x) or not has_text}
    broken = [i for i, x in numbers.items() if not table.notation.value(x).is_integer()]
    cause = "is not a whole number"
    if "real" in table.kinds[:2]:
        cause += " (points need read_points, or the cluster command)"
    table.reject_cells(np.isin(codes, broken), ends, cause, _AS_NAMES)


def _as_ids(cells: list[str], notation: Notation) -> NDArray[np.int64] | None:
    """Whole numbers as integers, unless that would lose something. 007 is not 7."""
    ids = []
    for cell in cells:
        if _ID.fullmatch(cell):
            ids.append(int(cell))
        elif re.match(r"-?0[\dx]", cell) or abs(value := notation.value(cell)) >= 2**53:
            return None
        else:
            ids.append(int(value))
    return np.array(ids, np.int64) if max(map(abs, ids)) < 2**63 else None


def _check_names(
    table: Table, ends: Sequence[int], codes: NDArray[Any], names: NDArray[Any]
) -> None:
    """Refuse text that is more likely a comment or a second header."""
    joined = "\0".join(names)
    if joined.startswith(("#", "%")) or "\0#" in joined or "\0%" in joined:
        marked = np.array([x.startswith(("#", "%")) for x in names])[codes]
        if ends[0] == 0 and not marked[:, 1].any():
            cause = "this could be a comment or an edge, as no space follows its mark"
            table.reject(int(marked[:, 0].argmax()), cause, _AS_NAMES)
    if table.header:
        is_source, is_target = (names == table.name(j) for j in ends)
        if is_source.any() and (repeats := is_source[codes[:, 0]] & is_target[codes[:, 1]]).any():
            table.reject(int(repeats.argmax()), "this repeats the header", _AS_NAMES)
    _warn_of_twins(names, joined, codes)


def _warn_of_twins(names: NDArray[Any], joined: str, codes: NDArray[Any]) -> None:
    """A name that appears once, and is another but for its case, width or final stop."""
    keys = unicodedata.normalize("NFKC", joined).casefold().replace(".\0", "\0")
    keys = keys.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("\N{EN DASH}", "-")
    folded = keys.removesuffix(".").split("\0")
    if keys == joined or len(set(folded)) == len(folded):
        return
    counts = np.bincount(codes.ravel())
    seen: dict[str, int] = {}
    for i, key in enumerate(folded):
        if (j := seen.setdefault(key, i)) != i and len(key) > 1 and min(counts[[i, j]]) == 1:
            cause = f"{names[j]!r} and {names[i]!r} are two vertices, but may be one"
            remedy = Remedy("names", True, "if they do differ")
            return warnings.warn(InputWarning(cause, remedy), stacklevel=7)


def one_side(sides: list[NDArray[Any]], names: NDArray[Any] | None) -> Numbered:
    """The positions of the ends, and the names of the vertices."""
    positions, ids = _rank(sides)
    return positions, ids if names is None else names[ids]


def two_sides(sides: list[NDArray[Any]], names: NDArray[Any] | None, titles: list[str]) -> Numbered:
    ((sources,), left), ((targets,), right) = (one_side([side], names) for side in sides)
    both = [f"{titles[0]} {x}" for x in left] + [f"{titles[1]} {x}" for x in right]
    return [sources, targets + len(left)], name_array(both)


def _rank(sides: Sequence[NDArray[Any]]) -> Numbered:
    """Each id's position among the distinct ids, and those in ascending order."""
    least, most = min(int(x.min()) for x in sides), max(int(x.max()) for x in sides)
    if most - least >= 2 * len(sides[0]):  # A slot for each id would take more room than the edges.
        ids, positions = np.unique(np.concatenate(sides).astype(np.int64), return_inverse=True)
        return np.split(positions, len(sides)), ids
    sides = [
        x if least == 0 else np.subtract(x, least, dtype=np.promote_types(x.dtype, np.int32))
        for x in sides
    ]
    present = np.zeros(most - least + 1, bool)
    for side in sides:
        present[side] = True
        if present.all():
            return list(sides), np.arange(least, most + 1)
    ranks = np.cumsum(present, dtype=np.int32) - 1
    return [ranks[x] for x in sides], np.flatnonzero(present) + least
