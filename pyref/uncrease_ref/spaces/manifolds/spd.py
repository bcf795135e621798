"""Symmetric positive definite matrices with the affine-invariant distance.

A = 4^e L L' is encoded as its Cholesky factor L and the exponent e. The eigenvalues of A^-1 B are
the squared singular values of L_A^-1 L_B, whose condition number is the square root of theirs. The
coordinates of a tangent V are the upper triangle of 4^-e L^-1 V L^-T, row by row, with the
off-diagonal entries multiplied by sqrt(2).
"""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Mask
from uncrease_ref.numeric.elementary import portable_exp, portable_log
from uncrease_ref.numeric.jacobi import orthogonalise_rows
from uncrease_ref.numeric.scaling import unit_scales
from uncrease_ref.numeric.small_matrices import (
    cholesky,
    row_products,
    solve_lower,
    symmetrised,
    transposed,
)
from uncrease_ref.numeric.sums import norm, product, squared_norm
from uncrease_ref.spaces.manifolds.geometry import OFF_MANIFOLD, Geometry, flat

LN4 = 1.3862943611198906
SQRT2 = 1.4142135623730951
SINGULAR = (
    "it is singular or not positive definite; for a covariance, use shrinkage, such as adding a"
    " small multiple of the identity"
)


def times_power_of_four(matrices: Floats, exponents: Floats) -> Floats:
    result: Floats = np.ldexp(matrices, (2 * exponents).astype(np.int32)[:, None, None])
    return result


def rescaled(points: Floats) -> tuple[Floats, Floats]:
    """Return the symmetric parts, scaled into [1/4, 1) by powers of four, and the exponents."""
    exponents = np.ceil(np.frexp(np.abs(points).max((1, 2)))[1] / 2.0)
    return symmetrised(times_power_of_four(points, -exponents)), exponents


def diagonals(matrices: Floats) -> Floats:
    return matrices.diagonal(0, 1, 2)


def is_definite(a: Floats) -> Mask:
    """Bound the sum of A_jj (A^-1)_jj: about 1 over the least eigenvalue of the correlations.

    So the test ignores the units of the variables, short of a factor 2^120 between variances.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        lower = cholesky(a, 0)
        deviations = np.sqrt(np.abs(a)) * np.eye(a.shape[1])
        bounded = squared_norm(flat(solve_lower(lower, deviations))) <= 2.0**48
    definite: Mask = ((diagonals(lower) != 0) & (diagonals(a) >= 2.0**-120)).all(1) & bounded
    return definite


def spectra(matrices: Floats) -> tuple[Floats, Floats]:
    """Return eigenvalues and row eigenvectors, from the SVD of a shifted, definite matrix."""
    scales = unit_scales(np.abs(matrices).max((1, 2)))[:, None]
    scaled = matrices * scales[..., None]
    shifts = np.maximum(2 * norm(flat(scaled)), 1.0)[:, None]
    rows = orthogonalise_rows(scaled + shifts[..., None] * np.eye(matrices.shape[1]))
    return (norm(rows) - shifts) / scales, rows / norm(rows)[..., None]


class Spd(Geometry):
    bending = 0.5

    def __init__(self, n: int) -> None:
        self.n = n
        self.name = f"SPD({n})"
        self.point_size = n * n
        self.tangent_size = n * (n + 1) // 2
        self.r, self.c = np.triu_indices(n)
        self.weights = np.where(self.r == self.c, 1.0, SQRT2)

    def square(self, rows: Floats) -> Floats:
        """View points, tangents or the Cholesky factors of encoded points as matrices."""
        return rows[:, : self.point_size].reshape(-1, self.n, self.n)

    def unpack(self, coordinates: Floats) -> Floats:
        matrices = np.zeros((len(coordinates), self.n, self.n))
        matrices[:, self.r, self.c] = matrices[:, self.c, self.r] = coordinates / self.weights
        return matrices

    def defects(self, points: Floats) -> list[str]:
        a, exponents = rescaled(self.square(points))
        given = times_power_of_four(self.square(points), -exponents)
        size = np.sqrt(np.abs(diagonals(a)[:, :, None] * diagonals(a)[:, None])) + np.abs(a)
        asymmetric = (np.abs(given - transposed(given)) > OFF_MANIFOLD * size).any((1, 2))
        return [
            "it is not symmetric" if skewed else "" if definite else SINGULAR
            for skewed, definite in zip(asymmetric, is_definite(a), strict=True)
        ]

    def project(self, values: Floats) -> tuple[Floats, Mask]:
        # Eigenvalues are raised to 1e-9 of the largest, unless the matrix is already definite.
        a, exponents = rescaled(self.square(values))
        single, outside = np.abs(a).max((1, 2)) > 0, ~is_definite(a)
        eigenvalues, vectors = spectra(a[outside])
        floors = 1e-9 * np.abs(eigenvalues).max(1, keepdims=True)
        half = transposed(vectors * np.sqrt(np.maximum(eigenvalues, floors))[..., None])
        a[outside] = row_products(half, half)
        return flat(times_power_of_four(a, exponents)), single

    def encode(self, points: Floats) -> Floats:
        a, exponents = rescaled(self.square(points))
        lower = cholesky(a, 0)
        if (diagonals(lower) < 2.0**-90).any():
            raise ValueError("the result is too close to singular for float64")
        return np.column_stack([flat(lower), exponents])

    def decode(self, encoded: Floats) -> Floats:
        lower = self.square(encoded)
        return flat(times_power_of_four(row_products(lower, lower), encoded[:, -1]))

    def decompose(self, bases: Floats, others: Floats) -> tuple[Floats, Floats]:
        """Return the orthogonalised rows of (L_base^-1 L_other)', and the log eigenvalues."""
        rows = orthogonalise_rows(transposed(solve_lower(self.square(bases), self.square(others))))
        return rows, portable_log(squared_norm(rows)) + (others[:, -1:] - bases[:, -1:]) * LN4

    def squared_distances(self, bases: Floats, others: Floats) -> Floats:
        return squared_norm(self.decompose(bases, others)[1])

    def logs(self, bases: Floats, others: Floats) -> Floats:
        rows, logs = self.decompose(bases, others)
        whitened = product(transposed((logs / squared_norm(rows))[..., None] * rows), rows)
        return whitened[:, self.r, self.c] * self.weights

    def exps(self, bases: Floats, coordinates: Floats) -> Floats:
        values, vectors = spectra(self.unpack(coordinates))
        # Whole powers of four go to the exponent, so that nothing overflows.
        gained = np.floor(values.max(1) / LN4 + 0.5)
        roots = portable_exp((values - gained[:, None] * LN4) / 2)
        half = product(self.square(bases), transposed(vectors * roots[..., None]))
        encoded = self.encode(flat(row_products(half, half)))
        encoded[:, -1] += bases[:, -1] + gained
        return encoded

    def to_tangents(self, encoded: Floats, coordinates: Floats) -> Floats:
        lower = self.square(encoded)
        tangents = symmetrised(row_products(product(lower, self.unpack(coordinates)), lower))
        return flat(times_power_of_four(tangents, encoded[:, -1]))

    def to_coordinates(self, encoded: Floats, tangents: Floats) -> tuple[Floats, Floats]:
        lower, given = self.square(encoded), self.square(tangents)
        v = symmetrised(times_power_of_four(given, -encoded[:, -1]))
        whitened = solve_lower(lower, transposed(solve_lower(lower, v)))
        dropped = np.abs(given / 2 - transposed(given) / 2).max((1, 2))
        return whitened[:, self.r, self.c] * self.weights, dropped
