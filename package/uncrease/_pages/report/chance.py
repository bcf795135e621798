"""Tests whether two groups of rows differ by more than chance."""

from typing import Any

import numpy as np
from scipy.special import erfc, xlogy

from uncrease_ref import Floats

# Where nothing differs, each family of tests finds something in at most this share of the reports.
# A comparison has two families, the units and the columns, which together stay below 5%.
FALSE_ALARMS = 0.02


def p_of_score(scores: Floats) -> Floats:
    """Return the two-sided p-value of a difference that is measured in standard errors."""
    return np.asarray(erfc(np.abs(scores) / np.sqrt(2)))


def p_of_shares(some: Any, of: Any, others: Any, of_others: Any) -> Floats:
    """Return the p-value that `some` in `of` and `others` in `of_others` are the same share.

    This is the G-test with Yates's correction, which stays cautious when the counts are small.
    """
    share = (some + others) / np.maximum(of + of_others, 1)
    excess = some - of * share
    excess = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
    expected = of * share, of * (1 - share), of_others * share, of_others * (1 - share)
    statistic = sum(
        xlogy(count + sign * excess, (count + sign * excess) / np.where(count > 0, count, 1))
        for count, sign in zip(expected, (1, -1, -1, 1), strict=True)
    )
    return p_of_score(np.sqrt(2 * np.maximum(statistic, 0)))
