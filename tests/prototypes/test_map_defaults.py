"""Default maps on data with outliers and duplicates, and refits from their own prototypes."""

import numpy as np
import pytest
from scipy.spatial import procrustes
from scipy.stats import spearmanr

from helpers import swiss_roll
from uncrease import HeskesSOM, KohonenSOM

pytestmark = pytest.mark.native
MAPS = pytest.mark.parametrize("kind", [KohonenSOM, HeskesSOM])
SWEEP = pytest.mark.parametrize(("seed", "n"), [(10, 1000), (11, 2000), (12, 4000)])


def order(som, X, truth):
    return max(abs(spearmanr(truth[:, 0], places)[0]) for places in som.bmu_map(X).T)


@pytest.mark.slow
@MAPS
@SWEEP
def test_an_outlier_or_duplicates_do_not_fold_a_map(kind, seed, n):
    X, truth = swiss_roll(n, seed=seed)
    for rows in (np.vstack([X, [-99, 10, 0]]), np.vstack([X, [-9999, 10, 0]]), X.repeat(4, 0)):
        assert procrustes(truth, kind().fit(rows).bmu_map(X))[2] < 0.05


@SWEEP
def test_codes_for_missing_values_do_not_shape_the_grid(seed, n):
    X = np.random.default_rng(seed).normal(size=(n, 5))
    clean = KohonenSOM(max_iter=1).fit(X).grid_shape_
    X[: n // 95, 2] = -999
    np.testing.assert_allclose(KohonenSOM(max_iter=1).fit(X).grid_shape_, clean, atol=2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("side", "n"), [(15, 5000), (20, 3000), (30, 5000)])
def test_a_refit_keeps_a_map_on_its_sheet(seed, side, n):
    X, truth = swiss_roll(n, seed=seed)
    first = KohonenSOM(side, side).fit(X)
    least = 0.97 if side == 15 else 0.98  # the ends of so coarse a map touch the next layer
    assert order(first, X, truth) > least
    for som in (KohonenSOM(), KohonenSOM(algorithm="online", max_iter=20), HeskesSOM()):
        som.set_params(grid_height=side, init=first.prototypes_)
        assert order(som.fit(X), X, truth) > least


@SWEEP
def test_an_online_map_keeps_to_the_sheet_of_its_seed(seed, n):
    X, truth = swiss_roll(n, seed=seed)
    for som in (KohonenSOM(), KohonenSOM(30, 30)):
        assert order(som.set_params(algorithm="online", max_iter=20).fit(X), X, truth) > 0.98


def test_unordered_initial_prototypes_become_ordered():
    X = np.random.default_rng(0).random((1000, 2))
    assert KohonenSOM(10, 10, init=X[:100]).fit(X).topographic_error(X) < 0.03


@pytest.mark.parametrize("seed", range(3))
def test_a_large_initial_sigma_does_not_trap_a_heskes_map(iris, seed):
    X = np.random.default_rng(seed).permutation(iris)
    som = HeskesSOM(5, 5, sigma_init=2.0, sigma_final=0.5).fit(X)
    narrow = [HeskesSOM(5, 5, sigma_init=s, sigma_final=0.5).fit(X).loss_ for s in (0.5, 1.0)]
    assert som.loss_ <= 1.01 * min(narrow)
    assert som.topographic_error(X) <= 0.05


@SWEEP
@pytest.mark.parametrize("factor", [50, 5000])
def test_outliers_do_not_collapse_a_heskes_map(seed, n, factor):
    X = np.random.default_rng(seed).normal(size=(n, 5))
    X[: n // 100] *= factor
    som = HeskesSOM().fit(X)
    assert len(set(som.labels_)) >= len(som.prototypes_) / 3
