"""The rows that a report holds, as text."""

import json
from typing import Any

import numpy as np

from uncrease._io.cells import is_missing
from uncrease._tables.cells import as_word
from uncrease._tables.report.survey import Survey
from uncrease._tables.texts import short
from uncrease_ref import Indices

ROW_BYTES = 4_000_000  # for all listed rows
STEP = 3000  # rows to fetch at once
MOST_OUTLIERS = 20


def cell_text(value: Any) -> str:
    if isinstance(value, float) and abs(value) % 1 > 0:
        return f"{value:.10g}"
    if not isinstance(value, np.ndarray) and is_missing(value):
        return ""
    return short(as_word(value), 60)


def listed(survey: Survey, rows: Indices, columns: list[str]) -> list[list[str]]:
    """Return these rows as text, after their index."""
    if not len(rows):
        return []
    cells = [survey.table.names_of_rows(rows)[1]]
    cells += [survey.table.columns[name].series[rows].to_list() for name in columns]
    return [list(map(cell_text, row)) for row in zip(*cells, strict=True)]


def header(survey: Survey, columns: list[str]) -> list[str]:
    return list(map(short, [survey.table.names_of_rows(np.zeros(0, np.int64))[0], *columns]))


def unit_rows(survey: Survey) -> dict[str, Any]:
    """List as many of each unit's first rows as the page has room for."""
    units, columns = survey.units, survey.carried + survey.labels + survey.planes
    order = np.argsort(units, kind="stable")[np.count_nonzero(units < 0) :]
    ranks = np.arange(len(order)) - (survey.hits.cumsum() - survey.hits)[units[order]]
    order, room = order[np.argsort(ranks, kind="stable")], ROW_BYTES
    rows: list[list[list[str]]] = [[] for _ in survey.hits]
    for first in range(0, len(order) if survey.with_rows else 0, STEP):
        chosen = order[first : first + STEP]
        for row, cells in zip(chosen, listed(survey, chosen, columns), strict=True):
            room -= len(json.dumps(cells))
            if room >= 0:
                rows[units[row]].append(cells)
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
