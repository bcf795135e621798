"""An input's content, unpacked and read once, so that it may be a pipe."""

import bz2
import gzip
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, NamedTuple

import numpy as np

from uncrease._backend import require_memory
from uncrease._tables.read.file import listed
from uncrease._tables.read.splitting import LONGEST_LINE, Utf8

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
UNPACKING_ERRORS = (EOFError, OSError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)
# The names of the documents that often come with a table in a .zip file.
DOCUMENT = re.compile(r"(?i)(read[ _-]?me|licen[cs]e)(\.txt)?|.*\.(md|pdf|html?|docx?|rtf)")
# The limits are checked after each part of this many bytes. It is less than the longest line, so
# only a line that spans parts can be too long.
PART = 2**22
# A table is held as bytes, as text, as cells and as numbers.
COPIES = 4
# Each row has its line, its place and its width, of eight bytes each, and they are copied once.
BYTES_PER_ROW = 48


class Source(NamedTuple):
    format: str  # the ending of the table's name, such as ".csv"
    parts: Iterator[bytes]  # the unpacked content
    notes: list[str]


def format_of(path: PurePath) -> str:
    """Return the name's ending, without that of a compression."""
    return (path.with_suffix("") if path.suffix.lower() in OPENERS else path).suffix.lower()


def check_fits(size: int, rows: int = 0) -> None:
    """Refuse a table of this many bytes if it cannot fit in memory."""
    job = f"it is too large: {size / 2**20:,.0f} MiB of it"
    require_memory((COPIES * size + BYTES_PER_ROW * rows) / 8, job)


def table_in(archive: zipfile.ZipFile) -> tuple[str, list[str]]:
    """Return the name of the one table in a .zip file, and a note if it has documents too."""
    files = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    tables = [name for name in files if not DOCUMENT.fullmatch(PurePosixPath(name).name)]
    if not tables:
        raise ValueError("it holds no table")
    if len(tables) > 1:
        raise ValueError(
            f"it holds {len(tables):,} files that may be tables ({listed(tables)}); unpack it, and"
            " pass one of them, or their folder if they are the parts of a Parquet table"
        )
    if format_of(PurePosixPath(tables[0])) in (".npy", ".zip"):
        raise ValueError(f"{tables[0]} cannot be read inside a .zip file; unpack it first")
    note = f"{tables[0]} was read, as the only table in the .zip file."
    return tables[0], [note] * (len(files) > 1)


def unpacked_parts(file: IO[bytes]) -> Iterator[bytes]:
    try:
        while part := file.read(PART):
            yield part
    except UNPACKING_ERRORS as error:
        raise ValueError(f"it cannot be unpacked: {error}") from error


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Open a file or standard input, and unpack it if its name says that it is compressed."""
    with ExitStack() as stack:
        stored = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
        file: IO[bytes] = stored
        name, notes = PurePath(path), list[str]()
        if path.suffix.lower() == ".zip":
            try:
                archive = stack.enter_context(zipfile.ZipFile(stored))
                member, notes = table_in(archive)
                file = stack.enter_context(archive.open(member))
            except (*UNPACKING_ERRORS, RuntimeError) as error:  # such as a missing password
                raise ValueError(f"it cannot be unpacked: {error}") from error
            name = PurePath(member)
        if opener := OPENERS.get(name.suffix.lower()):
            file = stack.enter_context(opener(file, "rb"))
        parts = iter(partial(file.read, PART), b"") if file is stored else unpacked_parts(file)
        yield Source(format_of(name), parts, notes)


def read_bytes(source: Source) -> bytearray:
    content = bytearray()
    for part in source.parts:
        content += part
        check_fits(len(content))
    return content


def read_lines(source: Source) -> bytearray:
    """Read a text file's bytes, and stop as soon as a line or the whole is too long."""
    content, lines, line_start = bytearray(), 0, 0
    for part in source.parts:
        mark = b"\n" if b"\n" in part else b"\r"
        first_end = part.find(mark) + 1
        if len(content) + (first_end or len(part)) - line_start > LONGEST_LINE:
            raise ValueError(
                f"line {lines + 1} is longer than the limit of {LONGEST_LINE // 2**20} MiB"
            )
        if first_end:
            line_start = len(content) + part.rfind(mark) + 1
            lines += int(np.count_nonzero(np.frombuffer(part, np.uint8) == ord(mark)))
        content += part
        check_fits(len(content), lines)
    return content


def read_utf8(source: Source, encoding: str) -> Utf8:
    """Return a text file in UTF-8, with a line feed between its lines."""
    content = read_lines(source)
    advice = "Save it as CSV UTF-8, or pass --encoding, such as utf-16 or cp1252"
    try:
        as_it_is = encoding.startswith("utf-8") and content.isascii()  # which saves two copies
        text = content if as_it_is else content.decode(encoding).encode()
    except LookupError as error:
        raise ValueError(f"--encoding {encoding} is not an encoding of text. {advice}") from error
    except UnicodeError as error:
        raise ValueError(
            f"it is not text in the encoding {encoding} ({error}). {advice}"
        ) from error
    if (at := text.find(b"\0")) >= 0:
        line = text.count(b"\n", 0, at) + 1
        raise ValueError(
            f"line {line} holds a NUL character, so it is damaged or not text. {advice}"
        )
    return text if b"\n" in text else text.replace(b"\r", b"\n")
