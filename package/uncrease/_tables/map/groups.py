"""Finds out whether a table's measurements fall into clear groups."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

import uncrease_ref as ref
from uncrease._estimators.som import KohonenSOM
from uncrease._tables.encoder.columns import NumberColumn
from uncrease._tables.encoder.features import Coded, starts_of
from uncrease._tables.encoder.scaling import has_many_values
from uncrease_ref import Indices

MOST_GROUPS = 20  # a reader cannot tell more apart
# Groups are clear only if the map keeps them whole, with this share of the rows in one patch each.
LEAST_COHERENCE = 0.9
# Fewer rows than this, or a smaller share of them, are a few outliers rather than a group.
LEAST_ROWS, LEAST_SHARE = 10, 0.01


def share_in_one_patch(som: KohonenSOM, hits: Indices, groups: Indices) -> float:
    """Return the share of the rows that lie in the largest patch of their group."""
    edges = som.edges_[np.equal(*groups[som.edges_.T])]
    graph = coo_matrix((np.ones(len(edges)), edges.T), shape=(len(hits), len(hits)))
    patches = connected_components(graph, directed=False)[1]
    largest = np.zeros(groups.max() + 1)
    np.maximum.at(largest, groups, np.bincount(patches, hits)[patches])
    return float(largest.sum() / hits.sum())


def clear_groups(som: KohonenSOM, hits: Indices, coded: Coded) -> Indices | None:
    """Return each unit's group, by the density of the rows, or None if there are no clear ones.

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
    groups = run(ref.cluster_prototypes, prototypes, own.features(own.usable()), None, space)
    large = np.bincount(groups, hits) >= max(LEAST_ROWS, LEAST_SHARE * hits.sum())
    if not 2 <= large.sum() <= MOST_GROUPS:
        return None
    # The units of a group that is too small join the nearest unit of a large one.
    kept, numbers = np.flatnonzero(large[groups]), large.cumsum() - 1
    groups = run(ref.label_prototypes, prototypes, kept, numbers[groups[kept]], ref.Space())
    return groups if share_in_one_patch(som, hits, groups) >= LEAST_COHERENCE else None
