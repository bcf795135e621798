"""A guess about a cell or a column loses nothing, and is shown with the option that reverses it."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import compute as pc

from uncrease import TableEncoder

N = 600
RNG = np.random.default_rng(0)
X = RNG.normal(size=N)
ROWS = np.arange(N)
KEYS = RNG.permutation(90_000)[:N] + 1000
EACH_LIBRARY = pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])


def cycle(*cells):
    return [cells[i % len(cells)] for i in range(N)]


def with_rare(cells, *rare):
    return [*map(str, cells[len(rare) :]), *rare]


def fit(columns, /, library=pd.DataFrame, **options):
    """Return an encoder of these columns and one of floats, and their parsed cells by name."""
    frame = library({"x": X, **columns})
    encoder = TableEncoder(**options).fit(frame)
    return encoder, {own.name: cells for own, cells in zip(*encoder.cells(frame), strict=True)}


@pytest.mark.parametrize(
    "cells",
    [
        np.where(ROWS % 4, -10, RNG.integers(2, 41, N)),  # a fixed loss
        np.where(ROWS % 20, RNG.normal(5, 8, N), -100),  # a total loss
        np.where(ROWS % 20, RNG.uniform(1, 20, N).round(2), 99.99),  # a price
    ],
)
def test_a_true_extreme_in_one_or_two_columns_is_a_number(cells):
    encoder, found = fit({"now": cells, "before": cells[::-1]})
    assert found["now"].tolist() == cells.tolist()
    assert not any("missing" in note for note in encoder.notes_)


@pytest.mark.parametrize("amounts", [0, 3])
def test_a_code_that_several_columns_share_holds_in_all_of_them(amounts):
    skipped = ROWS % 7 == 0
    answers = {f"grade {i}": RNG.integers(0, 5, N) for i in range(6)}
    answers |= {f"amount {i}": RNG.gamma(2, 50, N) + 20 for i in range(amounts)}
    answers |= {"agrees": RNG.integers(0, 2, N), "children": RNG.integers(0, 4, N)}
    columns = {name: np.where(skipped, -1, cells) for name, cells in answers.items()}
    encoder, found = fit(columns | {"mood": RNG.integers(-1, 2, N)})
    assert all((np.isnan(found[name]) == skipped).all() for name in answers)
    assert found["mood"].min() == -1
    assert encoder.columns_["agrees"] == "category"
    assert not encoder.unseen(pd.DataFrame({"x": X, "mood": 0, **columns}))


def test_a_code_is_shared_whatever_its_rows_and_alone_it_is_pointed_out():
    columns = {name: np.where(RNG.random(N) < 0.1, -200, RNG.gamma(2, 9, N)) for name in "abc"}
    assert all(np.nanmin(fit(columns)[1][name]) > 0 for name in "abc")
    encoder, found = fit({"a": columns["a"]})
    assert found["a"].min() == -200
    assert any("(-200)" in note and "na_values" in note for note in encoder.notes_)


@pytest.mark.slow
@EACH_LIBRARY
@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["100K", "990K"] * 20 + ["8.2M", "40M"], [1e5, 99e4] * 20 + [82e5, 4e7]),
        (["€565K", "€110.5M", "€0"], [565e3, 110.5e6, 0]),
        (["950", "1.2k"], [950, 1200]),
        ([f"{n}K" for n in range(100, 130)], range(100_000, 130_000, 1000)),
        (["48.2 N", "51.5 N"] * 20 + ["33.9 S"], [48.2, 51.5] * 20 + [-33.9]),
        (["2.3° E", "74° W"], [2.3, -74]),
        (["273.1 K", "300 K"], [273.1, 300]),
        (["3.3-", "1,200.50-", "7"], [-3.3, -1200.5, 7]),
        (["\uff11\uff12\uff0e\uff15", "\uff17", "3"], [12.5, 7, 3]),
    ],
)
def test_suffixes_signs_and_wide_digits_give_the_true_numbers(library, cells, numbers):
    assert fit({"c": cycle(*cells)}, library)[1]["c"].tolist() == cycle(*numbers)


@pytest.mark.slow
@EACH_LIBRARY
@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("has_phone", ROWS % 2, "category"),
        ("Index", X * 2, "number"),
        ("FemaleID", list(map(str, X)), "number"),
        ("league_id", cycle(103, 104), "category"),
        ("zip", cycle(90210, 10001, 60601), "category"),
        ("place", RNG.permutation(N) + 1, "number"),
        ("obs", ROWS + 1, "id"),
        ("year", ROWS + 1400, "number"),
        ("week", cycle("2024-W01", "1991 W06"), "date"),
        ("order date", ROWS + 44_199, "date"),
        ("StartDate", 20240301 + ROWS % 28, "date"),
        ("sales to date", KEYS, "number"),
        ("race", cycle("100m", "400m", "5k", "10k"), "category"),
        ("size", cycle("32B", "34B", "34K"), "category"),
        ("season", cycle("2007-08", "2011-12", "2012-13"), "category"),
        ("series", cycle("Marvel 2019", "Junior 2020"), "category"),
        ("screen", cycle([1920, 1080], [800, 600]), "category"),
        ("sales_to_date", 12_000 + KEYS % 50_000, "number"),
        ("code_size", KEYS, "number"),
        ("copy_number", KEYS, "number"),
        ("AMOUNT_PAID", KEYS, "number"),
        *((name, KEYS, "id") for name in ("id_client", "GEOID", "CODGEO", "Kundennummer")),
        ("invoice number", KEYS, "id"),
        ("film", cycle("Episode I", None), "category"),
        ("ticked", cycle(1, None), "category"),
        (
            "job",
            ["clerk"] * (N - 30) + [f"job {chr(97 + i % 26) * (1 + i)}" for i in range(30)],
            "category",
        ),
        ("class", cycle("1. Industrial", "2. Information"), "category"),
        ("rooms", with_rare(ROWS % 4, "4+"), "category"),
        ("quarter", with_rare(ROWS % 4 + 1, "1OT", "1OT"), "category"),
        ("cylinders", with_rare(ROWS % 5 + 3, "rotary"), "category"),
        ("floor", with_rare(cycle("4th", "5th"), "1st", "2nd"), "category"),
        ("grade", cycle("1", "2", "2-", "3"), "category"),
        ("family", with_rare(ROWS // 4, "136A"), "id"),
        ("house", with_rare(ROWS // 4, "12B"), "id"),
        ("area", with_rare(98100 + ROWS % 60, "98115-4820"), "id"),
        ("station", with_rare(100 + ROWS % 90, "c168"), "id"),
        ("remark", ["12", "7.5", "3", "late", "see above", "n.b."] + [None] * (N - 6), "text"),
        ("odds", [f"{own / 100} to 1" for own in KEYS], "text"),
        ("month", cycle("2024-01", "2024-02"), "date"),
        ("month", cycle("Jan 2024", "February 2024"), "date"),
        ("quarter", cycle("2024Q1", "2024Q2"), "date"),
        ("sold", cycle("20240301T000000", "20240302T120000"), "date"),
        ("column_names", cycle("a", "b"), "category"),
        ("word", cycle("a\0b", "a\0c", "a"), "category"),
    ],
)
def test_the_kind_that_loses_least_is_taken_and_what_is_left_out_is_noted(
    library, name, cells, kind
):
    encoder, _ = fit({name: cells}, library)
    assert encoder.columns_[name] == kind
    if kind not in ("number", "category"):
        assert any(
            "left out" in note and name in note and "pass" in note for note in encoder.notes_
        )


@pytest.mark.parametrize(
    "cells",
    [
        with_rare(18 + ROWS % 60, "20-25"),
        with_rare(100 + ROWS, "1O5"),
        with_rare([f"{n / 10} N" for n in ROWS], "20.5 S", "-33.9 S"),
    ],
)
def test_a_slip_among_measurements_is_named(cells):
    with pytest.raises(ValueError, match=f"'{cells[-1]}' is not a number"):
        fit({"c": cells})


def test_a_single_99_and_the_contrasts_of_a_regression_are_numbers():
    contrasts = {f"level {i}": np.where(ROWS % 4 == 3, -1, i == ROWS % 4) for i in range(3)}
    columns = {"q": np.where(ROWS % 50, ROWS % 19, 99), "goals": np.where(ROWS == 7, 99, ROWS % 29)}
    found = fit(columns | contrasts)[1]
    assert [name for name, cells in found.items() if np.isnan(cells).any()] == ["q"]


def test_a_weight_brings_back_a_column_that_was_left_out():
    encoder, found = fit({"GEOID": KEYS, "id": KEYS}, weights={"GEOID": 1})
    assert encoder.columns_ == {"x": "number", "GEOID": "number", "id": "id"}
    assert found["GEOID"].tolist() == KEYS.tolist()


@pytest.mark.parametrize(
    "convert",
    [
        lambda months: months,
        lambda months: months.astype(str),
        lambda months: months.dt.strftime("%b %Y"),
        lambda months: months.dt.strftime("%Y %B"),
        lambda months: months.dt.strftime("%m/%Y"),
        lambda months: months.dt.to_timestamp().dt.strftime("%Y%m%dT%H%M%S"),
    ],
)
@pytest.mark.parametrize("library", [pd.DataFrame, lambda columns: pa.table(pd.DataFrame(columns))])
def test_months_are_dates_and_can_be_learnt_as_such(convert, library):
    months = pd.Series(pd.period_range("1990-01", periods=N, freq="M"))
    assert fit({"c": convert(months)}, library)[0].columns_["c"] == "date"
    seconds = (months.dt.to_timestamp() - pd.Timestamp(0)).dt.total_seconds()
    assert fit({"c": convert(months)}, library, columns=["c"])[1]["c"].tolist() == seconds.tolist()


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (["Lyon", "lyon", "LYON", "Nice"], 2),
        (["No", "no", "NY", "ny"], 2),
        (["iPhone", "iphone", "Pixel"], 2),
        (["yes", "TRUE", "1", "no", "0"], 2),
        (["F", "N", "T"], 3),
        (["AaBb", "AABb", "aabb"], 3),
    ],
)
def test_spellings_of_one_thing_are_one_level(cells, count):
    encoder, _ = fit({"c": cycle(*cells)})
    assert len(encoder.learnt_[0].levels) == count
    assert any("categories=['c']" in note for note in encoder.notes_) == (count < len(cells))
    assert len(fit({"c": cycle(*cells)}, categories=["c"])[0].learnt_[0].levels) == len(cells)


@pytest.mark.parametrize(
    ("cells", "option"),
    [
        (cycle("2,800", "3,100"), "decimal=','"),
        (cycle("1.5K", "2M"), "categories="),
        (cycle("1.5", "2.5-"), "categories="),
        (cycle("1.5", "2", "none"), "categories="),
        (cycle("red", "blue", "?"), "categories="),
        (cycle("1", "2", "unknown"), "na_values="),
        (cycle("Episode I", None), "ignore="),
        (np.where(ROWS % 9, X, -999), "sentinels=False"),
        (np.exp(3 * X), "compress=False"),
    ],
)
def test_each_guess_has_a_note_with_its_option(cells, option):
    [note] = fit({"column_c": cells})[0].notes_
    assert "column_c" in note
    assert option in note


def test_plain_columns_need_no_note_and_a_report_without_rows_gets_no_cell():
    assert fit({"c": cycle("a", "b"), "n": ROWS % 9, "flag": ROWS % 2})[0].notes_ == ()
    encoder, _ = fit({"c": cycle("Zoe", "ZOE", "Al"), "n": with_rare(ROWS % 3, "Quentin")})
    assert len(encoder.notes_) == len(encoder._notes_without_cells_) == 2
    for word in ("Zoe", "Quentin"):
        assert word in str(encoder.notes_)
        assert word not in str(encoder._notes_without_cells_)


def test_record_batches_and_run_end_encoded_columns_are_read():
    table = pa.table({"x": X, "n": ROWS // 50, "c": ["a"] * 200 + ["b"] * 400})
    runs = pa.table({name: pc.run_end_encode(table[name]) for name in table.column_names})
    for frame in (table.to_batches()[0], runs):
        assert (TableEncoder().fit_transform(frame) == TableEncoder().fit_transform(table)).all()


@pytest.mark.parametrize("na_values", [(), ["3"]])
@pytest.mark.parametrize("odd", ["", None, "nan", " "])
def test_empty_cells_among_numbers_as_text_are_read_alike_by_each_library(odd, na_values):
    cells = {"score": cycle("1.5", "", "3", "-20", odd, "4e2")}
    expected = cycle(1.5, np.nan, np.nan if na_values else 3, -20, np.nan, 400)
    for library in (pd.DataFrame, pa.table):
        np.testing.assert_array_equal(
            fit(cells, library, na_values=na_values)[1]["score"], expected
        )
