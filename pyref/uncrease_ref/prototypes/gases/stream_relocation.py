"""Relocation in a stream, where earlier rows are known only by their total weight per prototype."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.sums import blocked_sum
from uncrease_ref.prototypes.engine.epoch import EpochState
from uncrease_ref.search.nearest import nearest_of
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.rows import Rows

# Only this many of the lightest prototypes are tried for a merge; trying all would be quadratic.
LIGHTEST = 8
# The gain must exceed the cost by this factor, so that noise does not keep prototypes moving.
MARGIN = 2


def cheapest_merge(prototypes: Floats, masses: Floats, metric: Metric) -> tuple[float, int, int]:
    """Return the cheapest merge's added error, the prototype that it frees, and the one kept."""
    merges = []
    for k in np.argsort(masses, kind="stable")[:LIGHTEST].tolist():
        [rdists] = metric.rdists(prototypes[k : k + 1], prototypes)
        rdists[k] = np.inf
        other = int(rdists.argmin())
        share = masses[other] / (masses[k] + masses[other]) if masses[k] > 0 else 0
        merges.append((float(masses[k] * share * rdists[other]), k, other))
    return min(merges)


def relocate_in_stream(state: EpochState, rows: Rows) -> list[int]:
    """Move prototypes to the worst-fitted rows while the gain outweighs a merge, and list them."""
    prototypes, masses, observed = state.encoded, state.masses, state.observed
    rows, metric, moved = rows.subset(rows.counted()), rows.metric, list[int]()
    winners, rdists = (part[:, 0] for part in nearest_of(prototypes, rows, 1))
    # The masses including the new rows.
    expected = masses + np.bincount(winners, rows.weights, len(prototypes))
    while len(moved) < len(prototypes) - 1:
        worst = int(rdists.argmax())
        candidate = prototypes[winners[worst], None].copy()
        metric.pull(candidate, rows.read(slice(worst, worst + 1)), np.ones(1))
        to_candidate = nearest_of(candidate, rows, 1).rdists[:, 0]
        gain = float(blocked_sum(rows.weights * np.maximum(rdists - to_candidate, 0)))
        cost, freed, other = cheapest_merge(prototypes, expected, metric)
        if not gain > MARGIN * cost:
            break
        if masses[freed] > 0:
            masses[other] += masses[freed]
            share = np.array([masses[freed] / masses[other]])
            metric.pull(prototypes[other : other + 1], prototypes[freed : freed + 1], share)
        if observed.size:
            observed[other], observed[freed] = observed[other] + observed[freed], 0
        taken = to_candidate < rdists
        expected[other] += expected[freed]
        prototypes[freed], masses[freed] = candidate[0], 0
        expected[freed] = blocked_sum(rows.weights * taken)
        winners[taken], rdists[taken] = freed, to_candidate[taken]
        moved.append(freed)
    return moved
