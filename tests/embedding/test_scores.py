import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsTransformer, LocalOutlierFactor

from helpers import assert_same_bytes, ignore_shape_warnings
from uncrease import LandmarkIsomap, NeighborEmbedding

pytestmark = ignore_shape_warnings
BOTH = pytest.mark.parametrize("kind", [LandmarkIsomap, NeighborEmbedding])
X, NEW = np.split(np.random.default_rng(0).normal(size=(130, 4)), [100])


@BOTH
def test_the_score_compares_a_rows_radius_with_those_of_its_neighbours(backend, kind):
    radii, distances = np.sort(cdist(X, X))[:, 5], cdist(NEW, X)
    expected = -np.sort(distances)[:, 4] / radii[np.argsort(distances)[:, :8]].mean(1)
    lists = KNeighborsTransformer(n_neighbors=8).fit(X)
    for metric, train, new in [
        ("euclidean", X, NEW),
        ("precomputed", cdist(X, X), distances),
        ("precomputed", lists.transform(X), lists.transform(NEW)),
    ]:
        model = kind(n_neighbors=8, metric=metric, backend=backend).fit(train)
        np.testing.assert_allclose(model.score_samples(new), expected, rtol=1e-6)


@pytest.mark.native
@BOTH
def test_both_backends_and_any_batch_give_the_same_scores(kind):
    model = kind().fit(X)
    singly = np.concatenate([model.score_samples(row[None]) for row in NEW])
    assert_same_bytes(model.set_params(backend="reference").score_samples(NEW), singly)


@pytest.mark.native
@BOTH
def test_noise_and_rows_in_another_unit_score_below_all_digits(kind):
    train, held = load_digits().data[::2], load_digits().data[1::2]
    model, noise = kind().fit(train), np.random.default_rng(0).uniform(0, 16, (200, 64))
    assert (
        model.score_samples(np.vstack([noise, held * 1000])).max() < model.score_samples(held).min()
    )


@pytest.mark.native
def test_an_unseen_class_is_found_about_as_well_as_by_the_local_outlier_factor():
    rows, y = load_digits(return_X_y=True)
    train, held, known = rows[::2][y[::2] != 4], rows[1::2], y[1::2] != 4
    ours, theirs = (
        roc_auc_score(known, model.fit(train).score_samples(held))
        for model in (NeighborEmbedding(), LocalOutlierFactor(novelty=True))
    )
    assert ours > theirs - 0.02


@BOTH
def test_noise_is_strange_beside_small_clusters(backend, kind):
    rng = np.random.default_rng(0)
    centres, noise = np.split(rng.normal(size=(40, 30)), 2)
    train, held = np.split(np.tile(centres, (11, 1)) + rng.normal(0, 0.2, (220, 30)), [200])
    model = kind(backend=backend).fit(train)
    assert model.score_samples(noise).max() < 2 * model.score_samples(held).min()


@pytest.mark.parametrize("repair", [True, False])
def test_beside_rows_that_all_coincide_the_score_is_finite(backend, repair):
    model = LandmarkIsomap(repair=repair, backend=backend).fit(np.ones((9, 2)))
    assert model.score_samples([[1, 1], [2, 1]]).tolist() == [-1, -(2.0**100)]
