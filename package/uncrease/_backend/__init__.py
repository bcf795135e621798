"""Where and how a call runs: the backend, its threads, its progress bar and its memory."""

from uncrease._backend.memory import require_memory
from uncrease._backend.runner import (
    Runner,
    backend_module,
    native_available,
    native_module,
)

__all__ = [
    "Runner",
    "backend_module",
    "native_available",
    "native_module",
    "require_memory",
]
