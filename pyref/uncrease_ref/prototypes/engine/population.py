"""One interface to all the rows of a fit, whether they are in memory or remote."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import (
    check_columns,
    check_indices,
    check_not_empty,
    check_range,
    check_weights,
)
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples, Weighted, check_structure, dense_rows
from uncrease_ref.prototypes.engine.assignment import prototype_rows
from uncrease_ref.prototypes.engine.coupling import Coupling
from uncrease_ref.prototypes.engine.epoch import (
    EpochState,
    check_statistics,
    gather_statistics,
    state_of,
)
from uncrease_ref.prototypes.engine.outlier_weights import OutlierRule, downweight_outliers
from uncrease_ref.prototypes.engine.statistics import Statistics
from uncrease_ref.spaces.boundary import Boundary
from uncrease_ref.spaces.columns import encoded_means
from uncrease_ref.spaces.metrics import make_metric
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space


class Census(NamedTuple):
    """A summary of all the rows.

    To combine chunks, add up `counted`, take the minimum of `lightest`, and the maximum of the
    other fields.
    """

    counted: int  # rows whose weight is not zero
    largest: float  # the largest magnitude of a cell, after dividing by the space's divisors
    has_gaps: bool
    lightest: float = 1.0  # the least weight above zero
    heaviest: float = 1.0


class Drawn(NamedTuple):
    rows: Floats
    weights: Floats


class RemoteRows(NamedTuple):
    census: Census
    draw: Callable[[Indices], Drawn]  # draw_rows over all chunks
    accumulate: Callable[[EpochState], Statistics]  # over all chunks, merged


def census(X: Samples, space: Space = EUCLIDEAN, execution: Execution = DEFAULT) -> Census:
    """Validate and summarise one chunk of the rows."""
    check_not_empty("X", X)
    rows = Rows("X", X, space)
    return Census(
        len(rows.counted()), rows.largest, rows.has_missing, *Population(rows).weight_range()
    )


def draw_rows(X: Samples, places: Indices) -> Drawn:
    """Return the rows at these positions, counting only rows of nonzero weight."""
    cells, n = X.rows if isinstance(X, Weighted) else X, X.shape[0]
    check_structure("X", cells)
    weights = check_weights(X.weights, n) if isinstance(X, Weighted) else np.ones(n)
    counted = np.flatnonzero(weights)
    check_indices("places", places, len(counted))
    return Drawn(dense_rows(cells, counted[places]), weights[counted[places]])


class Population:
    def __init__(self, rows: Rows) -> None:
        # The rows in memory: all, or for a remote fit one row with the metric and scale of all.
        self.rows = rows

    def counted(self) -> int:
        """Count the rows whose weight is not zero."""
        return len(self.rows.counted())

    def weight_range(self) -> tuple[float, float]:
        """Return the least weight above zero, and the greatest."""
        weights = self.rows.weights[self.rows.counted()]
        return float(weights.min(initial=np.inf)), float(weights.max(initial=0))

    def draw(self, places: Indices) -> Rows:
        """Return the rows at these positions, counting only rows of nonzero weight."""
        return self.rows.subset(self.rows.counted()[places])

    def means(self) -> Floats:
        """Return the encoded rows' column means if values are missing, and otherwise zeros."""
        return (
            encoded_means(self.rows)
            if self.rows.has_missing
            else np.zeros(self.rows.source.shape[1])
        )

    def without_outliers(self, outlier_rule: OutlierRule) -> "Population":
        """Return the rows with their outliers down-weighted."""
        return Population(downweight_outliers(self.rows, outlier_rule))

    def gather_statistics(self, state: EpochState) -> tuple[Statistics, Indices]:
        """Return the statistics, and the best-matching units of the rows if they are in memory."""
        return gather_statistics(state, self.rows)


class Remote(Population):
    """Remote rows, validated as in training_rows. Only a batch fit can use them."""

    def __init__(self, source: RemoteRows, start: Floats, space: Space, algorithm: str) -> None:
        if algorithm != "batch":
            raise ValueError(
                "online training needs its rows in memory; pass algorithm='batch', or give"
                " partial_fit one chunk at a time"
            )
        if source.census.counted < 1:
            raise ValueError("X has no row whose weight is above zero")
        self.source = source
        first = self.rows = self.fetch(np.zeros(1, np.int64), space)
        missing, cols = space.ignore_missing and source.census.has_gaps, first.source.shape[1]
        first.boundary = Boundary(space._replace(ignore_missing=missing), 1.0)
        first.largest = source.census.largest
        given = prototype_rows("init", start, space, cols).largest if len(start) else 0
        first.choose_scale(max(first.largest, given))
        self.column_means = self.find_means(cols) if missing else np.zeros(cols)

    def fetch(self, places: Indices, space: Space) -> Rows:
        drawn = self.source.draw(places)
        check_range("the number of drawn rows", len(drawn.rows), len(places), len(places))
        check_not_empty("X", drawn.rows)
        return Rows("X", Weighted(*drawn), space)

    def find_means(self, cols: int) -> Floats:
        """Compute the column means as the statistics of one prototype, which gets all rows."""
        state = state_of(np.eye(1, cols), Coupling("nearest"), self.rows)
        # Learning would sum the steps to the rows, under the cosine metric.
        totals, _ = self.gather_statistics(state._replace(learning=False))
        for column in np.flatnonzero(totals.observed[0] == 0):
            raise ValueError(f"column {column} of X has no observed cell")
        means: Floats = totals.sums[0] / totals.observed[0]
        return means

    def counted(self) -> int:
        return self.source.census.counted

    def weight_range(self) -> tuple[float, float]:
        return self.source.census.lightest, self.source.census.heaviest

    def draw(self, places: Indices) -> Rows:
        part = self.fetch(places, self.rows.boundary.space)
        check_columns("X", part.source, self.rows.source.shape[1])
        part.boundary, part.largest = self.rows.boundary, self.rows.largest
        return part

    def means(self) -> Floats:
        return self.column_means

    def without_outliers(self, outlier_rule: OutlierRule) -> Population:
        return self  # accumulate down-weights them in every epoch

    def gather_statistics(self, state: EpochState) -> tuple[Statistics, Indices]:
        statistics = self.source.accumulate(state)
        check_statistics(state, statistics, make_metric(state.space))
        if not statistics.weight > 0:
            raise ValueError("the weights are all zero, or below 1e-100")
        return statistics, np.zeros(0, np.int64)
