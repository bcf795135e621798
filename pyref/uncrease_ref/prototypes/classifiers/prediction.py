"""The scores, probabilities and relevance matrices of a fitted classifier."""

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_positive
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples, without_weights
from uncrease_ref.numeric.small_matrices import transposed
from uncrease_ref.numeric.sums import product, quotient
from uncrease_ref.prototypes.classifiers.loss import (
    BATCH,
    Classifier,
    WorkingClassifier,
)
from uncrease_ref.prototypes.classifiers.probabilities import log_ratios, to_probabilities
from uncrease_ref.prototypes.engine.assignment import query
from uncrease_ref.spaces.rows import Rows


def classifier_query(model: Classifier, X: Samples) -> tuple[WorkingClassifier, Rows]:
    encoded, rows = query(model.prototypes, without_weights("X", X), model.space)
    return WorkingClassifier(model, encoded), rows


def class_distances(model: Classifier, X: Samples) -> Floats:
    working, rows = classifier_query(model, X)
    batches = (rows.read(slice(first, first + BATCH)) for first in range(0, rows.size, BATCH))
    return np.vstack([working.by_class(working.distances(samples)) for samples in batches])


def classifier_scores(model: Classifier, X: Samples, execution: Execution = DEFAULT) -> Floats:
    """Return (e - d) / (e + d) for squared distances d to a class and e to the nearest other."""
    nearest = class_distances(model, X)
    lowest = np.sort(nearest, axis=1)
    other = np.where(nearest == lowest[:, :1], lowest[:, 1:2], lowest[:, :1])
    return quotient(other - nearest, other + nearest, 0)


def classifier_probabilities(
    model: Classifier, X: Samples, execution: Execution = DEFAULT
) -> Floats:
    """Return class probabilities, proportional to (squared distance)^-sharpness."""
    check_positive("sharpness", model.sharpness)
    return to_probabilities(log_ratios(class_distances(model, X)), model.sharpness)


def classifier_relevances(model: Classifier, execution: Execution = DEFAULT) -> Floats:
    """Return the relevance matrices R, stacked vertically. The squared distance is v' R v."""
    omegas = classifier_query(model, model.prototypes)[0].omegas
    size = omegas.shape[2]
    kept = product(transposed(omegas), omegas)
    return (np.eye(size) - kept if model.variant == "stng" else kept).reshape(-1, size)
