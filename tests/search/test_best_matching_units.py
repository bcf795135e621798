"""Each search for the nearest prototypes, forced and compared with brute force."""

import numpy as np
import pytest
from hard_inputs import KINDS, assert_matches_brute_force, hard_input

import uncrease_ref as ref
from helpers import assert_same_bytes
from uncrease._backend import native_module

pytestmark = pytest.mark.native


@pytest.mark.parametrize("method", ["brute_force", "float32", "int16"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("n", "units"), [(1700, 200), (9, 2)])
def test_narrow_rows(method, kind, n, units):
    X = hard_input(kind, n, 5)
    prototypes = X[1 : units + 1]
    assert_matches_brute_force(method, ref.nearest_prototypes, prototypes, X, 1)
    assert_matches_brute_force(method, ref.map_winners, prototypes, ref.Grid(2, units // 2), 0.3, X)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rank", [6, 201])
def test_wide_rows_are_projected_and_kept_between_epochs(kind, rank):
    rng = np.random.default_rng(2)
    X = hard_input(kind, 700, rank) @ np.linalg.qr(rng.normal(size=(201, rank)))[0].T
    X[::3] += rng.normal(0, 1e-3, X[::3].shape)
    state = ref.epoch_state((X[1:131] + X[131:261]) / 2, ref.Coupling("nearest"))
    native, expected = native_module(), ref.accumulate(state, X)
    for level in native.simd_levels():
        accumulator = native.Accumulator()
        execution = ref.Execution(simd=level, search_method="int16")
        for _ in range(3):  # the second pass fills the cache, and the third reads it
            assert_same_bytes(accumulator.accumulate(state, X, execution), expected)


@pytest.mark.parametrize("method", ["float32", "int16"])
@pytest.mark.parametrize("factor", [1e-160, 1, 1e160])
def test_heavy_tails_and_distant_prototypes(method, factor):
    X = np.random.default_rng(3).standard_cauchy((1500, 17)) * factor
    for points in (X[:150], X[:150] / 1e9, X[:150] + 1e6 * factor):
        assert_matches_brute_force(method, ref.nearest_prototypes, points, X, 1)


@pytest.mark.parametrize("method", ["brute_force", "float32"])
@pytest.mark.parametrize("k", [1, 3])
def test_rows_with_missing_values(method, k):
    X = hard_input("near ties", 400, 12)
    prototypes = X[:90].copy()
    X[:, 1:][np.random.default_rng(0).random((400, 11)) < 0.3] = np.nan
    space = ref.Space(ignore_missing=True)
    assert_matches_brute_force(method, ref.nearest_prototypes, prototypes, X, k, space)


@pytest.mark.parametrize("method", ["auto", "brute_force", "float32"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("units", [2, 70])
def test_the_two_nearest(method, metric, kind, units):
    X = hard_input(kind, 330, 13)
    arguments = X[1 : units + 1], X, 2, ref.Space(metric)
    assert_matches_brute_force(method, ref.nearest_prototypes, *arguments)


@pytest.mark.parametrize("method", ["auto", "int16"])
def test_complete_rows_are_searched_apart_from_the_others(method):
    X, space = hard_input("lattice", 900, 6), ref.Space(ignore_missing=True)
    prototypes = X[:140].copy()
    X[::7, 2] = np.nan
    for sigma in (0, 0.4):
        arguments = prototypes, ref.Grid(10, 14), sigma, X, space
        assert_matches_brute_force(method, ref.map_winners, *arguments)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("width", [3, 100])
def test_many_prototypes_are_ranked_in_buckets(kind, width):
    X = hard_input(kind, 400, 7)
    state = ref.epoch_state(X[1:301], ref.Coupling("rank", width))
    assert_matches_brute_force("auto", ref.accumulate, state, X[1:200])
