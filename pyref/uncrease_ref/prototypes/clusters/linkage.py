"""Agglomerative clustering, and the linkages that say what it costs to join two clusters."""

import copy
import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.prototypes.clusters.borders import Borders
from uncrease_ref.spaces.metric import Metric


class Join(NamedTuple):
    """The cheapest join goes first. The joined cluster keeps the lower number."""

    cost: float
    low: int
    high: int


NO_JOIN = Join(math.inf, 2**31 - 1, 2**31 - 1)


class Linkage(ABC):
    @abstractmethod
    def candidates(self, a: int) -> list[Join]:
        """List the joins that cluster a can make."""

    @abstractmethod
    def join(self, a: int, b: int) -> None:
        """Merge cluster b into cluster a."""


def join_of(cost: float, a: int, b: int) -> Join:
    return Join(cost, min(a, b), max(a, b))


class GraphLinkage(Linkage):
    """Joins the clusters with the most edges between them for their sizes."""

    def __init__(self, borders: Borders) -> None:
        self.borders = copy.deepcopy(borders)

    def candidates(self, a: int) -> list[Join]:
        around = self.borders.around[a].items()
        return [join_of(self.borders.separation(a, b, own.weight), a, b) for b, own in around]

    def join(self, a: int, b: int) -> None:
        self.borders.join(a, b)


class DistanceLinkage(Linkage):
    """Ward's or average linkage of weighted points, by the updates of Lance and Williams."""

    def __init__(self, points: Floats, masses: Floats, metric: Metric, ward: bool) -> None:
        lengths = np.triu(metric.length(metric.rdists(points, points)), 1)
        lengths += lengths.T
        self.masses, self.ward, self.alive = masses.copy(), ward, np.ones(len(points), np.bool_)
        factors = 2 * (masses[:, None] * masses) / (masses[:, None] + masses)
        self.costs = factors * (lengths * lengths) if ward else lengths

    def candidates(self, a: int) -> list[Join]:
        others = np.flatnonzero(self.alive & (np.arange(len(self.alive)) != a))
        pairs = zip(self.costs[a, others].tolist(), others.tolist(), strict=True)
        return [join_of(cost, a, b) for cost, b in pairs]

    def join(self, a: int, b: int) -> None:
        costs, masses = self.costs, self.masses
        # Average linkage is Ward's formula without the terms of the third cluster.
        third = masses if self.ward else np.zeros(len(masses))
        total = (masses[a] + third) * costs[a] + (masses[b] + third) * costs[b]
        total = (total - third * costs[a, b]) / (masses[a] + masses[b] + third)
        costs[a] = costs[:, a] = np.maximum(total, 0)
        masses[a] += masses[b]
        self.alive[b] = False


def agglomerate(linkage: Linkage, count: int, execution: Execution) -> list[Join]:
    """Make the cheapest join again and again, until the linkage offers none."""

    def cheapest(a: int) -> Join:
        return min(linkage.candidates(a), default=NO_JOIN)

    best, joins = [cheapest(a) for a in range(count)], list[Join]()
    while (join := min(best)) != NO_JOIN:
        execution.report("clusters", len(joins) / count)
        joins.append(join)
        linkage.join(join.low, join.high)
        best[join.low] = best[join.high] = NO_JOIN
        for offer in linkage.candidates(join.low):
            other = offer.low + offer.high - join.low
            stale = best[other].low + best[other].high - other in (join.low, join.high)
            best[other] = cheapest(other) if stale else min(best[other], offer)
            best[join.low] = min(best[join.low], offer)
    return joins
