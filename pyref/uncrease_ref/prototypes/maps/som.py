"""Self-organising maps after Kohonen, and after Heskes (1999)."""

from typing import NamedTuple

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.prototypes.engine.assignment import encode_prototypes, prototype_rows
from uncrease_ref.prototypes.engine.coupled import CoupledLearner, Plan
from uncrease_ref.prototypes.engine.coupling import Coupling, check_rule
from uncrease_ref.prototypes.engine.lattice import Grid, check_grid
from uncrease_ref.prototypes.engine.outlier_weights import OutlierRule, downweight_outliers
from uncrease_ref.prototypes.engine.population import Population, Remote, RemoteRows
from uncrease_ref.prototypes.engine.schedule import learning_rates, widths
from uncrease_ref.prototypes.engine.stages import (
    USUAL_EPOCHS,
    EpochCounts,
    can_project,
    count_epochs,
)
from uncrease_ref.prototypes.engine.training import NO_ROWS, Epochs, training_rows
from uncrease_ref.prototypes.maps.initial_sigma import InitialSchedule
from uncrease_ref.prototypes.maps.inliers import find_inliers, outliers_of
from uncrease_ref.prototypes.maps.seed_sample import seed_sample
from uncrease_ref.prototypes.maps.start import MapOptions, given_start, start_map

# The epochs of Heskes's rule that follow Kohonen's shortened schedule. They bring the quantization
# error within 1% of that after 100 epochs.
HESKES_EPOCHS = 10
# On wide rows, so many of the early epochs run on the leading axes. With more, the quantization
# error of sentence embeddings rises.
PROJECTED_EPOCHS = 19


class MapModel(NamedTuple):
    prototypes: Floats
    grid: Grid
    init: str
    winner_sigma: float  # the sigma of Heskes's rule; 0 assigns rows to the nearest unit
    labels: Indices
    loss_history: Floats
    masses: Floats  # per unit, the weight of the rows seen so far
    observed: Floats = NO_ROWS  # `masses` per column, if any rows had missing values


def map_plan(options: MapOptions, grid: Grid, initial: InitialSchedule, rows: int = 0) -> Plan:
    given = (options.algorithm, options.lr_init, options.lr_final)
    if options.heskes and given != ("batch", None, None):
        raise ValueError("a Heskes map trains in batch, without learning rates")
    rates = learning_rates(options.lr_init, options.lr_final, options.algorithm, initial.rate)
    sigmas = widths(
        "sigma_init", options.sigma_init, initial.sigma, "sigma_final", options.sigma_final
    )
    # At a large sigma Heskes's rule favours border units, and inner units that lose their rows
    # never recover. So Kohonen's rule orders the map first. Heskes's own epochs use all rows, so
    # that their loss never rises.
    orders = options.heskes and options.sigma_init != options.sigma_final
    usual = USUAL_EPOCHS._replace(full=USUAL_EPOCHS.full + HESKES_EPOCHS * options.heskes)
    if options.heskes and not orders:
        usual = EpochCounts(0, 0, usual.total)
    counts = count_epochs(options.training, rows, usual)
    ordering = (USUAL_EPOCHS.total if counts.early else counts.full // 2) if orders else 0
    if orders and not ordering:
        sigmas = sigmas.ended()
    return Plan(
        Coupling(options.rule, 1.0, grid), sigmas, rates, options.algorithm, counts, ordering
    )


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
        observed=outcome.observed,
    )


def fit_map(population: Population, options: MapOptions, execution: Execution) -> MapModel:
    sample = seed_sample(population)
    start, outlier_rule = start_map(population, sample, options, execution), OutlierRule()
    if options.heskes:
        outlier_rule = outliers_of(find_inliers(sample.rows, start.prototypes), sample.rows)
    plan = map_plan(
        options, start.grid, InitialSchedule(start.sigma, start.rate), population.counted()
    )
    # Only whole batch steps make up for the directions that the axes leave out.
    whole_steps = options.algorithm == "batch" and plan.rates.last == 1
    is_shortened = plan.counts.early > 0 and not len(given_start(options))
    if whole_steps and is_shortened and can_project(population, options.training):
        plan = plan._replace(counts=plan.counts._replace(projected=PROJECTED_EPOCHS))
    epochs = Epochs(options.training, plan.counts.total, execution)
    return train_map(
        CoupledLearner(population, start.prototypes, plan, epochs, outlier_rule), start.init
    )


def map_fit(X: Samples, options: MapOptions, execution: Execution = DEFAULT) -> MapModel:
    """Initialise a map and train it."""
    map_plan(options, Grid(), InitialSchedule())  # validates the options before the costly start
    rows = training_rows(X, given_start(options), options.space)
    return fit_map(Population(rows), options, execution)


def map_fit_remote(X: RemoteRows, options: MapOptions, execution: Execution = DEFAULT) -> MapModel:
    """Fit a map in batch on remote rows. The model has no labels."""
    map_plan(options, Grid(), InitialSchedule())
    population = Remote(X, given_start(options), options.space, options.algorithm)
    return fit_map(population, options, execution)


def map_resume(
    model: MapModel, X: Samples, options: MapOptions, execution: Execution = DEFAULT
) -> MapModel:
    """Continue training with one pass over new rows, at the final values of the schedules."""
    options = options._replace(heskes=options.heskes or model.winner_sigma > 0)
    plan = map_plan(options, model.grid, InitialSchedule()).ended()
    check_grid(model.grid, model.prototypes)
    asked = options.grid_height, options.grid_width, options.lattice, options.topology
    if any(value not in (None, fitted) for value, fitted in zip(asked, model.grid, strict=True)):
        raise ValueError(
            "the grid's sides, lattice and topology cannot change once a map is fitted"
        )
    rows = training_rows(X, model.prototypes, options.space, resumed=True)
    check_rule(options.rule, rows.metric)
    epochs = Epochs(options.training, 1, execution, model.loss_history)
    encoded = encode_prototypes(model.prototypes, rows)
    if options.heskes:  # a chunk may be too small to define the inliers, so use the map
        units = prototype_rows("prototypes", model.prototypes, options.space)
        units.rescale(rows.boundary.scale)
        rows = downweight_outliers(
            rows, outliers_of(find_inliers(units, encoded), seed_sample(Population(rows)).rows)
        )
    learner = CoupledLearner(Population(rows), encoded, plan, epochs)
    learner.add_earlier_masses(model.masses, model.observed)
    return train_map(learner, model.init)
