"""The rows that a map's seed is taken on, and their stand-in without gaps and of bounded width."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.repair.missing_values import filled
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import DEFAULT
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.numeric.samples import dense_rows
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.sample import distinct_sample, spread_sample
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space

MOST_ROWS = 4000
# Wider rows, sparse ones above all, are folded into fewer columns. That changes a distance by about
# 1 / sqrt(2 * 512), or 3%, which a start can bear.
WIDEST = 1024
FOLDED = 512


class SeedSample(NamedTuple):
    rows: Rows
    distinct: int  # about as many of all the rows are no copies


def seed_sample(population: Population) -> SeedSample:
    distinct = distinct_sample(population, 4 * MOST_ROWS)
    count = population.counted() * distinct.rows.size // distinct.drawn
    return SeedSample(spread_sample(Population(distinct.rows), MOST_ROWS), count)


def folded(sample: Rows, means: Floats) -> Floats:
    """Add each column to a random one of fewer, with a random sign (Charikar et al., 2002)."""
    slots = (random_uniform(0, 1, len(means)) * (2 * FOLDED)).astype(np.int64)
    targets, signs = slots // 2, 1.0 - 2 * (slots % 2)
    result = np.zeros((sample.size, FOLDED))
    for r in range(sample.size):
        [encoded_point] = sample.read(slice(r, r + 1))
        result[r] = np.bincount(
            targets, signs * np.where(np.isnan(encoded_point), means, encoded_point), FOLDED
        )
    return result


def dense_proxy(sample: Rows, means: Floats) -> Floats:
    """Give points of the sample's manifold, or else Euclidean rows that lie about as its own do."""
    if not sample.metric.flat:
        return sample.as_given(slice(None))
    if len(means) > WIDEST:
        return folded(sample, means)
    encoded = sample.read(slice(None))
    if not sample.has_missing:
        return encoded
    # Means would lift a row off a fold, so they fill only the columns that the sample lacks.
    encoded = np.where(np.isnan(encoded).all(0), means, encoded)
    return dense_rows(filled(encoded, Space(ignore_missing=True), DEFAULT), slice(None))
