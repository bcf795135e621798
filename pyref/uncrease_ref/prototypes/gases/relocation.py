"""Relocates the least useful prototypes to regions of high error (breathing k-means: Fritzke 2020).

Small steps cannot move a prototype across the empty space between clusters. So each round adds a
few where the error is highest, and removes as many where that costs least. Only epoch statistics
are used, so it also works on remote rows.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.prototypes.engine.coupling import Coupling
from uncrease_ref.prototypes.engine.epoch import EpochState, advance
from uncrease_ref.prototypes.engine.statistics import Statistics
from uncrease_ref.spaces.metrics import make_metric

# Up to this lambda the runner-up's weight is under 1%, so the loss is nearly that of k-means.
MAX_RELOCATION_LAMBDA = 0.2
# Prototypes added per round at first: Fritzke's default, or a sixteenth of a large gas.
DEPTH = 5
STEPS = 4  # k-means steps after each change; they give most of the gain
MIN_GAIN = 1e-4  # the relative drop in loss that counts as a success
# Failures lower the number added, in a cycle of five. With four cycles, 1 fit in 100 ends 1% above
# the loss of restarted k-means; with two cycles, 1 in 40 does.
MAX_FAILURES = 4 * DEPTH
# A split moves this fraction of the way to the worst row: near enough to halve the prototype's
# Voronoi region, instead of serving only its edge.
SPLIT = 0.125

Gather = Callable[[EpochState], Statistics]  # accumulates all rows


class Trial(NamedTuple):
    prototypes: Floats
    statistics: Statistics


class Relocation:
    def __init__(self, state: EpochState, gather: Gather, execution: Execution = DEFAULT) -> None:
        self.state = state._replace(coupling=Coupling("nearest"), rate=1.0)
        self.metric = make_metric(state.space)
        self.gather = gather
        self.execution = execution

    def refine(self, prototypes: Floats) -> Trial:
        state = self.state._replace(
            frames=prototypes, masses=np.zeros(len(prototypes)), learning=True
        )
        for _ in range(STEPS):
            state = advance(state, self.gather(state))
        return Trial(state.frames, self.gather(state._replace(learning=False)))

    def add_prototypes(self, trial: Trial, failures: int, done: int) -> Floats:
        """Add prototypes where the error is highest: on the worst rows, or by turns as splits."""
        errors = trial.statistics.errors
        depth = max(DEPTH, len(errors) // 16) * (DEPTH - failures % DEPTH) // DEPTH
        if failures:  # randomise the choice, since the same one would fail again
            errors = errors * random_uniform(0, done, len(errors))
        worst = np.argsort(-errors, kind="stable")[: min(depth, np.count_nonzero(errors))]
        added, share = trial.prototypes[worst], np.array([SPLIT if failures % 2 else 1.0])
        for i, k in enumerate(worst.tolist()):  # moving a copy fills the row's missing values
            self.metric.pull(added[i : i + 1], trial.statistics.worst_rows[k : k + 1], share)
        return np.vstack([trial.prototypes, added])

    def remove_prototypes(self, trial: Trial, count: int) -> Floats:
        """Remove the least useful prototypes, keeping each one's nearest other to take its rows."""
        prototypes, dropped, frozen = trial.prototypes, list[int](), set[int]()
        for k in np.argsort(trial.statistics.utilities, kind="stable").tolist():
            if len(dropped) < len(prototypes) - count and k not in frozen:
                [rdists] = self.metric.rdists(prototypes[k : k + 1], prototypes)
                rdists[k] = np.inf
                dropped.append(k)
                frozen.add(int(rdists.argmin()))
        # Added prototypes fill the freed slots, so that all others keep their indices.
        result = prototypes[:count].copy()
        staying = [k for k in range(count, len(prototypes)) if k not in dropped]
        result[sorted(k for k in dropped if k < count)] = prototypes[staying]
        return result

    def relocate(self, starts: list[Floats], epochs: int) -> Floats:
        """Improve on the best of the starts, in at most one round per three epochs of training."""
        best = min(map(self.refine, starts), key=lambda trial: trial.statistics.loss)
        count, rounds = len(best.prototypes), max(2, epochs // 3)
        failures = 0
        for done in range(rounds):
            if failures == MAX_FAILURES or count == 1 or best.statistics.loss == 0:
                break
            self.execution.report("relocation", done / rounds)
            trial = self.refine(self.add_prototypes(best, failures, done))
            trial = self.refine(self.remove_prototypes(trial, count))
            if trial.statistics.loss < best.statistics.loss * (1 - MIN_GAIN):
                best = trial
            else:
                failures += 1
        last = self.refine(best.prototypes)
        return (last if last.statistics.loss <= best.statistics.loss else best).prototypes
