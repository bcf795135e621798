"""Cuts a table's map into segments, each of which is one patch of units.

The units are joined by Ward's linkage, and only where they touch on the grid. If the table's
measurements fall into clear groups, no join crosses from one to another while any other is left.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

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
FEW = range(4, 9)  # the numbers of segments to choose from, if the data shows no groups
# Groups are clear only if the map keeps them whole, with this share of the rows in one patch each.
LEAST_COHERENCE = 0.9
LEAST_SHARE = 0.02  # a smaller stray patch of a group joins its neighbour
# Joins go in the order of these tiers, and within a tier by their cost.
EMPTY_UNIT, EMPTY_UNIT_ACROSS, WITHIN, ACROSS = range(4)


class GridLinkage(ref.Linkage):
    def __init__(self, som: KohonenSOM, hits: Indices, groups: Indices) -> None:
        self.centres, self.sizes = som.prototypes_ / som.scale_, hits.astype(np.float64)
        self.groups = groups.copy()
        # For each segment, its join with each one that it touches. Two empty ones cannot join.
        self.joins: list[dict[int, ref.Join | None]] = [{} for _ in hits]
        self.price(*som._touching_units().T)

    def price(self, first: Indices, second: Indices) -> None:
        squares = np.square(self.centres[second] - self.centres[first]).cumsum(1)[:, -1]
        product = self.sizes[first] * self.sizes[second]
        total = self.sizes[first] + self.sizes[second]
        costs = np.where(product > 0, squares * (product / np.maximum(total, 1)), squares)
        across = self.groups[first] != self.groups[second]
        ranks = np.where(product > 0, WITHIN, EMPTY_UNIT) + across + costs / (1 + costs)
        for a, b, rank, size in zip(
            *map(np.ndarray.tolist, (first, second, ranks, total)), strict=True
        ):
            join = ref.Join(rank, min(a, b), max(a, b)) if size else None
            self.joins[a][b] = self.joins[b][a] = join

    def candidates(self, a: int) -> list[ref.Join]:
        return [join for join in self.joins[a].values() if join]

    def join(self, a: int, b: int) -> None:
        if self.sizes[b] > self.sizes[a]:
            self.groups[a] = self.groups[b]
        self.sizes[a] += self.sizes[b]
        self.centres[a] += (self.centres[b] - self.centres[a]) * (self.sizes[b] / self.sizes[a])
        for other in self.joins[b]:
            del self.joins[other][b]
        others = np.array([*(self.joins[a].keys() | self.joins[b].keys()) - {a}], np.int64)
        self.price(np.full(len(others), a), others)


class Segments:
    """The tree of segments. `groups` is the result of `clear_groups`."""

    def __init__(self, som: KohonenSOM, hits: Indices, groups: Indices) -> None:
        self.hits, self.groups = hits, groups
        self.joins = ref.agglomerate(GridLinkage(som, hits, groups), len(hits), ref.Execution())
        self.tree = ref.ClusterTree(ref.linkage_matrix(self.joins), 1)
        self.most = int(np.count_nonzero(hits))

    def cut(self, count: int) -> Indices:
        return ref.cut_tree(self.tree, count)

    def usual_count(self) -> int:
        if self.groups.any():
            crossing = [step for step, join in enumerate(self.joins) if join.cost >= ACROSS]
            patches = self.cut(len(self.hits) - min(crossing, default=len(self.joins)))
            large = np.bincount(patches, self.hits) >= LEAST_SHARE * self.hits.sum()
            return min(max(int(large.sum()), int(self.groups.max()) + 1), self.most, MOST_GROUPS)
        if self.most <= FEW.stop:
            return min(self.most, FEW.start)
        # Stop where the next split would remove much less error than the last one did.
        ranks = [self.joins[1 - count].cost - WITHIN for count in range(FEW.start, FEW.stop + 1)]
        gains = [rank / max(1 - rank, 2.0**-50) + 2.0**-50 for rank in ranks]
        return FEW[int(np.argmax([last / following for last, following in pairwise(gains)]))]


def share_in_one_patch(som: KohonenSOM, hits: Indices, groups: Indices) -> float:
    """Return the share of the rows that lie in the largest patch of their group."""
    edges = som.edges_[np.equal(*groups[som.edges_.T])]
    graph = coo_matrix((np.ones(len(edges)), edges.T), shape=(len(hits), len(hits)))
    patches = connected_components(graph, directed=False)[1]
    largest = np.zeros(groups.max() + 1)
    np.maximum.at(largest, groups, np.bincount(patches, hits)[patches])
    return float(largest.sum() / hits.sum())


def clear_groups(som: KohonenSOM, hits: Indices, coded: Coded, rows: Indices) -> Indices:
    """Return each unit's group, by the density of the rows, or zeros if there are no clear ones.

    Only measurements count. Every level of a category or of a grade would be a group of its own.
    """
    measured = [
        at
        for at, (column, cells) in enumerate(zip(*coded, strict=True))
        if isinstance(column, NumberColumn) and has_many_values(np.sort(cells[rows]))
    ]
    none = np.zeros(len(som.prototypes_), np.int64)
    if not measured:
        return none
    own = Coded([coded.columns[at] for at in measured], [coded.cells[at][rows] for at in measured])
    features = own.features(own.usable())
    prototypes = np.ascontiguousarray(som.prototypes_[:, starts_of(coded.columns)[measured]])
    space = ref.Space(ignore_missing=True)
    groups = som._runner()(ref.cluster_prototypes, prototypes, features, None, space)
    whole = share_in_one_patch(som, hits, groups) >= LEAST_COHERENCE
    return groups if whole and groups.max() < MOST_GROUPS else none


def named(clusters: Indices, names: Any) -> tuple[Indices, tuple[str, ...]]:
    """Name the clusters, and merge those that get the same name."""
    count = int(clusters.max()) + 1
    if hasattr(names, "items"):
        if unknown := [key for key, _ in names.items() if key not in range(count)]:
            raise ValueError(f"names has the keys {unknown}, but the clusters are 0 to {count - 1}")
        names = [dict(names.items()).get(cluster, cluster) for cluster in range(count)]
    if isinstance(names, str) or not np.iterable(names):
        raise TypeError(f"names={names!r} must be a list of names, or a dict by cluster number")
    words: Sequence[str] = list(map(str, names))
    if len(words) != count:
        raise ValueError(f"names has {len(words)} entries, but there are {count} clusters")
    distinct = tuple(dict.fromkeys(words))
    return np.array([distinct.index(word) for word in words], np.int64)[clusters], distinct
