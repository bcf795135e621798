"""The sample that a map's seed is computed on, and a dense, complete proxy of limited width."""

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

MOST_ROWS = 4000  # limits the cost of computing a seed
# Wider rows, usually sparse ones, are hashed into fewer columns. That changes a distance by about 1
# / sqrt(2 * 512), or 3%, which is accurate enough for a seed.
MAX_COLUMNS = 1024
HASHED_COLUMNS = 512


class SeedSample(NamedTuple):
    rows: Rows
    distinct: int  # the estimated number of distinct rows in the whole data


def seed_sample(population: Population) -> SeedSample:
    distinct = distinct_sample(population, 4 * MOST_ROWS)
    count = population.counted() * distinct.rows.size // distinct.drawn
    return SeedSample(spread_sample(Population(distinct.rows), MOST_ROWS), count)


def hash_columns(sample: Rows, means: Floats) -> Floats:
    """Add each column to a random output column, with a random sign (Charikar et al., 2002)."""
    slots = (random_uniform(0, 1, len(means)) * (2 * HASHED_COLUMNS)).astype(np.int64)
    targets, signs = slots // 2, 1.0 - 2 * (slots % 2)
    result = np.zeros((sample.size, HASHED_COLUMNS))
    for r in range(sample.size):
        [point] = sample.read(slice(r, r + 1))
        result[r] = np.bincount(
            targets, signs * np.where(np.isnan(point), means, point), HASHED_COLUMNS
        )
    return result


def dense_proxy(sample: Rows, means: Floats) -> Floats:
    """Return the sample's manifold points, or else Euclidean rows with about the same geometry."""
    if not sample.metric.flat:
        return sample.as_given(slice(None))
    if len(means) > MAX_COLUMNS:
        return hash_columns(sample, means)
    encoded = sample.read(slice(None))
    if not sample.has_missing:
        return encoded
    # Means would move a row off a curved sheet, so they fill only columns that are entirely
    # missing.
    encoded = np.where(np.isnan(encoded).all(0), means, encoded)
    return dense_rows(filled(encoded, Space(ignore_missing=True), DEFAULT), slice(None))
