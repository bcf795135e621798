"""A counter-based generator: draw i of a stream is a hash of (seed, stream, i), with no state."""

import numpy as np
from numpy.typing import NDArray

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.elementary import PI, portable_cos, portable_log

Bits = NDArray[np.uint64]
GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # SplitMix64's step, 2^64 / golden ratio


def mix(z: Bits) -> Bits:
    """Apply the SplitMix64 finaliser (Steele, Lea and Flood, 2014)."""
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def stream_key(seed: int, stream: int) -> Bits:
    return mix(mix(np.array([seed], np.uint64) + GOLDEN) + np.array([stream], np.uint64) * GOLDEN)


def uniform_at(key: Bits, counters: Indices) -> Floats:
    bits = mix(key + (counters.astype(np.uint64) + np.uint64(1)) * GOLDEN)
    return (bits >> np.uint64(11)).astype(np.float64) * 2.0**-53


def random_uniform(seed: int, stream: int, count: int) -> Floats:
    """Return the first draws of a stream, in [0, 1)."""
    check_range("count", count, 0)
    return uniform_at(stream_key(seed, stream), np.arange(count))


def random_normal(seed: int, stream: int, count: int) -> Floats:
    """Return standard normal draws (Box and Muller, 1958)."""
    check_range("count", count, 0)
    key, counters = stream_key(seed, stream), 2 * np.arange(count)
    radius: Floats = np.sqrt(np.abs(2 * portable_log(1 - uniform_at(key, counters))))
    return radius * portable_cos(2 * PI * uniform_at(key, counters + 1))


def random_sample(seed: int, stream: int, population: int, count: int) -> Indices:
    """Return `count` distinct integers below `population` in random order (Fisher and Yates)."""
    check_range("population", population, 0)
    check_range("count", count, 0, population)
    ahead = (random_uniform(seed, stream, count) * (population - np.arange(count))).astype(np.int64)
    order = list(range(population))
    for i, step in enumerate(ahead.tolist()):
        order[i], order[i + step] = order[i + step], order[i]
    return np.array(order[:count], np.int64)
