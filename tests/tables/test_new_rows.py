"""The fit decides how each column is read, and `impute` changes only what is missing."""

import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import compute as pc

from uncrease import TableEncoder, TableMap

pytestmark = pytest.mark.native
N = 48
DAY = pd.Timestamp("2024-03-01")


def text(values, write):
    return pd.Series(list(map(write, values)))


def in_german(number):
    return number.translate(str.maketrans(".,", ",."))


# Each makes a column from whole numbers between 0 and 9,999. Some cells of the text columns, such
# as 2.500, would be ambiguous alone.
COLUMNS = {
    "floats": lambda n: pd.Series(n / 7),
    "short floats": lambda n: pd.Series(n / 7, dtype="float32"),
    "nullable floats": lambda n: pd.Series(n / 7, dtype="Float64"),
    "small integers": lambda n: pd.Series(n % 100, dtype="Int8"),
    "Arrow integers": lambda n: pd.Series(n, dtype="int32[pyarrow]"),
    "huge integers": lambda n: pd.Series(-(2**60) - n * (2**40 + 1), dtype="Int64"),
    "decimals": lambda n: pd.Series([decimal.Decimal(int(v)).scaleb(-2) for v in n]),
    "booleans": lambda n: pd.Series(n % 2 == 0, dtype="boolean"),
    "flags": lambda n: pd.Series(n % 2, dtype="Int64"),
    "durations": lambda n: pd.Series(pd.to_timedelta(n * 1_000_000_007, "ns")),
    "times": lambda n: pd.Series(DAY + pd.to_timedelta(n, "h")).dt.tz_localize("Asia/Tokyo"),
    "days": lambda n: pd.Series([DAY.date() + datetime.timedelta(int(v)) for v in n]),
    "milliseconds": lambda n: pd.Series(pd.to_timedelta(1 + n % 49, "ms")).dt.as_unit("ms"),
    "clock times": lambda n: pd.Series([datetime.time(v % 24, v % 60) for v in n]),
    "words": lambda n: text(n % 4, ["red", "Red", "blue", "01"].__getitem__),
    "ticks": lambda n: text(n % 2, ["x", ""].__getitem__),
    "categorical": lambda n: pd.Series(n % 3).map(dict(enumerate("abc"))).astype("category"),
    "ordered": lambda n: pd.Series(pd.Categorical.from_codes(n % 3, [*"SML"], ordered=True)),
    "grouped": lambda n: text(n, lambda v: f"{v:,}" if v % 2 else f"{v + 0.5:,}"),
    "German": lambda n: text(n, lambda v: in_german(f"{v:,}" if v % 2 else f"{v + 0.5:,}")),
    "prices": lambda n: text(n, lambda v: f"${v / 4:,.2f}"),
    "weights": lambda n: text(n, lambda v: f"{v / 8} kg" if v % 29 else f"{v} lb"),
    "amounts": lambda n: text(n, lambda v: f"{v}K" if v < 5000 else f"{v / 1000}M"),
    "codes": lambda n: pd.Series(np.where(n % 5, n % 7, -999)),
}
LIBRARIES = [pd.DataFrame, pl.from_pandas, lambda frame: pa.Table.from_pandas(frame)]
tables = st.tuples(
    st.integers(0, 2**32),
    st.lists(st.sampled_from(list(COLUMNS)), min_size=3, max_size=7, unique=True),
    st.sampled_from(LIBRARIES),
)


def table_with_gaps(seed, names):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: COLUMNS[name](rng.integers(0, 10_000, N)) for name in names})
    gaps = rng.random(frame.shape) < 0.15
    gaps[:, [name == "codes" for name in names]] = False
    return frame.mask(gaps).assign(x=rng.normal(size=N))


def cells_of(frame):
    """Return each column's type and its cells, with None for a null."""
    if isinstance(frame, pd.DataFrame):
        return {n: (c.dtype, [None if pd.isna(v) else v for v in c]) for n, c in frame.items()}
    if isinstance(frame, pl.DataFrame):
        return {own.name: (own.dtype, own.to_arrow().to_pylist()) for own in frame}
    return {name: (frame[name].type, frame[name].to_pylist()) for name in frame.column_names}


@pytest.mark.slow
@given(tables, st.booleans())
def test_a_row_has_the_same_features_alone_as_in_its_frame(table, all_columns):
    seed, names, library = table
    frame = library(table_with_gaps(seed, names))
    encoder = TableEncoder([*names, "x"] if all_columns else None).fit(frame)
    features = encoder.transform(frame)
    for row in range(0, N, 3):
        assert encoder.transform(frame[row : row + 1]).tobytes() == features[row].tobytes()


@pytest.mark.slow
@given(tables)
def test_imputing_changes_no_known_cell_and_no_type(table):
    seed, names, library = table
    frame = library(table_with_gaps(seed, names))
    model = TableMap(2, 3, columns=[*names, "x"]).fit(frame)
    filled = model.impute(frame)
    before, after = cells_of(frame), cells_of(filled)
    for name, (kind, cells) in before.items():
        assert after[name][0] == kind
        known = [row for row, cell in enumerate(cells) if cell not in (None, -999)]
        assert [after[name][1][row] for row in known] == [cells[row] for row in known]
        assert name == "ticks" or None not in after[name][1]
    unread = {
        c.name for c, own in zip(*model.encoder_.cells(filled), strict=True) if np.isnan(own).any()
    }
    assert unread <= {"weights"}  # whose few cells in another unit are known, and stay


@pytest.mark.slow
@pytest.mark.parametrize("name", list(COLUMNS))
@pytest.mark.parametrize("library", LIBRARIES, ids=["pandas", "polars", "Arrow"])
def test_a_row_is_imputed_alone_as_in_its_frame(name, library):
    frame = table_with_gaps(0, [name])
    row, frame = int(frame[name].isna().argmax()), library(frame)
    model = TableMap(2, 3, columns=[name, "x"]).fit(frame)
    alone, whole = model.impute(frame[row : row + 1]), model.impute(frame)[row : row + 1]
    np.testing.assert_allclose(*map(model.encoder_.transform, (alone, whole)), atol=1e-3)
    assert cells_of(alone)[name][0] == cells_of(whole)[name][0]


def test_imputing_keeps_arrows_rarer_types():
    numbers = pa.array([None if i == 5 else i // 4 for i in range(N)])
    months = pd.Series(pd.period_range("2020", periods=N, freq="M")).mask(np.arange(N) == 7)
    frame = pa.table({"x": np.arange(N) / 2, "runs": pc.run_end_encode(numbers), "month": months})
    filled = TableMap(2, 3, weights={"month": 1}).fit(frame).impute(frame)
    assert filled.schema == frame.schema
    assert None not in filled["runs"].to_pylist() + filled["month"].to_pylist()


def test_the_declared_decimal_mark_holds_beside_a_column_of_floats():
    frame = pd.DataFrame({"a": ["1,250", "2,500"], "b": [0.5, 0.7]})
    assert TableEncoder(decimal=",").fit(frame).cells(frame).cells[0].tolist() == [1.25, 2.5]


def test_new_rows_are_read_in_the_fitted_notation_or_refused():
    encoder = TableEncoder().fit(pd.DataFrame({"a": ["2.500", "1.200,5", "7"]}))
    assert encoder.cells(pd.DataFrame({"a": ["2.500"]})).cells[0].tolist() == [2500]
    mixed = pd.DataFrame({"a": [2.125, "2.125"]})
    assert encoder.cells(mixed).cells[0].tolist() == [2.125, 2125]
    with pytest.raises(ValueError, match=r"'2\.5' is not a number with the decimal mark ','"):
        encoder.transform(pd.DataFrame({"a": ["2.500", "2.5"]}))
    whole = TableEncoder().fit(pd.DataFrame({"a": [950, 800, 20]}))
    with pytest.raises(ValueError, match="1,250 could have a decimal mark"):
        whole.transform(pd.DataFrame({"a": ["1,250", "1,250.5"]}))


SPELLINGS = [
    (False, True),
    (0, 1),
    (0.0, 1.0),
    ("FALSE", "TRUE"),
    ("no", "yes"),
    ("N", "Y"),
    ("0", "1"),
]


@pytest.mark.slow
@pytest.mark.parametrize("fitted", [*SPELLINGS, (None, "x"), (None, True)])
def test_booleans_and_their_spellings_are_the_same_levels(fitted):
    def frame(spelling):
        return pd.DataFrame(
            {"flag": [spelling[i % 3 == 0] for i in range(N)], "x": np.sin(range(N))}
        )

    model = TableMap(2, 3).fit(frame(fitted))
    assert model.columns_["flag"] == "category"
    for spelling in SPELLINGS:
        assert model.annotate(frame(spelling)).equals(model.annotate(frame(fitted)))


@pytest.mark.parametrize("share", [0.04, 0.5])
def test_a_column_that_is_0_or_a_year_is_filled_with_0_or_a_year(share):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=1000), "rooms": rng.integers(1, 9, 1000)})
    is_renovated = frame["x"] + rng.normal(0, 0.3, 1000) > frame["x"].quantile(1 - share)
    frame["renovated"] = np.where(is_renovated, rng.integers(1950, 2020, 1000), 0)
    gaps = rng.random((1000, 3)) < [0, 0.2, 0.2]
    filled = TableMap().fit(frame.mask(gaps)).impute(frame.mask(gaps))[gaps[:, 2]]
    assert filled["renovated"].isin([0, *range(1950, 2020)]).all()
    assert ((filled["renovated"] > 0) == is_renovated[gaps[:, 2]]).mean() > 0.8
    assert filled["rooms"].isin(range(1, 9)).all()


def test_an_outliers_reason_names_a_cell_that_differs_from_what_was_expected():
    rng = np.random.default_rng(0)
    x = rng.normal(size=2000)
    frame = pd.DataFrame({"x": x, "excess": np.maximum(x, 0), "flag": (x > 1).astype(int)})
    frame["twin"] = x + rng.normal(0, 0.05, 2000)
    new = pd.DataFrame(
        {
            "x": [-3, -2, -9, 3],
            "excess": [0, 0, 0, 0],
            "flag": [1, 0, 0, 0],
            "twin": [-3, 2, -9, -3],
        }
    )
    reasons = [own for own in TableMap().fit(frame).annotate(new)["reason"] if own]
    assert len(reasons) >= 3
    for reason in reasons:
        assert not reason.startswith(("excess is 0, where about 0 ", "flag is 1, where about"))
