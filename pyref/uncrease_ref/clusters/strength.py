"""The evidence that two sides of a border are different clusters.

If rows are spread evenly, the share of a side's edges that cross a cut is about an edge's length
over the distance between the two sides' centres. A split's strength is the log of how much lighter
its border is than that. A valley along the border adds to it. All the edges that leave either
side take from it, since a cluster keeps most of its edges and a crumb of noise does not.
docs/clusters.md says on which data the constants were chosen.
"""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.weighted_graph import SPARSITY_STEPS, WeightedGraph
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_positive
from uncrease_ref.numeric.elementary import portable_log
from uncrease_ref.numeric.sums import squared_norm

# The tree puts its borders where rows happen to be sparse, so even evenly spread rows have splits
# of nearly this strength.
THRESHOLD = 2.8
# Added to a border's weight, in rows, since a few edges may be missing by chance.
CHANCE_WEIGHT = 0.0625
# What a valley and the share of edges that leave a side count for, beside a bottleneck.
VALLEY = 1.5
LEAK = 1.7
# In many dimensions the estimates of density are noisy, so a deeper valley counts no more.
MOST_DEPTH = 3.0
# Centres that are farther apart than this count as this far.
MOST_EDGES_APART = 100.0
# A long, thin shape has many places where it may be narrow by chance. Centres that are this many
# edges apart need a border half as heavy, or a quarter of all rings would be cut.
LONG = 24.0


class Side(NamedTuple):
    """A member of a WeightedGraph, or several together."""

    size: int
    sparsity: int
    outer: int  # the weight of all its borders
    sums: Floats


def log(value: float) -> float:
    return float(portable_log(np.array([value]))[0])


def threshold_for(resolution: float) -> float:
    """A resolution of 2 accepts borders that are twice as heavy."""
    check_positive("resolution", resolution)
    return THRESHOLD - log(resolution)


def join_size(a: float, b: float) -> float:
    """Combine the sizes of two clusters into what their border is compared with.

    The smaller has the power 7/8, nearly as in a graph's conductance. The power 3/8 of the larger
    keeps a large cluster from absorbing all its small neighbours first.
    """
    low, high = (math.sqrt(math.sqrt(math.sqrt(size))) for size in sorted((a, b)))
    return min(a, b) / low * (high * high * high)


def edges_apart(a: Floats, b: Floats) -> float:
    """Estimate the distance between two centres, in edges of the sparser side.

    A landmark sees only the part of it that points its way, which is a third of its square in three
    dimensions.
    """
    offsets = a[2:] / a[0] - b[2:] / b[0]
    distance = math.sqrt(3 * float(squared_norm(offsets)) / len(offsets))
    return min(max(distance / float(max(a[1] / a[0], b[1] / b[0])), 1.0), MOST_EDGES_APART)


def strength_of(a: Side, b: Side, weight: int, sparsity: int, graph: WeightedGraph) -> float:
    """Take the border's weight, and its sum of sparsities."""
    own = [float(side.sparsity) / float(side.size) / (2 * SPARSITY_STEPS) for side in (a, b)]
    apart, depth, rows = 1.0, MOST_DEPTH, float(weight) / graph.row_size
    if weight:
        apart = edges_apart(a.sums, b.sums)
        depth = float(sparsity) / float(weight) / (2 * SPARSITY_STEPS) - max(own)
    # A valley is more certain the more rows it has.
    valley = min(max(depth, 0.0), MOST_DEPTH) * math.sqrt(rows + 1)
    # A border is less likely to be light by chance in more dimensions, and between larger parts.
    sizes = join_size(float(a.size), float(b.size)) / math.sqrt(math.sqrt(float(graph.total)))
    expected = sizes / graph.row_size / (apart * (1 + apart / LONG)) * math.sqrt(graph.dimension)
    leaks = [float(side.outer) / float(side.size) for side in (a, b)]
    return (
        log(expected / (rows + CHANCE_WEIGHT))
        + VALLEY * log(valley + math.sqrt(valley * valley + 1))
        - LEAK * (leaks[0] + leaks[1])
    )


def gain_of(strength: float, threshold: float, a: float, b: float) -> float:
    """A split earns or loses up to the geometric mean of the masses of its two sides."""
    excess = strength - threshold
    return excess / math.sqrt(4 + excess * excess) * math.sqrt(a * b)
