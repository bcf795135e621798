"""Parquet files keep their types."""

import datetime as dt
import uuid
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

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
        "list": pa.array([[1, 2], None]),
        "struct": pa.array([{"a": 1}, None]),
        "map": pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int8())),
    }
    expected = ["ff00", "[1, 2]", "{'a': 1}", "[('a', 1)]"]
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
