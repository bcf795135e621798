"""Undoing, for our own threads, the pinning of an OpenMP runtime in the same process."""

import functools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int
from typing import Any

import threadpoolctl

PINNING = ("OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY")


@functools.lru_cache(1)
def openmp_runtimes(loaded_modules: int) -> list[Any]:
    """Look again only once more modules are loaded, since looking takes milliseconds."""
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
    """Give this thread all of OpenMP's places for a while.

    An OpenMP runtime that is told to bind pins the thread that loads it to its first place. Our
    threads would inherit that.
    """
    own = own_cores() if any(name in os.environ for name in PINNING) else frozenset()
    if not own or not (places := openmp_cores()) > own:
        yield
        return
    os.sched_setaffinity(0, places)
    try:
        yield
    finally:
        os.sched_setaffinity(0, own)
