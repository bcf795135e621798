"""Class probabilities in proportion to a power of 1 / d, for the squared distance d to a class.

Like the loss, that ignores the units of the data. The power is fitted, since the contrast between
distances fades as the dimension grows.
"""

import math

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.elementary import portable_exp, portable_log
from uncrease_ref.numeric.sums import blocked_sum, dot, ordered_sum, quotient

POWERS = (2.0**-4, 2.0**10)
HALVINGS = 10  # which find the power to within 1%


def log_ratios(nearest: Floats) -> Floats:
    ratios = quotient(nearest.min(1, keepdims=True), nearest, 1)
    return portable_log(np.maximum(ratios, 2.0**-50))


def probabilities_of(logs: Floats, sharpness: float) -> Floats:
    odds = portable_exp(np.maximum(sharpness * logs, -700.0))
    return odds / ordered_sum(odds)[:, None]


def fit_sharpness(nearest: Floats, labels: Indices) -> float:
    """Minimise the log loss of the training rows.

    Each label keeps a doubt of one in n + 2 (Platt, 1999), so that classes which training has
    parted without a fault don't get an infinite power.
    """
    logs, (n, classes) = log_ratios(nearest), nearest.shape
    own = logs[np.arange(n), labels]
    aims = own + (ordered_sum(logs) / classes - own) / (n + 2)
    low, high = POWERS
    for _ in range(HALVINGS):
        middle = math.sqrt(low * high)
        too_sharp = blocked_sum(dot(probabilities_of(logs, middle), logs) - aims) > 0
        low, high = (low, middle) if too_sharp else (middle, high)
    return math.sqrt(low * high)
