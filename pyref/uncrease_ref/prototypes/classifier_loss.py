"""The distances, the loss and the gradient of supervised Neural Gas.

With v = log_w(x) in orthonormal coordinates, the squared distance of x from a prototype w is
|v|^2 for "srng"; |Omega v|^2 for "smng", with one Omega, and for "slng", with one per prototype;
and |v - Omega' Omega v|^2 for "stng", with orthonormal rows in each prototype's Omega.
"""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_finite
from uncrease_ref.numeric.elementary import portable_exp
from uncrease_ref.numeric.small_matrices import transposed
from uncrease_ref.numeric.sums import ordered_sum, product, squared_norm
from uncrease_ref.prototypes.schedule import rank_weights
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.manifolds.geometry import all_pairs
from uncrease_ref.spaces.space import Space


class Classifier(NamedTuple):
    space: Space
    variant: str
    n_classes: int
    prototypes: Floats  # equally many per class, class by class
    omegas: Floats  # all Omegas, one below the other
    loss_history: Floats


class Gradient(NamedTuple):
    loss: float
    prototypes: Floats  # in tangent coordinates; exact for srng, else as if the space were flat
    omegas: Floats  # exact; for stng, among matrices with orthonormal rows


class Views(NamedTuple):
    """[prototype, sample]. The squared distances are the norms of `measured`."""

    logs: Floats  # v
    projected: Floats  # Omega v
    measured: Floats


def sample_losses(
    distances: Floats, labels: Indices, per_class: int, weights: Floats, beta: float
) -> tuple[Floats, Floats]:
    """Give each sample's loss, and its derivative by each distance.

    The loss is the sum over the class's prototypes j of h_j sigmoid(beta (d_j - e) / (d_j + e)).
    """
    rows = np.arange(len(labels))[:, None]
    is_own = np.arange(distances.shape[1]) // per_class == labels[:, None]
    rival = np.where(is_own, np.inf, distances).argmin(1)[:, None]
    own = np.argsort(np.where(is_own, distances, np.inf), axis=1, kind="stable")[
        :, : weights.shape[1]
    ]
    d, e = distances[rows, own], distances[rows, rival]
    total = np.maximum(d + e, 2.0**-400)
    sigmoid = 1 / (1 + portable_exp(-beta * ((d - e) / total)))
    slope = weights * beta * (sigmoid * (1 - sigmoid)) * 2 / total / total
    slopes = np.zeros(distances.shape)
    slopes[rows, own] = slope * e
    slopes[rows, rival] = -ordered_sum(slope * d)[:, None]
    return ordered_sum(weights * sigmoid), slopes


def count_omegas(variant: str, prototypes: int) -> int:
    return {"srng": 0, "smng": 1}.get(variant, prototypes)


class WorkingClassifier:
    """A classifier whose prototypes are frames, and whose Omegas are a stack."""

    def __init__(self, model: Classifier) -> None:
        self.geometry = make_geometry(model.space)
        self.geometry.check_points("prototypes", model.prototypes)
        check_finite("omegas", model.omegas)
        count, classes, (rows, size) = len(model.prototypes), model.n_classes, model.omegas.shape
        matrices = count_omegas(model.variant, count)
        rank = rows // matrices if matrices else 0
        if not (
            2 <= classes <= count
            and count % classes == 0
            and rows == rank * matrices >= matrices
            and size == self.geometry.tangent_size
        ):
            raise ValueError("the parts of the classifier do not fit together")
        self.variant = model.variant
        self.classes = classes
        self.per_class = count // classes
        self.frames = self.geometry.frames_of(model.prototypes)
        self.omegas = model.omegas.reshape(matrices, rank, size)

    def views(self, samples: Floats) -> Views:
        logs = self.geometry.logs(*all_pairs(self.frames, samples))
        logs = logs.reshape(len(samples), len(self.frames), -1).swapaxes(0, 1)
        if self.variant == "srng":
            return Views(logs, logs, logs)
        projected = product(logs, transposed(self.omegas))
        if self.variant == "stng":
            return Views(logs, projected, logs - product(projected, self.omegas))
        return Views(logs, projected, projected)

    def distances(self, samples: Floats) -> Floats:
        """Give the squared distance of each sample (a row) from each prototype (a column)."""
        return squared_norm(self.views(samples).measured).T

    def gradient(
        self, samples: Floats, labels: Indices, class_weights: Floats, beta: float, gamma: float
    ) -> Gradient:
        """Give sums over the samples, each weighted by its class.

        Moving a prototype by t is taken to change v by -t. For |v|^2 that is exact on any manifold.
        """
        logs, projected, measured = self.views(samples)
        weights = rank_weights(gamma, self.per_class)
        shares = weights / ordered_sum(weights) * class_weights[labels, None]
        losses, slopes = sample_losses(
            squared_norm(measured).T, labels, self.per_class, shares, beta
        )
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
