"""Parquet files keep their types."""

import datetime as dt
import uuid
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

from helpers import run_python
from uncrease._tables.read import ReadOptions, read_file


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.parquet"


def read(path, **options):
    return read_file(path, ReadOptions(**options))


def levels(column):
    return column.combine_chunks().dictionary.to_pylist(), column.type.ordered


def test_plain_types_are_kept(path):
    cells = [2**60 + 1, 0.1, True, "NA", Decimal("1.10"), dt.date(2020, 1, 2), dt.timedelta(3)]
    table = pa.table({f"c{at}": [cell, None] for at, cell in enumerate(cells)})
    parquet.write_table(table, path)
    file = read(path)
    assert pa.table(file.columns, file.names).equals(table)
    assert (file.lines.tolist(), file.separator, file.row_names) == ([1, 2], "", [])


def test_other_types_become_text(path):
    key = uuid.UUID(int=2**127 + 255)
    columns = {
        "bytes": pa.array([b"\xff\x00", None]),
        "list": pa.array([["a", "b"], None]),
        "matrix": pa.array([[[1], [2]], None]),
        "struct": pa.array([{"a": 1}, None]),
        "map": pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int8())),
    }
    expected = ["ff00", "['a', 'b']", "[[1], [2]]", "{'a': 1}", "[('a', 1)]"]
    if int(pa.__version__.split(".")[0]) >= 21:  # which marks them as such
        columns["uuid"] = pa.array([key.bytes, None], pa.uuid())
        expected.append(str(key))
    parquet.write_table(pa.table(columns), path)
    assert [c.to_pylist() for c in read(path).columns] == [[text, None] for text in expected]


def test_pandas_categories(path):
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["high", "low", None], ["low", "mid", "high"], ordered=True),
            "code": pd.Categorical([7, 2, None]),
            "stars": pd.Categorical([3, 1, 2], ordered=True),
            "none": pd.Categorical([None] * 3),
        }
    )
    frame.to_parquet(path, row_group_size=2)
    size, code, stars, none = read(path).columns
    assert levels(size) == (["low", "mid", "high"], True)
    assert (levels(code), levels(stars)) == (([2, 7], False), ([1, 2, 3], True))
    assert (code.to_pylist(), none.null_count) == ([7, 2, None], 3)


def test_polars_categories(path):
    pl.DataFrame(
        {
            "area": pl.Series(["NA", "EU", "1"], dtype=pl.Categorical),
            "size": pl.Series(["high", None, "l;ów"], dtype=pl.Enum(["l;ów", "mid", "high"])),
        }
    ).write_parquet(path)
    area, size = read(path).columns
    assert (area.to_pylist(), area.type.ordered) == (["NA", "EU", "1"], False)
    assert size.to_pylist() == ["high", None, "l;ów"]
    assert levels(size) == (["l;ów", "mid", "high"], True)


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([9, 2, 4], name="order"),
        pd.Index([9, 2, 4]),
        pd.RangeIndex(3, name="order"),
        pd.RangeIndex(10, 40, 10),
        pd.MultiIndex.from_arrays([["a", "a", "b"], [1, 2, 1]], names=["site", None]),
    ],
)
def test_a_pandas_index_gives_row_names(path, index):
    pd.DataFrame({"x": [0.5, 1.5, 2.5]}, index).to_parquet(path)
    file = read(path)
    assert file.names == ["x", *(name or "" for name in index.names)]
    assert file.used == [0, *file.row_names] == list(range(1 + index.nlevels))
    assert file.columns[-1].to_pylist() == index.get_level_values(-1).tolist()


def test_rows_can_be_skipped_and_damage_is_named(path):
    pd.DataFrame({"x": [5, 6, 7, 8]}).to_parquet(path)
    file = read(path, skip=1, skip_footer=1)
    assert (file.names, file.columns[0].to_pylist(), file.lines.tolist()) == (["x"], [6, 7], [2, 3])
    with pytest.raises(ValueError, match="empty after --skip"):
        read(path, skip=4)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ValueError, match="not a complete Parquet file"):
        read(path)


@pytest.mark.parametrize(
    "kind", [pa.list_(pa.int8()), pa.large_list(pa.float64()), pa.list_(pa.float32(), 2)]
)
def test_lists_of_numbers_are_kept(path, kind):
    parquet.write_table(pa.table({"vector": pa.array([[1, 2], [3, None]], kind)}), path)
    [column] = read(path).columns
    assert (column.type, column.to_pylist()) == (kind, [[1, 2], [3, None]])


def test_int96_dates_do_not_overflow(path):
    dates = [dt.datetime(9999, 12, 31), dt.datetime(1, 1, 1), dt.datetime(2024, 5, 6, 7, 8, 9, 10)]
    table = pa.table({"valid_to": [*dates, None]})
    parquet.write_table(table, path, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read(path).columns[0].to_pylist() == [*dates, None]


@pytest.mark.parametrize("frequency", ["Y", "Q-MAR", "M", "2M", "W", "D", "h", "min"])
def test_a_period_is_its_start(path, frequency):
    periods = pd.PeriodIndex(["2024-02-14 10:30", None, "1960-01-01"], freq=frequency)
    pd.DataFrame({"when": periods}, periods.rename("index")).to_parquet(path)
    starts = [None if period is pd.NaT else period.start_time for period in periods]
    assert [column.to_pylist() for column in read(path).columns] == [starts, starts]


@pytest.mark.slow
def test_a_period_of_an_older_pandas_is_read_in_a_new_process(path):
    extension = {
        "ARROW:extension:name": "pandas.period",
        "ARROW:extension:metadata": '{"freq": "A-DEC"}',
    }
    schema = pa.schema([pa.field("year", pa.int64(), metadata=extension)])
    parquet.write_table(pa.table([[54, 1030]], schema=schema), path)
    result = run_python(
        """
        from pathlib import Path
        from uncrease._tables.read import ReadOptions, read_file

        print(*read_file(Path("table.parquet"), ReadOptions()).columns[0].to_pylist())
        """,
        cwd=path.parent,
    )
    assert result.stdout == "2024-01-01 00:00:00 3000-01-01 00:00:00\n", result.stderr
