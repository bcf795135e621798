"""The clusters that the report's slider offers, and the tables that describe each choice."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from uncrease._functions.stability import stabilities
from uncrease._pages.report.comparison import Comparison
from uncrease._pages.report.layers import counted_texts
from uncrease._pages.report.survey import Survey
from uncrease._pages.report.traits import summary, traits
from uncrease._tables.encoder.columns import CategoryColumn
from uncrease._tables.map.formatting import percent, short, shown
from uncrease._tables.map.group_sums import regrouped, tally
from uncrease._tables.map.profile import Figure, Profiles
from uncrease._tables.map.refits import Refits
from uncrease_ref import Floats, Indices

MOST_CLUSTERS = 100  # that a table describes
TRAITS_PER_CLUSTER = 4
REFITS = 4  # for the stability; more would take longer than all the rest of the page
LEAST_REFIT_ROWS = 20
# Soft colours, which leave the strong ones to the levels of a category. The ninth is grey.
COLOURS = [to_hex(colormaps["Set3"](at)) for at in range(12) if at != 8]
COLOURS += [to_hex(colormaps["Set2"](at)) for at in (6, 0, 1, 2, 3, 4, 5)]


def figure_texts(figure: Figure, sizes: Floats) -> list[str]:
    is_share = isinstance(figure.column, CategoryColumn)
    write = percent if is_share else lambda value: shown(figure.column, value)
    return counted_texts(figure.values, write, figure.counts, sizes)


def common_parts(survey: Survey) -> tuple[Indices, list[Indices]]:
    """Split the rows into parts that no cut divides. Return each row's part, and each cut of them.

    Every cluster gets an empty part too, so that it is described even if it has no rows.
    """
    placed, counts = np.flatnonzero(survey.units >= 0), survey.counts
    keys = np.ravel_multi_index(tuple(survey.clusters[:, placed]), counts)
    distinct, inverse = np.unique(keys, return_inverse=True)
    parts = np.full(len(survey.units), -1)
    parts[placed] = inverse
    cuts = zip(np.unravel_index(distinct, counts), counts, strict=True)
    return parts, [np.r_[cut, np.arange(max(counts)) % count] for cut, count in cuts]


def stability_of_cuts(survey: Survey) -> list[Floats]:
    refits = Refits(survey.model, survey.coded)
    if len(refits.rows) < LEAST_REFIT_ROWS:
        return [np.full(count, np.nan) for count in survey.counts]
    cuts = list(survey.clusters[:, refits.rows])
    return stabilities(cuts, survey.counts, refits.clusters, REFITS)


def cluster_rows(
    survey: Survey, profiles: Profiles, cut: Indices, stability: Floats, members: Floats
) -> list[dict[str, Any]]:
    """Describe the largest clusters of one cut. `members` counts each compared group's rows."""
    sizes, least = np.bincount(cut, profiles.sizes).astype(np.float64), survey.least
    totals = [regrouped(own, cut) for own in profiles.tallies]
    columns = list(zip(profiles.columns.columns, totals, strict=True))
    labels, others = columns[: survey.has_label], columns[survey.has_label :]
    found, members = traits(others, sizes, least, TRAITS_PER_CLUSTER), regrouped(members, cut)
    known = members.sum(1)
    rates = members / np.where(known >= least, known, np.nan)[:, None]
    groups = [counted_texts(own, percent, known, sizes) for own in rates.T]
    return [
        {
            "number": at,
            "rows": f"{sizes[at]:,.0f}",
            "share": percent(sizes[at] / sizes.sum()),
            "stability": "" if np.isnan(stability[at]) else f"{stability[at]:.2f}",
            "labels": [summary(*label, at, sizes[at], least) for label in labels],
            "groups": [own[at] for own in groups],
            "traits": found[at],
        }
        for at in sorted(np.argsort(-sizes, kind="stable")[:MOST_CLUSTERS].tolist())
    ]


def describe_cuts(survey: Survey, comparison: Comparison | None) -> dict[str, Any]:
    parts, cuts = common_parts(survey)
    count = len(cuts[0])
    profiles, members = Profiles(survey.profiles.columns, parts, count), np.zeros((count, 0))
    if comparison and comparison.groups:
        members = tally(*comparison.groups, parts, count)
    figures = list(profiles.figures([*cuts, np.zeros(count, np.int64)], survey.least))
    result = []
    for at, (cut, stability) in enumerate(zip(cuts, stability_of_cuts(survey), strict=True)):
        rows = cluster_rows(survey, profiles, cut, stability, members)
        sizes = np.bincount(cut, profiles.sizes).astype(np.float64)
        texts = [figure_texts(own[at], sizes) for own in figures]
        names = survey.model._cluster_values() if at == survey.fitted else range(len(sizes))
        result.append(
            {
                "units": survey.unit_clusters[at].tolist(),
                "names": [short(name) for name in names],
                "clusters": rows,
                "profile": [[own[row["number"]] for row in rows] for own in texts],
            }
        )
    whole = np.array([profiles.sizes.sum()], np.float64)
    return {
        "cuts": result,
        "fitted": survey.fitted,
        "figures": [(short(own[-1].name, 80), *figure_texts(own[-1], whole)) for own in figures],
        "colours": COLOURS,
        "origin": origin(survey.model),
    }


def origin(model: Any) -> str:
    """Say where the number of the map's clusters came from."""
    count, segments = len(model._cluster_values()), model._segments_
    if count != len(model._merged_):
        return f"Names have merged {len(model._merged_)} clusters into {count}."
    if count != segments.usual or model.n_clusters == count:
        return f"The number {count} was asked for."
    return {
        "groups": f"The fitted rows fall into {count} clear groups.",
        "gas": f"The fit found no clear groups, so {count} is only a convenient number.",
        "file": "These are the clusters that the model was saved with.",
    }[segments.origin]
