"""The ``eigencut`` command."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Sequence

from eigencut._errors import Complaint, ConvergenceError
from eigencut.cli.arguments import parse_arguments
from eigencut.cli.flags import as_flag

_INTERRUPTED = 130  # What a shell reports for Ctrl-C.


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    options = parse_arguments(arguments)
    try:
        # Imported here, so that --help does not wait for NumPy.
        from eigencut.cli.run import run

        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda message, *_, **__: _complain("warning", message)
            run(options)
    except BrokenPipeError:
        # Python flushes standard output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _complain("error", f"{error.filename}: {error.strerror}" if error.filename else error)
    except (ValueError, ConvergenceError, ImportError, MemoryError) as error:
        _complain("error", error if str(error) else "out of memory")
    except KeyboardInterrupt:
        return _INTERRUPTED
    else:
        return 0
    return 1


def _complain(kind: str, cause: object) -> None:
    message = cause.message(as_flag) if isinstance(cause, Complaint) else str(cause)
    line = " ".join(message.splitlines())
    print(f"eigencut: {kind}: {line}", file=sys.stderr)
