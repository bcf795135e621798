"""Ward's and average linkage of weighted points."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.spaces.metric import Metric


class Pair(NamedTuple):
    """The cheapest pair is joined first. The joined cluster keeps the lower number."""

    cost: float
    low: int
    high: int


NO_PAIR = Pair(math.inf, 2**31 - 1, 2**31 - 1)


def pair_of(cost: float, a: int, b: int) -> Pair:
    return Pair(cost, min(a, b), max(a, b))


class DistanceLinkage:
    """Keeps the cost of every pair, by the updates of Lance and Williams."""

    def __init__(self, points: Floats, masses: Floats, metric: Metric, ward: bool) -> None:
        lengths = np.triu(metric.length(metric.rdists(points, points)), 1)
        lengths += lengths.T
        self.masses, self.ward, self.alive = masses.copy(), ward, np.ones(len(points), np.bool_)
        factors = 2 * (masses[:, None] * masses) / (masses[:, None] + masses)
        self.costs = factors * (lengths * lengths) if ward else lengths

    def candidates(self, a: int) -> list[Pair]:
        others = np.flatnonzero(self.alive & (np.arange(len(self.alive)) != a))
        pairs = zip(self.costs[a, others].tolist(), others.tolist(), strict=True)
        return [pair_of(cost, a, b) for cost, b in pairs]

    def join(self, a: int, b: int) -> None:
        costs, masses = self.costs, self.masses
        # Average linkage is Ward's formula without the terms of the third cluster.
        third = masses if self.ward else np.zeros(len(masses))
        total = (masses[a] + third) * costs[a] + (masses[b] + third) * costs[b]
        total = (total - third * costs[a, b]) / (masses[a] + masses[b] + third)
        costs[a] = costs[:, a] = np.maximum(total, 0)
        masses[a] += masses[b]
        self.alive[b] = False


def agglomerate(linkage: DistanceLinkage, count: int, execution: Execution) -> list[Pair]:
    """Make the cheapest join again and again, until one cluster is left."""

    def cheapest(a: int) -> Pair:
        return min(linkage.candidates(a), default=NO_PAIR)

    best, joins = [cheapest(a) for a in range(count)], list[Pair]()
    while (join := min(best)) != NO_PAIR:
        execution.report("clusters", len(joins) / count)
        joins.append(join)
        linkage.join(join.low, join.high)
        best[join.low] = best[join.high] = NO_PAIR
        for offer in linkage.candidates(join.low):
            other = offer.low + offer.high - join.low
            stale = best[other].low + best[other].high - other in (join.low, join.high)
            best[other] = cheapest(other) if stale else min(best[other], offer)
            best[join.low] = min(best[join.low], offer)
    return joins
