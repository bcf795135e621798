"""The report as one page."""

from typing import Any

import numpy as np

from uncrease._drawing.lattice import centres, outline
from uncrease._functions.stability import STABLE, UNSTABLE
from uncrease._pages.report import findings, layers, quality, rows
from uncrease._pages.report.changes import find_changes
from uncrease._pages.report.comparison import Comparison, compare_rows, difference_layers
from uncrease._pages.report.cuts import describe_cuts
from uncrease._pages.report.outcomes import Explanation, explain
from uncrease._pages.report.repeats import repeated_columns
from uncrease._pages.report.survey import Survey
from uncrease._pages.shared.page import Page, render
from uncrease._tables.schema.frames import Table

MOST_NAMES = 500  # in the list of columns


def explanations(survey: Survey, comparison: Comparison | None) -> list[Explanation]:
    """Explain the label and the compared column, which may be the same."""
    outcomes = list(zip(*survey.profiles.columns, strict=True))[: survey.has_label]
    if comparison and comparison.groups and comparison.groups[0].name not in survey.labels:
        outcomes.append(comparison.groups)
    return [explain(survey, *own) for own in outcomes]


def make_page(model: Any, table: Table, title: str, compare: Any, with_rows: bool) -> Page:
    survey, som = Survey(model, table, with_rows), model.som_
    comparison, columns = compare_rows(survey, compare), quality.column_rows(survey)
    cuts, explained = describe_cuts(survey, comparison), explanations(survey, comparison)
    sentences = [own for found in explained for own in findings.of_outcome(found)]
    sentences.append(findings.of_segments(cuts["cuts"][survey.fitted], cuts["origin"]))
    data = {
        "views": layers.map_layers(survey),
        "differences": difference_layers(survey, comparison) if comparison else [],
        "columns": layers.column_layers(survey, survey.profiles)
        + layers.column_layers(survey, survey.extras),
        "groups": comparison.names if comparison and comparison.groups else [],
        "hits": survey.hits.tolist(),
        "near": survey.near,
        "centres": centres(som).round(3).tolist(),
        "outline": outline(som).round(3).tolist(),
    }
    return render(
        "report/page.html",
        data | cuts | rows.unit_rows(survey),
        title=title,
        findings=sentences,
        explained=explained,
        repeats=repeated_columns(survey),
        with_rows=with_rows,
        n_rows=len(table),
        n_learnt=len({column.source for column in survey.coded.columns}),
        n_shown=len(survey.planes),
        shape=som.grid_shape_,
        comparison=comparison,
        changes=find_changes(survey),
        is_new=not np.array_equal(survey.hits, model.hits_),
        stable=STABLE,
        unstable=UNSTABLE,
        oddest=rows.oddest_rows(survey),
        errors=quality.errors(survey),
        columns=columns[:MOST_NAMES],
        notes=model.encoder_.notes_ if with_rows else model.encoder_._notes_without_cells_,
        n_columns=len(columns),
    )
