"""What a column is taken for, in every library and from a file."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from uncrease import TableEncoder

N = 240
RNG = np.random.default_rng(0)
X = RNG.normal(size=N)
SHUFFLED = RNG.permutation(N)
LIBRARIES = [pd.DataFrame, pl.DataFrame, pa.table]


def cycle(*cells):
    return [cells[i % len(cells)] for i in range(N)]


def fitted(cells, name="c", library=pd.DataFrame, **options):
    frame = library({"x": X, name: cells})
    encoder = TableEncoder(**options).fit(frame)
    names = [column.name for column in encoder.learnt_]
    return encoder, dict(zip(names, encoder.cells(frame).cells, strict=True)).get(name)


@pytest.mark.slow
@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["45%", "7.5 %", "-3%"], [45, 7.5, -3]),
        (["$62.10", "-$5", "$1,200", "0"], [62.1, -5, 1200, 0]),
        (["12,50 €", "1.200,00 €"], [12.5, 1200]),
        (["12 kg", "7.25 kg", "NA"], [12, 7.25, np.nan]),
        (["(0.01)", "0.5", "(3.00)"], [-0.01, 0.5, -3]),
        (["1,097.25", "12"], [1097.25, 12]),
        (["2,800", "62"], [2800, 62]),  # beside a column with decimal points
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["1'400.25", "−2", "+3.", ".5", "1E-3"], [1400.25, -2, 3, 0.5, 0.001]),
        (["1.5", "#DIV/0!", "2", "-", None], [1.5, np.nan, 2, np.nan, np.nan]),
        (
            ["20.5 kmpl"] * 10 + ["9 kmpl"] * 12 + ["17 km/kg", " kmpl"],
            [20.5] * 10 + [9] * 12 + [np.nan] * 2,
        ),
    ],
)
def test_numbers_in_any_notation(library, cells, numbers):
    encoder, found = fitted(cycle(*cells), library=library)
    assert encoder.columns_["c"] == "number"
    np.testing.assert_array_equal(found, cycle(*numbers))


@pytest.mark.slow
@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("uid", SHUFFLED * 7, "id"),
        ("CustomerNo", SHUFFLED * 7, "id"),
        ("% Key", SHUFFLED * 7, "id"),
        ("Sample Number", SHUFFLED % 50, "id"),
        ("Unnamed: 0", SHUFFLED * 2, "id"),
        ("order", SHUFFLED + 1001, "id"),
        ("c", SHUFFLED * 7 + 10**18, "id"),
        ("zip", 10001 + 37 * (SHUFFLED % 30), "id"),
        ("key", SHUFFLED % 12, "number"),
        ("price index", SHUFFLED * 7, "number"),
        ("mass", (SHUFFLED + 1) * 1e24, "number"),
        ("tail", [f"N{i % 60}X" for i in range(N)], "id"),
        ("ticket", [f"PC {i}" if i % 4 == 0 else str(17000 + i) for i in range(N)], "text"),
        ("torque", [f"{100 + i // 2}{'nm' if i % 2 else 'Nm'} at 2000" for i in range(N)], "text"),
        ("choices", cycle("1,3", "2", "4,1"), "category"),
        ("choices", cycle("1,2,3", "2", "1,4"), "category"),
        ("children", cycle("0", "1", "2", "3+"), "category"),
        ("race", cycle("100m", "400m", "1500m", "Mile", "Marathon"), "category"),
        ("weight", cycle("70 kg", "154 lb"), "category"),
        ("age", cycle("18_24", "25_34"), "category"),
        (
            "answer",
            cycle("I strongly agree.", "I do not really agree.", "I have no opinion."),
            "category",
        ),
        ("country", ["US"] * (N - 1) + [None], "constant"),
        ("when", cycle("2024-01-31", "2024-02-29"), "date"),
    ],
)
def test_kinds(library, name, cells, kind):
    assert fitted(cells, name, library)[0].columns_[name] == kind


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["NA", "EU", "AS"], ["AS", "EU", "NA"]),
        (["NA", "M", "F"], ["F", "M"]),
        (["x", ""], ["(blank)", "x"]),
        ([True, None], ["(blank)", "True"]),
        (["male", "male", "MALE", "female"], ["male", "female"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
    ],
)
def test_levels(library, cells, levels):
    names = fitted(cycle(*cells), library=library)[0].get_feature_names_out()
    assert names.tolist() == [*(f"c = {level}" for level in levels), "x"]


def test_thousands_of_levels_are_learnt_only_if_asked_for():
    tails = pd.DataFrame(
        {"tail": [f"N{i % 1500}X" for i in range(15_000)], "x": np.arange(15_000) % 7}
    )
    assert TableEncoder().fit(tails).columns_["tail"] == "id"
    assert not np.isnan(TableEncoder(["tail"]).fit(tails).cells(tails).cells[0]).any()


@pytest.mark.parametrize(
    ("others", "code", "is_gap"),
    [
        (RNG.gamma(2, 100, N), -99, True),
        (RNG.normal(10, 8, N), -999, True),
        (RNG.integers(1, 6, N), 99, True),
        (RNG.gamma(2, 100, N) + 50, 0, False),
        (RNG.normal(100, 5, N), 10_000, False),
        (RNG.integers(0, 2, N), -1, False),
        (RNG.integers(0, 41_000, N), 99_999, False),
    ],
)
def test_a_sentinel_is_a_gap_and_a_common_extreme_is_not(others, code, is_gap):
    marked = np.arange(N) % 10 == 0
    encoder, cells = fitted(np.where(marked, code, others))
    assert (np.isnan(cells) == (marked & is_gap)).all()
    assert (
        any(f"{code} is taken as a missing value in c" in note for note in encoder.notes_) == is_gap
    )
    assert not np.isnan(fitted(np.where(marked, code, others), sentinels=False)[1]).any()


@pytest.mark.parametrize("mark", ["***", ":", "unknown"])
def test_an_unknown_mark_is_named_and_can_be_declared(mark):
    cells = [mark if i % 9 == 0 else str(x) for i, x in enumerate(X)]
    with pytest.raises(ValueError, match="na_values=") as raised:
        fitted(cells)
    assert f"na_values=[{mark!r}]" in str(raised.value)
    assert np.isnan(fitted(cells, na_values=[mark])[1]).sum() == 27


def test_declared_numbers_are_gaps_in_numbers_and_categories():
    assert np.isnan(fitted(cycle(1, 2, 7), na_values=["7.0"])[1]).sum() == N / 3
    assert np.isnan(fitted(cycle(1, 2, 7), na_values=7, categories=["c"])[1]).sum() == N / 3


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["45%", "50%", "0.45"], "'0.45' is not a number in '%'"),
        (["1.5", "2.5", "3,25"], "'3,25' is not a number with the decimal mark '.'"),
        ([*(f"{n / 2} kg" for n in range(30)), "heavy"], "'heavy' is not a number"),
        ([*map(str, range(3750, 3780)), "3.7 kg"], "'3.7 kg' is not a number"),
        ([*(f"{n}.5 MB" for n in range(900, 930)), "1.2 GB"], "'1.2 GB' is not a number in 'MB'"),
    ],
)
def test_a_cell_in_another_notation_is_refused(cells, message):
    with pytest.raises(ValueError, match=message):
        fitted(cycle(*cells))


def test_a_lone_ambiguous_column_is_a_question():
    frame = pd.DataFrame({"income": ["2,800", "3,100", "900"], "choices": ["1,3", "2,4", "1,3"]})
    with pytest.raises(ValueError, match=r"2,800 could have a decimal mark.*decimal='\.'"):
        TableEncoder().fit(frame)
    encoder = TableEncoder(decimal=".").fit(frame)
    assert encoder.columns_ == {"income": "number", "choices": "category"}
    assert encoder.cells(frame[:1]).cells[1].tolist() == [2800]


def test_decimal_commas_beside_decimal_points_are_reported():
    cells = cycle("11", "3", "20,22")
    assert any("comma is taken as a decimal mark in c" in n for n in fitted(cells)[0].notes_)
    assert not TableEncoder().fit(pd.DataFrame({"c": cells, "n": cycle(1, 2)})).notes_


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("mark", ["inf", np.inf])
def test_infinity_can_be_declared_missing_as_its_error_advises(library, mark):
    cells = cycle(1.0, 2.0, np.inf)
    with pytest.raises(ValueError, match=r"na_values=\['inf'\]"):
        fitted(cells, library=library)
    assert np.isnan(fitted(cells, library=library, na_values=[mark])[1]).sum() == N / 3


ORDER = ["low", "middle", "high"]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"c": pd.Categorical(cycle("high", "low", None), ORDER, ordered=True)}),
        pl.DataFrame({"c": pl.Series(cycle("high", "low", None), dtype=pl.Enum(ORDER))}),
        pa.table({"c": pa.DictionaryArray.from_arrays(cycle(2, 0, None), ORDER, ordered=True)}),
    ],
)
def test_an_ordered_category_is_a_number(frame):
    encoder = TableEncoder().fit(frame)
    assert encoder.columns_ == {"c": "number"}
    np.testing.assert_array_equal(encoder.transform(frame)[:3, 0], [1, -1, np.nan])
    assert list(map(str, encoder.inverse_transform([[0.1], [9]])["c"])) == ["middle", "high"]


@pytest.mark.parametrize(
    "convert", [lambda f: f, pl.from_pandas, pa.table, lambda f: f.astype(str)]
)
def test_durations_are_numbers_and_so_are_dates_that_are_asked_for(convert):
    frame = pd.DataFrame(
        {
            "took": pd.to_timedelta([90, 30, 86_460], "s"),
            "when": pd.to_datetime(["1970-01-02", "1970-01-04", "1970-01-01"]),
        }
    )
    assert TableEncoder().fit(convert(frame)).columns_ == {"took": "number", "when": "date"}
    encoder = TableEncoder(["took", "when"]).fit(convert(frame))
    assert np.array(encoder.cells(convert(frame)).cells).tolist() == [
        [90, 30, 86_460],
        [86_400, 259_200, 0],
    ]
    back = encoder.inverse_transform(encoder.transform(convert(frame)))
    assert (np.asarray(back["when"]) == frame["when"]).all()


def test_a_date_that_could_be_read_two_ways_is_refused():
    with pytest.raises(ValueError, match="'01/02/2024' is not a date like 2024-03-31"):
        fitted(cycle("01/02/2024"), columns=["c"])
