"""The rows that a report holds, as text."""

import json
from typing import Any

import numpy as np

from uncrease._io.text import whole_name
from uncrease._pages.report.survey import Survey
from uncrease._pages.shared.cell_texts import column_texts
from uncrease._tables.map.formatting import short
from uncrease_ref import Indices

ROW_BYTES = 4_000_000  # for all listed rows
STEP = 3000  # rows to fetch at once
MOST_OUTLIERS = 20
LONGEST_CELL = 60
FIRST_LETTER = ord("A")  # A row's cluster in each cut is written as one letter, which saves room.


def listed(survey: Survey, rows: Indices, columns: list[str]) -> list[tuple[str, ...]]:
    """Return these rows as text, after their index."""
    if not len(rows):
        return []
    cells = [survey.row_names.of(rows)[1]]
    cells += [survey.table.columns[name].series[rows].to_list() for name in columns]
    return list(zip(*(column_texts(own, LONGEST_CELL) for own in cells), strict=True))


def header(survey: Survey, columns: list[str]) -> list[str]:
    return list(map(whole_name, [survey.row_names.of(np.zeros(0, np.int64))[0], *columns]))


def unit_rows(survey: Survey) -> dict[str, Any]:
    """List as many of each unit's first rows as the page has room for, each after its clusters."""
    units, columns = survey.units, survey.carried + survey.labels + survey.planes
    order = np.argsort(units, kind="stable")[np.count_nonzero(units < 0) :]
    ranks = np.arange(len(order)) - (survey.hits.cumsum() - survey.hits)[units[order]]
    order, room = order[np.argsort(ranks, kind="stable")], ROW_BYTES
    rows: list[list[tuple[str, ...]]] = [[] for _ in survey.hits]
    for first in range(0, len(order) if survey.with_rows else 0, STEP):
        chosen = order[first : first + STEP]
        letters = np.ascontiguousarray(survey.clusters[:, chosen].T + FIRST_LETTER, np.uint32)
        words = letters.view(f"U{len(survey.counts)}").ravel().tolist()
        lines = zip(units[chosen].tolist(), words, listed(survey, chosen, columns), strict=True)
        for unit, word, own in lines:
            cells = (word, *own)
            room -= len(json.dumps("".join(cells))) + 4 * len(cells)  # with punctuation
            if room >= 0:
                rows[unit].append(cells)
        if room < 0:
            break
    return {"header": header(survey, columns), "rows": rows}


def oddest_rows(survey: Survey) -> dict[str, Any]:
    """List the outliers that are farthest beyond their limit, with their reasons."""
    outliers, columns = survey.outliers, survey.carried[:4] + survey.labels
    rows = np.flatnonzero(outliers.flagged)
    most = MOST_OUTLIERS if survey.with_rows else 0
    rows = rows[np.argsort(-outliers.excess[rows], kind="stable")[:most]]
    notes = [(int(survey.units[row]), short(outliers.reason(row), 200)) for row in rows.tolist()]
    return {
        "header": header(survey, columns),
        "rows": list(zip(listed(survey, rows, columns), notes, strict=True)),
    }
