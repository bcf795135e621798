"""How many threads a call takes."""

import functools
import os

import threadpoolctl

from uncrease._backend.pinning import own_cores, unpinned
from uncrease._io.values import as_integer
from uncrease._version import VERSION

MAX_THREADS = 1024


class Controller(threadpoolctl.LibController):  # type: ignore[misc]
    """Lets ``threadpool_limits`` cap the core, as it caps scikit-learn's OpenMP loops."""

    user_api = "openmp"
    internal_api = "uncrease"
    filename_prefixes = ("_native",)
    check_symbols = ("uncrease_core",)
    limit: int | None = None

    def get_num_threads(self) -> int:
        return thread_count(None)

    def set_num_threads(self, num_threads: int) -> None:
        Controller.limit = None  # restoring the default must not freeze it
        if num_threads < thread_count(None):
            Controller.limit = max(num_threads, 1)

    def get_version(self) -> str:
        return VERSION


threadpoolctl.register(Controller)


@functools.lru_cache(1)
def usable_cores(affinity: frozenset[int]) -> int:
    """Count the cores within the affinity and a container's quota."""
    import joblib

    return int(joblib.cpu_count())


def thread_count(n_threads: int | None) -> int:
    """Give the threads for this argument. None and -1 are all that are allowed, -2 all but one."""
    wanted = -1 if n_threads is None else as_integer("n_threads", n_threads)
    if wanted == 0 or wanted > MAX_THREADS:
        raise ValueError(f"n_threads={wanted} must be from 1 to {MAX_THREADS}, or -1 for all cores")
    if wanted > 0:
        return wanted
    with unpinned():
        caps = [usable_cores(own_cores()), Controller.limit or MAX_THREADS]
    if (text := os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()).isdecimal():
        caps.append(int(text) or MAX_THREADS)
    return max(min(caps) + wanted + 1, 1)
