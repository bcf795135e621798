"""Relocation in a stream, where earlier rows are known only as masses on their prototypes."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.sums import blocked_sum
from uncrease_ref.prototypes.engine.epoch import EpochState
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.rows import Rows

LIGHTEST = 8  # prototypes that are tried for a merger, since trying all would be quadratic
MARGIN = 2  # of gain over cost, so that chance in a chunk does not keep prototypes on the move


def cheapest_merger(encoded: Floats, masses: Floats, metric: Metric) -> tuple[float, int, int]:
    """Give the error that it adds, the prototype that it frees, and the one that stays."""
    mergers = []
    for k in np.argsort(masses, kind="stable")[:LIGHTEST].tolist():
        [rdists] = metric.rdists(encoded[k : k + 1], encoded)
        rdists[k] = np.inf
        other = int(rdists.argmin())
        share = masses[other] / (masses[k] + masses[other]) if masses[k] > 0 else 0
        mergers.append((float(masses[k] * share * rdists[other]), k, other))
    return min(mergers)


def relocate_in_stream(state: EpochState, rows: Rows) -> list[int]:
    """Move prototypes onto the worst rows, while that gains more than a merger costs; list them."""
    encoded, masses, observed = state.frames, state.masses, state.observed
    rows, metric, moved = rows.subset(rows.counted()), rows.metric, list[int]()
    winners, rdists = (part[:, 0] for part in nearest_of(encoded, rows, 1))
    expected = masses + np.bincount(winners, rows.weights, len(encoded))  # with the new rows
    while len(moved) < len(encoded) - 1:
        worst = int(rdists.argmax())
        seat = encoded[winners[worst], None].copy()
        metric.pull(seat, rows.read(slice(worst, worst + 1)), np.ones(1))
        own = nearest_of(seat, rows, 1).rdists[:, 0]
        gain = float(blocked_sum(rows.weights * np.maximum(rdists - own, 0)))
        cost, freed, other = cheapest_merger(encoded, expected, metric)
        if not gain > MARGIN * cost:
            break
        if masses[freed] > 0:
            masses[other] += masses[freed]
            share = np.array([masses[freed] / masses[other]])
            metric.pull(encoded[other : other + 1], encoded[freed : freed + 1], share)
        if observed.size:
            observed[other], observed[freed] = observed[other] + observed[freed], 0
        taken = own < rdists
        expected[other] += expected[freed]
        encoded[freed], masses[freed] = seat[0], 0
        expected[freed] = blocked_sum(rows.weights * taken)
        winners[taken], rdists[taken] = freed, own[taken]
        moved.append(freed)
    return moved
