"""Stacks of matrices with orthonormal rows: helpers for rotations and subspaces."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Mask
from uncrease_ref.numeric.elementary import portable_sincos
from uncrease_ref.numeric.jacobi import orthogonalise_rows
from uncrease_ref.numeric.scaling import unit_scales
from uncrease_ref.numeric.small_matrices import row_products, transposed
from uncrease_ref.numeric.sums import norm, product, quotient, squared_norm
from uncrease_ref.spaces.manifolds.geometry import OFF_MANIFOLD


def orthonormality_defects(rows: Floats) -> list[str]:
    """Explain why the rows (the user's columns) are not orthonormal; empty if they are."""
    largest = np.abs(rows).max((1, 2))
    bounded = np.clip(rows, -2, 2)  # else the products might overflow
    errors = np.abs(row_products(bounded, bounded) - np.eye(rows.shape[1])).max((1, 2))
    # Each unit vector contributes up to sqrt(n) times its entries' error to an inner product.
    slack = 2 * OFF_MANIFOLD * np.sqrt(rows.shape[2])
    return [
        f"its columns are not orthonormal (off by {error:g}); project() gives the nearest point"
        if error > slack
        else ""
        for error in np.where(largest <= 2, errors, largest)
    ]


def reorthonormalise(rows: Floats) -> Floats:
    """Take a Newton-Schulz step, which squares a small departure from orthonormality."""
    return product(row_products(rows, rows) * -0.5 + 1.5 * np.eye(rows.shape[1]), rows)


def polar_factor(rows: Floats, mirrored: bool = False) -> tuple[Floats, Mask]:
    """Return the nearest matrices with orthonormal rows, and whether the rank allows one.

    With `mirrored`, the nearest of the opposite orientation.
    """
    count, k, n = rows.shape
    scaled = rows * unit_scales(np.abs(rows).max((1, 2)))[:, None, None]
    rotated = orthogonalise_rows(scaled, np.eye(k))
    squares = squared_norm(rotated[..., :n])
    norms = np.sqrt(np.where(squares > 0, squares, 1.0))
    if mirrored:
        norms[np.arange(count), squares.argmin(1)] *= -1
    nearest = product(transposed(rotated[..., n:]), rotated[..., :n] / norms[..., None])
    return reorthonormalise(nearest), squares.min(1) > 2.0**-90


def follow_geodesic(velocities: Floats, starts: Floats) -> Floats:
    """Return exp(X) = cos(T) start + sinc(T) X, with T = sqrt(X X')."""
    _, k, n = velocities.shape
    rotated = orthogonalise_rows(velocities, starts, np.eye(k))
    angles = norm(rotated[..., :n])[..., None]
    sines, cosines = portable_sincos(angles)
    turned = cosines * rotated[..., n : 2 * n] + quotient(sines, angles, 1) * rotated[..., :n]
    return product(transposed(rotated[..., 2 * n :]), turned)
