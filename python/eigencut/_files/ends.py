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

# In fewer rows, columns overlap too often by chance. More rows only cost time.
_LEAST_ROWS, _MOST_ROWS = 5, 1 << 20
_CHOOSE = Remedy("columns", ..., "for the two ends, if the rows are edges")


def find_ends(table: Table, is_konect: bool) -> tuple[int, int]:
    header = table.header or []
    about_edges = {*words.WEIGHTS, *words.TIMES} & set(map(words.word, header[2:]))
    is_meant = words.source_and_target(header) or words.likely_ends(header) or about_edges
    if not (table.has_header_row or is_meant or table.options.asks_for(header)):
        table.header, header = None, []  # The comment has as many words as columns by chance.
    if (given := table.options.columns) is not None:
        ends = [table.find(column) for column in given]
        if len(ends) not in (2, 3) or len(set(ends)) < len(ends):
            raise InputError(
                f"columns must be two different ends and any weights, but is {given!r}"
            )
        return ends[0], ends[1]
    if named := words.source_and_target(header):
        return named
    filled = table.filled
    if len(filled) < 2:
        remedy = Remedy("delimiter", ..., "if some other character separates them")
        raise InputError("an edge list needs two columns, but the table has one", remedy)
    first, second = filled[:2]
    if header and not is_konect:
        # An edge's own number, time or weight may come first.
        others = (*words.WEIGHTS, *words.TIMES, *(words.ROW_IDS if len(filled) > 2 else ()))
        rest = [j for j in filled if words.word(header[j]) not in others]
        rest = [j for j in rest if not words.is_distance(header[j])]
        if (likely := words.likely_ends(header)) and sorted(likely) in (rest[:2], rest[-2:]):
            return likely
        is_pair = len(rest) == 2 < len(filled) and rest != [first, second]
        if is_pair and ((not header[first] and rest == filled[1:]) or _meet(table, rest)):
            return rest[0], rest[1]
        if likely or rest[:2] != [first, second]:
            cause = f"none of {', '.join(map(repr, header)):.200} is named as a source and a target"
            raise InputError(cause, _CHOOSE)
    if len(filled) > 2 and not is_konect:
        _check_first_is_an_end(table, first, second, filled[2:])
        _check_ends_meet(table, first, second, filled[2:])
    return first, second


def _check_first_is_an_end(table: Table, first: int, second: int, others: Sequence[int]) -> None:
    """The two ends share most vertices, so doubt the first pair of ids if the next fits as well."""
    stride = len(table) // _MOST_ROWS + 1
    ids = [x[::stride] for j in (others[0], first, second) if (x := table.ids(j)) is not None]
    if len(ids) < 3 or len(table) < _LEAST_ROWS:
        return
    if np.mean(ids[2] - ids[1] == 1) > 0.7 > np.mean(ids[0] - ids[2] == 1) and len(others) == 1:
        return  # A weighted path.
    c, a, b = map(np.unique, ids)
    guessed, rival = _overlap(a, b), _overlap(b, c)
    # A row's own number never repeats, but in a path or a tree neither does an end.
    is_key = len(a) == len(ids[1])
    if is_key and a[0] in (0, 1) and a[-1] < 1.5 * len(table):
        is_doubtful = len(others) > 1 or guessed < 0.5 or rival > 0.8 * guessed
    else:
        is_doubtful = rival > max(2 * guessed, 0.05 if is_key else 0.4)
    if is_doubtful:
        raise InputError(
            f"{table.describe(first)} could number or time the rows",
            Remedy("columns", (second, others[0]), "if it does"),
            Remedy("columns", (first, second), "if it holds vertices"),
        )


def _check_ends_meet(table: Table, first: int, second: int, others: Sequence[int]) -> None:
    """Two columns with nothing in common may be a vertex and a relation, or a time and a vertex."""
    kinds, leading = table.kinds, table.sample[0][first]
    is_time = is_date(leading) or (
        leading.isdecimal() and look_like_times(np.array([float(leading)]))
    )
    has_rivals = any(
        kinds[j] in ("text", "broken")
        and not any(is_date(x) or x.startswith("{") for x in table.sampled(j))
        for j in others
    )
    are_unlike = kinds[first] != kinds[second] and kinds[others[0]] == "whole"
    if (is_time or has_rivals or are_unlike) and not _meet(table, [first, second]):
        cause = f"{table.describe(first)} and {table.describe(second)} have no vertex in common"
        raise InputError(cause, _CHOOSE)


def _meet(table: Table, ends: Sequence[int]) -> bool:
    ids = [x for j in ends if (x := table.ids(j)) is not None]
    sources, targets = ids if len(ids) == 2 else table.labels(ends)[0].T
    return bool(np.isin(targets, sources).any())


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
