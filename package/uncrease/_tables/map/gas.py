"""The Neural Gas whose centres divide a table's rows into segments."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import uncrease_ref as ref
from uncrease._estimators.som import KohonenSOM
from uncrease._io.samples import as_sparse_rows
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.encoder.features import Coded, starts_of
from uncrease_ref import Cells, Floats, Indices

SPACE = ref.Space(ignore_missing=True)
# The height of a balanced flag's features. The encoder gives an unbalanced category higher ones, so
# that a rare level lies far from all other rows, and would get a centre to itself.
MOST_HEIGHT = math.sqrt(2)
# A quick gas trains this many epochs on the units, and takes at most this many k-means steps on the
# rows. On 20 public tables its squared error was on average 0.3% above that of a complete gas of the
# rows, which took eight times as long.
UNIT_EPOCHS, ROW_STEPS = 30, 10
LEAST_GAIN = 1e-3  # the share of the error that a step must remove for there to be another
# A model keeps no rows. The mean of one row is that row, and of two it gives either one away.
LEAST_ROWS = 3


def levelled(columns: Sequence[Column]) -> list[Column]:
    """Bring the levels of each category as near to each other as those of a balanced flag."""
    return [
        own._replace(height=min(own.height, MOST_HEIGHT * own.weight))
        if isinstance(own, CategoryColumn)
        else own
        for own in columns
    ]


def gas_rows(coded: Coded, rows: Indices) -> Cells:
    """Return the features of these rows, as the gas measures them."""
    return features_of(Coded(levelled(coded.columns), coded.cells), rows)


def features_of(coded: Coded, rows: Indices) -> Cells:
    features = coded.compact_features(rows)
    return features if isinstance(features, np.ndarray) else as_sparse_rows(features)


def until_settled() -> Callable[[int, float], bool]:
    """Return a callback that stops training once a step gains next to nothing."""
    losses = [math.inf]

    def is_settled(_: int, loss: float) -> bool:
        losses.append(loss)
        return loss >= losses[-2] * (1 - LEAST_GAIN)

    return is_settled


def is_wide(points: Cells) -> bool:
    """Return whether far fewer coordinates would give the same distances between these points."""
    if not isinstance(points, np.ndarray):
        return False
    return 1 < len(points) < points.shape[1] / 2 and not np.isnan(points).any()


def means(points: Floats, weights: Floats, labels: Indices, count: int) -> Floats:
    sums = np.zeros((count, points.shape[1]))
    for label in np.unique(labels).tolist():  # in order, for the same bits everywhere
        sums[label] = (points[labels == label] * weights[labels == label, None]).cumsum(0)[-1]
    return sums / np.maximum(np.bincount(labels, weights, count), 1)[:, None]


class Gas:
    """Finds centres for any number of segments. A quick gas of the map's units gives the start."""

    def __init__(self, som: KohonenSOM, hits: Indices, columns: Sequence[Column]) -> None:
        self.run, self.used = som._runner(), np.flatnonzero(hits)
        self.weights = hits[self.used].astype(np.float64)
        factors = [
            new.height / old.height if isinstance(old, CategoryColumn) else 1.0  # type: ignore[union-attr]
            for old, new in zip(columns, levelled(columns), strict=True)
        ]
        self.units = som.prototypes_ / som.scale_ * np.repeat(factors, np.diff(starts_of(columns)))
        self.points = self.compact(self.units[self.used])

    def nearest(self, centres: Floats, rows: Cells) -> Indices:
        return self.run(ref.nearest_prototypes, centres, rows, 1, SPACE).indices[:, 0]

    def compact(self, points: Any) -> Floats:
        """Return points with the same distances, in fewer coordinates if they are wide."""
        if is_wide(points):
            distances = self.run(ref.prototype_distances, points, points, ref.Space())
            points = self.run(ref.classical_mds, distances, len(points) - 1).coordinates
        return np.asarray(points)

    def of_units(self, count: int) -> Floats:
        """Return the centres of a gas of the units, each weighted by its rows."""
        options = ref.GasOptions(count, training=ref.Training(max_iter=UNIT_EPOCHS))
        labels = self.run(
            ref.neural_gas_fit, ref.Weighted(self.points, self.weights), options
        ).labels
        return means(self.units[self.used], self.weights, labels, count)

    def of_rows(self, count: int, rows: Any, thorough: bool) -> Floats:
        """Train on the rows: a complete gas if `thorough`, and otherwise a few k-means steps."""
        if thorough and is_wide(rows):
            labels = self.run(ref.neural_gas_fit, self.compact(rows), ref.GasOptions(count)).labels
            start, thorough = means(rows, np.ones(len(rows)), labels, count), False
        else:
            start = self.of_units(count)
        options = ref.GasOptions(count, space=SPACE, init=start)
        if not thorough:
            options = options._replace(
                algorithm="batch",
                lambda_init=options.lambda_final,
                relocate=False,
                training=ref.Training(max_iter=ROW_STEPS, callback=until_settled()),
            )
        model = self.run(ref.neural_gas_fit, rows, options)
        centres = np.array(model.prototypes)
        if (few := np.bincount(model.labels, minlength=count) < LEAST_ROWS).any():
            centres[few] = self.units[self.nearest(self.units, centres[few])]
        return centres
