"""Validation of a fitted model's attributes, before it is saved and after it is loaded."""

import inspect
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

from uncrease._io.values import as_choice, as_integer, as_real
from uncrease_ref import Cells, Floats, Indices, Sparse, check_indices


def check_type(name: str, value: Any, hint: Any) -> None:
    """Check a value against its type annotation, including the fields of a named tuple."""
    origin = get_origin(hint)
    if origin in (Union, UnionType) and type(None) in get_args(hint):
        if value is not None:
            check_type(name, value, get_args(hint)[0])
    elif hint == Cells:
        check_type(name, value, Sparse if isinstance(value, Sparse) else Floats)
    elif origin is Literal:
        as_choice(name, value, hint)
    elif hint in (int, float):
        (as_integer if hint is int else as_real)(name, value)
    elif hint in (Floats, Indices):
        kind = (value if hasattr(value, "dtype") else np.asarray(value)).dtype.kind
        if kind not in ("iuf" if hint == Floats else "iu") or np.ndim(value) == 0:
            wanted = "numbers" if hint == Floats else "integers"
            raise TypeError(f"{name} must be an array of {wanted}")
    elif inspect.isclass(hint) and origin is None:
        if not isinstance(value, hint):
            raise TypeError(f"{name} must be of type {hint.__name__}")
        for field in getattr(hint, "_fields", ()):
            check_type(f"{name}.{field}", getattr(value, field), hint.__annotations__[field])


def check_shape(name: str, value: Any, *shape: int | None, below: int | None = None) -> None:
    """Check a shape, where None matches any length, and that indices are in range(`below`)."""
    own = np.shape(value)
    if len(own) != len(shape) or any(b not in (None, a) for a, b in zip(own, shape, strict=True)):
        raise ValueError(f"{name} has shape {own}, but the model needs {shape}")
    if below is not None and isinstance(value, np.ndarray):
        check_indices(name, value.ravel(), below)


def check_masses(masses: Floats, observed: Floats, count: int, cols: int) -> None:
    check_shape("_masses_", masses, count)
    check_shape("_observed_", observed, *((count, cols) if observed.size else (None, None)))
    if not ((masses >= 0).all() and (observed >= 0).all()):
        raise ValueError("the masses of the prototypes must not be negative")
