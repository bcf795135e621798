"""Divides the nodes into about a hundred patches, by k-means along the graph.

A patch never spans two layers of a fold, and its centre has far less noise than any row.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.paths.dijkstra import Adjacency
from uncrease_ref.numeric.arrays import Floats, Indices, median
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.sums import column_means, cross_product, ordered_sum, squared_norm
from uncrease_ref.spaces.outliers import OUTLIER_FACTOR, typical_distance

# Fewer patches cannot go round the narrow loop of a torus, and more leave holes by chance.
MOST_PATCHES = 96
LEAST_NODES = 3  # in the average patch
PER_ROOT = 2.9  # patches per square root of the nodes, since tiny patches leave holes too
# In all but the last two rounds, a patch that was dissolved is made up for by splitting another.
ROUNDS = 6
# A patch is dissolved if the average one is this many times as large, or if it is mostly outliers.
SMALL = 4
# A node does not count towards its patch's moments if its radius is this many times the median.
SPARSE = 2


class Patches(NamedTuple):
    of_nodes: Indices
    sizes: Floats  # this and the moments leave out the sparse nodes
    centres: Floats
    scatters: Floats  # the sums of the outer products of the nodes' offsets from the centre


class Territories:
    """Each node's nearest seed along the graph."""

    def __init__(self, adjacency: Adjacency) -> None:
        self.adjacency, self.count = adjacency, 0
        self.distances, self.owners = [math.inf] * len(adjacency), [0] * len(adjacency)

    def add(self, seeds: list[int]) -> None:
        distances, owners = self.distances, self.owners
        for seed in seeds:
            distances[seed], owners[seed], self.count = 0.0, self.count, self.count + 1
        queue = sorted((0.0, seed) for seed in seeds)
        while queue:
            distance, node = heapq.heappop(queue)
            if distance > distances[node]:
                continue
            for target, length in self.adjacency[node]:
                if (through := distance + length) < distances[target]:
                    distances[target], owners[target] = through, owners[node]
                    heapq.heappush(queue, (through, target))


def members_of(owners: Indices) -> list[Indices]:
    return np.split(np.argsort(owners, kind="stable"), np.bincount(owners).cumsum()[:-1])


def moved_seeds(
    coordinates: Floats, radii: Floats, owners: Indices, wanted: int, may_split: bool
) -> list[int]:
    """Take each patch's most central node, and a typical one of the patches with the most error."""
    seeds, splits, widest = [], [], OUTLIER_FACTOR * typical_distance(radii)
    for members in members_of(owners):
        if SMALL * wanted * len(members) >= len(owners) and median(radii[members]) <= widest:
            errors = squared_norm(coordinates[members] - column_means(coordinates[members]))
            ranked = members[np.argsort(errors, kind="stable")].tolist()
            seeds.append(ranked[0])
            if may_split and len(members) > LEAST_NODES:
                splits.append((-float(ordered_sum(errors)), ranked[len(ranked) // 2]))
    return seeds + [node for _, node in sorted(splits)[: wanted - len(seeds)]]


def divide(
    adjacency: Adjacency, coordinates: Floats, radii: Floats, execution: Execution
) -> Indices:
    """Give each node's patch. The first seeds are farthest points, which reach every branch."""
    n = len(adjacency)
    wanted = min(max(n // LEAST_NODES, 1), int(PER_ROOT * math.sqrt(n)), MOST_PATCHES)
    territories = Territories(adjacency)
    territories.add([int(squared_norm(coordinates).argmin())])
    while territories.count < wanted and max(territories.distances) > 0:
        territories.add([int(np.argmax(territories.distances))])
    for done in range(ROUNDS):
        execution.report("patches", done / ROUNDS)
        owners = np.array(territories.owners)
        seeds = moved_seeds(coordinates, radii, owners, wanted, done < ROUNDS - 2)
        territories = Territories(adjacency)
        territories.add(seeds)
    return np.array(territories.owners, np.int64)


def summarise(of_nodes: Indices, coordinates: Floats, radii: Floats) -> Patches:
    sizes, centres, scatters = [], [], []
    for members in members_of(of_nodes):
        points = coordinates[members[radii[members] <= SPARSE * median(radii[members])]]
        sizes.append(float(len(points)))
        centres.append(column_means(points))
        scatters.append(cross_product(points - centres[-1], points - centres[-1]))
    return Patches(of_nodes, np.array(sizes), np.array(centres), np.array(scatters))


def pooled(patches: Patches, chosen: Indices) -> Floats:
    """Give the covariance of the nodes of these patches."""
    sizes, centres = patches.sizes[chosen], patches.centres[chosen]
    total = ordered_sum(sizes)
    offsets = centres - ordered_sum(sizes[:, None] * centres, 0) / total
    between = sizes[:, None, None] * (offsets[:, :, None] * offsets[:, None])
    covariance: Floats = ordered_sum(patches.scatters[chosen] + between, 0) / total
    return covariance
