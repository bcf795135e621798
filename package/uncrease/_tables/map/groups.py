"""Finds the groups that a table's measurements fall into, if there are any."""

import numpy as np

import uncrease_ref as ref
from uncrease._estimators.som import KohonenSOM
from uncrease._functions.stability import STABLE, best_overlaps
from uncrease._tables.encoder.columns import NumberColumn
from uncrease._tables.encoder.features import Coded, starts_of
from uncrease._tables.encoder.scaling import has_many_values
from uncrease_ref import Indices

MOST_GROUPS = 20  # a reader cannot tell more apart
# Fewer rows than this, or a smaller share of them, are a few outliers rather than a group.
LEAST_ROWS, LEAST_SHARE = 10, 0.01
MOST_ROWS = 40_000  # the smallest group has 400 of them


def are_matched(groups: Indices, segments: Indices) -> bool:
    """Return whether a segment overlaps each group as much as a stable cluster's match does."""
    return bool(best_overlaps(groups, segments, int(groups.max()) + 1).min() > STABLE)


def clear_groups(som: KohonenSOM, hits: Indices, coded: Coded) -> Indices | None:
    """Return each unit's group, by the density of the rows, or None if the tree finds none.

    Only measurements count. Every level of a category or of a grade would be a group of its own.
    """
    measured = [
        at
        for at, (column, cells) in enumerate(zip(*coded, strict=True))
        if isinstance(column, NumberColumn) and has_many_values(np.sort(cells))
    ]
    if not measured:
        return None
    own = Coded([coded.columns[at] for at in measured], [coded.cells[at] for at in measured])
    prototypes = np.ascontiguousarray(som.prototypes_[:, starts_of(coded.columns)[measured]])
    run, space = som._runner(), ref.Space(ignore_missing=True)
    rows = own.usable()
    rows = rows[np.sort(ref.random_sample(0, 0, len(rows), min(len(rows), MOST_ROWS)))]
    groups = run(ref.cluster_prototypes, prototypes, own.features(rows), None, space)
    large = np.bincount(groups, hits) >= max(LEAST_ROWS, LEAST_SHARE * hits.sum())
    if not 2 <= large.sum() <= MOST_GROUPS:
        return None
    # The units of a group that is too small join the nearest unit of a large one.
    kept, numbers = np.flatnonzero(large[groups]), large.cumsum() - 1
    return run(ref.label_prototypes, prototypes, kept, numbers[groups[kept]], ref.Space())
