"""Metrics, scales, missing values, weights and sparse rows, checked against plain NumPy."""

import itertools
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.linalg import expm
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.impute import KNNImputer
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import nan_euclidean_distances

import uncrease
from helpers import (
    MANIFOLDS,
    assert_same_bytes,
    ignore_shape_warnings,
    output_of,
    planted_clusters,
    small_models,
    swiss_roll,
)
from uncrease import GrowingNeuralGas, HeskesSOM, KohonenSOM, LandmarkIsomap, NeuralGas
from uncrease.manifolds import SPD, Euclidean, Sphere

METRICS = ["euclidean", "cosine", "manhattan"]
FLAT = ["LandmarkIsomap", "NeuralGas", "GrowingNeuralGas", "KohonenSOM", "HeskesSOM"]
COMBINED = pytest.mark.parametrize(
    ("metric", "scaled", "gaps", "weighted"), list(itertools.product(METRICS, *[[False, True]] * 3))
)


def table(gaps=False, n=90, p=6):
    rng = np.random.default_rng(0)
    X = rng.gamma(2, 1, (n, p)) * np.geomspace(1, 30, p)
    X[:, 1:] *= rng.random((n, p - 1)) < 0.7
    X[:, 1:][rng.random((n, p - 1)) < 0.2 * gaps] = np.nan
    return X


def with_gaps(X, share, seed=0):
    return np.where(np.random.default_rng(seed).random(X.shape) < share, np.nan, X)


def distances(X, W, metric):
    """Compute the distances of each row on its observed columns."""
    rows = []
    for x in X:
        seen = ~np.isnan(x)
        own = cdist(x[None, seen], W[:, seen], {"manhattan": "cityblock"}.get(metric, metric))[0]
        rows.append(
            own * (1 / seen.mean()) ** {"euclidean": 0.5, "cosine": 0, "manhattan": 1}[metric]
        )
    return np.array(rows)


def unit(X):
    return X / np.sqrt(np.nansum(X * X, axis=-1, keepdims=True))


def deviations(X, weights):
    masked = np.ma.masked_invalid(X)
    mean = np.ma.average(masked, 0, weights)
    return np.sqrt(np.ma.average((masked - mean) ** 2, 0, weights)).data


@pytest.mark.slow
@COMBINED
@pytest.mark.parametrize("rule", ["rank", "kohonen", "heskes"])
def test_one_batch_epoch_by_hand(backend, rule, metric, scaled, gaps, weighted):
    X, start = table(gaps), table(n=6) + 1
    weights = np.arange(90) % 4 / 2 if weighted else np.ones(90)
    common = {"metric": metric, "scale": "std" if scaled else None, "missing": "ignore"}
    common |= {"init": start, "max_iter": 1, "backend": backend}
    if rule == "rank":
        model = NeuralGas(6, algorithm="batch", lambda_init=2, lambda_final=2, **common)
    else:
        model = (HeskesSOM if rule == "heskes" else KohonenSOM)(2, 3, sigma_init=0.5, **common)
    if (rule, metric) == ("heskes", "manhattan"):
        with pytest.raises(ValueError, match="Euclidean or the cosine"):
            model.fit(X)
        return
    model.fit(X, sample_weight=weights if weighted else None)

    scale = deviations(X, weights) if scaled else np.ones(6)
    Z, W = X / scale, start / scale
    D, places = distances(Z, W, metric), np.argwhere(np.ones((2, 3)))
    H = np.exp(-2 * cdist(places, places, "sqeuclidean"))
    if rule == "heskes":
        H /= H.sum(1, keepdims=True)
        D = D ** (2 if metric == "euclidean" else 1) @ H.T
    shares = np.exp(-D.argsort(1).argsort(1) / 2) if rule == "rank" else H[D.argmin(1)]
    seen, targets = ~np.isnan(Z)[:, None], Z[:, None]
    if metric == "cosine":
        targets = unit(targets) * np.linalg.norm(unit(W) * seen, axis=2, keepdims=True)
    masses = (shares * weights[:, None])[..., None] * seen
    expected = (masses * np.nan_to_num(targets)).sum(0) / masses.sum(0) * scale
    np.testing.assert_allclose(model.scale_, scale, rtol=1e-12)
    np.testing.assert_allclose(
        model.prototypes_, unit(expected) if metric == "cosine" else expected
    )


@pytest.mark.slow
@COMBINED
@pytest.mark.parametrize("name", FLAT[1:4])
def test_scores_use_the_models_metric(backend, name, metric, scaled, gaps, weighted):
    X, weights = table(gaps), np.arange(90) % 4 if weighted else None
    model = small_models(backend)[name][0]
    model.set_params(metric=metric, scale="std" if scaled else None, missing="ignore")
    W = model.fit(X, sample_weight=weights).prototypes_ / model.scale_
    D = distances(X / model.scale_, W, metric)
    np.testing.assert_allclose(model.transform(X), D, atol=1e-12)
    np.testing.assert_allclose(model.score_samples(X), -D.min(1), atol=1e-12)
    assert model.score(X, sample_weight=weights) == pytest.approx(-np.average(D.min(1), 0, weights))
    assert (model.labels_ == D.argmin(1)).all()
    assert (model.predict(X) == model.labels_).all()
    power = 2 if metric == "euclidean" else 1
    assert model.loss_ == pytest.approx(np.average(D.min(1) ** power, 0, weights))
    if metric == "cosine":
        np.testing.assert_allclose(np.linalg.norm(model.prototypes_, axis=1), 1)
    if name == "KohonenSOM":
        first, second = model.grid_positions_[D.argsort(1)[:, :2].T]
        apart = np.abs(first - second).max(1) > 1
        assert model.topographic_error(X, weights) == pytest.approx(np.average(apart, 0, weights))
        assert model.u_matrix()[0, 0] == pytest.approx(
            distances(W[:1], W[[1, 3, 4]], metric).mean()
        )


@pytest.mark.parametrize("metric", METRICS)
def test_an_online_step_moves_only_the_observed_cells(backend, metric):
    start, row = unit(np.array([[1.0, 2, 2]])), np.array([[4, np.nan, 1]])
    rates = {"lr_init": 0.25, "lr_final": 0.25, "max_iter": 1}
    gas = NeuralGas(1, init=start, metric=metric, missing="ignore", backend=backend, **rates)
    gas.fit(start).partial_fit(row)
    target = unit(row) * np.hypot(1, 2) / 3 if metric == "cosine" else row
    moved = start + np.nan_to_num(target - start) / 4
    np.testing.assert_allclose(gas.prototypes_, unit(moved) if metric == "cosine" else moved)


@pytest.mark.parametrize("algorithm", ["online", "batch"])
def test_opposite_rows_leave_a_unit_prototype(backend, algorithm):
    gas = NeuralGas(1, metric="cosine", algorithm=algorithm, max_iter=1, backend=backend)
    assert np.linalg.norm(gas.fit([[0, 2], [0, -2]]).prototypes_) == pytest.approx(1)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_heskes_energy_decreases_with_weights_and_missing_values(backend, metric):
    som = HeskesSOM(3, 4, sigma_init=0.6, sigma_final=0.6, init="random", max_iter=25)
    som.set_params(metric=metric, missing="ignore", backend=backend)
    losses = som.fit(table(metric == "euclidean"), sample_weight=np.arange(90) % 5).loss_history_
    assert (np.diff(losses) <= 1e-12 * losses[0]).all()
    assert losses[-1] < 0.75 * losses[0]


@pytest.mark.parametrize("name", ["NeuralGas", "KohonenSOM", "HeskesSOM"])
def test_an_integer_weight_equals_repeating_the_row(backend, name):
    X, counts = table(gaps=True), np.arange(90) % 4
    model = small_models(backend)[name][0].set_params(scale="std", missing="ignore", max_iter=6)
    model.set_params(init=table(n=4 if name == "NeuralGas" else 6))
    weighted, repeated = clone(model).fit(X, sample_weight=counts), model.fit(X.repeat(counts, 0))
    weighted.partial_fit(X[:20], sample_weight=counts[:20])
    repeated.partial_fit(X[:20].repeat(counts[:20], 0))
    np.testing.assert_allclose(weighted.prototypes_, repeated.prototypes_, rtol=1e-10)
    np.testing.assert_allclose(weighted.loss_history_, repeated.loss_history_, rtol=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [
        NeuralGas(5),
        NeuralGas(5, algorithm="batch"),
        GrowingNeuralGas(insert_interval=20),
        KohonenSOM(),
        KohonenSOM(algorithm="online"),
        HeskesSOM(),
    ],
    ids=str,
)
def test_a_weight_of_zero_leaves_the_row_out(backend, model):
    X, kept = table(), np.arange(90) % 3 > 0
    X[~kept] += 1000
    model = clone(model).set_params(max_iter=3, scale="std", backend=backend)
    expected = clone(model).fit(X[kept])
    model.fit(X, sample_weight=kept)
    assert_same_bytes((model.prototypes_, model.edges_), (expected.prototypes_, expected.edges_))
    assert (model.labels_ == expected.predict(X)).all()


@pytest.mark.slow
def test_online_visits_follow_the_weights(backend):
    X, weights = np.arange(200)[:, None] % 2, 1 + 8 * (np.arange(200) % 2)
    gas = NeuralGas(1, lr_final=0.001, max_iter=30, backend=backend).fit(X, sample_weight=weights)
    assert gas.prototypes_[0, 0] == pytest.approx(0.9, abs=0.01)


@pytest.mark.native
@pytest.mark.parametrize("Model", [NeuralGas, GrowingNeuralGas, KohonenSOM, HeskesSOM])
@pytest.mark.parametrize("factor", [1000, 1 / 2.54, 1e160, 1e-160])
def test_a_columns_unit_changes_no_label(Model, factor):
    X = np.column_stack([load_wine().data, np.full(178, 0.1)])
    factors = np.where(np.arange(14) == 3, factor, 1)
    plain, other = (Model(scale="std", max_iter=20).fit(Z) for Z in (X, X * factors))
    assert (plain.labels_ == other.labels_).all()
    assert plain.scale_[-1] == 1
    np.testing.assert_allclose(other.prototypes_ / factors, plain.prototypes_, rtol=1e-9)


def test_named_divisors_are_matched_by_column_name():
    frame = pd.DataFrame(table(), columns=list("abcdef"))
    gas = NeuralGas(max_iter=1, scale=frame.std()[::-1]).fit(frame)
    np.testing.assert_array_equal(gas.scale_, frame.std())


@pytest.mark.slow
@ignore_shape_warnings
@COMBINED
@pytest.mark.parametrize("name", FLAT)
def test_sparse_rows_give_the_dense_bytes(backend, name, metric, scaled, gaps, weighted):
    if (name, metric) == ("HeskesSOM", "manhattan") or (name == "LandmarkIsomap" and weighted):
        return
    X, extra = table(gaps, n=50), {"sample_weight": np.arange(50) % 3} if weighted else {}
    X[7] = X[3]
    model = small_models(backend)[name][0]
    model.set_params(metric=metric, scale="std" if scaled else None, missing="ignore")
    dense, S = clone(model).fit(X, **extra), sparse.csr_array(X)
    model.fit(S, **extra)
    for fitted, rows in ((model, S), (model, X), (dense, S)):
        assert_same_bytes(fitted.transform(rows), dense.transform(X))
    if name == "LandmarkIsomap":
        Y = dense.embedding_ / 2
        assert_same_bytes(model.inverse_transform(Y), dense.inverse_transform(Y))
    else:
        assert_same_bytes(model.impute(S).toarray(), dense.impute(X))


@pytest.mark.parametrize("form", ["coo", "csc", "lil", "dok", "repeats"])
def test_any_sparse_format_is_accepted_and_not_modified(form):
    X = table()
    S = sparse.csr_matrix(X)
    if form == "repeats":  # each cell as two halves, in descending order of columns
        order = np.concatenate([np.arange(*ends)[::-1] for ends in itertools.pairwise(S.indptr)])
        S = sparse.csr_matrix(
            (S.data[order].repeat(2) / 2, S.indices[order].repeat(2), S.indptr * 2)
        )
    else:
        S = S.asformat(form)
    stored, gas = S.nnz, NeuralGas(max_iter=2)
    assert_same_bytes(gas.fit(S).prototypes_, clone(gas).fit(X).prototypes_)
    assert S.nnz == stored


@pytest.mark.slow
@ignore_shape_warnings
@pytest.mark.parametrize("name", [*FLAT, "RiemannianSRNG"])
def test_sparse_rows_are_never_made_dense(name):
    model = small_models("reference")[name][0]  # whose memory Python can trace
    model.set_params(**{"manifold": None} if name not in FLAT else {"scale": "std"})
    n, p = (200, 20_000) if name == "LandmarkIsomap" else (300, 20_000)
    S = sparse.random(n, p, 0.001, "csr", random_state=0)
    tracemalloc.start()
    output_of(model.fit(S, np.arange(n) % 2), S)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * n * p


@pytest.mark.slow
@pytest.mark.native
@ignore_shape_warnings
def test_isomap_of_more_cells_than_memory_holds():
    X, sheet = swiss_roll(3000)
    columns = np.tile([5, 2**20, 2**24], 3000)
    S = sparse.csr_matrix((X.ravel(), columns, 3 * np.arange(3001)), shape=(3000, 2**24 + 1))
    assert procrustes(sheet, LandmarkIsomap().fit_transform(S))[2] < 0.001


@pytest.mark.native
def test_a_cosine_map_separates_the_topics_of_wide_sparse_rows():
    rng, topics = np.random.default_rng(0), np.arange(900) % 3
    words = np.where(
        rng.random((900, 40)) < 0.5,
        300 * topics[:, None] + rng.integers(0, 300, (900, 40)),
        rng.integers(0, 5000, (900, 40)),
    )
    S = sparse.csr_matrix((np.ones(words.size), words.ravel(), 40 * np.arange(901)), (900, 5000))
    assert adjusted_rand_score(topics, KohonenSOM(1, 3, metric="cosine").fit_predict(S)) > 0.95


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("seed", range(3))
def test_a_map_of_digits_with_a_fifth_missing(digits, seed):
    X = with_gaps(digits, 0.2, seed)
    som = KohonenSOM(14, 15, missing="ignore").fit(X)
    complete = KohonenSOM(14, 15).fit(digits)
    assert som.quantization_error(digits) < 1.05 * complete.quantization_error(digits)
    # A unit averages several rows, so it should fill a gap better than the nearest row does.
    nearest = KNNImputer(n_neighbors=1).fit_transform(X)
    assert np.linalg.norm(som.impute(X) - digits) < 0.95 * np.linalg.norm(nearest - digits)


def test_impute_takes_the_nearest_prototypes_cells(backend):
    X = table(gaps=True)
    frame = pd.DataFrame(X, np.arange(90) * 2, list("abcdef")).astype("Float64")
    gas = NeuralGas(max_iter=2, scale="std", missing="ignore", backend=backend).fit(frame)
    expected = np.where(np.isnan(X), gas.prototypes_[gas.labels_], X)
    pd.testing.assert_frame_equal(
        gas.impute(frame), pd.DataFrame(expected, frame.index, frame.columns)
    )
    assert frame.isna().any().any()
    masked = np.ma.masked_array(np.nan_to_num(X, nan=-999), np.isnan(X))
    assert_same_bytes(clone(gas).fit(masked).impute(masked), expected)

    cosine = NeuralGas(1, metric="cosine", max_iter=1, backend=backend).fit([[1, 2, 4]])
    np.testing.assert_allclose(cosine.impute([[np.nan, 20, 40]]), [[10, 20, 40]])


def test_isomap_handles_missing_values_and_scales_as_scikit_learn_does(backend):
    X = with_gaps(np.random.default_rng(0).normal(size=(120, 12)) * np.arange(1, 13), 0.1)
    model = LandmarkIsomap(scale="std", missing="ignore", backend=backend).fit(X)
    given = LandmarkIsomap(metric="precomputed").fit(nan_euclidean_distances(X / np.nanstd(X, 0)))
    np.testing.assert_allclose(model.embedding_, given.embedding_, atol=1e-9)
    back = model.inverse_transform(model.embedding_)
    np.testing.assert_allclose(np.where(np.isnan(X), np.nan, back), X)
    assert np.isfinite(back).all()


@pytest.mark.native
@ignore_shape_warnings
@pytest.mark.parametrize(("share", "seed"), [(0.02, 0), (0.1, 1), (0.2, 2)])
def test_missing_values_do_not_short_circuit_a_roll(share, seed):
    X, sheet = swiss_roll(2000, 0.1, seed)
    X = with_gaps(X, share, seed)
    X, sheet = X[~np.isnan(X).all(1)], sheet[~np.isnan(X).all(1)]
    known, model = ~np.isnan(X).any(1), LandmarkIsomap(missing="ignore").fit(X)
    assert procrustes(sheet[known], model.embedding_[known])[2] < 0.02
    assert_same_bytes(model.transform(X), model.embedding_)
    som = KohonenSOM(missing="ignore").fit(X)
    assert procrustes(sheet[known], som.bmu_map(X[known]))[2] < 0.05


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("algorithm", ["batch", "online"])
def test_a_map_of_covariances_recovers_both_parameters(algorithm):
    truth = np.random.default_rng(0).random((300, 2))
    X = np.array(
        [expm(np.array([[2 * a, b, 0], [b, -a, b / 2], [0, b / 2, a * b]])) for a, b in truth]
    )
    som = KohonenSOM(metric=SPD(3), algorithm=algorithm, max_iter=10).fit(X)
    correlations = np.abs(spearmanr(truth, som.bmu_map(X))[0][:2, 2:])
    assert min(correlations.max(0).min(), correlations.max(1).min()) > 0.95
    assert (som.init_, som.prototypes_.shape[1:]) == ("intrinsic", (3, 3))
    np.testing.assert_allclose(som.transform(X), SPD(3).distance(X[:, None], som.prototypes_))
    for init in (som.prototypes_, som.prototypes_.reshape(*som.grid_shape_, 3, 3)):
        again = KohonenSOM(*som.grid_shape_, metric=SPD(3), init=init, max_iter=1).fit(X)
        assert again.topographic_error(X) < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("manifold", MANIFOLDS, ids=str)
def test_maps_and_the_growing_gas_on_manifolds(backend, manifold):
    X, labels = planted_clusters(manifold, 2, 30)
    som = KohonenSOM(1, 2, metric=manifold, sigma_final=0.1, max_iter=8, backend=backend).fit(X)
    means = [manifold.mean(X[som.labels_ == unit]) for unit in range(2)]
    assert adjusted_rand_score(labels, som.labels_) == 1
    assert manifold.distance(som.prototypes_, means).max() < 1e-4
    assert som.u_matrix() == pytest.approx(manifold.distance(*som.prototypes_))
    gas = GrowingNeuralGas(6, metric=manifold, insert_interval=20, max_age=10, max_iter=8)
    gas.set_params(backend=backend).fit(X)
    assert manifold.belongs(gas.prototypes_).all()
    assert adjusted_rand_score(labels, gas.node_clusters_[gas.labels_]) == 1


def test_the_euclidean_manifold_is_the_default_metric_with_a_fixed_width(backend):
    X = table()
    flat = uncrease.RiemannianNeuralGas(Euclidean(6), max_iter=2, backend=backend).fit(X)
    assert_same_bytes(flat.prototypes_, NeuralGas(max_iter=2).fit(X).prototypes_)
    with pytest.raises(ValueError, match="5 columns, but 6"):
        flat.fit(X[:, 1:])


def spoilt(rows, columns, value):
    X = table()
    X[rows, columns] = value
    return X


ALL, IGNORE = slice(None), {"missing": "ignore"}


@pytest.mark.slow
@pytest.mark.parametrize("name", FLAT[1:])
@pytest.mark.parametrize(
    ("options", "X", "weights", "message"),
    [
        ({}, spoilt(3, 2, np.nan), None, "NaN at row 3, column 2.*missing='ignore'"),
        ({}, sparse.csr_matrix(spoilt(3, 2, np.inf)), None, "infinity at row 3, column 2"),
        (IGNORE, spoilt(3, 2, np.inf), None, "infinity at row 3, column 2"),
        (IGNORE, spoilt(4, ALL, np.nan), None, "row 4 of X has no observed cell"),
        (IGNORE, spoilt(ALL, 5, np.nan), None, "column 5 of X has no observed cell"),
        (IGNORE, spoilt(slice(1, None), 5, np.nan), np.arange(90), "column 5 of X has no observed"),
        ({"missing": "drop"}, table(), None, "missing='drop' must be one of"),
        ({"metric": "cosine"}, spoilt(7, ALL, 0), None, "row 7 of X is all zeros"),
        ({"metric": "precomputed"}, table(), None, "metric='precomputed' must be one of"),
        ({"metric": Sphere(6)}, table(), None, "sample 0 of X is not a point of Sphere"),
        ({"metric": Sphere(6)}, sparse.csr_matrix(unit(table())), None, "must be dense"),
        ({"metric": Sphere(6), **IGNORE}, unit(table()), None, "need a flat metric"),
        ({"metric": Sphere(6), "scale": "std"}, unit(table()), None, "need a flat metric"),
        ({"scale": "max"}, table(), None, "scale='max' must be one of"),
        ({"scale": 2}, table(), None, "one divisor per column"),
        ({"scale": [1, 1]}, table(), None, "2 entries for 6 columns"),
        ({"scale": [1, 1, 0, 1, 1, 1]}, table(), None, "scale is 0 for column 2"),
        ({"scale": [1e-300] * 6}, spoilt(2, 1, 1e20), None, "overflows float64 at row 2, column 1"),
        ({}, table(), np.ones(89), "one weight for each of the 90 rows"),
        ({}, table(), np.ones((90, 1)), r"shape \(90, 1\)"),
        ({}, table(), 4 - np.arange(90), "weight of row 5 is -1"),
        ({}, table(), np.full(90, np.nan), "weight of row 0 is nan"),
        ({}, table(), np.full(90, np.inf), "weight of row 0 is inf"),
        ({}, table(), np.zeros(90), "weights are all zero"),
    ],
)
def test_bad_input_raises_a_clear_error_and_leaves_the_model_unchanged(
    backend, name, options, X, weights, message
):
    model, good, _ = small_models(backend)[name]
    before = dict(vars(model.fit(good).set_params(**options)))
    with pytest.raises(ValueError, match=message):
        model.fit(X, sample_weight=weights)
    assert vars(model).keys() == before.keys()
    assert all(vars(model)[key] is value for key, value in before.items())


def test_isomap_refuses_what_it_cannot_measure(backend):
    X = table(n=40)
    X[:20, :3] = X[20:, 3:] = np.nan
    with pytest.raises(ValueError, match="row 0 of X shares an observed column with too few"):
        LandmarkIsomap(missing="ignore", backend=backend).fit(X)
    square = cdist(table(), table())
    for given in (square, sparse.csr_matrix(square)):
        with pytest.raises(ValueError, match="need a flat metric"):
            LandmarkIsomap(metric="precomputed", scale="std", backend=backend).fit(given)


@ignore_shape_warnings
@pytest.mark.parametrize("name", FLAT)
def test_the_options_are_saved(tmp_path, backend, name):
    X, model = sparse.csr_matrix(table(gaps=True)), small_models()[name][0]
    model.set_params(metric="cosine", scale="std", missing="ignore").fit(X).save(tmp_path / "m")
    loaded = uncrease.load(tmp_path / "m", backend=backend)
    if name != "LandmarkIsomap":
        model.partial_fit(X[:9])
        loaded.partial_fit(X[:9])
    assert_same_bytes(loaded.transform(X), model.transform(X))


def test_a_named_scale_must_name_the_columns_and_is_saved(tmp_path):
    frame = pd.DataFrame(table(p=2), columns=["a", "b"])
    gas = NeuralGas(3, scale={"b": 2.0, "a": 5.0}, max_iter=2).fit(frame)
    gas.save(tmp_path / "gas.npz")
    assert uncrease.load(tmp_path / "gas.npz").scale_.tolist() == [5, 2]
    with pytest.raises(ValueError, match="'b', 'c'"):
        NeuralGas(3, scale=pd.Series({"a": 1.0, "c": 2.0})).fit(frame)


def test_all_representations_of_missing_values_are_equivalent():
    X = table(gaps=True)
    gas = NeuralGas(3, missing="ignore", max_iter=2)
    expected = gas.fit(X).prototypes_
    masked = np.ma.array(np.nan_to_num(X), mask=np.isnan(X))
    for rows in (masked, list(masked), np.where(np.isnan(X), pd.NA, X)):
        assert_same_bytes(gas.fit(rows).prototypes_, expected)


def test_repeated_sparse_cells_add_up_as_in_toarray():
    cells = sparse.coo_array(([True] * 4, ([0, 0, 1, 2], [0, 0, 1, 0])))
    gas = NeuralGas(2, max_iter=2)
    assert_same_bytes(gas.fit(cells).prototypes_, gas.fit(cells.toarray()).prototypes_)


def test_partial_fit_weighs_earlier_rows_by_their_observed_cells(backend):
    gas = NeuralGas(1, algorithm="batch", missing="ignore", max_iter=2, backend=backend)
    gas.partial_fit([[0, 0]] + [[0, np.nan]] * 8).partial_fit([[10, 10]])
    np.testing.assert_allclose(gas.prototypes_, [[1, 5]])
