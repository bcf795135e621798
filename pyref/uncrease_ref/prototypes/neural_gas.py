"""Neural Gas (Martinetz et al., 1993; batch: Cottrell et al., 2006), in any space."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, Samples
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import ScaledRows, unscale
from uncrease_ref.numeric.sums import ROW_BLOCK, blocked_mean, dot, ordered_sum
from uncrease_ref.prototypes.edges import edge_set, edge_table
from uncrease_ref.prototypes.schedule import Strides, learning_rates, rank_weights, widths
from uncrease_ref.prototypes.training import (
    NO_ROWS,
    Epochs,
    Training,
    starting_rows,
    training_rows,
)
from uncrease_ref.spaces.movable_points import MovablePoints, make_movable
from uncrease_ref.spaces.space import EUCLIDEAN, Space

CHUNK = 256  # rows whose weights are held at once; divides ROW_BLOCK
SETTLED_LAMBDA = 0.5  # from here on, a prototype that never wins is stranded
WINNER_ONLY = 0.01  # a lambda that cuts off every rank but the first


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


def stiffness(bending: float, squares: Floats) -> Floats:
    """Give the factor by which a sample shortens a batch step.

    Where the curvature is negative, far samples make a full step to the tangent mean overshoot, by
    up to x coth x for x = distance * sqrt(bending). Steps stay stable while they are cut to within
    twice that, and near samples are not cut at all.
    """
    return np.maximum(1.0, 0.6 * np.sqrt(1 + bending * squares))


class Survey:
    """One pass over the rows with the prototypes at rest."""

    def __init__(
        self, points: MovablePoints, rows: ScaledRows, width: float, with_logs: bool
    ) -> None:
        count, n = len(points.frames), rows.rows
        self.points = points
        self.weights = rank_weights(width, count)
        # Per prototype: its mass, then the weighted sum of logs.
        self.sums = np.zeros((count, 1 + (points.tangent_size if with_logs else 0)))
        self.losses = np.zeros(n)
        self.nearest = np.zeros((n, 2), np.int64)
        for first in range(0, n, ROW_BLOCK):
            block = np.zeros(self.sums.shape)
            for at in range(first, min(first + ROW_BLOCK, n), CHUNK):
                chunk = slice(at, at + CHUNK)
                samples = points.prepare(rows.read(chunk))
                self.add_up(samples, *self.weigh(samples, chunk), block)
            self.sums += block

    def weigh(self, samples: Floats, chunk: slice) -> tuple[Floats, Floats]:
        squares = self.points.squared_distances(samples)
        order = np.argsort(squares, axis=1, kind="stable")
        ranked = order[:, : len(self.weights)]
        self.losses[chunk] = dot(self.weights, np.take_along_axis(squares, ranked, 1))
        self.nearest[chunk] = order[:, :2]
        shares = np.zeros(squares.shape)
        np.put_along_axis(shares, ranked, self.weights, 1)
        return shares, squares

    def add_up(self, samples: Floats, shares: Floats, squares: Floats, block: Floats) -> None:
        masses = shares * stiffness(self.points.bending, squares)
        for k in np.flatnonzero(shares.any(0)):
            rows = np.flatnonzero(shares[:, k])
            terms = masses[rows, k, None]
            if block.shape[1] > 1:
                logs = self.points.logs(np.array([k]), samples[rows])
                terms = np.hstack([terms, shares[rows, k, None] * logs])
            block[k] = ordered_sum(np.vstack([block[k], terms]), 0)


def batch_step(points: MovablePoints, sums: Floats, masses: Floats, rate: float) -> None:
    """Move towards the weighted means, counting the masses of earlier chunks as at rest."""
    moving = np.flatnonzero(sums[:, 0] > 0)
    points.move(moving, rate * (sums[moving, 1:] / (masses[moving] + sums[moving, 0])[:, None]))


def revive(points: MovablePoints, rows: ScaledRows) -> None:
    """Move each prototype that wins no row onto one of the rows that are served worst.

    Between distant clusters, prototypes are left stranded as lambda shrinks.
    """
    survey = Survey(points, rows, WINNER_ONLY, with_logs=False)
    worst = np.argsort(-survey.losses, kind="stable")[: np.count_nonzero(survey.losses)]
    for k, row in zip(np.flatnonzero(survey.sums[:, 0] == 0), worst, strict=False):
        points.pull(points.prepare(rows.read(np.array([row]))), np.array([k]), np.ones(1))


def finish_gas(model: GasModel, survey: Survey) -> GasModel:
    pairs = np.unique(np.sort(survey.nearest, axis=1), axis=0).tolist()
    edges = edge_set(model.edges, len(model.masses)) + [(a, b) for a, b in pairs if a != b]
    return model._replace(
        labels=survey.nearest[:, 0].copy(),
        edges=edge_table(edges),
        masses=model.masses + survey.sums[:, 0],
    )


def train_gas(
    previous: GasModel | None, X: Samples, options: GasOptions, execution: Execution
) -> GasModel:
    count = options.n_prototypes
    check_range("n_prototypes", count, 1)
    rates = learning_rates(options.lr_init, options.lr_final, options.algorithm)
    lambdas = widths(
        "lambda_init", options.lambda_init, count / 2, "lambda_final", options.lambda_final
    )
    name, start = ("prototypes", previous.prototypes) if previous else ("init", options.init)
    rows = training_rows(X, name, start, options.space)
    if (previous or len(start)) and len(start) != count:
        raise ValueError(f"{name} has {len(start)} rows, but n_prototypes={count}")
    model = previous or GasModel(
        NO_ROWS, np.zeros(0, np.int64), edge_table([]), np.zeros(0), np.zeros(count)
    )
    if previous:
        check_range("len(masses)", len(model.masses), count, count)
        rates, lambdas = rates.ended(), lambdas.ended()
    history = previous.loss_history if previous else None
    epochs = Epochs(options.training, history, rows.scale, execution)
    seed = options.training.random_seed
    points = make_movable(
        start * rows.scale if len(start) else starting_rows(rows, count, seed), options.space
    )

    strides = Strides(epochs.count * len(X))
    weights = pulls = np.zeros(0)
    has_won, width = np.zeros(count, np.bool_), 0.0

    def online_step(step: int, row: Floats) -> float:
        nonlocal weights, pulls, width
        if strides.begins(step):
            width = strides.value(lambdas, step)
            weights = rank_weights(width, count)
            pulls = weights * strides.value(rates, step)
        sample = points.prepare(row)
        [squares] = points.squared_distances(sample)
        order = np.argsort(squares, kind="stable")[: len(weights)]
        points.pull(sample, order, pulls)
        has_won[order[0]] = True
        return float(dot(weights, squares[order]))

    def batch_epoch(epoch: int) -> float:
        nonlocal width
        width = lambdas.at(epoch, epochs.count - 1)
        survey = Survey(points, rows, width, with_logs=True)
        batch_step(points, survey.sums, model.masses, rates.at(epoch, epochs.count - 1))
        has_won[survey.nearest[:, 0]] = True
        return blocked_mean(survey.losses)

    def train(epoch: int) -> float:
        has_won[:] = False
        online = options.algorithm == "online"
        loss = epochs.online(epoch, rows, online_step) if online else batch_epoch(epoch)
        # Prototypes that the caller placed follow the plain rule.
        if not len(start) and width <= SETTLED_LAMBDA and not has_won.all():
            revive(points, rows)
        return loss

    def finish() -> float:
        nonlocal model
        # Starting again from the points gives the very distances that a prediction will see.
        prototypes = points.points()
        survey = Survey(make_movable(prototypes, options.space), rows, lambdas.last, False)
        model = finish_gas(model, survey)._replace(prototypes=unscale(prototypes, rows.scale))
        return blocked_mean(survey.losses)

    loss_history = epochs.run(train, finish)
    return model._replace(loss_history=loss_history)


def neural_gas_fit(X: Samples, options: GasOptions, execution: Execution = DEFAULT) -> GasModel:
    """Train a gas from seeded rows, or from options.init."""
    return train_gas(None, X, options, execution)


def neural_gas_resume(
    model: GasModel, X: Samples, options: GasOptions, execution: Execution = DEFAULT
) -> GasModel:
    """Make one pass over new rows at the schedule's final values."""
    return train_gas(model, X, options, execution)
