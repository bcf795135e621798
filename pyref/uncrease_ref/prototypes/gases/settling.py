"""Ends the default fit of a gas on wide rows, where every pass over them counts.

It runs k-means steps with momentum until they gain little. Relocation rides along in the same
steps: some prototypes are split, and two steps later as many of the least useful are removed. That
serves the small clusters that the sample or the leading axes missed. If such a round promises a
gain and then fails, as when the rows lie along one direction, it had too few steps, and the longer
rounds of `relocation` take over.
"""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.sums import ordered_sum
from uncrease_ref.prototypes.engine.coupling import Coupling
from uncrease_ref.prototypes.engine.momentum import Momentum
from uncrease_ref.prototypes.engine.stages import Stage
from uncrease_ref.prototypes.engine.statistics import Statistics
from uncrease_ref.prototypes.gases.relocation import (
    LOOK_AHEAD,
    SPLIT,
    largest_positive,
    most_useful,
    relocate_on_all_rows,
    relocation_depth,
    with_added,
)

MOST_STEPS = 30
# A step, or a round of relocation, must lower the loss by this share to earn another. All later
# ones together would gain about twice as much.
LEAST_GAIN = 2e-3


def worth_splitting(statistics: Statistics) -> Indices:
    """List the prototypes with the most error, and as many with the farthest rows."""
    half = (relocation_depth(len(statistics.errors)) + 1) // 2
    chosen, distances = largest_positive(statistics.errors, half), statistics.worst_distances.copy()
    distances[chosen] = 0
    return np.concatenate([chosen, largest_positive(distances, half)])


def settle(prototypes: Floats, stage: Stage, execution: Execution) -> Floats:
    metric, count = stage.rows.metric, len(prototypes)
    momentum, steps = Momentum(), 0

    def step(start: Floats, scoring: bool) -> tuple[Floats, Statistics]:
        nonlocal steps
        execution.report("relocation", steps / MOST_STEPS)
        steps += 1
        state = stage.state_of(start, Coupling("nearest"))._replace(scoring=scoring)
        state, statistics = momentum.step(state, stage, LOOK_AHEAD)
        return state.encoded, statistics

    # A step's loss is that of its start, and so at least that of its result.
    best, statistics = step(prototypes, True)
    least, goes_on = statistics.loss, count > 1
    while goes_on and steps < MOST_STEPS:
        trial = with_added(best, statistics, worth_splitting(statistics), SPLIT, metric)
        momentum.keep(np.arange(len(trial)), trial)
        trial, statistics = step(step(trial, False)[0], True)
        kept = most_useful(trial, statistics.utilities, count, metric)
        gain = ordered_sum(statistics.utilities[kept] - statistics.utilities[:count])
        momentum.keep(kept, trial[kept])
        goes_on = bool(gain > LEAST_GAIN * statistics.loss)
        trial, statistics = step(trial[kept], goes_on)
        if statistics.loss < least:
            best, least = trial, statistics.loss
        elif goes_on:
            return relocate_on_all_rows(best, stage, execution)
        else:
            momentum = Momentum()
    goes_on = True
    while goes_on and steps < MOST_STEPS:
        trial, statistics = step(best, False)
        goes_on = statistics.loss < least * (1 - LEAST_GAIN)
        if statistics.loss < least:
            best, least = trial, statistics.loss
    return best
