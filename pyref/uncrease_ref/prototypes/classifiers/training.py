"""Supervised Neural Gas (Hammer, Strickert and Villmann, 2005), in flat space or on a manifold."""

import math

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_rate
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples, without_weights
from uncrease_ref.numeric.sums import ordered_sum, quotient, squared_norm
from uncrease_ref.prototypes.classifiers.loss import (
    BATCH,
    Classifier,
    Objective,
    WorkingClassifier,
    balancing_weights,
    check_beta,
    geometry_for,
)
from uncrease_ref.prototypes.classifiers.probabilities import fit_sharpness
from uncrease_ref.prototypes.classifiers.start import (
    ClassifierOptions,
    check_labels,
    normalise_omegas,
    place_prototypes,
    prototype_counts,
    rank_of,
    starting_omegas,
)
from uncrease_ref.prototypes.engine.assignment import encode_prototypes
from uncrease_ref.prototypes.engine.schedule import Schedule, widths
from uncrease_ref.prototypes.engine.training import (
    NO_ROWS,
    Epochs,
    Learner,
    training_rows,
)
from uncrease_ref.spaces.rows import Rows

LEAST_EPOCHS, MOST_EPOCHS, VISITS, EPOCHS_PER_ROW = 3, 30, 200_000, 3  # see default_epochs
MOMENTUM_RATE = 0.1  # 1 - beta1 in Adam's notation
POWER_RATE = 0.01  # 1 - beta2 in Adam's notation
RATE_DROP = 20  # the first learning rate divided by the last


def default_epochs(options: ClassifierOptions, rows: Rows) -> int:
    """Give small data MOST_EPOCHS, and larger data fewer, until VISITS samples are seen.

    On a manifold a learnt metric also stops after EPOCHS_PER_ROW epochs for each row per
    coordinate. A covariance has many noisy coordinates, and with few rows further epochs only
    memorise their noise.
    """
    epochs = VISITS // rows.size
    if options.variant in ("smng", "slng") and options.space.is_manifold:
        size = geometry_for(options.space, rows.source.shape[1]).tangent_size
        epochs = min(epochs, EPOCHS_PER_ROW * rows.size // size)
    return min(max(epochs, LEAST_EPOCHS), MOST_EPOCHS)


class BlockAdam:
    """Adam (Kingma and Ba, 2015), with one scale per block instead of one per entry.

    Steps then depend neither on the units of the data nor on the choice of coordinates.
    """

    def __init__(self, blocks: int, size: int) -> None:
        self.momentum = np.zeros((blocks, size))
        self.power = np.zeros(blocks)
        self.weight = self.power_weight = 0.0

    def steps(self, gradient: Floats, length: float) -> Floats:
        """Return one descent step per block, each of about this length."""
        g = gradient.reshape(self.momentum.shape)
        self.weight += MOMENTUM_RATE * (1 - self.weight)
        self.power_weight += POWER_RATE * (1 - self.power_weight)
        self.power += POWER_RATE * (squared_norm(g) - self.power)
        self.momentum += MOMENTUM_RATE * (g - self.momentum)
        scales = np.sqrt(self.power / self.power_weight) * self.weight
        return quotient(np.array(-length), scales, 0)[:, None] * self.momentum


class ClassifierLearner(Learner):
    def __init__(
        self, rows: Rows, labels: Indices, options: ClassifierOptions, epochs: Epochs
    ) -> None:
        size = geometry_for(options.space, rows.source.shape[1]).tangent_size
        classes = check_labels(labels, rows.size)
        counts = prototype_counts(options, classes)
        self.gammas = widths(
            "gamma_init", options.gamma_init, counts.max() / 2, "gamma_final", options.gamma_final
        )
        self.rates = Schedule(options.lr, options.lr / RATE_DROP)
        self.objective = Objective(balancing_weights(labels, classes), options.beta, 0.0)
        self.rows, self.labels, self.epochs = rows, labels, epochs
        rank = 0 if options.variant == "srng" else rank_of(options, size)
        prototypes, self.spread = place_prototypes(
            rows, labels, counts, options.training, epochs.execution
        )
        omegas = starting_omegas(options, rows, prototypes, rank, size)
        self.model = Classifier(
            space=options.space,
            variant=options.variant,
            n_classes=classes,
            prototypes=prototypes,
            omegas=omegas,
            loss_history=np.zeros(0),
            prototype_labels=np.repeat(np.arange(classes), counts),
            sharpness=0.0,
        )
        working = self.working = WorkingClassifier(self.model, encode_prototypes(prototypes, rows))
        if options.space.kind == "grassmannian":
            # Tangent coordinates depend on a subspace's basis. Align all bases with the first
            # one's.
            anchor, geometry = working.encoded[:1], working.geometry
            working.encoded = geometry.exps(anchor, geometry.logs(anchor, working.encoded))
        matrices, rank, _ = working.omegas.shape
        self.prototype_stepper = BlockAdam(len(prototypes), size)
        self.omega_stepper = BlockAdam(matrices, rank * size)
        self.omega_norm = math.sqrt(rank) if options.variant == "stng" else 1

    def train(self, epoch: int) -> float:
        order, working = self.epochs.order(epoch, self.rows), self.working
        n, batches = len(order), -(-len(order) // BATCH)
        loss, last_step = 0.0, self.epochs.count * batches - 1
        for batch in range(batches):
            self.epochs.report(epoch, batch, batches)
            chosen = order[batch * n // batches : (batch + 1) * n // batches]
            step = epoch * batches + batch
            objective = self.objective._replace(gamma=self.gammas.at(step, last_step))
            gradient = working.gradient(self.rows.read(chosen), self.labels[chosen], objective)
            rate = self.rates.at(step, last_step)
            moves = self.prototype_stepper.steps(gradient.prototypes, rate * self.spread)
            working.encoded = working.geometry.exps(working.encoded, moves)
            turns = self.omega_stepper.steps(gradient.omegas, rate * self.omega_norm)
            turned = working.omegas + turns.reshape(working.omegas.shape)
            working.omegas = normalise_omegas(turned, working.variant)
            loss += gradient.loss
        return loss / n

    def finish(self) -> float:
        rows, working = self.rows, self.working
        prototypes = rows.boundary.decode(working.encoded)
        working.encoded = encode_prototypes(prototypes, rows)
        objective = self.objective._replace(gamma=self.gammas.last)
        loss, nearest = 0.0, np.zeros((rows.size, self.model.n_classes))
        for first in range(0, rows.size, BATCH):
            batch = slice(first, first + BATCH)
            distances = working.distances(rows.read(batch))
            loss += float(ordered_sum(working.losses(distances, self.labels[batch], objective)[0]))
            nearest[batch] = working.by_class(distances)
        self.model = self.model._replace(
            prototypes=prototypes,
            omegas=working.omegas.reshape(-1, working.omegas.shape[2]),
            sharpness=fit_sharpness(nearest, self.labels),
        )
        return loss / rows.size


def classifier_fit(
    X: Samples, labels: Indices, options: ClassifierOptions, execution: Execution = DEFAULT
) -> Classifier:
    """Train on labels that run from 0 to the number of classes less 1."""
    check_rate("lr", options.lr)
    check_beta(options.beta)
    rows = training_rows(without_weights("X", X), NO_ROWS, options.space)
    given = options.training.max_iter
    count = default_epochs(options, rows) if given is None else given
    learner = ClassifierLearner(rows, labels, options, Epochs(options.training, count, execution))
    loss_history = learner.epochs.run(learner)
    return learner.model._replace(loss_history=loss_history)
