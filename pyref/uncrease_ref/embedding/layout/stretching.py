"""Stretches a trusted start to the size at which the forces balance.

A curve or a sheet that starts smaller grows everywhere at once, faster than its ends can move
apart, and so it buckles.
"""

import numpy as np

from uncrease_ref.embedding.layout.forces import REPULSION, SAMPLES
from uncrease_ref.graph.components import pieces
from uncrease_ref.graph.edges import Graph, edges_of
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.random import random_sample
from uncrease_ref.numeric.sums import norm, ordered_sum, quotient, squared_norm

# The forces are measured on one row in so many, and on at least so many rows. That gives about a
# hundred close pairs on a line of any length, and its size to within a few percent.
ONE_ROW_IN, LEAST_ROWS = 8, 1024
LARGEST_FACTOR = 2.0**16  # a line of 10^8 rows needs less
HALVINGS = 6  # find the factor to within 2%


def continuity(graph: Graph, start: Floats) -> float:
    """Return 1 for data in one piece, down to 0 where gaps take up half of the start's width.

    Stretching the gaps between clusters would only leave the picture empty. A gap is an edge
    between the pieces that remain when every row lets go of its longest edge.
    """
    rows, longest = graph.entry_rows(), np.zeros(graph.size)
    np.maximum.at(longest, rows, graph.weights)
    released = graph.weights >= np.maximum(longest[rows], longest[graph.indices])
    labels = pieces(graph._replace(weights=released.astype(np.float64)), 0)
    first, second, _ = edges_of(graph)
    apart = labels[first] != labels[second]
    gaps = float(ordered_sum(norm(start[first[apart]] - start[second[apart]])))
    width = float(np.ptp(start, axis=0).max())
    return 1 - 2 * gaps / width if 2 * gaps < width else 0.0


def axis_shares(residual_variance: Floats) -> Floats:
    """Return 1 for each axis that shows the data's shape, and 0 for one that shows its noise.

    An axis counts fully if it and the later ones remove half of the residual variance, and not at
    all below a quarter. Noise lengthens short geodesics most, which bends the Isomap of a line.
    """
    left = quotient(residual_variance[-1:], residual_variance[:-1], 1)
    return np.append(1.0, np.clip(3 - 4 * left, 0, 1))


def smoothed(graph: Graph, start: Floats) -> Floats:
    """Move each row to the mean of those that attract it, as the first iterations will."""
    rows = graph.entry_rows()
    sums = [np.bincount(rows, graph.weights * axis[graph.indices], graph.size) for axis in start.T]
    totals = np.bincount(rows, graph.weights, graph.size).astype(np.float64)
    return quotient(np.transpose(sums), totals[:, None], 0)


def balancing_factor(graph: Graph, start: Floats, repulsion: float, seed: int) -> float:
    """Return the factor, at least 1, up to which enlarging the start lowers the forces' energy."""
    count = min(graph.size, max(graph.size // ONE_ROW_IN, LEAST_ROWS))
    some = random_sample(seed, 0, graph.size, count)
    rows, partners = graph.entry_rows(), min(SAMPLES, count - 1)
    own = np.isin(rows, some)
    weights, edges = graph.weights[own], squared_norm(start[rows[own]] - start[graph.indices[own]])
    others = [np.roll(some, -1 - offset) for offset in range(partners)]
    pairs = np.concatenate([squared_norm(start[some] - start[other]) for other in others])

    def grows(factor: float) -> bool:
        near, far = factor * factor * edges, factor * factor * pairs
        inwards = float(ordered_sum(weights * near / (1 + near)))
        outwards = float(ordered_sum(far / ((1 + far) * (1 + far))))
        return repulsion * REPULSION / partners * outwards > inwards

    factor = 1.0
    while factor < LARGEST_FACTOR and grows(2 * factor):
        factor *= 2
    step = factor
    for _ in range(HALVINGS):
        step /= 2
        if grows(factor + step):
            factor += step
    return factor


def stretched(
    graph: Graph, start: Floats, shares: Floats, settled: float, repulsion: float, seed: int
) -> Floats:
    """Take a graph of attractions. Each axis goes `settled` times its share of the way."""
    factor = balancing_factor(graph, smoothed(graph, start * shares), repulsion, seed)
    return start * (1 + (factor - 1) * settled * shares)
