"""Neural Gas (Martinetz et al., 1993; batch: Cottrell et al., 2006), in any space."""

from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.prototypes.engine.assignment import encode_prototypes
from uncrease_ref.prototypes.engine.coupled import CoupledLearner, Plan
from uncrease_ref.prototypes.engine.coupling import Coupling
from uncrease_ref.prototypes.engine.edges import Edge, edge_set, edge_table
from uncrease_ref.prototypes.engine.population import Population, Remote, RemoteRows
from uncrease_ref.prototypes.engine.schedule import learning_rates, widths
from uncrease_ref.prototypes.engine.stages import (
    USUAL_EPOCHS,
    EpochCounts,
    can_project,
    count_epochs,
)
from uncrease_ref.prototypes.engine.training import (
    NO_ROWS,
    Epochs,
    Training,
    random_start,
    training_rows,
)
from uncrease_ref.prototypes.gases.relocation import (
    MAX_RELOCATION_LAMBDA,
    relocate,
    relocate_on_sample,
)
from uncrease_ref.prototypes.gases.settling import settle
from uncrease_ref.prototypes.gases.stream_relocation import relocate_in_stream
from uncrease_ref.spaces.space import EUCLIDEAN, Space

# Relocation ends with k-means steps on all rows, so the gas itself needs only a rough result.
EPOCHS_BEFORE_RELOCATION = EpochCounts(8, 0, 0)
# On many wide rows, more epochs than these do not lower the final error.
WIDE_EPOCHS = 2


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
    relocate: bool = True


class GasModel(NamedTuple):
    prototypes: Floats
    labels: Indices
    edges: Indices
    loss_history: Floats
    masses: Floats  # per prototype, the weight of the rows seen so far
    observed: Floats = NO_ROWS  # `masses` per column, if any rows had missing values


class RelocatingLearner(CoupledLearner):
    """Relocates prototypes after the last epoch, if lambda is small enough by then."""

    given: Floats | None = None  # the user's initial prototypes; they compete with the trained ones

    def finish(self) -> float:
        if self.state.coupling.width > MAX_RELOCATION_LAMBDA:
            return super().finish()
        execution, projected = self.epochs.execution, self.stages.projected
        if projected:
            encoded = relocate_on_sample(self.state.encoded, projected.fine, execution)
            self.state = self.state._replace(encoded=encoded)
            self.lift()
            encoded = settle(self.state.encoded, self.stages.full, execution)
        else:
            encoded = relocate(self, self.given)
        self.state = self.state._replace(encoded=encoded)
        return super().finish()


def relocates(options: GasOptions) -> bool:
    return options.relocate and options.lambda_final <= MAX_RELOCATION_LAMBDA


def gas_plan(options: GasOptions, rows: int = 0) -> Plan:
    count = options.n_prototypes
    check_range("n_prototypes", count, 1)
    rates = learning_rates(options.lr_init, options.lr_final, options.algorithm)
    lambdas = widths(
        "lambda_init", options.lambda_init, count / 2, "lambda_final", options.lambda_final
    )
    counts = count_epochs(
        options.training, rows, EPOCHS_BEFORE_RELOCATION if relocates(options) else USUAL_EPOCHS
    )
    return Plan(Coupling("rank"), lambdas, rates, options.algorithm, counts)


def check_count(name: str, prototypes: Floats, options: GasOptions) -> None:
    if len(prototypes) != options.n_prototypes:
        raise ValueError(
            f"{name} has {len(prototypes)} rows, but n_prototypes={options.n_prototypes}"
        )


def gas_learner(
    population: Population, options: GasOptions, execution: Execution
) -> CoupledLearner:
    plan = gas_plan(options, population.counted())
    if not len(options.init) and relocates(options) and can_project(population, options.training):
        count = WIDE_EPOCHS if plan.counts.early else plan.counts.full
        plan = plan._replace(counts=EpochCounts(count, 0, 0, projected=count))
    epochs = Epochs(options.training, plan.counts.total, execution)
    if len(options.init):
        check_count("init", options.init, options)
        encoded = encode_prototypes(options.init, population.rows)
    else:
        encoded = random_start(population, options.n_prototypes, options.training.random_seed)
    if not options.relocate:
        return CoupledLearner(population, encoded, plan, epochs)
    learner = RelocatingLearner(population, encoded, plan, epochs)
    learner.given = encoded.copy() if len(options.init) else None
    return learner


def train_gas(learner: CoupledLearner, edges: list[Edge]) -> GasModel:
    loss_history = learner.epochs.run(learner)
    outcome = learner.outcome
    return GasModel(
        prototypes=outcome.prototypes,
        labels=outcome.labels,
        edges=edge_table(edges + edge_set(outcome.links, len(outcome.masses))),
        loss_history=loss_history,
        masses=outcome.masses,
        observed=outcome.observed,
    )


def neural_gas_fit(X: Samples, options: GasOptions, execution: Execution = DEFAULT) -> GasModel:
    """Train a gas from random rows, or from options.init."""
    gas_plan(options)  # validates the options before the rows are read
    rows = training_rows(X, options.init, options.space)
    return train_gas(gas_learner(Population(rows), options, execution), [])


def neural_gas_fit_remote(
    X: RemoteRows, options: GasOptions, execution: Execution = DEFAULT
) -> GasModel:
    """Train a gas in batch on remote rows. The model has no labels."""
    gas_plan(options)
    population = Remote(X, options.init, options.space, options.algorithm)
    return train_gas(gas_learner(population, options, execution), [])


def neural_gas_resume(
    model: GasModel, X: Samples, options: GasOptions, execution: Execution = DEFAULT
) -> GasModel:
    """Continue training with one pass over new rows, at the final values of the schedules."""
    plan = gas_plan(options).ended()
    rows = training_rows(X, model.prototypes, options.space, resumed=True)
    check_count("prototypes", model.prototypes, options)
    epochs = Epochs(options.training, 1, execution, model.loss_history)
    learner = CoupledLearner(
        Population(rows), encode_prototypes(model.prototypes, rows), plan, epochs
    )
    learner.add_earlier_masses(model.masses, model.observed)
    edges = edge_set(model.edges, options.n_prototypes)
    if relocates(options):
        moved = set(relocate_in_stream(learner.state, rows))
        edges = [edge for edge in edges if moved.isdisjoint(edge)]
    return train_gas(learner, edges)
