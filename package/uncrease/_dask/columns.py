"""Column statistics of a Dask array that are bit-identical to those computed in memory."""

from collections.abc import Callable
from functools import partial

import numpy as np

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._dask.shards import Shards
from uncrease_ref import Floats


def rows_and_weights(samples: ref.Samples) -> tuple[Floats, Floats]:
    rows, weights = (
        samples if isinstance(samples, ref.Weighted) else (samples, np.ones(samples.shape[0]))
    )
    return np.asarray(rows, np.float64), weights


def sum_terms(
    term: Callable[[Floats], Floats], run: Runner, samples: ref.Samples
) -> ref.Statistics:
    """Sum each column of term(rows), as the statistics of one prototype that gets every row."""
    rows, weights = rows_and_weights(samples)
    terms = np.nan_to_num(term(rows))
    state = run(ref.epoch_state, np.ones((1, terms.shape[1])), ref.Coupling("nearest"))
    return run(ref.accumulate, state, ref.Weighted(terms, weights))


def column_sums(shards: Shards, term: Callable[[Floats], Floats]) -> Floats:
    """Return the weighted column sums of term(rows), skipping NaN."""
    sums: Floats = shards.total(partial(sum_terms, term)).sums[0]
    return sums


def column_means(shards: Shards) -> Floats:
    total = shards.total(partial(sum_terms, np.asarray))
    if not total.weight > 0:
        raise ValueError("X has no row whose weight is above zero")
    means: Floats = total.sums[0] / total.weight
    return means


def column_ranges(space: ref.Space, run: Runner, samples: ref.Samples) -> Floats:
    """Validate the rows, and return each column's minimum and maximum over rows with weight."""
    # The columns get a scale each, so divide by enough that their range is not held against them.
    run(ref.census, samples, space._replace(divisors=np.full(samples.shape[1], 1e300)))
    rows, weights = rows_and_weights(samples)
    counted = (weights >= ref.LEAST_WEIGHT)[:, None]
    low = np.fmin.reduce(rows, initial=np.inf, where=counted)
    return np.array([low, np.fmax.reduce(rows, initial=-np.inf, where=counted)])


def column_scales(shards: Shards, ignore_missing: bool) -> Floats:
    bounds = np.array(shards.each(partial(column_ranges, ref.Space(ignore_missing=ignore_missing))))
    low, high = bounds[:, 0].min(0), bounds[:, 1].max(0)
    if (low > high).all():
        raise ValueError("X has no row whose weight is above zero")
    return ref.deviations(low, high, partial(column_sums, shards))
