"""Sums down the columns of a Dask array, with the bits that the backends give in memory."""

from collections.abc import Callable
from functools import partial

import numpy as np

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._dask.shards import Shards
from uncrease_ref import Floats


def parts_of(samples: ref.Samples) -> tuple[Floats, Floats]:
    rows, weights = (
        samples if isinstance(samples, ref.Weighted) else (samples, np.ones(samples.shape[0]))
    )
    return np.asarray(rows, np.float64), weights


def summed(term: Callable[[Floats], Floats], run: Runner, samples: ref.Samples) -> ref.Statistics:
    """A lone prototype wins every row, so its statistics are the columns' sums."""
    rows, weights = parts_of(samples)
    terms = np.nan_to_num(term(rows))
    state = run(ref.epoch_state, np.ones((1, terms.shape[1])), ref.Coupling("nearest"))
    return run(ref.accumulate, state, ref.Weighted(terms, weights))


def column_sums(shards: Shards, term: Callable[[Floats], Floats]) -> Floats:
    """Add up weight times term(rows), in which NaN stands for no term."""
    sums: Floats = shards.total(partial(summed, term)).sums[0]
    return sums


def column_means(shards: Shards) -> Floats:
    total = shards.total(partial(summed, np.asarray))
    if not total.weight > 0:
        raise ValueError("X has no row whose weight is above zero")
    means: Floats = total.sums[0] / total.weight
    return means


def ranges(space: ref.Space, run: Runner, samples: ref.Samples) -> Floats:
    """Check the rows, and give each column's least and greatest cell among those with weight."""
    run(ref.census, samples, space)
    rows, weights = parts_of(samples)
    counted = (weights >= ref.LEAST_WEIGHT)[:, None]
    low = np.fmin.reduce(rows, initial=np.inf, where=counted)
    return np.array([low, np.fmax.reduce(rows, initial=-np.inf, where=counted)])


def column_scales(shards: Shards, ignore_missing: bool) -> Floats:
    bounds = np.array(shards.each(partial(ranges, ref.Space(ignore_missing=ignore_missing))))
    low, high = bounds[:, 0].min(0), bounds[:, 1].max(0)
    if (low > high).all():
        raise ValueError("X has no row whose weight is above zero")
    return ref.deviations(low, high, partial(column_sums, shards))
