"""Rows at the end of a table that sum up the others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import Remedy
from eigencut._files import words
from eigencut._files.table import Table

# pandas' describe() adds eight rows.
_LONGEST = 10
# The chance that we accept of taking a point for the mean of the others.
_COINCIDENCE = 1e-6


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
            # Without the footer, the subtotals would pass unseen.
            if (inner := np.flatnonzero(["total" in str(x).lower() for x in names[:row]])).size:
                table.reject(int(inner[0]), "this looks like a subtotal; remove such rows")
    if found:
        table.reject(
            min(found),
            "this looks like a row of totals or means",
            Remedy(
                "footer", n - min(found) + (table.options.footer or 0), "to leave out all from here"
            ),
            Remedy("footer", 0, "if it is data"),
        )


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
