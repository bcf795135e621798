"""Default fits of wide rows, which train on the leading axes and on rounded rows."""

import dask.array as da
import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits

import uncrease_ref as ref
from helpers import assert_parity, assert_same_bytes, swiss_roll
from uncrease import GrowingNeuralGas, HeskesSOM, KohonenSOM, NeuralGas

pytestmark = [pytest.mark.slow, pytest.mark.native]


def topics(n=6500, cols=130):
    """Return overlapping groups whose spectrum falls slowly, as that of embeddings does."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, cols))[rng.integers(60, size=n)] + 1.5 * rng.normal(size=(n, cols))
    return (X / np.arange(1, cols + 1) ** 0.3).astype(np.float32)


def wide_rows(kind, n=6500):
    rng, X = np.random.default_rng(1), topics(n)
    if kind == "digits":
        return rng.choice(load_digits().data, (n, 3)).reshape(n, -1)  # three side by side
    if kind == "a flat spectrum":
        return rng.normal(size=X.shape)
    if kind == "a low rank":
        return (swiss_roll(n)[0] @ rng.normal(size=(3, 130))).astype(np.float32)
    if kind == "distant groups":
        return X + 1000 * rng.normal(size=(5, 130))[rng.integers(5, size=n)]
    X[:, 7] *= {"topics": 1, "a large column": 100, "a huge column": 10_000}[kind]
    return X


KINDS = [
    "topics", "a flat spectrum", "a low rank", "distant groups", "a large column", "a huge column"
]  # fmt: skip


@pytest.mark.parametrize("count", [10, 64])
@pytest.mark.parametrize("kind", ["digits", *KINDS])
def test_the_gas_has_the_error_of_k_means(kind, count):
    X = wide_rows(kind)
    peer = KMeans(count, random_state=0).fit(X.astype(float)).inertia_ / len(X)
    assert NeuralGas(count).fit(X).loss_ < 1.02 * peer


def test_rare_groups_outside_the_leading_axes_get_prototypes():
    X, centres = topics(20_000, 200), 15 * np.eye(200)[-4:]
    X[:32] = centres.repeat(8, 0) + 0.1 * X[:32]
    assert cdist(centres, NeuralGas(128).fit(X).prototypes_).min(1).max() < 1


@pytest.mark.parametrize("kind", ["digits", "topics", "a low rank", "a large column"])
@pytest.mark.parametrize("model", [KohonenSOM, HeskesSOM, GrowingNeuralGas])
def test_the_error_is_that_of_epochs_on_all_columns(model, kind):
    X = wide_rows(kind)
    short, long = (model(max_iter=epochs).fit(X).quantization_error(X) for epochs in (None, 50))
    assert short < 1.03 * long


def test_a_map_follows_a_fold_in_many_columns():
    X = wide_rows("a low rank")
    assert KohonenSOM().fit(X).topographic_error(X) < 0.02


@pytest.mark.parametrize("kind", KINDS)
def test_the_backends_agree(kind):
    X = wide_rows(kind, 2100)
    assert_parity(ref.neural_gas_fit, X, ref.GasOptions(12, algorithm="batch"))
    assert_parity(ref.map_fit, X, ref.MapOptions(kind == "topics", 3, 4, init="pca"))


def test_the_backends_agree_on_samples_weights_and_the_cosine_metric():
    X, cosine = ref.Weighted(topics(), np.arange(6500) % 11 // 3 / 2), ref.Space("cosine")
    assert_parity(ref.neural_gas_fit, X, ref.GasOptions(5, space=cosine))
    assert_parity(ref.map_fit, X, ref.MapOptions(True, 2, 3, init="pca", space=cosine))


@pytest.mark.parametrize("stop", [None, 1])
def test_the_backends_agree_on_few_rows_and_early_stops(stop):
    X, training = topics(100), ref.Training(callback=lambda epoch, loss: epoch == stop)
    assert_parity(ref.neural_gas_fit, X, ref.GasOptions(4, training=training))
    assert_parity(ref.growing_gas_fit, X, ref.GrowingOptions(10, training=training))


@pytest.mark.parametrize("model", [NeuralGas, KohonenSOM, GrowingNeuralGas])
def test_equal_rows_give_that_row(model):
    X = np.tile(topics(1), (2500, 1))
    np.testing.assert_allclose(model().fit(X).prototypes_[0], X[0], rtol=1e-12)


@pytest.mark.parametrize(
    "model", [NeuralGas(20, algorithm="batch"), KohonenSOM(5, 5), HeskesSOM(4, 4)], ids=repr
)
@pytest.mark.parametrize("kind", ["topics", "a huge column"])
def test_dask_and_sparse_rows_give_the_same_bits(model, kind):
    X = wide_rows(kind, 9000)
    expected = model.fit(X).prototypes_
    assert_same_bytes(model.fit(da.from_array(X, (2500, -1))).prototypes_, expected)
    assert_same_bytes(model.fit(csr_matrix(X)).prototypes_, expected)
