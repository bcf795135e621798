"""Scales a numeric column to unit variance, compressing heavy tails and extreme values.

Only arithmetic that gives the same bits everywhere is used, on sorted values, so that the order of
the rows changes nothing.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import uncrease_ref as ref
from uncrease_ref import Floats

# A column is compressed if its absolute skewness exceeds this and compressing at least halves it.
# For comparison, an exponential distribution has a skewness of 2, and a half-normal one of 1.
SKEWED = 1.5
# A column with fewer distinct values holds counts or grades, whose steps should stay equal.
LEAST_VALUES = 10
# The knee is the c in asinh(x / c), where the curve turns from linear to logarithmic. These
# quantiles of the absolute values are the candidates for it.
KNEES = (0.05, 0.25, 0.5, 0.75, 0.9)
MOST_VALUES = 20_000  # The knee is chosen on this many values, at evenly spaced ranks.
# A value is extreme if it is outside the range from the 5th to the 95th percentile by
# this many times that range's width. For a Gaussian, that is 11 standard deviations from the mean.
REACH = 3


def asinh(x: Floats) -> Floats:
    """NaN stays NaN. Past 1e150, where a square would overflow, the result is constant."""
    size = np.minimum(np.abs(np.nan_to_num(x)), 1e150)
    rise = size + size * size / (1 + np.sqrt(1 + size * size))
    return np.asarray(np.sign(x) * ref.portable_log1p(rise))


def sinh(x: Floats) -> Floats:
    size = np.minimum(np.abs(np.nan_to_num(x)), 700.0)
    grown = ref.portable_exp(size)
    # Near 0 the difference would lose its digits, and the series is exact to rounding.
    series = size + size * size * size / 6 * (1 + size * size / 20)
    return np.asarray(np.sign(x) * np.where(size < 0.005, series, (grown - 1 / grown) / 2))


def moments(values: Floats) -> tuple[float, float, float]:
    """Return the mean, the standard deviation and the skewness."""

    def mean(terms: Floats) -> float:
        return float(terms.cumsum()[-1]) / len(terms)

    exponent = math.frexp(float(np.abs(values).max()))[1]  # so that no power overflows
    scaled = np.ldexp(values, -exponent)
    centre = mean(scaled)
    offsets = scaled - centre
    spread = math.sqrt(mean(offsets * offsets))
    skewness = mean(offsets * offsets * offsets) / (spread * spread * spread) if spread else 0.0
    return math.ldexp(centre, exponent), math.ldexp(spread, exponent), skewness


class Scaling(NamedTuple):
    """Standardises x as (asinh(x / knee) - centre) / divisor. A knee of 0 skips the asinh.

    `measure` returns that value. `encode` returns the same between `low` and `high`, and grows
    only logarithmically beyond them. Training uses `encode`, so that a few extreme values cannot
    dominate a map. Distances use `measure`, so that they are still reported as outliers.
    """

    centre: float
    divisor: float
    knee: float = 0.0
    low: float = -1e308
    high: float = 1e308
    softness: float = 1.0  # the scale of that logarithm; 0 clips the feature

    def measure(self, cells: Floats) -> Floats:
        return np.asarray(measure_rows(np.array([self]), cells[None])[0])

    def encode(self, cells: Floats) -> Floats:
        return np.asarray(encode_rows(np.array([self]), cells[None])[0])

    def decode(self, features: Floats) -> Floats:
        with np.errstate(over="ignore"):
            measured = bend_extremes(np.array([self]), features[None], sinh)[0]
            measured = measured * self.divisor + self.centre
            return sinh(measured) * self.knee if self.knee else measured


def measure_rows(scalings: Floats, cells: Floats) -> Floats:
    """Apply `Scaling.measure` to many columns. Both arguments have one row per column."""
    centres, divisors, knees = scalings.T[:3, :, None]
    with np.errstate(over="ignore"):
        if (bent := knees[:, 0] != 0).any():
            cells = cells.astype(np.float64)
            cells[bent] = asinh(cells[bent] / knees[bent])
        return np.asarray((cells - centres) / divisors)


def encode_rows(scalings: Floats, cells: Floats) -> Floats:
    return bend_extremes(scalings, measure_rows(scalings, cells), asinh)


def bend_extremes(scalings: Floats, values: Floats, bend: Callable[[Floats], Floats]) -> Floats:
    lows, highs, softness = scalings.T[3:, :, None]
    inside = values.clip(lows, highs)
    extreme = np.nonzero(((values < lows) | (values > highs)) & (softness != 0))
    if len(scales := softness[extreme[0], 0]):
        inside[extreme] += scales * bend((values[extreme] - inside[extreme]) / scales)
    return inside


def has_many_values(ascending: Floats) -> bool:
    return bool(np.count_nonzero(ascending[1:] > ascending[:-1]) + 1 >= LEAST_VALUES)


def choose_knee(ascending: Floats) -> float:
    """Return the knee that leaves the least skewness, or 0 if the values are best left alone."""
    count = min(len(ascending), MOST_VALUES)
    values = ascending[np.arange(1, 2 * count, 2, dtype=np.int64) * len(ascending) // (2 * count)]
    skewness = abs(moments(values)[2])
    if skewness < SKEWED or not has_many_values(values):
        return 0.0
    sizes = np.sort(np.abs(values[values != 0]))
    # A knee inside a bulk that lies on both sides of zero would split it in two.
    least = min(-values[len(values) // 20], values[-1 - len(values) // 20])
    knees = [float(max(sizes[int(share * (len(sizes) - 1))], least)) for share in KNEES]
    with np.errstate(over="ignore"):
        bent = asinh(values / np.array(knees)[:, None])
    left, knee = min((abs(moments(own)[2]), knee) for own, knee in zip(bent, knees, strict=True))
    return knee if 2 * left < skewness else 0.0


def fit_scaling(cells: Floats, weight: float, compress: bool | None) -> Scaling:
    """Fit a column's scaling. If `compress` is None, the column is compressed if it is skewed."""
    values = np.sort(cells[~np.isnan(cells)])
    if compress is False:
        centre, spread, _ = moments(values)
        return Scaling(centre, spread / weight)
    knee = choose_knee(values) or (float(np.median(np.abs(values[values != 0]))) if compress else 0)
    values = Scaling(0.0, 1.0, knee).measure(values) if knee else values
    tail = len(values) // 20
    if values[tail] == values[-1 - tail]:  # as in a column of rare events
        tail = 0
    low, high = float(values[tail]), float(values[-1 - tail])
    low, high = max(low - REACH * (high - low), -1e308), min(high + REACH * (high - low), 1e308)
    centre, spread, _ = moments(values.clip(low, high))
    divisor = (spread or 1.0) / weight
    bounds = max((low - centre) / divisor, -1e308), min((high - centre) / divisor, 1e308)
    return Scaling(centre, divisor, float(knee), *bounds, weight)
