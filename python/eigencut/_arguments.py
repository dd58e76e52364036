"""Arguments that many calls share, checked and converted for the core."""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.ma import is_masked
from numpy.typing import ArrayLike, NDArray

from eigencut._core.run import RunOptions, load_numpy
from eigencut._errors import LimitError

# Left to the first call, this would abort the process if a daemon thread made it as Python exits.
load_numpy()

Progress: TypeAlias = bool | Callable[[str, float], object] | None
_Choice = TypeVar("_Choice")
INDEX_LIMIT = 2**31 - 1


def choice(name: str, value: object, options: Mapping[str, _Choice]) -> _Choice:
    """The option that a string argument names."""
    if isinstance(value, str) and value in options:
        return options[value]
    raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, but is {value!r}")


def integer(name: str, value: object, least: int = 1, most: int = INDEX_LIMIT) -> int:
    """A whole-number argument, within its range."""
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise ValueError(f"{name} must be an integer, but is {value!r}")
    number = operator.index(value)
    if not least <= number <= most:
        bound = f"at least {least}" if number < least else f"at most {most}"
        raise ValueError(f"{name} must be {bound}, but is {number}")
    return number


def real_array(name: str, values: ArrayLike) -> NDArray[Any]:
    """An array of real numbers, in its own type where it has one."""
    if is_masked(values):
        raise ValueError(f"{name} has masked entries; fill them first")
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} must be a dense array, but is sparse")
    array = np.asarray(values)
    if array.dtype.kind not in "biufO":
        raise ValueError(f"{name} must hold real numbers, but holds {array.dtype.name}")
    try:
        return array.astype(np.float64) if array.dtype.kind == "O" else array
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from None


@contextmanager
def running(
    seed: int = 0, n_threads: int | None = None, progress: Progress = None
) -> Iterator[RunOptions]:
    """The core's run options, with a progress bar while they are in use if one is asked for."""
    seed = integer("seed", seed, 0, 2**64 - 1)
    threads = 0 if n_threads is None else integer("n_threads", n_threads)
    with within_memory():
        if progress is True:
            from eigencut._progress import progress_bar

            with progress_bar() as show:
                yield RunOptions(seed, threads, show)
        elif not progress or callable(progress):
            yield RunOptions(seed, threads, progress if callable(progress) else None)
        else:
            raise ValueError(f"progress must be True, False or a function, but is {progress!r}")


@contextmanager
def within_memory() -> Iterator[None]:
    """Raise LimitError where another library runs out of memory."""
    try:
        yield
    except LimitError:
        raise
    except MemoryError as error:
        raise LimitError("the work does not fit in memory") from error
