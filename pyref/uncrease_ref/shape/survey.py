"""Measures a neighbour graph, and decides what its shape is called."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.clustering import ClusteringOptions, cluster_graph
from uncrease_ref.clusters.cuts import ClusterTree, cut_tree
from uncrease_ref.embedding.isomap_model import IsomapOptions
from uncrease_ref.embedding.nodes import nodes_of
from uncrease_ref.graph.copies import distinct_rows, nodes_of_rows
from uncrease_ref.graph.neighbor_graph import NeighborGraph
from uncrease_ref.graph.paths.dijkstra import adjacency_of
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.shape import arrangement
from uncrease_ref.shape.branches import an_end, grow_tree
from uncrease_ref.shape.coordinates import flat_coordinates
from uncrease_ref.shape.dimension import VARIANCES, ball_spectra, clear_dimension, extent_of
from uncrease_ref.shape.patches import MOST_PATCHES, Patches, divide, summarise
from uncrease_ref.shape.persistence import Loop, find_loops
from uncrease_ref.shape.skeleton import (
    TOUCHING,
    Skeleton,
    has_edge,
    link_patches,
    separations_of,
    skeleton_of,
)
from uncrease_ref.shape.surroundings import Surroundings
from uncrease_ref.spaces.metrics import path_space

# A loop counts if it is filled in at this many times the scale at which it closes. The holes that
# random sampling leaves in a sheet stay below that.
CLEAR_LOOP = 2.15
# Noise and uneven density also split a curve or a surface at the usual resolution. Only the
# clusters that remain at this one can overrule a dimension.
FIRM_RESOLUTION = 0.1


class Verdict(NamedTuple):
    name: str
    dimension: int
    patches: Patches
    skeleton: Skeleton
    loops: list[Loop]  # all candidates
    n_loops: int
    n_clusters: int = 0


def count_clear(loops: list[Loop]) -> int:
    return sum(loop.death > CLEAR_LOOP * loop.birth for loop in loops)


def name_of(dimension: int, n_loops: int, geodesics: Floats) -> str:
    if dimension == 2 and n_loops < 3:
        if has_edge(geodesics):
            return ("sheet", "tube", "loops")[n_loops]
        return ("sphere", "tube", "torus")[n_loops]
    if n_loops:
        return "ring" if n_loops == 1 else "loops"
    if dimension > 1:
        return "solid"
    return "tree" if len(grow_tree(geodesics, an_end(geodesics)).paths) > 1 else "curve"


class Survey:
    """The measurements of a neighbour graph. It is clustered only if the name depends on that."""

    def __init__(self, graph: NeighborGraph, neighbors: str, execution: Execution) -> None:
        self.graph, self.neighbors, self.execution = graph, neighbors, execution
        options = IsomapOptions(space=path_space(graph.space), neighbors=neighbors)
        self.nodes = nodes = nodes_of(graph, options, 2, True, execution)
        self.of_rows, self.around = nodes_of_rows(nodes.originals), Surroundings(nodes.graph)
        self.coordinates, radii = flat_coordinates(nodes, self.around, execution), self.around.radii
        of_nodes = divide(adjacency_of(nodes.graph), self.coordinates, radii, execution)
        self.patches = summarise(of_nodes, self.coordinates, radii)
        self.separations = separations_of(self.patches)
        self.skeleton = link_patches(self.patches, self.separations, self.around)
        self.spectra = ball_spectra(self.patches, self.skeleton.geodesics, execution)

    @cached_property
    def tree(self) -> ClusterTree:
        options = ClusteringOptions(neighbors=self.neighbors)
        return cluster_graph(self.graph, options, self.execution).tree

    def labels(self, resolution: float | None = None) -> Indices:
        return cut_tree(self.tree, None, resolution)[distinct_rows(self.nodes.originals)]

    def pieces(self, fills_space: bool) -> Indices | None:
        """Give each patch's piece, if there are several.

        Firm clusters that touch are one piece, unless the data fills a flat space, where such
        clusters are all the shape that there is.
        """
        touching = (self.separations < TOUCHING) & (not fills_space)
        if not fills_space and arrangement.pieces_of(self.patches, touching) is None:
            return None
        firm = arrangement.commonest_labels(self.patches, self.labels(FIRM_RESOLUTION))
        return arrangement.pieces_of(self.patches, touching | (firm[:, None] == firm))

    def of_clusters(self, skeleton: Skeleton, loops: list[Loop], n_loops: int) -> Verdict:
        """Name the arrangement of the clusters. The arguments describe the data within them."""
        count = self.tree.n_clusters
        if count == 1:
            return Verdict("none", 0, self.patches, skeleton, loops, 0)
        if count <= MOST_PATCHES:
            own = arrangement.as_patches(self.labels(), self.coordinates, self.around.radii)
            if curve := arrangement.curve_through(own.centres):
                return Verdict("curve", 1, own, curve, [], 0, count)
            ring = arrangement.ring_through(own.centres)
            if ring and (around := find_loops(ring.geodesics, self.execution)):
                return Verdict("ring", 1, own, ring, around, 1, count)
        return Verdict("clusters", 0, self.patches, skeleton, loops, n_loops, count)

    def verdict(self) -> Verdict:
        links, lengths, geodesics = self.skeleton
        dimension = clear_dimension(self.spectra, geodesics, self.execution)
        columns = VARIANCES if self.graph.is_supplied else self.graph.points.shape[1]
        is_straight, is_cloud = extent_of(
            dimension, self.patches, self.spectra, self.coordinates, self.of_rows, columns
        )
        if (pieces := self.pieces(is_straight and dimension > 1)) is not None:
            within = skeleton_of(links & (pieces[:, None] == pieces), lengths)
            loops = find_loops(within.geodesics, self.execution)
            return self.of_clusters(within, loops, count_clear(loops) if dimension else 0)
        loops = find_loops(geodesics, self.execution)
        n_loops = count_clear(loops)
        # The thin tails of a cloud have holes by chance, but only where it has no room to bend.
        if (is_cloud and dimension >= columns) or (n_loops == 0 and (is_cloud or dimension == 0)):
            return self.of_clusters(self.skeleton, loops, 0)
        # Noise or sharp bends can hide the gap of a ring, but not its loop.
        dimension = max(dimension, 1)
        name = name_of(dimension, n_loops, geodesics)
        return Verdict(name, dimension, self.patches, self.skeleton, loops, n_loops)
