"""The medians of clusters, which are found from counts in runs of sorted cells."""

import numpy as np
import pandas as pd
import pytest

from uncrease._tables.map.profile import Medians


@pytest.mark.parametrize("n", [1, 2, 1024, 5001, 70_000])
def test_they_match_pandas(n):
    rng = np.random.default_rng(n)
    cells, units = rng.normal(size=n).round(2), rng.integers(-1, 40, n)
    cells[5::7] = np.nan
    medians = Medians(cells, units, 43)
    for clusters in (np.arange(43), np.arange(43) % 5, np.zeros(43, np.int64)):
        expected = pd.Series(cells[units >= 0]).groupby(clusters[units[units >= 0]]).median()
        expected = expected.reindex(range(clusters.max() + 1))
        np.testing.assert_array_equal(medians.of(clusters), expected)
