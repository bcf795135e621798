"""The results for a DataFrame on a map that all parts of the report use."""

import re
from typing import Any, NamedTuple

import numpy as np

from uncrease._io.cells import is_missing
from uncrease._tables.cells import as_word
from uncrease._tables.coded import Coded, starts_of
from uncrease._tables.columns import Column
from uncrease._tables.frames import Table
from uncrease._tables.levels import read_levels
from uncrease._tables.numbers import Notation, declared_by
from uncrease._tables.placing import Placed, place
from uncrease._tables.words import CURRENCY
from uncrease.plot._keys import shortened
from uncrease_ref import Indices

# These keep the page quick and small, whatever the table.
MOST_COLUMNS = 48  # learnt ones
MOST_CARRIED = 4
MOST_UNITS = 2500
REGIONS = 6  # by which a map of one cluster is described
SAMPLE = 20_000  # rows, which give a share to within half a percent


class Survey(NamedTuple):
    model: Any
    table: Table
    coded: Coded
    placed: Placed
    hits: Indices
    sample: Any  # the features of evenly spread rows
    group: str  # "cluster", or "region" if the map has only one cluster
    groups: Indices  # per unit
    planes: list[str]  # the learnt columns that get a plane
    label: str | None  # the column of labels, if the frame has it
    classes: list[str]
    codes: Indices  # each row's index into `classes`, or -1


def short(value: Any) -> str:
    """Write a computed number with four digits or so."""
    if not isinstance(value, float):
        return shortened(value)
    return f"{value:,.0f}" if 9999.5 <= abs(value) < 1e12 else f"{value:.4g}"


def percent(share: float) -> str:
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def shown(column: Column, cell: float) -> str:
    """Write a cell, or a mean of cells, as the table would have it."""
    [value] = column.values(np.array([cell]))
    if isinstance(value, np.datetime64 | np.timedelta64):
        whole = value.astype(f"{value.dtype.kind}8[s]").item()
        return str(whole).removesuffix(" 00:00:00")
    unit = getattr(column, "notation", Notation()).unit
    if re.fullmatch(CURRENCY, unit):
        return unit + short(value)
    return (short(value) or "(blank)") + " " * (unit not in ("", "%")) + unit


def cell_texts(values: list[Any]) -> list[str]:
    def text(value: Any) -> str:
        if not isinstance(value, np.ndarray) and is_missing(value):
            return ""
        fraction = isinstance(value, float) and not (value.is_integer() and abs(value) < 2**53)
        return f"{value:.10g}" if fraction else shortened(as_word(value), 60)

    return list(map(text, values))


def most_telling(model: Any) -> list[str]:
    """Return the columns that vary most over the map, in the table's order."""
    som, learnt = model.som_, model.encoder_.learnt_
    spreads = np.add.reduceat((som.prototypes_ / som.scale_).var(0), starts_of(learnt)[:-1])
    best = {learnt[at].name for at in np.argsort(-spreads, kind="stable")[:MOST_COLUMNS]}
    return [name for name in model.columns_ if name in best]


def survey(model: Any, table: Table) -> Survey:
    if (units := len(model.hits_)) > MOST_UNITS:
        raise ValueError(f"the map has {units:,} units, and a report shows at most {MOST_UNITS:,}")
    coded = model.encoder_.cells(table)
    placed = place(coded, model.som_)
    hits = np.bincount(placed.units[placed.units >= 0], minlength=units)
    if not hits.any():
        raise ValueError("no row of the frame has a usable cell")
    label = next(
        (n for n, kind in model.columns_.items() if kind == "label" and n in table.columns), None
    )
    classes, codes = [], np.full(len(table), -1)
    if label is not None:
        levels = read_levels(table.columns[label], declared_by(model.encoder_), False)
        classes, codes = list(map(as_word, levels.values)), levels.codes
    usable = np.flatnonzero(placed.units >= 0)
    sample = coded.compact_features(usable[:: -(-len(usable) // SAMPLE)])
    group, groups = "cluster", model.unit_clusters_
    if model.n_clusters is None and not groups.any() and units > REGIONS:
        group, groups = "region", model.som_.cluster_prototypes(model.som_.impute(sample), REGIONS)
    return Survey(
        model,
        table,
        coded,
        placed,
        hits,
        sample,
        group,
        groups,
        most_telling(model),
        label,
        classes,
        codes,
    )
