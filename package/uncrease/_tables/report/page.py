"""The report as one file."""

from pathlib import Path
from typing import Any

import jinja2
from bokeh.resources import Resources

from uncrease._io.atomic import replacing
from uncrease._tables.frames import Table
from uncrease._tables.report import findings, layers
from uncrease._tables.report.chart import chart
from uncrease._tables.report.survey import percent, short, survey
from uncrease._version import VERSION
from uncrease.plot._lattice import centres, outline

MOST_NAMES = 500  # in the list of columns


def write_report(model: Any, table: Table, path: Path, title: str) -> None:
    seen, som = survey(model, table), model.som_
    odd, naming = findings.largest_outliers(seen), layers.naming_columns(seen)
    rows, columns = layers.unit_rows(seen), findings.column_rows(seen)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("uncrease._tables.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters |= {"percent": percent, "count": "{:,}".format}
    page = templates.get_template("page.html").render(
        title=title,
        version=VERSION,
        bokeh=Resources(mode="inline", components=["bokeh"], log_level="error").render_js(),
        n_rows=len(table),
        n_learnt=len(seen.coded.columns),
        shape=som.grid_shape_,
        label=seen.label and short(seen.label),
        group=seen.group,
        n_clusters=int(seen.groups.max()) + 1,
        clusters=findings.cluster_rows(seen),
        cluster_colours=dict(
            zip(seen.groups, layers.as_hex(layers.cluster_key(seen).colours), strict=True)
        ),
        odd_header=rows["header"][: 1 + len(naming)],
        oddest=zip(
            layers.listed(seen, odd, naming),
            (findings.oddity(seen, row) for row in odd),
            strict=True,
        ),
        errors=findings.errors(seen),
        columns=columns[:MOST_NAMES],
        notes=model.encoder_.notes_,
        n_columns=len(columns),
        data={
            "chart": chart(seen),
            "views": layers.map_layers(seen),
            "planes": layers.column_layers(seen),
            "hits": seen.hits.tolist(),
            "width": som.grid_shape_[1],
            "centres": centres(som).round(3).tolist(),
            "outline": outline(som).round(3).tolist(),
            **rows,
        },
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
