"""From a column's numbers to a feature of unit variance, with heavy tails compressed.

Only arithmetic that gives the same bits everywhere is used, on sorted values, so that the order of
the rows changes nothing.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import uncrease_ref as ref
from uncrease_ref import Floats

# A column is compressed if its skewness is beyond this, which an exponential's 2 is and a
# half-normal's 1 is not, and if compressing at least halves it.
SKEWED = 1.5
LEAST_VALUES = 10  # different ones; fewer are counts or grades, whose steps should stay equal
KNEES = (0.05, 0.25, 0.5, 0.75, 0.9)  # the quantiles of the magnitudes that are tried
MOST_VALUES = 20_000  # evenly spaced ranks, from which the knee is chosen
# Values are wild from this many central ranges beyond the central range, which holds nine rows in
# ten. That is 11 standard deviations of a Gaussian.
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
    """Give the mean, the standard deviation and the skewness."""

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
    """A number x is measured as (asinh(x / knee) - centre) / divisor, or without a knee as itself.

    Its feature is the same between `low` and `high`, and grows only as a logarithm beyond them. So
    a few wild cells cannot take over a map, and are still far from it when they are measured.
    """

    centre: float
    divisor: float
    knee: float = 0.0
    low: float = -1e308
    high: float = 1e308
    softness: float = 1.0  # the scale of that logarithm; 0 cuts the feature off

    def measure(self, cells: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return ((asinh(cells / self.knee) if self.knee else cells) - self.centre) / self.divisor

    def encode(self, cells: Floats) -> Floats:
        return self.beyond(self.measure(cells), asinh)

    def decode(self, features: Floats) -> Floats:
        with np.errstate(over="ignore"):
            measured = self.beyond(features, sinh) * self.divisor + self.centre
            return sinh(measured) * self.knee if self.knee else measured

    def beyond(self, values: Floats, bend: Callable[[Floats], Floats]) -> Floats:
        inside = values.clip(self.low, self.high)
        if self.softness and (wild := np.abs(values - inside) > 0).any():
            inside[wild] += self.softness * bend((values[wild] - inside[wild]) / self.softness)
        return inside


def choose_knee(ascending: Floats) -> float:
    """Give the knee that leaves the least skewness, or 0 if the values are best left alone."""
    values = ascending[
        np.arange(1, 2 * (count := min(len(ascending), MOST_VALUES)), 2)
        * len(ascending)
        // (2 * count)
    ]
    skewness = abs(moments(values)[2])
    if skewness < SKEWED or np.count_nonzero(np.diff(values)) + 1 < LEAST_VALUES:
        return 0.0
    sizes = np.sort(np.abs(values[values != 0]))
    # A knee inside a bulk that lies on both sides of zero would split it in two.
    least = min(-values[len(values) // 20], values[-1 - len(values) // 20])
    knees = [float(max(sizes[int(share * (len(sizes) - 1))], least)) for share in KNEES]
    with np.errstate(over="ignore"):
        left, knee = min((abs(moments(asinh(values / knee))[2]), knee) for knee in knees)
    return knee if 2 * left < skewness else 0.0


def fit_scaling(cells: Floats, weight: float, compress: bool | None) -> Scaling:
    """Compress the column if told to, or with None if it is skewed. With False it stays linear."""
    values = np.sort(cells[~np.isnan(cells)])
    if compress is False:
        centre, spread, _ = moments(values)
        return Scaling(centre, spread / weight)
    knee = choose_knee(values) or (float(np.median(np.abs(values[values != 0]))) if compress else 0)
    values = Scaling(0.0, 1.0, knee).measure(values)
    tail = len(values) // 20
    if values[tail] == values[-1 - tail]:  # as in a column of rare events
        tail = 0
    low, high = float(values[tail]), float(values[-1 - tail])
    low, high = max(low - REACH * (high - low), -1e308), min(high + REACH * (high - low), 1e308)
    centre, spread, _ = moments(values.clip(low, high))
    divisor = (spread or 1.0) / weight
    bounds = max((low - centre) / divisor, -1e308), min((high - centre) / divisor, 1e308)
    return Scaling(centre, divisor, float(knee), *bounds, weight)
