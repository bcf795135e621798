"""Column means and standard deviations over the observed cells.

Zeros are counted in bulk, so sparse input costs only its stored cells and gives the same bits as
dense input.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Mask, row_blocks
from uncrease_ref.numeric.checks import check_not_empty
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.scaling import unit_scales
from uncrease_ref.numeric.sums import ROW_BLOCK, ordered_sum, quotient, tree_sum
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space


def column_sums(rows: Rows, term: Callable[[Floats], Floats]) -> Floats:
    """Sum weight times term(encoded points) by column, skipping terms that are NaN."""

    def block_sum(first: int) -> Floats:
        total = np.zeros((1, rows.source.shape[1]))
        for part in row_blocks(min(ROW_BLOCK, rows.size - first), total.size):
            chunk = slice(first + part.start, first + part.stop)
            terms = np.nan_to_num(term(rows.read(chunk)) * rows.weights[chunk, None])
            total = ordered_sum(np.vstack([total, terms]), 0)[None]
        own: Floats = total[0]
        return own

    return tree_sum(map(block_sum, range(0, rows.size, ROW_BLOCK)))


def one_if_observed(encoded: Floats) -> Floats:
    return np.where(np.isnan(encoded), 0.0, 1.0)


def observed_weights(rows: Rows) -> Floats:
    return column_sums(rows, one_if_observed)


def refuse_empty_columns(name: str, is_empty: Mask) -> None:
    if is_empty.any():
        raise ValueError(f"column {is_empty.argmax()} of {name} has no observed cell")


def check_columns_observed(rows: Rows) -> None:
    if rows.has_missing:
        refuse_empty_columns(rows.name, observed_weights(rows) == 0)


def encoded_means(rows: Rows) -> Floats:
    return quotient(column_sums(rows, lambda encoded: encoded), observed_weights(rows), 0)


def deviations(
    low: Floats, high: Floats, sums: Callable[[Callable[[Floats], Floats]], Floats]
) -> Floats:
    """Return the divisors, from the columns' ranges and a function that acts as column_sums."""
    refuse_empty_columns("X", low > high)
    scales = unit_scales(np.maximum(-low, high))

    def scaled(encoded: Floats) -> Floats:
        return np.clip(encoded, low, high) * scales  # clips only rows of zero weight

    masses = sums(one_if_observed)
    means = sums(scaled) / masses
    squares = sums(lambda x: np.where(x == 0, 0.0, np.square(scaled(x) - means)))
    of_zeros = masses - sums(lambda x: np.where((x == 0) | np.isnan(x), 0.0, 1.0))
    spreads = np.sqrt((squares + of_zeros * (means * means)) / masses) / scales
    return np.where((low < high) & (spreads > 0), spreads, 1.0)


def column_scales(
    X: Samples, ignore_missing: bool = False, execution: Execution = DEFAULT
) -> Floats:
    """Return each column's standard deviation, or 1 where it is constant: divisors for a Space."""
    check_not_empty("X", X)
    rows = Rows("X", X, Space(ignore_missing=ignore_missing), X.shape[1])
    rows.check_some_weight()
    rows.boundary.scale = 1.0  # each column gets its own power of two instead
    counted, cols = rows.counted(), X.shape[1]
    low, high = np.full(cols, np.inf), np.full(cols, -np.inf)
    for part in row_blocks(len(counted), cols):
        block = rows.read(counted[part])
        low, high = np.fmin(low, np.fmin.reduce(block)), np.fmax(high, np.fmax.reduce(block))
    return deviations(low, high, partial(column_sums, rows))
