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
from eigencut._files.table import DROP, Table

# Fewer numbers than these count up by one, rise, or differ too often by chance.
_LEAST_COUNTED, _LEAST_RISING, _LEAST_DISTINCT = 5, 10, 20
_MOST_CLASSES = 30
_AXES = ("x", "y", "z"), ("X", "Y", "Z")
# Two columns are alike if their sorted values differ by this share of a standard deviation.
_ALIKE, _COMPARED_ROWS, _LEAST_TWINS = 0.3, 1000, 3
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
    labels = [
        table.labels([j])
        for j in others
        if table.kinds[j] == "text" or (table.header and words.is_id(table.name(j)))
    ]
    if is_unsettled(table):
        check_first_point(table, chosen, values)
    check_footer(table, [names[codes[:, 0]] for codes, names in labels], values)
    if missing == "refuse":
        table.reject_cells(np.isnan(values), chosen, "is missing", DROP)
    for at, j in enumerate(chosen if given is None and len(chosen) > 1 else []):
        if doubt := _doubt_about(table, chosen, at, values):
            raise InputError(f"{table.describe(j)} {doubt}", _CHOOSE)
    distinct = (names for _, names in labels if len(names) == len(values))
    return Points(values, next(distinct, None), [table.describe(j) for j in others])


def _is_coordinate(table: Table, j: int) -> bool:
    if table.kinds[j] == "text":
        # Among measurements, text such as "<LOD" is a broken cell however often it comes.
        has_fractions = any(is_number(x) and not is_whole(x) for x in table.sampled(j))
        return has_fractions and not table.is_annotation(j) and not table.is_typed
    if table.is_annotation(j) and table.kinds[j] == "real":
        raise InputError(f"{table.describe(j)} is named as a label but has fractions", _CHOOSE)
    return not table.is_annotation(j)


def _doubt_about(table: Table, chosen: list[int], at: int, points: NDArray[Any]) -> str | None:
    """Why a column might identify, date or classify the points, and not measure them."""
    j = chosen[at]
    name, is_whole = words.word(table.name(j)), table.kinds[j] == "whole"
    could_identify = bool(words.COULD_IDENTIFY.fullmatch(name))
    is_outer = at in (0, len(chosen) - 1)
    is_one_of_many = len(chosen) > _MOST_CLASSES and not (is_outer or could_identify)
    # An X without a Y is what R calls the row numbers of a table that it has read back.
    is_axis = any(
        table.name(j) in axes and {*axes[:2]} <= {*(table.header or ())} for axes in _AXES
    )
    if is_one_of_many or is_axis or not (is_whole or _DATED.search(name)):
        return None
    values = points[np.isfinite(points[:, at]), at]
    n, steps, distinct = len(values), np.diff(values), np.unique(values)
    if n and any(first <= distinct[0] and distinct[-1] <= last for first, last in _TIME_RANGES):
        return "looks like timestamps"
    if not is_whole or len(distinct) < 2:
        return None
    if (n >= _LEAST_COUNTED and (steps == 1).all()) or (n >= _LEAST_RISING and (steps > 0).all()):
        return "counts the rows, as an id would"
    stands_out = all(table.kinds[i] == "real" for i in chosen if i != j)
    # Serial numbers come first, or are large and alike.
    is_serial = (at == 0 and not name) or distinct[0] > max(1e4, distinct[-1] / 2)
    if len(distinct) == n:
        is_id = could_identify or (stands_out and is_serial and n >= _LEAST_DISTINCT)
        return "could hold ids" if is_id else None
    # Classes are few, and are mostly numbered from about 0. Their rows often come together.
    # Where the next column has the same values, these are answers on a scale, or a grid.
    beside = points[:, at - 1 if at else 1]
    if len(distinct) > min(_MOST_CLASSES, n / 5) or np.array_equal(distinct, np.unique(beside)):
        return None
    are_codes = -1 <= distinct[0] <= 2 and distinct[-1] <= len(distinct) + 2
    is_grouped = np.count_nonzero(steps) < len(distinct)
    is_placed = is_grouped or (is_outer and (stands_out or not (name or _has_twins(points, at))))
    is_class = could_identify or (are_codes and is_placed) or (is_grouped and stands_out)
    return "could hold classes" if is_class else None


def _has_twins(points: NDArray[Any], at: int) -> bool:
    """Whether several other columns are distributed as this one is, as among counts or pixels."""
    ranked = np.sort(np.nan_to_num(points[:: len(points) // _COMPARED_ROWS + 1]), axis=0)
    own, others = ranked[:, [at]], np.delete(ranked, at, axis=1)
    is_alike = abs(others - own).mean(axis=0) < _ALIKE * own.std()
    # Any two columns of yes and no are much alike, so those prove nothing.
    return bool(np.ptp(own) > 1 and (is_alike & ~(others % 1).any(axis=0)).sum() >= _LEAST_TWINS)
