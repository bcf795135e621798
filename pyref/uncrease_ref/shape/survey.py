"""Measures a neighbour graph, and decides what its shape is called."""

from typing import NamedTuple

from uncrease_ref.clusters.clustering import ClusteringOptions, cluster_graph
from uncrease_ref.clusters.cuts import ClusterTree, cut_tree
from uncrease_ref.embedding.nodes import Nodes
from uncrease_ref.graph.copies import distinct_rows, nodes_of_rows
from uncrease_ref.graph.neighbor_graph import NeighborGraph
from uncrease_ref.graph.paths.dijkstra import adjacency_of
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.shape import arrangement
from uncrease_ref.shape.branches import grow_tree
from uncrease_ref.shape.coordinates import flat_coordinates
from uncrease_ref.shape.dimension import (
    VARIANCES,
    ball_spectra,
    clear_dimension,
    is_cloud,
    unrolls_to_a_line,
)
from uncrease_ref.shape.patches import MOST_PATCHES, Patches, divide, summarise
from uncrease_ref.shape.persistence import Loop, find_loops
from uncrease_ref.shape.skeleton import (
    TOUCHING,
    Skeleton,
    border_shares,
    ends_of,
    has_edge,
    link_patches,
    main_paths,
    separations_of,
    skeleton_of,
)
from uncrease_ref.shape.surroundings import Surroundings

# A loop counts if it is filled in at this many times the scale at which it closes. The holes that
# random sampling leaves in a sheet stay below that.
CLEAR_LOOP = 2.15
# Around a curve, chance loops are smaller, and noise shortens the life of the true ones.
CURVE_LOOP = 1.9
# Where the rows are too few or too noisy to show a dimension, a ring that nearly touches itself
# seems to have a second loop. There a loop must also have this share of the clearest one's ratio.
RIVAL_LOOP = 0.8
# Noise and uneven density also split a curve or a surface at the usual resolution. Only the
# clusters that remain at this one can overrule a dimension.
FIRM_RESOLUTION = 0.1


class Loops(NamedTuple):
    candidates: list[Loop]
    threshold: float  # the ratio of death to birth above which one counts

    @property
    def n_clear(self) -> int:
        return sum(loop.death / loop.birth > self.threshold for loop in self.candidates)


class Verdict(NamedTuple):
    name: str
    dimension: int
    patches: Patches
    skeleton: Skeleton
    loops: Loops
    n_loops: int
    n_clusters: int = 0


def loops_of(skeleton: Skeleton, dimension: int, execution: Execution) -> Loops:
    loops = find_loops(skeleton.geodesics, execution)
    if dimension == 0 and loops:
        return Loops(loops, max(CLEAR_LOOP, RIVAL_LOOP * (loops[0].death / loops[0].birth)))
    return Loops(loops, CURVE_LOOP if dimension == 1 else CLEAR_LOOP)


def name_of(dimension: int, n_loops: int, geodesics: Floats, paths: Floats) -> str:
    if dimension == 2 and n_loops < 3:
        if has_edge(geodesics):
            return ("sheet", "tube", "loops")[n_loops]
        return ("sphere", "tube", "torus")[n_loops]
    if n_loops:
        return "ring" if n_loops == 1 else "loops"
    if dimension > 1:
        return "solid"
    return "tree" if len(grow_tree(paths, ends_of(paths)[0]).paths) > 1 else "curve"


class Survey:
    """The measurements of a neighbour graph. It is clustered only if the name depends on that."""

    def __init__(
        self,
        graph: NeighborGraph,
        nodes: Nodes,
        neighbors: str,
        tree: ClusterTree | None,
        execution: Execution,
    ) -> None:
        self.graph, self.nodes, self.neighbors, self.execution = graph, nodes, neighbors, execution
        self.found_tree = tree
        self.of_rows, self.around = nodes_of_rows(nodes.originals), Surroundings(nodes.graph)
        self.coordinates, radii = flat_coordinates(nodes, self.around, execution), self.around.radii
        of_nodes = divide(adjacency_of(nodes.graph), self.coordinates, radii, execution)
        self.patches = summarise(of_nodes, self.coordinates, radii)
        self.separations = separations_of(self.patches)
        shares = border_shares(self.patches, self.around)
        self.skeleton = link_patches(self.patches, self.separations, shares)
        self.paths = main_paths(shares, self.skeleton.lengths)
        self.spectra = ball_spectra(self.patches, self.skeleton.geodesics, execution)

    @property
    def tree(self) -> ClusterTree:
        if self.found_tree is None:
            options = ClusteringOptions(neighbors=self.neighbors)
            self.found_tree = cluster_graph(self.graph, options, self.execution).tree
        return self.found_tree

    def labels(self, resolution: float | None = None) -> Indices:
        return cut_tree(self.tree, None, resolution)[distinct_rows(self.nodes.originals)]

    def pieces(self, may_touch: bool) -> Indices | None:
        """Give each patch's piece, if there are several.

        Firm clusters that touch are one piece along a curve. On a surface or in a solid, they are
        one piece only if no valley of density lies between them.
        """
        touching = (self.separations < TOUCHING) & (not may_touch)
        if not may_touch and arrangement.pieces_of(self.patches, touching) is None:
            return None
        labels = self.labels(FIRM_RESOLUTION)
        firm = arrangement.commonest_labels(self.patches, labels)
        if may_touch:
            touching = arrangement.without_valley(labels, firm, self.around, self.nodes.k)
        return arrangement.pieces_of(self.patches, touching | (firm[:, None] == firm))

    def of_clusters(self, skeleton: Skeleton, loops: Loops, n_loops: int) -> Verdict:
        """Name the arrangement of the clusters. The arguments describe the data within them."""
        count = self.tree.n_clusters
        if count == 1:
            return Verdict("none", 0, self.patches, skeleton, loops, 0)
        if count <= MOST_PATCHES:
            own = arrangement.as_patches(self.labels(), self.coordinates, self.around.radii)
            if curve := arrangement.curve_through(own.centres):
                return Verdict("curve", 1, own, curve, Loops([], 1.0), 0, count)
            ring = arrangement.ring_through(own.centres)
            if ring and (around := find_loops(ring.geodesics, self.execution)):
                return Verdict("ring", 1, own, ring, Loops(around, 1.0), 1, count)
        return Verdict("clusters", 0, self.patches, skeleton, loops, n_loops, count)

    def verdict(self) -> Verdict:
        (links, lengths, geodesics), dimension = self.skeleton, clear_dimension(self.spectra)
        loops = loops_of(self.skeleton, dimension, self.execution)
        n_loops = loops.n_clear
        is_line_like = dimension == 1 or (dimension == 0 and n_loops > 0)
        if (pieces := self.pieces(not is_line_like)) is not None:
            within = skeleton_of(links & (pieces[:, None] == pieces), lengths)
            loops = loops_of(within, dimension, self.execution)
            return self.of_clusters(within, loops, loops.n_clear if dimension else 0)
        # Noise or sharp bends can hide the gap of a curve, but not its loop or its length.
        if dimension == 0 and (n_loops > 0 or unrolls_to_a_line(self.paths, self.execution)):
            dimension = 1
        columns = VARIANCES if self.graph.is_supplied else self.graph.points.shape[1]
        # The thin tails of a cloud have holes by chance, but only where it has no room to bend.
        measured = self.patches, self.spectra, self.coordinates, self.of_rows
        if dimension == 0 or (
            (n_loops == 0 or dimension >= columns) and is_cloud(dimension, *measured, columns)
        ):
            return self.of_clusters(self.skeleton, loops, 0)
        name = name_of(dimension, n_loops, geodesics, self.paths)
        return Verdict(name, dimension, self.patches, self.skeleton, loops, n_loops)
