"""A file's content, unpacked and decoded if need be, at a path that any library can open."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

from eigencut._arguments import within_memory
from eigencut._core.run import require_memory
from eigencut._errors import InputError, LimitError, Remedy
from eigencut._files.formats import BINARY, Format, find_format
from eigencut._files.options import Options

File: TypeAlias = "str | os.PathLike[str] | IO[bytes]"
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

# Blocks stay in the cache, and the first holds enough to show the format.
_BLOCK_SIZE = 1 << 16
# Parsing takes about the text's size, and this much for each cell. Cells are counted in samples.
_BYTES_PER_CELL = 20
_SAMPLE_SIZE = 256
_CELL = re.compile(rb"[^\s,;|]+")
_ENCODING = Remedy("encoding", ..., "to name its own, such as cp1252 or utf-16")


class Source(NamedTuple):
    """Text is in UTF-8, and each of its lines ends with LF."""

    name: str
    suffix: str
    format: Format | None
    path: Path
    scratch: Path  # A folder that lasts while the file is open.


@contextmanager
def opened(file: File, options: Options) -> Iterator[Source]:
    """The file, read once. Any complaint that is raised meanwhile gets the file's name."""
    is_path = isinstance(file, str | os.PathLike)
    if not is_path and (isinstance(file, io.TextIOBase) or not hasattr(file, "read")):
        raise ValueError(f"path must be a path or a file opened as binary, but is {file!r:.60}")
    name = os.fspath(file) if isinstance(file, str | os.PathLike) else "input"
    plain = Path(name.lower())
    opener = OPENERS.get(plain.suffix, open)
    suffix = (plain.with_suffix("") if plain.suffix in OPENERS else plain).suffix
    with tempfile.TemporaryDirectory(prefix="eigencut-") as folder, _naming(name):
        path = Path(folder, "content")
        with opener(file, "rb") if is_path else nullcontext(file) as stream:
            blocks = _blocks(stream)
            head = next(blocks, b"")
            format = options.format or find_format(suffix, head)
            blocks = chain([head], blocks)
            if is_path and opener is open and _is_ready(Path(name), format):
                path = Path(name).absolute()
            else:
                with path.open("wb") as copy:
                    copy.writelines(
                        blocks if format in BINARY else _as_text(blocks, options.encoding)
                    )
        if format in ("npz", "xlsx") and zipfile.is_zipfile(path):
            with parsing("a whole archive"), zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            require_memory(size, "its arrays" if format == "npz" else "its sheets")
        yield Source(name, suffix, format, path, Path(folder))


@contextmanager
def parsing(expected: str) -> Iterator[None]:
    """Around a library's parser, which may raise anything when a file is broken."""
    try:
        yield
    except (InputError, LimitError):
        raise
    except Exception as error:
        raise InputError(f"the file is broken, or is not {expected}: {error}") from None


def optional_library(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0].replace("_", "-")
        raise ImportError(f"reading {purpose} needs {package}: pip install {package}") from error


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        with within_memory():
            yield
    except LimitError as error:
        raise LimitError(f"{name}: {error}") from None
    except ValueError as error:
        complaint = error if isinstance(error, InputError) else InputError(str(error))
        complaint.file = name
        raise complaint from None


def _blocks(stream: Any) -> Iterator[bytes]:
    """The content, for as long as there is memory left to parse all of it so far."""
    needed, checked = 0.0, 0.0
    try:
        while block := stream.read(_BLOCK_SIZE):
            cells = len(_CELL.findall(block, 0, _SAMPLE_SIZE))
            needed += len(block) * (1 + _BYTES_PER_CELL * cells / _SAMPLE_SIZE)
            if needed > 1.02 * checked:
                require_memory(checked := needed, "reading the file this far")
            yield block
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"the file is broken: {error}") from None


def _is_ready(path: Path, format: Format | None) -> bool:
    """Whether a file can be read where it is, as most can."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        blocks = _blocks(file)
        return all(
            format in BINARY or (x.isascii() and b"\0" not in x and b"\r" not in x) for x in blocks
        )


def _as_text(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    try:
        for decoded in codecs.iterdecode(blocks, encoding):
            # Files that were joined have a byte-order mark each.
            text, is_binary, _ = newlines.decode(decoded).replace("\ufeff", "").partition("\0")
            line += text.count("\n")
            if is_binary:
                raise InputError("there is a NUL byte", _ENCODING, place=f"line {line}")
            yield text.encode()
    except UnicodeError as error:
        before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
        place = f"line {line + len((before + b'.').splitlines()) - 1}"
        raise InputError(f"this is not {encoding.upper()} text", _ENCODING, place=place) from None
    yield newlines.decode("", final=True).encode()
