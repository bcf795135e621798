"""The residual model, which says what a cell should be, given the other cells of its row.

The prototypes are the means of a Gaussian mixture with one shared covariance. Missing values get
its conditional means, and a number is odd if it is far from its own. Sums run in a fixed order and
no linear algebra library is called, so that the bits are the same everywhere.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

import uncrease_ref as ref
from uncrease._estimators.state import check_shape
from uncrease._tables.encoder.columns import Column
from uncrease._tables.encoder.features import Coded, starts_of
from uncrease_ref import Floats, Indices

MODELLED_LEVELS = 8  # of a category, since rarer ones have too few rows for a covariance
MOST_FEATURES = 160  # with more, the covariance is diagonal, since there are seldom rows enough
COVARIANCE_ROWS = 3000  # estimate a covariance to within a few percent
# The prototypes were fitted to a few rows each, so their residuals understate those of new rows.
# This share of the rows' own covariance is added.
SHRINKAGE = 0.2
# A row is shared among the units as if the covariance were this many times as large, which averages
# out their noise. Anything from 3 to 6 fills real tables equally well.
TEMPERATURE = 4
RIDGE = 1e-4  # keeps the covariance invertible
BLOCK_VALUES = 2**19  # which stay in the cache


class Residuals(NamedTuple):
    precision: Floats  # the inverse covariance, or only its diagonal in one row
    lowest: Floats  # each column's least and greatest cell, between which filled values stay
    highest: Floats
    limit: float  # a number is odd beyond this many conditional standard deviations
    # These further limit the filled values; see `possible_values`. Older models lack them.
    is_whole: Indices | None = None
    gaps: Floats | None = None

    def check(self, columns: Sequence[Column]) -> None:
        size = len(modelled(columns)[0])
        check_shape("precision", self.precision, 1 if size > MOST_FEATURES else size, size)
        for bounds in (self.lowest, self.highest):
            check_shape("a column's range", bounds, len(columns))
        if self.is_whole is not None or self.gaps is not None:
            check_shape("is_whole", self.is_whole, len(columns))
            check_shape("the columns' gaps", self.gaps, len(columns), 4)
        ref.check_finite("precision", self.precision)
        ref.check_positive("the residuals' limit", self.limit)
        ref.check_positive("a precision", float(diagonal_of(self.precision).min()))


def diagonal_of(precision: Floats) -> Floats:
    diagonal: Floats = precision[0] if len(precision) == 1 else precision.diagonal()
    return diagonal


def modelled_widths(columns: Sequence[Column]) -> Indices:
    return np.minimum(np.diff(starts_of(columns)), MODELLED_LEVELS)


def modelled(columns: Sequence[Column]) -> tuple[Indices, Indices]:
    """List the features that the model has, and the column of each."""
    starts = starts_of(columns)
    widths = modelled_widths(columns)
    owners = np.repeat(np.arange(len(columns)), widths)
    return starts[owners] + np.arange(len(owners)) - (widths.cumsum() - widths)[owners], owners


def features_of(coded: Coded, rows: Indices, soften: bool) -> Floats:
    """Return the modelled features, with one row per feature. Extreme numbers may be softened."""
    starts = np.r_[0, modelled_widths(coded.columns).cumsum()]
    result = np.empty((starts[-1], len(rows)))
    for places, features in coded.numbers(rows, soften):
        result[starts[places]] = features.clip(-1e100, 1e100)
    for at, column in coded.categories():
        own, levels = coded.cells[at][rows], np.arange(starts[at + 1] - starts[at])[:, None]
        result[starts[at] : starts[at + 1]] = np.where(
            np.isnan(own), np.nan, (own == levels) * float(column.height)
        )
    return result


def times(precision: Floats, vectors: Floats) -> Floats:
    """Multiply vectors, which have one row per feature, by the precision."""
    if len(precision) == 1:
        return precision.T * vectors
    total = np.zeros(vectors.shape)
    for column, values in zip(precision, vectors, strict=True):
        total += column[:, None] * values
    return total


def solve(matrices: Floats, sides: Floats) -> Floats:
    """Solve positive definite systems by Gauss-Jordan elimination. The last axis lists them."""
    size, both = len(matrices), np.concatenate([matrices, sides], axis=1)
    for at in range(size):
        pivot = both[at, at:] / both[at, at]
        both[:, at:] -= both[:, at, None] * pivot
        both[at, at:] = pivot
    return both[:, size:]


def blocks(rows: Indices, width: int) -> Iterator[Indices]:
    step = max(1, BLOCK_VALUES // width)
    return (rows[first : first + step] for first in range(0, len(rows), step))


class Mixture:
    def __init__(self, precision: Floats, means: Floats, hits: Indices) -> None:
        """`means` has one row per feature, and one column per unit."""
        self.precision, self.means = precision, means
        self.pulled = times(precision, means)
        self.squares = (means * self.pulled).cumsum(0)[-1]
        self.priors = hits + 0.1  # a unit without rows is still possible

    def complete(self, features: Floats, units: Indices) -> Floats:
        """Fill the missing features. `units` lists each row's likely units, one row per rank.

        Returns each unit's share of each row, which stays as given for a complete row.
        """
        missing = np.isnan(features)
        counts, shares = missing.sum(0), np.ones(units.shape) / len(units)
        features[missing] = 0
        for count in np.unique(counts[counts > 0]).tolist():
            full = len(self.precision) > 1
            width = count * (count * full + len(units)) + len(features)
            for rows in blocks(np.flatnonzero(counts == count), width):
                absent = np.nonzero(missing[:, rows].T)[1].reshape(-1, count).T
                values, shares[:, rows] = self.condition(features[:, rows], absent, units[:, rows])
                features[absent, rows] = values
        return shares

    def condition(self, features: Floats, absent: Indices, units: Indices) -> tuple[Floats, Floats]:
        own = np.take_along_axis(times(self.precision, features), absent, 0)
        pulls = self.pulled[absent[:, None], units] - own[:, None]
        if len(self.precision) == 1:
            values = pulls / self.precision[0, absent][:, None]
        else:
            values = solve(self.precision[absent[:, None], absent], pulls)
        # The squared Mahalanobis distance over the observed features, less a constant of the row.
        squares = self.squares[units] - (values * pulls).cumsum(0)[-1]
        for pulled, feature in zip(self.pulled, features, strict=True):
            squares -= 2 * pulled[units] * feature
        odds = self.priors[units] * ref.portable_exp(
            np.maximum((squares.min(0) - squares) / (2 * TEMPERATURE), -700)
        )
        shares = odds / odds.cumsum(0)[-1]
        return (values * shares).cumsum(1)[:, -1], shares

    def deviations(self, features: Floats, units: Indices) -> tuple[Floats, Floats]:
        """Return each complete feature less its conditional mean, and its standard deviation."""
        diagonal = diagonal_of(self.precision)
        pulls = times(self.precision, features) - self.pulled[:, units]
        return pulls / diagonal[:, None], 1 / np.sqrt(diagonal)


def fit_precision(features: Floats, means: Floats, units: Indices, hits: Indices) -> Floats:
    """Estimate the inverse covariance. Missing features are filled in and refined in turn."""
    size, count = features.shape
    filled = np.where(np.isnan(features), means[:, units], features)
    for rounds_left in reversed(range(3 if np.isnan(features).any() else 1)):
        centred = filled - filled.cumsum(1)[:, -1:] / count
        both = np.hstack([filled - means[:, units], np.sqrt(SHRINKAGE) * centred])
        if size > MOST_FEATURES:
            return np.asarray(1 / ((both * both).cumsum(1)[None, :, -1] / count + RIDGE))
        covariance = ref.cross_product(both.T, both.T) / count
        identity = np.eye(size)[..., None]
        precision = solve(covariance[..., None] + RIDGE * identity, identity)[..., 0]
        if rounds_left:
            filled = features.copy()
            Mixture(precision, means, hits).complete(filled, units[None])
    return precision
