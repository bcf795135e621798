"""Fits a neighbour embedding: a Landmark-Isomap, and then a layout of its graph."""

import numpy as np

from uncrease_ref.embedding.distortion import distortion
from uncrease_ref.embedding.isomap import keeping_rows, landmark_isomap
from uncrease_ref.embedding.isomap_model import IsomapOptions
from uncrease_ref.embedding.layout.neighbor_embedding import NeighborModel, NeighborOptions
from uncrease_ref.embedding.layout.placing import neighbor_transform
from uncrease_ref.embedding.layout.positions import ITERATIONS, positions_of
from uncrease_ref.embedding.nodes import Nodes
from uncrease_ref.graph.copies import distinct_rows, nodes_of_rows
from uncrease_ref.graph.neighbor_graph import NeighborGraph, as_neighbor_graph
from uncrease_ref.numeric.checks import check_finite, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples, take_cells
from uncrease_ref.search.nearest_points import make_index

LANDMARKS = 64  # more hardly change the layout
MOST_REPULSION = 1e6


def start_options(options: NeighborOptions, n: int) -> IsomapOptions:
    """Check the options for n rows."""
    check_range("n_components", options.n_components, 1)
    check_range("n_neighbors", options.n_neighbors, 1)
    check_range("max_iter", ITERATIONS if options.max_iter is None else options.max_iter, 1)
    if not 0 < options.repulsion <= MOST_REPULSION:
        raise ValueError(f"repulsion={options.repulsion:g} must be above 0 and at most 1e6")
    if len(options.init):
        check_finite("init", options.init)
        if options.init.shape != (n, options.n_components):
            raise ValueError(f"init must have {n} rows and {options.n_components} columns")
    landmarks = min(max(LANDMARKS, 2 * (options.n_components + 1)), n)
    k = min(options.n_neighbors, n - 1) or None
    return IsomapOptions(options.n_components, k, landmarks, neighbors=options.neighbors)


def distortion_of(model: NeighborModel, graph: NeighborGraph, execution: Execution) -> float:
    start, points = model.start, None
    if not graph.is_supplied:
        points = make_index("X", graph.points, start.space).subset(distinct_rows(start.originals))
    # The edges may have been measured on imputed rows, and then do not show the nearest rows.
    k = 0 if start.space.ignore_missing else start.n_neighbors
    nodes = Nodes(start.originals, points, start.graph, k, start.scale)
    return distortion(nodes, model.embedding, model.embedding.shape[1], execution)


def neighbor_fit(
    X: Samples | NeighborGraph, options: NeighborOptions, execution: Execution = DEFAULT
) -> NeighborModel:
    """Embed rows or their neighbour graph, so that neighbours stay together."""
    graph = as_neighbor_graph(X, options.space, options.neighbors)
    own = start_options(options, graph.size)
    start = landmark_isomap(graph, own, own.n_components, True, execution)
    start = keeping_rows(start, X)._replace(geodesics=np.zeros((0, 0)))
    k = max(min(options.n_neighbors, start.graph.size - 1), 1)
    positions, iterations = positions_of(start, k, options, execution)
    embedding = positions[nodes_of_rows(start.originals)]
    model = NeighborModel(embedding, positions, start, k, iterations, 0.0)
    # Rows that are not nodes of the graph as they are, are placed as new rows would be.
    if start.has_near_copies or start.space.ignore_missing:
        embedding[:] = neighbor_transform(model, graph.points, execution)
    elif len(rows := start.left_out.rows):
        embedding[rows] = neighbor_transform(model, take_cells(graph.points, rows), execution)
    return model._replace(distortion=distortion_of(model, graph, execution))
