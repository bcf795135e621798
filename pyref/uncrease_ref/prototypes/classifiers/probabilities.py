"""Class probabilities proportional to a power of 1 / d, where d is the squared distance to a class.

Like the loss, they are independent of the data's units. The exponent is fitted, because the
contrast between distances shrinks as the dimension grows.
"""

import math

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.elementary import portable_exp, portable_log
from uncrease_ref.numeric.sums import blocked_sum, dot, ordered_sum, quotient

POWERS = (2.0**-4, 2.0**10)  # the ends of the search interval
MIN_RATIO = 2.0**-50  # keeps the logarithm finite when a distance is 0
MIN_LOG = -700.0  # keeps exp() from underflowing
BISECTIONS = 10  # bisection steps, which find the exponent to within 1%


def log_ratios(nearest: Floats) -> Floats:
    ratios = quotient(nearest.min(1, keepdims=True), nearest, 1)
    return portable_log(np.maximum(ratios, MIN_RATIO))


def to_probabilities(logs: Floats, sharpness: float) -> Floats:
    odds = portable_exp(np.maximum(sharpness * logs, MIN_LOG))
    return odds / ordered_sum(odds)[:, None]


def fit_sharpness(nearest: Floats, labels: Indices) -> float:
    """Find the exponent that minimises the training log loss.

    Labels are smoothed by 1 / (n + 2) (Platt, 1999), so that perfectly separated classes don't get
    an infinite exponent.
    """
    logs, (n, classes) = log_ratios(nearest), nearest.shape
    own = logs[np.arange(n), labels]
    targets = own + (ordered_sum(logs) / classes - own) / (n + 2)
    low, high = POWERS
    for _ in range(BISECTIONS):
        middle = math.sqrt(low * high)
        too_sharp = blocked_sum(dot(to_probabilities(logs, middle), logs) - targets) > 0
        low, high = (low, middle) if too_sharp else (middle, high)
    return math.sqrt(low * high)
