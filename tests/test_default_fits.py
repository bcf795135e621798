"""Fits with default settings on realistic tables, compared with the reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import uncrease_ref as ref
from helpers import assert_parity

pytestmark = [pytest.mark.slow, pytest.mark.native]


@st.composite
def tables(draw, most_rows):
    """Draw clustered or curved numbers and categories, with rounding, duplicates or outliers."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = rng.integers(1, most_rows), draw(st.sampled_from([0, 1, 2, 4, 6, 12]))
    X = rng.normal(0, draw(st.sampled_from([0.02, 0.5])), (n, p))
    if draw(st.booleans()):
        X += rng.choice(rng.uniform(-9, 9, (rng.integers(2, 12), p)), n)
    if draw(st.booleans()):
        turns = rng.uniform(0, draw(st.sampled_from([6.2, 14])), (n, 1))
        X += (9 + turns * rng.integers(0, 2)) * np.cos(turns + np.arange(p) * np.pi / 2) / 3
    sizes = draw(st.lists(st.integers(2, 9), min_size=int(p == 0), max_size=3))
    weight = draw(st.sampled_from([1, 3, 1000]))
    X = np.hstack([X, *(weight * np.eye(size)[rng.integers(0, size, n)] for size in sizes)])
    X = X.round(draw(st.sampled_from([15, 1, 0])))
    X = (
        X[rng.integers(0, 1 + (n - 1) // draw(st.sampled_from([3, 20])), n)]
        if draw(st.booleans())
        else X
    )
    X += rng.normal(0, draw(st.sampled_from([0, 0, 1e-6])), X.shape)
    X[rng.random(X.shape) < draw(st.sampled_from([0, 0, 0.01]))] = -999
    return X


@given(tables(250), st.integers(1, 3))
def test_embedding(X, d):
    model = assert_parity(ref.isomap_fit, X, ref.IsomapOptions(d))
    assert np.isfinite([*model.embedding.ravel(), *model.residual_variance]).all()
    assert (assert_parity(ref.isomap_transform, model, X) == model.embedding).all()
    rows = assert_parity(ref.isomap_inverse_transform, model, model.embedding[:9] * 0.9)
    assert np.isfinite(rows).all()
    graph = assert_parity(ref.isomap_graph, model)
    assert np.isfinite(
        assert_parity(ref.isomap_fit, ref.supplied_graph(graph), ref.IsomapOptions(d))[0]
    ).all()


@given(tables(120), st.sampled_from(["flat", "periodic", "torus"]), st.integers(1, 3))
def test_seeds(X, kind, dim):
    race = assert_parity(ref.race_seeds, X, ref.Chart(kind, dim))
    assert np.isfinite([*race.coords.ravel(), *race[2:]]).all()


@given(tables(120), st.booleans())
def test_maps(X, heskes):
    assert np.isfinite(assert_parity(ref.map_fit, X, ref.MapOptions(heskes)).prototypes).all()
