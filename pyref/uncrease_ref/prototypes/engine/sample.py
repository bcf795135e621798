"""Samples of limited size, used to initialise models and to find clusters."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.copies import distinct_rows, first_equal_rows
from uncrease_ref.numeric.arrays import Floats, row_blocks
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.numeric.sums import ordered_sum
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.spaces.rows import Rows


class Distinct(NamedTuple):
    rows: Rows
    masses: Floats  # each row's weight with its duplicates, relative to the mean row weight
    drawn: int  # the sample size, including duplicates


def spread_sample(population: Population, most: int) -> Rows:
    """Draw one random row per equal interval. A fixed stride could alias with periodic data."""
    n = population.counted()
    count = min(n, most)
    bounds = np.arange(count + 1) * n // count
    places = bounds[:-1] + (random_uniform(0, 0, count) * np.diff(bounds)).astype(np.int64)
    return population.draw(places)


def distinct_sample(population: Population, most: int) -> Distinct:
    sample = spread_sample(population, most)
    originals = first_equal_rows(map(sample.read, row_blocks(sample.size, sample.source.shape[1])))
    firsts, mean = distinct_rows(originals), ordered_sum(sample.weights) / sample.size
    masses = np.bincount(originals, sample.weights)[firsts] / mean
    return Distinct(sample.subset(firsts), masses, sample.size)
