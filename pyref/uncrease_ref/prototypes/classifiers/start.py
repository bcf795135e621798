"""The initialisation of a classifier's prototypes and Omega matrices."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_indices, check_range
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.random import random_normal
from uncrease_ref.numeric.scaling import unit_scale
from uncrease_ref.numeric.small_matrices import orthonormal_rows
from uncrease_ref.numeric.sums import cross_product, largest_magnitude, norm, product
from uncrease_ref.prototypes.classifiers.loss import (
    count_omegas,
    geometry_for,
)
from uncrease_ref.prototypes.engine.assignment import encode_prototypes
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.sample import spread_sample
from uncrease_ref.prototypes.engine.training import (
    Training,
)
from uncrease_ref.prototypes.gases.neural_gas import GasOptions, gas_learner
from uncrease_ref.spaces.manifolds.geometry import flat
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space

START_EPOCHS = 10  # of Neural Gas per class; training refines the result
# A class's only prototype goes to its mean, which a batch step nearly reaches even on a manifold.
EPOCHS_FOR_MEAN = 2
# By default Omega has at most this many rows. More are no more accurate on images, and far slower.
MOST_RANK = 64
DIRECTION_ROWS = 1024  # from which the principal directions are estimated
OMEGA_STREAM = 2**62  # a random stream that no epoch uses


class ClassifierOptions(NamedTuple):
    space: Space
    variant: str = "srng"
    n_prototypes_per_class: int = 1
    rank: int | None = None  # the rows of each Omega
    lr: float = 0.03
    beta: float = 8.0
    gamma_init: float | None = None
    gamma_final: float = 0.01
    training: Training = Training()  # by default, 3 to 30 epochs according to the shape of the data
    counts_by_class: Indices | None = None  # in place of n_prototypes_per_class


def normalise_omegas(omegas: Floats, variant: str) -> Floats:
    """Scale each Omega to norm 1, as the loss ignores a common factor. Orthonormalise for stng."""
    if variant == "stng":
        return np.array([orthonormal_rows(omega) for omega in omegas])
    return omegas / norm(flat(omegas))[:, None, None]


def principal_directions(
    directions: Floats, rows: Rows, prototypes: Floats, space: Space
) -> Floats:
    """Turn orthonormal rows towards the leading principal directions of the samples.

    The samples are seen from the first prototype. Each of two steps of subspace iteration adds the
    rows themselves, which keeps them independent.
    """
    sample = spread_sample(Population(rows), DIRECTION_ROWS)
    base = encode_prototypes(prototypes[:1], rows)
    logs = geometry_for(space, rows.source.shape[1]).logs(base, sample.read(np.arange(sample.size)))
    logs = logs * unit_scale(largest_magnitude(logs))
    for _ in range(2):
        directions = orthonormal_rows(directions + cross_product(product(logs, directions.T), logs))
    return directions


def default_rank(variant: str, size: int) -> int:
    return 1 if variant == "stng" else min(size, MOST_RANK)


def rank_of(options: ClassifierOptions, size: int) -> int:
    subspace = options.variant == "stng"
    if subspace and size == 1:
        raise ValueError("with n_features=1, no coordinate is left beside a subspace to measure by")
    rank = default_rank(options.variant, size) if options.rank is None else options.rank
    check_range("subspace_dim" if subspace else "latent_dim", rank, 1, size - subspace)
    return rank


def starting_omegas(
    options: ClassifierOptions, rows: Rows, prototypes: Floats, rank: int, size: int
) -> Floats:
    if not rank:
        return np.zeros((0, size))
    draws = random_normal(options.training.random_seed, OMEGA_STREAM, rank * size)
    first = np.eye(size) if rank == size else orthonormal_rows(draws.reshape(rank, size))
    if rank < size and options.rank is None and options.variant != "stng":
        first = principal_directions(first, rows, prototypes, options.space)
    omegas = np.array([first] * count_omegas(options.variant, len(prototypes)))
    return normalise_omegas(omegas, options.variant).reshape(-1, size)


def check_labels(labels: Indices, rows: int) -> int:
    """Return the number of classes."""
    if len(labels) != rows:
        raise ValueError(f"X has {rows} samples, but there are {len(labels)} labels")
    check_indices("labels", labels, rows)
    if labels.max() < 1:
        raise ValueError("the labels hold only one class, and a classifier needs at least two")
    return int(labels.max()) + 1


def prototype_counts(options: ClassifierOptions, classes: int) -> Indices:
    counts = options.counts_by_class
    if counts is None:
        counts = np.full(classes, options.n_prototypes_per_class)
    if len(counts) != classes:
        raise ValueError(f"n_prototypes_per_class has {len(counts)} entries for {classes} classes")
    for count in counts.tolist():
        check_range("n_prototypes_per_class", count, 1)
    return counts


def place_prototypes(
    rows: Rows, labels: Indices, counts: Indices, training: Training, execution: Execution
) -> tuple[Floats, float]:
    """Run a short batch Neural Gas per class. Also return the root mean squared error."""
    prototypes, squares = [], 0.0
    for label, count in enumerate(counts.tolist()):
        members = rows.subset(np.flatnonzero(labels == label))
        if not members.size:
            raise ValueError(f"no sample has the label {label}")
        # A single prototype cannot be relocated.
        epochs = EPOCHS_FOR_MEAN if count == 1 and training.max_iter is None else START_EPOCHS
        options = GasOptions(
            count,
            algorithm="batch",
            training=Training(epochs, training.random_seed),
            relocate=count > 1,
        )
        gas = gas_learner(Population(members), options, execution)
        gas.epochs.run(gas)
        prototypes.append(gas.outcome.prototypes)
        squares += gas.outcome.mean_rdist * members.size
    return np.vstack(prototypes), math.sqrt(squares / rows.size)
