"""Takes the nodes of a graph from their start to their final positions."""

import math

import numpy as np

from uncrease_ref.embedding.charts import inner_range
from uncrease_ref.embedding.isomap_model import IsomapModel
from uncrease_ref.embedding.layout.forces import Descent, attractions, descend
from uncrease_ref.embedding.layout.neighbor_embedding import NeighborOptions
from uncrease_ref.embedding.layout.stretching import axis_shares, continuity, stretched
from uncrease_ref.graph.copies import distinct_rows
from uncrease_ref.graph.edges import edges_of
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.numeric.scaling import unit_scale
from uncrease_ref.numeric.sums import largest_magnitude, ordered_sum

ITERATIONS = 500  # with 300, classes more often stay in several pieces
# The standard deviation of a start that is not trusted. It is a fraction of the layout's, so that
# rows can still pass each other.
START_SPREAD = 2.0
JITTER = 2.0**-20  # separates rows that start at one place
# The pull towards a perfect start. It holds a sheet flat against the noise of the repulsion.
PULL = 0.003
# Any Isomap gets a tenth of that, or groups would drift from their places while they gather.
WEAKEST_PULL = 0.0003
# With fewer rows, the graph is too thin to hold the layout together, so the pull grows, up to a
# limit at which neighbours still decide the details.
FEW_ROWS, STRONGEST_PULL = 3000, 0.05
LEAST_TRUST = 0.05  # below it, stretching changes too little to be worth measuring the forces


def normalised(coordinates: Floats, seed: int) -> Floats:
    """Centre and scale a start, with its outliers moved to the edge of the other rows."""
    coordinates = coordinates * unit_scale(largest_magnitude(coordinates))
    ranges = [inner_range(axis) for axis in coordinates.T]
    axes = np.clip(coordinates, *np.transpose(ranges)).T
    axes = axes - ordered_sum(axes)[:, None] / len(coordinates)
    spread = math.sqrt(float(ordered_sum(axes * axes).max()) / len(coordinates))
    noise = random_uniform(seed, 1, coordinates.size).reshape(coordinates.shape) - 0.5
    start: Floats = axes.T * (START_SPREAD / spread if spread > 0 else 0) + JITTER * noise
    return start


def trust_in(start: IsomapModel) -> float:
    """Trust the Isomap as far as it keeps the geodesics: hardly, unless the data is a sheet."""
    trust = max(1 - float(start.residual_variance[-1]), 0.0)
    for _ in range(3):
        trust *= trust
    return trust


def pull_towards(trust: float, n: int) -> float:
    thinness = max(1.0, FEW_ROWS / n)
    return min(max(PULL * (thinness * thinness) * trust, WEAKEST_PULL), STRONGEST_PULL)


def positions_of(
    start: IsomapModel, k: int, options: NeighborOptions, execution: Execution
) -> tuple[Floats, int]:
    """Return the position of each node of the start's graph, and the iterations that ran."""
    given, graph = len(options.init) > 0, start.graph
    coordinates = (options.init if given else start.embedding)[distinct_rows(start.originals)]
    first, springs = normalised(coordinates, options.random_seed), attractions(graph, k)
    trust = 0.0 if given else trust_in(start)
    settled = trust * continuity(graph, first) if trust >= LEAST_TRUST else 0.0
    if settled > 0:
        shares = axis_shares(start.residual_variance)
        first = stretched(springs, first, shares, settled, options.repulsion, options.random_seed)
    descent = Descent(
        ITERATIONS if options.max_iter is None else options.max_iter,
        options.repulsion,
        0.0 if given else pull_towards(trust, graph.size),
        options.random_seed,
        options.callback,
        settled,
    )
    positions, iterations = descend(springs, first, descent, execution)
    # Different rows may be at distance 0, as with the cosine metric. They share one position.
    for low, high in zip(*edges_of(graph).where(edges_of(graph).lengths == 0)[:2], strict=True):
        positions[high] = positions[low]
    return positions, iterations
