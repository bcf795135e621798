"""NeighborEmbedding: its pictures, its inputs, and the places of new rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_blobs
from sklearn.manifold import TSNE
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer, kneighbors_graph

import picture_quality
import uncrease_ref as ref
from helpers import (
    MANIFOLDS,
    agreement,
    assert_parity,
    assert_same_bytes,
    awkward_data,
    parity_unless_refused,
    planted_clusters,
    swiss_roll,
)
from uncrease import LandmarkIsomap, NeighborEmbedding

DIGITS, CLASSES = load_digits(return_X_y=True)


def purity(Y, y):
    return (y[kneighbors_graph(Y, 5).indices.reshape(-1, 5)] == y[:, None]).mean()


@pytest.mark.slow
@pytest.mark.native
def test_digits_keep_their_neighbours_and_their_classes():
    model = NeighborEmbedding().fit(DIGITS)
    scores = picture_quality.scores(DIGITS, CLASSES, model.embedding_)
    peer = picture_quality.scores(DIGITS, CLASSES, TSNE(random_state=0).fit_transform(DIGITS))
    assert [name for name in peer if scores[name] < 0.9 * peer[name]] == []
    assert scores["purity"] > 0.99 * peer["purity"]
    textbook = LandmarkIsomap(n_neighbors=15, repair=False).fit(DIGITS)
    assert model.distortion_ < textbook.distortion_ / 3


@pytest.mark.native
def test_a_noisy_roll_stays_unrolled():
    X, sheet = swiss_roll(3000, noise=0.5, seed=1)
    assert procrustes(sheet, NeighborEmbedding().fit_transform(X))[2] < 0.05


@pytest.mark.native
def test_a_ring_in_many_dimensions_stays_closed():
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, 2000)
    X = np.exp(3 * np.cos(angles[:, None] - np.arange(20) * np.pi / 10)) + rng.normal(
        size=(2000, 20)
    )
    Y = NeighborEmbedding().fit_transform(X)
    assert agreement(np.arctan2(*(Y - Y.mean(0)).T) / (2 * np.pi), angles) > 0.95
    steps = np.diff(Y[np.argsort(angles)][np.arange(2001) % 2000], axis=0)
    assert np.linalg.norm(steps, axis=1).max() < 0.15 * np.ptp(Y)


@pytest.mark.native
def test_more_repulsion_keeps_more_neighbours():
    distortions = [NeighborEmbedding(repulsion=r).fit(DIGITS).distortion_ for r in (0.1, 1, 4)]
    assert distortions == sorted(distortions, reverse=True)


@pytest.mark.native
def test_distant_batches_keep_their_own_structure():
    X = DIGITS + 1e4 * (np.arange(len(DIGITS)) % 2)[:, None]
    Y = NeighborEmbedding().fit_transform(X)
    assert purity(Y, np.arange(len(X)) % 2) == 1
    assert purity(Y, CLASSES) > 0.99 * purity(X, CLASSES)


@pytest.mark.native
def test_outliers_and_duplicates_do_not_spoil_the_picture():
    outliers = 1e9 * np.random.default_rng(0).normal(size=(5, 64))
    Y = NeighborEmbedding().fit_transform(np.vstack([DIGITS, DIGITS[[7] * 500], outliers]))
    assert purity(Y[:1797], CLASSES) > 0.99 * purity(DIGITS, CLASSES)
    assert (Y[1797:-5] == Y[7]).all()
    assert np.ptp(Y) < 1.2 * np.ptp(Y[:1797])


@pytest.mark.native
def test_new_rows_land_among_their_class_whatever_their_batch():
    model = NeighborEmbedding().fit(DIGITS[::2])
    Y = model.transform(DIGITS[1::2])
    in_picture, in_data = (
        KNeighborsClassifier().fit(known, CLASSES[::2]).score(new, CLASSES[1::2])
        for known, new in [(model.embedding_, Y), (DIGITS[::2], DIGITS[1::2])]
    )
    assert in_picture > 0.98 * in_data
    assert_same_bytes(model.transform(DIGITS[5:6]), Y[2:3])


X, BLOBS = make_blobs(150, 12, centers=3, random_state=0)
INPUTS = {
    "cosine": (np.vstack([X[:-1], 2 * X[:1]]), {"metric": "cosine"}),
    "manhattan": (X, {"metric": "manhattan"}),
    "scaled": (X * np.logspace(0, 9, 12), {"scale": "std"}),
    "huge": (X * 1e160, {}),
    "missing": (np.where(np.arange(1800).reshape(150, 12) % 11, X, np.nan), {"missing": "ignore"}),
    "sparse": (sparse.csr_array(np.maximum(X, 0)), {}),
    "distances": (cdist(X, X), {"metric": "precomputed"}),
    "components": (KNeighborsTransformer().fit_transform(X), {"metric": "precomputed"}),
    "given start": (X, {"init": 1e100 * X[:, :2]}),
    "start on a line": (X, {"init": np.column_stack([BLOBS, np.ones(150)])}),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", INPUTS)
def test_each_kind_of_input_gives_training_rows_their_own_place(backend, name):
    rows, options = INPUTS[name]
    model = NeighborEmbedding(max_iter=100, backend=backend, **options).fit(rows)
    assert purity(model.embedding_[:-1], BLOBS[:-1]) == 1
    assert_same_bytes(model.transform(rows), model.embedding_)
    assert model.graph_.shape == (150, 150)


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("name", INPUTS)
def test_both_backends_agree_on_each_kind_of_input(name):
    rows, options = INPUTS[name]
    fits = [NeighborEmbedding(max_iter=15, backend=b, **options) for b in ("native", "reference")]
    assert_same_bytes(*(model.fit(rows)._model_ for model in fits))


@pytest.mark.native
@pytest.mark.parametrize("manifold", MANIFOLDS, ids=repr)
def test_clusters_on_a_manifold_stand_apart(manifold):
    points, y = planted_clusters(manifold, 3, 40)
    assert purity(NeighborEmbedding(metric=manifold).fit_transform(points), y) == 1


@pytest.mark.slow
@pytest.mark.native
@given(awkward_data(), st.integers(1, 5), st.integers(1, 20), st.integers(0, 2**63 - 1))
def test_both_backends_agree_on_awkward_rows(rows, d, k, seed):
    options = ref.NeighborOptions(d, k, max_iter=12, random_seed=seed)
    model = parity_unless_refused("overflow", ref.neighbor_fit, rows, options)
    assert np.isfinite(model.embedding).all()
    assert_parity(ref.neighbor_transform, model, rows[::3] * 0.99)


@pytest.mark.native
def test_the_distortion_is_right_where_the_repair_leaves_few_edges():
    X = swiss_roll(400, noise=0.5, seed=5)[0]
    model = NeighborEmbedding(n_neighbors=10, max_iter=20).fit(X)
    assert np.diff(model.graph_.indptr).min() < 10
    distances = cdist(X, X)
    shown = kneighbors_graph(model.embedding_, 10).multiply(distances).sum(1).A1
    expected = np.log(shown / np.sort(distances)[:, 1:11].sum(1)).mean()
    assert model.distortion_ == pytest.approx(expected, abs=0.01)
    assert_parity(ref.neighbor_fit, X, ref.NeighborOptions(2, 10, max_iter=20))


@pytest.mark.slow
@pytest.mark.native
def test_both_backends_agree_over_several_tasks_with_approximate_neighbours():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(2300, 4)) @ rng.normal(size=(4, 12))
    options = ref.NeighborOptions(max_iter=11, neighbors="approximate")
    assert assert_parity(ref.neighbor_fit, rows, options).start.neighbor_recall


def test_a_callback_sees_the_steps_and_can_stop(backend):
    steps = []

    def watch(iteration, step):
        steps.append(step)
        return iteration == 4

    first = NeighborEmbedding(callback=watch, backend=backend).fit(X)
    assert first.n_iter_ == len(steps) == 5
    assert min(steps) > 0


@pytest.mark.parametrize(
    "options",
    [
        {"n_neighbors": 0},
        {"n_components": 0},
        {"max_iter": 0},
        {"repulsion": 0},
        {"repulsion": 1e300},
        {"init": "pca"},
        {"init": X},
        {"init": np.zeros((0, 2))},
        {"init": np.full((150, 2), np.nan)},
    ],
    ids=lambda options: next(iter(options)),
)
def test_bad_options_are_named(backend, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        NeighborEmbedding(backend=backend, **options).fit(X)
