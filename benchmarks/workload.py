"""What a benchmark row is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

# Takes the data, does its imports and set-up, and returns the call to time.
Contender = Callable[[Any], Callable[[], Any]]


@dataclass(frozen=True)
class Peer:
    prepare: Contender
    target: float | None = None  # the least ratio of its time to ours
    once: bool = False  # for the slowest, and for JAX, whose users wait for its compilation
    # For a ratio near 1, which the drift between two processes would drown: nine fits of each, in
    # turn, in the peer's process.
    paired: bool = False


@dataclass(frozen=True)
class Workload:
    name: str
    data: Callable[[], Any]
    quality: Callable[[Any, Any], str]  # of (data, what the timed call returned)
    ours: Contender
    peers: dict[str, Peer] = field(default_factory=dict)
    tenth: str | None = None  # the workload with a tenth of the rows
    memory_limit_mib: float | None = None
    most_growth: float = 14  # in time, from that workload to this
    simd: str | None = None  # a narrower level for uncrease than the CPU's widest
    peers_from: str | None = None  # a workload with the same peers and data, whose times serve
