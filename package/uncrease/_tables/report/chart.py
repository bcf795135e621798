"""The map as a Bokeh figure. It holds none of the table's text, which the page's script adds."""

from typing import Any

import numpy as np
from bokeh.embed import json_item
from bokeh.models import ColumnDataSource, CustomJS, HoverTool, Range1d, TapTool
from bokeh.plotting import figure

from uncrease._tables.report.survey import Survey
from uncrease.plot._lattice import border_lines, centres, tiles

SIZE = 700, 560  # in pixels, at most


def middles(survey: Survey) -> list[int]:
    """Return the unit nearest to the middle of each cluster."""
    places, clusters = centres(survey.model.som_), survey.groups
    members = (np.flatnonzero(clusters == cluster) for cluster in range(clusters.max() + 1))
    return [own[np.square(places[own] - places[own].mean(0)).sum(1).argmin()] for own in members]


def chart(survey: Survey) -> Any:
    som, count = survey.model.som_, len(survey.hits)
    corners, lines = tiles(som), border_lines(som, survey.groups)
    (left, top), (right, bottom) = corners.min((0, 1)) - 0.1, corners.max((0, 1)) + 0.1
    pitch = min(SIZE[0] / (right - left), SIZE[1] / (bottom - top))
    plot: Any = figure(
        frame_width=round(pitch * (right - left)),
        frame_height=round(pitch * (bottom - top)),
        x_range=Range1d(start=left, end=right),
        y_range=Range1d(start=bottom, end=top),
        tools="",
        toolbar_location=None,
        min_border=0,
        outline_line_color=None,
    )
    plot.axis.visible = plot.grid.visible = False
    source = ColumnDataSource(
        name="units",
        data={
            "x": corners[..., 0].round(3).tolist(),
            "y": corners[..., 1].round(3).tolist(),
            "hits": survey.hits.tolist(),
            "colour": ["white"] * count,
            "text": [""] * count,
        },
    )
    fill = {"fill_color": "colour", "line_color": "white", "line_width": 0.5}
    units = plot.patches("x", "y", source=source, **fill)
    units.nonselection_glyph = units.glyph
    units.hover_glyph = units.glyph.clone(line_color="black", line_width=2)
    units.selection_glyph = units.glyph.clone(hatch_pattern="/", hatch_scale=5, hatch_color="black")
    for colour, width in (("white", 3), ("#444444", 1)):  # to show on any fill
        cross = {
            "marker": "x",
            "size": min(pitch / 3, 8),
            "line_color": colour,
            "line_width": width,
        }
        plot.scatter(*centres(som)[survey.hits == 0].T, **cross)
    plot.segment(*lines.reshape(-1, 4).T, color="black", line_width=2.2, line_cap="round")
    if len(marked := middles(survey)) > 1:
        x, y = centres(som)[marked].T
        plot.scatter(x, y, size=21, fill_color="white", line_color="black")
        style = {"text_align": "center", "text_baseline": "middle", "text_font_size": "12px"}
        plot.text(x, y, text=list(map(str, range(len(marked)))), text_color="black", **style)
    hover = CustomJS(code="window.showProfile(cb_data.index.indices[0])")
    plot.add_tools(
        HoverTool(
            renderers=[units],
            tooltips=[("unit", "$index"), ("rows", "@hits"), ("shown", "@text")],
            callback=hover,
        ),
        TapTool(renderers=[units]),
    )
    source.selected.js_on_change("indices", CustomJS(code="window.showRows(cb_obj.indices[0])"))
    return json_item(plot, "chart")  # type: ignore[arg-type]
