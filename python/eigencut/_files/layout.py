"""Where a text's table starts and what separates its cells, as its first lines show."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from eigencut._errors import InputError, Remedy
from eigencut._files import words
from eigencut._files.cells import MISSING, is_number, is_text, kind_of
from eigencut._files.options import Options

SPACES = " "
# Enough to outvote a title and to show each column's kind. Very long rows are sampled fewer times.
_MOST_ROWS, _LEAST_ROWS, _MOST_LETTERS = 100, 8, 200_000
# In order of precedence: the cells between semicolons or tabs may hold commas.
_DELIMITERS = "\t;,|"
# A blank row may have delimiters, or draw a rule.
BLANK = r"""(?!"$)[-=_+*~`:;,|"\s─━│┼]*$"""
_MARKED = re.compile(r"\s*[#%]")
# A mark that is joined to a word, as in "#7" or "#N/A", may start a row.
_SKIPPED = re.compile(rf"{BLANK}|\s*[#%](?![^\W_])")
_NO_QUOTES = Remedy("quotes", False, "if quotes are plain characters in this file")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    delimiter: str
    quote: str | None
    width: int = 0
    strikes_out: bool = False  # Whether "#4 5" is a comment.
    above: Sequence[str] = ()  # The lines above the table.
    sample: Sequence[Row] = ()  # The table's first rows, with its header if it has one.

    def cleaned(self, lines: Iterable[str]) -> Iterator[str]:
        """The lines, with those that are no rows left empty, and with no spaces before quotes."""
        padding = re.compile(f'(^|{re.escape(self.delimiter)}) +(?=")|("[^"]*")')
        for line in lines:
            if not line[0].isalnum() and (_SKIPPED.match(line) or self._is_comment(line)):
                yield "\n"
            else:
                yield padding.sub(r"\1\2", line) if ' "' in line else line

    def _is_comment(self, line: str) -> bool:
        cells = self.split(line) if _MARKED.match(line) else []
        is_row = len(cells) == self.width and (cells[0] in MISSING or not self.strikes_out)
        return bool(cells) and not is_row

    def rows(self, lines: Iterable[str], first_line: int = 1) -> Iterator[Row]:
        """This is slow: it serves for samples, and to place errors."""
        if self.delimiter == SPACES:
            lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
        reader = csv.reader(
            lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True
        )
        line = first_line
        try:
            for cells in reader:
                if cells:
                    yield Row(line, cells)
                line = first_line + reader.line_num
        except csv.Error:
            raise InputError("a quote is left open", _NO_QUOTES, place=f"line {line}") from None

    def split(self, line: str) -> list[str]:
        return next(self.rows([line]), Row(0, [""])).cells

    def check(self, row: Row, *remedies: Remedy) -> None:
        """Refuse a row of the wrong length, or one in which a stray quote swallowed others."""
        lines = self.delimiter.join(row.cells).split("\n")
        place = f"line {row.line}"
        n_marks = min((x.count(self.delimiter) for x in lines[:2] if x), default=0)
        if len(lines) > 1 and n_marks >= self.width - 1:
            raise InputError("a quote is left open", _NO_QUOTES, place=place)
        if len(row.cells) != self.width:
            cause = f"expected {self.width} cells, but found {len(row.cells)}"
            raise InputError(cause, *remedies, place=place)


def find_layout(text: Iterable[str], options: Options) -> Layout:
    lines, filled, size = [], [], 0
    for line in text:
        lines.append(line)
        if not _SKIPPED.match(line):
            filled.append(line)
            size += len(line)
        if len(filled) == _MOST_ROWS or (len(filled) >= _LEAST_ROWS and size > _MOST_LETTERS):
            break
    if not filled:
        raise InputError("the file has no rows")
    unmarked = [line for line in filled if not _MARKED.match(line)] or filled
    layout = Layout(options.delimiter or _find_delimiter(unmarked), '"' if options.quotes else None)
    rows = list(layout.rows(unmarked))
    votes = Counter(len(row.cells) for row in rows + rows[len(rows) // 2 :])
    width = max(votes, key=lambda size: (size > 1 or layout.delimiter == SPACES, votes[size]))
    if len(votes) > 3 and 2 * votes[width] < votes.total():
        raise InputError("the rows differ in length, as in an adjacency list, which is not read")
    # Where a file starts with a comment and goes on with numbers, rows can be struck out too.
    has_comments = bool(_MARKED.match(lines[0]) and _SKIPPED.match(lines[0]))
    strikes_out = has_comments and is_number(rows[0].cells[0])
    layout = replace(layout, width=width, strikes_out=strikes_out)
    rows = list(layout.rows(layout.cleaned(lines)))
    rows = rows[_start(rows, layout, lines) :]
    if _lacks_corner(rows, layout, lines):
        rows[0].cells.insert(0, "")
    counts = all(map(str.isdecimal, rows[0].cells)) and len(rows[0].cells) < width
    if counts and options.header:
        rows[0].cells.extend([""] * (width - len(rows[0].cells)))
    layout.check(rows[0], *[Remedy("header", True, "if this line counts the others")] * counts)
    sample = [Row(i, [x.strip() for x in cells]) for i, cells in rows if len(cells) == width]
    return replace(layout, above=lines[: rows[0].line - 1], sample=sample)


def _find_delimiter(lines: Sequence[str]) -> str:
    """The mark that splits the most lines evenly.

    The sniffers of DuckDB and CleverCSV are not asked: both can take the commas in "1,5" and in
    "Smith, J" for delimiters, and neither knows runs of spaces.
    """

    def support(mark: str) -> int:
        widths = Counter(re.sub('"[^"]*"', "", line).strip(" ").count(mark) for line in lines)
        return max((count for width, count in widths.items() if width), default=0)

    def is_spaced(line: str) -> bool:
        """Whether spaces separate the cells, and the mark is only something within them."""
        tokens = line.split()
        if mark == "\t":
            return len(tokens) > len(line.split(mark)) and all(map(is_number, tokens))
        if mark == "|":  # As in "sp|P1|A sp|P2|B".
            return len(tokens) > 1 and tokens[0].count(mark) == tokens[1].count(mark) > 1
        # "1,5 2,5" and "a b 0,5" are spaced; "Room 1,5" and "1,5 cm" are not.
        several = len(tokens) > 2 or (len(tokens) == 2 and all(map(is_number, tokens)))
        return several and is_number(tokens[-1]) and all(is_number(x) for x in tokens if mark in x)

    mark = max(_DELIMITERS, key=support)
    votes = [is_spaced(line) for line in lines if mark in line.strip()]
    is_rare = 2 * len(votes) < len(lines)
    return SPACES if is_rare or sum(votes) > (0 if mark == "\t" else 0.9 * len(votes)) else mark


def _start(rows: Sequence[Row], layout: Layout, lines: Sequence[str]) -> int:
    """The position of the header, or else of the first row of data, below any titles."""
    full = [row.cells for row in rows if len(row.cells) == layout.width]
    columns = list(zip(*full[len(full) // 2 :], strict=True))[:_MOST_ROWS]
    numeric = [j for j, cells in enumerate(columns) if kind_of(cells) in ("whole", "real")]

    def names_columns(cells: list[str]) -> bool:
        above_numbers = [cells[j].strip() for j in numeric if len(cells) == layout.width]
        named = any(map(is_text, above_numbers)) and not any(map(is_number, above_numbers))
        return named or (len(cells) == layout.width and bool(words.source_and_target(cells)))

    start = 0
    for i, (line, cells) in enumerate(rows[:-1]):
        below = rows[i + 1]
        holds_numbers = len(cells) == layout.width and any(is_number(cells[j]) for j in numeric)
        if is_number(cells[0]) or _lacks_corner(rows[i:], layout, lines):
            break
        is_comment = numeric[:1] == [0] and _MARKED.match(cells[0]) and all(map(is_text, cells))
        # A spreadsheet pads its titles. Between spaces, a title's words are cells.
        is_title = (layout.width > 1 and not any(cells[1:])) or (
            len(cells) != layout.width and (layout.delimiter == SPACES or below.line > line + 1)
        )
        # A header follows a gap, or a sparser row that names groups of columns.
        is_set_off = below.line > line + 1 or (
            not holds_numbers and sum(map(bool, below.cells)) > sum(map(bool, cells))
        )
        if ((is_title or is_comment) and start == i) or (is_set_off and names_columns(below.cells)):
            start = i + 1
        elif words.source_and_target(cells) or (holds_numbers and is_number(cells[numeric[-1]])):
            break
    return start


def _lacks_corner(rows: Sequence[Row], layout: Layout, lines: Sequence[str]) -> bool:
    """R and pandas print a header that leaves out the column of row names."""
    (line, header), *others = rows
    if not (len(header) == layout.width - 1 > 1 and layout.delimiter in " \t" and others):
        return False
    name, *cells = others[0].cells
    # A title may have as many words, but is neither quoted nor indented.
    is_shown = lines[line - 1][0] in '" ' or (is_text(name) and all(map(is_number, cells)))
    has_names = len({row.cells[0] for row in others}) == len(others) and others[0].line == line + 1
    return is_shown and has_names and (lines[line - 1][0] == '"' or all(map(is_text, header)))
