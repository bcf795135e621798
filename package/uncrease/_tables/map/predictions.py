"""What a fitted map expects of a row: values for its missing cells, and which cell is odd."""

import math
from typing import NamedTuple

import numpy as np

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._estimators.som import KohonenSOM
from uncrease._tables.encoder.columns import CategoryColumn, NumberColumn
from uncrease._tables.encoder.features import Coded, by_column
from uncrease._tables.map import residuals
from uncrease._tables.map.possible_values import describe_values, nearest_possible
from uncrease._tables.map.residuals import Mixture, Residuals, blocks, features_of, modelled
from uncrease_ref import Floats, Indices

LIKELY_UNITS = 64  # the nearest units of a row; others have next to no share of it
# A Gaussian cell is this many standard deviations out once in two million. Real residuals have
# heavier tails, so the limit is also this multiple of the 90th percentile of a row's largest.
LEAST_LIMIT, LIMIT_FACTOR = 5.0, 2.0
LEAST_BLOCK = 64  # rows to judge at once, since each block has a cost per column


class OddCells(NamedTuple):
    """Each row's number that is farthest from what its other cells suggest."""

    scores: Floats  # in conditional standard deviations; 0 if the row has no number
    # The other cells may suggest a value beyond the column's range, such as a negative amount. A
    # cell at that end of the range is not at fault, so these go by the nearest value in the range.
    columns: Indices
    faults: Floats  # as `scores`
    expected: Floats  # as a feature


def means_of(coded: Coded, som: KohonenSOM) -> Floats:
    return som.prototypes_.T[modelled(coded.columns)[0]]


def mixture_of(precision: Floats, coded: Coded, som: KohonenSOM, hits: Indices) -> Mixture:
    return Mixture(precision, means_of(coded, som), hits)


def optimism(hits: Indices, slopes: int = 0) -> float:
    """Return how much farther new rows lie from a map than its own (Akaike's prediction error).

    The parameters behind a cell are the units with rows, and any `slopes` on other cells.
    """
    share = min((int(np.count_nonzero(hits)) + slopes) / int(hits.sum()), 2 / 3)
    return math.sqrt((1 + share) / (1 - share))


def odd_cells(
    model: Residuals, coded: Coded, som: KohonenSOM, hits: Indices, units: Indices, rows: Indices
) -> OddCells:
    """The part of a cell that lies outside the fitted range counts twice."""
    mixture, owners = mixture_of(model.precision, coded, som, hits), modelled(coded.columns)[1]
    ranges = Coded(coded.columns, list(np.column_stack([model.lowest, model.highest])))
    low, high = features_of(ranges, np.arange(2), soften=False).T[..., None]
    is_number = np.array([isinstance(column, NumberColumn) for column in coded.columns])[owners]
    scores, faults, expected = np.zeros((3, len(units)))
    found = OddCells(scores, np.zeros(len(units), np.int64), faults, expected)
    for some in blocks(rows, min(8 * len(owners), residuals.BLOCK_VALUES // LEAST_BLOCK)):
        features, each = features_of(coded, some, soften=False), np.arange(len(some))
        judged = ~np.isnan(features) & is_number[:, None]
        mixture.complete(features, units[None, some])
        offsets, spreads = mixture.deviations(features, units[some])
        outside = np.abs(features - np.minimum(np.maximum(features, low), high))
        scores = np.where(judged, (np.abs(offsets) + outside) / spreads[:, None], 0)
        expected = np.minimum(np.maximum(features - offsets, low), high)
        faults = np.where(judged, (np.abs(features - expected) + outside) / spreads[:, None], 0)
        worst = faults.argmax(0)
        found.scores[some], found.columns[some] = scores.max(0), owners[worst]
        found.faults[some], found.expected[some] = faults[worst, each], expected[worst, each]
    return found


def fit_residuals(
    coded: Coded, rows: Indices, som: KohonenSOM, units: Indices, hits: Indices
) -> Residuals:
    """`rows` are the training rows, in an order that depends on their cells alone."""
    rows = rows[:: -(-len(rows) // residuals.COVARIANCE_ROWS)]
    means = means_of(coded, som)
    precision = residuals.fit_precision(features_of(coded, rows, True), means, units[rows], hits)
    lowest, highest, is_whole, gaps = describe_values(coded.cells)
    model = Residuals(precision, lowest, highest, LEAST_LIMIT, is_whole, gaps)
    usual = ref.typical_distance(odd_cells(model, coded, som, hits, units, rows).scores[rows])
    factor = optimism(hits, len(precision) - 1)
    return model._replace(limit=factor * max(LEAST_LIMIT, LIMIT_FACTOR * usual))


def completed_cells(
    model: Residuals, coded: Coded, som: KohonenSOM, hits: Indices, run: Runner
) -> list[Floats]:
    """Return the cells, with the missing ones filled in each row that has a usable cell."""
    mixture, owners = mixture_of(model.precision, coded, som, hits), modelled(coded.columns)[1]
    result, rows = [cells.copy() for cells in coded.cells], coded.usable()
    rows = rows[np.logical_or.reduce([np.isnan(cells[rows]) for cells in coded.cells])]
    spreads = 1 / np.sqrt(residuals.diagonal_of(model.precision))
    count, space = min(LIKELY_UNITS, len(hits)), ref.Space(ignore_missing=True)
    for some in blocks(rows, som.n_features_in_ + count):
        nearest = run(ref.nearest_prototypes, som.prototypes_, coded.features(some), count, space)
        features, units = features_of(coded, some, soften=True), nearest.indices.T
        shares = mixture.complete(features, units)
        parts = zip(coded.columns, result, by_column(coded.columns, som.prototypes_), strict=True)
        for at, (column, cells, prototypes) in enumerate(parts):
            missing = np.isnan(cells[some])
            own = features[owners == at][:, missing].T
            if isinstance(column, CategoryColumn) and prototypes.shape[1] > own.shape[1]:
                # The rarer levels are not modelled, so their units alone speak for them.
                rarer = prototypes[:, own.shape[1] :]
                ranks = zip(shares[:, missing], units[:, missing], strict=True)
                own = np.hstack([own, sum(share[:, None] * rarer[unit] for share, unit in ranks)])
            if isinstance(column, NumberColumn):
                # The mean of two points, a standard deviation to either side, undoes the bias that
                # decoding a compressed feature would bring.
                step = spreads[owners == at]
                values = column.decode(own - step) / 2 + column.decode(own + step) / 2
                cells[some[missing]] = nearest_possible(model, at, column, values)
            else:
                cells[some[missing]] = column.decode(own)
    return result
