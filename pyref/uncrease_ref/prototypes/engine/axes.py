"""The leading principal axes of wide rows, on which the early epochs of a default fit run.

While prototypes are far from their places, the few directions in which the rows vary most decide
where they go. A prototype that is lifted back to all columns keeps its rows, so the next batch step
gives it their mean in the other directions too.
"""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, row_blocks
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.numeric.samples import Weighted
from uncrease_ref.numeric.scaling import unit_scale
from uncrease_ref.numeric.small_matrices import extend_basis
from uncrease_ref.numeric.sums import (
    column_means,
    cross_product,
    largest_magnitude,
    product,
    squared_norm,
)
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.sample import spread_sample
from uncrease_ref.search.rounded.rounding import can_round
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN

# On images and sentence embeddings, twice as many axes or rows do not lower the final error.
AXES = 64
SAMPLE_ROWS = 1024
STEPS = 2  # of subspace iteration
# With fewer nonzero cells than one in this many, sparse rows are searched faster as they are. The
# rule looks at the values, so that dense and sparse rows give the same bits.
SPARSE = 16


def is_wide(population: Population) -> bool:
    """Tell whether a default schedule should take its shortcuts for wide rows."""
    if not can_round(population.rows) or population.rows.source.shape[1] < 2 * AXES:
        return False
    cells = spread_sample(population, AXES).read(slice(None))
    return bool(SPARSE * np.count_nonzero(cells) >= cells.size)


def basis_of(vectors: Floats) -> Floats:
    """Return an orthonormal basis. It leaves out the vectors that depend on those before them."""
    basis = vectors[:0]
    for vector in vectors:
        basis = extend_basis(basis, vectors[:0], vector, 2.0**-80 * float(squared_norm(vector)))
    return basis if len(basis) else np.zeros((1, vectors.shape[1]))


class Axes:
    """Approximates the axes from some of these rows. There are fewer if those have a low rank."""

    def __init__(self, rows: Rows) -> None:
        sample = spread_sample(Population(rows), SAMPLE_ROWS).read(slice(None))
        self.mean = column_means(sample)
        scale = unit_scale(largest_magnitude(sample - self.mean))
        sample = (sample - self.mean) * scale
        along = random_uniform(0, 6, len(sample) * AXES).reshape(-1, AXES)
        for _ in range(STEPS):
            self.axes = basis_of(cross_product(along, sample)).T  # as columns
            along = product(sample, self.axes)
        rest = squared_norm(sample.ravel()) - squared_norm(along.ravel())
        # The mean squared distance of a row from the axes.
        self.residual = max(float(rest), 0.0) / len(sample) / scale / scale

    def coordinates(self, points: Floats) -> Floats:
        return product(points - self.mean, self.axes)

    def coordinates_of_rows(self, rows: Rows) -> Floats:
        blocks = row_blocks(rows.size, AXES)
        return np.vstack([self.coordinates(rows.read(block)) for block in blocks])

    def lifted(self, coordinates: Floats, metric: Metric) -> Floats:
        """Return encoded points of the rows' space."""
        means = np.tile(self.mean, (len(coordinates), 1))
        return metric.exps(means, product(coordinates, self.axes.T))


class Projection:
    """Some rows on their own leading axes, with their weights."""

    def __init__(self, given: Rows) -> None:
        self.axes = Axes(given)
        cells = self.axes.coordinates_of_rows(given)
        weighted = Weighted(cells, given.weights) if given.is_weighted else cells
        self.rows = Rows("coordinates", weighted, EUCLIDEAN)
        self.rows.rescale(1.0)
