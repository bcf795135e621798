"""Moving prototypes from where they do little to where the error is high.

Steps along the way cannot carry a prototype across the gap between two clusters. So a few are added
in the worst cells, and as many dropped where they are missed least (breathing k-means: Fritzke,
2020). All of it rests on the epoch's statistics, so it runs wherever the rows are.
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

NARROW = 0.2  # a lambda at which the runner-up learns under 1%, so that the loss is k-means's
DEPTH = 5  # prototypes added at first: Fritzke's number, or a sixteenth of a large gas
STEPS = 4  # of k-means after each change, which gain most of what it will
GAIN = 1e-4  # of the loss: less is not worth another round
# Each failure lowers the number added. Four times through that range leave one fit in a hundred a
# percent above restarted k-means; twice leave one in forty.
FAILURES = 4 * DEPTH
SPLIT = 0.125  # of the way to the worst row: near enough to halve the cell, not to serve its rim

Gather = Callable[[EpochState], Statistics]  # accumulates all rows


class Trial(NamedTuple):
    encoded: Floats
    statistics: Statistics


class Relocation:
    def __init__(self, state: EpochState, gather: Gather, execution: Execution = DEFAULT) -> None:
        self.state = state._replace(coupling=Coupling("nearest"), rate=1.0)
        self.metric = make_metric(state.space)
        self.gather = gather
        self.execution = execution

    def settled(self, encoded: Floats) -> Trial:
        state = self.state._replace(frames=encoded, masses=np.zeros(len(encoded)), learning=True)
        for _ in range(STEPS):
            state = advance(state, self.gather(state))
        return Trial(state.frames, self.gather(state._replace(learning=False)))

    def grown(self, trial: Trial, failures: int, done: int) -> Floats:
        """Add prototypes in cells of high error: by turns on their worst rows, or as splits."""
        errors = trial.statistics.errors
        depth = max(DEPTH, len(errors) // 16) * (DEPTH - failures % DEPTH) // DEPTH
        if failures:  # the same cells would fail again
            errors = errors * random_uniform(0, done, len(errors))
        worst = np.argsort(-errors, kind="stable")[: min(depth, np.count_nonzero(errors))]
        added, share = trial.encoded[worst], np.array([SPLIT if failures % 2 else 1.0])
        for i, k in enumerate(worst.tolist()):  # which leaves the row's gaps filled
            self.metric.pull(added[i : i + 1], trial.statistics.worst_rows[k : k + 1], share)
        return np.vstack([trial.encoded, added])

    def shrunk(self, trial: Trial, count: int) -> Floats:
        """Drop those whose loss costs least. That cost counts on the nearest other, which stays."""
        encoded, dropped, frozen = trial.encoded, list[int](), set[int]()
        for k in np.argsort(trial.statistics.utilities, kind="stable").tolist():
            if len(dropped) < len(encoded) - count and k not in frozen:
                [rdists] = self.metric.rdists(encoded[k : k + 1], encoded)
                rdists[k] = np.inf
                dropped.append(k)
                frozen.add(int(rdists.argmin()))
        # The added ones take the free places, so that all others keep their numbers.
        result = encoded[:count].copy()
        staying = [k for k in range(count, len(encoded)) if k not in dropped]
        result[sorted(k for k in dropped if k < count)] = encoded[staying]
        return result

    def run(self, starts: list[Floats], epochs: int) -> Floats:
        """Improve on the best of the starts, in at most one round per three epochs of training."""
        best = min(map(self.settled, starts), key=lambda trial: trial.statistics.loss)
        count, rounds = len(best.encoded), max(2, epochs // 3)
        failures = 0
        for done in range(rounds):
            if failures == FAILURES or count == 1 or best.statistics.loss == 0:
                break
            self.execution.report("relocation", done / rounds)
            trial = self.settled(self.grown(best, failures, done))
            trial = self.settled(self.shrunk(trial, count))
            if trial.statistics.loss < best.statistics.loss * (1 - GAIN):
                best = trial
            else:
                failures += 1
        last = self.settled(best.encoded)
        return (last if last.statistics.loss <= best.statistics.loss else best).encoded
