"""Choose the number of threads for a call."""

import functools
import os
import threading
import weakref

import threadpoolctl

from uncrease._backend.pinning import own_cores, unpinned
from uncrease._io.values import as_integer
from uncrease._version import VERSION

MAX_THREADS = 1024

# The limit that each thread has set through threadpoolctl. The lowest applies process-wide.
_limits: weakref.WeakKeyDictionary[threading.Thread, int] = weakref.WeakKeyDictionary()


class Controller(threadpoolctl.LibController):  # type: ignore[misc]
    """Lets ``threadpool_limits`` cap the core, as it caps scikit-learn's OpenMP loops.

    On leaving its block, threadpoolctl restores the number that it read on entering. Each thread
    therefore reads and sets only its own limit. Restoring another thread's limit would make that
    limit permanent.
    """

    user_api = "openmp"
    internal_api = "uncrease"
    filename_prefixes = ("_native",)
    check_symbols = ("uncrease_core",)

    def get_num_threads(self) -> int:
        return min(allowed_cores(), _limits.get(threading.current_thread(), MAX_THREADS))

    def set_num_threads(self, num_threads: int) -> None:
        lowered = num_threads < allowed_cores()  # the default is restored as "no limit"
        _limits[threading.current_thread()] = max(num_threads, 1) if lowered else MAX_THREADS

    def get_version(self) -> str:
        return VERSION


threadpoolctl.register(Controller)


@functools.lru_cache(1)
def usable_cores(affinity: frozenset[int]) -> int:
    """Count the cores that the CPU affinity and any container quota allow."""
    import joblib

    return int(joblib.cpu_count())


def allowed_cores() -> int:
    """Count the usable cores, up to ``OMP_NUM_THREADS``."""
    with unpinned():
        cores = usable_cores(own_cores())
    text = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return min(cores, int(text) or cores) if text.isdecimal() else cores


def thread_count(n_threads: int | None) -> int:
    """Resolve `n_threads` to a count. None and -1 mean all allowed cores, and -2 all but one."""
    wanted = -1 if n_threads is None else as_integer("n_threads", n_threads)
    if wanted == 0 or wanted > MAX_THREADS:
        raise ValueError(f"n_threads={wanted} must be from 1 to {MAX_THREADS}, or -1 for all cores")
    if wanted > 0:
        return wanted
    limits = [_limits.get(thread, MAX_THREADS) for thread in threading.enumerate()]
    return max(min([allowed_cores(), MAX_THREADS, *limits]) + wanted + 1, 1)
