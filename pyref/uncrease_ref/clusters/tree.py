"""Turns greedy joins into a tree whose every cut gives clusters of a useful size.

Most joins add a crumb to a larger group. A crumb is too small to be a cluster, or is a small part
that nothing sets apart. The other joins are the real splits, and what lies below them are the
leaves. The real splits are put in order, with those of the chosen cut first. Votes then settle that
cut's borders, and give each crumb to a leaf.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.agglomeration import Join, join_by_graph
from uncrease_ref.clusters.cuts import Branches, ClusterTree, Merge, tree_of
from uncrease_ref.clusters.strength import gain_of, log
from uncrease_ref.clusters.votes import filled, smoothed
from uncrease_ref.clusters.weighted_graph import WeightedGraph
from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.numeric.execution import Execution

# The merges within the leaves stay below this height, and the real splits above it.
LEAF_HEIGHT = 1 / 16
# A side is a crumb if its strength is WEAK below the threshold, and the other side is LOPSIDED
# times as large and has a more even split of its own. Greedy joins leave many such in noise.
LOPSIDED = 4.0
WEAK = 1.0


class Split(NamedTuple):
    height: float
    strength: float
    top: int  # this and the two sides are nodes of the greedy tree
    sides: tuple[int, int]


class Pruned:
    """The greedy tree without its crumbs."""

    def __init__(
        self, greedy: Branches, smallest: float, lopsided: float, threshold: float
    ) -> None:
        self.greedy, count, mass = greedy, greedy.count, greedy.masses
        self.root = 2 * count - 2
        self.tops = list(range(2 * count - 1))  # of the chain of crumbs that each node is in
        self.splits: dict[int, int] = {}  # the real split below such a top
        in_crumb = [False] * len(self.tops)
        evenest = [0.0] * count  # the best ratio of two sides, along the larger ones below a node
        for a, b in greedy.children:
            low, high = (a, b) if mass[a] < mass[b] else (b, a)
            evenest.append(
                max(mass[low] / mass[high] if mass[low] >= smallest else 0, evenest[high])
            )
        for step in reversed(range(count - 1)):
            (a, b), top = greedy.children[step], self.tops[count + step]
            low, high = (a, b) if mass[a] < mass[b] else (b, a)
            is_weak = greedy.strengths[step] < threshold - WEAK and mass[low] / mass[high] < min(
                1 / lopsided, evenest[high]
            )
            if in_crumb[count + step] or mass[low] < smallest or is_weak:
                self.tops[a] = self.tops[b] = top
                in_crumb[low], in_crumb[high] = True, in_crumb[count + step]
            else:
                self.splits[top] = step

    def ordered(self, threshold: float) -> tuple[list[Split], int]:
        """List the real splits from the root down, and count those of the best cut.

        Among the rest, the strong and the large come first, so that a count beyond the evidence
        divides large clusters. A split also comes early if a much better one waits below it.
        """
        mass, priorities, gains = self.greedy.masses, dict[int, float](), dict[int, float]()
        for top, step in reversed(self.splits.items()):
            (a, b), strength = self.greedy.children[step], self.greedy.strengths[step]
            own = strength + log(min(mass[a], mass[b]) * math.sqrt(max(mass[a], mass[b])))
            below = max(priorities.get(a, -math.inf), priorities.get(b, -math.inf))
            priorities[top] = max(own, (own + below) / 2)
            gain = (
                gain_of(strength, threshold, mass[a], mass[b]) + gains.get(a, 0) + gains.get(b, 0)
            )
            gains[top] = max(gain, 0.0)
        waiting: list[tuple[bool, float, int]] = []

        def offer(top: int, is_reached: bool) -> None:
            if top in self.splits:
                heapq.heappush(
                    waiting, (not (is_reached and gains[top] > 0), -priorities[top], top)
                )

        splits, chosen, height = list[Split](), 0, math.inf
        offer(self.root, True)
        while waiting:
            is_extra, _, top = heapq.heappop(waiting)
            step, chosen = self.splits[top], chosen + (not is_extra)
            height = max(min(height, priorities[top]), 2 * LEAF_HEIGHT)
            splits.append(
                Split(height, self.greedy.strengths[step], top, self.greedy.children[step])
            )
            for side in self.greedy.children[step]:
                offer(side, not is_extra)
        return splits, chosen


def leaves_of(
    graph: WeightedGraph, pruned: Pruned, splits: list[Split], chosen: int, smallest: float
) -> Indices:
    """Give each member's leaf, as a node of the greedy tree."""
    # Only the crumbs above the chosen cut have no cluster at first.
    cluster_of, is_leaf = np.full(pruned.root + 1, -1), np.arange(pruned.root + 1) == pruned.root
    cluster_of[pruned.root] = 0
    for number, (_, _, top, (a, b)) in enumerate(splits):
        cluster_of[[a, b]], is_leaf[[top, a, b]] = cluster_of[top], (False, True, True)
        if number < chosen:
            cluster_of[[top, b]] = -1, number + 1
    tops, own_tops = np.flatnonzero(is_leaf), pruned.tops[: len(graph.sizes)]
    clusters, leaves = cluster_of[tops], np.where(is_leaf, is_leaf.cumsum() - 1, -1)[own_tops]
    labels = smoothed(graph, cluster_of[own_tops], smallest)

    # A leaf that has lost too many members is dissolved, unless it is its cluster's largest.
    stays = (leaves >= 0) & (clusters[leaves] == labels)
    masses = np.bincount(leaves[stays], graph.masses[stays], len(tops))
    by_mass = np.argsort(-masses, kind="stable")
    largest = by_mass[np.unique(clusters[by_mass], return_index=True)[1]]
    stays &= (masses[leaves] >= smallest) | (leaves == largest[labels])
    leaves = filled(graph, np.where(stays, leaves, -1), labels)
    return tops[np.where(leaves >= 0, leaves, largest[labels])]


def within_leaves(
    graph: WeightedGraph, joins: list[Join], greedy: Branches, leaves: list[int], smallest: float
) -> tuple[list[Merge], dict[int, int]]:
    """Join the members of each leaf, and name one of them.

    The large crumbs come last, so that a cut finer than the leaves splits off those first.
    """
    count, pieces, merges = len(leaves), Components(len(leaves)), list[Merge]()
    for step, ((a, b, _), sides) in enumerate(zip(joins, greedy.children, strict=True)):
        low, high = sorted(greedy.masses[side] for side in sides)
        if leaves[a] == leaves[b] and (low < smallest or LOPSIDED * low >= high):
            pieces.join(a, b)
            merges.append(Merge(a, b, LEAF_HEIGHT * (step + 1) / count))
    masses = np.bincount(pieces.firsts(), graph.masses, count)
    order = np.argsort(masses, kind="stable").tolist()
    heaviest = {leaves[member]: member for member in order}
    return merges + [
        Merge(heaviest[leaves[m]], m, LEAF_HEIGHT) for m in order if masses[m]
    ], heaviest


def graph_tree(
    graph: WeightedGraph,
    smallest: float,
    may_shrink: bool,
    threshold: float,
    n_clusters: int | None,
    execution: Execution,
) -> ClusterTree:
    """Build the tree over the graph's members. Without a count, the threshold chooses the cut.

    If there are too few real splits for the count, fewer sides are taken for crumbs.
    """
    joins, lopsided = join_by_graph(graph, execution), LOPSIDED
    greedy = Branches(tree_of([Merge(a, b, 0.0, own) for a, b, own in joins], 1, graph.masses))
    while len((pruned := Pruned(greedy, smallest, lopsided, threshold)).splits) + 1 < (
        n_clusters or 1
    ):
        if lopsided < greedy.masses[-1] / smallest:
            lopsided *= 2
        elif may_shrink:
            smallest /= 2
        else:
            break
    splits, chosen = pruned.ordered(threshold)
    chosen = chosen if n_clusters is None else min(n_clusters - 1, len(splits))
    leaves = leaves_of(graph, pruned, splits, chosen, smallest).tolist()

    merges, member_of = within_leaves(graph, joins, greedy, leaves, smallest)
    for height, strength, top, (a, b) in reversed(splits):
        sides = [member_of[side] for side in (a, b) if side in member_of]
        if sides:
            member_of[top] = sides[0]
            merges.append(Merge(sides[0], sides[-1], height, strength))
    return tree_of(merges, chosen + 1, graph.masses.copy())
