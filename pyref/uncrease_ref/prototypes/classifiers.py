"""Supervised Neural Gas (Hammer, Strickert and Villmann, 2005) on manifolds."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, Samples
from uncrease_ref.numeric.checks import check_indices, check_positive, check_range, check_rate
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.random import random_normal
from uncrease_ref.numeric.scaling import ScaledRows, unscale
from uncrease_ref.numeric.small_matrices import orthonormal_rows, transposed
from uncrease_ref.numeric.sums import norm, product, quotient, squared_norm
from uncrease_ref.prototypes.classifier_loss import (
    Classifier,
    Gradient,
    WorkingClassifier,
    count_omegas,
)
from uncrease_ref.prototypes.neural_gas import GasOptions, train_gas
from uncrease_ref.prototypes.schedule import Schedule, widths
from uncrease_ref.prototypes.training import (
    NO_ROWS,
    Epochs,
    Training,
    check_samples,
    training_rows,
)
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.manifolds.geometry import flat
from uncrease_ref.spaces.space import Space

BATCH = 32
START_EPOCHS = 10
RATE_DROP = 20  # from the first step to the last
OMEGA_STREAM = 2**62


class ClassifierOptions(NamedTuple):
    space: Space
    variant: str = "srng"
    n_prototypes_per_class: int = 1
    rank: int | None = None  # the rows of each Omega
    lr: float = 0.03
    beta: float = 8.0
    gamma_init: float | None = None
    gamma_final: float = 0.01
    training: Training = Training(30)


class Stepper:
    """Adam (Kingma and Ba, 2015), with one scale per block instead of one per entry.

    Steps then depend neither on the units of the data nor on the choice of coordinates.
    """

    def __init__(self, blocks: int, size: int) -> None:
        self.momentum = np.zeros((blocks, size))
        self.power = np.zeros(blocks)
        self.weight = self.power_weight = 0.0

    def steps(self, gradient: Floats, length: float) -> Floats:
        """Give steps of about this length, one per block, against the gradient."""
        g = gradient.reshape(self.momentum.shape)
        self.weight += 0.1 * (1 - self.weight)
        self.power_weight += 0.01 * (1 - self.power_weight)
        self.power += 0.01 * (squared_norm(g) - self.power)
        self.momentum += 0.1 * (g - self.momentum)
        scales = np.sqrt(self.power / self.power_weight) * self.weight
        return quotient(np.array(-length), scales, 0)[:, None] * self.momentum


def normalise_omegas(omegas: Floats, variant: str) -> Floats:
    """Keep each Omega at norm 1, since the loss ignores a common factor; stng's orthonormal."""
    if variant == "stng":
        return np.array([orthonormal_rows(omega) for omega in omegas])
    return omegas / norm(flat(omegas))[:, None, None]


def starting_omegas(options: ClassifierOptions, prototypes: int, size: int) -> Floats:
    if options.variant == "srng":
        return np.zeros((0, size))
    subspace = options.variant == "stng"
    rank = (1 if subspace else size) if options.rank is None else options.rank
    check_range("subspace_dim" if subspace else "latent_dim", rank, 1, size - subspace)
    draws = random_normal(options.training.random_seed, OMEGA_STREAM, rank * size)
    first = np.eye(size) if rank == size else orthonormal_rows(draws.reshape(rank, size))
    omegas = np.array([first] * count_omegas(options.variant, prototypes))
    return normalise_omegas(omegas, options.variant).reshape(-1, size)


def check_sharpness(beta: float) -> None:
    check_positive("beta", beta)
    if beta > 1e6:
        raise ValueError(f"beta={beta:g} must be at most 1e6")


def check_labels(labels: Indices, rows: int) -> int:
    """Return the number of classes."""
    if len(labels) != rows:
        raise ValueError(f"X has {rows} samples, but there are {len(labels)} labels")
    check_indices("labels", labels, rows)
    if labels.max() < 1:
        raise ValueError("the labels hold only one class, and a classifier needs at least two")
    return int(labels.max()) + 1


def place_prototypes(
    rows: ScaledRows, labels: Indices, options: ClassifierOptions, execution: Execution
) -> tuple[Floats, float]:
    """Run a short batch Neural Gas per class. Give the root mean squared distance left, too."""
    gas = GasOptions(
        options.n_prototypes_per_class,
        algorithm="batch",
        space=options.space,
        training=Training(START_EPOCHS, options.training.random_seed),
    )
    prototypes, squares = [], 0.0
    for label in range(labels.max() + 1):
        members = np.flatnonzero(labels == label)
        if not len(members):
            raise ValueError(f"no sample has the label {label}")
        fitted = train_gas(None, rows.read(members), gas, execution)
        prototypes.append(fitted.prototypes)
        squares += fitted.loss_history[-1] * len(members)
    return np.vstack(prototypes), math.sqrt(squares / rows.rows)


def balancing_weights(labels: Indices, classes: int) -> Floats:
    """Count each class alike. Else a large one pushes a small one's prototypes away."""
    sizes: Floats = np.maximum(np.bincount(labels, minlength=classes), 1.0)
    return len(labels) / (classes * sizes)


def mean_gradient(
    working: WorkingClassifier, rows: ScaledRows, labels: Indices, beta: float, gamma: float
) -> Gradient:
    size = working.geometry.tangent_size
    loss, prototypes = 0.0, np.zeros((len(working.frames), size))
    omegas = np.zeros((working.omegas.size // size, size))
    weights = balancing_weights(labels, working.classes)
    for first in range(0, rows.rows, BATCH):
        batch = slice(first, first + BATCH)
        samples = working.geometry.frames_of(rows.read(batch))
        part = working.gradient(samples, labels[batch], weights, beta, gamma)
        loss += part.loss
        prototypes += part.prototypes
        omegas += part.omegas
    return Gradient(loss / rows.rows, unscale(prototypes, rows.rows), unscale(omegas, rows.rows))


def classifier_fit(
    X: Samples, labels: Indices, options: ClassifierOptions, execution: Execution = DEFAULT
) -> Classifier:
    """Train on labels that run from 0 to the number of classes less 1."""
    space, variant, per_class = options.space, options.variant, options.n_prototypes_per_class
    check_range("n_prototypes_per_class", per_class, 1)
    check_rate("lr", options.lr)
    check_sharpness(options.beta)
    rates = Schedule(options.lr, options.lr / RATE_DROP)
    gammas = widths(
        "gamma_init", options.gamma_init, per_class / 2, "gamma_final", options.gamma_final
    )
    size = make_geometry(space).tangent_size
    rows = training_rows(X, "init", NO_ROWS, space)
    epochs = Epochs(options.training, None, 1, execution)
    classes = check_labels(labels, len(X))
    omegas = starting_omegas(options, classes * per_class, size)
    prototypes, spread = place_prototypes(rows, labels, options, execution)
    model = Classifier(space, variant, classes, prototypes, omegas, np.zeros(0))

    working = WorkingClassifier(model)
    geometry = working.geometry
    if space.kind == "grassmannian":
        # Coordinates depend on a subspace's basis. Reaching each from the first aligns the bases.
        anchor = working.frames[:1]
        working.frames = geometry.exps(anchor, geometry.logs(anchor, working.frames))
    matrices, rank, _ = working.omegas.shape
    prototype_stepper = Stepper(len(working.frames), size)
    omega_stepper = Stepper(matrices, rank * size)
    omega_norm = math.sqrt(rank) if variant == "stng" else 1
    weights = balancing_weights(labels, classes)
    n, batches = len(X), -(-len(X) // BATCH)
    last_step = epochs.count * batches - 1

    def train(epoch: int) -> float:
        order = epochs.shuffle(epoch, n)
        loss = 0.0
        for batch in range(batches):
            epochs.report(epoch, batch, batches)
            chosen = order[batch * n // batches : (batch + 1) * n // batches]
            step = epoch * batches + batch
            samples, gamma = geometry.frames_of(rows.read(chosen)), gammas.at(step, last_step)
            gradient = working.gradient(samples, labels[chosen], weights, options.beta, gamma)
            rate = rates.at(step, last_step)
            moves = prototype_stepper.steps(gradient.prototypes, rate * spread)
            working.frames = geometry.exps(working.frames, moves)
            turns = omega_stepper.steps(gradient.omegas, rate * omega_norm)
            working.omegas = working.omegas + turns.reshape(working.omegas.shape)
            working.omegas = normalise_omegas(working.omegas, variant)
            loss += gradient.loss
        return loss / n

    def finish() -> float:
        nonlocal model
        model = model._replace(
            prototypes=geometry.points_of(working.frames), omegas=working.omegas.reshape(-1, size)
        )
        return mean_gradient(WorkingClassifier(model), rows, labels, options.beta, gammas.last).loss

    loss_history = epochs.run(train, finish)
    return model._replace(loss_history=loss_history)


def classifier_scores(model: Classifier, X: Samples, execution: Execution = DEFAULT) -> Floats:
    """Give (e - d) / (e + d) for the squared distances d to a class and e to the nearest other."""
    working = WorkingClassifier(model)
    check_samples("X", X, model.space)
    scores = np.zeros((len(X), model.n_classes))
    for first in range(0, len(X), BATCH):
        batch = slice(first, first + BATCH)
        squares = working.distances(working.geometry.frames_of(ScaledRows(X).read(batch)))
        nearest = squares.reshape(len(squares), model.n_classes, -1).min(2)
        lowest = np.sort(nearest, axis=1)
        rival = np.where(nearest == lowest[:, :1], lowest[:, 1:2], lowest[:, :1])
        scores[batch] = quotient(rival - nearest, rival + nearest, 0)
    return scores


def classifier_relevances(model: Classifier, execution: Execution = DEFAULT) -> Floats:
    """Give each matrix R with squared distance v' R v, one below the other."""
    omegas = WorkingClassifier(model).omegas
    size = omegas.shape[2]
    kept = product(transposed(omegas), omegas)
    return (np.eye(size) - kept if model.variant == "stng" else kept).reshape(-1, size)


def classifier_gradient(
    model: Classifier,
    X: Samples,
    labels: Indices,
    beta: float,
    gamma: float,
    execution: Execution = DEFAULT,
) -> Gradient:
    """Give the mean loss over the rows, and its gradient."""
    check_sharpness(beta)
    check_positive("gamma", gamma)
    working = WorkingClassifier(model)
    check_samples("X", X, model.space)
    check_range("len(labels)", len(labels), len(X), len(X))
    check_indices("labels", labels, model.n_classes)
    return mean_gradient(working, ScaledRows(X), labels, beta, gamma)
