"""Compares groups of rows: those that the user names, or new rows with the fitted ones."""

from typing import Any, NamedTuple

import numpy as np
from scipy.stats import false_discovery_control, hypergeom

from uncrease._pages.report.layers import Layer, scale_layer, texts_of
from uncrease._pages.report.survey import Survey
from uncrease._pages.report.traits import traits
from uncrease._tables.map.compared_groups import UNNAMED, read_groups
from uncrease._tables.map.formatting import percent, short, shown
from uncrease._tables.map.group_sums import tally
from uncrease._tables.schema.declared import declared_by
from uncrease_ref import Floats

MOST_COMPARED_GROUPS = 8
TRAITS_PER_GROUP = 10
FALSE_DISCOVERIES = 0.05  # the share of the marked units that may be marked by chance


class Comparison(NamedTuple):
    names: list[str]
    counts: Floats  # of each group's rows in each unit
    traits: list[list[tuple[str, str]]] | None  # A model does not keep the cells of its rows.
    is_learnt: bool = False


def compare_rows(survey: Survey, compare: Any) -> Comparison | None:
    model = survey.model
    if compare is None:
        if np.array_equal(survey.hits, model.hits_):
            return None
        counts = np.column_stack([survey.hits, model.hits_]).astype(np.float64)
        return Comparison(["these rows", "the fitted rows"], counts, None)
    column, cells = read_groups("compare", compare, survey.table, declared_by(model.encoder_))
    if not 2 <= (count := len(column.levels)) <= MOST_COMPARED_GROUPS:
        raise ValueError(f"compare needs 2 to {MOST_COMPARED_GROUPS} groups, but it has {count:,}")
    groups = np.nan_to_num(cells, nan=-1).astype(np.int64)
    if not survey.with_rows and np.bincount(groups[groups >= 0]).min() < survey.least:
        raise ValueError(
            f"compare has a group of fewer than {survey.least} rows, which a report without rows"
            " does not show"
        )
    columns = [
        (own, tally(own, values, groups, count))
        for own, values in zip(*survey.profiles.columns, strict=True)
        if own.name != column.name
    ]
    prefix = "" if column.name == UNNAMED else f"{short(column.name)}: "
    return Comparison(
        [prefix + shown(column, at) for at in range(count)],
        tally(column, cells, survey.units, len(survey.hits)),
        [traits(columns, group, survey.least)[:TRAITS_PER_GROUP] for group in range(count)],
        any(own.name == column.name for own in survey.coded.columns),
    )


def beyond_chance(inside: Floats, around: Floats, members: float, rows: float) -> Any:
    """Apply Fisher's exact test to each unit, and control the false discovery rate."""
    chance = hypergeom(int(rows), int(members), around.astype(np.int64))
    tails = np.minimum(chance.cdf(inside), chance.sf(inside - 1))
    return false_discovery_control(np.nan_to_num(2 * tails, nan=1).clip(0, 1)) <= FALSE_DISCOVERIES


def difference_layers(survey: Survey, comparison: Comparison) -> list[Layer]:
    """Show where each group has more or less than its share. Of two, the smaller one does."""
    counts, pooled = comparison.counts, survey.pooled(comparison.counts)
    rows, around, layers = counts.sum(), pooled.sum(1), []
    own = counts / np.where(counts.sum(1) >= survey.least, counts.sum(1), np.nan)[:, None]
    smaller = 0 if comparison.traits is None else int(counts.sum(0).argmin())
    for at in [smaller] if counts.shape[1] == 2 else range(counts.shape[1]):
        name, members = comparison.names[at], counts[:, at].sum()
        marked = beyond_chance(pooled[:, at], around, members, rows) & (around >= survey.least)
        usual = members / max(rows, 1)
        excess = pooled[:, at] / np.maximum(around, 1) - usual
        # The scale runs from none of the rows, through the usual share, to all of them.
        values = marked * excess / np.maximum(np.where(excess > 0, 1 - usual, usual), 1e-9)
        layer = scale_layer(
            f"share of {name}", values, texts_of(own[:, at], percent), str, "PuOr_r", (-1, 1)
        )
        ticks = ["0%", f"{percent(usual)}, as overall", "100%"]
        layers.append(layer | {"ticks": ticks, "marked": int(marked.sum())})
    return layers
