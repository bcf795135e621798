"""The training of every model with a fixed set of coupled prototypes: the gas and both maps."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.prototypes.engine.assignment import frames_for
from uncrease_ref.prototypes.engine.coupling import Coupling, make_rule
from uncrease_ref.prototypes.engine.epoch import advance, masses_of, state_of, survey
from uncrease_ref.prototypes.engine.schedule import Schedule, Strides
from uncrease_ref.prototypes.engine.training import Epochs, Learner
from uncrease_ref.spaces.rows import Rows


class Plan(NamedTuple):
    coupling: Coupling  # whose width follows `widths`
    widths: Schedule
    rates: Schedule
    algorithm: str

    def ended(self) -> "Plan":
        return self._replace(widths=self.widths.ended(), rates=self.rates.ended())


class Outcome(NamedTuple):
    prototypes: Floats
    labels: Indices
    masses: Floats  # those of earlier rows included
    links: Indices
    mean_key: float  # the loss in working units


class CoupledLearner(Learner):
    outcome: Outcome  # once finished

    def __init__(self, rows: Rows, frames: Floats, plan: Plan, epochs: Epochs) -> None:
        self.rows = rows
        self.plan = plan
        self.epochs = epochs
        self.state = state_of(frames, plan.coupling, rows)
        self.strides = Strides(epochs.count * len(rows.counted()))
        self.hits = np.zeros(len(frames))  # of the last epoch

    def count_earlier(self, masses: Floats) -> None:
        check_range("len(masses)", len(masses), len(self.hits), len(self.hits))
        self.state = self.state._replace(masses=masses)

    def tune(self, width: float, rate: float) -> None:
        coupling = self.plan.coupling._replace(width=width)
        self.state = self.state._replace(coupling=coupling, rate=rate)

    def train(self, epoch: int) -> float:
        if self.plan.algorithm == "online":
            self.hits[:] = 0
            return self.epochs.online(epoch, self.rows, self.step)
        last = self.epochs.count - 1
        self.tune(self.plan.widths.at(epoch, last), self.plan.rates.at(epoch, last))
        statistics, _ = survey(self.state, self.rows)
        self.state, self.hits = advance(self.state, statistics), statistics.hits
        return self.rows.boundary.loss(statistics.loss / statistics.weight)

    def step(self, step: int, sample: Floats) -> float:
        if self.strides.begins(step):
            value = self.strides.value
            self.tune(value(self.plan.widths, step), value(self.plan.rates, step))
            self.rule = make_rule(self.state.coupling, len(self.hits))
        metric, frames = self.rows.metric, self.state.frames
        response = self.rule.respond(metric.keys(sample, frames), np.array([self.state.rate]))
        metric.pull(frames, sample, response.shares[0])
        self.hits[response.nearest[0, 0]] += 1
        return float(response.losses[0])

    def finish(self) -> float:
        # Starting again from the prototypes gives the very distances that a prediction will see.
        prototypes = self.rows.boundary.points_of(self.state.frames)
        self.tune(self.plan.widths.last, 1.0)
        state = self.state._replace(frames=frames_for(prototypes, self.rows), learning=False)
        statistics, labels = survey(state, self.rows)
        masses = state.masses + masses_of(state, statistics, self.rows.metric)
        mean_key = statistics.loss / statistics.weight
        self.outcome = Outcome(prototypes, labels, masses, statistics.links, mean_key)
        return self.rows.boundary.loss(mean_key)
