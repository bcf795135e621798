"""The Neural Gas whose centres divide a table's rows into segments."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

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
EPOCHS = 30  # of each gas, which only has to find a start for the k-means steps
# Segments stay put if each fit finds the same optimum. On 30 public tables, fits without 1% of the
# rows agreed with the whole at 0.95 for the best of this many starts, and at 0.93 for one long gas.
STARTS, START_ROWS = 8, 2000
# The most k-means steps, and the share of the error that one must remove for there to be another.
# Starts are compared by their errors, which therefore have to be more exact.
QUICK, CLOSE, FINAL = (10, 1e-3), (10, 1e-4), (30, 0.0)
MOST_ROWS = 10_000  # for k-means steps; they fix a centre to a few hundredths of a deviation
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


def until_settled(least_gain: float) -> Callable[[int, float], bool]:
    """Return a callback that stops training once a step gains next to nothing."""
    losses = [math.inf]

    def is_settled(_: int, loss: float) -> bool:
        losses.append(loss)
        return loss >= losses[-2] * (1 - least_gain)

    return is_settled


def training_rows(coded: Coded, most: int) -> Cells:
    """Return evenly spread rows. A column that none of them has is made constant."""
    step = -(-len(coded.cells[0]) // most)
    cells = [own[::step] for own in coded.cells]
    for at in np.flatnonzero(~Coded(coded.columns, cells).known().any(1)).tolist():
        cells[at] = coded.columns[at].decode(np.zeros((len(cells[at]), 1)))
    return gas_rows(Coded(coded.columns, cells), np.arange(len(cells[0])))


class UnitGas:
    """A gas of a map's units, each weighted by its rows. It is quick, and needs no row."""

    def __init__(self, som: KohonenSOM, hits: Indices, columns: Sequence[Column]) -> None:
        self.run, self.used = som._runner(), np.flatnonzero(hits)
        self.weights = hits[self.used].astype(np.float64)
        factors = [
            getattr(new, "height", 1.0) / getattr(old, "height", 1.0)
            for old, new in zip(columns, levelled(columns), strict=True)
        ]
        self.units = som.prototypes_ / som.scale_ * np.repeat(factors, np.diff(starts_of(columns)))
        self.points = points = self.units[self.used]
        if 1 < len(points) < points.shape[1] / 2:  # far fewer coordinates give the same distances
            distances = self.run(ref.prototype_distances, points, points, ref.Space())
            self.points = self.run(ref.classical_mds, distances, len(points) - 1).coordinates

    def nearest(self, centres: Floats, rows: Cells) -> Indices:
        return self.run(ref.nearest_prototypes, centres, rows, 1, SPACE).indices[:, 0]

    def centres(self, count: int) -> Floats:
        options = ref.GasOptions(count, training=ref.Training(max_iter=EPOCHS))
        labels = self.run(
            ref.neural_gas_fit, ref.Weighted(self.points, self.weights), options
        ).labels
        terms, sums = (
            self.units[self.used] * self.weights[:, None],
            np.zeros((count, self.units.shape[1])),
        )
        for label in np.unique(labels).tolist():  # in order, for the same bits everywhere
            sums[label] = terms[labels == label].cumsum(0)[-1]
        return sums / np.maximum(np.bincount(labels, self.weights, count), 1)[:, None]


class RowGas(UnitGas):
    """A gas of the rows, which a gas of the units gives a start."""

    def __init__(self, som: KohonenSOM, hits: Indices, coded: Coded) -> None:
        super().__init__(som, hits, coded.columns)
        self.coded, self.rows = coded, training_rows(coded, MOST_ROWS)

    def refined(self, start: Floats, steps: int, least_gain: float) -> ref.GasModel:
        """Take k-means steps, which are those of a batch gas with a vanishing neighbourhood."""
        training = ref.Training(max_iter=steps, callback=until_settled(least_gain))
        options = ref.GasOptions(
            len(start),
            algorithm="batch",
            space=SPACE,
            init=start,
            training=training,
            relocate=False,
        )
        options = options._replace(lambda_init=options.lambda_final)
        return self.run(ref.neural_gas_fit, self.rows, options)

    def short_gases(self, count: int) -> list[Floats]:
        """Each is too small for the core to divide among threads, so they run side by side."""
        rows = training_rows(self.coded, START_ROWS)

        def gas(seed: int) -> Floats:
            training = ref.Training(max_iter=EPOCHS, random_seed=seed)
            options = ref.GasOptions(count, space=SPACE, training=training, relocate=False)
            return self.run(ref.neural_gas_fit, rows, options).prototypes

        with ThreadPoolExecutor(self.run.n_threads) as pool:
            return list(pool.map(gas, range(STARTS)))

    def fit(self, count: int, thorough: bool) -> Floats:
        """Return the centres. If `thorough`, they are the best from several starts."""
        if thorough:
            models = [
                self.refined(own, *CLOSE) for own in (self.centres(count), *self.short_gases(count))
            ]
            model = self.refined(
                min(models, key=lambda own: own.loss_history[-1]).prototypes, *FINAL
            )
        else:
            model = self.refined(self.centres(count), *QUICK)
        centres = np.array(model.prototypes)
        if (few := np.bincount(model.labels, minlength=count) < LEAST_ROWS).any():
            centres[few] = self.units[self.nearest(self.units, centres[few])]
        return centres
