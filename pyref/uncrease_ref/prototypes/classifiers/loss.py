"""The distances, the loss and the gradient of supervised Neural Gas.

With v = log_w(x) in orthonormal coordinates, the squared distance of x from a prototype w is
|v|^2 for "srng"; |Omega v|^2 for "smng", with one Omega, and for "slng", with one per prototype;
and |v - Omega' Omega v|^2 for "stng", with orthonormal rows in each prototype's Omega.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, Mask
from uncrease_ref.numeric.checks import check_finite, check_positive
from uncrease_ref.numeric.elementary import portable_exp
from uncrease_ref.numeric.small_matrices import transposed
from uncrease_ref.numeric.sums import ordered_sum, product, squared_norm
from uncrease_ref.prototypes.engine.schedule import rank_weights
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.manifolds.geometry import Geometry, all_pairs
from uncrease_ref.spaces.space import Space

MIN_TOTAL = 2.0**-400  # keeps the division by (d + e)^2 finite
BATCH = 32  # samples per step of training


class Classifier(NamedTuple):
    space: Space
    variant: str
    n_classes: int
    prototypes: Floats  # grouped by class, in ascending order
    omegas: Floats  # all Omega matrices, stacked vertically
    loss_history: Floats
    prototype_labels: Indices | None = None  # by default equally many per class
    sharpness: float = 4.0  # the exponent in classifier_probabilities


class Gradient(NamedTuple):
    loss: float
    prototypes: Floats  # in tangent coordinates; exact for srng, else as if the space were flat
    omegas: Floats  # exact; for stng, among matrices with orthonormal rows


class Objective(NamedTuple):
    class_weights: Floats
    beta: float
    gamma: float


class Views(NamedTuple):
    """The samples in each prototype's tangent space, indexed [prototype, sample].

    The squared distances are the squared norms of `measured`.
    """

    logs: Floats  # v
    projected: Floats  # Omega v
    measured: Floats


def sample_loss(
    distances: Floats, is_own: Mask, weights: Floats, beta: float
) -> tuple[Floats, Floats]:
    """Return each sample's loss, and its derivative with respect to each distance.

    The loss is the sum of h_j sigmoid(beta (d_j - e) / (d_j + e)) over the prototypes j of the
    sample's class, where e is the least distance to another class.
    """
    rows = np.arange(len(distances))[:, None]
    other = np.where(is_own, np.inf, distances).argmin(1)[:, None]
    own = np.argsort(np.where(is_own, distances, np.inf), axis=1, kind="stable")[
        :, : weights.shape[1]
    ]
    d, e = distances[rows, own], distances[rows, other]
    total = np.maximum(d + e, MIN_TOTAL)
    sigmoid = 1 / (1 + portable_exp(-beta * ((d - e) / total)))
    slope = weights * beta * (sigmoid * (1 - sigmoid)) * 2 / total / total
    slopes = np.zeros(distances.shape)
    slopes[rows, own] = slope * e
    slopes[rows, other] = -ordered_sum(slope * d)[:, None]
    return ordered_sum(weights * sigmoid), slopes


def count_omegas(variant: str, prototypes: int) -> int:
    return {"srng": 0, "smng": 1}.get(variant, prototypes)


def geometry_for(space: Space, cols: int) -> Geometry:
    if space.ignore_missing or not (space.is_manifold or space.kind == "euclidean"):
        raise ValueError("a classifier needs complete rows, in Euclidean space or on a manifold")
    return make_geometry(space if space.is_manifold else Space("euclidean", cols))


def balancing_weights(labels: Indices, classes: int) -> Floats:
    """Weight all classes equally, so that a large one cannot push a small one's prototypes away."""
    sizes: Floats = np.maximum(np.bincount(labels, minlength=classes), 1.0)
    return len(labels) / (classes * sizes)


def check_beta(beta: float) -> None:
    check_positive("beta", beta)
    if beta > 1e6:
        raise ValueError(f"beta={beta:g} must be at most 1e6")


class WorkingClassifier:
    """A classifier with encoded prototypes, and its Omegas in a three-dimensional array."""

    def __init__(self, model: Classifier, encoded: Floats) -> None:
        self.geometry = geometry_for(model.space, model.prototypes.shape[1])
        check_finite("omegas", model.omegas)
        count, labels, (rows, size) = len(encoded), model.prototype_labels, model.omegas.shape
        if labels is None:
            labels = np.arange(count) // max(count // max(model.n_classes, 1), 1)
        matrices = count_omegas(model.variant, count)
        rank = rows // matrices if matrices else 0
        if not (
            len(labels) == count
            and labels[0] == 0 < labels[-1] == model.n_classes - 1
            and np.isin(np.diff(labels), (0, 1)).all()
            and rows == rank * matrices >= matrices
            and size == self.geometry.tangent_size
        ):
            raise ValueError("the parts of the classifier do not fit together")
        self.variant = model.variant
        self.labels = labels
        self.counts = np.bincount(labels)
        self.encoded = encoded
        self.omegas = model.omegas.reshape(matrices, rank, size)

    def views(self, samples: Floats) -> Views:
        logs = self.geometry.logs(*all_pairs(self.encoded, samples))
        logs = logs.reshape(len(samples), len(self.encoded), -1).swapaxes(0, 1)
        if self.variant == "srng":
            return Views(logs, logs, logs)
        projected = product(logs, transposed(self.omegas))
        if self.variant == "stng":
            return Views(logs, projected, logs - product(projected, self.omegas))
        return Views(logs, projected, projected)

    def distances(self, samples: Floats) -> Floats:
        """Return the squared distance of each sample (a row) from each prototype (a column)."""
        return squared_norm(self.views(samples).measured).T

    def by_class(self, distances: Floats) -> Floats:
        """Return each sample's least distance from each class."""
        least: Floats = np.minimum.reduceat(distances, self.counts.cumsum() - self.counts, axis=1)
        return least

    def losses(
        self, distances: Floats, labels: Indices, objective: Objective
    ) -> tuple[Floats, Floats]:
        weights = rank_weights(objective.gamma, int(self.counts.max()))
        weights = weights * (np.arange(len(weights)) < self.counts[labels, None])
        shares = weights / ordered_sum(weights)[:, None] * objective.class_weights[labels, None]
        return sample_loss(distances, self.labels == labels[:, None], shares, objective.beta)

    def gradient(self, samples: Floats, labels: Indices, objective: Objective) -> Gradient:
        """Return the loss and its gradient, summed over the samples with their class weights.

        Moving a prototype by t is assumed to change v by -t. For |v|^2 that is exact on any
        manifold.
        """
        logs, projected, measured = self.views(samples)
        losses, slopes = self.losses(squared_norm(measured).T, labels, objective)
        doubled = 2 * slopes.T[:, None, :]
        push = product(doubled, measured)
        if self.variant == "srng":
            by_omega = self.omegas
        elif self.variant == "stng":
            by_omega = product(transposed(projected) * -doubled, measured)
        else:
            push = product(push, self.omegas)
            by_omega = product(transposed(projected) * doubled, logs)
        if self.variant == "smng":
            by_omega = ordered_sum(by_omega, 0)
        return Gradient(
            float(ordered_sum(losses)), -push[:, 0], by_omega.reshape(-1, logs.shape[2])
        )
