"""The training loop of Neural Gas and both maps, which have a fixed number of prototypes."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.prototypes.engine.assignment import encode_prototypes
from uncrease_ref.prototypes.engine.coupling import Coupling, make_rule
from uncrease_ref.prototypes.engine.epoch import (
    Rounding,
    by_column,
    masses_of,
)
from uncrease_ref.prototypes.engine.momentum import Momentum
from uncrease_ref.prototypes.engine.outlier_weights import NO_OUTLIERS, OutlierRule
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.schedule import Schedule, Strides
from uncrease_ref.prototypes.engine.stages import EpochCounts, Stages
from uncrease_ref.prototypes.engine.training import Epochs, Learner
from uncrease_ref.spaces.metric import Metric


class Plan(NamedTuple):
    coupling: Coupling  # its width is taken from `widths`
    widths: Schedule
    rates: Schedule
    algorithm: str
    counts: EpochCounts
    # The number of initial epochs that use Kohonen's rule. The width decays entirely within them.
    ordering: int = 0

    def ended(self) -> "Plan":
        """Return the plan of one more epoch at the final values."""
        return Plan(
            self.coupling, self.widths.ended(), self.rates.ended(), self.algorithm, EpochCounts()
        )

    def at(self, epoch: int) -> tuple[Coupling, float]:
        """Return the coupling and the rate of a batch epoch."""
        epochs = self.counts.total
        rate = self.rates.at(epoch, epochs - 1)
        if epoch < self.ordering:
            return Coupling(
                "kohonen", self.widths.at(epoch, self.ordering), self.coupling.grid
            ), rate
        width = self.widths.last if self.ordering else self.widths.at(epoch, epochs - 1)
        return self.coupling._replace(width=width), rate


class Outcome(NamedTuple):
    prototypes: Floats
    labels: Indices
    masses: Floats  # including those of earlier rows
    observed: Floats  # `masses` per column, if any rows had missing values
    links: Indices
    mean_rdist: float  # the loss before it is converted to the data's units


class CoupledLearner(Learner):
    outcome: Outcome  # set by finish()

    def __init__(
        self,
        population: Population,
        prototypes: Floats,
        plan: Plan,
        epochs: Epochs,
        outlier_rule: OutlierRule = NO_OUTLIERS,
    ) -> None:
        self.rows = population.rows
        self.plan = plan
        self.epochs = epochs
        self.stages = Stages(population, len(prototypes), plan.counts, outlier_rule)
        # The axes that the prototypes are on, until they are lifted.
        self.axes = self.stages.projected.axes if self.stages.projected else None
        start = self.axes.coordinates(prototypes) if self.axes else prototypes
        self.state = (
            self.stages.of(0).state_of(start, plan.coupling)._replace(outlier_rule=outlier_rule)
        )
        self.momentum = Momentum()
        self.strides = Strides(self.stages.steps_before(epochs.count))

    def add_earlier_masses(self, masses: Floats, observed: Floats) -> None:
        check_range("len(masses)", len(masses), len(self.state.encoded), len(self.state.encoded))
        if observed.size and observed.shape != self.state.encoded.shape:
            raise ValueError("the masses by column do not fit the prototypes")
        self.state = self.state._replace(masses=masses.copy(), observed=observed.copy())

    def tune(self, width: float, rate: float) -> None:
        coupling = self.plan.coupling._replace(width=width)
        self.state = self.state._replace(coupling=coupling, rate=rate)

    def lift(self) -> None:
        """Bring the prototypes from the leading axes back to all columns, unless they are there."""
        if self.axes:
            lifted = self.axes.lifted(self.state.encoded, self.rows.metric)
            state = self.stages.full.state_of(lifted, self.state.coupling)
            self.state = state._replace(outlier_rule=self.state.outlier_rule)
            self.axes, self.momentum = None, Momentum()

    def train(self, epoch: int) -> float:
        if epoch == self.plan.counts.projected:
            self.lift()
        loss = (self.train_online if self.plan.algorithm == "online" else self.train_batch)(epoch)
        # On the axes, the loss is a mean reduced distance that lacks the other directions.
        return self.rows.boundary.loss(loss + self.axes.residual) if self.axes else loss

    def train_online(self, epoch: int) -> float:
        rows, earlier = self.stages.of(epoch).rows, self.stages.steps_before(epoch)
        return self.epochs.online(epoch, rows, lambda i, x: self.step(earlier + i, x, rows.metric))

    def train_batch(self, epoch: int) -> float:
        stage, early = self.stages.of(epoch), self.plan.counts.early
        coupling, rate = self.plan.at(epoch)
        self.state = self.state._replace(coupling=coupling, rate=rate)
        # Only the shortened schedule looks ahead, and not in its last epoch, so that the map
        # settles. The share grows as in Nesterov's method. A large one from the start would throw a
        # coarse map across the layers of a fold.
        share = (epoch - 1) / (epoch + 2) if early > 0 and epoch <= early else 0.0
        self.state, statistics = self.momentum.step(self.state, stage, share)
        return stage.rows.boundary.loss(statistics.loss / statistics.weight)

    def step(self, step: int, sample: Floats, metric: Metric) -> float:
        if self.strides.begins(step):
            value = self.strides.value
            self.tune(value(self.plan.widths, step), value(self.plan.rates, step))
            self.rule = make_rule(self.state.coupling, len(self.state.encoded))
        prototypes = self.state.encoded
        response = self.rule.respond(metric.rdists(sample, prototypes), np.array([self.state.rate]))
        metric.pull(prototypes, sample, response.shares[0])
        return float(response.losses[0])

    def finish(self) -> float:
        self.lift()
        self.state = self.state._replace(rounding=Rounding())
        # Decode and re-encode the prototypes, so that the distances equal those of a later
        # prediction.
        prototypes = self.rows.boundary.decode(self.state.encoded)
        self.tune(self.plan.widths.last, 1.0)
        state = self.state._replace(
            encoded=encode_prototypes(prototypes, self.rows), learning=False
        )
        statistics, labels = self.stages.full.gather_statistics(state)
        masses, observed = masses_of(state, statistics)
        if observed.size or state.observed.size:
            observed = by_column(state.masses, state.observed) + by_column(masses, observed)
        masses = state.masses + masses
        mean_rdist = statistics.loss / statistics.weight
        self.outcome = Outcome(prototypes, labels, masses, observed, statistics.links, mean_rdist)
        return self.rows.boundary.loss(mean_rdist)
