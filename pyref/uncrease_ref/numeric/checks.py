"""Argument checks. The native core raises the same messages, word for word."""

import math

import numpy as np

from uncrease_ref.numeric.arrays import Dense, Floats, Indices, row_blocks
from uncrease_ref.numeric.samples import Samples

LEAST_WEIGHT = 1e-150  # a smaller weight counts as 0
MAX_COUNT = 2**31 - 1


def check_range(name: str, value: int, least: int, most: int = MAX_COUNT) -> None:
    if value < least:
        raise ValueError(f"{name}={value} must be at least {least}")
    if value > most:
        raise ValueError(f"{name}={value} must be at most {most}")


def check_positive(name: str, value: float) -> None:
    if not 0 < value < math.inf:
        raise ValueError(f"{name}={value:g} must be finite and above 0")


def check_rate(name: str, value: float) -> None:
    if not 0 < value <= 1:
        raise ValueError(f"{name}={value:g} must be above 0 and at most 1")


def check_not_empty(name: str, matrix: Samples) -> None:
    if 0 in matrix.shape:
        raise ValueError(
            f"{name} has shape {matrix.shape}, but needs at least one row and one column"
        )


def check_columns(name: str, matrix: Samples, expected: int) -> None:
    if matrix.shape[1] != expected:
        raise ValueError(f"{name} has {matrix.shape[1]} columns, but {expected} are expected")


def check_finite(name: str, matrix: Dense) -> float:
    """Refuse NaN and infinity, and return the largest magnitude."""
    largest = 0.0
    for rows in row_blocks(*matrix.shape):
        block = matrix[rows]
        bad = np.argwhere(~np.isfinite(block))
        if len(bad):
            row, column = bad[0]
            kind = "NaN" if np.isnan(block[row, column]) else "infinity"
            raise ValueError(f"{name} contains {kind} at row {rows.start + row}, column {column}")
        largest = max(largest, float(np.abs(block).max(initial=0)))
    return largest


def check_symmetric(name: str, matrix: Floats, tolerance: float) -> None:
    """Require that a finite matrix is square, and symmetric to within the tolerance."""
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{name} must be square, but has shape {matrix.shape}")
    for rows in row_blocks(*matrix.shape):
        bad = np.argwhere(np.abs(matrix[rows] - matrix[:, rows].T) > tolerance)
        if len(bad):
            r, c = rows.start + bad[0, 0], bad[0, 1]
            raise ValueError(
                f"{name} is not symmetric: row {r}, column {c} holds {matrix[r, c]:g}"
                f" and its mirror {matrix[c, r]:g}"
            )


def check_weights(weights: Floats, rows: int) -> Floats:
    """Validate the weights, and zero those so small that their products would underflow."""
    if len(weights) != rows:
        raise ValueError(f"there are {len(weights)} weights for {rows} rows")
    for row in np.flatnonzero(~((weights >= 0) & (weights <= 1e100))):
        raise ValueError(
            f"the weight of row {row} is {weights[row] + 0.0:g}, but must be between 0 and 1e100"
        )
    return np.where(weights < LEAST_WEIGHT, 0.0, weights)


def check_some_weight(weights: Floats) -> None:
    if not (weights >= 1e-100).any():
        raise ValueError("the weights are all zero, or below 1e-100")


def check_indices(name: str, indices: Indices, size: int) -> None:
    bad = indices[(indices < 0) | (indices >= size)]
    if len(bad):
        raise ValueError(f"{name} holds {bad[0]}, but must lie between 0 and {size - 1}")


def are_magnitudes(values: Floats) -> bool:
    """Tell whether all values are finite and not negative, as lengths and masses are."""
    return bool(((values >= 0) & np.isfinite(values)).all())
