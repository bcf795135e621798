"""The flat metrics, and the metric of each space. docs/development.md shows how to add one."""

from collections.abc import Callable

import numpy as np

from uncrease_ref.numeric.arrays import Floats, row_blocks
from uncrease_ref.numeric.samples import Cells, dense_blocks
from uncrease_ref.numeric.scaling import unit_scales
from uncrease_ref.numeric.sums import dot, norm, quotient, squared_norm
from uncrease_ref.spaces.manifold_metric import ManifoldMetric
from uncrease_ref.spaces.metric import NO_SHARED_COLUMNS, FlatMetric, Metric
from uncrease_ref.spaces.space import Space


class Euclidean(FlatMetric):
    squared = euclidean_rdists = True

    def term(self, differences: Floats) -> Floats:
        return differences * differences


class Manhattan(FlatMetric):
    def term(self, differences: Floats) -> Floats:
        return np.abs(differences)


def observed_norms(rows: Floats) -> tuple[Floats, Floats]:
    """Return a row's power-of-two scale, and the norm of its scaled observed cells."""
    observed = np.nan_to_num(rows)
    scales = unit_scales(np.abs(observed).max(1, initial=0))
    return scales, norm(observed * scales[:, None])


class Cosine(Euclidean):
    """The cosine distance 1 - cos, which is half the squared distance between unit vectors.

    A row with missing values has no known norm, so only its observed columns are compared: the
    angle is measured there, and a step aims at the row rescaled to the point's norm there.
    """

    squared = scales = False

    def __init__(self, missing: bool) -> None:
        super().__init__(missing)
        self.straight = not missing

    def check(self, name: str, X: Cells) -> None:
        for first, block in dense_blocks(X):
            for row in np.flatnonzero(~np.nan_to_num(block).any(1)):
                raise ValueError(
                    f"row {first + row} of {name} is all zeros, so it has no cosine distance"
                )

    def encode(self, rows: Floats) -> Floats:
        scales, norms = observed_norms(rows)
        return rows * scales[:, None] / np.where(norms > 0, norms, 1.0)[:, None]

    def length(self, rdists: Floats) -> Floats:
        return rdists / 2

    def rdists(self, samples: Floats, encoded: Floats) -> Floats:
        rdists = super().rdists(samples, encoded)
        if not self.missing:
            return rdists
        incomplete = np.isnan(samples).any(1, keepdims=True) | np.isnan(encoded).any(1)
        rows, others = np.nonzero(incomplete & (rdists < NO_SHARED_COLUMNS))
        for pairs in row_blocks(len(rows), encoded.shape[1]):
            a, b = samples[rows[pairs]], encoded[others[pairs]]
            a, b = np.where(np.isnan(a + b), 0.0, [a, b])
            cosines = quotient(dot(a, b), norm(a) * norm(b), 0)
            rdists[rows[pairs], others[pairs]] = np.maximum(2 - 2 * cosines, 0.0)
        return rdists

    def logs(self, bases: Floats, samples: Floats) -> Floats:
        if not self.missing:
            return samples - bases
        missing = np.isnan(samples)
        lengths = np.where(missing.any(1), norm(np.where(missing, 0.0, bases)), 1.0)
        return np.where(missing, 0.0, samples * lengths[:, None] - bases)

    def exps(self, bases: Floats, steps: Floats) -> Floats:
        # If opposite rows cancel, every direction is equally good, so use the first axis.
        moved = bases + steps
        squares = squared_norm(moved)[:, None]
        unit = moved * quotient(np.ones(1), np.sqrt(squares), 0)
        return np.where(squares > 2.0**-900, unit, np.eye(1, moved.shape[1]))

    def fill_factor(self, row: Floats, point: Floats) -> float:
        scales, norms = observed_norms(np.array([row, np.where(np.isnan(row), 0.0, point)]))
        return float(norms[0] / norms[1] * (scales[1] / scales[0])) if norms[1] > 0 else 0.0


class Chord(Cosine):
    """The distance between unit vectors. It finds the cosine's neighbours, but is a length."""

    squared = True

    def length(self, rdists: Floats) -> Floats:
        return np.sqrt(rdists)


def path_space(space: Space) -> Space:
    """Return the space whose distances add up along a path. 1 - cos is a squared length."""
    return space._replace(kind="chord") if space.kind == "cosine" else space


FLAT_METRICS: dict[str, Callable[[bool], Metric]] = {
    "euclidean": Euclidean,
    "cosine": Cosine,
    "manhattan": Manhattan,
}


def make_metric(space: Space) -> Metric:
    if space.kind in FLAT_METRICS:
        return FLAT_METRICS[space.kind](space.ignore_missing)
    if space.kind == "chord":
        return Chord(space.ignore_missing)
    if space.is_manifold:
        return ManifoldMetric(space)
    raise ValueError(f"'{space.kind}' is neither a flat metric nor a manifold")
