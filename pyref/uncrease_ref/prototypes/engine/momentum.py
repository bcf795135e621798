"""Batch steps that look ahead (Nesterov's momentum).

A batch step moves a prototype only within its Voronoi region, so prototypes take many epochs to
travel to where they are needed. Assigning the rows to where the prototypes are heading gets them
there about four times as fast. Each step still ends at a weighted mean of rows, so no prototype
leaves the range of the data.
"""

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.prototypes.engine.epoch import EpochState, advance, sums_by_winner
from uncrease_ref.prototypes.engine.stages import Stage
from uncrease_ref.prototypes.engine.statistics import Statistics
from uncrease_ref.prototypes.engine.training import NO_ROWS


class Momentum:
    def __init__(self) -> None:
        self.steps = 0
        self.previous = NO_ROWS  # the prototypes before the last step

    def step(self, state: EpochState, stage: Stage, share: float) -> tuple[EpochState, Statistics]:
        """Run one batch epoch.

        From the third step on, it looks ahead by this share of the last step, provided that a step
        ends at a mean of the rows that a prototype won.
        """
        searched = now = state.encoded
        self.steps += 1
        # The first step only corrects the start, so it says nothing about the next.
        if self.steps > 2 and share > 0 and sums_by_winner(state, stage.rows.metric):
            searched = now + share * (now - self.previous)
        statistics, _ = stage.gather_statistics(state._replace(encoded=searched))
        self.previous = now
        return advance(state, statistics), statistics

    def keep(self, kept: Indices, now: Floats) -> None:
        """Follow a change of the prototypes: number i of `now` was number kept[i].

        One whose number is past the last is new, and starts at rest.
        """
        previous, known = now.copy(), kept < len(self.previous)
        previous[known] = self.previous[kept[known]]
        self.previous = previous
