"""What the report says in words: of the clusters, the outliers and the map's errors."""

from typing import Any, NamedTuple

import numpy as np

from uncrease._tables.cells import as_word
from uncrease._tables.coded import by_column
from uncrease._tables.columns import CategoryColumn, Column
from uncrease._tables.placing import random_distance
from uncrease._tables.report.survey import Survey, percent, short, shown
from uncrease_ref import Floats, Indices

MOST_CLUSTERS = 100
MOST_TRAITS = 4
LEAST_EFFECT = 0.5  # A difference of this many standard deviations shows in a histogram.
MOST_OUTLIERS = 20


class Trait(NamedTuple):
    effect: float
    column: str
    text: str


def crossed(groups: Indices, count: int, codes: Indices, levels: int) -> Indices:
    return np.bincount(groups * levels + codes, minlength=count * levels).reshape(count, levels)


def traits(column: Column, cells: Floats, clusters: Indices, count: int) -> dict[int, Trait]:
    """Compare each cluster with all others, in one column. The figures use unscaled values."""
    known = ~np.isnan(cells) & (clusters >= 0)
    cells, clusters, found = cells[known], clusters[known], {}
    sizes = np.bincount(clusters, minlength=count)
    if isinstance(column, CategoryColumn):
        sums: Any = crossed(clusters, count, cells.astype(np.int64), len(column.levels))
        shares = sums.sum(0) / max(len(cells), 1)
        spread = np.sqrt((1 - shares @ shares) / 2)
    else:  # the effect size is measured on the encoded feature
        features = column.scaling.encode(cells)
        sums = np.column_stack([np.bincount(clusters, own, count) for own in (cells, features)])
        spread = features.std() if len(cells) else 0
    for cluster in np.flatnonzero((sizes > 0) & (sizes < len(cells)) & (spread > 0)).tolist():
        inside = sums[cluster] / sizes[cluster]
        outside = np.delete(sums, cluster, 0).sum(0) / (len(cells) - sizes[cluster])
        if isinstance(column, CategoryColumn):
            at = int((inside - outside).argmax())
            text = f"{shown(column, at)} in {percent(inside[at])}, against {percent(outside[at])}"
        else:
            at, side = 1, "high" if inside[0] > outside[0] else "low"
            text = f"{side}: {shown(column, inside[0])}, against {shown(column, outside[0])}"
        found[cluster] = Trait(abs(inside[at] - outside[at]) / spread, short(column.name), text)
    return found


def cluster_rows(survey: Survey) -> list[dict[str, Any]]:
    """Describe the largest clusters."""
    units, count = survey.placed.units, int(survey.groups.max()) + 1
    clusters = np.where(units < 0, -1, survey.groups[units])
    sizes = np.bincount(clusters[clusters >= 0], minlength=count)
    found = [traits(*column, clusters, count) for column in zip(*survey.coded, strict=True)]
    rows = []
    for cluster in sorted(np.argsort(-sizes, kind="stable")[:MOST_CLUSTERS].tolist()):
        own = sorted((each[cluster] for each in found if cluster in each), reverse=True)
        votes = np.bincount(survey.codes[(clusters == cluster) & (survey.codes >= 0)])
        leaders = [
            at for at in np.argsort(-votes, kind="stable")[:3] if 20 * votes[at] > votes.sum()
        ]
        rows.append(
            {
                "number": cluster,
                "rows": f"{sizes[cluster]:,}",
                "share": percent(sizes[cluster] / sizes.sum()),
                "labels": [
                    (short(survey.classes[at]), percent(votes[at] / votes.sum())) for at in leaders
                ],
                "traits": [trait for trait in own[:MOST_TRAITS] if trait.effect >= LEAST_EFFECT],
            }
        )
    return rows


def largest_outliers(survey: Survey) -> Indices:
    distances = survey.placed.distances
    return np.argsort(-distances, kind="stable")[: min(MOST_OUTLIERS, int(survey.hits.sum()))]


def oddity(survey: Survey, row: int) -> dict[str, Any]:
    model, (unit, distance, worst) = survey.model, (part[row] for part in survey.placed)
    column, cell = survey.coded.columns[worst], survey.coded.cells[worst][row]
    own = by_column(survey.coded.columns, model.som_.prototypes_)[worst][unit]
    if isinstance(column, CategoryColumn) and distance > 0:
        share = percent(own[int(cell)] / column.height)
        text = f"is {shown(column, cell)}, as in {share} of its unit"
    else:
        usual = shown(column, column.decode(own[None])[0])
        text = f"is {shown(column, cell)}, where its unit has {usual}"
    return {
        "unit": int(unit),
        "distance": f"{distance:.3g}",
        "outlier": bool(distance > model.outlier_distance_),
        "column": short(column.name) if distance > 0 else "",
        "text": text,
    }


def errors(survey: Survey) -> dict[str, Any]:
    model, (units, distances, _) = survey.model, survey.placed
    placed = np.flatnonzero(units >= 0)
    labelled, agreement = placed[survey.codes[placed] >= 0], None
    if len(labelled):
        places = {name: place for place, name in enumerate(survey.classes)}
        named = np.array([places.get(as_word(label), -1) for label in model.unit_labels_.tolist()])
        agreement = percent(np.mean(named[units[labelled]] == survey.codes[labelled]))
    outliers = int((distances > model.outlier_distance_).sum())
    return {
        "typical": f"{np.median(distances[placed]):.2g}",
        "strangers": f"{random_distance(model.encoder_.learnt_):.2g}",
        "torn": model.som_.topographic_error(survey.sample),
        "limit": f"{model.outlier_distance_:.2g}",
        "outliers": outliers,
        "outlier_share": percent(outliers / len(placed)),
        "empty": int((survey.hits == 0).sum()),
        "unplaced": len(units) - len(placed),
        "agreement": agreement,
    }


def column_rows(survey: Survey) -> list[tuple[str, str, str]]:
    """Return the name, the kind and the count of unusable cells of each column but the ignored."""
    missing = {
        column.name: int(np.isnan(cells).sum()) for column, cells in zip(*survey.coded, strict=True)
    }
    levels = {
        c.name: f" of {len(c.levels)}"
        for c in survey.coded.columns
        if isinstance(c, CategoryColumn)
    }
    return [
        (
            short(name),
            kind + levels.get(name, "") if name in missing else f"carried: {kind}",
            f"{missing[name]:,}" if name in missing else "",
        )
        for name, kind in survey.model.columns_.items()
        if kind != "ignored"
    ]
