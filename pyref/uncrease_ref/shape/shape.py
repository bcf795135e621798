"""Finds the shape of the data, and gives each row its coordinates on that shape."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.clusters.cuts import ClusterTree
from uncrease_ref.embedding.charts import Chart
from uncrease_ref.embedding.isomap_model import IsomapOptions
from uncrease_ref.embedding.nodes import nodes_of
from uncrease_ref.embedding.repair.repair import embed_repaired
from uncrease_ref.graph.lists import USUAL_NEIGHBORS
from uncrease_ref.graph.neighbor_graph import NeighborGraph, as_neighbor_graph, with_lists
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.shape.angles import node_phases
from uncrease_ref.shape.branches import (
    branch_labels,
    end_node,
    grow_tree,
    positions_from,
    without_shortcuts,
)
from uncrease_ref.shape.persistence import bars_of
from uncrease_ref.shape.survey import Survey, Verdict
from uncrease_ref.spaces.metrics import path_space
from uncrease_ref.spaces.space import EUCLIDEAN, Space

REPAIR_LANDMARKS = 64  # enough to tell whether a sheet has unrolled


class ShapeOptions(NamedTuple):
    root: int | None = None  # the row that positions are measured from
    space: Space = EUCLIDEAN
    neighbors: str = "auto"
    tree: ClusterTree | None = None  # of a default clustering of the same rows, to save its time


class ShapeEvidence(NamedTuple):
    """What the name rests on."""

    ball_sizes: Floats
    variances: Floats  # for each ball size, the principal variances as shares of the first
    gaps: Floats  # for each dimension from 1, how sharply those variances drop after it
    bars: Floats  # the birth and death of each loop, in units of a typical link, clearest first
    loop_threshold: float  # the ratio of death to birth above which a loop counts
    n_clusters: int  # if the name rests on clusters, and otherwise 0
    view: Floats  # the rows on their first two axes
    centres: Floats  # of the patches, on the same axes
    links: Indices  # the pairs of patches that are neighbours


class Shape(NamedTuple):
    name: str
    dimension: int
    local_dimension: float
    angles: Floats  # a column for each loop
    position: Floats  # this and the branches are empty without a root, a curve or a tree
    branches: Indices
    evidence: ShapeEvidence


def surveyed(
    graph: NeighborGraph, given: ShapeOptions, execution: Execution
) -> tuple[Survey, Verdict]:
    """A loop on a surface may be a shortcut between two layers, which Isomap's repair would cut."""
    neighbors = given.neighbors
    options = IsomapOptions(space=path_space(graph.space), neighbors=neighbors)
    nodes = nodes_of(graph, options, 2, True, execution)
    survey = Survey(graph, nodes, neighbors, given.tree, execution)
    verdict = survey.verdict()
    if verdict.dimension == 2 and verdict.n_loops > 0:
        model = embed_repaired(nodes, options._replace(n_landmarks=REPAIR_LANDMARKS), 2, execution)
        if model.n_cut > 0:
            survey = Survey(
                graph, nodes._replace(graph=model.graph), neighbors, survey.found_tree, execution
            )
            verdict = survey.verdict()
    return survey, verdict


def trajectory(survey: Survey, verdict: Verdict, root: int | None) -> tuple[Floats, Indices]:
    """Give each node's position and branch, from the root node or else from an end."""
    graph = survey.nodes.graph
    if verdict.dimension > 0:  # without a shape, no edge can be called a shortcut
        graph = without_shortcuts(graph, survey.patches.of_nodes, survey.skeleton.links)
    of_nodes, geodesics = survey.patches.of_nodes, survey.paths
    if verdict.name == "curve" and verdict.n_clusters:
        of_nodes, geodesics = verdict.patches.of_nodes, verdict.skeleton.geodesics
    root = end_node(graph, of_nodes, geodesics) if root is None else root
    branches = np.zeros(graph.size, np.int64)
    if verdict.dimension < 2 and verdict.n_loops == 0:
        branches = branch_labels(grow_tree(geodesics, int(of_nodes[root])))[of_nodes]
    return positions_from(root, graph), branches


def find_shape(
    X: Samples | NeighborGraph, options: ShapeOptions, execution: Execution = DEFAULT
) -> Shape:
    """Find the shape of the rows, or of those of a neighbour graph."""
    graph = as_neighbor_graph(X, options.space, options.neighbors)
    check_range("root", options.root or 0, 0, graph.size - 1)
    if options.tree is not None:
        check_range("len(tree.masses)", len(options.tree.masses), graph.size, graph.size)
    if not graph.is_supplied and len(graph.originals) == 0:  # one search serves the clusters too
        graph = with_lists(graph, USUAL_NEIGHBORS, options.neighbors, execution)
    survey, verdict = surveyed(graph, options, execution)
    name, dimension, patches, skeleton, loops, n_loops, n_clusters = verdict
    of_rows, counted = survey.of_rows, loops.candidates[:n_loops]
    angles = node_phases(survey.coordinates, patches, skeleton, counted)[of_rows]
    position, branches = np.zeros(0), np.zeros(0, np.int64)
    if options.root is not None or name in ("curve", "tree"):
        root = None if options.root is None else int(of_rows[options.root])
        along, on = trajectory(survey, verdict, root)
        position, branches = along[of_rows], on[of_rows]
    lengths = np.sort(skeleton.lengths[skeleton.links])
    unit = float(lengths[len(lengths) // 2]) if len(lengths) else 0.0
    evidence = ShapeEvidence(
        *survey.spectra[:3],
        bars_of(loops.candidates) / (unit or 1.0),
        loops.threshold,
        n_clusters,
        survey.coordinates[of_rows, :2],
        patches.centres[:, :2].copy(),
        np.ascontiguousarray(np.argwhere(np.triu(skeleton.links))),
    )
    local = survey.around.local_dimension(survey.nodes.k)
    return Shape(name, dimension, local, angles, position, branches, evidence)


def chart_of(shape: Shape) -> Chart:
    """Give the chart that suits the shape. It is a plane unless the shape calls for another."""
    charts = {
        "curve": Chart("flat", 1),
        "ring": Chart("periodic", 1),
        "tube": Chart("periodic", 2),
        "sphere": Chart("sphere", 2),
        "torus": Chart("torus", 2),
        "solid": Chart("flat", shape.dimension),
    }
    return charts.get(shape.name, Chart("flat", 2))
