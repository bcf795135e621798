"""What a pass over rows finds, in a form that adds up."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.sums import ROW_BLOCK, blocked_sum, ordered_sum, tree_sum
from uncrease_ref.prototypes.engine.coupling import Rule
from uncrease_ref.prototypes.engine.edges import edge_table
from uncrease_ref.search.nearest import block_width
from uncrease_ref.search.neighbors import Neighbors
from uncrease_ref.spaces.manifolds.geometry import stiffness
from uncrease_ref.spaces.metric import Metric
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
    observed: Floats  # the weight behind each column; no columns without gaps
    links: Indices  # each row's two nearest prototypes, where a gas is measured

    # Where the rule "nearest" is measured; else these are empty.
    errors: Floats  # the loss of the rows won
    utilities: Floats  # by how much the loss would rise without the prototype
    worst_keys: Floats
    worst_rows: Floats  # the frame of the first row with that key


class Wanted(NamedTuple):
    """The columns of each part of the statistics, or 0 if it is not wanted."""

    sums: int
    observed: int
    worst_rows: int = 0


def no_statistics(count: int, wanted: Wanted) -> Statistics:
    sums = np.zeros((count, wanted.sums))
    observed = np.zeros((count, wanted.observed))
    hits, masses = np.zeros((2, count))
    errors, utilities, worst_keys = np.zeros((3, count if wanted.worst_rows else 0))
    appraisal = errors, utilities, worst_keys, np.zeros((len(errors), wanted.worst_rows))
    return Statistics(0.0, 0.0, hits, masses, sums, observed, edge_table([]), *appraisal)


def shapes_of(statistics: Statistics) -> list[tuple[int, ...]]:
    return [np.shape(part) for part in statistics._replace(links=statistics.links[:0])]


def merge(a: Statistics, b: Statistics) -> Statistics:
    """Give the statistics of both sets of rows, of which a's come first."""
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
        errors=a.errors + b.errors,
        utilities=a.utilities + b.utilities,
        worst_keys=np.maximum(a.worst_keys, b.worst_keys),
        worst_rows=np.where((b.worst_keys > a.worst_keys)[:, None], b.worst_rows, a.worst_rows),
    )


def appraise(total: Statistics, rows: Rows, first: int, winners: Indices, rdists: Floats) -> None:
    """`keys` are those of the nearest two, for a block of rows from `first` on."""
    weights, count = rows.weights[first : first + len(rdists)], len(total.errors)
    total.errors[:] = np.bincount(winners, weights * rdists[:, 0], count)
    total.utilities[:] = np.bincount(winners, weights * (rdists[:, -1] - rdists[:, 0]), count)
    served = np.where(weights > 0, rdists[:, 0], 0.0)
    order = np.argsort(-served, kind="stable")[: np.count_nonzero(served)]
    cells, places = np.unique(winners[order], return_index=True)
    total.worst_keys[cells] = served[order[places]]
    if len(cells):
        total.worst_rows[cells] = rows.read(first + order[places])


def sum_by_winner(rows: Rows, found: Neighbors, count: int, wanted: Wanted) -> Statistics:
    def of_block(first: int) -> Statistics:
        block, total = slice(first, first + ROW_BLOCK), no_statistics(count, wanted)
        weights, winners = rows.weights[block], found.indices[block, 0]
        width = wanted.sums or wanted.observed
        for part in row_blocks(len(weights), width) if width else ():
            encoded = rows.read(slice(first + part.start, first + part.stop))
            if wanted.sums:
                np.add.at(total.sums, winners[part], weights[part, None] * np.nan_to_num(encoded))
            if wanted.observed:
                np.add.at(total.observed, winners[part], weights[part, None] * ~np.isnan(encoded))
        if wanted.worst_rows:
            appraise(total, rows, first, winners, found.rdists[block])
        hits = np.bincount(winners, weights, count).astype(np.float64)
        loss = float(blocked_sum(weights * found.rdists[block, 0]))
        return total._replace(weight=float(blocked_sum(weights)), loss=loss, hits=hits, masses=hits)

    return tree_sum(map(of_block, range(0, rows.size, ROW_BLOCK)), merge)


def add_in_order(total: Floats, terms: Floats) -> Floats:
    return ordered_sum(np.concatenate([total[None], terms]), 0)


def sum_by_share(
    rows: Rows, encoded: Floats, metric: Metric, rule: Rule, wanted: Wanted, labels: Indices
) -> Statistics:
    """Also writes each row's winner to `labels`."""

    def add_up(total: Statistics, samples: Floats, rdists: Floats, shares: Floats) -> None:
        masses = shares * stiffness(metric.bending, rdists) if metric.bending else shares
        total.masses[:] = add_in_order(total.masses, masses)
        for k in np.flatnonzero(shares.any(0)):
            own = np.flatnonzero(shares[:, k])
            if wanted.sums:
                logs = metric.logs(encoded[k : k + 1], samples[own])
                total.sums[k] = add_in_order(total.sums[k], shares[own, k, None] * logs)
            if wanted.observed:
                seen = shares[own, k, None] * ~np.isnan(samples[own])
                total.observed[k] = add_in_order(total.observed[k], seen)

    def of_block(first: int) -> Statistics:
        total, weights = (
            no_statistics(len(encoded), wanted),
            rows.weights[first : first + ROW_BLOCK],
        )
        losses, nearest = np.zeros(len(weights)), np.zeros((len(weights), 2), np.int64)
        for part in row_blocks(len(weights), block_width(encoded)):
            samples = rows.read(slice(first + part.start, first + part.stop))
            costs = rule.costs(metric.rdists(samples, encoded), samples)
            shares, nearest[part], losses[part] = rule.respond(costs, weights[part])
            add_up(total, samples, costs, shares)
        labels[first : first + ROW_BLOCK] = nearest[:, 0]
        pairs = [] if wanted.sums else np.sort(nearest[weights > 0]).tolist()
        return total._replace(
            weight=float(blocked_sum(weights)),
            loss=float(blocked_sum(weights * losses)),
            hits=np.bincount(nearest[:, 0], weights, len(encoded)).astype(np.float64),
            links=edge_table((a, b) for a, b in pairs if a != b),
        )

    return tree_sum(map(of_block, range(0, rows.size, ROW_BLOCK)), merge)
