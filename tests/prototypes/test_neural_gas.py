import numpy as np
import pytest
from pyriemann.clustering import Kmeans
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import uncrease_ref as ref
from helpers import MANIFOLDS, assert_same_bytes, k_means_distances, planted_clusters
from uncrease import NeuralGas, RiemannianNeuralGas
from uncrease.manifolds import SO, SPD, HyperbolicPoincare

ALGORITHMS = ["online", "batch"]


def weights(X, W, width):
    return np.exp(-cdist(X, W).argsort().argsort() / width)


@pytest.mark.slow
def test_on_iris(backend, iris):
    gas = NeuralGas(
        n_prototypes=10,
        max_iter=100,
        lr_init=0.5,
        lr_final=0.01,
        lambda_init=5.0,
        lambda_final=0.01,
        random_seed=42,
        backend=backend,
    ).fit(iris)
    distances = cdist(iris, gas.prototypes_)
    np.testing.assert_allclose(gas.transform(iris), distances)
    assert (gas.labels_ == distances.argmin(1)).all()
    assert gas.quantization_error(iris) == pytest.approx(distances.min(1).mean())
    assert gas.loss_ == pytest.approx((distances.min(1) ** 2).mean())
    assert gas.loss_ < 1.05 * (k_means_distances(iris, 10) ** 2).mean() < gas.loss_history_[0]
    assert (gas.edges_ == np.unique(np.sort(distances.argsort()[:, :2]), axis=0)).all()
    assert (gas.n_iter_, gas.score(iris)) == (100, -gas.quantization_error(iris))


def test_online_steps_by_hand(backend):
    X, W = np.split(np.random.default_rng(0).normal(size=(11, 3)), [7])
    schedule = {"lr_init": 0.4, "lr_final": 0.1, "lambda_init": 2, "lambda_final": 0.5}
    gas = NeuralGas(4, init=W, max_iter=2, random_seed=5, backend=backend, **schedule).fit(X)
    rows = np.concatenate([ref.random_sample(5, 1 + epoch, 7, 7) for epoch in range(2)])
    for x, rate, width in zip(
        X[rows], np.geomspace(0.4, 0.1, 14), np.geomspace(2, 0.5, 14), strict=True
    ):
        W = W + rate * weights([x], W, width).T * (x - W)
    np.testing.assert_allclose(gas.prototypes_, W, atol=1e-13)
    assert gas.loss_ == pytest.approx((weights(X, W, 0.5) * cdist(X, W) ** 2).sum(1).mean())


@pytest.mark.parametrize("rate", [None, 0.3])
def test_batch_steps_by_hand(backend, rate):
    X, W = np.split(np.random.default_rng(0).normal(size=(304, 3)), [300])
    options = {"algorithm": "batch", "lr_init": rate, "lambda_final": 0.5, "max_iter": 3}
    gas = NeuralGas(4, init=W, backend=backend, **options).fit(X)
    for width in (2, 1, 0.5):
        h = weights(X, W, width)
        W = W + (rate or 1) * (h.T @ X / h.sum(0)[:, None] - W)
    np.testing.assert_allclose(gas.prototypes_, W, atol=1e-13)


def test_the_schedule_counts_past_32_bits(core):
    assert core.schedule_value(16, 1, 3 * 10**9, 4 * 10**9) == pytest.approx(2, rel=1e-15)
    assert [core.schedule_value(0.5, 0.01, step, 9) for step in (0, 9)] == [0.5, 0.01]


@pytest.mark.slow
@pytest.mark.native
def test_it_is_as_good_as_k_means_on_digits(digits):
    best = KMeans(50, n_init=10, random_state=0).fit(digits).inertia_ / len(digits)
    assert (NeuralGas(50).fit(digits).transform(digits).min(1) ** 2).mean() < 1.01 * best


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_two_far_blobs_use_every_prototype(backend, algorithm):
    X = np.random.default_rng(0).normal(size=(200, 2)) + np.repeat([[0], [1000]], 100, 0)
    gas = NeuralGas(16, algorithm=algorithm, backend=backend).fit(X)
    assert len(set(gas.labels_)) == 16


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_prototype_without_weight_keeps_its_place(backend, algorithm):
    options = {"algorithm": algorithm, "lambda_init": 0.01, "backend": backend, "max_iter": 5}
    gas = NeuralGas(2, init=[[0], [99]], relocate=False, **options)
    assert gas.fit([[0], [1]]).prototypes_[1] == 99
    assert sorted(gas.set_params(relocate=True).fit([[0], [1]]).prototypes_.ravel()) == [0, 1]
    assert np.isfinite(NeuralGas(16, **options).fit(np.eye(3)).prototypes_).all()


def test_partial_fit_continues_at_the_final_rate(backend):
    gas = NeuralGas(2, lr_final=0.25, max_iter=3, backend=backend).partial_fit([[0], [10]])
    assert_same_bytes(
        gas.prototypes_, NeuralGas(2, lr_final=0.25, max_iter=3).fit([[0], [10]]).prototypes_
    )
    low, high = np.sort(gas.prototypes_.ravel())
    gas.partial_fit([[14]])
    np.testing.assert_allclose(np.sort(gas.prototypes_.ravel()), [low, high + (14 - high) / 4])
    assert gas.n_iter_ == 4


def test_batch_partial_fit_remembers_earlier_rows(backend):
    gas = NeuralGas(1, algorithm="batch", backend=backend).partial_fit([[0], [1], [2]])
    assert gas.partial_fit([[9]]).prototypes_[0, 0] == pytest.approx(3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_prototypes": 0}, "n_prototypes=0 must be at least 1"),
        ({"lr_init": 1.5}, "lr_init=1.5 must be above 0 and at most 1"),
        ({"lambda_final": 0}, "lambda_final=0 must be finite and above 0"),
        ({"lambda_init": np.nan}, "lambda_init=nan must be finite"),
        ({"algorithm": "fast"}, "algorithm='fast' must be one of"),
        ({"init": np.eye(4)}, "init has 4 rows, but n_prototypes=8"),
        ({"init": np.ones((8, 2))}, "init has 2 columns, but 4 are expected"),
        ({"init": np.zeros((0, 4))}, "init has shape"),
        ({"max_iter": 0}, "max_iter=0 must be at least 1"),
        ({"random_seed": -1}, "random_seed=-1 must be at least 0"),
        ({"callback": 3}, "callback=3 must be callable"),
    ],
)
def test_bad_parameters_raise_a_clear_error(backend, iris, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        NeuralGas(**options, backend=backend).fit(iris)


@pytest.mark.slow
def test_rotations_as_matrices_or_rows(backend):
    X = SO(3).random_points(30, 0)
    options = {"max_iter": 50, "lr_init": 0.3, "lr_final": 0.01, "lambda_final": 0.01}
    gas, flat = (
        RiemannianNeuralGas(manifold=SO(3), n_prototypes=5, backend=backend, **options).fit(Z)
        for Z in (X, X.reshape(30, 9))
    )
    assert gas.prototypes_.shape == (5, 3, 3)
    assert_same_bytes(gas.prototypes_, flat.prototypes_)
    assert_same_bytes(gas.predict(X.reshape(30, 9)), flat.labels_)
    relative = np.einsum("kji,njl->nkil", gas.prototypes_, X).reshape(-1, 3, 3)
    np.testing.assert_allclose(gas.transform(X).ravel(), Rotation.from_matrix(relative).magnitude())


@pytest.mark.parametrize("manifold", MANIFOLDS, ids=str)
def test_a_riemannian_step_follows_the_geodesic(backend, manifold):
    x, *W = manifold.random_points(4, 0)
    gas = RiemannianNeuralGas(manifold, 3, init=W, lr_init=0.4, max_iter=1, backend=backend).fit(
        [x]
    )
    before = manifold.distance(W, x)
    shares = 0.4 * np.exp(-before.argsort().argsort() / 1.5)
    np.testing.assert_allclose(manifold.distance(W, gas.prototypes_), shares * before)
    np.testing.assert_allclose(manifold.distance(gas.prototypes_, x), (1 - shares) * before)


@pytest.mark.native
@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("manifold", MANIFOLDS, ids=str)
def test_planted_clusters_are_recovered(manifold, algorithm):
    X, labels = planted_clusters(manifold, 4, 30)
    gas = RiemannianNeuralGas(manifold, 4, algorithm=algorithm, max_iter=30).fit(X)
    assert adjusted_rand_score(labels, gas.labels_) == 1
    assert gas.quantization_error(X) < 0.1  # the radius of a planted cluster


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_it_is_as_good_as_pyriemanns_k_means(algorithm):
    X = planted_clusters(SPD(4), 6, 40, spread=1.5)[0]
    theirs = (Kmeans(6, n_init=3, random_state=0).fit(X).transform(X).min(1) ** 2).mean()
    assert RiemannianNeuralGas(SPD(4), 6, algorithm=algorithm).fit(X).loss_ < 1.02 * theirs


def test_batch_steps_do_not_overshoot_in_curved_space(backend):
    turns = 2 * np.pi * np.arange(7) / 7
    X = 0.999 * np.column_stack([np.cos(turns), np.sin(turns)])
    gas = RiemannianNeuralGas(HyperbolicPoincare(2), 1, algorithm="batch", backend=backend).fit(X)
    assert np.abs(gas.prototypes_).max() < 1e-9


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("manifold", MANIFOLDS, ids=str)
def test_a_hundred_thousand_updates_stay_on_the_manifold(manifold):
    gas = RiemannianNeuralGas(manifold, 1, lr_final=0.3).fit(manifold.random_points(1000, 0))
    assert manifold.belongs(gas.prototypes_).all()
    assert np.abs(manifold.project(gas.prototypes_) - gas.prototypes_).max() < 1e-14
