"""A file that is past a limit is refused before it takes the memory."""

import gzip
import sys
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from helpers import reads_workbooks, run_python
from uncrease._tables.read import ReadOptions, read_file

pytestmark = pytest.mark.slow


def write_book(path, cell):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, 2], [3, 4]):
        book.active.append(row)
    book.active[cell] = 1
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: b"x\n" + b"1" * 2**25 + b"\n", "line 2 is longer than the limit of 32 MiB"),
        (lambda: b"," * 10**6, "1,000,001 cells, and the limit is 1,000,000"),
    ],
)
def test_a_line_has_limits(tmp_path, text, message):
    path = tmp_path / "long.csv.gz"
    path.write_bytes(gzip.compress(text(), 1))
    with pytest.raises(ValueError, match=message):
        read_file(path, ReadOptions())


def test_a_workbook_on_an_older_python_is_refused(tmp_path, monkeypatch):
    path = write_book(tmp_path / "book.xlsx", "A4")
    monkeypatch.setattr(sys, "version_info", (3, 10, 0))
    with pytest.raises(ValueError, match=r"Python 3\.11 or later; save the sheet as CSV"):
        read_file(path, ReadOptions())


@reads_workbooks
def test_a_cell_far_from_the_others_is_refused(tmp_path):
    near, far = write_book(tmp_path / "near.xlsx", "A999"), tmp_path / "far.xlsx"
    with zipfile.ZipFile(near) as source, zipfile.ZipFile(far, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b'999"', b'2000000000"'))
    for path in (far, write_book(tmp_path / "corner.xlsx", "XFD1048576")):
        with pytest.raises(ValueError, match=r"too far from the others.*row 1,048,576"):
            read_file(path, ReadOptions())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap")
@reads_workbooks
def test_refusals_under_a_cap_on_memory(tmp_path):
    (tmp_path / "rows.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 2**20) * 1000)
    write_book(tmp_path / "sparse.xlsx", "CA1048576")
    result = run_python(
        """
        import resource
        from pathlib import Path
        from uncrease._tables.read import ReadOptions, read_file

        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
        for name in ("rows.csv.gz", "sparse.xlsx"):
            try:
                read_file(Path(name), ReadOptions())
            except MemoryError as error:
                print(error)
        """,
        cwd=tmp_path,
    )
    assert result.stdout.count("may use 2.0 GiB") == 2, result.stderr
    assert "span 1,048,576 rows and 79 columns" in result.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap")
def test_the_memory_check_counts_list_items_parts_and_zipped_bytes(tmp_path):
    rows = pa.FixedSizeListArray.from_arrays(np.zeros(2**20, np.int8), 1024)
    part = pa.table({"vector": rows})
    (tmp_path / "parts").mkdir()
    parquet.write_table(part, tmp_path / "part.parquet")
    for number in range(70):
        (tmp_path / f"parts/{number}.parquet").write_bytes((tmp_path / "part.parquet").read_bytes())
    with zipfile.ZipFile(tmp_path / "rows.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("rows.csv", b"1\n" * 2**26)
    result = run_python(
        """
        import resource
        from pathlib import Path
        from uncrease._tables.read import ReadOptions, read_file

        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
        for name in ("parts", "rows.zip"):
            try:
                read_file(Path(name), ReadOptions())
            except MemoryError as error:
                print(error)
        """,
        cwd=tmp_path,
    )
    assert result.stdout.count("it is too large") == 2, result.stderr
