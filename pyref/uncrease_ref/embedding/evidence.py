"""Gaussian REML evidence that X is a smooth function of a chart's coordinates, per value of X.

With basis Z, penalty S of rank r and null dimension m, p columns and the penalised residual sum of
squares D, it is -1/2 [(n-m) p log(D / ((n-m) p)) + p (log|Z'Z + l S| - r log l)] / (n p), at the
best l of a fixed grid. It is 0 where X has no variance, or at most m rows.
"""

import numpy as np

from uncrease_ref.embedding.charts import Chart
from uncrease_ref.embedding.decoder import Decoder
from uncrease_ref.embedding.pca import centred
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.elementary import portable_log
from uncrease_ref.numeric.scaling import safe_scale
from uncrease_ref.numeric.small_matrices import cholesky, solve_lower
from uncrease_ref.numeric.sums import (
    ROW_BLOCK,
    blocked_sum,
    cross_product,
    largest_magnitude,
    ordered_sum,
    squared_norm,
    tree_sum,
)

# The grid of smoothing parameters l, one per decade.
LAMBDAS = np.array([1e-4, 1e-3, 1e-2, 1e-1, 1e0, 1e1, 1e2, 1e3, 1e4, 1e5])
RESIDUAL_FLOOR = 1e-9  # share of the total; an exact fit can round below 0
PIVOT_TOLERANCE = 1e-10  # a smaller pivot marks a basis function without data


class Evidence:
    def __init__(self, X: Floats, chart: Chart, first_knots: int) -> None:
        self.decoder = Decoder(chart, first_knots)
        self.scale = safe_scale(largest_magnitude(X))
        self.values = centred(X * self.scale)
        self.total = float(blocked_sum(squared_norm(self.values)))

    def of(self, coordinates: Floats) -> float:
        n, p = self.values.shape
        penalty, null_dimension = self.decoder.penalty, self.decoder.null_dimension
        if n <= null_dimension or self.total < 2.0**-900:
            return 0.0

        def products(first: int) -> Floats:
            z = self.decoder.basis(coordinates[first : first + ROW_BLOCK])
            return cross_product(z, np.hstack([z, self.values[first : first + ROW_BLOCK]]))

        gram, moments = np.hsplit(tree_sum(map(products, range(0, n, ROW_BLOCK))), [len(penalty)])

        free, rank = n - null_dimension, len(penalty) - null_dimension
        lower = cholesky(gram + LAMBDAS[:, None, None] * penalty, PIVOT_TOLERANCE)
        pivots = lower.diagonal(0, 1, 2)
        log_determinants = ordered_sum(2 * portable_log(np.where(pivots > 0, pivots, 1.0)))
        explained = squared_norm(solve_lower(lower, moments).reshape(len(LAMBDAS), -1))
        residuals = np.maximum(self.total - explained, RESIDUAL_FLOOR * self.total)
        log_variances = portable_log(residuals / (free * p)) - 2 * portable_log(
            np.array(self.scale)
        )
        deviances = free * log_variances + (log_determinants - rank * portable_log(LAMBDAS))
        return float(-0.5 * deviances.min() / n)
