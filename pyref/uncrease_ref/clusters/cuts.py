"""A tree of clusters in SciPy's form, and its cuts."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.strength import gain_of, threshold_for
from uncrease_ref.graph.components import Components
from uncrease_ref.numeric.arrays import Floats, Indices, Mask
from uncrease_ref.numeric.checks import are_magnitudes, check_range

# The strength that is stored for a split that is too small to count.
NO_STRENGTH = -1000.0


class ClusterTree(NamedTuple):
    """The joins of some members, which are rows or prototypes."""

    merges: Floats  # a SciPy linkage matrix
    n_clusters: int  # the number of clusters that the data shows
    strengths: Floats  # for each merge, the evidence for undoing it
    masses: Floats  # the weight of each member


class Merge(NamedTuple):
    """Joins the clusters of two members."""

    first: int
    second: int
    height: float
    strength: float = NO_STRENGTH


def tree_of(merges: list[Merge], n_clusters: int, masses: Floats) -> ClusterTree:
    """Skip the merges within a cluster, and make the heights rise, so that each cut has one."""
    count, last = len(masses), 0.0
    components, names, sizes = Components(count), list(range(count)), [1] * count
    table = []
    for first, second, height, strength in merges:
        a, b = sorted(map(components.root, (first, second)))
        if components.join(a, b):
            last, sizes[a] = max(height, last * (1 + 2.0**-40)), sizes[a] + sizes[b]
            table.append((*sorted((names[a], names[b])), last, sizes[a], strength))
            names[a] = count + len(table) - 1
    columns = np.array(table, np.float64).reshape(-1, 5)
    return ClusterTree(columns[:, :4].copy(), n_clusters, columns[:, 4].copy(), masses)


def merges_of(tree: ClusterTree) -> list[Merge]:
    """Undo tree_of, for a tree that has been checked."""
    members, merges = list(range(len(tree.masses))), []
    for (a, b, height, _), strength in zip(
        tree.merges.tolist(), tree.strengths.tolist(), strict=True
    ):
        merges.append(Merge(members[int(a)], members[int(b)], height, strength))
        members.append(members[int(a)])
    return merges


class Branches:
    """A checked tree. Its members are the first nodes, and each merge is another."""

    def __init__(self, tree: ClusterTree) -> None:
        self.count, self.strengths = len(tree.merges) + 1, tree.strengths.tolist()
        check_range("the columns of a linkage matrix", tree.merges.shape[1], 4, 4)
        check_range("len(strengths)", len(tree.strengths), self.count - 1, self.count - 1)
        check_range("len(masses)", len(tree.masses), self.count, self.count)
        self.masses: list[float] = tree.masses.tolist()
        self.children, free = list[tuple[int, int]](), set(range(self.count))
        for step, (a, b, _, _) in enumerate(tree.merges.tolist()):
            if a == b or not {a, b} <= free:
                raise ValueError(f"row {step} of the linkage matrix does not join two clusters")
            free ^= {int(a), int(b), self.count + step}
            self.children.append((int(a), int(b)))
            self.masses.append(self.masses[int(a)] + self.masses[int(b)])
        if not are_magnitudes(tree.masses):
            raise ValueError("the masses of a tree must be finite, and not negative")

    def below(self, is_cut: Mask) -> Indices:
        """Give for each node the top of its cluster, once these merges are undone."""
        tops = np.arange(len(self.masses))
        for step in np.flatnonzero(~is_cut)[::-1].tolist():
            tops[list(self.children[step])] = tops[self.count + step]
        return tops

    def best_cut(self, threshold: float, top: int) -> Mask:
        """Mark the merges below `top` that have the greatest gain when they are undone."""
        gains, is_cut = [0.0] * self.count, np.zeros(self.count - 1, np.bool_)
        for (a, b), strength in zip(self.children, self.strengths, strict=True):
            gain = (
                gain_of(strength, threshold, self.masses[a], self.masses[b]) + gains[a] + gains[b]
            )
            gains.append(gain if gain > 0 and strength > NO_STRENGTH else 0.0)
        waiting = [top]
        while waiting:
            if gains[node := waiting.pop()] > 0:
                is_cut[node - self.count] = True
                waiting += self.children[node - self.count]
        return is_cut

    def labels(self, is_cut: Mask) -> tuple[Indices, Indices]:
        """Number the clusters by falling mass. Return the members' labels, and their tops."""
        own = self.below(is_cut)[: self.count]
        tops, firsts, places = np.unique(own, return_index=True, return_inverse=True)
        order = np.lexsort((firsts, -np.array(self.masses)[tops]))
        return np.argsort(order)[places], tops[order]


def cut_tree(
    tree: ClusterTree,
    n_clusters: int | None = None,
    resolution: float | None = None,
    within: int | None = None,
) -> Indices:
    """Give each member's cluster, where cluster 0 is the largest.

    By default that is the tree's own cut. `within` names one of its clusters, and only that is cut:
    into `n_clusters` parts, by the resolution, or else in two. Its largest part keeps its number,
    and the others come after all earlier ones.
    """
    branches = Branches(tree)
    count, steps = branches.count, np.arange(branches.count - 1)
    if n_clusters is not None and resolution is not None:
        raise ValueError("pass either n_clusters or resolution, and not both")
    check_range("the tree's n_clusters", tree.n_clusters, 1, count)
    top, is_own = 2 * count - 2, steps >= count - tree.n_clusters
    is_inside, wanted = np.ones(count - 1, np.bool_), tree.n_clusters
    if within is not None:
        check_range("within", within, 0, tree.n_clusters - 1)
        before, tops = branches.labels(is_own)
        top = int(tops[within])
        is_inside = branches.below(is_own)[count:] == top
        wanted = 1 + int(is_inside.any())
    if resolution is None:
        wanted = wanted if n_clusters is None else n_clusters
        check_range("n_clusters", wanted, 1, int(is_inside.sum()) + 1)
        is_cut = is_inside & (is_inside[::-1].cumsum()[::-1] < wanted)
    else:
        is_cut = branches.best_cut(threshold_for(resolution), top)
    if within is None:
        return branches.labels(is_cut)[0]
    parts = np.unique(branches.labels(is_cut | is_own)[0][before == within], return_inverse=True)[1]
    before[before == within] = np.where(parts > 0, tree.n_clusters - 1 + parts, within)
    return before
