"""Unusual column types, column names and shapes, through TableMap."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import uncrease
from uncrease import TableEncoder, TableMap
from uncrease.cli.main import main

N = 40
STEPS = np.arange(N) % 7
FRAME = pd.DataFrame({"x": np.sin(np.arange(N)), "n": STEPS, "group": [*"abcd"] * 10})
TUPLES = pd.MultiIndex.from_tuples([("a", "x"), ("a", "n"), ("b", "group")])


@pytest.mark.parametrize("names", [pd.Index([2, 0, 1]), TUPLES])
@pytest.mark.parametrize("in_list", [False, True])
def test_columns_can_be_named_by_numbers_and_tuples(names, in_list):
    frame, ignored = FRAME.set_axis(names, axis=1), names.tolist()[1]
    table = TableMap(2, 2, ignore=[ignored] if in_list else names[1])
    assert list(table.fit(frame, frame.columns.tolist()[2]).columns_.values()) == [
        "number",
        "ignored",
        "label",
    ]


def test_a_loaded_model_can_be_refitted_with_tuple_names(tmp_path):
    frame = FRAME.set_axis(TUPLES, axis=1)
    encoder = TableEncoder(ignore=[("a", "n")], categories=None).fit(frame)
    encoder.save(tmp_path / "model")
    assert uncrease.load(tmp_path / "model").fit(frame).columns_ == encoder.columns_


@pytest.mark.skipif(not hasattr(pa, "string_view"), reason="needs pyarrow 16")
def test_arrow_string_views_and_128_bit_integers_are_read():
    views = pa.table(FRAME).set_column(2, "group", pa.array([*"abcd"] * 10, pa.string_view()))
    wide = pl.from_pandas(FRAME).cast({"n": pl.Int128})
    for frame in (views, wide):
        np.testing.assert_array_equal(
            TableEncoder().fit_transform(frame), TableEncoder().fit_transform(FRAME)
        )


@pytest.mark.parametrize("levels", [pd.cut(STEPS, 3), pd.Categorical(STEPS, ordered=True)])
def test_one_row_is_imputed_with_a_level_of_its_ordered_type(levels):
    frame = FRAME.assign(level=pd.Series(levels).mask(np.arange(N) == 2))
    table = TableMap(2, 2).fit(frame)
    pd.testing.assert_frame_equal(table.impute(frame[2:3]), table.impute(frame)[2:3])


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (FRAME[:1], {}, "at least 2 rows, but the table has 1"),
        (FRAME, {"compress": "x"}, "or a list of columns"),
        (FRAME, {"ignore": 3.5}, r"ignore names \['3.5'\]"),
        (FRAME.assign(n=pd.Series([10**400, 1] * 20, dtype=object)), {}, "index 0, column 'n'"),
    ],
)
def test_an_error_names_its_cause(frame, options, message):
    with pytest.raises(ValueError, match=message):
        TableEncoder(**options).fit(frame)


def test_a_parquet_file_and_its_frame_give_the_same_model_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_parquet("t.parquet")
    assert main(["map", "t.parquet", "-o", "t.html", "--save", "file.npz"]) == 0
    TableMap().fit(FRAME).save("frame.npz")
    assert (tmp_path / "file.npz").read_bytes() == (tmp_path / "frame.npz").read_bytes()
