"""Self-organising maps after Kohonen, and after Heskes (1999)."""

from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.prototypes.engine.assignment import frames_for
from uncrease_ref.prototypes.engine.coupled import CoupledLearner, Plan
from uncrease_ref.prototypes.engine.coupling import Coupling, check_rule
from uncrease_ref.prototypes.engine.lattice import Grid, check_grid
from uncrease_ref.prototypes.engine.schedule import learning_rates, widths
from uncrease_ref.prototypes.engine.training import Epochs, training_rows
from uncrease_ref.prototypes.maps.start import MapOptions, map_rows, start_map


class MapModel(NamedTuple):
    prototypes: Floats
    grid: Grid
    init: str
    winner_sigma: float  # the neighbourhood in Heskes's winner rule; 0 for the nearest unit
    labels: Indices
    loss_history: Floats
    masses: Floats  # per unit, the weight of the rows seen so far


def map_plan(options: MapOptions, grid: Grid, default_sigma: float) -> Plan:
    given = (options.algorithm, options.lr_init, options.lr_final)
    if options.heskes and given != ("batch", None, None):
        raise ValueError("a Heskes map trains in batch, without learning rates")
    rates = learning_rates(options.lr_init, options.lr_final, options.algorithm)
    sigmas = widths(
        "sigma_init", options.sigma_init, default_sigma, "sigma_final", options.sigma_final
    )
    return Plan(Coupling(options.rule, 1.0, grid), sigmas, rates, options.algorithm)


def train_map(learner: CoupledLearner, init: str) -> MapModel:
    loss_history = learner.epochs.run(learner)
    coupling, outcome = learner.plan.coupling, learner.outcome
    return MapModel(
        prototypes=outcome.prototypes,
        grid=coupling.grid,
        init=init,
        winner_sigma=learner.plan.widths.last if coupling.rule == "heskes" else 0.0,
        labels=outcome.labels,
        loss_history=loss_history,
        masses=outcome.masses,
    )


def map_fit(X: Samples, options: MapOptions, execution: Execution = DEFAULT) -> MapModel:
    """Start a map and train it."""
    map_plan(options, Grid(), 0)  # refuses bad values before the start is made
    rows = map_rows(X, options)
    epochs = Epochs(options.training, None, execution)
    start = start_map(rows, options, execution)
    plan = map_plan(options, start.grid, start.sigma)
    return train_map(CoupledLearner(rows, start.prototypes, plan, epochs), start.init)


def map_resume(
    model: MapModel, X: Samples, options: MapOptions, execution: Execution = DEFAULT
) -> MapModel:
    """Make one pass over new rows at the schedule's final values."""
    plan = map_plan(options, model.grid, 0).ended()
    check_grid(model.grid, model.prototypes)
    asked = options.grid_height, options.grid_width, options.lattice, options.topology
    if any(value not in (None, fitted) for value, fitted in zip(asked, model.grid, strict=True)):
        raise ValueError(
            "the grid's sides, lattice and topology cannot change once a map is fitted"
        )
    rows = training_rows(X, model.prototypes, options.space, resumed=True)
    check_rule(options.rule, rows.metric)
    epochs = Epochs(options.training, model.loss_history, execution)
    learner = CoupledLearner(rows, frames_for(model.prototypes, rows), plan, epochs)
    learner.count_earlier(model.masses)
    return train_map(learner, model.init)
