"""The relocation of prototypes, after a fit and in a stream."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

import known_groups
from helpers import k_means_distances
from uncrease import GrowingNeuralGas, NeuralGas

ALGORITHMS = pytest.mark.parametrize("algorithm", ["online", "batch"])


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("count", known_groups.COUNTS)
@pytest.mark.parametrize("table", known_groups.TABLES)
def test_the_gas_is_as_good_as_restarted_k_means(table, count):
    X = known_groups.TABLES[table]()
    best = KMeans(count, n_init=10, random_state=0).fit(X).inertia_ / len(X)
    for algorithm in ("online", "batch"):
        gas = NeuralGas(count, algorithm=algorithm).fit(X)
        assert known_groups.squared_error(X, gas.prototypes_) <= 1.01 * best


@pytest.mark.native
@ALGORITHMS
@pytest.mark.parametrize("small", [20, 100])
@pytest.mark.parametrize("seed", range(4))
def test_no_small_cluster_is_missed(algorithm, small, seed):
    X, y = known_groups.blobs(
        seed, [2000] + [small] * 7, 100 * np.transpose(np.divmod(range(8), 3))
    )
    gas = NeuralGas(8, algorithm=algorithm, random_seed=seed).fit(X)
    assert known_groups.rand_index(y, gas.labels_) == 1
    true_means = [X[y == c].mean(0) for c in range(8)]
    assert gas.loss_ < 1.05 * known_groups.squared_error(X, true_means)


@pytest.mark.native
@ALGORITHMS
@pytest.mark.parametrize(("seed", "n"), [(0, 200), (1, 1000), (2, 3000)])
def test_a_refit_does_not_harm_a_gas(algorithm, seed, n):
    X, _ = known_groups.blobs(seed, n, [(0, 0), (100, 0)])
    first = NeuralGas(16, algorithm=algorithm).fit(X)
    again = NeuralGas(16, algorithm=algorithm, init=first.prototypes_).fit(X)
    assert len(set(again.labels_)) == 16
    assert again.loss_ <= first.loss_


@pytest.mark.slow
@ALGORITHMS
@pytest.mark.filterwarnings("ignore:The first chunk")
@pytest.mark.parametrize("size", [1, 3])
def test_a_stream_of_tiny_chunks_uses_every_prototype(backend, iris, algorithm, size):
    gas = NeuralGas(10, algorithm=algorithm, max_iter=5, backend=backend)
    for chunk in np.split(iris, len(iris) // size):
        gas.partial_fit(chunk)
    assert len(set(gas.predict(iris))) == 10
    # One pass over sorted rows must beat KMeans on all of them with half as many centres.
    assert gas.quantization_error(iris) < k_means_distances(iris, 5).mean()


@pytest.mark.slow
@pytest.mark.native
def test_of_a_drifting_stream_the_gas_covers_all_and_the_growing_gas_the_end():
    chunks = np.random.default_rng(0).normal(size=(60, 1000, 2)) + np.arange(60)[:, None, None]
    gas, growing = NeuralGas(64), GrowingNeuralGas(64)
    for chunk in chunks:
        gas.partial_fit(chunk)
        growing.partial_fit(chunk)
    radius = np.sqrt(np.pi / 2)  # the mean distance of a row from the centre of its chunk
    assert max(gas.quantization_error(chunk) for chunk in chunks) < 2 * radius
    assert len(set(growing.labels_)) > len(growing.prototypes_) / 2
