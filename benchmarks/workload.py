"""The definition of a benchmark workload, and of the peers that it is compared with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

# Takes the data, does its imports and set-up, and returns the call to time.
Contender = Callable[[Any], Callable[[], Any]]


@dataclass(frozen=True)
class Peer:
    prepare: Contender
    target: float | None = None  # the minimum ratio of its time to ours
    # Time one fit: for the slowest peers, and for JAX, whose users wait for compilation.
    once: bool = False
    # Alternate nine fits of each library in the peer's process. This is for ratios near 1, which
    # the timing noise between two processes would hide.
    paired: bool = False


@dataclass(frozen=True)
class Workload:
    name: str
    data: Callable[[], Any]
    quality: Callable[[Any, Any], str]  # takes the data and the result of the timed call
    ours: Contender
    peers: dict[str, Peer] = field(default_factory=dict)
    tenth: str | None = None  # the workload with a tenth of the rows, columns or prototypes
    memory_limit_mib: float | None = None
    most_growth: float = 14  # the maximum ratio of this workload's time to that of `tenth`
    simd: str | None = None  # a narrower level for uncrease than the CPU's widest
    peers_from: str | None = None  # a workload with the same peers and data, whose times are reused
