"""pandas, polars and Arrow DataFrames, and masked arrays, all get the same validation."""

import datetime
from collections import deque

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import uncrease
from helpers import (
    EMBEDDINGS,
    assert_same_bytes,
    ignore_shape_warnings,
    output_of,
    small_models,
    small_table,
)
from uncrease.manifolds import SPD

pytestmark = ignore_shape_warnings
EACH = pytest.mark.parametrize("name", list(small_models()))
MAKERS = [pd.DataFrame, pl.DataFrame, pa.table, pa.RecordBatch.from_pydict]
NUMBERS = {"a": [0.0, 1, 5, 6], "b": [2, 3, 7, 1]}


@EACH
@pytest.mark.parametrize("make", MAKERS)
def test_swapped_columns_are_refused(make, name):
    model, X, y = small_models()[name]
    columns = dict(zip("abcd", X.reshape(len(X), -1).T, strict=False))
    expected = output_of(model.fit(X, y), X)
    assert_same_bytes(output_of(model.fit(make(columns), y), make(columns)), expected)
    with pytest.raises(ValueError, match="same order"):
        output_of(model, make(dict(reversed(columns.items()))))


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([datetime.datetime(2020, 1, day) for day in range(1, 5)], "dates or durations"),
        ([datetime.timedelta(day) for day in range(4)], "dates or durations"),
        ([datetime.date(2020, 1, day) for day in range(1, 5)], "dates or durations"),
        (list("wxyz"), r"text in the columns \['c'\]"),
        ([1, None, 3, 4], "NaN at row 1, column 2"),
        ([True, None, False, True], "NaN at row 1, column 2"),
    ],
)
def test_non_numeric_columns_are_rejected(make, cells, message):
    frame = make(NUMBERS | {"c": cells})
    for call in (uncrease.NeuralGas(2).fit, lambda X: uncrease.knn_graph(X, 1)):
        with pytest.raises((TypeError, ValueError), match=message):
            call(frame)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_nulls_are_imputed_in_the_same_type_of_dataframe(make):
    frame = make(NUMBERS | {"c": [4, None, 4, 4]})
    filled = uncrease.NeuralGas(1, missing="ignore").fit(frame).impute(frame)
    assert type(filled) is type(frame)
    assert np.asarray(filled["c"]).tolist() == [4] * 4


def test_dates_among_objects_are_refused():
    rows = [[1.5, np.datetime64("2020-01-01")], [2.5, np.datetime64("2021-01-01")]]
    periods = pd.DataFrame({"month": pd.period_range("2020-01", periods=2, freq="M")})
    for X in (rows, pd.DataFrame(rows, dtype=object), periods):
        with pytest.raises(TypeError, match="dates or durations"):
            uncrease.NeuralGas(1).fit(X)


def test_a_lazy_frame_is_refused():
    with pytest.raises(TypeError, match="call collect"):
        uncrease.NeuralGas(2).fit(pl.LazyFrame(NUMBERS))


@pytest.mark.parametrize("form", [lambda X: X, list, deque, lambda X: [list(row) for row in X]])
def test_masked_entries_are_missing_values_in_any_nesting(form):
    X = np.ma.masked_greater(np.array([[1, 2], [3, 99], [5, 6.0]]), 50)
    gas = uncrease.NeuralGas(1, algorithm="batch", missing="ignore").fit(form(X))
    np.testing.assert_allclose(gas.prototypes_, [[3, 4]])
    with pytest.raises(ValueError, match="NaN at row 0, column 3"):
        SPD(2).mean([form(X[:2])])


@pytest.mark.parametrize("form", [lambda y: y, list])
@pytest.mark.parametrize("values", [[0, 1, 7, 1], list("ab?b")])
def test_masked_labels_are_missing(form, values):
    X, y = pd.DataFrame(NUMBERS), form(np.ma.array(values, mask=[0, 0, 1, 0]))
    classifier = uncrease.RiemannianSRNG().fit(X, values)
    for call in (classifier.score, classifier.fit):
        with pytest.raises(ValueError, match="missing value at row 2"):
            call(X, y)
    assert values[2] not in uncrease.NeuralGas(4).fit(X).label_prototypes(X, y).tolist()
    assert values[2] not in uncrease.TableMap(2, 2).fit(X, y).unit_labels_.tolist()


def test_masked_indices_are_refused():
    graph = uncrease.knn_graph(pd.DataFrame(NUMBERS), 1)
    with pytest.raises(ValueError, match="without missing values"):
        uncrease.landmark_geodesics(graph, np.ma.array([1, 2], mask=[0, 1]))


@pytest.mark.parametrize("name", [name for name in small_models() if name not in EMBEDDINGS])
def test_a_pipeline_scores_with_metadata_routing(name):
    model, X, y = small_models()[name]
    weights = np.arange(len(X)) % 3
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(FunctionTransformer(), model).fit(X, y)
        assert pipeline.score(X, y) == model.score(X, y)
        model.set_score_request(sample_weight=True)
        assert pipeline.score(X, y, sample_weight=weights) == model.score(X, y, weights)


def test_a_table_map_predicts_in_a_pipeline_with_metadata_routing():
    model, frame, _ = small_table()
    with sklearn.config_context(enable_metadata_routing=True):
        units = make_pipeline(FunctionTransformer(), model).fit(frame).predict(frame)
    assert_same_bytes(units, model.predict(frame))
