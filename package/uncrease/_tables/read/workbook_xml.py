"""What calamine does not tell about a zipped workbook, found in its XML."""

import datetime
import io
import re
import zipfile
from functools import reduce
from typing import NamedTuple
from xml.etree import ElementTree

from uncrease._tables.read.unpacking import check_fits

# A cell with a formula: its attributes, and its stored value if it has one.
FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^<>]*)>\s*<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>\s*)?"
    rb"(?:<(?:\w+:)?v\b[^<>]*>([^<]*))?"
)
# The column and the row of a cell that has content, and not only a style.
FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,10})"[^<>/]*>(?!</)')
# A cell with a stored number: its attributes, and the number.
NUMBER_CELL = re.compile(
    rb"<(?:\w+:)?c ([^<>]*[^<>/])>\s*(?:<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>\s*)?)?"
    rb"<(?:\w+:)?v>(-?[0-9.]+(?:[eE][-+]?[0-9]+)?)<"
)
PLACE = re.compile(rb'\br="([A-Z]+)([0-9]+)"')
# Excel's built-in formats for a time of day, such as h:mm.
CLOCK_FORMATS = {"18", "19", "20", "21", "45", "47"}
# A duration in an .ods file, such as -PT06H30M00S.
ODS_DURATION = re.compile(
    r'time-value="((-?)P(?:([0-9]+)D)?T?(?:([0-9]+)H)?(?:([0-9]+)M)?(?:([0-9]+\.?[0-9]*)S)?)"'
)


class Formula(NamedTuple):
    column: str
    line: int
    has_value: bool
    may_be_placeholder: bool  # its value is 0, in a workbook that asks to be recalculated


class StoredTime(NamedTuple):
    """The number behind a cell that is formatted as a date or a time."""

    days: float
    is_clock: bool  # its format shows a time and no date


def column_number(letters: bytes) -> int:
    """Return 1 for column A, and 27 for column AA."""
    return reduce(lambda number, letter: 26 * number + letter - ord("@"), letters, 0)


def is_clock_format(code: str) -> bool:
    """Return whether a number format has hours or seconds, and neither days nor years."""
    symbols = re.sub(r'"[^"]*"|\\.|\[[^]]*\]', "", code).lower()
    return bool(re.search("[hs]", symbols)) and not re.search("[dy]", symbols)


class Archive:
    """The parts of an .xlsx, .xlsm or .ods file. An .xls file is no archive, and has none."""

    def __init__(self, content: bytearray) -> None:
        self.zip = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if self.zip:
            check_fits(sum(part.file_size for part in self.zip.infolist()))

    def part(self, name: str) -> bytes:
        return self.zip.read(name) if self.zip and name in self.zip.namelist() else b""

    def sheet_xml(self, name: str) -> bytes:
        """Return the XML of an Excel sheet, or nothing for another format."""
        book, links = self.part("xl/workbook.xml"), self.part("xl/_rels/workbook.xml.rels")
        if not book or not links:
            return b""
        targets = {link.get("Id"): link.get("Target", "") for link in ElementTree.XML(links)}
        for sheet in ElementTree.XML(book).iterfind(".//{*}sheet"):
            for key, link in sheet.items():
                if sheet.get("name") == name and key.endswith("}id"):
                    target = targets.get(link, "")
                    return self.part(target[1:] if target.startswith("/") else f"xl/{target}")
        return b""

    def extent(self, name: str) -> tuple[int, int]:
        """Return the height and width that an Excel sheet's cells span, without loading them."""
        letters, rows = set(), set()
        for cell in FILLED_CELL.finditer(self.sheet_xml(name)):
            letters.add(cell[1])
            rows.add(int(cell[2]))
        if not rows:
            return 0, 0
        columns = list(map(column_number, letters))
        return max(rows) - min(rows) + 1, max(columns) - min(columns) + 1

    def formulas(self, name: str) -> list[Formula]:
        """Return the cells of an Excel sheet that have a formula.

        XlsxWriter stores 0 for a formula unless it is given a value, and asks for all formulas
        to be calculated on opening.
        """
        xml = self.sheet_xml(name)
        cells = FORMULA.findall(xml) if re.search(b"[</:]f[ >]", xml) else []
        pending = b'fullCalcOnLoad="1"' in self.part("xl/workbook.xml")
        return [
            Formula(
                place[1].decode(),
                int(place[2]),
                has_value=bool(value) or b't="str"' in attributes,  # text may be empty
                may_be_placeholder=pending and value == b"0",
            )
            for attributes, value in cells
            if (place := PLACE.search(attributes))
        ]

    def clock_styles(self) -> set[int]:
        """Return the numbers of the cell styles that show a time and no date."""
        styles = ElementTree.XML(self.part("xl/styles.xml") or b"<none/>")
        formats = CLOCK_FORMATS | {
            own.get("numFmtId")
            for own in styles.iterfind("{*}numFmts/{*}numFmt")
            if is_clock_format(own.get("formatCode", ""))
        }
        cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        return {at for at, style in cell_styles if style.get("numFmtId") in formats}

    def stored_times(
        self, name: str, places: set[tuple[int, int]]
    ) -> dict[tuple[int, int], StoredTime]:
        """Return the numbers behind an Excel sheet's cells, by their row and column from 1."""
        clocks, found = self.clock_styles(), {}
        for cell in NUMBER_CELL.finditer(self.sheet_xml(name)):
            style = re.search(rb'\bs="([0-9]+)"', cell[1])
            if style and (at := PLACE.search(cell[1])):
                place = int(at[2]), column_number(at[1])
                if place in places:
                    found[place] = StoredTime(float(cell[2]), int(style[1]) in clocks)
        return found

    @property
    def epoch(self) -> datetime.datetime:
        """The day from which an Excel workbook counts its dates."""
        from_1904 = re.search(b'date1904="(1|true)"', self.part("xl/workbook.xml"))
        return datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30)

    def ods_durations(self) -> dict[str, datetime.timedelta]:
        """Return the durations in an .ods file, by the text in which they are stored."""
        durations = {}
        for text, minus, *counts in set(ODS_DURATION.findall(self.part("content.xml").decode())):
            days, hours, minutes, seconds = (float(count or 0) for count in counts)
            length = datetime.timedelta(days, seconds, minutes=minutes, hours=hours)
            durations[text] = -length if minus else length
        return durations

    @property
    def is_ods(self) -> bool:
        return self.zip is not None and "content.xml" in self.zip.namelist()

    def has_unread_merges(self) -> bool:
        """Return whether an .ods file has cells merged over rows, which calamine ignores."""
        return bool(re.search(rb'number-rows-spanned="(?!1")', self.part("content.xml")))
