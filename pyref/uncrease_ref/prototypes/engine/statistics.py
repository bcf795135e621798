"""The statistics of a pass over rows, as sums that can be merged across blocks."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.sums import ROW_BLOCK, blocked_sum, ordered_sum, tree_sum
from uncrease_ref.prototypes.engine.coupling import Rule
from uncrease_ref.prototypes.engine.edges import edge_table
from uncrease_ref.search.nearest import block_width
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.manifolds.geometry import step_damping
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.rows import Rows


class Statistics(NamedTuple):
    """Weighted sums over rows, with one entry or row per prototype.

    A map in flat space sums the rows assigned to each unit. Other models sum the
    neighbourhood-weighted steps to the rows.
    """

    weight: float
    loss: float
    hits: Floats  # the total weight of the rows assigned to the prototype
    masses: Floats  # the total weight of the terms in `sums`
    sums: Floats
    observed: Floats  # `masses` per column; has no columns unless missing values are allowed
    links: Indices  # the pairs that are some row's two nearest, when a gas is evaluated

    # These are filled only under the rule "nearest", with `learning` off or `scoring` on.
    errors: Floats  # the loss of the rows assigned to the prototype
    utilities: Floats  # by how much the loss would rise without the prototype
    worst_distances: Floats  # the largest reduced distance among its rows
    worst_rows: Floats  # the first row at that distance, encoded


class Wanted(NamedTuple):
    """The number of columns of each matrix in the statistics, or 0 if it is not needed."""

    sums: int
    observed: int
    worst_rows: int = 0


def no_statistics(count: int, wanted: Wanted) -> Statistics:
    sums = np.zeros((count, wanted.sums))
    observed = np.zeros((count, wanted.observed))
    hits, masses = np.zeros((2, count))
    errors, utilities, worst_distances = np.zeros((3, count if wanted.worst_rows else 0))
    scores = errors, utilities, worst_distances, np.zeros((len(errors), wanted.worst_rows))
    return Statistics(0.0, 0.0, hits, masses, sums, observed, edge_table([]), *scores)


def have_same_shapes(a: Statistics, b: Statistics) -> bool:
    def shapes(statistics: Statistics) -> list[tuple[int, ...]]:
        return [np.shape(part) for part in statistics._replace(links=statistics.links[:0])]

    return shapes(a) == shapes(b)


def merge(a: Statistics, b: Statistics) -> Statistics:
    """Combine the statistics of two sets of rows. The rows of `a` precede those of `b`."""
    if not have_same_shapes(a, b) or a.links.shape[1] != 2:
        raise ValueError("the statistics come from different states")
    return Statistics(
        weight=a.weight + b.weight,
        loss=a.loss + b.loss,
        hits=a.hits + b.hits,
        masses=a.masses + b.masses,
        sums=a.sums + b.sums,
        observed=a.observed + b.observed,
        links=edge_table((x, y) for x, y in a.links.tolist() + b.links.tolist()),
        errors=a.errors + b.errors,
        utilities=a.utilities + b.utilities,
        worst_distances=np.maximum(a.worst_distances, b.worst_distances),
        worst_rows=np.where(
            (b.worst_distances > a.worst_distances)[:, None], b.worst_rows, a.worst_rows
        ),
    )


def score_prototypes(
    total: Statistics, rows: Rows, first: int, winners: Indices, rdists: Floats
) -> None:
    """Set each prototype's error, utility and worst row for the block that starts at `first`.

    `rdists` holds the reduced distances to each row's two nearest prototypes.
    """
    weights, count = rows.weights[first : first + len(rdists)], len(total.errors)
    total.errors[:] = np.bincount(winners, weights * rdists[:, 0], count)
    total.utilities[:] = np.bincount(winners, weights * (rdists[:, -1] - rdists[:, 0]), count)
    least = np.where(weights > 0, rdists[:, 0], 0.0)
    order = np.argsort(-least, kind="stable")[: np.count_nonzero(least)]
    units, places = np.unique(winners[order], return_index=True)
    total.worst_distances[units] = least[order[places]]
    if len(units):
        total.worst_rows[units] = rows.read(first + order[places])


def sum_by_winner(rows: Rows, found: Neighbors, count: int, wanted: Wanted) -> Statistics:
    def of_block(first: int) -> Statistics:
        block, total = slice(first, first + ROW_BLOCK), no_statistics(count, wanted)
        weights, winners = rows.weights[block], found.indices[block, 0]
        width = wanted.sums or wanted.observed
        for part in row_blocks(len(weights), width) if width else ():
            points = rows.read(slice(first + part.start, first + part.stop))
            if wanted.sums:
                np.add.at(total.sums, winners[part], weights[part, None] * np.nan_to_num(points))
            if wanted.observed:
                np.add.at(total.observed, winners[part], weights[part, None] * ~np.isnan(points))
        if wanted.worst_rows:
            score_prototypes(total, rows, first, winners, found.rdists[block])
        hits = np.bincount(winners, weights, count).astype(np.float64)
        loss = float(blocked_sum(weights * found.rdists[block, 0]))
        return total._replace(weight=float(blocked_sum(weights)), loss=loss, hits=hits, masses=hits)

    return tree_sum(map(of_block, range(0, rows.size, ROW_BLOCK)), merge)


def add_in_order(total: Floats, terms: Floats) -> Floats:
    return ordered_sum(np.concatenate([total[None], terms]), 0)


def sum_by_share(
    rows: Rows, prototypes: Floats, metric: Metric, rule: Rule, wanted: Wanted, labels: Indices
) -> Statistics:
    """Sum the neighbourhood-weighted steps, and write each row's winner to `labels`."""

    def add_up(total: Statistics, samples: Floats, rdists: Floats, shares: Floats) -> None:
        masses = shares * step_damping(metric.bending, rdists) if metric.bending else shares
        total.masses[:] = add_in_order(total.masses, masses)
        for k in np.flatnonzero(shares.any(0)):
            own = np.flatnonzero(shares[:, k])
            if wanted.sums:
                logs = metric.logs(prototypes[k : k + 1], samples[own])
                total.sums[k] = add_in_order(total.sums[k], shares[own, k, None] * logs)
            if wanted.observed:
                seen = shares[own, k, None] * ~np.isnan(samples[own])
                total.observed[k] = add_in_order(total.observed[k], seen)

    def of_block(first: int) -> Statistics:
        total, weights = (
            no_statistics(len(prototypes), wanted),
            rows.weights[first : first + ROW_BLOCK],
        )
        losses, nearest = np.zeros(len(weights)), np.zeros((len(weights), 2), np.int64)
        for part in row_blocks(len(weights), block_width(prototypes)):
            samples = rows.read(slice(first + part.start, first + part.stop))
            costs = rule.to_costs(metric.rdists(samples, prototypes), samples)
            shares, nearest[part], losses[part] = rule.respond(costs, weights[part])
            add_up(total, samples, costs, shares)
        labels[first : first + ROW_BLOCK] = nearest[:, 0]
        pairs = [] if wanted.sums else np.sort(nearest[weights > 0]).tolist()
        return total._replace(
            weight=float(blocked_sum(weights)),
            loss=float(blocked_sum(weights * losses)),
            hits=np.bincount(nearest[:, 0], weights, len(prototypes)).astype(np.float64),
            links=edge_table((a, b) for a, b in pairs if a != b),
        )

    return tree_sum(map(of_block, range(0, rows.size, ROW_BLOCK)), merge)
