"""The interface of a metric: its distance, and the step from a point towards a sample.

Metrics work on encoded points, such as unit vectors or Cholesky factors, and compare them by a
reduced distance (rdist), which grows with the distance and is cheaper to compute.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from uncrease_ref.numeric.arrays import Floats, row_blocks
from uncrease_ref.numeric.samples import Cells
from uncrease_ref.numeric.sums import quotient

# The rdist of two rows that share no observed column. It is finite, but exceeds every other.
NO_SHARED_COLUMNS = 2.0**1000


class Metric(ABC):
    flat = True  # encoding keeps the columns, and zeros stay zeros
    squared = False  # an rdist is the square of the distance
    scales = True  # distances are in proportion to the data, so a power of two may be taken out
    euclidean_rdists = False  # without missing values, rdists are squared Euclidean
    straight = True  # steps are differences, so a batch step gives the mean
    bending = 0.0  # minus the least curvature, or 0

    def check(self, name: str, X: Cells) -> None:  # noqa: B027
        """Reject rows that are not valid points of the space."""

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
        """Return the rdists, with one row per sample and one column per encoded point."""

    @abstractmethod
    def pair_rdists(self, first: Floats, second: Floats) -> Floats:
        """Return the rdists of paired rows, which have no missing values."""

    def mutual_rdists(self, samples: Floats, encoded: Floats) -> Floats:
        """Return rdists whose bits do not change when the two arguments are swapped."""
        return self.rdists(samples, encoded)

    def length(self, rdists: Floats) -> Floats:
        return np.sqrt(rdists) if self.squared else rdists

    @abstractmethod
    def logs(self, bases: Floats, samples: Floats) -> Floats:
        """Return the steps from bases to samples. A single row of either is broadcast."""

    @abstractmethod
    def exps(self, bases: Floats, steps: Floats) -> Floats: ...

    def pull(self, encoded: Floats, sample: Floats, rates: Floats) -> None:
        """Move point k the fraction rates[k] of the way to the sample."""
        moving = np.flatnonzero(rates)
        steps = self.logs(encoded[moving], sample) * rates[moving, None]
        encoded[moving] = self.exps(encoded[moving], steps)

    def fill_factor(self, row: Floats, point: Floats) -> float:
        """Return the factor to apply to a point's cells when they impute a row's missing values."""
        return 1.0


class FlatMetric(Metric):
    """A distance that is accumulated from the coordinate differences, in column order."""

    fold: np.ufunc = np.add

    def __init__(self, missing: bool) -> None:
        self.missing = missing  # whether encoded points may hold NaN

    @abstractmethod
    def term(self, differences: Floats) -> Floats:
        """Return each difference's term of the rdist: 0 for 0, and the same for either sign."""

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
        factor = quotient(np.array(float(encoded.shape[1])), shared, 0)
        return np.where(shared > 0, rdists * factor, NO_SHARED_COLUMNS)

    def pair_rdists(self, first: Floats, second: Floats) -> Floats:
        rdists: Floats = self.fold.accumulate(self.term(first - second), 1)[:, -1]
        return rdists

    def differences(self, samples: Floats, encoded: Floats) -> Iterator[Floats]:
        """Yield arrays [column, sample, point], one column at a time unless there are few pairs."""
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
