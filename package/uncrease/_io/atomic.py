"""Atomic file writes: a failed or killed write leaves the old file intact."""

import errno
import io
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import BinaryIO


def descriptor_of(path: PurePath) -> int | None:
    """Return the file descriptor that a path like /dev/stdout refers to, on any system."""
    names = {"/dev/stdout": 1, "/dev/stderr": 2}
    match = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", path.as_posix())
    return int(match[1]) if match else names.get(path.as_posix())


def copy_access(source: Path, temporary: Path) -> None:
    """Copy the file mode, and also the group and the owner if this user is permitted to."""
    shutil.copymode(source, temporary)
    if hasattr(os, "chown"):
        old = source.stat()
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(temporary, owner, group)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` on success, with its owner and permissions."""
    number = descriptor_of(path)
    if number is not None or (path.exists() and not path.is_file()):
        # A stream is never replaced or rewound: the shell may have opened it to append.
        content = io.BytesIO()
        yield content
        with path.open("wb") if number is None else os.fdopen(os.dup(number), "wb") as file:
            file.write(content.getbuffer())
        return
    if path.exists() and not os.access(path, os.W_OK):  # a rename would ignore the protection
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    target = path.resolve()  # follow symbolic links, as a plain write would
    temporary = target.with_name(f".uncrease-{uuid.uuid4().hex[:12]}.tmp")
    try:
        with temporary.open("xb") as file:
            if target.exists():
                copy_access(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)
