"""The plain functions take the options of the estimators that they stand for."""

import numpy as np
import pytest
from sklearn.datasets import make_s_curve

import uncrease_ref as ref
from helpers import assert_same_bytes, ignore_shape_warnings
from uncrease import LandmarkIsomap, intrinsic_geodesic_embedding, race_seeds
from uncrease._backend.runner import native_module
from uncrease.manifolds import SPD

pytestmark = ignore_shape_warnings
X = make_s_curve(300, random_state=0)[0]


def test_the_repair_can_be_turned_off(backend):
    rows = np.vstack([X, [[90, 0, 0]]])
    plain = intrinsic_geodesic_embedding(rows, 2, repair=False, backend=backend)
    assert_same_bytes(plain, LandmarkIsomap(repair=False, backend=backend).fit_transform(rows))
    assert not np.array_equal(plain, intrinsic_geodesic_embedding(rows, 2, backend=backend))


def test_a_race_under_the_cosine_metric_ignores_the_lengths_of_rows(backend):
    rows = np.column_stack([X, np.full(300, 9)])
    lengths = 2.0 ** (np.arange(300)[:, None] % 7)
    race, other = (race_seeds(r, metric="cosine", backend=backend) for r in (rows, rows * lengths))
    assert race.evidence == other.evidence
    assert_same_bytes(race.coords, other.coords)


def test_the_isomap_seed_follows_the_metric(backend):
    race = race_seeds(X, metric="manhattan", backend=backend)
    axes = LandmarkIsomap(metric="manhattan", backend=backend).fit_transform(X)
    np.testing.assert_allclose(race.coords, (axes - axes.min(0)) / np.ptp(axes, axis=0) - 0.5)


def test_a_race_takes_the_points_of_a_manifold_and_checks_them(backend):
    points = SPD(2).random_points(60, 0)
    assert race_seeds(points, metric=SPD(2), backend=backend).coords.shape == (60, 2)
    with pytest.raises(ValueError, match="sample 0 of X is not a point of SPD"):
        race_seeds(-points, metric=SPD(2), backend=backend)
    with pytest.raises(ValueError, match="metric='precomputed' must be one of"):
        race_seeds(X, metric="precomputed", backend=backend)


@pytest.mark.native
@pytest.mark.parametrize("kind", ref.FLAT_METRICS)
def test_the_backends_run_the_same_race_in_any_flat_space(kind):
    space = ref.Space(kind, divisors=np.arange(1.0, 4))
    races = (own.race_seeds(X[:80], ref.Chart(), space=space) for own in (ref, native_module()))
    assert_same_bytes(*races)
