"""Tables of points: which columns are coordinates, and which rows are complete."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import InputError, Remedy
from eigencut._files import words
from eigencut._files.cells import is_number, is_whole
from eigencut._files.footer import check_footer
from eigencut._files.header import check_first_point, is_unsettled
from eigencut._files.table import Table
from eigencut._files.vertices import DROP

# Fewer numbers than these count up by one, rise, or differ too often by chance.
_LEAST_COUNTED, _LEAST_RISING, _LEAST_DISTINCT = 5, 10, 20
_MOST_CLASSES = 30
# This century, as a spreadsheet's days, as 20240131, and as Unix seconds or milliseconds.
_TIME_RANGES = (36526, 51000), (20000101, 20400101), (1e9, 2.2e9), (1e12, 2.2e12)
_DATED = re.compile("date|time|day|when|seen|created|updated|at$")
_CHOOSE = Remedy("columns", ..., "to choose the coordinates")


class Points(NamedTuple):
    coordinates: NDArray[Any]  # NaN where a value is missing, if the options allow that.
    names: NDArray[Any] | None = None  # From the table's column of ids, if it has one.
    left_out: Sequence[str] = ()


def read_point_table(table: Table, missing: str) -> Points:
    given = table.options.columns
    chosen = (
        [j for j in table.filled if _is_coordinate(table, j)]
        if given is None
        else list(map(table.find, given))
    )
    if not chosen:
        raise InputError("no column holds coordinates, so there are no points", _CHOOSE)
    values = table.numbers(chosen, _CHOOSE)
    others = [j for j in table.filled if j not in chosen]
    labels = [table.labels([j]) for j in others if table.kinds[j] == "text" or _is_id(table, j)]
    if is_unsettled(table):
        _check_commas_separate(table)
        check_first_point(table, chosen, values)
    check_footer(table, [names[codes[:, 0]] for codes, names in labels], values)
    if missing == "refuse":
        table.reject_cells(np.isnan(values), chosen, "is missing", DROP)
    for at, j in enumerate(chosen if given is None and len(chosen) > 1 else []):
        if doubt := _doubt_about(table, chosen, at, values):
            raise InputError(f"{table.describe(j)} {doubt}", _CHOOSE)
    distinct = (names for _, names in labels if len(names) == len(values))
    return Points(values, next(distinct, None), [table.describe(j) for j in others])


def _is_id(table: Table, j: int) -> bool:
    return table.header is not None and words.is_id(table.name(j))


def _is_coordinate(table: Table, j: int) -> bool:
    if table.kinds[j] == "text":
        # Among measurements, text such as "<LOD" is a broken cell however often it comes.
        has_fractions = any(is_number(x) and not is_whole(x) for x in table.sampled(j))
        return has_fractions and not table.is_annotation(j) and not table.is_typed
    if table.is_annotation(j) and table.kinds[j] == "real":
        raise InputError(f"{table.describe(j)} is named as a label but has fractions", _CHOOSE)
    return not table.is_annotation(j)


def _check_commas_separate(table: Table) -> None:
    """One name above "1,5" is the title of two columns, or the header of one."""
    is_titled = re.search(r"^\w[^,\n]*\n\Z", table.comments, re.MULTILINE)
    if (
        is_titled
        and table.kinds == ["whole"] * 2
        and table.delimiter == ","
        and not table.options.delimiter
    ):
        table.reject(
            0,
            "this could be two numbers, or one with a decimal comma",
            Remedy("delimiter", ",", "for two"),
            Remedy("delimiter", ";", "for one"),
        )


def _doubt_about(table: Table, chosen: list[int], at: int, points: NDArray[Any]) -> str | None:
    """Why a column of whole numbers might identify or classify the points, and not measure them."""
    j = chosen[at]
    name = words.word(table.name(j))
    is_axis = name in ("x", "y", "z") and "x" in map(words.word, table.header or [])
    could_identify = bool(words.COULD_IDENTIFY.fullmatch(name))
    is_outer = at in (0, len(chosen) - 1)
    if is_axis or (len(chosen) > _MOST_CLASSES and not is_outer and not could_identify):
        return None
    values = points[np.isfinite(points[:, at]), at]
    if table.kinds[j] != "whole":
        is_dated = _DATED.search(name) and _are_dates(values)
        return "looks like timestamps" if is_dated else None
    n, steps, distinct = len(values), np.diff(values), np.unique(values)
    if (n >= _LEAST_COUNTED and (steps == 1).all()) or (n >= _LEAST_RISING and (steps > 0).all()):
        return "counts the rows, as an id would"
    if _are_dates(values):
        return "looks like timestamps"
    stands_out = all(table.kinds[i] == "real" for i in chosen if i != j)
    is_serial = n >= _LEAST_DISTINCT and (
        (at == 0 and not name and stands_out) or distinct[0] > max(1e4, distinct[-1] / 2)
    )
    if len(distinct) == n and (could_identify or is_serial):
        return "could hold ids"
    # The rows of a class often come together. Other columns of codes show that codes are data.
    is_grouped = np.count_nonzero(steps) < len(distinct)
    has_peers = any(_are_codes(points[:1000, i]) for i in range(min(len(chosen), 100)) if i != at)
    if _are_codes(values) and (
        could_identify or (is_outer and (is_grouped or stands_out or not (name or has_peers)))
    ):
        return "could hold classes"
    return None


def _are_dates(values: NDArray[Any]) -> bool:
    return any(((first <= values) & (values <= last)).all() for first, last in _TIME_RANGES)


def _are_codes(values: NDArray[Any]) -> bool:
    """Whether these are a few whole numbers from about 0, each of which comes several times."""
    codes = np.unique(values[np.isfinite(values)])
    is_few = 1 < len(codes) <= min(_MOST_CLASSES, len(values) / 5)
    return is_few and not (codes % 1).any() and -1 <= codes[0] <= 2 and codes[-1] <= len(codes) + 2
