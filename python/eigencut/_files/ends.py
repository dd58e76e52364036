"""Which two columns of an edge list are the ends, and whether they share their vertices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import InputError, Remedy
from eigencut._files import words
from eigencut._files.cells import is_date
from eigencut._files.table import Table
from eigencut._files.weights import look_like_times

# In fewer rows, columns overlap or count upwards too often by chance. More cost time, and add nothing.
_LEAST_ROWS, _MOST_ROWS = 5, 1 << 20
_CHOOSE = Remedy("columns", ..., "for the two ends")


def find_ends(table: Table, is_konect: bool) -> tuple[int, int]:
    if (given := table.options.columns) is not None:
        ends = [table.find(column) for column in given]
        if len(ends) not in (2, 3) or len(set(ends)) < len(ends):
            raise InputError(
                f"columns must be two different ends and any weights, but is {given!r}"
            )
        return ends[0], ends[1]
    header = table.header or []
    if named := words.source_and_target(header):
        return named
    filled = table.filled
    if len(filled) < 2:
        remedy = Remedy("delimiter", ..., "if some other character separates them")
        raise InputError("an edge list needs two columns, but the table has one", remedy)
    if is_konect or not header:
        first, second = filled[:2]
    else:
        # An edge's own number, time or weight may come first.
        is_other = [words.word(x) in (*words.ROW_IDS, *words.WEIGHTS, *words.TIMES) for x in header]
        rest = [j for j in filled if not is_other[j] and not words.is_distance(header[j])]
        likely = words.likely_ends(header)
        if likely and sorted(likely) == rest[:2]:
            return likely
        if (
            len(filled) > 2
            and (likely or rest[:2] != filled[:2])
            or len(rest) < 2 < len(filled) + is_other[filled[1]]
        ):
            cause = f"none of {', '.join(map(repr, header)):.200} is named as a source and a target"
            raise InputError(cause, _CHOOSE)
        first, second = filled[:2]
    if len(filled) > 2 and not is_konect:
        _check_guess(table, first, second, filled[2:])
    return first, second


def _check_guess(table: Table, first: int, second: int, others: Sequence[int]) -> None:
    """The ends of edges overlap, so refuse the first two columns if another pair fits as well."""
    kinds, third = table.kinds, others[0]
    ids = [table.ids(j) if kinds[third] == "whole" else None for j in (first, second, third)]
    if all(x is not None for x in ids):
        a, b, c = (np.unique(x[:: len(x) // _MOST_ROWS + 1]) for x in ids if x is not None)
        guessed, rival = _overlap(a, b), _overlap(b, c)
        n = len(table) if len(table) < _MOST_ROWS else len(table) // (len(table) // _MOST_ROWS + 1)
        # A row's own number never repeats. In a path or a tree, neither does an end.
        is_key, counts = len(a) >= n, a[0] in (0, 1) and a[-1] - a[0] < 1.5 * len(table)
        if is_key and counts:
            is_doubtful = len(others) > 1 or guessed < 0.5 or rival > 0.8 * guessed
        else:
            is_doubtful = rival > max(2 * guessed, 0.05 if is_key else 0.4)
        if is_doubtful and len(table) >= _LEAST_ROWS:
            raise InputError(
                f"{table.describe(first)} could number or time the rows",
                Remedy("columns", (second, third), "if it does"),
                Remedy("columns", (first, second), "if it holds vertices"),
            )
    leading = table.ids(first)
    is_time = is_date(table.sample[0][first]) or (
        leading is not None and look_like_times(leading[:1])
    )
    has_rivals = any(
        kinds[j] == "text" and not any(is_date(x) or x.startswith("{") for x in table.sampled(j))
        for j in others
    )
    is_odd_one = (
        kinds[second] == kinds[third] != kinds[first]
        or kinds[first] == kinds[third] != kinds[second]
    )
    if is_time or has_rivals or is_odd_one:
        codes = table.labels([first, second])[0]
        if not np.isin(codes[:, 1], codes[:, 0]).any():
            cause = f"{table.describe(first)} and {table.describe(second)} have no vertex in common"
            raise InputError(cause, _CHOOSE)


def _overlap(first: NDArray[Any], second: NDArray[Any]) -> float:
    shared = len(np.intersect1d(first, second, assume_unique=True))
    return shared / (len(first) + len(second) - shared)


def has_two_sides(table: Table, ends: Sequence[int], ids: Sequence[NDArray[Any]]) -> bool:
    """Whether the same number means one vertex in the first column and another in the second."""
    one, other = (words.stem(table.name(j)) for j in ends)
    is_alike = one in other or other in one or words.ROLE.search(one) or words.ROLE.search(other)
    if is_alike or (words.likely_ends([one, other]) and not {one, other} <= words.KINDS):
        return False
    if not np.isin(ids[1], ids[0]).any():
        return False
    if {one, other} <= words.KINDS:
        return True
    # Few networks have loops, but two sides that are numbered alike have them by chance.
    are_ids = all(words.word(table.name(j)).endswith("id") for j in ends)
    if are_ids or {one, other} & words.KINDS or (ids[0] == ids[1]).any():
        raise InputError(
            f"{' and '.join(map(table.describe, ends))} could number two kinds of vertex",
            Remedy("bipartite", True, "if they do"),
            Remedy("bipartite", False, "if the same number is the same vertex"),
        )
    return False
