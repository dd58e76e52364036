"""The package's errors and warnings.

A complaint about input keeps its cause and its remedies apart, so that Python can spell a remedy
as an argument, and the command line as a flag.
"""

from collections.abc import Callable
from typing import NamedTuple


class ConvergenceError(RuntimeError):
    """No solver reached the tolerance."""


class LimitError(ValueError, MemoryError):
    """The input is past a stated limit, or the work would not fit in memory."""


class Remedy(NamedTuple):
    """An option that settles a complaint, and when to use it. The value `...` is left open."""

    option: str
    value: object
    purpose: str


def as_argument(option: str, value: object) -> str:
    return f"{option}=" if value is ... else f"{option}={value!r}"


class Complaint(Exception):
    """What is wrong with some input, where, and the options that would settle it."""

    def __init__(self, cause: str, *remedies: Remedy, place: str | None = None) -> None:
        super().__init__(cause, *remedies)
        self.cause = cause
        self.remedies = remedies
        self.place = place
        self.file: str | None = None

    def message(self, spell: Callable[[str, object], str] = as_argument) -> str:
        advice = ", or ".join(f"{spell(name, value)} {why}" for name, value, why in self.remedies)
        located = ": ".join(filter(None, (self.file, self.place, self.cause)))
        return f"{located}; pass {advice}" if advice else located

    def __str__(self) -> str:
        return self.message()


class InputError(Complaint, ValueError):
    """The input is broken, or could be read in two ways."""


class InputWarning(Complaint, UserWarning):
    """The input was read as it stands, but may not say what was meant."""


class AsymmetryError(InputError):
    """The weights between the vertices at two positions disagree."""

    def __init__(self, cause: str, source: int = 0, target: int = 0, *remedies: Remedy) -> None:
        super().__init__(cause, *remedies)
        self.args = (cause, source, target, *remedies)
        self.source = source
        self.target = target
