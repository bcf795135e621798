"""The clusters that the report's slider offers, and the tables that describe each choice."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from uncrease._pages.report.comparison import Comparison
from uncrease._pages.report.layers import texts_of
from uncrease._pages.report.stability import stabilities
from uncrease._pages.report.survey import Survey
from uncrease._pages.report.traits import summary, traits
from uncrease._tables.encoder.columns import CategoryColumn
from uncrease._tables.map.formatting import percent, short, shown
from uncrease._tables.map.group_sums import regrouped
from uncrease._tables.map.profile import Figure
from uncrease._tables.map.segments import Segments
from uncrease_ref import Floats, Indices

COUNTS = range(2, 13)
MOST_CLUSTERS = 100  # that a table describes
TRAITS_PER_CLUSTER = 4
# Soft colours, which leave the strong ones to the levels of a category. The ninth is grey.
COLOURS = [to_hex(colormaps["Set3"](at)) for at in range(12) if at != 8]
COLOURS += [to_hex(colormaps["Set2"](at)) for at in (6, 0, 1, 2, 3, 4, 5)]


def figure_texts(figure: Figure) -> list[str]:
    is_share = isinstance(figure.column, CategoryColumn)
    return texts_of(figure.values, percent if is_share else lambda v: shown(figure.column, v))


def cluster_rows(
    survey: Survey, cut: Indices, stability: Floats, comparison: Comparison | None
) -> list[dict[str, Any]]:
    """Describe the largest clusters of one cut."""
    profiles, sizes = survey.profiles, np.bincount(cut, survey.hits).astype(np.int64)
    totals = [regrouped(own, cut) for own in profiles.tallies]
    columns = list(zip(profiles.columns.columns, totals, strict=True))
    labels, others = columns[: survey.has_label], columns[survey.has_label :]
    counts = regrouped(comparison.counts, cut) if comparison else np.zeros((len(sizes), 0))
    shares = counts / np.maximum(counts.sum(0), 1)
    return [
        {
            "number": at,
            "rows": f"{sizes[at]:,}",
            "share": percent(sizes[at] / sizes.sum()),
            "stability": "" if np.isnan(stability[at]) or not sizes[at] else f"{stability[at]:.2f}",
            "labels": [summary(*label, at, survey.least) for label in labels],
            "groups": [percent(own) * bool(counts[at].sum() >= survey.least) for own in shares[at]],
            "traits": traits(others, at, survey.least)[:TRAITS_PER_CLUSTER],
        }
        for at in sorted(np.argsort(-sizes, kind="stable")[:MOST_CLUSTERS].tolist())
    ]


def describe_cuts(survey: Survey, comparison: Comparison | None) -> dict[str, Any]:
    model = survey.model
    segments, fitted = Segments(model.som_, model.hits_, model._groups_), model.unit_clusters_
    by_count = {count: segments.cut(count) for count in COUNTS if count <= segments.most}
    by_count[int(fitted.max()) + 1] = fitted
    cuts = [by_count[count] for count in sorted(by_count)]
    whole = np.zeros_like(fitted)
    figures = list(survey.profiles.figures([*cuts, whole], survey.least))
    result = []
    for at, (cut, stability) in enumerate(zip(cuts, stabilities(survey, cuts), strict=True)):
        rows = cluster_rows(survey, cut, stability, comparison)
        texts = [figure_texts(own[at]) for own in figures]
        names = model._cluster_values() if cut is fitted else range(cut.max() + 1)
        result.append(
            {
                "units": cut.tolist(),
                "names": [short(name) for name in names],
                "clusters": rows,
                "profile": [[own[row["number"]] for row in rows] for own in texts],
            }
        )
    return {
        "cuts": result,
        "fitted": sorted(by_count).index(int(fitted.max()) + 1),
        "figures": [(short(own[-1].name, 80), *figure_texts(own[-1])) for own in figures],
        "colours": COLOURS,
        "origin": origin(model, segments),
    }


def origin(model: Any, segments: Segments) -> str:
    """Say where the number of the map's clusters came from."""
    count = int(model.unit_clusters_.max()) + 1
    if count != segments.usual_count() or model.n_clusters is not None:
        return f"The number {count} was asked for."
    if model._groups_.any():
        return f"Gaps between the rows suggest {count} clusters."
    return f"No clear gap parts the rows, so {count} is only a convenient number."
