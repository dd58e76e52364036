"""Whether a text's first row names its columns, and the doubts that remain if it seems not to."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import Remedy
from eigencut._files import words
from eigencut._files.cells import as_name, is_number, is_text, is_whole, kind_of
from eigencut._files.layout import SPACES, Layout
from eigencut._files.options import Options
from eigencut._files.square import label_column
from eigencut._files.table import Table

_EITHER = Remedy("header", True, "to skip it"), Remedy("header", False, "to read it as data")
# With fewer rows than this, any one of them stands apart too often by chance.
_LEAST_ROWS = 10


def find_header(layout: Layout, options: Options) -> tuple[list[str] | None, int]:
    """The names of the columns, if there are any, and how many rows they take."""
    first, *others = (row.cells for row in layout.sample)
    asked = {
        words.word(x) for x in (*(options.columns or ()), options.weight) if isinstance(x, str)
    }
    asked -= {"auto", "inverse"}
    is_header = options.header
    if is_header is None:
        is_header = bool(asked & set(map(words.word, first))) or _names_columns(first, others)
    if is_header:
        return [as_name(name) for name in first], 1
    comment = "".join(layout.above[-1:]).lstrip()
    names = [as_name(name) for name in layout.split(comment.lstrip("#% \t"))]
    is_list = comment.startswith(("#", "%")) and len(names) == layout.width
    is_list = is_list and not any(map(is_number, names))
    is_known = any(
        words.is_annotation(x) or words.word(x) in (*words.WEIGHTS, *words.TIMES) for x in names
    )
    is_meant = asked or is_known or words.source_and_target(names) or words.likely_ends(names)
    return names if is_list and is_meant else None, 0


def _names_columns(first: list[str], others: list[list[str]]) -> bool:
    if words.source_and_target(first) or label_column(first, others) is not None:
        return True
    # pandas names its columns 0, 1, 2, and leaves its index without a name.
    if len(first) > 1 and first == ["", *map(str, range(len(first) - 1))]:
        return True
    if not others:
        return False
    kinds = [kind_of(cells) for cells in zip(*others[len(others) // 2 :], strict=True)]
    texts = [j for j, kind in enumerate(kinds) if kind == "text"]
    if {first[j] for j in texts if first[j]} & {cells[j] for cells in others for j in texts[:2]}:
        return (
            any(cells == first for cells in others) and "whole" in kinds
        )  # Else, a name that recurs.
    above_numbers = [first[j] for j, kind in enumerate(kinds) if kind in ("whole", "real")]
    named = [x for x in above_numbers if is_text(x)]
    if above_numbers:
        return len(named) > sum(map(is_number, above_numbers)) or any(map(words.is_id, named))
    pair = words.likely_ends(first)
    return bool(
        pair and not words.likely_ends(others[0]) and not re.search(r"\d", others[0][pair[0]])
    )


def is_unsettled(table: Table) -> bool:
    """Whether the first row was taken as data, and the caller has not said that it is."""
    return table.options.header is None and table.header is None and len(table) > 1


def check_first_edge(table: Table, ends: Sequence[int], codes: Sequence[NDArray[Any]]) -> None:
    """Refuse a first row that could name, number or count the rest. `codes` are the two ends."""
    first, *others = table.sample
    source, target = (int(side[0]) for side in codes)
    is_named = not all(table.kinds[j] == "whole" for j in ends)
    has_weights = any(is_number(first[j]) for j in table.filled if j not in ends)
    numbers_columns = first == [str(j) for j in range(table.width)] and table.delimiter != SPACES

    def stands_apart() -> bool:
        return not any((side[1:] == end).any() for side in codes for end in (source, target))

    if numbers_columns and len(table) > 2 and (all("." in x[-1] for x in others) or stands_apart()):
        table.reject(0, "this could number the columns", *_EITHER)
    if is_named and not has_weights and stands_apart():
        table.reject(
            0, f"{first[ends[0]]!r} and {first[ends[1]]!r} could be column names", *_EITHER
        )
    # METIS's files start with "n m", and Matrix Market's without their banner with "n n m".
    if not is_named and len(table) > 2 and str(len(table) - 1) in first[:3]:
        sizes = [int(x) for x in first[:3] if x.isdecimal()]
        sizes.remove(len(table) - 1)
        if sizes and sizes[0] >= max(side[1:].max() for side in codes):
            table.reject(0, "this could count the vertices and edges", *_EITHER)


def check_first_point(table: Table, columns: Sequence[int], values: NDArray[Any]) -> None:
    """Refuse a first row that could count the rest, or name columns by years or wavelengths."""
    first, rest = values[0], values[1:]
    cells = table.sample[0]
    whole = all(is_whole(cells[j]) for j in columns)
    over_fractions = whole and np.mean(rest[:100] % 1 > 0) > 0.5
    steps = np.diff(first)
    ordered = len(first) > 1 and ((steps > 0).all() or (steps < 0).all())
    outside = ((first < np.fmin.reduce(rest)) | (first > np.fmax.reduce(rest))).all()
    years = whole and ((first >= 1900) & (first < 2100)).all() and outside
    apart = outside and len(first) > 2 and len(rest) >= _LEAST_ROWS
    counts = whole and first[0] == len(rest) > 2 and (over_fractions or first[-1] == len(first))
    numbered = len(first) > 2 and cells == [str(j) for j in range(table.width)]
    titled = table.kinds[0] == "text" and words.is_id(cells[0])
    if (ordered and (over_fractions or years or apart)) or counts or numbered or titled:
        table.reject(0, "this could be a header or a point", *_EITHER)
