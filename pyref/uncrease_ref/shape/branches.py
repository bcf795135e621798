"""A tree of long paths through the skeleton, and each node's position along it."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.edges import Graph, edges_of, graph_of
from uncrease_ref.graph.paths.dijkstra import adjacency_of, dijkstra
from uncrease_ref.numeric.arrays import Floats, Indices, Mask, median
from uncrease_ref.numeric.sums import quotient
from uncrease_ref.shape.skeleton import ends_of

# A branch must be this share of the longest path, and as long as so many steps between neighbouring
# patches, since the patches at the side of a thick curve stand out by up to two.
SHORTEST_BRANCH = 0.1
LEAST_STEPS = 2.7
# Rounds in which each node takes the mean position of its neighbours, against its own noise.
SMOOTHING = 4


class Path(NamedTuple):
    """The way from the root to a tip."""

    parent: int  # the earlier path that it leaves
    fork: float  # how far from the root it does so


class Tree(NamedTuple):
    paths: list[Path]
    path_of: Indices  # for each patch
    heights: Floats  # how far from the root each patch meets its path
    shortest: float  # the least length of a branch


def grow_tree(geodesics: Floats, root: int) -> Tree:
    """Add a path to the patch that is farthest from the tree, while that is far enough."""
    count = len(geodesics)
    step = median(np.sort(geodesics)[:, min(1, count - 1)])
    shortest = float(max(SHORTEST_BRANCH * geodesics.max(), LEAST_STEPS * step))
    paths, path_of, heights = list[Path](), np.zeros(count, np.int64), np.zeros(count)
    while True:
        offsets = geodesics[root] - heights
        tip = int(offsets.argmax())
        if paths and offsets[tip] <= shortest:
            return Tree(paths, path_of, heights, shortest)
        path = Path(int(path_of[tip]), float(heights[tip]))
        # The ways from the root to the tip and to a patch are the same for this long.
        shared = (geodesics[root] + geodesics[root, tip] - geodesics[tip]) / 2
        moves = shared > np.maximum(heights, path.fork)
        path_of[moves], heights[moves] = len(paths), shared[moves]
        paths.append(path)


def branch_labels(tree: Tree) -> Indices:
    """Cut the paths where others leave them, and number the parts outwards from the root."""
    starts, parts = list[float](), np.zeros(len(tree.heights), np.int64)
    for number, path in enumerate(tree.paths):
        forks = sorted(other.fork for other in tree.paths[1:] if other.parent == number)
        cuts = [path.fork]
        for fork in forks:  # forks that are close together count as one
            cuts += [fork] * (fork - cuts[-1] > tree.shortest)
        own = tree.path_of == number
        parts[own] = len(starts) + np.searchsorted(cuts[1:], tree.heights[own])
        starts += cuts
    ranks = np.argsort(np.argsort(starts, kind="stable"))
    return np.unique(ranks[parts], return_inverse=True)[1].astype(np.int64)


def without_shortcuts(graph: Graph, of_nodes: Indices, links: Mask) -> Graph:
    """Keep the edges within a patch, and those between linked patches."""
    edges = edges_of(graph)
    first, second = of_nodes[edges.first], of_nodes[edges.second]
    return graph_of(graph.size, edges.where((first == second) | links[first, second]))


def positions_from(root: int, graph: Graph) -> Floats:
    """Give each node's smoothed geodesic distance from the root, scaled to run from 0 to 1."""
    positions, rows = dijkstra(adjacency_of(graph), root), graph.entry_rows()
    for _ in range(SMOOTHING):
        sums = np.bincount(rows, positions[graph.indices], graph.size)
        positions = (sums + positions) / (np.diff(graph.indptr) + 1)
    positions -= positions.min()
    positions[root] = 0
    return quotient(positions, np.array(positions.max()), 0.0)


def end_node(graph: Graph, of_nodes: Indices, geodesics: Floats) -> int:
    """Give the outermost node of a patch at one end."""
    end, other_end = ends_of(geodesics)
    opposite = int(np.argmax(of_nodes == other_end))
    distances = dijkstra(adjacency_of(graph), opposite)
    return int(np.where(of_nodes == end, distances, -1).argmax())
