"""Relocation, and the clusters and labels of prototypes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_moons

import groups
from helpers import MANIFOLDS, assert_same_bytes, planted_clusters, small_models
from uncrease import GrowingNeuralGas, KohonenSOM, NeuralGas

ALGORITHMS = pytest.mark.parametrize("algorithm", ["online", "batch"])
UNSUPERVISED = [name for name, (model, *_) in small_models().items() if hasattr(model, "impute")]


@pytest.mark.native
@pytest.mark.parametrize("count", groups.COUNTS)
@pytest.mark.parametrize("table", groups.TABLES)
def test_the_gas_is_as_good_as_restarted_k_means(table, count):
    X = groups.TABLES[table]()
    best = KMeans(count, n_init=10, random_state=0).fit(X).inertia_ / len(X)
    for algorithm in ("online", "batch"):
        gas = NeuralGas(count, algorithm=algorithm).fit(X)
        assert groups.squared_error(X, gas.prototypes_) <= 1.01 * best


@pytest.mark.native
@ALGORITHMS
@pytest.mark.parametrize("small", [20, 100])
@pytest.mark.parametrize("seed", range(4))
def test_no_small_cluster_is_missed(algorithm, small, seed):
    X, y = groups.blobs(seed, [2000] + [small] * 7, 100 * np.transpose(np.divmod(range(8), 3)))
    gas = NeuralGas(8, algorithm=algorithm, random_seed=seed).fit(X)
    assert groups.rand_index(y, gas.labels_) == 1
    assert gas.loss_ < 2.1
    assert gas.n_iter_ == gas.max_iter


@pytest.mark.native
@ALGORITHMS
@pytest.mark.parametrize(("seed", "n"), [(0, 200), (1, 1000), (2, 3000)])
def test_a_refit_does_not_harm_a_gas(algorithm, seed, n):
    X, _ = groups.blobs(seed, n, [(0, 0), (100, 0)])
    first = NeuralGas(16, algorithm=algorithm).fit(X)
    again = NeuralGas(16, algorithm=algorithm, init=first.prototypes_).fit(X)
    assert len(set(again.labels_)) == 16
    assert again.loss_ <= first.loss_


@ALGORITHMS
@pytest.mark.filterwarnings("ignore:The first chunk")
@pytest.mark.parametrize("size", [1, 3])
def test_a_stream_of_tiny_chunks_uses_every_prototype(backend, iris, algorithm, size):
    gas = NeuralGas(10, algorithm=algorithm, max_iter=5, backend=backend)
    for chunk in np.split(iris, len(iris) // size):
        gas.partial_fit(chunk)
    assert len(set(gas.predict(iris))) == 10
    assert gas.quantization_error(iris) < 0.55


@pytest.mark.native
def test_of_a_drifting_stream_the_gas_covers_all_and_the_growing_gas_the_end():
    chunks = np.random.default_rng(0).normal(size=(60, 1000, 2)) + np.arange(60)[:, None, None]
    gas, growing = NeuralGas(64), GrowingNeuralGas(64)
    for chunk in chunks:
        gas.partial_fit(chunk)
        growing.partial_fit(chunk)
    assert max(gas.quantization_error(chunk) for chunk in chunks) < 2.5
    assert len(set(growing.labels_)) > len(growing.prototypes_) / 2


@pytest.mark.native
@pytest.mark.parametrize("seed", range(300, 303))
@pytest.mark.parametrize("shape", groups.SHAPES)
def test_the_growing_gas_finds_the_clusters(shape, seed):
    X, y = groups.SHAPES[shape](seed)
    gas = GrowingNeuralGas(random_seed=seed).fit(X)
    assert groups.rand_index(y, gas.node_clusters_[gas.labels_]) >= 0.9
    assert_same_bytes(gas.node_clusters_, gas.cluster_prototypes(X))
    assert gas.n_clusters_ == len(set(gas.node_clusters_))


@pytest.mark.parametrize("n_clusters", [None, 2])
def test_clusters_may_be_bent(backend, n_clusters):
    X, y = make_moons(600, noise=0.05, random_state=0)
    gas = NeuralGas(30, algorithm="batch", max_iter=9, backend=backend).fit(X)
    assert groups.rand_index(y, gas.cluster_prototypes(X, n_clusters)[gas.labels_]) == 1


@pytest.mark.native
@pytest.mark.parametrize("manifold", MANIFOLDS, ids=repr)
def test_clusters_on_a_manifold(manifold):
    X, y = planted_clusters(manifold, 3, 60)
    gas = GrowingNeuralGas(20, metric=manifold, max_iter=15).fit(X)
    assert groups.rand_index(y, gas.node_clusters_[gas.labels_]) == 1
    assert groups.rand_index(y, gas.cluster_prototypes(X, 3)[gas.labels_]) == 1


@pytest.mark.native
def test_a_map_labels_and_groups_unseen_digits():
    X, y = load_digits(return_X_y=True)
    som = KohonenSOM(14, 14).fit(X[::2])
    units = som.predict(X[1::2])
    assert (som.label_prototypes(X[::2], y[::2])[units] == y[1::2]).mean() >= 0.94
    assert groups.rand_index(y[1::2], som.cluster_prototypes(X[::2], 10)[units]) >= 0.65


@pytest.mark.parametrize("name", UNSUPERVISED)
def test_every_model_gives_any_number_of_clusters(backend, name):
    model, X, _ = small_models(backend)[name]
    count = len(model.fit(X).prototypes_)
    for wanted in range(1, count + 1):
        clusters = model.cluster_prototypes(X, wanted)
        assert len(clusters) == count
        assert list(dict.fromkeys(clusters)) == list(range(wanted))
    for wanted in (0, count + 1):
        with pytest.raises(ValueError, match="n_clusters"):
            model.cluster_prototypes(X, wanted)


def test_labels_by_hand(backend, iris):
    som = KohonenSOM(6, 9, max_iter=5, backend=backend).fit(iris)
    y = np.random.default_rng(0).choice(np.array(["a", "b", "c", None]), len(iris))
    votes = np.transpose([np.bincount(som.labels_[y == name], minlength=54) for name in "abc"])
    used = np.flatnonzero(votes.any(1))
    assert len(used) < 54
    speakers = used[cdist(som.prototypes_, som.prototypes_[used]).argmin(1)]
    assert som.label_prototypes(iris, y).tolist() == ["abc"[i] for i in votes[speakers].argmax(1)]


@pytest.mark.parametrize(
    ("y", "message"),
    [([1, 2], "one label for each"), ([None] * 150, "no label"), (["a", 1] * 75, "mixes")],
)
def test_bad_labels_are_named(iris, y, message):
    with pytest.raises(ValueError, match=message):
        NeuralGas(3, max_iter=2).fit(iris).label_prototypes(iris, y)
