"""Chooses the number of clusters, by adding up the evidence for each split from the tree's root.

Three things speak for a cut. The border of each split may run along a density valley, or be a
bottleneck that hardly an edge crosses. And there may be a jump, if the next split would be much
less separated than these. Valleys and bottlenecks show many clusters of like separation, and a jump
shows a few that touch, or that differ in density.
docs/clusters.md lists the data on which the constants were chosen.
"""

import math

import numpy as np

from uncrease_ref.numeric.elementary import portable_log
from uncrease_ref.prototypes.clusters.borders import Borders, neighbor_count
from uncrease_ref.prototypes.clusters.linkage import Join

# Evidence is roughly in standard errors. The tree puts its borders where rows happen to be sparse,
# so a chance valley has some. Each split must earn more than that.
SPLIT_PRICE = 0.6
# With this price for splitting at all, under 1 in 100 data sets without clusters is split.
CUT_PRICE = 2.5
# In choosing among cuts, a jump counts only this share, so that one wide gap does not hide the
# splits below it.
JUMP_SHARE = 0.5
# Any cut of evenly spread rows, even along a line, has a border of about this share of the number
# of neighbours. A lighter border is a bottleneck.
THINNEST_BORDER = 0.08
# Added to a border's weight, so that an empty border is finitely separated. It is about one edge.
LEAST_WEIGHT = 0.1


def split_evidence(borders: Borders, a: int, b: int, k: int) -> float:
    border = borders.between(a, b)
    usual = THINNEST_BORDER * min(float(k), float(borders.sizes[a]), float(borders.sizes[b]))
    ratio = max(usual / (border.weight + LEAST_WEIGHT / 100), 1.0)
    bottleneck = float(portable_log(np.array([ratio]))[0]) / 2
    if border.weight == 0:
        return bottleneck
    # A valley counts by how much sparser it is than the sparser side, and by the rows along it.
    side = max(float(borders.sparsities[c] / borders.sizes[c]) for c in (a, b))
    depth = max(border.sparsity / border.weight - side, 0.0)
    return bottleneck + depth * math.sqrt(border.weight + 1)


def choose_count(borders: Borders, joins: list[Join], rows: int) -> int:
    """Replay the joins on the borders, which uses them up."""
    splits, separations = [], []
    for _, a, b in joins:
        splits.append(split_evidence(borders, a, b, neighbor_count(rows)))
        separations.append(borders.separation(a, b, borders.between(a, b).weight + LEAST_WEIGHT))
        borders.join(a, b)
    # From the root down. A cut is only as separated as the weakest of its splits.
    weakest = np.minimum.accumulate(separations[::-1])
    jumps = [*portable_log(weakest[:-1] / weakest[1:]).tolist(), 0.0]
    chosen, best, total, splits_at_all = 1, -math.inf, 0.0, False
    for count, (split, jump) in enumerate(zip(splits[::-1], jumps, strict=True), 2):
        total += split - SPLIT_PRICE
        # Chance jumps shrink as clusters multiply, until the clusters have too few rows.
        counted = jump * math.sqrt(count) if 4 * count * count <= max(rows, 64) else 0
        splits_at_all |= total + counted > CUT_PRICE
        evidence = total + JUMP_SHARE * counted
        if evidence > best:
            chosen, best = count, evidence
    return chosen if splits_at_all else 1
