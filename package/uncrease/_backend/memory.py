"""Refusing a job that cannot fit in memory before it starts."""

import os
import sys
from pathlib import Path

# Smaller jobs are not worth the system calls.
ALWAYS_FITS = 2**26


def memory_limit() -> float:
    """Give the least of the machine's memory and the caps on this process, in bytes."""
    if sys.platform == "win32":
        return float("inf")  # Windows refuses the allocation itself
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    caps = [resource.getrlimit(cap)[0] for cap in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    limits += [cap for cap in caps if cap != resource.RLIM_INFINITY]
    container = Path("/sys/fs/cgroup/memory.max")
    if container.exists() and (text := container.read_text().strip()).isdigit():
        limits.append(int(text))
    return min(limits)


def require_memory(values: float, job: str) -> None:
    """Raise MemoryError if this many float64 values cannot fit. `job` names the parameters."""
    needed = 8 * values
    if needed > ALWAYS_FITS and needed > (limit := memory_limit()):
        raise MemoryError(
            f"{job} would need about {needed / 2**30:,.1f} GiB of memory, but this process may"
            f" use {limit / 2**30:,.1f} GiB"
        )
