"""Keep our threads from inheriting the CPU affinity that an OpenMP runtime has set."""

import functools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int
from typing import Any

import threadpoolctl

AFFINITY_VARIABLES = ("OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY")


@functools.lru_cache(1)
def openmp_runtimes(loaded_modules: int) -> list[Any]:
    """Return the loaded OpenMP runtimes.

    The search takes milliseconds, so it is cached until the number of imported modules changes.
    """
    found = threadpoolctl.ThreadpoolController().select(internal_api="openmp").lib_controllers
    return [runtime.dynlib for runtime in found if hasattr(runtime.dynlib, "omp_get_num_places")]


def openmp_cores() -> set[int]:
    cores: set[int] = set()
    for runtime in openmp_runtimes(len(sys.modules)):
        for place in range(runtime.omp_get_num_places()):
            numbers = (c_int * runtime.omp_get_place_num_procs(place))()
            runtime.omp_get_place_proc_ids(place, numbers)
            cores.update(numbers)
    return cores


def own_cores() -> frozenset[int]:
    return frozenset(os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ())


@contextmanager
def unpinned() -> Iterator[None]:
    """Temporarily widen this thread's CPU affinity to all the cores in OpenMP's places.

    When thread binding is on, an OpenMP runtime pins the thread that loads it to its first place.
    The threads that we start would otherwise inherit that affinity.
    """
    own = own_cores() if any(name in os.environ for name in AFFINITY_VARIABLES) else frozenset()
    if not own or not (places := openmp_cores()) > own:
        yield
        return
    os.sched_setaffinity(0, places)
    try:
        yield
    finally:
        os.sched_setaffinity(0, own)
