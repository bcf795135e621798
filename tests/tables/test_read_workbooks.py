"""Workbooks keep the types and the places of their cells."""

import datetime as dt

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table
from openpyxl.styles import Font

from helpers import reads_workbooks
from uncrease._tables.read import ReadOptions, read_file

pytestmark = reads_workbooks
PEOPLE = [["id", "height", "weight"], *([f"p{i}", 170 + i, 60.5 + i] for i in range(8))]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def book_of(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return book


@pytest.fixture
def read(path):
    def read(rows, merged=(), **options):
        (book_of(rows, merged) if isinstance(rows, list) else rows).save(path)
        return read_file(path, ReadOptions(**options))

    return read


def rows_in(file):
    cells = zip(*(file.columns[at].to_pylist() for at in file.used), strict=True)
    return [[file.names[at] for at in file.used], *map(list, cells)]


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ([1, None, -(2**53)], pa.int64(), None),
        ([1, 0.1, 2], pa.float64(), None),
        ([1, 1e18, 2], pa.float64(), None),
        ([True, None, False], pa.bool_(), None),
        ([dt.date(2020, 1, 2), None, dt.date(1999, 5, 6)], pa.date32(), None),
        ([dt.datetime(2020, 1, 2), dt.datetime(2020, 1, 2, 3), None], pa.timestamp("us"), None),
        ([dt.time(3, 4), dt.time(15), None], pa.time64("us"), None),
        ([dt.timedelta(hours=30), dt.timedelta(minutes=5), None], pa.duration("us"), None),
        (["007", "NA", "1,5"], pa.string(), None),
        ([4, "#DIV/0!", " "], pa.int64(), [4, None, None]),
        ([17599, 0.1, "PC 1"], pa.string(), ["17599", "0.1", "PC 1"]),
        ([True, 2, dt.date(2020, 1, 2)], pa.string(), ["TRUE", "2", "2020-01-02"]),
    ],
)
def test_a_column_keeps_its_type(read, cells, kind, expected):
    file = read([["n", "value"], *map(list, enumerate(cells))])
    assert (file.columns[1].type, file.columns[1].to_pylist()) == (kind, expected or cells)
    assert (file.separator, file.lines.tolist()) == ("", [2, 3, 4])


def test_every_format_gives_the_same(tmp_path):
    frame, old = pd.DataFrame(PEOPLE[1:], columns=PEOPLE[0]), xlwt.Workbook()
    sheet = old.add_sheet("people")
    for line, row in enumerate(PEOPLE, 2):
        for column, value in enumerate(row, 1):
            sheet.write(line, column, value)
    old.save(tmp_path / "a.xls")
    for name, engine in [("a.xlsx", "xlsxwriter"), ("a.xlsm", "openpyxl"), ("a.ods", "odf")]:
        frame.to_excel(tmp_path / name, engine=engine, index=False, startrow=2, startcol=1)
    for path in tmp_path.iterdir():
        file = read_file(path, ReadOptions())
        assert (rows_in(file), file.used, file.lines[0]) == (PEOPLE, [1, 2, 3], 4)
        for damaged in (path.read_bytes()[:600], b"x,y\n1,2\n"):
            path.write_bytes(damaged)
            with pytest.raises(ValueError, match="not a complete workbook"):
                read_file(path, ReadOptions())


def test_names_stay_over_their_columns(read):
    rows = [[170 + i, 60 + i, 30 + i, i] for i in range(6)]
    assert read([["height", "weight", "age"], *rows]).names == ["height", "weight", "age", ""]
    merged = read([["size", None, "age", "rank"], *rows], ["A1:B1"])
    assert rows_in(merged) == [["size", "", "age", "rank"], *rows]


def test_a_sheet_has_no_comments(read):
    rows = [["id", "x", "note"], *([f"#{i}", i / 2, None if i % 4 else "late"] for i in range(40))]
    assert rows_in(read(rows)) == rows
    rows = [["% fat", "# of meals"], [1.5, 2], [3.5, 1]]
    assert rows_in(read(rows)) == rows


def test_a_cell_merged_over_rows_counts_in_each(read):
    rows = [
        ["Title"],
        ["kind", "x"],
        ["a", 1],
        [None, 2],
        [None, 3],
        ["b", 4],
        [None, 5],
        [None, 6],
    ]
    file = read(rows, ["A1:B1", "A3:A5", "A6:A7", "F2:F4"])
    assert file.columns[0].to_pylist() == ["a", "a", "a", "b", "b", None]
    assert file.notes == ["Line 1 was skipped as a title."]


def test_merges_in_an_ods_file_are_pointed_out(tmp_path):
    path = tmp_path / "a.ods"
    pd.DataFrame({"kind": ["a", None, "b"], "x": [1, 2, 3]}).to_excel(
        path, engine="odf", index=False
    )
    assert read_file(path, ReadOptions()).notes == []
    book = opendocument.load(path)
    book.getElementsByType(table.TableCell)[2].setAttribute("numberrowsspanned", 2)
    book.save(path)
    assert "Save the file as .xlsx" in read_file(path, ReadOptions()).notes[0]


def test_rows_around_the_table_are_asked_about(read):
    units, footer = [None, "cm", "kg"], [[], ["Source: a survey"], ["Provisional"]]
    rows = [["Operator", "Ann"], ["Runs", 12], [], PEOPLE[0], units, *PEOPLE[1:], *footer]
    options = {}
    for name, value in [("skip", 3), ("header_rows", 2), ("skip_footer", 2)]:
        with pytest.raises(ValueError, match=f"--{name.replace('_', '-')} {value} "):
            read(rows, **options)
        options[name] = value
    assert rows_in(read(rows, **options)) == PEOPLE


def test_a_stray_cell_is_refused(read):
    with pytest.raises(ValueError, match="line 4 has a stray cell in column 5"):
        read([*PEOPLE[:3], [*PEOPLE[3], None, "check"], *PEOPLE[4:]])


def test_choosing_a_sheet(read):
    book = book_of(PEOPLE)
    book.create_sheet("empty")
    lists = book.create_sheet("lists")
    for row in (["n"], [1], [2]):
        lists.append(row)
    for name in (None, "absent"):
        with pytest.raises(ValueError, match=r"--sheet with one of \['Sheet', .*'lists'\]"):
            read(book, sheet=name)
    lists.sheet_state = "hidden"
    assert rows_in(read(book)) == PEOPLE
    assert rows_in(read(book, sheet="lists")) == [["n"], [1], [2]]
    for empty, name in ((book, "empty"), ([], None)):
        with pytest.raises(ValueError, match="it is empty"):
            read(empty, sheet=name)


def test_a_formula_needs_a_stored_value(read):
    rows = [*PEOPLE, ["Total", "=SUM(B2:B9)"]]
    with pytest.raises(ValueError, match="cell B10 has a formula with no stored value"):
        read(rows)
    assert rows_in(read(rows, skip_footer=1)) == PEOPLE


def test_a_placeholder_is_no_stored_value(path):
    def twice(values):
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["x", "twice"])
            for row, value in enumerate(values, 1):
                sheet.write(row, 0, row - 1)
                sheet.write_formula(row, 1, f"=2*A{row + 1}", None, value)
        return read_file(path, ReadOptions()).columns[1].to_pylist()

    assert twice([0, 2, 4]) == [0, 2, 4]
    with pytest.raises(ValueError, match="cell B2 has a formula with no stored value"):
        twice([0, 0, 0])


def test_a_style_alone_is_no_cell(read):
    book = book_of(PEOPLE)
    book.active["XFD1048576"].font = Font(bold=True)
    assert rows_in(read(book)) == PEOPLE


def test_placeholders_are_found_beside_formulas_with_values(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "twice", "square"])
        for row in range(1, 5):
            sheet.write(row, 0, row - 1)
            sheet.write_formula(row, 1, f"=2*A{row + 1}", None, 2 * (row - 1))
            sheet.write_formula(row, 2, f"=A{row + 1}^2")
        sheet.write_formula(5, 2, "=SUM(C2:C5)", None, 14)
    with pytest.raises(ValueError, match="cell C2 has a formula with no stored value"):
        read_file(path, ReadOptions(skip_footer=1))


def formatted_column(path, days, number_format, **options):
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet()
        sheet.write_column("AB3", ["when", *days], book.add_format({"num_format": number_format}))
    return read_file(path, ReadOptions()).columns[-1].to_pylist()


@pytest.mark.parametrize("date_1904", [False, True])
@pytest.mark.parametrize("number_format", [20, "hh:mm:ss", "[h]:mm", 'h:mm" today";[Red]-h:mm'])
def test_hours_outside_a_day_are_durations(path, number_format, date_1904):
    hours = [8.5, 24, -6, 0, 30, -30, 2000]
    days = [hour / 24 for hour in hours]
    found = formatted_column(path, days, number_format, date_1904=date_1904)
    assert found == [dt.timedelta(hours=hour) for hour in hours]


def test_early_dates_stay_dates(path):
    dates = [dt.date(1900, 1, 1), dt.date(1850, 6, 1), dt.date(2024, 1, 1)]
    days = [1, (dates[1] - dt.date(1899, 12, 30)).days, 45292]
    assert formatted_column(path, days, "yyyy-mm-dd") == dates
    assert formatted_column(path, [45292.5], "h:mm") == [dt.datetime(2024, 1, 1, 12)]


def test_durations_in_an_ods_file(tmp_path):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="shifts")
    book.spreadsheet.addElement(sheet)
    for stored in ("PT05H30M00S", "PT30H00M00S", "-PT06H00M00S", "P1DT6H", "PT100H00M01.5S"):
        sheet.addElement(row := table.TableRow())
        row.addElement(table.TableCell(valuetype="time", timevalue=stored))
    book.save(tmp_path / "a.ods")
    [column] = read_file(tmp_path / "a.ods", ReadOptions(header="no")).columns
    hours = [5.5, 30, -6, 30, 100 + 1.5 / 3600]
    assert column.to_pylist() == [dt.timedelta(hours=hour) for hour in hours]


def test_a_duration_among_text_is_written_in_hours(read):
    cells = [dt.timedelta(hours=30), dt.timedelta(hours=-6.5), "sick"]
    file = read([["n", "overtime"], *map(list, enumerate(cells))])
    assert file.columns[1].to_pylist() == ["30:00:00", "-6:30:00", "sick"]


def with_first_sheet(name, rows):
    book = book_of(PEOPLE)
    sheet = book.create_sheet(name, 0)
    for row in rows:
        sheet.append(row)
    return book


@pytest.mark.parametrize(
    "notes",
    [
        [["Measured in May."]],
        [["About"], [], ["Heights are in cm."], ["Ask Ann before sharing."]],
        [["Author", "Ann"], ["Version", 2], ["Date", dt.date(2024, 1, 2)], ["Licence", "CC0"]],
        [["Column", "Meaning"], ["height", "in cm"], ["weight", "in kg"]],
    ],
)
def test_a_sheet_of_notes_is_passed_over(read, notes):
    file = read(with_first_sheet("Hinweise", notes))
    assert rows_in(file) == PEOPLE
    assert file.notes == [
        "Sheet 'Sheet' was read, since there seem to be only notes in 'Hinweise'. Pass --sheet to"
        " read another."
    ]


@pytest.mark.parametrize(
    "rows",
    [
        PEOPLE[:3],
        [["town", "price"], ["Ely", "$4"], ["Rye", "$7"]],
        [["smokes", "drinks"], *[["yes", "no"], ["no", "no"]] * 3],
        [["name", "town", "job"], ["Ann", "Ely", "vet"], ["Bo", "Rye", "cook"]],
    ],
)
def test_a_second_table_is_a_question_whatever_its_name(read, rows):
    with pytest.raises(ValueError, match=r"--sheet with one of \['Read me', 'Sheet'\]"):
        read(with_first_sheet("Read me", rows))
