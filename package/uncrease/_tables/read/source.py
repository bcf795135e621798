"""An input's content, read once, so that it may be a pipe."""

import bz2
import csv
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from uncrease._backend import require_memory
from uncrease._io.extras import with_extra

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def format_of(path: Path) -> str:
    """Give the name's ending, without that of a compression."""
    return (path.with_suffix("") if path.suffix.lower() in OPENERS else path).suffix.lower()


def check_fits(size: int) -> None:
    require_memory(size // 2, "a table this large")  # as bytes, text, cells and numbers


def read_bytes(path: Path) -> bytearray:
    content, opener = bytearray(), OPENERS.get(path.suffix.lower(), open)
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else opener(path, "rb") as file:
        try:
            while part := file.read(2**24):
                content += part
                check_fits(len(content))
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            raise ValueError(f"it cannot be unpacked: {error}") from error
    return content


def as_utf8(content: bytearray, encoding: str) -> bytes | bytearray:
    advice = "Save it as CSV UTF-8, or pass --encoding, such as utf-16 or cp1252"
    try:
        as_it_is = encoding.startswith("utf-8") and content.isascii()  # which saves two copies
        text = content if as_it_is else content.decode(encoding).encode()
    except UnicodeError as error:
        raise ValueError(
            f"it is not text in the encoding {encoding} ({error}). {advice}"
        ) from error
    if (at := text.find(b"\0")) >= 0:
        line = text.count(b"\n", 0, at) + 1
        raise ValueError(
            f"line {line} holds a NUL character, so it is damaged or not text. {advice}"
        )
    return text


def sheet_as_csv(content: bytearray, name: str | None) -> bytes:
    """Give a worksheet's values, so that the rules for text find its title and header."""
    openpyxl, text = with_extra("openpyxl", "cli"), io.StringIO()
    try:
        check_fits(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in book:
            sheet.reset_dimensions()  # which some programs state wrongly
        filled = {sheet.title: sheet for sheet in book if any(map(any, sheet.values))}
        chosen = [sheet for title, sheet in filled.items() if name in (None, title)]
        if filled and len(chosen) != 1:
            raise ValueError(f"pass --sheet with one of {list(filled)}")
        for sheet in chosen:
            csv.writer(text).writerows(sheet.values)
    except (KeyError, SyntaxError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"it is not a complete .xlsx workbook: {error}") from error
    return text.getvalue().encode()
