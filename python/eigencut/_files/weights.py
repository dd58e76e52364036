"""Which column of an edge list holds the weights, and whether they are similarities."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import InputError, Remedy
from eigencut._files import words
from eigencut._files.cells import is_text
from eigencut._files.options import Column
from eigencut._files.table import DROP, Table

_NOT_WEIGHTS = words.TIMES | {"t", "key", "start", "end"}
# Years, dates written as 20240131, and Unix times from 1973 on, in seconds up to nanoseconds.
_TIME_RANGES = ((1800, 2100), (18000101, 21001231), (1e8, 1e19))
# Enough values to show what a column mostly holds, and that it does not rise by chance.
_SAMPLE_SIZE, _LEAST_RISES = 1000, 8
IGNORE = Remedy("weight", None, "to ignore it")
INVERT = Remedy("weight", "inverse", "for 1 / distance")


def find_weights(table: Table, ends: Sequence[int], is_konect: bool) -> int | None:
    weight, given = table.options.weight, table.options.columns or ()
    if weight is None:
        return None
    if weight not in ("auto", "inverse") or len(given) == 3:
        column = table.find(given[2] if weight in ("auto", "inverse") else weight)
        if column in ends:
            raise InputError(f"{table.describe(column)} holds vertices; positions count from 0")
        return column
    others = [j for j in table.filled if j not in ends]
    cells = (x for j in others for x in table.sampled(j))
    if not table.header and any(x.startswith(("{'", '{"')) for x in cells):
        cause = "the edges have dictionaries of attributes, which networkx.read_edgelist reads"
        raise InputError(cause, IGNORE._replace(purpose="to ignore them and any weights in them"))
    names = {j: words.word(table.name(j)) for j in others}
    named = [j for known in words.WEIGHTS for j in others if names[j] == known]
    distances = [j for j in others if words.is_distance(names[j])]
    numeric = [
        j
        for j in others
        if table.kinds[j] != "text" and not table.is_annotation(j) and names[j] not in _NOT_WEIGHTS
    ]
    tested = [j for j in numeric if table.kinds[j] != "broken" and not (named or distances)]
    times = [j for j in tested if look_like_times(table.numbers([j], IGNORE).ravel())]
    # Before the ends, such a column numbers or times the rows.
    numeric = [j for j in numeric if j not in times or j > min(ends, default=-1)]
    if weight == "inverse":
        if len(found := distances or named[:1] or numeric) != 1:
            remedy = Remedy("columns", ..., "for the two ends and then the distances")
            raise InputError(f"{len(found) or 'no'} columns could hold distances", remedy)
        return found[0]
    if named or (is_konect and others):
        return table.find(table.name(named[0])) if named else others[0]
    if not numeric:
        return None
    if distances:
        cause = f"{table.describe(distances[0])} holds distances, but weights are similarities"
        raise InputError(cause, INVERT, IGNORE)
    j = min(numeric, key=times.__contains__)
    # On the command line, a name that is a number would be taken as a position.
    inverse, as_they_are = choose_for_distances(table.name(j) if is_text(table.name(j)) else j)
    if j in times:
        raise InputError(f"{table.describe(j)} looks like timestamps", IGNORE, as_they_are)
    if table.header is None and others == [j] and j > max(ends):
        return j
    cause = f"{' or '.join(map(table.describe, numeric[:3]))} could hold weights"
    raise InputError(cause, as_they_are, *[inverse] * (len(numeric) == 1), IGNORE)


def read_weights(table: Table, column: int, sides: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """A column as similarities, with NaN for those that are missing."""
    values = table.numbers([column])
    table.reject_cells(values < 0, [column], "is negative, but weights are similarities")
    if table.options.missing == "refuse":
        cause = "is not a finite number, so the weight is missing"
        table.reject_cells(np.isnan(values), [column], cause, DROP)
    if table.options.weight != "inverse":
        return values.ravel()
    table.reject_cells((values.ravel() == 0) & (sides[0] != sides[1]), [column], "has no inverse")
    return inverted(values.ravel())


def inverted(distances: NDArray[Any]) -> NDArray[Any]:
    """Similarities, in which 0 still means no edge."""
    with np.errstate(over="ignore"):
        return np.divide(1, distances, np.zeros(distances.shape), where=distances != 0)  # type: ignore[no-any-return]


def choose_for_distances(column: Column) -> tuple[Remedy, Remedy]:
    return (
        Remedy("weight", "inverse", "if it holds distances"),
        Remedy("weight", column, "if it holds similarities"),
    )


def look_like_times(values: NDArray[Any]) -> bool:
    """Whether most are dates (an unknown one is often 0), or whole numbers that never fall."""
    sample = values[:: len(values) // _SAMPLE_SIZE + 1]
    sample = sample[np.isfinite(sample)]
    steps = np.diff(sample)
    if (steps >= 0).all() and (steps > 0).sum() >= _LEAST_RISES and not (sample % 1).any():
        return True
    return any(
        2 * np.sum((first <= sample) & (sample <= last)) > len(sample)
        for first, last in _TIME_RANGES
    )
