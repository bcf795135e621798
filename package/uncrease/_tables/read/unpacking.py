"""An input's content, read once, so that it may be a pipe."""

import bz2
import gzip
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from uncrease._backend import require_memory
from uncrease._tables.read.splitting import LONGEST_LINE, Utf8

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# The limits are checked after each part of this many bytes. It is less than the longest line, so
# only a line that spans parts can be too long.
PART = 2**22
# A table is held as bytes, as text, as cells and as numbers.
COPIES = 4
# Each row has its line, its place and its width, of eight bytes each, and they are copied once.
BYTES_PER_ROW = 48


def format_of(path: Path) -> str:
    """Return the name's ending, without that of a compression."""
    return (path.with_suffix("") if path.suffix.lower() in OPENERS else path).suffix.lower()


def check_fits(size: int, rows: int = 0) -> None:
    """Refuse a table of this many bytes if it cannot fit in memory."""
    job = f"it is too large: {size / 2**20:,.0f} MiB of it"
    require_memory((COPIES * size + BYTES_PER_ROW * rows) / 8, job)


def parts_of(path: Path) -> Iterator[bytes]:
    """Return the content in parts, unpacked if the name says that it is compressed."""
    opener = OPENERS.get(path.suffix.lower(), open)
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else opener(path, "rb") as file:
        try:
            while part := file.read(PART):
                yield part
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if opener is open:
                raise
            raise ValueError(f"it cannot be unpacked: {error}") from error


def read_bytes(path: Path) -> bytearray:
    content = bytearray()
    for part in parts_of(path):
        content += part
        check_fits(len(content))
    return content


def read_lines(path: Path) -> bytearray:
    """Read a text file's bytes, and stop as soon as a line or the whole is too long."""
    content, lines, line_start = bytearray(), 0, 0
    for part in parts_of(path):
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


def read_utf8(path: Path, encoding: str) -> Utf8:
    """Return a text file in UTF-8, with a line feed between its lines."""
    content = read_lines(path)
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
