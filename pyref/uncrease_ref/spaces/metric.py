"""What graphs and prototypes know of a space: its distance, and the step towards a sample.

Computations run on frames: rows in the form that suits the metric, such as unit vectors or
Cholesky factors. Frames are compared by a key that grows with their distance.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from uncrease_ref.numeric.arrays import Floats, row_blocks
from uncrease_ref.numeric.samples import Cells
from uncrease_ref.numeric.sums import quotient

# The key of two rows that share no observed column: above every other, and finite.
UNRELATED = 2.0**1000


class Metric(ABC):
    flat = True  # a frame has one entry per column, and zeros stay zeros
    squared = False  # a key is the square of the distance
    scales = True  # distances are in proportion to the data, so a power of two may be taken out
    euclidean_rdists = False  # keys of complete frames are squared Euclidean distances
    straight = True  # a step is a difference, so a batch step leads to the mean of the frames
    bending = 0.0  # minus the least curvature, or 0

    def check(self, name: str, X: Cells) -> None:  # noqa: B027
        """Refuse rows that are no points of the space."""

    def encode(self, rows: Floats) -> Floats:
        return rows

    def decode(self, encoded: Floats) -> Floats:
        return encoded

    def encoded_size(self, cols: int) -> int:
        return cols

    def tangent_size(self, encoded_size: int) -> int:
        return encoded_size

    @abstractmethod
    def rdists(self, samples: Floats, encoded: Floats) -> Floats:
        """Give one row per sample, one column per frame."""

    @abstractmethod
    def pair_rdists(self, first: Floats, second: Floats) -> Floats:
        """Give the keys between complete frames, row by row."""

    def mutual_rdists(self, samples: Floats, encoded: Floats) -> Floats:
        """Give keys of which no bit changes when the two sides swap."""
        return self.rdists(samples, encoded)

    def length(self, rdists: Floats) -> Floats:
        return np.sqrt(rdists) if self.squared else rdists

    @abstractmethod
    def logs(self, bases: Floats, samples: Floats) -> Floats:
        """Give the steps from bases to samples. A single row of either serves all of the other."""

    @abstractmethod
    def exps(self, bases: Floats, steps: Floats) -> Floats: ...

    def pull(self, encoded: Floats, sample: Floats, rates: Floats) -> None:
        """Move each frame the share rates[k] of the way to the sample."""
        moving = np.flatnonzero(rates)
        steps = self.logs(encoded[moving], sample) * rates[moving, None]
        encoded[moving] = self.exps(encoded[moving], steps)

    def fill_factor(self, row: Floats, point: Floats) -> float:
        """Give the factor by which a point's cells stand in for the missing ones of a row."""
        return 1.0


class FlatMetric(Metric):
    """A distance that is folded up from the differences, in the order of the columns."""

    fold: np.ufunc = np.add

    def __init__(self, missing: bool) -> None:
        self.missing = missing  # whether frames may hold NaN

    @abstractmethod
    def term(self, differences: Floats) -> Floats:
        """Give each difference's part of the key: 0 for 0, and the same for either sign."""

    def rdists(self, samples: Floats, encoded: Floats) -> Floats:
        rdists = np.zeros((len(samples), len(encoded)))
        shared = np.zeros(rdists.shape)
        for differences in self.differences(samples, encoded):
            if self.missing:
                observed = ~np.isnan(differences)
                shared += observed.sum(0)
                differences[~observed] = 0
            terms = self.term(differences)
            self.fold(rdists, terms[0], out=terms[0])
            rdists = terms[0] if len(terms) == 1 else self.fold.accumulate(terms)[-1]
        if not self.missing:
            return rdists
        stretch = quotient(np.array(float(encoded.shape[1])), shared, 0)
        return np.where(shared > 0, rdists * stretch, UNRELATED)

    def pair_rdists(self, first: Floats, second: Floats) -> Floats:
        rdists: Floats = self.fold.accumulate(self.term(first - second), 1)[:, -1]
        return rdists

    def differences(self, samples: Floats, encoded: Floats) -> Iterator[Floats]:
        """Give [column, sample, frame]: a column at a time, unless the pairs are too few."""
        pairs = len(samples) * len(encoded)
        across = np.ascontiguousarray(encoded.T)
        for columns in row_blocks(len(across), pairs if pairs < 1024 else 65536):
            yield samples.T[columns, :, None] - across[columns, None]

    def logs(self, bases: Floats, samples: Floats) -> Floats:
        return (
            np.where(np.isnan(samples), 0.0, samples - bases) if self.missing else samples - bases
        )

    def exps(self, bases: Floats, steps: Floats) -> Floats:
        return bases + steps
