"""How the caller wants a file or a frame read. `read_graph` documents each option."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from eigencut._arguments import choice, integer
from eigencut._files.formats import Format
from eigencut._files.words import word
from eigencut._inputs import Symmetrize

Column: TypeAlias = int | str


@dataclass
class Options:
    weight: Column | None = "auto"
    symmetrize: Symmetrize = None
    columns: Sequence[Column] | None = None
    header: bool | None = None
    footer: int | None = None
    names: bool = False
    bipartite: bool | None = None
    missing: Literal["refuse", "drop", "keep"] = "refuse"
    format: Format | None = None
    encoding: str = "utf-8"
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    quotes: bool = True
    sheet: str | int | None = None
    n_threads: int | None = None

    def asks_for(self, names: Sequence[str]) -> bool:
        """Whether the caller has given a column by one of these names."""
        asked = {x for x in (*(self.columns or ()), self.weight) if isinstance(x, str)}
        return not set(map(word, asked - {"auto", "inverse"})).isdisjoint(map(word, names))

    def __post_init__(self) -> None:
        for name in "header", "bipartite":
            if not isinstance(flag := getattr(self, name), bool | None):
                raise ValueError(f"{name} must be True, False or None, but is {flag!r}")
        allowed = {
            "format": get_args(Format),
            "decimal": ".,",
            "missing": ["refuse", "drop", "keep"],
        }
        for name, values in allowed.items():
            if getattr(self, name) is not None or name == "missing":
                choice(name, getattr(self, name), dict.fromkeys(values))
        for name, least in ("footer", 0), ("n_threads", 1):
            if getattr(self, name) is not None:
                integer(name, getattr(self, name), least)
        try:
            "".encode(self.encoding)
        except (LookupError, TypeError):
            raise ValueError(f"there is no encoding named {self.encoding!r}") from None
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise ValueError(f"delimiter must be one character, but is {self.delimiter!r}")
        if self.columns is not None:
            one = isinstance(self.columns, str | int)
            self.columns = [self.columns] if one else list(self.columns)  # type: ignore[list-item]
