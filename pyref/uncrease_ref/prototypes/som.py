"""Self-organising maps after Kohonen, and after Heskes (1999)."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, Samples
from uncrease_ref.numeric.checks import check_positive, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import ScaledRows, unscale
from uncrease_ref.numeric.sums import blocked_mean
from uncrease_ref.prototypes.assignment import query, winners
from uncrease_ref.prototypes.grid import Grid, check_grid
from uncrease_ref.prototypes.map_start import MapOptions, map_rows, start_map
from uncrease_ref.prototypes.neighborhood import Neighborhood, move_to_means, sum_by_unit
from uncrease_ref.prototypes.schedule import Schedule, Strides, learning_rates, widths
from uncrease_ref.prototypes.training import Epochs, training_rows
from uncrease_ref.spaces.movable_points import FlatPrototypes
from uncrease_ref.spaces.space import EUCLIDEAN


class MapModel(NamedTuple):
    prototypes: Floats
    grid: Grid
    init: str
    winner_sigma: float  # the neighbourhood in Heskes's winner rule; 0 for the nearest unit
    labels: Indices
    loss_history: Floats
    masses: Floats  # per unit, the weight of the rows seen so far


class Contest(NamedTuple):
    """Which unit wins each row at what cost, and what the neighbourhoods are divided by."""

    winners: Indices
    costs: Floats
    totals: Floats


def hold_contest(
    prototypes: Floats, neighborhood: Neighborhood, heskes: bool, rows: ScaledRows
) -> Contest:
    if heskes:
        means, variances, totals = neighborhood.surroundings(prototypes)
        found = winners(means, variances, rows)
    else:
        found, totals = winners(prototypes, 0.0, rows), np.ones(len(prototypes))
    return Contest(found.indices[:, 0], found.keys[:, 0], totals)


def weighted_sums(contest: Contest, neighborhood: Neighborhood, rows: ScaledRows) -> Floats:
    """Give, per unit, the sum of h and then of h x over the rows."""
    sums = sum_by_unit(rows, contest.winners, len(contest.totals))
    return neighborhood.smooth(sums / contest.totals[:, None])


class OnlineMap:
    def __init__(self, model: MapModel, sigmas: Schedule, rates: Schedule, steps: int) -> None:
        self.points = FlatPrototypes(model.prototypes)
        self.grid = model.grid
        self.sigmas = sigmas
        self.rates = rates
        self.strides = Strides(steps)

    def step(self, step: int, sample: Floats) -> float:
        if self.strides.begins(step):
            self.neighborhood = Neighborhood(self.grid, self.strides.value(self.sigmas, step))
            self.rate = self.strides.value(self.rates, step)
        [squares] = self.points.squared_distances(sample)
        winner = int(squares.argmin())
        pulls = self.neighborhood.fill(winner, self.rate)
        self.points.pull(sample, np.flatnonzero(pulls), pulls[pulls > 0])
        return float(squares[winner])


def map_sigmas(options: MapOptions, fallback: float) -> Schedule:
    return widths("sigma_init", options.sigma_init, fallback, "sigma_final", options.sigma_final)


def map_rates(options: MapOptions) -> Schedule:
    given = (options.algorithm, options.lr_init, options.lr_final)
    if options.heskes and given != ("batch", None, None):
        raise ValueError("a Heskes map trains in batch, without learning rates")
    return learning_rates(options.lr_init, options.lr_final, options.algorithm)


def train_map(
    model: MapModel,
    rows: ScaledRows,
    options: MapOptions,
    sigmas: Schedule,
    rates: Schedule,
    epochs: Epochs,
) -> MapModel:
    """Train a model whose prototypes come in scaled, and leave unscaled."""
    online = None
    if options.algorithm == "online":
        online = OnlineMap(model, sigmas, rates, epochs.count * rows.rows)

    def train(epoch: int) -> float:
        if online:
            return epochs.online(epoch, rows, online.step)
        neighborhood = Neighborhood(model.grid, sigmas.at(epoch, epochs.count - 1))
        contest = hold_contest(model.prototypes, neighborhood, options.heskes, rows)
        sums = weighted_sums(contest, neighborhood, rows)
        move_to_means(model.prototypes, sums, model.masses, rates.at(epoch, epochs.count - 1))
        return blocked_mean(contest.costs)

    def finish() -> float:
        nonlocal model
        prototypes = online.points.points() if online else model.prototypes
        neighborhood = Neighborhood(model.grid, sigmas.last)
        contest = hold_contest(prototypes, neighborhood, options.heskes, rows)
        counts_only = ScaledRows(np.zeros((rows.rows, 0)))
        model = model._replace(
            prototypes=unscale(prototypes, rows.scale),
            winner_sigma=sigmas.last if options.heskes else 0.0,
            labels=contest.winners,
            masses=model.masses + weighted_sums(contest, neighborhood, counts_only)[:, 0],
        )
        return blocked_mean(contest.costs)

    loss_history = epochs.run(train, finish)
    return model._replace(loss_history=loss_history)


def map_fit(X: Samples, options: MapOptions, execution: Execution = DEFAULT) -> MapModel:
    """Start a map and train it."""
    rates = map_rates(options)
    map_sigmas(options, 0)  # refuses bad values before the start is made
    rows = map_rows(X, options)
    epochs = Epochs(options.training, None, rows.scale, execution)
    prototypes, grid, init, sigma = start_map(rows, options, execution)
    model = MapModel(
        prototypes, grid, init, 0.0, np.zeros(0, np.int64), np.zeros(0), np.zeros(grid.units)
    )
    return train_map(model, rows, options, map_sigmas(options, sigma), rates, epochs)


def map_resume(
    model: MapModel, X: Samples, options: MapOptions, execution: Execution = DEFAULT
) -> MapModel:
    """Make one pass over new rows at the schedule's final values."""
    rates = map_rates(options).ended()
    sigmas = map_sigmas(options, 0).ended()
    check_grid(model.grid, model.prototypes)
    asked = options.grid_height, options.grid_width, options.lattice, options.topology
    if any(value not in (None, fitted) for value, fitted in zip(asked, model.grid, strict=True)):
        raise ValueError(
            "the grid's sides, lattice and topology cannot change once a map is fitted"
        )
    check_range("len(masses)", len(model.masses), model.grid.units, model.grid.units)
    rows = training_rows(X, "prototypes", model.prototypes, EUCLIDEAN)
    epochs = Epochs(options.training, model.loss_history, rows.scale, execution)
    scaled = model._replace(prototypes=model.prototypes * rows.scale)
    return train_map(scaled, rows, options, sigmas, rates, epochs)


def map_winners(
    prototypes: Floats, grid: Grid, winner_sigma: float, X: Samples, execution: Execution = DEFAULT
) -> Indices:
    """Give each row's winning unit: the nearest if winner_sigma is 0, else by Heskes's rule."""
    check_grid(grid, prototypes)
    heskes = winner_sigma != 0
    if heskes:
        check_positive("winner_sigma", winner_sigma)
    points, rows = query(prototypes, X, EUCLIDEAN)
    return hold_contest(points, Neighborhood(grid, winner_sigma or 1), heskes, rows).winners
