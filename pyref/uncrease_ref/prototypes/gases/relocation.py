"""Relocates the least useful prototypes to regions of high error (breathing k-means: Fritzke 2020).

Small steps cannot move a prototype across the empty space between clusters. So each round adds a
few where the error is highest, and removes as many where that costs least. Only epoch statistics
are used, so it also works on remote rows.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.prototypes.engine.coupled import CoupledLearner
from uncrease_ref.prototypes.engine.coupling import Coupling
from uncrease_ref.prototypes.engine.momentum import Momentum
from uncrease_ref.prototypes.engine.stages import Stage
from uncrease_ref.prototypes.engine.statistics import Statistics
from uncrease_ref.spaces.metric import Metric

# Up to this lambda the runner-up's weight is under 1%, so the loss is nearly that of k-means.
MAX_RELOCATION_LAMBDA = 0.2
# Prototypes added per round at first: Fritzke's default, or a sixteenth of a large gas.
DEPTH = 5
STEPS = 4  # k-means steps after each change; they give most of the gain
LOOK_AHEAD = 0.8  # their momentum in the shortened schedule; 0.9 overshoots
MIN_GAIN = 1e-4  # the relative drop in loss that counts as a success
# Failures lower the number added, in a cycle of five. With four cycles, 1 fit in 100 ends 1% above
# the loss of restarted k-means; with two cycles, 1 in 40 does.
MAX_FAILURES = 4 * DEPTH
# A split moves this fraction of the way to the worst row: near enough to halve the prototype's
# Voronoi region, instead of serving only its edge.
SPLIT = 0.125


class Effort(NamedTuple):
    """How long one run of rounds goes on."""

    rounds: int
    failures: int  # it stops after this many rounds that gain less than `gain`
    gain: float


# The shortened schedule searches for a good arrangement on its sample, where rounds are cheap and
# gains under a thousandth are noise. The rounds on all rows then serve the small clusters and the
# tails that the sample missed, for as long as they gain. Two failures try both ways of adding.
ON_ALL_ROWS = Effort(10, 2, 1e-3)


def on_sample(count: int) -> Effort:
    """With many prototypes a round tries many places at once, so fewer failures are conclusive."""
    return Effort(25, min(max(320 // count, 2), MAX_FAILURES), 1e-3)


class Trial(NamedTuple):
    prototypes: Floats
    statistics: Statistics


def refine(prototypes: Floats, stage: Stage, look_ahead: bool) -> Trial:
    state, momentum = stage.state_of(prototypes, Coupling("nearest")), Momentum()
    for _ in range(STEPS):
        state, _ = momentum.step(state, stage, LOOK_AHEAD * look_ahead)
    return Trial(state.encoded, stage.gather_statistics(state._replace(learning=False))[0])


def better(first: Trial, second: Trial) -> Trial:
    return second if second.statistics.loss < first.statistics.loss else first


def relocation_depth(count: int) -> int:
    """Return how many prototypes a round adds at first."""
    return max(DEPTH, count // 16)


def largest_positive(values: Floats, count: int) -> Indices:
    """List the places of up to `count` values above zero, the largest first."""
    return np.argsort(-values, kind="stable")[: min(count, np.count_nonzero(values))]


def with_added(
    prototypes: Floats, statistics: Statistics, listed: Indices, share: float, metric: Metric
) -> Floats:
    """Append a copy of each listed prototype, moved this share of the way to its worst row."""
    added = prototypes[listed]
    for i, k in enumerate(listed.tolist()):  # moving a copy fills the row's missing values
        metric.pull(added[i : i + 1], statistics.worst_rows[k : k + 1], np.array([share]))
    return np.vstack([prototypes, added])


def add_prototypes(trial: Trial, failures: int, done: int, metric: Metric) -> Floats:
    """Add prototypes where the error is highest: on the worst rows, or by turns as splits."""
    errors = trial.statistics.errors
    depth = relocation_depth(len(errors)) * (DEPTH - failures % DEPTH) // DEPTH
    if failures:  # randomise the choice, since the same one would fail again
        errors = errors * random_uniform(0, done, len(errors))
    worst, share = largest_positive(errors, depth), SPLIT if failures % 2 else 1.0
    return with_added(trial.prototypes, trial.statistics, worst, share, metric)


def most_useful(prototypes: Floats, utilities: Floats, count: int, metric: Metric) -> Indices:
    """List the `count` prototypes that stay when the least useful are removed.

    Each removed prototype's nearest other stays, since it takes the rows.
    """
    dropped, frozen = list[int](), set[int]()
    for k in np.argsort(utilities, kind="stable").tolist():
        if len(dropped) < len(prototypes) - count and k not in frozen:
            [rdists] = metric.rdists(prototypes[k : k + 1], prototypes)
            rdists[k] = np.inf
            dropped.append(k)
            frozen.add(int(rdists.argmin()))
    # Added prototypes fill the freed slots, so that all others keep their indices.
    kept = np.arange(count)
    staying = [k for k in range(count, len(prototypes)) if k not in dropped]
    kept[sorted(k for k in dropped if k < count)] = staying
    return kept


def run_rounds(
    best: Trial, stage: Stage, effort: Effort, look_ahead: bool, execution: Execution
) -> Trial:
    metric, count, failures = stage.rows.metric, len(best.prototypes), 0
    for done in range(effort.rounds):
        loss = best.statistics.loss
        if failures == effort.failures or count == 1 or loss == 0:
            break
        execution.report("relocation", done / effort.rounds)
        trial = refine(add_prototypes(best, failures, done, metric), stage, look_ahead)
        kept = most_useful(trial.prototypes, trial.statistics.utilities, count, metric)
        trial = refine(trial.prototypes[kept], stage, look_ahead)
        if not trial.statistics.loss < loss * (1 - effort.gain):
            failures += 1
        if trial.statistics.loss < loss * (1 - MIN_GAIN):
            best = trial
    return best


def relocate_on_sample(prototypes: Floats, sample: Stage, execution: Execution) -> Floats:
    """Search for a good arrangement on a sample, where rounds are cheap."""
    effort = on_sample(len(prototypes))
    return run_rounds(refine(prototypes, sample, True), sample, effort, True, execution).prototypes


def relocate_on_all_rows(prototypes: Floats, stage: Stage, execution: Execution) -> Floats:
    """Serve the small clusters and the tails that a sample missed."""
    return run_rounds(
        refine(prototypes, stage, True), stage, ON_ALL_ROWS, True, execution
    ).prototypes


def relocate(learner: CoupledLearner, given: Floats | None) -> Floats:
    """Improve on the learner's prototypes, or on `given` if there are any and they are better."""
    full, execution = learner.stages.full, learner.epochs.execution
    start, shortened = learner.state.encoded, learner.plan.counts.early > 0
    if shortened:
        start = relocate_on_sample(start, learner.stages.fine, execution)
    best = refine(start, full, shortened)
    # Without momentum no step raises a squared loss, so the result is no worse than `given`.
    if given is not None:
        best = better(best, refine(given, full, False))
    thorough = Effort(max(2, learner.epochs.count // 3), MAX_FAILURES, MIN_GAIN)
    best = run_rounds(best, full, ON_ALL_ROWS if shortened else thorough, shortened, execution)
    return better(refine(best.prototypes, full, False), best).prototypes
