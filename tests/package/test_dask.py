"""Fits and predictions on Dask arrays are bit-identical to those in memory."""

import copy
import os
import pickle
import signal
from contextlib import contextmanager, nullcontext

import dask
import dask.array as da
import numpy as np
import pytest
import zarr
from distributed import Client, LocalCluster
from sklearn import config_context
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import uncrease
from helpers import assert_same_bytes, ignore_shape_warnings, small_models
from uncrease import GrowingNeuralGas, HeskesSOM, KohonenSOM, NeuralGas
from uncrease._dask import kept
from uncrease.manifolds import SPD

pytestmark = pytest.mark.native
ignore_open_sockets = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
N = 21_000
RAGGED = ((5, 9000, 0, 4096, 7899), (1, 3))
MODELS = {
    "map": KohonenSOM(max_iter=2),
    "random map": KohonenSOM(4, 5, init="random", metric="manhattan", max_iter=3),
    "heskes": HeskesSOM(5, 4, max_iter=4),
    "default map": KohonenSOM(9, 10),
    "default heskes": HeskesSOM(3, 4),
    "default gas": NeuralGas(4, algorithm="batch"),
    "gas": NeuralGas(7, algorithm="batch", max_iter=3),
    "cosine gas": NeuralGas(5, algorithm="batch", metric="cosine", max_iter=3),
}


def rows(gaps=False):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, 4)) * [1, 2, 30, 0.1] + 9 * rng.integers(0, 3, (N, 1))
    X[::3001] *= 500
    # So that some shards have no missing values.
    X[9000:, 1:][rng.random((N - 9000, 3)) < 0.1 * gaps] = np.nan
    return X


def assert_same_model(lazy, eager):
    assert isinstance(lazy.labels_, da.Array)
    state = eager._saved_state()
    state.pop("_weights_", None)  # those of a Dask array stay on the workers
    for name, value in state.items():
        own = getattr(lazy, name)
        assert_same_bytes(own.compute() if name == "labels_" else own, value)


@pytest.fixture(autouse=True)
def in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


@contextmanager
def two_workers(processes):
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        dask.config.set(scheduler=None),
        LocalCluster(
            n_workers=2,
            processes=processes,
            protocol="tcp://",
            memory_limit="500MB" if processes else None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            **options,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def client():
    with two_workers(processes=True) as client:
        yield client


@pytest.mark.slow
@pytest.mark.parametrize("extras", [False, True])
@pytest.mark.parametrize("name", MODELS)
def test_ragged_chunks_match_the_in_memory_fit(name, extras):
    X, model, weights = rows(extras), clone(MODELS[name]), None
    if extras:
        model.set_params(scale="std", missing="ignore")
        weights = np.arange(N) % (4 if "default" in name else 7) / 3 * (np.arange(N) < 16_000)
    eager = clone(model).fit(X, sample_weight=weights)
    for chunks in (RAGGED, 1000, -1):
        lazy_weights = da.from_array(weights, 777) if extras and chunks == 1000 else weights
        assert_same_model(model.fit(da.from_array(X, chunks), sample_weight=lazy_weights), eager)
    assert model.score(da.from_array(X, RAGGED), None, weights) == eager.score(X, None, weights)


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [np.float32, np.float16, np.int16, np.int64, lambda X: X * 1e160, lambda X: X * 1e-160],
)
def test_other_types_and_magnitudes(backend, change):
    X, start = change(rows()[:9000]), change(rows()[1:5])
    for scale in (None, "std"):
        gas = NeuralGas(4, algorithm="batch", init=start, scale=scale, max_iter=2, backend=backend)
        assert_same_model(clone(gas).fit(da.from_array(X, 5000)), gas.fit(X))


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan"])
@pytest.mark.parametrize("name", ["gas", "map", "random map"])
def test_gaps_in_every_column_are_filled_as_in_memory(backend, name, metric):
    X = rows()[1:201] + 1
    X[np.arange(200), np.arange(200) % 4] = np.nan
    model = clone(MODELS[name]).set_params(metric=metric, missing="ignore", backend=backend)
    assert_same_model(clone(model).fit(da.from_array(X, 70)), model.fit(X))


def test_a_fill_value_near_the_largest_float_is_refused_unless_columns_are_scaled(backend):
    X, gas = rows()[:5000], clone(MODELS["gas"]).set_params(backend=backend)
    X[4100, 2] = 1e300
    with pytest.raises(ValueError, match=r"from row 4096: X holds 1e\+300 at row 4, column 2"):
        gas.fit(da.from_array(X, 4096))
    gas.set_params(scale="std")
    assert_same_model(clone(gas).fit(da.from_array(X, 4096)), gas.fit(X))


@pytest.mark.slow
def test_matrices_in_chunks_of_unknown_length():
    X, gas = SPD(2).random_points(5000, 0), uncrease.RiemannianNeuralGas(SPD(2), 3, max_iter=2)
    chunked = da.from_array(X, (700, 1, 2))
    gas.set_params(algorithm="batch")
    assert_same_model(clone(gas).fit(chunked[chunked[:, 0, 0] > 1]), gas.fit(X[X[:, 0, 0] > 1]))


@ignore_shape_warnings
@pytest.mark.parametrize("name", small_models())
def test_predictions_are_lazy_and_outlive_a_refit(name):
    model, X, y = small_models()[name]
    model.fit(X, y)
    names = ["predict", "transform", "score_samples", "predict_proba", "decision_function"]
    methods = [getattr(model, name) for name in names if hasattr(model, name)]
    chunked = da.from_array(X, ((7, 0, len(X) - 7), *[1] * (X.ndim - 1)))
    results = [(method(chunked), method(X)) for method in methods]
    model.fit(X[:15], None if y is None else y[:15])
    for lazy, eager in results:
        assert (lazy.shape, lazy.dtype) == (eager.shape, eager.dtype)
        assert lazy.compute().tolist() == eager.tolist()


def test_a_fitted_model_is_saved_and_described(tmp_path):
    X = rows()
    chunked, eager = da.from_array(X, 5000), KohonenSOM(3, 3, max_iter=2).fit(X)
    som = clone(eager).fit(chunked)
    som.save(tmp_path / "map.npz")
    assert_same_bytes(uncrease.load(tmp_path / "map.npz").labels_, eager.labels_)
    assert_same_bytes(clone(eager).fit_predict(chunked).compute(), eager.labels_)
    assert_same_bytes(som.hit_counts(chunked), eager.hit_counts(X))
    assert_same_bytes(som.bmu_map(chunked), eager.bmu_map(X))


@pytest.mark.parametrize("model", [NeuralGas(), KohonenSOM(algorithm="online"), GrowingNeuralGas()])
def test_an_online_model_says_what_to_use(model):
    with pytest.raises(TypeError, match=r"algorithm='batch'.*partial_fit"):
        model.fit(da.ones((10, 2)))


def test_a_dask_array_is_never_computed_implicitly():
    with pytest.raises(TypeError, match=r"X.compute\(\)"):
        uncrease.LandmarkIsomap().fit(da.ones((10, 2)))


def test_bad_rows_are_reported_and_leave_the_model_unchanged():
    X, som = rows(), KohonenSOM(2, 2, max_iter=1).fit(rows()[:50])
    before, X[9000, 2] = som.prototypes_, np.inf
    with pytest.raises(
        ValueError, match=r"counting from row 8192: .* infinity at row 808, column 2"
    ):
        som.fit(da.from_array(X, 5000))
    X[:, 2] = np.nan
    for scale in (None, "std"):
        with pytest.raises(ValueError, match="column 2 of X has no observed cell"):
            som.set_params(missing="ignore", scale=scale).fit(da.from_array(X, 5000))
        with pytest.raises(ValueError, match="no row whose weight"):
            som.fit(da.from_array(X, 5000), sample_weight=0)
    assert som.prototypes_ is before


@pytest.mark.slow
@ignore_open_sockets
def test_a_killed_worker_does_not_change_the_result(client):
    X, killed = rows(gaps=True), []

    def kill(epoch, loss):
        if epoch == 1:
            killed.append(min(client.run(os.getpid).values()))
            os.kill(killed[0], getattr(signal, "SIGKILL", signal.SIGTERM))

    som = HeskesSOM(5, 4, missing="ignore", max_iter=4)
    lazy = clone(som).set_params(callback=kill).fit(da.from_array(X, RAGGED).persist())
    assert killed
    assert_same_model(lazy, som.fit(X))


@pytest.mark.slow
@ignore_open_sockets
def test_a_store_larger_than_the_workers_memory(client, tmp_path):
    block = np.random.default_rng(0).integers(0, 4, (16_384, 64)).astype(float)
    shape = 140 * len(block), 64  # 1.2 GB, most of which the store leaves to its fill value
    store = zarr.open(
        tmp_path / "rows.zarr",
        mode="w",
        shape=shape,
        chunks=block.shape,
        dtype=float,
        fill_value=1.0,
    )
    store[: len(block)], store[-len(block) :] = block, block + 50
    workers = client.run(os.getpid)
    gas = NeuralGas(
        2,
        algorithm="batch",
        init=[[0] * 64, [40] * 64],
        lambda_init=0.01,
        relocate=False,
        max_iter=1,
    ).fit(da.from_zarr(store))
    np.testing.assert_allclose(gas.prototypes_, [(block.mean(0) + 138) / 139, block.mean(0) + 50])
    assert client.run(os.getpid) == workers


@pytest.mark.parametrize("persisted", [False, True])
def test_workers_cache_only_persisted_chunks_and_only_during_a_fit(persisted):
    X = da.random.default_rng(0).normal(size=(16_384, 3), chunks=(8192, 3))
    X, counts = X.persist() if persisted else X, []
    model = KohonenSOM(12, 12, max_iter=3, init="pca")
    model.set_params(callback=lambda *_: counts.append(len(kept._kept))).fit(X)
    assert counts[:2] == [2 * persisted] * 2
    assert not kept._kept
    assert_same_bytes(model.prototypes_, model.fit(X.compute()).prototypes_)


def test_the_quantization_error_of_huge_values_matches_that_in_memory():
    X = rows() * 1e150
    gas = NeuralGas(3, algorithm="batch", max_iter=2).fit(X)
    assert gas.quantization_error(da.from_array(X, 8192)) == gas.quantization_error(X)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.ones((9, 2, 2)), "^X must have two dimensions"),
        (np.ones((9, 2), complex), "^X must be .* real"),
    ],
)
def test_the_shape_and_the_type_are_checked_before_any_task(X, message):
    with pytest.raises(ValueError, match=message):
        KohonenSOM().fit(da.from_array(X))


@pytest.mark.slow
@ignore_open_sockets
@pytest.mark.parametrize("name", ["random map", "heskes", "gas"])
def test_a_model_outlives_its_cluster(name, tmp_path):
    X, path = rows(), tmp_path / "model.npz"
    with two_workers(processes=False):
        chunked = da.from_array(X, 8192).persist()
        model = clone(MODELS[name]).set_params(scale=abs(chunked).max(0)).fit(chunked)
        labels = model.labels_.compute()
    eager = clone(MODELS[name]).set_params(scale=abs(X).max(0)).fit(X)
    assert_same_bytes(labels, eager.labels_)
    model.save(path)
    uncrease.load(path).save(path)
    copies = [uncrease.load(path), pickle.loads(pickle.dumps(model)), copy.deepcopy(model)]
    for other in copies:
        with pytest.raises(AttributeError, match=r"no labels_.*predict\(X\)"):
            _ = other.labels_
        assert_same_bytes(other.predict(X), labels)
    eager.partial_fit(X[:500])
    for other in (model, *copies):
        assert_same_bytes(other.partial_fit(X[:500]).prototypes_, eager.prototypes_)
        assert_same_bytes(other.labels_, eager.labels_)


def test_a_model_is_saved_once_its_store_is_gone(tmp_path):
    da.to_npy_stack(tmp_path / "rows", da.from_array(rows(), 8192))
    gas = clone(MODELS["gas"]).fit(da.from_npy_stack(tmp_path / "rows", mmap_mode=None))
    (tmp_path / "rows" / "1.npy").unlink()
    gas.save(tmp_path / "gas.npz")
    loaded = uncrease.load(tmp_path / "gas.npz")
    assert not hasattr(loaded, "labels_")
    assert_same_bytes(loaded.prototypes_, gas.prototypes_)


def test_a_pickle_holds_no_rows_and_no_task_graph():
    X = da.from_array(rows(), 8192).map_blocks(lambda chunk: chunk + 1)
    gas = NeuralGas(3, algorithm="batch", init=X[1:4], scale=X.std(0), max_iter=2)
    pickled = pickle.dumps(make_pipeline(gas).fit(X))
    assert len(pickled) < N  # less than a byte a row
    assert b"dask" not in pickled
    assert_same_bytes(pickle.loads(pickled).predict(X).compute(), gas.labels_.compute())


def test_labels_that_are_in_memory_are_copied_and_deleted_ones_are_not_saved(tmp_path):
    gas = clone(MODELS["gas"])
    with pytest.raises(AttributeError, match="no attribute 'labels_'"):
        _ = gas.labels_
    gas.fit(da.from_array(rows(), 8192))
    gas.labels_ = gas.labels_.compute()
    assert_same_bytes(pickle.loads(pickle.dumps(gas)).labels_, gas.labels_)
    del gas.labels_
    gas.save(tmp_path / "gas.npz")
    assert not hasattr(uncrease.load(tmp_path / "gas.npz"), "labels_")


@pytest.mark.slow
@ignore_open_sockets
@pytest.mark.parametrize("ending", ["last epoch", "stop", "interrupt"])
def test_no_worker_keeps_an_accumulator_after_a_fit(ending):
    counts = []

    def callback(epoch, loss):
        counts.append(len(kept._kept))
        if epoch == 5 and ending == "interrupt":
            raise KeyboardInterrupt
        return epoch == 5 and ending == "stop"

    som = KohonenSOM(12, 12, max_iter=8, init="pca", callback=callback)
    with two_workers(processes=False) as client:
        X = da.from_array(rows(), 4096).persist()
        client.replicate(X)  # so that both workers can cache each chunk
        with pytest.raises(KeyboardInterrupt) if ending == "interrupt" else nullcontext():
            som.fit(X)
        assert counts[0] > 0
        assert not kept._kept


def test_a_task_that_ends_after_its_fit_keeps_nothing():
    chunk = rows()
    kept.release("an interrupted fit")
    kept.keep(chunk, "an interrupted fit", object())
    assert not kept._kept


@pytest.mark.slow
@ignore_open_sockets
def test_workers_in_other_processes_free_their_accumulators(client):
    def count():
        return sum(client.run(lambda: len(uncrease._dask.kept._kept)).values())

    X, counts = da.from_array(rows(), 4096).persist(), []
    KohonenSOM(12, 12, max_iter=2, callback=lambda *_: counts.append(count())).fit(X)
    assert counts[0] > 0
    assert count() == 0


@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.parametrize("name", ["KohonenSOM", "LandmarkIsomap"])
def test_dataframe_output_is_rejected_for_a_lazy_result(name, library):
    model, X, _ = small_models()[name]
    chunked, refusal = da.from_array(X, 10), rf"{library} DataFrame.*transform='default'"
    model.fit(X)
    with config_context(transform_output=library), pytest.raises(TypeError, match=refusal):
        model.transform(chunked)
    with pytest.raises(TypeError, match=refusal):
        model.set_output(transform=library).transform(chunked)
    with config_context(transform_output=library):
        result = model.set_output(transform="default").transform(chunked)
        assert_same_bytes(result.compute(), model.transform(X))


def test_dataframe_output_is_rejected_before_the_fit_and_only_by_transform():
    som, X = KohonenSOM(2, 2, max_iter=1).set_output(transform="pandas"), rows()[:90]
    with pytest.raises(TypeError, match="pandas DataFrame"):
        som.fit_transform(da.from_array(X))
    assert not hasattr(som, "prototypes_")
    assert_same_bytes(som.fit(da.from_array(X)).labels_.compute(), som.predict(X))


@pytest.mark.parametrize("method", ["fit", "predict", "transform", "score", "hit_counts"])
def test_an_unknown_number_of_columns_raises_a_clear_error(method):
    X = da.from_array(rows()[:90], (40, 2))
    X, som = X[:, X.std(0) > 0], KohonenSOM(2, 2, max_iter=1).fit(rows()[:90])
    with pytest.raises(ValueError, match=r"number of columns.*compute_chunk_sizes"):
        getattr(som, method)(X)
    assert_same_bytes(som.predict(X.compute_chunk_sizes()).compute(), som.labels_)
