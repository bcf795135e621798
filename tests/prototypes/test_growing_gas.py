import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import uncrease_ref as ref
from helpers import assert_same_bytes, flat_torus, k_means_distances
from uncrease import GrowingNeuralGas


@pytest.mark.slow
def test_on_iris(backend, iris):
    gas = GrowingNeuralGas(
        max_nodes=30,
        max_iter=100,
        lr_winner=0.1,
        lr_neighbor=0.01,
        max_age=50,
        insert_interval=100,
        error_decay=0.995,
        random_seed=42,
        backend=backend,
    ).fit(iris)
    assert gas.prototypes_.shape == (30, 4)
    assert gas.quantization_error(iris) < 1.2 * k_means_distances(iris, 30).mean()
    graph = coo_matrix((np.ones(len(gas.edges_)), gas.edges_.T), (30, 30))
    count, components = connected_components(graph, directed=False)
    assert (gas.n_clusters_, gas.node_clusters_.tolist()) == (count, components.tolist())


def test_one_step(backend):
    options = {"lr_winner": 0.5, "lr_neighbor": 0.25, "max_iter": 1, "backend": backend}
    assert GrowingNeuralGas(init=[[0], [4]], **options).fit([[1]]).prototypes_.tolist() == [
        [0.5],
        [3.25],
    ]


def test_fritzkes_steps_with_an_age_matrix(backend):
    X = np.random.default_rng(0).normal(size=(400, 2))
    options = {"max_age": 3, "insert_interval": 10, "error_decay": 0.9, "lr_winner": 0.3}
    gas = GrowingNeuralGas(25, init=X[:2], max_iter=1, backend=backend, **options).fit(X)

    W, errors, ages = X[:2].copy(), np.zeros(2), np.array([[np.nan, 0], [0, np.nan]])
    removed = 0
    for step, x in enumerate(X[ref.random_sample(42, 1, 400, 400)], 1):
        squares = ((W - x) ** 2).sum(1)
        s, t = squares.argsort()[:2]
        ages[s] = ages[:, s] = ages[s] + 1
        errors[s] += squares[s]
        W += np.where(np.arange(len(W)) == s, 0.3, 0.01 * (ages[s] >= 0))[:, None] * (x - W)
        ages[s, t] = ages[t, s] = 0
        ages[ages > 3] = np.nan
        kept = (ages >= 0).any(1)
        W, errors, ages, removed = (
            W[kept],
            errors[kept],
            ages[kept][:, kept],
            removed + (~kept).sum(),
        )
        if step % 10 == 0 and len(W) < 25:
            q = errors.argmax()
            f = np.where(ages[q] >= 0, errors, -1).argmax()
            errors[[q, f]] /= 2
            W, errors = np.vstack([W, (W[q] + W[f]) / 2]), np.append(errors, errors[q])
            ages = np.pad(ages, (0, 1), constant_values=np.nan)
            ages[[q, f], [f, q]] = np.nan
            ages[-1, [q, f]] = ages[[q, f], -1] = 0
        errors *= 0.9
    assert removed > 0
    np.testing.assert_allclose(gas.prototypes_, W, atol=1e-13)
    assert gas.edges_.tolist() == np.argwhere(np.triu(ages >= 0)).tolist()


@pytest.mark.native
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n", [150, 1000])
def test_three_blobs_and_one_ring(seed, n):
    X, labels = make_blobs(n, centers=[[0, 0], [15, 0], [0, 15]], random_state=seed)
    gas = GrowingNeuralGas(random_seed=seed).fit(X)
    assert gas.n_clusters_ == 3
    assert adjusted_rand_score(labels, gas.node_clusters_[gas.labels_]) == 1
    ring = flat_torus(n, 1)[0] + np.random.default_rng(seed).normal(0, 0.05, (n, 2))
    assert GrowingNeuralGas(random_seed=seed).fit(ring).n_clusters_ == 1


@pytest.mark.slow
def test_nodes_are_removed_when_the_data_moves_away(backend):
    X = np.random.default_rng(0).normal(size=(500, 2))
    gas = GrowingNeuralGas(20, max_iter=5, backend=backend).fit(X)
    assert len(gas.prototypes_) == 20
    for _ in range(10):
        gas.partial_fit(X + 100)
    assert gas.prototypes_.min() > 90
    assert len(gas.prototypes_) == 20


def test_partial_fit_is_one_more_epoch(backend, iris):
    whole, parts = (
        GrowingNeuralGas(insert_interval=20, max_iter=n, backend=backend) for n in (3, 2)
    )
    whole.fit(iris)
    parts.partial_fit(iris).partial_fit(iris)
    assert_same_bytes((whole.prototypes_, whole.edges_), (parts.prototypes_, parts.edges_))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_nodes": 1}, "max_nodes=1 must be at least 2"),
        ({"lr_neighbor": -0.1}, "lr_neighbor=-0.1 must be"),
        ({"insert_interval": 0}, "insert_interval=0 must be at least 1"),
        ({"error_decay": 2}, "error_decay=2 must be"),
        ({"init": np.ones((1, 4))}, r"len\(init\)=1 must be at least 2"),
    ],
)
def test_bad_parameters_raise_a_clear_error(backend, iris, options, message):
    with pytest.raises(ValueError, match=message):
        GrowingNeuralGas(**options, backend=backend).fit(iris)
