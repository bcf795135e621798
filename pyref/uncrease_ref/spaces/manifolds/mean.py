"""The weighted mean on a manifold: the point of least weighted squared distance (Karcher, 1977)."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.checks import check_not_empty, check_some_weight, check_weights
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.numeric.sums import blocked_sum, squared_norm
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.manifolds.geometry import Geometry, step_damping
from uncrease_ref.spaces.space import Space

STARTS = 16  # starting rows tried, as a compact manifold has local minima
MAX_STEPS = 1000  # a safety limit; the descent stops when it no longer improves


def descent_step(
    geometry: Geometry, base: Floats, encoded: Floats, weights: Floats
) -> tuple[float, Floats]:
    """Return the weighted sum of squared distances from the base, and the step towards the mean."""
    blocks = row_blocks(*encoded.shape)
    logs = np.vstack([geometry.logs(base, encoded[rows]) for rows in blocks])
    squares = squared_norm(logs)
    masses = weights * step_damping(geometry.bending, squares) if geometry.bending else weights
    step = blocked_sum(weights[:, None] * logs) / blocked_sum(masses)
    return float(blocked_sum(weights * squares)), step


def manifold_mean(
    space: Space, X: Floats, weights: Floats | None = None, execution: Execution = DEFAULT
) -> Floats:
    """Return the Karcher mean as one row: the local minimum reached from the best start."""
    geometry = make_geometry(space)
    check_not_empty("X", X)
    geometry.check_points("X", X)
    shares = np.ones(len(X)) if weights is None else check_weights(weights, len(X))
    check_some_weight(shares)
    encoded, shares = geometry.encode(X[shares > 0]), shares[shares > 0]
    if space.kind == "euclidean":  # closed form, with no squares to overflow
        shares = shares / blocked_sum(shares)
        return unscale(encoded[:1] + blocked_sum(shares[:, None] * (encoded - encoded[:1])), 1)
    count = min(STARTS, len(encoded))
    starts: Indices = np.arange(count) * len(encoded) // count
    costs = [descent_step(geometry, encoded[row : row + 1], encoded, shares)[0] for row in starts]
    mean = encoded[starts[np.argmin(costs)], None]
    least_cost = shortest = np.inf
    for _ in range(MAX_STEPS):
        execution.report("mean", 0)
        cost, step = descent_step(geometry, mean, encoded, shares)
        length = float(squared_norm(step))
        if not (cost < least_cost or length < shortest):  # converged up to rounding
            break
        least_cost, shortest = min(least_cost, cost), min(shortest, length)
        mean = geometry.exps(mean, step[None])
    return unscale(geometry.decode(mean), 1)
