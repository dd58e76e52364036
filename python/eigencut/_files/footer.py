"""Rows at the end of a table that sum up the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import Remedy
from eigencut._files import words
from eigencut._files.header import counts_graph
from eigencut._files.table import Table

# pandas' describe() adds eight rows.
_LONGEST = 10
# The chance that we accept of taking a point for the mean of the others.
_COINCIDENCE = 1e-6
_TOTAL = re.compile(r"^(Sub-?total\b.*|(.* )?Totals?|TOTALS?):?$", re.MULTILINE)
_NO_FOOTER = Remedy("footer", 0, "if it is data")


def check_footer(table: Table, labels: Sequence[NDArray[Any]], values: NDArray[Any]) -> None:
    """Refuse last rows that are labelled as totals or statistics, or hold sums or means.

    Each of `labels` has a name for each row, and `values` has the rows' numbers.
    """
    if table.options.footer == 0:
        return
    n = len(values)
    last = range(max(2, n - _LONGEST), n)
    found = [row for row in last if row > 4 and _sums_up(values[:row], values[row])]
    for names in labels:
        row = n
        while row > last.start and words.STATISTIC.fullmatch(_first_word(names[row - 1])):
            row -= 1
        if any(words.SUMMARY.fullmatch(_first_word(x)) for x in names[row:]):
            found.append(row)
        # Totals elsewhere would pass unseen, once the footer is left out.
        inner = list(map(str, names[:row]))
        if _TOTAL.search("\n".join(inner)):
            row = next(i for i, name in enumerate(inner) if _TOTAL.search(name))
            table.reject(row, "this looks like a row of totals; remove it", _NO_FOOTER)
    if found:
        _reject(table, min(found), "this looks like a row of totals or means")
    if n > _LONGEST and values[-1, :1].tolist() == [n - 1] and values[:-1, 0].max() < n / 2:
        _reject(table, n - 1, "this could count the rows")


def check_last_edge(
    table: Table,
    sides: list[NDArray[Any]],
    names: NDArray[Any] | None,
    weights: NDArray[Any] | None,
) -> None:
    n, last, others = len(table), [side[-1] for side in sides], [side[:-1] for side in sides]
    if n < 3 or table.options.footer == 0:
        return
    if names is None:
        if counts_graph(list(map(str, last)), others) and max(last) > min(last) + 1:
            _reject(table, n - 1, "this could count the vertices and edges")
    # Names come in order of appearance, so a footer's are beyond all the others.
    elif min(last) > max(side.max() for side in others):
        values = np.empty((n, 0)) if weights is None else weights[:, None]
        check_footer(table, [names[side] for side in sides], values)
        if any(map(str.isdecimal, names[last])) and sum(map(str.isdecimal, names)) <= 2:
            _reject(table, n - 1, "this could be a footer")


def _reject(table: Table, row: int, cause: str) -> None:
    n_rows = len(table) - row + (table.options.footer or 0)
    table.reject(row, cause, Remedy("footer", n_rows, "to leave out all from here"), _NO_FOOTER)


def _first_word(name: object) -> str:
    return words.word(str(name).strip().partition(" ")[0].replace("Grand", "total"))


def _sums_up(above: NDArray[Any], row: NDArray[Any]) -> bool:
    """Whether a row holds the sums or the means of those above, as rounded, and not by chance."""
    # The first column rules out most rows cheaply.
    for columns in slice(1), slice(None):
        cells, claimed = above[:, columns], row[columns]
        sums, counts = np.nansum(cells, axis=0), np.maximum(1, np.isfinite(cells).sum(axis=0))
        digits = [len(np.format_float_positional(x).partition(".")[2]) for x in claimed]
        error = np.maximum(0.51 * 10.0 ** -np.array(digits), 1e-9 * abs(claimed))
        is_sum, is_mean = ((abs(x - claimed) <= error).all() for x in (sums, sums / counts))
        if not (is_sum or is_mean):
            return False
    spread = np.fmax.reduce(above) - np.fmin.reduce(above)
    is_beyond = (claimed > 2 * np.fmax.reduce(abs(above))).any()
    with np.errstate(divide="ignore"):
        chance = np.prod(np.minimum(1, 4 * error / spread))
    return bool((is_sum and is_beyond) or chance < _COINCIDENCE)
