"""Learning rates and neighbourhood widths over the course of training."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_positive, check_range, check_rate
from uncrease_ref.numeric.elementary import portable_exp, portable_log

CUT_OFF = 14.0
FIRST_RATE = 0.5  # online, from a start that has yet to find its place


def decay(x: Floats) -> Floats:
    """Give exp(-x), or 0 past x = 14, where it is 8e-7: the cut-off of every weight."""
    return np.where(x > CUT_OFF, 0.0, portable_exp(-np.minimum(x, CUT_OFF)))


def rank_weights(width: float, count: int) -> Floats:
    """Give exp(-rank / width) for the ranks below `count` whose weight is not cut off."""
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
    """Check both ends, and fill in the defaults of the algorithm."""
    if first is not None:
        check_rate("lr_init", first)
    if last is not None:
        check_rate("lr_final", last)
    online = algorithm == "online"
    start = first or (max(fallback, last or 0) if online else 1.0)
    return Schedule(start, last or (min(0.01, start) if online else start))


def widths(
    first_name: str, first: float | None, fallback: float, last_name: str, last: float
) -> Schedule:
    """Check both ends. A missing first value is the larger of `fallback` and `last`."""
    if first is not None:
        check_positive(first_name, first)
    check_positive(last_name, last)
    return Schedule(first or max(fallback, last), last)


class Strides:
    """Online training changes its rates once per stride: at least 1,024 times, or at every step."""

    def __init__(self, steps: int) -> None:
        self.length = min(max(steps // 1024, 1), 256)
        self.last = (steps - 1) // self.length

    def begins(self, step: int) -> bool:
        return step % self.length == 0

    def value(self, schedule: Schedule, step: int) -> float:
        return schedule.at(step // self.length, self.last)


def schedule_value(first: float, last: float, step: int, last_step: int) -> float:
    """Give the geometric schedule from `first` at step 0 to `last` at `last_step`."""
    check_positive("first", first)
    check_positive("last", last)
    check_range("step", step, 0, last_step)
    return Schedule(first, last).at(step, last_step)
