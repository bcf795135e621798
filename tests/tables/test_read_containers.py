"""A table in a .zip file, and a table in a folder of Parquet files."""

import gzip
import io
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from helpers import reads_workbooks
from uncrease._tables.read import ReadOptions, read_file
from uncrease.cli.main import main

FRAME = pd.DataFrame({"x": [i * 1.5 for i in range(24)], "y": [i * i % 7 for i in range(24)]})
CELLS = FRAME.to_dict("list")
TEXT = FRAME.to_csv(index=False).encode()


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name):
    return read_file(Path(name), ReadOptions())


def cells_of(file):
    return {name: own.to_pylist() for name, own in zip(file.names, file.columns, strict=True)}


def zipped(members):
    with zipfile.ZipFile("a.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return Path("a.ZIP")


def folder_of(parts):
    for name, content in parts.items():
        (path := Path("parts", name)).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            parquet.write_table(pa.table(content), path)
    return "parts"


def workbook():
    FRAME.to_excel(content := io.BytesIO(), index=False, engine="openpyxl")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", lambda: TEXT),
        ("a", lambda: TEXT),
        ("export/a.csv.gz", lambda: gzip.compress(TEXT)),
        ("a.pq", FRAME.to_parquet),
        pytest.param("a.xlsx", workbook, marks=reads_workbooks),
    ],
)
def test_the_table_in_a_zip_file_is_read(name, content):
    file = read(zipped({"export/": b"", name: content(), "__MACOSX/._a.csv": b"\0"}))
    assert {name: list(map(float, own)) for name, own in cells_of(file).items()} == CELLS
    assert file.notes == []


def test_documents_in_a_zip_file_are_passed_over():
    file = read(zipped({"README.txt": b"Hello", "a.txt": TEXT, "codebook.pdf": b"%PDF"}))
    assert (file.names, len(file.lines)) == (["x", "y"], 24)
    assert file.notes == ["a.txt was read, as the only table in the .zip file."]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (
            {"train.csv": TEXT, "test.txt": TEXT},
            r"2 files that may be tables \(train.csv, test.txt",
        ),
        ({"README": b"Hello"}, "it holds no table"),
        ({"a.npy": b""}, "unpack it first"),
    ],
)
def test_a_zip_file_without_one_table_is_refused(members, message):
    with pytest.raises(ValueError, match=message):
        read(zipped(members))


def test_a_damaged_zip_file_is_refused():
    content = (path := zipped({"a.csv": TEXT})).read_bytes()
    for damaged in (content[:-30], content[:50] + b"oops" + content[54:], TEXT):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="it cannot be unpacked"):
            read(path)


def test_parts_are_read_in_their_natural_order():
    parts = {f"part-{i}.snappy.parquet": FRAME[2 * i : 2 * i + 2] for i in range(12)}
    extras = {"_SUCCESS": b"", ".part-0.crc": b"1", "_temporary/0.parquet": FRAME}
    file = read(folder_of(parts | extras))
    assert (cells_of(file), file.notes, file.lines[-1]) == (CELLS, [], 24)
    assert read(folder_of({"old.csv": TEXT})).notes == [
        "Only the folder's Parquet files were read, and not old.csv."
    ]


@pytest.mark.slow
def test_a_folder_that_dask_wrote():
    pytest.importorskip("dask.dataframe").from_pandas(FRAME, 12).to_parquet("parts")
    file = read("parts")
    assert (cells_of(file), file.row_names) == (CELLS | {"": list(range(24))}, [2])


def test_a_named_range_index_is_kept_across_parts():
    frame = FRAME.rename_axis("order")
    file = read(folder_of({"0.pq": frame[:10], "1.pq": frame[10:]}))
    assert (cells_of(file), file.row_names) == (CELLS | {"order": list(range(24))}, [2])


def test_partitions_become_columns():
    table = pa.table({"x": [1, 2, 3], "shop": ["007", "a/b c", None], "month": [10, 9, 9]})
    parquet.write_to_dataset(table, "parts", partition_cols=["month", "shop"])
    assert cells_of(read("parts")) == {
        "x": [3, 2, 1],
        "month": ["9", "9", "10"],
        "shop": [None, "a/b c", "007"],
    }


def test_parts_may_differ_in_the_order_and_the_width_of_their_columns():
    parts = {
        "0.parquet": {"x": pa.array([], pa.string())},
        "1.parquet": {"x": [1], "note": [None]},
        "2.parquet": {"note": ["late"], "x": [2.5]},
    }
    assert cells_of(read(folder_of(parts))) == {"x": [1, 2.5], "note": [None, "late"]}


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"_SUCCESS": b""}, r"a folder with no \.parquet files$"),
        ({"a.csv": TEXT}, r"pass one of its files \(a.csv\)"),
        ({"a.pq": FRAME, "b.pq": FRAME[["x"]]}, "a.pq and b.pq are not parts of one table.*'y'"),
        ({"a.pq": {"x": [1]}, "b.pq": {"x": ["one"]}}, "b.pq has other types .*Field x"),
        ({"a.pq": FRAME, "b.pq": b"PAR1"}, "b.pq is not a complete Parquet file"),
        ({"a.pq": FRAME, "_delta_log/0.json": b"{}"}, "Delta Lake"),
    ],
)
def test_a_folder_that_is_not_one_table_is_refused(parts, message):
    with pytest.raises(ValueError, match=message):
        read(folder_of(parts))


def test_an_output_cannot_overwrite_a_part(capsys):
    part = Path(folder_of({"year=2024/0.parquet": FRAME}), "year=2024/0.parquet")
    before = part.read_bytes()
    assert main(["map", "parts", "-o", "parts/report.html", "--save", str(part)]) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert part.read_bytes() == before
    for _ in range(2):  # an earlier output in the folder is no input
        assert main(["map", "parts", "-o", "parts/report.html"]) == 0
