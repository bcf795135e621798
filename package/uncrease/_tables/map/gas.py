"""The Neural Gas whose centres divide a table's rows into segments."""

import math
from collections.abc import Sequence
from functools import cached_property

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
# With these epochs on the units and k-means steps on the rows, the squared error is on average
# within 0.5% of that of a complete gas of the rows, in an eighth of the time.
UNIT_EPOCHS, ROW_STEPS = 30, 10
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
    features = Coded(levelled(coded.columns), coded.cells).compact_features(rows)
    return features if isinstance(features, np.ndarray) else as_sparse_rows(features)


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

    def nearest(self, centres: Floats, rows: Cells) -> Indices:
        return self.run(ref.nearest_prototypes, centres, rows, 1, SPACE).indices[:, 0]

    @cached_property
    def points(self) -> Floats:
        """The units that have rows. In a wide table, fewer coordinates give the same distances."""
        points = self.units[self.used]
        if points.shape[1] <= 2 * len(points) or len(points) == 1:
            return points
        distances = self.run(ref.prototype_distances, points, points, ref.Space())
        return self.run(ref.classical_mds, distances, len(points) - 1).coordinates

    def of_units(self, count: int) -> Floats:
        """Return the centres of a gas of the units, each weighted by its rows."""
        options = ref.GasOptions(count, training=ref.Training(max_iter=UNIT_EPOCHS))
        labels = self.run(
            ref.neural_gas_fit, ref.Weighted(self.points, self.weights), options
        ).labels
        sums = np.zeros((count, self.units.shape[1]))
        for label, unit, weight in zip(labels, self.used, self.weights, strict=True):
            sums[label] += weight * self.units[unit]  # in order, for the same bits everywhere
        return sums / np.maximum(np.bincount(labels, self.weights, count), 1)[:, None]

    def of_rows(self, count: int, rows: Cells, thorough: bool) -> Floats:
        """Train on the rows: a complete gas if `thorough`, and otherwise a few k-means steps."""
        options = ref.GasOptions(count, space=SPACE, init=self.of_units(count))
        if not thorough:
            options = options._replace(
                algorithm="batch",
                lambda_init=options.lambda_final,
                relocate=False,
                training=ref.Training(max_iter=ROW_STEPS),
            )
        model = self.run(ref.neural_gas_fit, rows, options)
        centres = np.array(model.prototypes)
        if (few := np.bincount(model.labels, minlength=count) < LEAST_ROWS).any():
            centres[few] = self.units[self.nearest(self.units, centres[few])]
        return centres
