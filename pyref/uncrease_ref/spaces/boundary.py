"""Converts rows in the user's units to encoded points, and converts results back."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.spaces.metrics import make_metric
from uncrease_ref.spaces.space import Space


def check_space(space: Space, cols: int) -> None:
    if space.is_manifold or space.kind == "precomputed":
        if space.divisors is not None or space.ignore_missing:
            raise ValueError(
                "scale and missing='ignore' need a flat metric: on a manifold and with precomputed"
                " distances, a column has no meaning by itself"
            )
    elif space.divisors is not None:
        if len(space.divisors) != cols:
            raise ValueError(f"scale has {len(space.divisors)} entries for {cols} columns")
        for c in np.flatnonzero(~(np.isfinite(space.divisors) & (space.divisors > 0))):
            raise ValueError(
                f"scale is {space.divisors[c]:g} for column {c}, but must be finite and above 0"
            )


class Boundary:
    """Encode rows by applying the divisors, a power-of-two scale and the metric's encoding."""

    def __init__(self, space: Space, scale: float) -> None:
        self.space = space
        self.scale = scale
        self.metric = make_metric(space)
        if space.divisors is not None and not self.metric.scales:
            # Prototypes are normalised both before and after the division, so bound the divisors.
            for c in np.flatnonzero((space.divisors < 1e-150) | (space.divisors > 1e150)):
                raise ValueError(
                    f"scale is {space.divisors[c]:g} for column {c}, but with this metric must be"
                    " between 1e-150 and 1e150"
                )

    def divided(self, rows: Floats) -> Floats:
        return rows if self.space.divisors is None else rows / self.space.divisors

    def encode(self, rows: Floats) -> Floats:
        return self.metric.encode(self.divided(rows) * self.scale)

    def decode(self, encoded: Floats) -> Floats:
        points = self.metric.decode(encoded)
        if self.space.divisors is None:
            return unscale(points, self.scale)
        points = unscale(unscale(points, self.scale) * self.space.divisors, 1)
        return self.metric.encode(points)  # renormalise, for the cosine metric

    def distances(self, rdists: Floats) -> Floats:
        return unscale(self.metric.length(rdists), self.scale)

    def loss(self, mean_rdist: float) -> float:
        """Convert a mean rdist to the user's units: squared if rdists are, else a distance."""
        if self.metric.squared:
            return mean_rdist / self.scale / self.scale
        return float(self.metric.length(np.array(mean_rdist))) / self.scale
