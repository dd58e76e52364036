"""A file's content and format."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, TypeAlias, get_args

from eigencut._arguments import choice, within_memory
from eigencut._core.run import require_memory
from eigencut._errors import LimitError

File: TypeAlias = "str | os.PathLike[str] | IO[bytes]"
Format: TypeAlias = Literal["table", "metis", "dimacs", "mtx", "npz", "npy"]
FORMATS: dict[str, Format] = {name: name for name in get_args(Format)}

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_FORMAT_OF_SUFFIX: dict[str, Format] = {
    ".graph": "metis",
    ".mgraph": "metis",
    ".metis": "metis",
    ".chaco": "metis",
    ".gr": "dimacs",
    ".dimacs": "dimacs",
    ".mtx": "mtx",
    ".npz": "npz",
    ".npy": "npy",
}
# Text is decoded in blocks that stay in the cache.
_BLOCK_SIZE = 1 << 16
# Parsing takes a copy of the text, and this much for each cell. The cells are counted in samples.
_BYTES_PER_CELL: dict[Format | None, int] = {"table": 20, "metis": 8, "npz": 0, "npy": 0}
_SAMPLE_SIZE = 256
_CELL = re.compile(rb"[^\s,;|]+")
_BANNER = re.compile(rb"\s*%+MatrixMarket\s", re.IGNORECASE)
_PROBLEM_LINE = re.compile(
    rb"(?:[ \t]*(?:c\b.*)?\n)*[ \t]*p[ \t]+[a-z]+(?:[ \t]+\d+){2}[ \t]*\n", re.IGNORECASE
)


@dataclass(frozen=True)
class Source:
    """A whole file. Text is in UTF-8, and each of its lines ends with LF."""

    name: str
    suffix: str
    format: Format
    data: bytes


def load(file: File, format: Format | None = None) -> Source:
    """Read and decompress a file, and find its format unless that is given."""
    name = os.fspath(file) if isinstance(file, str | os.PathLike) else "input"
    path = Path(name.lower())
    opener = OPENERS.get(path.suffix, open)
    suffix = (path.with_suffix("") if path.suffix in OPENERS else path).suffix
    found = _FORMAT_OF_SUFFIX.get(suffix) if format is None else choice("format", format, FORMATS)
    opened = opener(file, "rb") if isinstance(file, str | os.PathLike) else _borrowed(file)
    with opened as stream, naming(name):
        try:
            blocks = _blocks(stream, _BYTES_PER_CELL.get(found, _BYTES_PER_CELL["table"]))
            data = _join(blocks) if found in ("npz", "npy") else _read_text(blocks)
            if found == "npz":
                _check_unpacked_size(data)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise ValueError(f"the file is broken: {error}") from None
    if format is None and _BANNER.match(data):
        found = "mtx"
    elif format is None and _PROBLEM_LINE.match(data):
        found = "dimacs"
    return Source(name, suffix, found or "table", data)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name before the message of any bad input."""
    try:
        with within_memory():
            yield
    except ValueError as error:
        kind = LimitError if isinstance(error, LimitError) else ValueError
        raise kind(f"{name}: {error}") from None


def line_at(data: bytes, offset: int) -> int:
    """The number of the line that holds this byte."""
    return data.count(b"\n", 0, offset) + 1


def _borrowed(file: IO[bytes]) -> nullcontext[IO[bytes]]:
    if isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise ValueError(f"path must be a path or a file opened as binary, but is {file!r:.60}")
    return nullcontext(file)


def _blocks(stream: IO[bytes], bytes_per_cell: int) -> Iterator[bytes]:
    """The content, for as long as there is memory left to parse all of it so far."""
    needed, checked = 0.0, 0.0
    while block := stream.read(_BLOCK_SIZE):
        sample = block[:_SAMPLE_SIZE]
        needed += len(block) * (1 + bytes_per_cell * len(_CELL.findall(sample)) / len(sample))
        if needed > 1.02 * checked:
            require_memory(checked := needed, "reading the file this far")
        yield block


def _join(blocks: Iterator[bytes]) -> bytes:
    content = io.BytesIO()  # Unlike bytes.join, it never holds the content twice.
    content.writelines(blocks)
    return content.getvalue()


def _check_unpacked_size(data: bytes) -> None:
    """An archive's members are never unpacked beyond their stated sizes."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        require_memory(sum(member.file_size for member in archive.infolist()), "its arrays")


def _read_text(blocks: Iterator[bytes]) -> bytes:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")(), True)
    text = io.BytesIO()
    try:
        for block in blocks:
            # Files that were joined have a byte-order mark each.
            text.write(decoder.decode(block).replace("\ufeff", "").encode())
        text.write(decoder.decode(b"", final=True).encode())
    except UnicodeDecodeError as error:
        line = text.getvalue().count(b"\n") + line_at(error.object, error.start)
        advice = "save it as UTF-8, or unpack it if it is compressed"
        raise ValueError(f"line {line}: this is not UTF-8 text; {advice}") from None
    data = text.getvalue()
    if b"\0" in data:
        line = line_at(data, data.index(b"\0"))
        raise ValueError(f"line {line}: there is a NUL byte; save the file as UTF-8 text")
    return data if data.endswith(b"\n") or not data else data + b"\n"
