"""A few Euclidean coordinates for every node, whatever the metric, from its distances to pivots.

This is landmark MDS. On Euclidean rows it projects on the principal axes of the pivots, which also
removes most of the noise of wide rows.
"""

import numpy as np

from uncrease_ref.embedding.mds import principal_axes
from uncrease_ref.embedding.nodes import Nodes
from uncrease_ref.graph.landmarks import rdists_in
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.scaling import unit_scale
from uncrease_ref.numeric.sums import largest_magnitude, product
from uncrease_ref.shape.surroundings import Surroundings, spread
from uncrease_ref.spaces.metric import NO_SHARED_COLUMNS

AXES = 24  # twice as many as a spectrum shows, since the data may bend through the others
PIVOTS = 96  # so many rarely miss one of a dozen clusters


def flat_coordinates(nodes: Nodes, around: Surroundings, execution: Execution) -> Floats:
    """Give at least two columns, in units that make the pivots about 1 apart."""
    execution.report("axes", 0)
    n = nodes.graph.size
    # The sparsest tenth may be outliers, each of which would take an axis.
    pivots = around.densest_first[spread(n - n // 10, PIVOTS)]
    rdists = rdists_in(nodes.points, nodes.graph)
    lengths = np.array([rdists(pivot) for pivot in pivots.tolist()])
    is_known = lengths < NO_SHARED_COLUMNS
    lengths = lengths if nodes.points is None else nodes.points.length(lengths)
    # Two rows that share no observed column count as far apart as any two pivots.
    widest = largest_magnitude(np.where(is_known, lengths, 0)[:, pivots])
    lengths = np.minimum(np.where(is_known, lengths, widest), widest * 2.0**40) * unit_scale(widest)

    axes = principal_axes(lengths[:, pivots], AXES, execution)
    coordinates = np.zeros((n, max(len(axes.vectors), 2)))
    centred = lengths * lengths - axes.row_means[:, None]
    coordinates[:, : len(axes.vectors)] = product(axes.vectors, centred).T / (axes.spreads * -2)
    return coordinates
