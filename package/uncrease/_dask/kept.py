"""A worker's accumulators, each of which goes with its chunk, or in its fit's last pass.

So persisted chunks are checked and sketched once, and those read afresh leave nothing behind.
"""

import weakref
from collections.abc import Callable
from typing import Any

import uncrease_ref as ref

_kept: dict[int, tuple[str, ref.Accumulator, Any]] = {}


def take(chunk: Any, fit: str, make: Callable[[], ref.Accumulator]) -> ref.Accumulator:
    """Give the chunk's accumulator to this thread alone."""
    entry = _kept.pop(id(chunk), None)
    return entry[1] if entry and entry[0] == fit else make()


def keep(chunk: Any, fit: str, accumulator: ref.Accumulator) -> None:
    key = id(chunk)
    _kept[key] = fit, accumulator, weakref.ref(chunk, lambda _: _kept.pop(key, None))
