"""What all estimators guarantee: the scikit-learn API, safe failure, and no side effects."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import uncrease
from helpers import EMBEDDINGS, assert_same_bytes, ignore_shape_warnings, output_of, small_models
from uncrease._estimators.catalogue import ESTIMATORS

NAMES = list(small_models())
EACH = pytest.mark.parametrize("name", NAMES)
FLAT = pytest.mark.parametrize("name", [NAMES[0], *NAMES[2:6]])
ITERATIVE = pytest.mark.parametrize("name", NAMES[2:])


def test_the_list_holds_every_estimator():
    # These take DataFrames, or have no dense `transform`, and have tests of their own.
    others = "TableEncoder", "TableMap", "NeighborGraph", "GraphClustering"
    assert sorted([*small_models(), *others]) == sorted(ESTIMATORS)


RESTART = "the initial prototypes are drawn from the rows, so they depend on repeats and order"
EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": RESTART,
    "check_sample_weight_equivalence_on_sparse_data": RESTART,
}


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "options"),
    [(name, {}) for name in [*NAMES, "GraphClustering"]]
    + [(name, {"scale": "std", "missing": "ignore"}) for name in [*NAMES[:6], "GraphClustering"]],
)
def test_check_estimator(name, options):
    model = getattr(uncrease, name)(**options)
    results = check_estimator(model, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert set(failed) == set(EXPECTED_FAILURES if hasattr(model, "partial_fit") else ()), failed
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.native
@EACH
def test_grid_search_in_two_processes(name):
    model, X, y = small_models()[name]
    grid = {"n_components": [1, 2]} if name == "LandmarkIsomap" else {"max_iter": [1, 2]}
    scoring = (lambda m, Z: -m.distortion_) if name in EMBEDDINGS else None
    searches = [GridSearchCV(model, grid, scoring=scoring, cv=KFold(2), n_jobs=n) for n in (1, 2)]
    assert_same_bytes(*(s.fit(X, y).cv_results_["mean_test_score"] for s in searches))


def test_a_pipeline_with_named_columns(iris):
    frame = pd.DataFrame(iris, columns=list("abcd"), index=np.arange(150) * 2)
    steps = StandardScaler(), uncrease.LandmarkIsomap(n_neighbors=30), uncrease.KohonenSOM(1, 2)
    pipeline = make_pipeline(*steps).set_output(transform="pandas")
    result = pipeline.fit_transform(frame)
    assert result.columns.tolist() == ["kohonensom0", "kohonensom1"]
    assert (result.index == frame.index).all()
    assert_same_bytes(pipeline.predict(frame), steps[2].labels_)


@EACH
def test_pickle_and_clone(name):
    model, X, y = small_models()[name]
    with pytest.raises(NotFittedError):
        output_of(model, X)
    expected = output_of(model.fit(X, y), X)
    assert_same_bytes(output_of(pickle.loads(pickle.dumps(model)), X), expected)
    assert_same_bytes(output_of(clone(model).fit(X, y), X), expected)


@pytest.mark.slow
@FLAT
def test_any_array_like_gives_the_same_and_stays_untouched(backend, name):
    model, X, _ = small_models(backend)[name]
    X = X * 8
    locked = X.copy()
    locked.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)
    forms = [pd.DataFrame(X), X.tolist(), X.astype("u1"), X.astype("f4"), X.astype(">f8"), locked]
    forms += [np.asfortranarray(X), np.repeat(X, 2, axis=1)[:, ::2], unaligned]
    expected = model.fit(X).transform(X)
    state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    for form in forms:
        assert_same_bytes(model.fit(form).transform(form), expected)
        assert (np.asarray(form) == X).all()
    assert pickle.dumps(np.random.get_state()) == state  # noqa: NPY002


@pytest.mark.slow
@EACH
def test_the_model_keeps_no_view_of_its_input(backend, name):
    model, X, y = small_models(backend)[name]
    mine = X.copy()
    expected = output_of(model.fit(mine, y), X)
    mine[:] = 0
    assert_same_bytes(output_of(model, X), expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES[2:6])
@pytest.mark.parametrize(
    ("factor", "offset"), [(1e160, 0), (1e-160, 0), (1e-8, 0), (1, 5e6), (1, 1e9)]
)
def test_offset_and_scale_keep_the_prototypes(backend, name, factor, offset):
    model = small_models(backend)[name][0]
    X = np.random.default_rng(0).normal(size=(80, 20)) * np.linspace(3, 0.1, 20)
    plain, moved = clone(model).fit(X), model.fit(X * factor + offset)
    assert (moved.labels_ == plain.labels_).all()
    tolerance = 1e-12 + 1e-14 * offset
    assert np.abs((moved.prototypes_ - offset) / factor - plain.prototypes_).max() < tolerance
    error = moved.partial_fit(X * factor + offset).quantization_error(X * factor + offset)
    assert error / factor == pytest.approx(plain.partial_fit(X).quantization_error(X))


@pytest.mark.parametrize("name", EMBEDDINGS)
def test_an_embedding_takes_its_neighbours_by_position(name):
    assert getattr(uncrease, name)(3, 10).get_params().items() >= {
        ("n_components", 3),
        ("n_neighbors", 10),
    }


@pytest.mark.slow
@EACH
def test_a_failed_fit_leaves_the_model_as_it_was(backend, name):
    model, X, y = small_models(backend)[name]
    before = copy.copy(vars(model.fit(X, y)))
    bad = np.ones((len(X), 5))
    bad[3, 4] = np.inf
    with pytest.raises(ValueError, match="infinity at row 3, column 4"):
        model.fit(bad, y)
    if hasattr(model, "partial_fit"):
        with pytest.raises(ValueError, match="NaN at row 0"):
            model.partial_fit(X * np.nan)
    assert vars(model).keys() == before.keys()
    assert all(vars(model)[key] is value for key, value in before.items())


def test_missing_values_and_dates_in_dataframes_are_rejected():
    gaps = pd.DataFrame({"a": [1, 2], "b": [3, None]}, dtype="Float64")
    for call in (uncrease.NeuralGas().fit, uncrease.race_seeds):
        with pytest.raises(ValueError, match="NaN at row 1, column 1"):
            call(gaps)
        with pytest.raises((TypeError, ValueError), match="dates or durations"):
            call(pd.DataFrame({"t": pd.to_datetime(["2020-01-01", None])}))


@pytest.mark.slow
@ITERATIVE
def test_callbacks_see_each_epoch_and_can_stop(backend, name):
    model, X, y = small_models(backend)[name]
    seen = []
    model.set_params(max_iter=4, callback=lambda *pair: seen.append(pair)).fit(X, y)
    assert seen == list(enumerate(model.loss_history_))
    assert model.set_params(callback=lambda epoch, loss: epoch == 1).fit(X, y).n_iter_ == 2
    assert y is not None or (model.labels_ == model.predict(X)).all()
    with pytest.raises(ZeroDivisionError):
        model.set_params(callback=lambda epoch, loss: 1 / 0).fit(X, y)
    assert model.n_iter_ == 2


@pytest.mark.slow
@EACH
def test_only_verbose_shows_progress(backend, name, capsys):
    model, X, y = small_models(backend)[name]
    model.fit(X, y)
    assert capsys.readouterr() == ("", "")
    model.set_params(verbose=True).fit(X, y)
    assert "100%" in capsys.readouterr().err


@pytest.mark.native
@ignore_shape_warnings
@EACH
def test_several_python_threads_at_once(name):
    model, X, y = small_models()[name]
    X, y = np.concatenate([X] * 20), y if y is None else np.tile(y, 20)
    expected = output_of(model.set_params(n_threads=3).fit(X, y), X)
    jobs = [lambda: output_of(clone(model).fit(X, y), X), lambda: output_of(model, X)] * 4
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(lambda job: job(), jobs):
            assert_same_bytes(result, expected)
