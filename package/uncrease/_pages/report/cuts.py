"""The clusters that the report's slider offers, and the tables that describe each choice."""

from typing import Any

import numpy as np

from uncrease._functions.stability import stabilities
from uncrease._io.text import whole_name
from uncrease._pages.report.comparison import Comparison
from uncrease._pages.report.layers import counted_texts
from uncrease._pages.report.survey import Survey
from uncrease._pages.shared.colours import CLUSTER_COLOURS, shades_of
from uncrease._pages.shared.naming import distinct_names, parts_by_traits, with_given_names
from uncrease._pages.shared.traits import strongest_traits, trait_texts
from uncrease._tables.encoder.columns import CategoryColumn, Column
from uncrease._tables.map.formatting import percent, resting_on, written
from uncrease._tables.map.group_sums import CELLS, averages, counts_of, regrouped, tally
from uncrease._tables.map.heat import STRONGEST, hottest
from uncrease._tables.map.profile import Figure, Profiles
from uncrease._tables.map.profiled_columns import label_level
from uncrease._tables.map.refits import Refits
from uncrease_ref import Floats, Indices

MOST_CLUSTERS = 100  # that a table describes
TRAITS_PER_CLUSTER = 4
REFITS = 4  # for the stability; more would take longer than all the rest of the page
LEAST_REFIT_ROWS = 20
HEAT_LINES = 16


def figure_texts(figure: Figure, sizes: Floats) -> list[str]:
    is_share = isinstance(figure.column, CategoryColumn)
    write = percent if is_share else lambda value: written(figure.column, value)
    return counted_texts(figure.values, write, figure.counts, sizes)


def exact_values(figure: Figure) -> list[float | str]:
    """Give the numbers that a spreadsheet can compute with. Dates stay text."""
    is_plain = getattr(figure.column, "form", "plain") == "plain"
    return [
        "" if np.isnan(own) else float(f"{own:.7g}") if is_plain else written(figure.column, own)
        for own in figure.values.tolist()
    ]


def label_figure(column: Column, tallies: Floats, size: float, least: int) -> dict[str, Any]:
    """Give a cluster's mean of the label, its rate, or the shares of its three commonest levels."""
    [own], [count] = averages(column, tallies[None], least), counts_of(column, tallies[None])
    if np.isnan(own).any():
        return {"lines": []}
    rest = [resting_on(count, size).strip()] if resting_on(count, size) else []
    if not isinstance(column, CategoryColumn):
        return {"lines": [written(column, own[CELLS]), *rest]}
    if (level := label_level(column)) is not None:
        return {"lines": [percent(own[level]), *rest], "rate": own[level]}
    leaders = [at for at in np.argsort(-own, kind="stable")[:3].tolist() if own[at]]
    return {"lines": [*(f"{written(column, at)}: {percent(own[at])}" for at in leaders), *rest]}


def label_titles(survey: Survey) -> list[str]:
    return [
        whole_name(own.name)
        + ("" if (at := label_level(own)) is None else f" = {written(own, at)}")
        for own in survey.profiles.columns.columns[: survey.has_label]
    ]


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


def describe_cut(
    survey: Survey, profiles: Profiles, cut: Indices, stability: Floats, members: Floats
) -> dict[str, Any]:
    """Describe the largest clusters of one cut. `members` counts each compared group's rows."""
    sizes, least = np.bincount(cut, profiles.sizes).astype(np.float64), survey.least
    totals = [regrouped(own, cut) for own in profiles.tallies]
    columns = list(zip(profiles.columns.columns, totals, strict=True))
    labels, others = columns[: survey.has_label], columns[survey.has_label :]
    strongest = strongest_traits(others, sizes, least, 2 * TRAITS_PER_CLUSTER)
    found, members = trait_texts(strongest, sizes), regrouped(members, cut)
    known = members.sum(1)
    rates = members / np.where(known >= least, known, np.nan)[:, None]
    groups = [counted_texts(own, percent, known, sizes) for own in rates.T]
    listed = sorted(np.argsort(-sizes, kind="stable")[:MOST_CLUSTERS].tolist())
    clusters = [
        {
            "number": at,
            "size": int(sizes[at]),
            "rows": f"{sizes[at]:,.0f}",
            "share": percent(sizes[at] / sizes.sum()),
            "stability": "" if np.isnan(stability[at]) else f"{stability[at]:.2f}",
            "labels": [label_figure(column, own[at], sizes[at], least) for column, own in labels],
            "groups": [own[at] for own in groups],
            "traits": found[at][:TRAITS_PER_CLUSTER],
        }
        for at in listed
    ]
    heat = [
        {
            "name": whole_name(figure.name),
            "texts": np.array(figure_texts(figure, np.r_[sizes, sizes.sum()]))[
                [*listed, -1]
            ].tolist(),
            "shades": shades_of(0.5 + excess[listed] / STRONGEST / 2).tolist(),
        }
        for figure, excess in hottest(columns, sizes, least, HEAT_LINES)
    ]
    return {
        "names": distinct_names(parts_by_traits(strongest), "segment"),
        "clusters": clusters,
        "heat": heat,
    }


def describe_cuts(survey: Survey, comparison: Comparison | None) -> dict[str, Any]:
    parts, cuts = common_parts(survey)
    count = len(cuts[0])
    profiles, members = Profiles(survey.profiles.columns, parts, count), np.zeros((count, 0))
    if comparison and comparison.groups:
        members = tally(*comparison.groups, parts, count)
    figures = list(profiles.figures([*cuts, np.zeros(count, np.int64)], survey.least))
    result = []
    for at, (cut, stability) in enumerate(zip(cuts, stability_of_cuts(survey), strict=True)):
        own = describe_cut(survey, profiles, cut, stability, members)
        sizes = np.bincount(cut, profiles.sizes).astype(np.float64)
        if at == survey.fitted and (given := survey.model.cluster_names_):
            own["names"] = with_given_names(own["names"], given)
        listed = [row["number"] for row in own["clusters"]]
        for key, lines in (
            ("profile", (figure_texts(figure[at], sizes) for figure in figures)),
            ("values", (exact_values(figure[at]) for figure in figures)),
        ):
            own[key] = [[line[number] for number in listed] for line in lines]
        result.append(own | {"units": survey.unit_clusters[at].tolist()})
    whole = np.array([profiles.sizes.sum()], np.float64)
    return {
        "cuts": result,
        "fitted": survey.fitted,
        "figures": [
            (whole_name(own[-1].name), *figure_texts(own[-1], whole), *exact_values(own[-1]))
            for own in figures
        ],
        "colours": CLUSTER_COLOURS,
        "labels": label_titles(survey),
        "origin": origin(survey.model),
    }


def origin(model: Any) -> str:
    """Say where the number of the map's clusters came from."""
    count, segments = len(model._cluster_values()), model._segments_
    if count != len(model._merged_):
        return f"Names have merged {len(model._merged_)} segments into {count}."
    if count != segments.usual or model.n_clusters == count:
        return f"The rows are divided into {count}, as was asked for."
    return {
        "groups": f"The measurements fall into {count} groups.",
        "gas": f"The rows form no clear groups, so {count} segments is only a convenient number.",
        "file": "These are the segments that the model was saved with.",
    }[segments.origin]
