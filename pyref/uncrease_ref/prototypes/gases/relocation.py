"""Relocates the least useful prototypes to regions of high error (breathing k-means: Fritzke 2020).

Small steps cannot move a prototype across the empty space between clusters. So each round adds a
few where the error is highest, and removes as many where that costs least. Only epoch statistics
are used, so it also works on remote rows.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.prototypes.engine.coupled import CoupledLearner
from uncrease_ref.prototypes.engine.coupling import Coupling
from uncrease_ref.prototypes.engine.epoch import state_of
from uncrease_ref.prototypes.engine.momentum import Momentum
from uncrease_ref.prototypes.engine.population import Population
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


def refine(prototypes: Floats, stage: Population, look_ahead: bool) -> Trial:
    state, momentum = state_of(prototypes, Coupling("nearest"), stage.rows), Momentum()
    for _ in range(STEPS):
        state, _ = momentum.step(state, stage, LOOK_AHEAD * look_ahead)
    return Trial(state.frames, stage.gather_statistics(state._replace(learning=False))[0])


def better(first: Trial, second: Trial) -> Trial:
    return second if second.statistics.loss < first.statistics.loss else first


def add_prototypes(trial: Trial, failures: int, done: int, metric: Metric) -> Floats:
    """Add prototypes where the error is highest: on the worst rows, or by turns as splits."""
    errors = trial.statistics.errors
    depth = max(DEPTH, len(errors) // 16) * (DEPTH - failures % DEPTH) // DEPTH
    if failures:  # randomise the choice, since the same one would fail again
        errors = errors * random_uniform(0, done, len(errors))
    worst = np.argsort(-errors, kind="stable")[: min(depth, np.count_nonzero(errors))]
    added, share = trial.prototypes[worst], np.array([SPLIT if failures % 2 else 1.0])
    for i, k in enumerate(worst.tolist()):  # moving a copy fills the row's missing values
        metric.pull(added[i : i + 1], trial.statistics.worst_rows[k : k + 1], share)
    return np.vstack([trial.prototypes, added])


def remove_prototypes(trial: Trial, count: int, metric: Metric) -> Floats:
    """Remove the least useful prototypes, keeping each one's nearest other to take its rows."""
    prototypes, dropped, frozen = trial.prototypes, list[int](), set[int]()
    for k in np.argsort(trial.statistics.utilities, kind="stable").tolist():
        if len(dropped) < len(prototypes) - count and k not in frozen:
            [rdists] = metric.rdists(prototypes[k : k + 1], prototypes)
            rdists[k] = np.inf
            dropped.append(k)
            frozen.add(int(rdists.argmin()))
    # Added prototypes fill the freed slots, so that all others keep their indices.
    result = prototypes[:count].copy()
    staying = [k for k in range(count, len(prototypes)) if k not in dropped]
    result[sorted(k for k in dropped if k < count)] = prototypes[staying]
    return result


def run_rounds(
    best: Trial, stage: Population, effort: Effort, look_ahead: bool, execution: Execution
) -> Trial:
    metric, count, failures = stage.rows.metric, len(best.prototypes), 0
    for done in range(effort.rounds):
        loss = best.statistics.loss
        if failures == effort.failures or count == 1 or loss == 0:
            break
        execution.report("relocation", done / effort.rounds)
        trial = refine(add_prototypes(best, failures, done, metric), stage, look_ahead)
        trial = refine(remove_prototypes(trial, count, metric), stage, look_ahead)
        if not trial.statistics.loss < loss * (1 - effort.gain):
            failures += 1
        if trial.statistics.loss < loss * (1 - MIN_GAIN):
            best = trial
    return best


def relocate(learner: CoupledLearner, given: Floats | None) -> Floats:
    """Improve on the learner's prototypes, or on `given` if there are any and they are better."""
    full, execution = learner.stages.full, learner.epochs.execution
    start, shortened = learner.state.frames, learner.plan.counts.early > 0
    if shortened:
        sample = learner.stages.fine
        start = run_rounds(
            refine(start, sample, True), sample, on_sample(len(start)), True, execution
        ).prototypes
    best = refine(start, full, shortened)
    # Without momentum no step raises a squared loss, so the result is no worse than `given`.
    if given is not None:
        best = better(best, refine(given, full, False))
    thorough = Effort(max(2, learner.epochs.count // 3), MAX_FAILURES, MIN_GAIN)
    best = run_rounds(best, full, ON_ALL_ROWS if shortened else thorough, shortened, execution)
    return better(refine(best.prototypes, full, False), best).prototypes
