"""A worker's cache of accumulators, one per chunk.

An entry is dropped when its chunk is garbage-collected or its fit ends. Persisted chunks are
therefore validated and preprocessed only once, and chunks that are reloaded leave nothing behind.
"""

import weakref
from collections.abc import Callable
from typing import Any

import uncrease_ref as ref

_kept: dict[int, tuple[str, ref.Accumulator, Any]] = {}
_released: set[str] = set()


def take(chunk: Any, fit: str, make: Callable[[], ref.Accumulator]) -> ref.Accumulator:
    """Take the chunk's accumulator out of the cache, or make one. Threads never share one."""
    entry = _kept.pop(id(chunk), None)
    return entry[1] if entry and entry[0] == fit else make()


def keep(chunk: Any, fit: str, accumulator: ref.Accumulator) -> None:
    key = id(chunk)
    _kept[key] = fit, accumulator, weakref.ref(chunk, lambda _: _kept.pop(key, None))
    if fit in _released:  # this task was still running when its fit failed or was interrupted
        _kept.pop(key, None)


def release(fit: str) -> None:
    """Free the accumulators that this process keeps for a fit."""
    _released.add(fit)
    for key, entry in _kept.copy().items():
        if entry[0] == fit:
            _kept.pop(key, None)
