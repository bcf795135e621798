"""Prototypes that training moves, in flat space or on a manifold: all Neural Gas knows of them."""

from abc import ABC, abstractmethod

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.manifolds.geometry import all_pairs
from uncrease_ref.spaces.neighbors import flat_keys
from uncrease_ref.spaces.space import Space


class MovablePoints(ABC):
    frames: Floats  # one row per prototype, in the form that prepare() gives
    tangent_size: int
    bending = 0.0  # minus the least curvature, or 0

    @abstractmethod
    def points(self) -> Floats: ...

    @abstractmethod
    def prepare(self, rows: Floats) -> Floats:
        """Give rows in the form that the other methods take."""

    @abstractmethod
    def squared_distances(self, samples: Floats) -> Floats:
        """Give one row per sample, one column per prototype."""

    @abstractmethod
    def logs(self, listed: Indices, samples: Floats) -> Floats:
        """Give the logs of samples at the listed prototypes. A single one of either serves all."""

    @abstractmethod
    def move(self, listed: Indices, steps: Floats) -> None: ...

    def pull(self, sample: Floats, listed: Indices, rates: Floats) -> None:
        """Move each listed prototype the share rates[i] of the way to the sample."""
        self.move(listed, self.logs(listed, sample) * rates[:, None])


class FlatPrototypes(MovablePoints):
    def __init__(self, points: Floats) -> None:
        # Without any -0.0, a pull at rate 0 changes no bit, so it can be skipped or not.
        self.frames = points + 0.0
        self.tangent_size = points.shape[1]

    def points(self) -> Floats:
        return self.frames.copy()

    def prepare(self, rows: Floats) -> Floats:
        return rows

    def squared_distances(self, samples: Floats) -> Floats:
        return flat_keys(samples, self.frames.T)

    def logs(self, listed: Indices, samples: Floats) -> Floats:
        return samples - self.frames[listed]

    def move(self, listed: Indices, steps: Floats) -> None:
        self.frames[listed] += steps


class ManifoldPrototypes(MovablePoints):
    def __init__(self, points: Floats, space: Space) -> None:
        self.geometry = make_geometry(space)
        self.frames = self.geometry.frames_of(points)
        self.tangent_size = self.geometry.tangent_size
        self.bending = self.geometry.bending

    def points(self) -> Floats:
        return self.geometry.points_of(self.frames).copy()

    def prepare(self, rows: Floats) -> Floats:
        return self.geometry.frames_of(rows)

    def squared_distances(self, samples: Floats) -> Floats:
        blocks = [
            self.geometry.squared_distances(*all_pairs(self.frames, samples[rows]))
            for rows in row_blocks(len(samples), self.frames.size)
        ]
        return np.concatenate(blocks).reshape(len(samples), len(self.frames))

    def logs(self, listed: Indices, samples: Floats) -> Floats:
        return self.geometry.logs(self.frames[listed], samples)

    def move(self, listed: Indices, steps: Floats) -> None:
        self.frames[listed] = self.geometry.exps(self.frames[listed], steps)


def make_movable(points: Floats, space: Space) -> MovablePoints:
    return ManifoldPrototypes(points, space) if space.is_manifold else FlatPrototypes(points)
