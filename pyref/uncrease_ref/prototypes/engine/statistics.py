"""What a pass over rows finds, in a form that adds up."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.sums import ROW_BLOCK, blocked_sum, ordered_sum, tree_sum
from uncrease_ref.prototypes.engine.assignment import block_width
from uncrease_ref.prototypes.engine.coupling import Rule
from uncrease_ref.prototypes.engine.edges import edge_table
from uncrease_ref.spaces.manifolds.geometry import stiffness
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.neighbors import Neighbors
from uncrease_ref.spaces.rows import Rows


class Statistics(NamedTuple):
    """Weighted sums over rows, with one entry or row per prototype.

    A map with straight steps sums the frames that each unit wins. Every other model sums each
    prototype's steps to the rows, times its share in them.
    """

    weight: float
    loss: float
    hits: Floats  # the weight of the rows won
    masses: Floats  # the weight behind `sums`
    sums: Floats
    observed: Floats  # the weight behind each entry of `sums`; no columns without gaps
    links: Indices  # each row's two nearest prototypes, where a gas is measured


class Wanted(NamedTuple):
    """The columns of the sums, which are 0 if only the outcome counts, and whether gaps occur."""

    columns: int
    gaps: bool


def no_statistics(count: int, wanted: Wanted) -> Statistics:
    sums = np.zeros((count, wanted.columns))
    observed = np.zeros((count, wanted.columns if wanted.gaps else 0))
    return Statistics(0.0, 0.0, np.zeros(count), np.zeros(count), sums, observed, edge_table([]))


def shapes_of(statistics: Statistics) -> list[tuple[int, ...]]:
    parts = statistics.hits, statistics.masses, statistics.sums, statistics.observed
    return [*(part.shape for part in parts), statistics.links.shape[1:]]


def merge(a: Statistics, b: Statistics) -> Statistics:
    """Give the statistics of both sets of rows. Swapping a and b changes no bit."""
    if shapes_of(a) != shapes_of(b) or a.links.shape[1] != 2:
        raise ValueError("the statistics come from different states")
    return Statistics(
        weight=a.weight + b.weight,
        loss=a.loss + b.loss,
        hits=a.hits + b.hits,
        masses=a.masses + b.masses,
        sums=a.sums + b.sums,
        observed=a.observed + b.observed,
        links=edge_table((x, y) for x, y in a.links.tolist() + b.links.tolist()),
    )


def sum_by_winner(rows: Rows, found: Neighbors, count: int, wanted: Wanted) -> Statistics:
    def of_block(first: int) -> Statistics:
        block, total = slice(first, first + ROW_BLOCK), no_statistics(count, wanted)
        weights, winners = rows.weights[block], found.indices[block, 0]
        for part in row_blocks(len(weights), wanted.columns) if wanted.columns else ():
            frames = rows.read(slice(first + part.start, first + part.stop))
            np.add.at(total.sums, winners[part], weights[part, None] * np.nan_to_num(frames))
            if wanted.gaps:
                np.add.at(total.observed, winners[part], weights[part, None] * ~np.isnan(frames))
        hits = np.bincount(winners, weights, count).astype(np.float64)
        loss = float(blocked_sum(weights * found.keys[block, 0]))
        return total._replace(weight=float(blocked_sum(weights)), loss=loss, hits=hits, masses=hits)

    return tree_sum(map(of_block, range(0, rows.size, ROW_BLOCK)), merge)


def add_in_order(total: Floats, terms: Floats) -> Floats:
    return ordered_sum(np.concatenate([total[None], terms]), 0)


def sum_by_share(
    rows: Rows, frames: Floats, metric: Metric, rule: Rule, wanted: Wanted, labels: Indices
) -> Statistics:
    """Also writes each row's winner to `labels`."""

    def add_up(total: Statistics, samples: Floats, keys: Floats, shares: Floats) -> None:
        masses = shares * stiffness(metric.bending, keys) if metric.bending else shares
        total.masses[:] = add_in_order(total.masses, masses)
        for k in np.flatnonzero(shares.any(0)) if wanted.columns else ():
            own = np.flatnonzero(shares[:, k])
            logs = metric.logs(frames[k : k + 1], samples[own])
            total.sums[k] = add_in_order(total.sums[k], shares[own, k, None] * logs)
            if wanted.gaps:
                seen = shares[own, k, None] * ~np.isnan(samples[own])
                total.observed[k] = add_in_order(total.observed[k], seen)

    def of_block(first: int) -> Statistics:
        total, weights = no_statistics(len(frames), wanted), rows.weights[first : first + ROW_BLOCK]
        losses, nearest = np.zeros(len(weights)), np.zeros((len(weights), 2), np.int64)
        for part in row_blocks(len(weights), block_width(frames)):
            samples = rows.read(slice(first + part.start, first + part.stop))
            costs = rule.costs(metric.keys(samples, frames), samples)
            shares, nearest[part], losses[part] = rule.respond(costs, weights[part])
            add_up(total, samples, costs, shares)
        labels[first : first + ROW_BLOCK] = nearest[:, 0]
        pairs = [] if wanted.columns else np.sort(nearest[weights > 0]).tolist()
        return total._replace(
            weight=float(blocked_sum(weights)),
            loss=float(blocked_sum(weights * losses)),
            hits=np.bincount(nearest[:, 0], weights, len(frames)).astype(np.float64),
            links=edge_table((a, b) for a, b in pairs if a != b),
        )

    return tree_sum(map(of_block, range(0, rows.size, ROW_BLOCK)), merge)
