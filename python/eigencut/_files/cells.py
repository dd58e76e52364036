"""What the text of one cell says: a number, a name, or that a value is missing."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["empty", "text", "whole", "real", "broken"]

# As R, pandas, databases and spreadsheets write them. Case counts: Na and Nan are names.
MISSING = frozenset(
    r"NA N/A n/a n.a. NaN nan NULL null None <NA> \N ? . - -- --- #N/A #DIV/0! #REF! #VALUE! "
    "#NAME? #NUM! #NULL! \N{EN DASH} \N{EM DASH}".split()
) | {""}
_NUMBER_WITH = {
    decimal: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}(?P<gap>[{other}'\xa0\u202f])\d{{3}}((?P=gap)\d{{3}})*|\d+)"
        rf"([{decimal}]\d+|\.)?"
        rf"|[{decimal}]\d+)(e[-+]?\d+)?|[-+]?inf(inity)?",
        re.IGNORECASE,
    )
    for decimal, other in (".,", ",.")
}
_DATE = re.compile(
    r"\d{4}[-/]\d\d?[-/]\d|\d\d?([-./])\d\d?\1\d\d|\d\d?:\d\d|\d\d?[ -]\w{3,}[ -]\d\d"
)
# "12 kg", "$5" and "(3)" are numbers gone wrong, unlike "5S", "2b" and "#7".
_BROKEN_NUMBER = re.compile(
    r"[^\w#]{0,2}\d[\d.,]*(\W.{0,11})?|\W?\d+[.,]\d.{0,24}|\d+([kcm]?[gm]|m?[sl])"
)


class Notation(NamedTuple):
    """How a table writes its numbers. Only a number such as 1,234 or 1.234 depends on it."""

    decimal: str = "."
    groups_digits: bool = False

    @classmethod
    def of(cls, columns: Sequence[Sequence[str]], delimiter: str, given: str | None) -> "Notation":
        marked = [x for cells in columns[:100] for x in cells if "." in x or "," in x]
        shown = (next(iter(found)) for found in map(readings, marked) if len(found) == 1)
        # Semicolons are the delimiter where, and because, the comma is the decimal mark.
        has_points = any(all("." in x for x in cells) for cells in columns)
        decimal = given or next(shown, "," if delimiter == ";" and not has_points else ".")
        return cls(decimal, bool(given) or any("." in x and "," in x for x in marked))

    def value(self, cell: str) -> float:
        """NaN if the value is missing, and infinity if the cell is no number or is in doubt."""
        try:
            return float(cell if self.decimal == "." else cell.replace(".", "?").replace(",", "."))
        except ValueError:
            found = readings(cell := cell.strip())
        if len(set(found.values())) > 1:
            return found[self.decimal] if self.groups_digits else math.inf
        return next(iter(found.values()), math.nan if cell in MISSING else math.inf)


def readings(cell: str) -> dict[str, float]:
    """A cell's value under each decimal mark with which it is a number."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    return {
        mark: float(re.sub(rf"[^\w+{mark}-]", "", cell).replace(",", "."))
        for mark, pattern in _NUMBER_WITH.items()
        if pattern.fullmatch(cell)
    }


def is_number(cell: str) -> bool:
    cell = cell.replace("\N{MINUS SIGN}", "-")
    return any(pattern.fullmatch(cell) for pattern in _NUMBER_WITH.values())


def is_whole(cell: str) -> bool:
    """Whether a cell could be an id: an integer, perhaps written as a float."""
    return cell.isdecimal() or {x.is_integer() for x in readings(cell).values()} == {True}


def is_date(cell: str) -> bool:
    return _DATE.match(cell) is not None


def is_text(cell: str) -> bool:
    return not (cell in MISSING or is_number(cell) or _BROKEN_NUMBER.fullmatch(cell)) or is_date(
        cell
    )


def kind_of(cells: Sequence[str]) -> Kind:
    """What a column mostly holds."""
    filled = [cell for cell in cells if cell not in MISSING]
    others = [cell for cell in filled if not is_number(cell)]
    if not filled:
        return "empty"
    if 2 * sum(map(is_text, others)) > len(filled):
        return "text"
    if 2 * len(others) > len(filled):
        return "broken"  # Measurements with units, or names such as 10.0.0.1.
    return "whole" if all(is_whole(x) or x in others for x in filled) else "real"


def as_label(cell: str) -> str:
    """A name, or a whole number as it is plainly written."""
    is_spelled = (
        not re.fullmatch("[0-9]+", cell) and len(found := set(readings(cell).values())) == 1
    )
    return f"{found.pop():.0f}" if is_spelled and is_whole(cell) else as_name(cell)


def as_name(cell: str) -> str:
    """A name without the differences that nobody can see."""
    if cell.isascii():
        return cell.strip()
    visible = re.sub("[\u200b\u200e\u200f\u2060\xad]", "", unicodedata.normalize("NFC", cell))
    return re.sub("[\xa0\u2000-\u200a\u202f\u3000]", " ", visible).strip()
