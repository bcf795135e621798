"""Compares groups of rows: those that the user names, or new rows with the fitted ones."""

from typing import Any, NamedTuple

import numpy as np
from scipy.stats import false_discovery_control

from uncrease._io.text import whole_name
from uncrease._pages.report.layers import Layer, counted_texts, scale_layer
from uncrease._pages.report.survey import Survey
from uncrease._pages.shared.chance import FALSE_ALARMS, p_of_shares
from uncrease._pages.shared.colours import DIVERGING, scale_of
from uncrease._pages.shared.traits import strongest_traits, trait_texts
from uncrease._tables.encoder.columns import CategoryColumn
from uncrease._tables.map.compared_groups import UNNAMED, read_groups
from uncrease._tables.map.formatting import percent, written
from uncrease._tables.map.group_sums import tally
from uncrease._tables.map.profiled_columns import rated_level
from uncrease._tables.schema.declared import declared_by
from uncrease_ref import Floats

MOST_COMPARED_GROUPS = 8
TRAITS_PER_GROUP = 10


class Comparison(NamedTuple):
    names: list[str]
    counts: Floats  # of each group's rows in each unit
    mapped: list[int]  # the groups that get a map; of two, one says it all
    # New rows have neither of these, since a model does not keep the cells of its rows.
    groups: tuple[CategoryColumn, Floats] | None = None
    traits: list[list[tuple[str, str]]] | None = None
    is_learnt: bool = False


def compare_rows(survey: Survey, compare: Any) -> Comparison | None:
    model = survey.model
    if compare is None:
        if np.array_equal(survey.hits, model.hits_):
            return None
        counts = np.column_stack([survey.hits, model.hits_]).astype(np.float64)
        return Comparison(["these rows", "the fitted rows"], counts, [0])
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
    prefix = "" if column.name == UNNAMED else f"{whole_name(column.name)}: "
    sizes = np.bincount(groups[groups >= 0], minlength=count).astype(np.float64)
    rated = rated_level(column)
    return Comparison(
        [prefix + written(column, at) for at in range(count)],
        tally(column, cells, survey.units, len(survey.hits)),
        list(range(count)) if count > 2 else [int(sizes.argmin()) if rated is None else rated],
        (column, cells),
        trait_texts(strongest_traits(columns, sizes, survey.least, TRAITS_PER_GROUP), sizes),
        any(own.name == column.name for own in survey.coded.columns),
    )


def difference_layers(survey: Survey, comparison: Comparison) -> list[Layer]:
    """Show where each group has more or less than its share of the rows.

    Each unit is tested, and the maps share one false discovery rate between them.
    """
    counts, pooled = comparison.counts, survey.pooled(comparison.counts)
    rows, known, around, layers = counts.sum(), counts.sum(1), pooled.sum(1), []
    own = counts / np.where(known >= survey.least, known, np.nan)[:, None]
    for at in comparison.mapped:
        name, members = comparison.names[at], counts[:, at].sum()
        p = p_of_shares(pooled[:, at], around, members - pooled[:, at], rows - around)
        marked = false_discovery_control(p) <= FALSE_ALARMS / len(comparison.mapped)
        marked &= around >= survey.least
        usual = members / max(rows, 1)
        excess = pooled[:, at] / np.maximum(around, 1) - usual
        # The scale runs from none of the rows, through the usual share, to all of them.
        values = marked * excess / np.maximum(np.where(excess > 0, 1 - usual, usual), 1e-9)
        texts = counted_texts(own[:, at], percent, known, survey.hits)
        layer = scale_layer(f"share of {name}", texts, scale_of(values, str, DIVERGING, (-1, 1)))
        ticks = ["0%", f"{percent(usual)}, as overall", "100%"]
        layers.append(layer | {"ticks": ticks, "marked": int(marked.sum())})
    return layers
