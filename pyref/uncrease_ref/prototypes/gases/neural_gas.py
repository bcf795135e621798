"""Neural Gas (Martinetz et al., 1993; batch: Cottrell et al., 2006), in any space."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.prototypes.engine.assignment import frames_for, nearest_of
from uncrease_ref.prototypes.engine.coupled import CoupledLearner, Plan
from uncrease_ref.prototypes.engine.coupling import Coupling
from uncrease_ref.prototypes.engine.edges import edge_set, edge_table
from uncrease_ref.prototypes.engine.schedule import learning_rates, widths
from uncrease_ref.prototypes.engine.training import (
    NO_ROWS,
    Epochs,
    Training,
    starting_frames,
    training_rows,
)
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space

SETTLED_LAMBDA = 0.5  # from here on, a prototype that never wins is stranded


class GasOptions(NamedTuple):
    n_prototypes: int = 8
    lr_init: float | None = None
    lr_final: float | None = None
    lambda_init: float | None = None
    lambda_final: float = 0.01
    algorithm: str = "online"
    space: Space = EUCLIDEAN
    init: Floats = NO_ROWS
    training: Training = Training()


class GasModel(NamedTuple):
    prototypes: Floats
    labels: Indices
    edges: Indices
    loss_history: Floats
    masses: Floats  # per prototype, the weight of the rows seen so far


class RevivingLearner(CoupledLearner):
    """Moves each prototype that wins no row onto one of the rows that are served worst.

    Between distant clusters, prototypes are left stranded as lambda shrinks.
    """

    def train(self, epoch: int) -> float:
        loss = super().train(epoch)
        if self.state.coupling.width <= SETTLED_LAMBDA and not self.hits.all():
            rows, frames = self.rows.subset(self.rows.counted()), self.state.frames
            winners, keys = (part[:, 0] for part in nearest_of(frames, rows, 1))
            worst = np.argsort(-keys, kind="stable")[: np.count_nonzero(keys)]
            idle = np.flatnonzero(np.bincount(winners, minlength=len(frames)) == 0)
            for k, row in zip(idle.tolist(), worst, strict=False):
                rows.metric.pull(frames, rows.read(row[None]), np.eye(1, len(frames), k)[0])
        return loss


def gas_plan(options: GasOptions) -> Plan:
    count = options.n_prototypes
    check_range("n_prototypes", count, 1)
    rates = learning_rates(options.lr_init, options.lr_final, options.algorithm)
    lambdas = widths(
        "lambda_init", options.lambda_init, count / 2, "lambda_final", options.lambda_final
    )
    return Plan(Coupling("rank"), lambdas, rates, options.algorithm)


def check_count(name: str, prototypes: Floats, options: GasOptions) -> None:
    if len(prototypes) != options.n_prototypes:
        raise ValueError(
            f"{name} has {len(prototypes)} rows, but n_prototypes={options.n_prototypes}"
        )


def gas_learner(rows: Rows, options: GasOptions, epochs: Epochs) -> CoupledLearner:
    """Start from seeded rows. Prototypes that the caller placed follow the plain rule."""
    if len(options.init):
        check_count("init", options.init, options)
        return CoupledLearner(rows, frames_for(options.init, rows), gas_plan(options), epochs)
    frames = starting_frames(rows, options.n_prototypes, options.training.random_seed)
    return RevivingLearner(rows, frames, gas_plan(options), epochs)


def train_gas(learner: CoupledLearner, earlier_edges: Indices) -> GasModel:
    edges = edge_set(earlier_edges, len(learner.hits))
    loss_history = learner.epochs.run(learner)
    outcome = learner.outcome
    return GasModel(
        prototypes=outcome.prototypes,
        labels=outcome.labels,
        edges=edge_table(edges + edge_set(outcome.links, len(learner.hits))),
        loss_history=loss_history,
        masses=outcome.masses,
    )


def neural_gas_fit(X: Samples, options: GasOptions, execution: Execution = DEFAULT) -> GasModel:
    """Train a gas from seeded rows, or from options.init."""
    gas_plan(options)  # refuses bad values before the rows are read
    rows = training_rows(X, options.init, options.space)
    learner = gas_learner(rows, options, Epochs(options.training, None, execution))
    return train_gas(learner, edge_table([]))


def neural_gas_resume(
    model: GasModel, X: Samples, options: GasOptions, execution: Execution = DEFAULT
) -> GasModel:
    """Make one pass over new rows at the schedule's final values."""
    plan = gas_plan(options).ended()
    rows = training_rows(X, model.prototypes, options.space, resumed=True)
    check_count("prototypes", model.prototypes, options)
    epochs = Epochs(options.training, model.loss_history, execution)
    learner = CoupledLearner(rows, frames_for(model.prototypes, rows), plan, epochs)
    learner.count_earlier(model.masses)
    return train_gas(learner, model.edges)
