"""The schedules that max_iter=None chooses: samples first, momentum, and few full passes."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_image, make_swiss_roll

import known_groups
import uncrease_ref as ref
from helpers import assert_parity, assert_same_bytes
from uncrease import GrowingNeuralGas, HeskesSOM, KohonenSOM, NeuralGas

pytestmark = [pytest.mark.slow, pytest.mark.native]


@pytest.fixture(scope="module")
def pixels():
    return load_sample_image("flower.jpg").reshape(-1, 3)[::7] * 1.0


def mixed_rows(n=7300):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 3)) + 5 * rng.integers(0, 3, (n, 3))
    X[::901] *= 300
    return X


def forms_of(X):
    incomplete = X.copy()
    incomplete[::5, 1] = np.nan
    return {
        "plain": (X, ref.Space()),
        "weighted": (ref.Weighted(X, 1 + np.arange(len(X)) % 3 / 4), ref.Space()),
        "missing": (incomplete, ref.Space(ignore_missing=True)),
        "cosine": (X, ref.Space("cosine")),
        "sphere": (X / np.linalg.norm(X, axis=1, keepdims=True), ref.Space("sphere", 3)),
    }


@pytest.mark.parametrize("form", ["plain", "weighted", "missing", "cosine", "sphere"])
def test_the_backends_agree_on_batch_fits(form):
    X, space = forms_of(mixed_rows())[form]
    som = ref.MapOptions(form in ("weighted", "missing"), 2, 3, init="random", space=space)
    assert len(assert_parity(ref.map_fit, X, som).loss_history) < 40
    gas = ref.GasOptions(4, algorithm="batch", space=space)
    assert len(assert_parity(ref.neural_gas_fit, X, gas).loss_history) < 40


def test_the_backends_agree_on_nested_samples_and_online_steps():
    X = mixed_rows()
    assert_parity(ref.map_fit, X, ref.MapOptions(False, 10, 10, init="pca"))
    assert_parity(ref.neural_gas_fit, X, ref.GasOptions(3))
    assert_parity(
        ref.map_fit, X[:6100], ref.MapOptions(False, 1, 2, algorithm="online", init="pca")
    )


def test_sparse_rows_give_the_bits_of_dense_ones():
    X = mixed_rows() * (np.random.default_rng(1).random((7300, 3)) < 0.7)
    X[::9, 0] = np.nan
    dense, sparse = (KohonenSOM(4, 5, missing="ignore").fit(own) for own in (X, csr_matrix(X)))
    assert_same_bytes(sparse.prototypes_, dense.prototypes_)


@pytest.mark.parametrize("model", [KohonenSOM, HeskesSOM, NeuralGas, GrowingNeuralGas])
def test_small_data_gets_a_hundred_epochs(model):
    X = mixed_rows(2000)
    assert_same_bytes(model().fit(X).loss_history_, model(max_iter=100).fit(X).loss_history_)
    assert model(max_iter=7).fit(mixed_rows()).n_iter_ == 7


@pytest.mark.parametrize("model", [KohonenSOM, HeskesSOM])
def test_a_map_is_nearly_as_good_as_after_a_hundred_epochs(model, pixels):
    short, long = (model(15, 15, max_iter=epochs).fit(pixels) for epochs in (None, 100))
    assert short.quantization_error(pixels) < 1.02 * long.quantization_error(pixels)
    assert short.topographic_error(pixels) < long.topographic_error(pixels) + 0.03


def test_a_large_map_follows_a_roll():
    X = make_swiss_roll(30_000, noise=0.2, random_state=1)[0]
    assert KohonenSOM().fit(X).topographic_error(X) < 0.01


def test_momentum_carries_no_prototype_out_of_the_data():
    X = np.random.default_rng(0).lognormal(0, 2, (9000, 3)) * (np.arange(9000) % 2)[:, None]
    prototypes = KohonenSOM().fit(X).prototypes_
    assert (prototypes >= -1e-9).all()
    assert (prototypes <= X.max(0) * (1 + 1e-9)).all()


@pytest.mark.parametrize(("sigma_init", "falling"), [(None, 10), (0.5, 34)])
def test_the_energy_never_rises_under_heskess_rule(pixels, sigma_init, falling):
    history = HeskesSOM(8, 8, sigma_init=sigma_init).fit(pixels).loss_history_
    assert len(history) == 34
    assert (np.diff(history[-falling:]) <= 0).all()


@pytest.mark.parametrize("algorithm", ["online", "batch"])
@pytest.mark.parametrize("count", [10, 200])
def test_the_gas_is_as_good_as_k_means(pixels, algorithm, count):
    k_means = KMeans(count, random_state=0).fit(pixels).inertia_ / len(pixels)
    gas = NeuralGas(count, algorithm=algorithm).fit(pixels)
    assert known_groups.squared_error(pixels, gas.prototypes_) < 1.005 * k_means


@pytest.mark.parametrize("algorithm", ["online", "batch"])
@pytest.mark.parametrize("seed", range(3))
def test_clusters_too_small_for_the_sample_are_covered(algorithm, seed):
    centres = 300 * np.transpose(np.divmod(range(8), 3))
    X, y = known_groups.blobs(seed, [100_000] + [12] * 7, centres)
    gas = NeuralGas(8, algorithm=algorithm, random_seed=seed).fit(X)
    assert known_groups.rand_index(y, gas.labels_) == 1


def test_a_few_heavy_rows_are_not_left_out_of_the_samples():
    rng = np.random.default_rng(0)
    X, weights = rng.random((40_000, 2)), np.where(np.arange(40_000) % 100, 1e-6, 1)
    short, long = (KohonenSOM(8, 8, max_iter=e).fit(X, sample_weight=weights) for e in (None, 100))
    assert short.quantization_error(X, weights) < 1.02 * long.quantization_error(X, weights)


def test_a_growing_gas_has_time_to_grow():
    X = np.random.default_rng(0).random((20_000, 2))
    gas = GrowingNeuralGas(max_nodes=40, insert_interval=20_000).fit(X)
    assert len(gas.prototypes_) == 40
    assert GrowingNeuralGas().fit(X).n_iter_ < 40
