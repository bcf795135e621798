"""The rules that choose a best-matching unit and the neighbourhood weights h for a sample."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_positive
from uncrease_ref.numeric.execution import DEFAULT
from uncrease_ref.numeric.sums import dot
from uncrease_ref.prototypes.engine.lattice import Grid, check_grid
from uncrease_ref.prototypes.engine.neighborhood import Neighborhood
from uncrease_ref.prototypes.engine.schedule import rank_weights
from uncrease_ref.search.brute_force import brute_force
from uncrease_ref.search.nearest import block_width, nearest_of
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.rows import Rows


class Coupling(NamedTuple):
    rule: str = "rank"  # or "kohonen", "heskes", or "nearest" for the winner alone
    width: float = 1.0  # lambda over the ranks, or sigma over the grid
    grid: Grid = Grid()  # for "kohonen" and "heskes"


class Responses(NamedTuple):
    """One row per sample."""

    shares: Floats  # the sample's factor times h, for each prototype
    nearest: Indices  # the winner, and the runner-up where the rule ranks
    losses: Floats


class Rule(ABC):
    """A coupling at one fixed neighbourhood width."""

    def to_costs(self, rdists: Floats, samples: Floats) -> Floats:
        """Convert reduced distances to the costs that pick the winner."""
        return rdists

    @abstractmethod
    def respond(self, costs: Floats, factors: Floats) -> Responses: ...


class ByRank(Rule):
    def __init__(self, width: float, count: int) -> None:
        self.weights = rank_weights(width, count)

    def respond(self, costs: Floats, factors: Floats) -> Responses:
        order = np.argsort(costs, axis=1, kind="stable")
        rows, ranked = np.arange(len(costs))[:, None], order[:, : len(self.weights)]
        shares = np.zeros(costs.shape)
        shares[rows, ranked] = self.weights * factors[:, None]
        nearest = order[:, [0, min(1, costs.shape[1] - 1)]]
        return Responses(shares, nearest, dot(self.weights, costs[rows, ranked]))


class ByWinner(Rule):
    """A rule whose weights depend only on the winner.

    Rows can thus be summed per winner and spread over the neighbourhood later. In this base class
    only the winner learns, as in k-means.
    """

    def respond(self, costs: Floats, factors: Floats) -> Responses:
        winners = costs.argmin(1)
        pulls = zip(winners.tolist(), factors, strict=True)
        shares = np.array(
            [self.winner_shares(winner, factor, costs.shape[1]) for winner, factor in pulls]
        )
        return Responses(shares, np.column_stack([winners, winners]), costs.min(1))

    def winner_shares(self, winner: int, factor: float, count: int) -> Floats:
        return np.where(np.arange(count) == winner, factor, 0.0)

    def winners(self, prototypes: Floats, rows: Rows) -> Neighbors:
        return nearest_of(prototypes, rows, 1)

    def spread(self, by_winner: Floats) -> Floats:
        return by_winner


class Kohonen(ByWinner):
    def __init__(self, grid: Grid, sigma: float) -> None:
        self.neighborhood = Neighborhood(grid, sigma)
        self.totals = np.ones(grid.units)  # the divisor of each winner's h

    def winner_shares(self, winner: int, factor: float, count: int) -> Floats:
        return self.neighborhood.fill(winner, factor / self.totals[winner])

    def spread(self, by_winner: Floats) -> Floats:
        return self.neighborhood.smooth(by_winner / self.totals[:, None])


class Heskes(Kohonen):
    """Heskes's rule: a unit's cost is the neighbourhood-weighted mean of the reduced distances."""

    def __init__(self, grid: Grid, sigma: float) -> None:
        super().__init__(grid, sigma)
        self.totals = self.neighborhood.smooth(self.totals[:, None])[:, 0]

    def to_costs(self, rdists: Floats, samples: Floats) -> Floats:
        # With missing values, count only the observed fraction, which is what a step lowers.
        observed = (~np.isnan(samples)).sum(1, keepdims=True) / samples.shape[1]
        costs: Floats = self.neighborhood.smooth(rdists.T).T / self.totals * observed
        return costs

    def winners(self, prototypes: Floats, rows: Rows) -> Neighbors:
        found = Neighbors(np.zeros((rows.size, 1), np.int64), np.zeros((rows.size, 1)))
        complete, incomplete = rows.missing == 0, rows.subset(np.flatnonzero(rows.missing))
        means, variances = self.neighborhood.moments(prototypes)
        own = nearest_of(means, rows.subset(np.flatnonzero(complete)), 1, variances)
        found.indices[complete], found.rdists[complete] = own

        def costs_of(block: slice) -> Floats:
            samples = incomplete.read(block)
            return self.to_costs(rows.metric.rdists(samples, prototypes), samples)

        rest = brute_force(costs_of, incomplete.size, block_width(prototypes), 1, DEFAULT)
        found.indices[~complete], found.rdists[~complete] = rest
        return found


def check_rule(rule: str, metric: Metric) -> None:
    if rule == "heskes" and not metric.euclidean_rdists:
        raise ValueError(
            "a Heskes map needs the Euclidean or the cosine metric, since only there does a step to"
            " the mean lower its energy; use a Kohonen map"
        )


def check_coupling(coupling: Coupling, prototypes: Floats, metric: Metric) -> None:
    check_positive("width", coupling.width)
    check_rule(coupling.rule, metric)
    if coupling.rule in ("kohonen", "heskes"):
        check_grid(coupling.grid, prototypes)


def make_rule(coupling: Coupling, count: int) -> Rule:
    return ByRank(coupling.width, count) if coupling.rule == "rank" else winner_rule(coupling)


def winner_rule(coupling: Coupling) -> ByWinner:
    if coupling.rule == "nearest":
        return ByWinner()
    return (Heskes if coupling.rule == "heskes" else Kohonen)(coupling.grid, coupling.width)
