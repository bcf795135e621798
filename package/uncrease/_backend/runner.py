"""The choice between the C++ core and the NumPy reference."""

import functools
import importlib
import warnings
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

import numpy as np

import uncrease_ref as ref
from uncrease._backend.pinning import unpinned
from uncrease._backend.progress import progress_bar
from uncrease._backend.threads import thread_count
from uncrease._choices import Backend, PathMethod
from uncrease._io.values import as_choice

MISSING_AT_INSTALL = Path(__file__).with_name("missing_at_install.txt")  # from CMakeLists.txt

P = ParamSpec("P")
T = TypeVar("T")


def native_module() -> ModuleType:
    try:
        return importlib.import_module("uncrease._native")
    except ImportError as error:
        if not MISSING_AT_INSTALL.exists():
            raise
        missing = MISSING_AT_INSTALL.read_text(encoding="utf-8")
        raise ImportError(f"the install found no {missing}") from error


def native_available() -> bool:
    """Return whether the C++ core can be loaded.

    Returns
    -------
    bool
        If False, ``backend="auto"`` uses the NumPy reference implementation.

    Examples
    --------
    >>> native_available()
    True
    """
    try:
        native_module()
    except ImportError:
        return False
    return True


@functools.cache
def _best_module() -> ModuleType:
    try:
        return native_module()
    except ImportError as error:
        warnings.warn(
            f"uncrease's C++ core is not available ({error}), so the NumPy reference runs instead:"
            " the same results, much more slowly. Reinstall with a C++ compiler and Python's"
            " headers, or pass backend='reference' to silence this.",
            RuntimeWarning,
            stacklevel=2,
        )
        return ref


def backend_module(backend: str) -> ModuleType:
    as_choice("backend", backend, Backend)
    if backend == "auto":
        return _best_module()
    return native_module() if backend == "native" else ref


class Runner:
    """Calls functions on the chosen backend, with the thread count and the progress bar set up."""

    def __init__(
        self, backend: str, n_threads: int | None, verbose: bool = False, path_method: str = "auto"
    ) -> None:
        self.path_method = as_choice("path_method", path_method, PathMethod)
        self.module = backend_module(backend)
        self.verbose = verbose
        self.n_threads = thread_count(n_threads)

    def twin(self, function: Callable[P, T]) -> Callable[P, T]:
        """Return this backend's version of a function or class of the NumPy reference."""
        found: Callable[P, T] = getattr(self.module, function.__name__)
        return found

    def execute(self, function: Callable[..., T], *args: Any, **kwargs: Any) -> T:
        """Call a function or a method that belongs to this backend."""
        # Like the C++ core, the reference checks its results instead of warning about overflow.
        quiet = np.errstate(over="ignore", under="ignore")
        with progress_bar(self.verbose) as progress, quiet, unpinned():
            execution = ref.Execution(
                self.n_threads, progress=progress, path_method=self.path_method
            )
            return function(*args, **kwargs, execution=execution)

    def __call__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self.execute(self.twin(function), *args, **kwargs)
