"""Moves rows by attraction along the graph's edges, and by repulsion from random rows.

Every row steps from the positions of the iteration before, so the rows are independent.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.supplied_graph import ranks_in_rows
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_sample, random_uniform
from uncrease_ref.numeric.sums import ordered_sum

# The rows that repel each row in one iteration. With half as many, the noise costs neighbours.
SAMPLES = 16
# Their total strength, against an attraction of 1. More keeps more neighbours, and splits groups.
REPULSION = 14.0
# For this share of the iterations the repulsion is weak, so that the pieces of a group can gather.
# It then grows to its full strength within the second share.
GATHERING, RAMP = 0.25, 0.1
FIRST_PUSH = 0.15  # with 0.2 the pieces of large groups stay apart, and less costs distances
# To gather, pieces must cross the picture, and momentum multiplies their speed by 1 / (1 - it). It
# then falls, since it also keeps rows from settling beside their nearest neighbours.
FIRST_MOMENTUM, LAST_MOMENTUM = 0.95, 0.7
# The start's scale follows the layout's slowly, so it is measured only every so many iterations.
RESCALE_INTERVAL = 10


class Descent(NamedTuple):
    iterations: int
    repulsion: float  # relative to the default
    pull: float  # towards the start, at whichever scale fits the layout best
    random_seed: int
    callback: Callable[[int, float], bool] | None
    settled: float = 0.0  # 1 for a start of its final size, which a weak repulsion would shrink


def attractions(graph: Graph, k: int) -> Graph:
    """Weight each row's k nearest by 1 / rank, and add both ends. A row's edges average 1."""
    by_rank = 1 / np.arange(1.0, k + 1)
    shares = np.append(by_rank / (2 * ordered_sum(by_rank)), 0)
    own = shares[np.minimum(ranks_in_rows(graph, np.ones(len(graph.indices), np.bool_)), k)]
    return graph._replace(weights=own + own[np.argsort(graph.indices, kind="stable")])


def cauchy_denominators(differences: Floats) -> Floats:
    """Return 1 plus the squared lengths, for differences with one row per axis."""
    total: Floats = 1 + differences[0] * differences[0]
    for axis in differences[1:]:
        total += axis * axis
    return total


def descend(
    graph: Graph, start: Floats, descent: Descent, execution: Execution
) -> tuple[Floats, int]:
    """Take a graph of attractions and a centred start. Return the layout and the iterations run."""
    n, seed = graph.size, descent.random_seed
    # In a shuffled order, the row at a fixed offset is a random one.
    order = random_sample(seed, 0, n, n)
    places = np.argsort(order)
    rows, others = places[graph.entry_rows()], places[graph.indices]
    anchors = np.ascontiguousarray(start[order].T)
    positions, velocities = anchors.copy(), np.zeros(anchors.shape)
    # A row with many edges takes shorter steps, or it would oscillate.
    damping = 1 / np.maximum(np.bincount(rows, graph.weights, n), 1)
    length, stretch = float(ordered_sum(ordered_sum(anchors * anchors))), 1.0
    first_push = FIRST_PUSH + (1 - FIRST_PUSH) * descent.settled
    for step in range(descent.iterations):
        done = step / descent.iterations
        execution.report("layout", done)
        if step % RESCALE_INTERVAL == 0:
            stretch = float(ordered_sum(ordered_sum(positions * anchors))) / length
        since = max(done - GATHERING, 0.0)
        ramp = min(1.0, first_push + (1 - first_push) * since / RAMP)
        momentum = FIRST_MOMENTUM + (LAST_MOMENTUM - FIRST_MOMENTUM) * since / (1 - GATHERING)
        push, forces = descent.repulsion * REPULSION / SAMPLES * ramp, np.zeros(anchors.shape)
        for draw in random_uniform(seed, 2 + step, SAMPLES).tolist():
            differences = positions - np.roll(positions, -1 - int(draw * (n - 1)), axis=1)
            denominators = cauchy_denominators(differences)
            forces += push / (denominators * denominators) * differences
        differences = positions[:, others] - positions[:, rows]
        pulls = graph.weights / cauchy_denominators(differences) * differences
        forces += [np.bincount(rows, axis, n) for axis in pulls]
        forces += descent.pull * (stretch * anchors - positions)
        velocities = momentum * velocities + (1 - done) * damping * forces
        positions += velocities
        if descent.callback:
            moved = float(ordered_sum(ordered_sum(velocities * velocities))) / n
            if descent.callback(step, moved):
                break
    return np.ascontiguousarray(positions.T[places]), step + 1
