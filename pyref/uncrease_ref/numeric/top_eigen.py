"""The few largest eigenpairs of a large symmetric matrix.

Block Krylov iteration with full reorthogonalisation and thick restarts. A block of count + 2
vectors finds repeated eigenvalues, which a single Lanczos vector misses.
"""

import math

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_finite, check_range, check_symmetric
from uncrease_ref.numeric.dense_eigen import Eigenpairs, dense_eigenpairs
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.numeric.scaling import safe_scale, unit_scale, unscale
from uncrease_ref.numeric.small_matrices import symmetrised
from uncrease_ref.numeric.sums import dot, largest_magnitude, product

TOLERANCE = 1e-13  # on residuals, relative to the largest |Ritz value|
GROWTH_BLOCKS = 4  # blocks added between two Rayleigh-Ritz steps
KEPT_BLOCKS = 2  # blocks of Ritz vectors kept at a restart
START_SEED = 0  # fixed, so that results are reproducible


def normalise(vector: Floats) -> float:
    """Normalise in place and return the norm, or 0 if the norm is too small to be accurate."""
    norm = math.sqrt(dot(vector, vector))
    if norm < 2.0**-400:
        return 0.0
    vector /= norm
    return norm


class Krylov:
    def __init__(self, matrix: Floats, count: int) -> None:
        self.matrix = matrix
        self.count = count
        self.block = count + 2
        self.basis = np.zeros((0, len(matrix)))  # orthonormal rows
        self.images = np.zeros((0, len(matrix)))  # basis times matrix
        self.next_stream = 0

    def solve(self) -> Eigenpairs | None:
        n, block, count = len(self.matrix), self.block, self.count
        directions = np.zeros((block, n))  # extend() replaces zeros with random vectors
        # Past this many products a dense solve would have been cheaper.
        for _ in range(0, 8 * n, GROWTH_BLOCKS * block):
            for _ in range(GROWTH_BLOCKS):
                for direction in directions:
                    self.extend(direction.copy())
                directions = product(self.basis[-block:], self.matrix)
                self.images = np.vstack([self.images, directions])
            values = self.restart()
            directions = self.images[:block] - values[:block, None] * self.basis[:block]
            residuals = np.sqrt(dot(directions, directions))[:count]
            if (residuals <= TOLERANCE * largest_magnitude(values)).all():
                return Eigenpairs(values[:count], self.basis[:count])
        return None

    def orthogonalise(self, vector: Floats) -> float:
        """Project out the basis, normalise the remainder in place, and return its norm."""
        vector -= dot(self.basis.T, dot(self.basis, vector))
        return normalise(vector)

    def extend(self, vector: Floats) -> None:
        # If a second pass still halves the vector, it is in the basis's span: use a random one.
        while self.orthogonalise(vector) == 0 or self.orthogonalise(vector) < 0.5:
            vector = random_uniform(START_SEED, self.next_stream, len(vector)) - 0.5
            self.next_stream += 1
        self.basis = np.vstack([self.basis, vector])

    def restart(self) -> Floats:
        """Keep the leading Ritz vectors, and return all Ritz values."""
        projected = symmetrised(product(self.basis, self.images.T))
        ritz = dense_eigenpairs(projected, len(projected))
        kept = ritz.vectors[: KEPT_BLOCKS * self.block]
        self.basis, self.images = product(kept, self.basis), product(kept, self.images)
        return ritz.values


def largest_eigenpairs(matrix: Floats, count: int) -> Eigenpairs:
    """Return the `count` largest eigenpairs of an exactly symmetric matrix, for count <= n."""
    if count > 0 and len(matrix) > 2 * (GROWTH_BLOCKS + KEPT_BLOCKS) * (count + 2):
        scale = unit_scale(largest_magnitude(matrix))
        pairs = Krylov(matrix * scale, count).solve()
        if pairs is not None:
            return Eigenpairs(pairs.values / scale, pairs.vectors)
    return dense_eigenpairs(matrix, count)


def top_eigenpairs(matrix: Floats, count: int, execution: Execution = DEFAULT) -> Eigenpairs:
    """Return the `count` algebraically largest eigenpairs of a symmetric matrix."""
    check_symmetric("matrix", matrix, 1e-6 * check_finite("matrix", matrix))
    check_range("count", count, 0, len(matrix))
    execution.report("eigenpairs", 0)
    scale = safe_scale(largest_magnitude(matrix))
    pairs = largest_eigenpairs(symmetrised(matrix * scale), count)
    return Eigenpairs(unscale(pairs.values, scale), pairs.vectors)
