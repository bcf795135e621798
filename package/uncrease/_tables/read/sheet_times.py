"""Times that calamine misreads: those below 0:00 or from 24:00 on, and dates before 1900."""

import datetime
from typing import Any

from uncrease._tables.read.workbook_xml import Archive

# calamine reads a time of 24:00 or more as a date soon after the workbook's epoch, which is in
# 1900 or 1904. A later date in the format of a time is a date whose day is only hidden.
LAST_YEAR_OF_DURATIONS = 1905
MILLISECONDS_PER_DAY = 86_400_000


def may_be_misread(value: Any) -> bool:
    is_early = isinstance(value, datetime.date) and value.year <= LAST_YEAR_OF_DURATIONS
    return is_early or isinstance(value, datetime.time)


def correct_excel_times(archive: Archive, name: str, rows: dict[int, list[Any]]) -> None:
    """Correct the rows, which are given by their numbers, from the days that the file stores."""
    places = {
        (line, column)
        for line, row in rows.items()
        if not {datetime.time, datetime.date, datetime.datetime}.isdisjoint(map(type, row))
        for column, value in enumerate(row, 1)
        if may_be_misread(value)
    }
    if not places:
        return
    epoch = archive.epoch
    for (line, column), (days, is_clock) in archive.stored_times(name, places).items():
        if days < (datetime.datetime.min - epoch).days:
            rows[line][column - 1] = days  # no calendar reaches it, so it stays a number
            continue
        length = datetime.timedelta(milliseconds=round(days * MILLISECONDS_PER_DAY))
        if is_clock and not 0 <= length.days < 1:
            rows[line][column - 1] = length
        elif days < 0:
            rows[line][column - 1] = epoch + length if days % 1 else (epoch + length).date()


def correct_ods_times(archive: Archive, rows: list[list[Any]]) -> None:
    """Correct the durations that calamine leaves as text, such as PT30H00M00S."""
    durations = archive.ods_durations()
    for row in rows if durations else []:
        row[:] = [durations.get(value, value) if type(value) is str else value for value in row]
