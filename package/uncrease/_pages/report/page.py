"""The report as one page."""

import html
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from uncrease._drawing.lattice import centres, outline
from uncrease._functions.stability import STABLE, UNSTABLE
from uncrease._io.atomic import replacing
from uncrease._pages.report import findings, layers, rows
from uncrease._pages.report.changes import find_changes
from uncrease._pages.report.comparison import compare_rows, difference_layers
from uncrease._pages.report.cuts import describe_cuts
from uncrease._pages.report.survey import Survey
from uncrease._tables.map.formatting import percent, short
from uncrease._tables.schema.frames import Table
from uncrease._version import VERSION

MOST_NAMES = 500  # in the list of columns


class Report:
    """A finished page, which a notebook displays."""

    def __init__(self, text: str) -> None:
        self.html = text.encode(errors="replace").decode()

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(self.html.encode())

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:860px;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


def make_page(model: Any, table: Table, title: str, compare: Any, with_rows: bool) -> Report:
    survey, som = Survey(model, table, with_rows), model.som_
    comparison, columns = compare_rows(survey, compare), findings.column_rows(survey)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("uncrease._pages.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters |= {"percent": percent, "count": "{:,}".format}
    data = {
        "views": layers.map_layers(survey),
        "differences": difference_layers(survey, comparison) if comparison else [],
        "columns": layers.column_layers(survey, survey.profiles)
        + layers.column_layers(survey, survey.extras),
        "ramps": layers.RAMPS,
        "labels": list(map(short, survey.labels)) * survey.has_label,
        "groups": comparison.names if comparison and comparison.groups else [],
        "hits": survey.hits.tolist(),
        "near": survey.near,
        "centres": centres(som).round(3).tolist(),
        "outline": outline(som).round(3).tolist(),
    }
    page = templates.get_template("page.html").render(
        title=title,
        version=VERSION,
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
        errors=findings.errors(survey),
        columns=columns[:MOST_NAMES],
        notes=model.encoder_.notes_ if with_rows else model.encoder_._notes_without_cells_,
        n_columns=len(columns),
        data=data | describe_cuts(survey, comparison) | rows.unit_rows(survey),
    )
    return Report(page)
