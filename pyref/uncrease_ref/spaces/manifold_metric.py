"""The metric of a manifold: geodesic distance, and steps by its log and exp maps."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats, row_blocks
from uncrease_ref.numeric.samples import Cells, Sparse
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.manifolds.geometry import all_pairs
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.space import Space


class ManifoldMetric(Metric):
    flat = scales = straight = False
    squared = True

    def __init__(self, space: Space) -> None:
        self.geometry = make_geometry(space)
        self.bending = self.geometry.bending

    def check(self, name: str, X: Cells) -> None:
        if isinstance(X, Sparse):
            raise ValueError(f"{name} is sparse, but points of {self.geometry.name} must be dense")
        self.geometry.check_points(name, X)

    def encode(self, rows: Floats) -> Floats:
        return self.geometry.encode(rows)

    def decode(self, encoded: Floats) -> Floats:
        return self.geometry.decode(encoded)

    def encoded_size(self, cols: int) -> int:
        return self.geometry.encoded_size if cols == self.geometry.point_size else -1

    def tangent_size(self, encoded_size: int) -> int:
        return self.geometry.tangent_size

    def rdists(self, samples: Floats, encoded: Floats) -> Floats:
        blocks = [
            self.geometry.squared_distances(*all_pairs(encoded, samples[rows]))
            for rows in row_blocks(len(samples), encoded.size)
        ]
        return np.concatenate(blocks).reshape(len(samples), len(encoded))

    def pair_rdists(self, first: Floats, second: Floats) -> Floats:
        return self.geometry.squared_distances(first, second) if len(first) else np.zeros(0)

    def mutual_rdists(self, samples: Floats, encoded: Floats) -> Floats:
        # The lexicographically smaller point is the base, so both orders give the same bits. Equal
        # points get exactly 0.
        rdists = np.zeros(len(samples) * len(encoded))
        for block in row_blocks(len(rdists), encoded.shape[1]):
            rows, others = np.divmod(np.arange(block.start, block.stop), len(encoded))
            a, b = samples[rows], encoded[others]
            swap = np.take_along_axis(b < a, (a != b).argmax(1)[:, None], 1)
            squares = self.geometry.squared_distances(np.where(swap, b, a), np.where(swap, a, b))
            rdists[block] = np.where((a == b).all(1), 0.0, squares)
        return rdists.reshape(len(samples), len(encoded))

    def logs(self, bases: Floats, samples: Floats) -> Floats:
        return self.geometry.logs(bases, samples)

    def exps(self, bases: Floats, steps: Floats) -> Floats:
        return self.geometry.exps(bases, steps)
