"""Inverse mapping by moving least squares (Lancaster and Salkauskas, 1981).

A plane is fitted to the nearest embedded rows, each weighted by its inverse squared distance. The
result passes through every row, and is linear where the data is.
"""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.scaling import unit_scales
from uncrease_ref.numeric.small_matrices import cholesky, solve_lower, transposed
from uncrease_ref.numeric.sums import dot, ordered_sum, product, quotient
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.space import Space

# The ridge penalty, relative to the mean squared distance to the rows. It flattens the plane in
# directions that they don't span, and far outside them, where a slope would only amplify noise.
RIDGE = 0.01


def blending_shares(offsets: Floats) -> Floats:
    """Return (m, k) weights that sum to 1, from (m, k, d) offsets to the queries, nearest first."""
    offsets = offsets * unit_scales(np.abs(offsets).max((1, 2)))[:, None, None]
    squares = dot(offsets, offsets)
    weights = quotient(squares[:, :1], squares, 1.0)
    weights /= ordered_sum(weights)[:, None]
    centres = product(weights[:, None], offsets)
    centred = transposed(offsets - centres)
    scatter = product(centred * weights[:, None], transposed(centred))
    ridges = RIDGE * dot(weights, squares)
    lower = cholesky(scatter + ridges[:, None, None] * np.eye(offsets.shape[2]), 1e-12)
    leverage = product(
        transposed(solve_lower(lower, transposed(centres))), solve_lower(lower, centred)
    )
    shares: Floats = weights * (1 - leverage[:, 0])
    return shares


def blend(rows: Floats, shares: Floats, space: Space) -> Floats:
    """Return weighted sums of (m, k, p) rows, taken in the tangent space at the first of each k."""
    m, k, p = rows.shape
    if not space.is_manifold:
        mixed: Floats = rows[:, 0] + product(shares[:, None], rows - rows[:, :1])[:, 0]
        return mixed
    geometry = make_geometry(space)
    encoded = geometry.encode(rows.reshape(m * k, p))
    logs = geometry.logs(np.repeat(encoded[::k], k, axis=0), encoded).reshape(m, k, -1)
    return geometry.decode(geometry.exps(encoded[::k], product(shares[:, None], logs)[:, 0]))
