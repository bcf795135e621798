"""Labels that are measurements, such as prices, which are averaged and not voted on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease_ref import Floats, Indices

MOST_CLASSES = 24  # more distinct whole numbers are measurements, and not the names of classes


def is_continuous(classes: NDArray[Any]) -> bool:
    """Take the sorted distinct labels, and return whether they are measurements.

    Many whole numbers are still classes if they count up from about 0, with a few of them absent.
    """
    if classes.dtype.kind not in "iuf" or not np.isfinite(classes).all():
        return False
    first, last = float(classes[0]), float(classes[-1])
    numbered = -1 <= first <= 2 and 3 * (last - first + 1) <= 4 * len(classes)
    return bool((classes % 1).any() or (len(classes) > MOST_CLASSES and not numbered))


def mean_labels(
    prototypes: Floats, winners: Indices, values: Floats, space: ref.Space, run: Runner
) -> Floats:
    """Average each prototype's values. One without any takes the nearest prototype's mean."""
    order = np.argsort(values, kind="stable")  # so that the order of the rows changes no bit
    counts = np.bincount(winners, minlength=len(prototypes))
    sums = np.bincount(winners[order], (values / counts[winners])[order], len(prototypes))
    means: Floats = sums[run(ref.label_prototypes, prototypes, winners, winners, space)]
    return means
