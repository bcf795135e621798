"""Convert arguments to the types that the backends take. The backends validate the values."""

import numbers
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from uncrease._io.cells import is_missing, labels_as_objects, missing_as_nan, unmasked
from uncrease._io.containers import unwrapped
from uncrease_ref import Floats, Indices, check_range


def as_integer(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name}={value!r} must be an integer")
    check_range(name, int(value), -(2**63), 2**63 - 1)
    return int(value)


def as_optional_integer(name: str, value: Any) -> int | None:
    return None if value is None else as_integer(name, value)


def as_real(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name}={value!r} must be a real number")
    return float(value)


def as_optional_real(name: str, value: Any) -> float | None:
    return None if value is None else as_real(name, value)


def as_flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name}={value!r} must be True or False")
    return bool(value)


def as_seed(name: str, value: Any) -> int:
    seed = as_integer(name, value)
    check_range(name, seed, 0, 2**63 - 1)
    return seed


def as_choice(name: str, value: Any, literal: Any) -> str:
    choices = get_args(literal)
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={value!r} must be one of {', '.join(map(repr, choices))}")
    return str(value)


def as_classes(name: str, labels: Any, rows: int) -> tuple[NDArray[Any], Indices]:
    """Return the sorted distinct labels, and each row's index into them (-1 if it is missing)."""
    given = labels_as_objects(name, labels)
    if given.shape != (rows,):
        raise ValueError(
            f"{name} has shape {given.shape}, but needs one label for each of {rows} rows"
        )
    known = np.array([not is_missing(label) for label in given], np.bool_)
    if not known.any():
        raise ValueError(f"{name} holds no label")
    try:
        classes = sorted(set(given[known]))
    except TypeError as error:
        raise ValueError(f"{name} mixes labels that cannot be sorted together: {error}") from error
    places = {label: place for place, label in enumerate(classes)}
    codes = np.full(rows, -1, np.int64)
    codes[known] = [places[label] for label in given[known]]
    return np.array(classes), codes


def as_floats(name: str, values: ArrayLike) -> Floats:
    values = unwrapped(name, values)
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is sparse, but dense data is required: pass {name}.toarray()")
    try:
        array: NDArray[Any] = np.asarray(missing_as_nan(name, values))
        if array.dtype.kind not in "biufO":
            raise ValueError(f"it has dtype {array.dtype}")
        return np.asarray(array, np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from error


def as_matrix(name: str, values: ArrayLike) -> Floats:
    matrix = as_floats(name, values)
    if matrix.ndim != 2:
        raise ValueError(
            f"{name} must have two dimensions, one row per point, but has shape {matrix.shape}"
        )
    return matrix


def as_indices(name: str, values: ArrayLike) -> Indices:
    indices = np.asarray(unmasked(name, values))
    if indices.ndim != 1 or (indices.size > 0 and indices.dtype.kind not in "iu"):
        raise ValueError(f"{name} must be a 1-D list of integers, without missing values")
    return indices.astype(np.int64)
