"""Raise MemoryError before starting a job that cannot fit in memory."""

import os
import sys
from pathlib import Path

# Jobs of up to 64 MiB skip the check, which is not worth its system calls for them.
ALWAYS_FITS = 2**26


def cgroup_limits(root: Path) -> list[int]:
    """Return the memory limits of this process's cgroup and its ancestors (cgroup v1 or v2).

    A container may see only the upper levels of the path, which then describe its own group.
    """
    limits = []
    memberships = root / "proc/self/cgroup"
    for line in memberships.read_text().splitlines() if memberships.exists() else []:
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        mount = root / "sys/fs/cgroup" / controllers
        for folder in (own := Path(group.lstrip("/")), *own.parents):
            file = mount / folder / ("memory.limit_in_bytes" if controllers else "memory.max")
            if os.access(file, os.R_OK) and (text := file.read_text().strip()).isdigit():
                limits.append(int(text))
    return limits


def memory_limit() -> float:
    """Return the smallest of the physical memory and this process's limits, in bytes."""
    if sys.platform == "win32":
        return float("inf")  # Windows refuses the allocation itself
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    caps = [resource.getrlimit(cap)[0] for cap in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    limits += [cap for cap in caps if cap != resource.RLIM_INFINITY]
    return min([*limits, *cgroup_limits(Path("/"))])


def require_memory(values: float, job: str) -> None:
    """Raise MemoryError if this many float64 values cannot fit. `job` starts the message."""
    needed = 8 * values
    if needed > ALWAYS_FITS and needed > (limit := memory_limit()):
        raise MemoryError(
            f"{job} would need about {needed / 2**30:,.1f} GiB of memory, but this process may"
            f" use {limit / 2**30:,.1f} GiB"
        )
