"""Output files: what they hold, and how they come to appear whole or not at all."""

from __future__ import annotations

import csv
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from eigencut._files.cells import is_number
from eigencut._files.source import OPENERS

# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# These name a stream that is already open, even where a file is behind it.
_OPEN_STREAM = re.compile(r"/dev/(std(out|err)|fd/\d+)")
_PANEL_INCHES = 4.4, 3.8
_DOTS_PER_INCH = 120


def csv_of(table: Mapping[str, NDArray[Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(table)
    columns = [map(_as_text, x) if x.dtype == object else x.tolist() for x in table.values()]
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue().encode()


def _as_text(value: object) -> str:
    name = "" if value is None else str(value)
    is_formula = name.startswith(_FORMULA_STARTS) and not (name[-1].isdigit() and is_number(name))
    return f"'{name}" if is_formula else name


def picture_format(path: str) -> str:
    """The format that a picture's name asks for, if it can be drawn."""
    from eigencut import plot  # noqa: F401  (It says how to get matplotlib.)

    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf", ".jpg", ".jpeg"):
        raise ValueError(f"{path}: a picture's name must end with .png, .svg, .pdf or .jpg")
    return suffix[1:]


def picture_of(panels: Sequence[Callable[[Any], object]], format: str) -> bytes:
    from matplotlib.figure import Figure

    width, height = _PANEL_INCHES
    figure = Figure(figsize=(width * len(panels), height), layout="constrained")
    for i, draw in enumerate(panels):
        draw(figure.add_subplot(1, len(panels), i + 1))
    picture = io.BytesIO()
    figure.savefig(picture, format=format, dpi=_DOTS_PER_INCH)
    return picture.getvalue()


def check_destinations(destinations: Sequence[str], source: str) -> None:
    """Refuse, before any work is done, outputs that could not be written or must not be."""
    resolved = [os.path.realpath(name) for name in destinations]
    for name, path in zip(destinations, map(Path, resolved), strict=True):
        if resolved.count(str(path)) > 1:
            raise ValueError(f"{name}: two outputs have this name")
        if name == "-":
            continue
        if path.is_dir() or not path.parent.is_dir() or name.endswith("/"):
            raise ValueError(
                f"{name or repr(name)}: an output must be a file in a folder that exists"
            )
        if path.is_file():
            given = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
            if os.path.samestat(given, path.stat()):
                raise ValueError(f"{name}: this is the input, which is never replaced")
            if not path.stat().st_mode & 0o222:
                raise ValueError(f"{name}: this file is read-only")


def publish(contents: Mapping[str, bytes]) -> None:
    """Write each file under another name, and rename them once all are complete."""
    with ExitStack() as stack:
        drafts = {}
        for name, content in contents.items():
            path = Path(name)
            if name == "-":
                sys.stdout.buffer.write(content)
            elif _OPEN_STREAM.fullmatch(name) or (path.exists() and not path.is_file()):
                with path.open("ab") as stream:  # A pipe or a device can't be replaced.
                    stream.write(content)
            else:
                path = path.resolve()
                folder = tempfile.TemporaryDirectory(prefix=".eigencut-", dir=path.parent)
                drafts[path] = Path(stack.enter_context(folder), path.name)
                with OPENERS.get(Path(name).suffix.lower(), open)(drafts[path], "wb") as draft:
                    draft.write(content)
                if path.exists():
                    shutil.copymode(path, drafts[path])
        for path, complete in drafts.items():
            complete.replace(path)
