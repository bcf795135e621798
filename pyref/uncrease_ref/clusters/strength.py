"""The evidence that two sides of a border are different clusters.

If rows are spread evenly, the share of a side's edges that cross a cut is about an edge's length
over the distance between the two sides' centres. A split's strength is the log of how much lighter
its border is than that, plus terms for a valley and for a step in density.
docs/clusters.md says on which data the constants were chosen.
"""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.weighted_graph import SPARSITY_STEPS
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_positive
from uncrease_ref.numeric.elementary import portable_log
from uncrease_ref.numeric.sums import squared_norm

# The tree puts its borders where rows happen to be sparse, so even evenly spread rows have splits
# of nearly this strength.
THRESHOLD = 2.7
# Added to a border's weight, in rows, since a few edges may be missing by chance.
CHANCE_WEIGHT = 0.2
# What a valley and a step count for, beside a bottleneck.
VALLEY = 1.15
STEP = 0.35
# In many dimensions the estimates of density are noisy, so a greater difference counts no more.
MOST_DEPTH = 3.0
# A border is never expected to be lighter than the share 1 / MOST_EDGES_APART.
MOST_EDGES_APART = 100.0


class Side(NamedTuple):
    """A member of a WeightedGraph, or several together."""

    size: int
    sparsity: int
    sums: Floats


def log(value: float) -> float:
    return float(portable_log(np.array([value]))[0])


def threshold_for(resolution: float) -> float:
    """A resolution of 2 accepts borders that are twice as heavy."""
    check_positive("resolution", resolution)
    return THRESHOLD - log(resolution)


def edges_apart(a: Floats, b: Floats) -> float:
    """Estimate the distance between two centres, in edges.

    A landmark sees only the part of it that points its way, which is a third of its square in three
    dimensions.
    """
    offsets = a[2:] / a[0] - b[2:] / b[0]
    distance = math.sqrt(3 * float(squared_norm(offsets)) / len(offsets))
    return min(max(distance / float((a[1] + b[1]) / (a[0] + b[0])), 1.0), MOST_EDGES_APART)


def strength_of(a: Side, b: Side, weight: int, sparsity: int, row_size: float) -> float:
    """Take the border's weight, and its sum of sparsities."""
    own = [float(side.sparsity) / float(side.size) / (2 * SPARSITY_STEPS) for side in (a, b)]
    apart, depth, rows = 1.0, MOST_DEPTH, float(weight) / row_size
    if weight:
        apart = edges_apart(a.sums, b.sums)
        depth = float(sparsity) / float(weight) / (2 * SPARSITY_STEPS) - max(own)
    # A valley is more certain the more rows it has: it counts with their power 3/4.
    root = math.sqrt(rows + 1)
    valley = min(max(depth, 0.0), MOST_DEPTH) * (root * math.sqrt(root))
    bottleneck = float(min(a.size, b.size)) / row_size / apart / (rows + CHANCE_WEIGHT)
    step = min(abs(own[0] - own[1]), MOST_DEPTH)
    return log(bottleneck) + VALLEY * log(valley + math.sqrt(valley * valley + 1)) + STEP * step


def gain_of(strength: float, threshold: float, a: float, b: float) -> float:
    """A split earns or loses up to 1 for each pair of rows that it separates. Take the masses."""
    excess = strength - threshold
    return excess / math.sqrt(1 + excess * excess) * (a * b)
