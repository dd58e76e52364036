"""A file's content, unpacked and decoded into a temporary file that any library can open."""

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
from collections.abc import Callable, Iterable, Iterator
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
            if format in BINARY:
                with path.open("wb") as copy:
                    copy.writelines(chain([head], blocks))
            else:
                _write_text(chain([head], blocks), options.encoding, path)
        if format in ("npz", "xlsx") and zipfile.is_zipfile(path):
            with parsing("a whole archive"), zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            require_memory(size, "its arrays" if format == "npz" else "its sheets")
        yield Source(name, suffix, format, path)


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


def _write_text(blocks: Iterable[bytes], encoding: str, path: Path) -> None:
    def refusal(cause: str, before: bytes) -> InputError:
        copy.flush()
        line = len((path.read_bytes() + before + b".").splitlines())
        return InputError(cause, _ENCODING, place=f"line {line}")

    with path.open("wb") as copy:
        lines = io.IncrementalNewlineDecoder(None, translate=True)
        try:
            for text in codecs.iterdecode(blocks, encoding):
                if "\0" in text:
                    raise refusal("there is a NUL byte", text.split("\0")[0].encode())
                # Files that were joined have a byte-order mark each.
                copy.write(lines.decode(text).replace("\ufeff", "").encode())
        except LookupError:
            raise InputError(f"there is no encoding named {encoding!r}") from None
        except UnicodeDecodeError as error:
            cause = f"this is not {encoding.upper()} text"
            raise refusal(cause, error.object[: error.start]) from None
        copy.write(b"\n" * bool(lines.decode("", final=True)))
