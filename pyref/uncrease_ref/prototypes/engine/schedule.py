"""Learning rates and neighbourhood widths over the course of training."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_positive, check_range, check_rate
from uncrease_ref.numeric.elementary import portable_exp, portable_log

CUT_OFF = 14.0  # see decay()
LAST_RATE = 0.01  # the default final online rate
MIN_STRIDES = 1024  # keeps the schedule smooth, if there are that many steps
MAX_STRIDE = 256  # steps that share one costly table of weights
FIRST_RATE = 0.5  # the default online rate, for an unordered start


def decay(x: Floats) -> Floats:
    """Return exp(-x), or 0 beyond x = 14, where it is 8e-7. This cuts off every neighbourhood."""
    return np.where(x > CUT_OFF, 0.0, portable_exp(-np.minimum(x, CUT_OFF)))


def rank_weights(width: float, count: int) -> Floats:
    """Return exp(-rank / width) for the ranks below `count` whose weight is not cut off."""
    weights = decay(np.arange(count) / width)
    return weights[weights > 0]


class Schedule(NamedTuple):
    """Decays geometrically from `first` to `last`."""

    first: float
    last: float

    def at(self, step: int, last_step: int) -> float:
        if step == 0 or self.first == self.last:
            return self.first
        if step == last_step:
            return self.last
        start, end = portable_log(np.array(self))
        return float(portable_exp(np.array(start + float(step) / float(last_step) * (end - start))))

    def ended(self) -> "Schedule":
        return Schedule(self.last, self.last)


def learning_rates(
    first: float | None, last: float | None, algorithm: str, fallback: float = FIRST_RATE
) -> Schedule:
    """Validate the first and last rate, and fill in the algorithm's defaults."""
    if first is not None:
        check_rate("lr_init", first)
    if last is not None:
        check_rate("lr_final", last)
    online = algorithm == "online"
    start = first or (max(fallback, last or 0) if online else 1.0)
    return Schedule(start, last or (min(LAST_RATE, start) if online else start))


def widths(
    first_name: str, first: float | None, fallback: float, last_name: str, last: float
) -> Schedule:
    """Validate both widths. If omitted, the first is the larger of `fallback` and `last`."""
    if first is not None:
        check_positive(first_name, first)
    check_positive(last_name, last)
    return Schedule(first or max(fallback, last), last)


class Strides:
    """Divides online training into strides of steps that share one rate and one neighbourhood."""

    def __init__(self, steps: int) -> None:
        self.length = min(max(steps // MIN_STRIDES, 1), MAX_STRIDE)
        self.last = (steps - 1) // self.length

    def begins(self, step: int) -> bool:
        return step % self.length == 0

    def value(self, schedule: Schedule, step: int) -> float:
        return schedule.at(step // self.length, self.last)


def schedule_value(first: float, last: float, step: int, last_step: int) -> float:
    """Return the geometric schedule from `first` at step 0 to `last` at `last_step`."""
    check_positive("first", first)
    check_positive("last", last)
    check_range("step", step, 0, last_step)
    return Schedule(first, last).at(step, last_step)
