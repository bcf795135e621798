"""Rows on which a search with a wrong error bound or a wrong tie rule would go astray."""

import numpy as np

import uncrease_ref as ref
from helpers import assert_same_bytes
from uncrease._backend import native_module

KINDS = ["near ties", "lattice", "offset", "distant blobs", "outliers", "copies", "small groups"]


def hard_input(kind, n, p):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(n, p))
    if kind == "near ties":  # all at one distance from row 0, to within float32 rounding
        X /= np.linalg.norm(X, axis=1, keepdims=True) * (1 + rng.uniform(0, 1e-9, (n, 1)))
        X[::50] = rng.normal(0, 1e-10, (len(X[::50]), p))
    if kind == "lattice":
        X = rng.integers(0, 2, (n, p)) / 3
    if kind == "offset":
        X += 1e9
    if kind == "distant blobs":
        X += 1e7 * rng.integers(0, 3, (n, 1))
    if kind == "outliers":
        X[[0, n // 2]] *= [[1e45], [1e12]]
    if kind == "copies":
        X[rng.random(n) < 0.6] = X[7]
    if kind == "small groups":
        X += 100 * rng.normal(size=(n // 6, p))[rng.integers(0, n // 6, n)]
    return X


def assert_matches_brute_force(method, function, *arguments):
    """Force one search method at every SIMD level. The reference always uses brute force."""
    native, expected = native_module(), function(*arguments)
    for level in native.simd_levels():
        execution = ref.Execution(simd=level, search_method=method)
        found = getattr(native, function.__name__)(*arguments, execution=execution)
        assert_same_bytes(found, expected)
    return expected
