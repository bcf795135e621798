"""The gradient over all rows at once, which the tests compare with finite differences."""

import numpy as np

from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.numeric.checks import check_indices, check_positive, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.prototypes.classifiers.loss import (
    BATCH,
    Classifier,
    Gradient,
    Objective,
    balancing_weights,
    check_beta,
)
from uncrease_ref.prototypes.classifiers.prediction import classifier_query


def classifier_gradient(
    model: Classifier,
    X: Samples,
    labels: Indices,
    beta: float,
    gamma: float,
    execution: Execution = DEFAULT,
) -> Gradient:
    """Return the mean loss over the rows, and its gradient."""
    check_beta(beta)
    check_positive("gamma", gamma)
    working, rows = classifier_query(model, X)
    check_range("len(labels)", len(labels), rows.size, rows.size)
    check_indices("labels", labels, model.n_classes)
    objective = Objective(balancing_weights(labels, model.n_classes), beta, gamma)
    loss, omegas = 0.0, np.zeros(model.omegas.shape)
    prototypes = np.zeros((len(working.encoded), working.geometry.tangent_size))
    for first in range(0, rows.size, BATCH):
        batch = slice(first, first + BATCH)
        part = working.gradient(rows.read(batch), labels[batch], objective)
        loss += part.loss
        prototypes += part.prototypes
        omegas += part.omegas
    per_unit = rows.size / rows.boundary.scale
    return Gradient(loss / rows.size, unscale(prototypes, per_unit), unscale(omegas, rows.size))
