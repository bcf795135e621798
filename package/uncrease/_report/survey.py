"""A frame on a map: what the parts of the report share."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from uncrease._tables.frames import as_word, distinct_values
from uncrease._tables.placing import Coded, Placed, place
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
    frame: pd.DataFrame
    coded: Coded
    placed: Placed
    hits: Indices
    sample: pd.DataFrame  # the features of evenly spread rows
    group: str  # "cluster", or "region" if no gap parts the rows
    groups: Indices  # per unit
    shown: list[str]  # the learnt columns that get a plane
    label: str | None  # the column of labels, if the frame has it
    classes: list[str]
    codes: Indices  # each row's place in `classes`, or -1


def short(value: Any) -> str:
    """Write a computed number with four digits or so."""
    if not isinstance(value, float):
        return shortened(value)
    return f"{value:,.0f}" if 9999.5 <= abs(value) < 1e12 else f"{value:.4g}"


def percent(share: float) -> str:
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def cell_texts(series: pd.Series) -> list[str]:
    gaps = series.isna().to_numpy()
    values: NDArray[Any] = series.to_numpy(object)
    return [
        "" if gap else f"{value:.10g}" if isinstance(value, float) else shortened(value, 60)
        for value, gap in zip(values, gaps, strict=True)
    ]


def most_telling(model: Any) -> list[str]:
    """Give the columns that vary most over the map, in the table's order."""
    som = model.som_
    spreads = (som.prototypes_ / som.scale_).var(0)
    firsts = np.cumsum([0] + [len(column.feature_names) for column in model._learnt_[:-1]])
    best = np.argsort(-np.add.reduceat(spreads, firsts), kind="stable")[:MOST_COLUMNS]
    return [model._learnt_[at].name for at in sorted(best)]


def survey(model: Any, frame: pd.DataFrame) -> Survey:
    if (units := len(model.hits_)) > MOST_UNITS:
        raise ValueError(f"the map has {units:,} units, and a report shows at most {MOST_UNITS:,}")
    coded = Coded.of(model._learnt_, frame)
    placed = place(coded, model.som_)
    hits = np.bincount(placed.units[placed.units >= 0], minlength=units)
    if not hits.any():
        raise ValueError("no row of the frame has a usable cell")
    label = next((n for n, kind in model.columns_.items() if kind == "label" and n in frame), None)
    values, codes = distinct_values(frame[label]) if label else ([], np.full(len(frame), -1))
    classes = list(map(as_word, values))
    usable = np.flatnonzero(placed.units >= 0)
    sample = coded.features(usable[:: -(-len(usable) // SAMPLE)])
    group, groups = "cluster", model.unit_clusters_
    if model.n_clusters is None and not groups.any() and units > REGIONS:
        group, groups = "region", model.som_.cluster_prototypes(sample, REGIONS)
    shown = most_telling(model)
    return Survey(
        model, frame, coded, placed, hits, sample, group, groups, shown, label, classes, codes
    )
