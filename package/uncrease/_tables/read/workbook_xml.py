"""What calamine does not tell about a zipped workbook, found in its XML."""

import io
import re
import zipfile
from functools import reduce
from xml.etree import ElementTree

from uncrease._tables.read.unpacking import check_fits

# A cell with a formula: its attributes, and its stored value if it has one.
FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^<>]*)>\s*<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>\s*)?"
    rb"(?:<(?:\w+:)?v\b[^<>]*>([^<]*))?"
)
# The column and the row of a cell that has content, and not only a style.
FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,10})"[^<>/]*>(?!</)')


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
        columns = [reduce(lambda n, letter: 26 * n + letter - ord("@"), own, 0) for own in letters]
        return max(rows) - min(rows) + 1, max(columns) - min(columns) + 1

    def uncalculated(self, name: str) -> list[tuple[str, int]]:
        """Return the column and row of each formula in a sheet that has no stored value.

        XlsxWriter stores 0 for every formula, and asks for them to be calculated on opening.
        """
        xml = self.sheet_xml(name)
        formulas = FORMULA.findall(xml) if re.search(b"[</:]f[ >]", xml) else []
        pending = b'fullCalcOnLoad="1"' in self.part("xl/workbook.xml")
        placeholders = pending and all(value == b"0" for _, value in formulas)
        places = [
            re.search(rb'\br="([A-Z]+)([0-9]+)"', attributes)
            for attributes, value in formulas
            if placeholders or not (value or b't="str"' in attributes)  # text may be empty
        ]
        return [(place[1].decode(), int(place[2])) for place in places if place]

    @property
    def is_ods(self) -> bool:
        return self.zip is not None and "content.xml" in self.zip.namelist()

    def has_unread_merges(self) -> bool:
        """Return whether an .ods file has cells merged over rows, which calamine ignores."""
        return bool(re.search(rb'number-rows-spanned="(?!1")', self.part("content.xml")))
