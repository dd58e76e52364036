"""Whether a text's first row names its columns, and the doubts that remain if it seems not to."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigencut._errors import Remedy
from eigencut._files import words
from eigencut._files.cells import as_label, as_name, is_number, is_text, is_whole, kind_of
from eigencut._files.layout import SPACES, Layout
from eigencut._files.options import Options
from eigencut._files.square import label_column
from eigencut._files.table import Table

_EITHER = Remedy("header", True, "to skip it"), Remedy("header", False, "to read it as data")
# With fewer rows than this, any one of them stands apart too often by chance.
_LEAST_ROWS = 10


def find_header(layout: Layout, options: Options) -> tuple[list[str] | None, int]:
    """The names of the columns, if any, and the rows that they take: none, in a comment."""
    first, *others = (row.cells for row in layout.sample)
    is_header = options.header
    if is_header is None:
        is_header = options.asks_for(first) or _names_columns(first, others)
    if is_header:
        return list(map(as_name, first)), 1
    comment = "".join(layout.above[-1:]).lstrip()
    names = list(map(as_name, layout.split(comment.lstrip("#% \t"))))
    is_list = len(names) == layout.width and all(map(is_text, names))
    return names if is_list and comment.startswith(("#", "%")) else None, 0


def _names_columns(first: list[str], others: list[list[str]]) -> bool:
    if words.source_and_target(first) or label_column(first, others) is not None:
        return True
    # pandas names its columns 0, 1, 2, and leaves its index without a name.
    numbers = [as_label(x) for x in first if x]
    if not first[0] and numbers and numbers == [str(j) for j in range(len(numbers))]:
        return True
    if not others:
        return False
    # R and pandas leave the corner above their row names blank.
    has_row_names = not first[0] and len({cells[0] for cells in others}) == len(others)
    if has_row_names and len(first) > 2 and all(map(is_text, first[1:])):
        return True
    kinds = [kind_of(cells) for cells in zip(*others[len(others) // 2 :], strict=True)]
    texts = [j for j, kind in enumerate(kinds) if kind == "text"][:2]
    below = {cells[j] for cells in others if cells != first for j in texts}
    if any(first[j] and first[j] in below for j in texts):
        return False  # A name that comes again is data.
    above_numbers = [first[j] for j, kind in enumerate(kinds) if kind not in ("text", "empty")]
    named = list(filter(is_text, above_numbers))
    if above_numbers:
        return len(named) > sum(map(is_number, above_numbers)) or any(map(words.is_id, named))
    # "gene1 gene2" names the columns, unless it stands above "gene3 gene4".
    pair = (0, 1) if all(x and words.is_id(x) for x in first[:2]) else words.likely_ends(first)
    return pair is not None and not re.search(r"\d", others[0][pair[0]])


def is_unsettled(table: Table) -> bool:
    """Whether the first row was taken as data, and the caller has not said that it is."""
    return table.options.header is None and table.header is None and len(table) > 1


def check_first_edge(table: Table, ends: Sequence[int], sides: Sequence[NDArray[Any]]) -> None:
    """Refuse a first row that could name, number or count the rest."""
    first, *others = table.sample

    def stands_apart() -> bool:
        return not any((side[1:] == other[0]).any() for side in sides for other in sides)

    numbers_columns = first == [str(j) for j in range(table.width)] and table.delimiter != SPACES
    if numbers_columns and len(table) > 2 and (all("." in x[-1] for x in others) or stands_apart()):
        table.reject(0, "this could number the columns", *_EITHER)
    # pandas gives the name 0 to the values of stack() and size().
    has_numbers = any(
        is_number(first[j]) and first[j] != "0" for j in table.filled if j not in ends
    )
    if all(table.kinds[j] == "whole" for j in ends):
        if counts_graph(first, [side[1:] for side in sides]):
            table.reject(0, "this could count the vertices and edges", *_EITHER)
    elif not has_numbers and stands_apart():
        cause = f"{first[ends[0]]!r} and {first[ends[1]]!r} could be column names"
        table.reject(0, cause, *_EITHER)


def counts_graph(cells: Sequence[str], sides: Sequence[NDArray[Any]]) -> bool:
    """Whether a row is "n m" as in METIS, "m n", or Matrix Market's "n n m", for these edges."""
    m, numbers = len(sides[0]), [int(x) for x in cells[:3] if x.isdecimal()]
    counts = [x for x in numbers if x in (m, 2 * m, m / 2)]
    if m < 2 or len(numbers) < 2 or not counts:
        return False
    numbers.remove(counts[0])
    largest = max(side.max() for side in sides)
    return bool(
        largest <= numbers[0] <= largest + m and (counts[0] == m or counts[0] > largest + 1)
    )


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
    is_odd = (ordered and (over_fractions or years or apart)) or (over_fractions and apart)
    if is_odd or counts or numbered or titled:
        table.reject(0, "this could be a header or a point", *_EITHER)
    # One name above "1,5" is the title of two columns, or the header of one.
    is_pair = table.kinds == ["whole"] * 2 and table.delimiter == "," != table.options.delimiter
    if is_pair and re.search(r"^\w[^,\n]*\n\Z", table.comments, re.MULTILINE):
        remedies = Remedy("delimiter", ",", "for two"), Remedy("delimiter", ";", "for one")
        table.reject(0, "this could be two numbers, or one with a decimal comma", *remedies)
