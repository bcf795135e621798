"""Tests whether two groups of rows differ by more than chance."""

from typing import Any

import numpy as np
from scipy.special import erfc, xlogy

from uncrease_ref import Floats

# Where nothing differs, each family of tests finds something in at most this share of the pages. A
# report has up to five families that may, such as units, drivers and drift, and so stays below 5%.
FALSE_ALARMS = 0.01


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


def p_of_sums(sums: Floats, sizes: Floats, scores: Floats) -> Floats:
    """Bound the p-value that so many of the scores, whose mean is 0, add up to these sums.

    Bernstein's inequality holds however few the rows and however many the ties.
    """
    variances = np.minimum(sizes, len(scores) - sizes) * np.square(scores).mean()
    spread = 2 * (variances + np.abs(scores).max() * np.abs(sums) / 3)
    return np.asarray(2 * np.exp(-np.square(sums) / np.maximum(spread, 1e-300)))
