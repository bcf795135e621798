"""Where and how a call runs: the backend, its progress bar and its memory."""

from uncrease._backend.memory import require_memory
from uncrease._backend.runner import (
    Backend,
    Runner,
    backend_module,
    native_available,
    native_module,
)

__all__ = [
    "Backend",
    "Runner",
    "backend_module",
    "native_available",
    "native_module",
    "require_memory",
]
