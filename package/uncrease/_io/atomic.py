"""Writing a file so that a failure or a kill leaves the old one whole."""

import errno
import io
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def descriptor_of(path: Path) -> int | None:
    """Give the number of the open file that a name like /dev/stdout stands for."""
    names = {"/dev/stdout": 1, "/dev/stderr": 2}
    match = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", str(path))
    return int(match[1]) if match else names.get(str(path))


def copy_access(source: Path, draft: Path) -> None:
    """Copy the mode, and the group and the owner as far as this user may give them away."""
    shutil.copymode(source, draft)
    if hasattr(os, "chown"):
        old = source.stat()
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file, which takes the place, owner and permissions of `path` once complete."""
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
    target = path.resolve()  # through a link, as a plain write would go
    draft = target.with_name(f".uncrease-{uuid.uuid4().hex[:12]}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                copy_access(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)
