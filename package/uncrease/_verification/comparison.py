"""Byte-for-byte comparison and hashing of results."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray


def leaves(result: Any, path: str = "result") -> Iterator[tuple[str, NDArray[Any]]]:
    """Yield every array, number and string in a nested result, with its path."""
    if isinstance(result, tuple | list):
        names = getattr(result, "_fields", range(len(result)))
        for name, item in zip(names, result, strict=True):
            yield from leaves(item, f"{path}.{name}")
    elif result is not None:
        # NumPy 1 would make a Python integer 32 bits wide on Windows.
        yield path, np.asarray(result, np.int64 if type(result) is int else None)


def first_difference(native: Any, reference: Any) -> str | None:
    """Describe the first element whose bytes differ, or return None."""
    ours, theirs = dict(leaves(native)), dict(leaves(reference))
    if list(ours) != list(theirs):
        return f"native gives {list(ours)}, reference {list(theirs)}"
    for path, a in ours.items():
        b = theirs[path]
        if (a.shape, a.dtype) != (b.shape, b.dtype):
            return f"{path}: native is {a.dtype} {a.shape}, reference {b.dtype} {b.shape}"
        if a.tobytes() != b.tobytes():
            unequal = np.frombuffer(a.tobytes(), np.uint8) != np.frombuffer(b.tobytes(), np.uint8)
            index = np.unravel_index(unequal.argmax() // a.itemsize, a.shape)
            where = f"[{', '.join(map(str, index))}]" if index else ""
            return f"{path}{where}: native {a[index].item()!r}, reference {b[index].item()!r}"
    return None


def digest(result: Any) -> str:
    """Hash the shapes and the little-endian bytes of a result."""
    state = hashlib.sha256()
    for _, array in leaves(result):
        state.update(str(array.shape).encode())
        state.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
    return state.hexdigest()[:16]
