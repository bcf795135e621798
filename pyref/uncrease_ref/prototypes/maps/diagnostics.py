"""The best-matching units, topographic error and U-matrix of a fitted map, in its own metric."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_positive
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.prototypes.engine.assignment import prototype_rows, query
from uncrease_ref.prototypes.engine.coupling import Coupling, check_rule, winner_rule
from uncrease_ref.prototypes.engine.lattice import Grid, are_adjacent, check_grid, grid_edges
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.space import EUCLIDEAN, Space


def map_winners(
    prototypes: Floats,
    grid: Grid,
    winner_sigma: float,
    X: Samples,
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> Indices:
    """Return each row's best-matching unit: by Heskes's rule, or the nearest if sigma is 0."""
    check_grid(grid, prototypes)
    coupling = Coupling("kohonen", 1.0, grid)
    if winner_sigma != 0:
        check_positive("winner_sigma", winner_sigma)
        coupling = Coupling("heskes", winner_sigma, grid)
    encoded, rows = query(prototypes, X, space)
    check_rule(coupling.rule, rows.metric)
    return winner_rule(coupling).winners(encoded, rows).indices[:, 0]


def topographic_error(
    prototypes: Floats,
    grid: Grid,
    X: Samples,
    space: Space = EUCLIDEAN,
    execution: Execution = DEFAULT,
) -> float:
    """Return the weighted fraction of rows whose two nearest units are not adjacent."""
    check_grid(grid, prototypes)
    encoded, rows = query(prototypes, X, space)
    nearest = nearest_of(encoded, rows, min(2, grid.units)).indices
    return rows.mean(np.where(are_adjacent(grid, nearest[:, 0], nearest[:, -1]), 0.0, 1.0))


def u_matrix(
    prototypes: Floats, grid: Grid, space: Space = EUCLIDEAN, execution: Execution = DEFAULT
) -> Floats:
    """Return each unit's mean distance to its adjacent units."""
    check_grid(grid, prototypes)
    units, edges = prototype_rows("prototypes", prototypes, space), grid_edges(grid)
    lengths = units.metric.length(units.metric.pair_rdists(*map(units.read, edges.T)))
    sums = np.bincount(edges.ravel(), np.repeat(lengths, 2), grid.units)
    means = sums / np.maximum(np.bincount(edges.ravel(), minlength=grid.units), 1)
    return unscale(means, units.boundary.scale).reshape(grid.height, grid.width)
