"""transform and inverse_transform of a fitted Isomap, and its cached search indices."""

import copy
import gc
import pickle

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import uncrease_ref as ref
from helpers import MANIFOLDS, assert_same_bytes, ignore_shape_warnings, swiss_roll
from uncrease import LandmarkIsomap
from uncrease.manifolds import SO


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("kind", ["euclidean", "cosine", "manhattan"])
@pytest.mark.parametrize(("p", "rank", "budget"), [(3, 3, 0), (30, 2, 2**30), (30, 30, 2**30)])
def test_earlier_calls_do_not_change_later_results(kind, p, rank, budget):
    from uncrease import _native

    rng = np.random.default_rng(0)
    X = rng.normal(size=(2600, rank)) @ rng.normal(size=(rank, p)) + 9
    new = np.tile(X[2000:], (14, 1))
    model = _native.isomap_fit(X[:2000], ref.IsomapOptions(2, None, 8, ref.Space(kind), budget))
    expected = np.tile(ref.isomap_transform(model, X[2000:]), (14, 1))
    projector, levels = _native.IsomapProjector(model), _native.simd_levels()
    del model
    gc.collect()
    for call, size in enumerate([1, 0, 9, 9, 1, 300, 1, len(new), 1, 40, 0]):
        execution = ref.Execution(1 + call % 3, levels[call % len(levels)])
        assert_same_bytes(projector.transform(new[:size], execution), expected[:size])


def test_the_index_is_built_once_and_follows_a_refit(backend):
    X = swiss_roll(200)[0] * [1, 1, 0.01]
    model = LandmarkIsomap(backend=backend).fit(X)
    first = model._projectors.on(model._runner())
    expected = model.transform(X + 0.1)
    assert model._projectors.on(model._runner()) is first
    for other in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert_same_bytes(other.set_params(backend="reference").transform(X + 0.1), expected)
    assert_same_bytes(model.fit(X[50:]).transform(X[50:]), model.embedding_)


@pytest.mark.parametrize(("factor", "offset"), [(1, 0), (1e160, 0), (1e-160, 0), (1, 1e9)])
def test_inverse_transform_returns_points_on_the_sheet(backend, factor, offset):
    X = swiss_roll(1500)[0] * factor + offset
    model = LandmarkIsomap(n_landmarks=30, backend=backend).fit(X[:1200])
    assert_same_bytes(model.inverse_transform(model.embedding_), X[:1200])
    new, back = (Z / factor for Z in (X[1200:], model.inverse_transform(model.transform(X[1200:]))))
    nearest_row = cdist(new, X[:1200] / factor).min(1)
    assert np.linalg.norm(back - new, axis=1).mean() < 0.5 * nearest_row.mean()


def test_inverse_transform_reconstructs_a_plane(backend):
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(rng.normal(size=(6, 2)))[0].T
    X, new = rng.random((60, 2)) @ axes + 5, rng.uniform(0.2, 0.8, (40, 2)) @ axes + 5
    model = LandmarkIsomap(n_neighbors=59, backend=backend).fit(X)
    errors = np.linalg.norm(model.inverse_transform(model.transform(new)) - new, axis=1)
    assert errors.max() < cdist(new, X).min(1).mean() / 10  # far closer than the nearest row
    far = model.inverse_transform([[1e6, -1e9]])
    assert cdist(far, X).min() < 1


def test_rotations_are_interpolated_along_their_geodesic(backend):
    def turned(angles):
        generator = np.array([[0, -2, 2], [2, 0, -1], [-2, 1, 0]]) / 3
        return SO(3).exp(np.eye(3), angles[:, None, None] * generator)

    model = LandmarkIsomap(1, metric=SO(3), backend=backend).fit(turned(np.linspace(0, 4, 21)))
    between = turned(np.linspace(0.13, 3.9, 9))
    errors = SO(3).distance(model.inverse_transform(model.transform(between)), between)
    assert errors.max() < 0.01 * 4 / 20  # a hundredth of the step between two rows


@pytest.mark.parametrize("manifold", MANIFOLDS, ids=repr)
def test_inverse_transform_stays_on_the_manifold(backend, manifold):
    model = LandmarkIsomap(metric=manifold, backend=backend).fit(manifold.random_points(40, 0))
    assert manifold.belongs(model.inverse_transform(model.embedding_[:9] * 1.3)).all()


@ignore_shape_warnings
def test_bad_coordinates_raise_a_clear_error(backend):
    model = LandmarkIsomap(backend=backend).fit([[1, 2, 3]] * 4)
    assert model.inverse_transform([[5, 5]]).tolist() == [[1, 2, 3]]
    assert model.inverse_transform(np.zeros((0, 2))).shape == (0, 3)
    for Y, message in [([[1, 2, 3]], "3 columns, but 2"), ([[0, np.nan]], "NaN at row 0")]:
        with pytest.raises(ValueError, match=message):
            model.inverse_transform(Y)
    with pytest.raises(ValueError, match="no rows to interpolate"):
        LandmarkIsomap(metric="precomputed", backend=backend).fit([[0]]).inverse_transform([[0, 0]])
