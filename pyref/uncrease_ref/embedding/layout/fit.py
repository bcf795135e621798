"""Fits a neighbour embedding: a Landmark-Isomap, and then a layout of its graph."""

import math

import numpy as np

from uncrease_ref.embedding.distortion import distortion
from uncrease_ref.embedding.isomap import fit_with_rows, isomap_fit_graph
from uncrease_ref.embedding.isomap_model import IsomapModel, IsomapOptions, nodes_of_rows
from uncrease_ref.embedding.layout.neighbor_embedding import NeighborModel, NeighborOptions
from uncrease_ref.embedding.layout.placing import neighbor_transform
from uncrease_ref.embedding.layout.positions import ITERATIONS, positions_of
from uncrease_ref.embedding.nodes import Nodes
from uncrease_ref.graph.components import pieces
from uncrease_ref.graph.copies import distinct_rows
from uncrease_ref.graph.edges import Edges, Graph, edges_of, graph_of
from uncrease_ref.graph.supplied_graph import union_of_lists
from uncrease_ref.numeric.checks import check_finite, check_not_empty, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples, without_weights
from uncrease_ref.numeric.sums import largest_magnitude
from uncrease_ref.search.choose import picture_should_approximate
from uncrease_ref.search.index import SearchIndex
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
    return IsomapOptions(
        options.n_components, k, landmarks, options.space, neighbors=options.neighbors
    )


def lay_out(start: IsomapModel, options: NeighborOptions, execution: Execution) -> NeighborModel:
    k = max(min(options.n_neighbors, start.graph.size - 1), 1)
    positions, iterations = positions_of(start, k, options, execution)
    slim = start._replace(geodesics=np.zeros((0, 0)))
    embedding = positions[nodes_of_rows(start.originals)]
    return NeighborModel(embedding, positions, slim, k, iterations, 0.0)


def measured(
    model: NeighborModel, points: SearchIndex | None, execution: Execution
) -> NeighborModel:
    start, d = model.start, model.embedding.shape[1]
    # The edges may have been measured on imputed rows, and then do not show the nearest rows.
    k = 0 if start.space.ignore_missing else start.n_neighbors
    nodes = Nodes(start.originals, points, start.graph, k, start.scale)
    return model._replace(distortion=distortion(nodes, model.embedding, d, execution))


def neighbor_fit(
    X: Samples, options: NeighborOptions, execution: Execution = DEFAULT
) -> NeighborModel:
    """Embed the rows of X so that neighbours stay together."""
    cells = without_weights("X", X)
    check_not_empty("X", cells)
    own = start_options(options, cells.shape[0])
    rows, cols = cells.shape[:2]
    if own.neighbors == "auto" and picture_should_approximate(rows, cols, own.space):
        own = own._replace(neighbors="approximate")
    # If near duplicates form fewer groups than each has rows, they are clusters worth looking into.
    start = fit_with_rows(cells, own, int(math.sqrt(rows)), execution)
    model = lay_out(start, options, execution)
    # Such rows are not nodes of the graph as they are, so they are placed as new rows would be.
    if start.has_near_copies or start.space.ignore_missing:
        model = model._replace(embedding=neighbor_transform(model, cells, execution))
    points = make_index("X", cells, options.space).subset(distinct_rows(start.originals))
    return measured(model, points, execution)


def neighbor_fit_graph(
    graph: Graph, options: NeighborOptions, execution: Execution = DEFAULT
) -> NeighborModel:
    """Embed the rows of neighbour lists. The options' space is not used."""
    own = start_options(options, max(graph.size, 1))
    links = union_of_lists("graph", graph, options.n_neighbors)[0]
    # Nothing says how far apart components are, so each is tied to the first by one long edge.
    firsts = np.unique(pieces(links, np.inf))[1:]
    lengths = np.full(len(firsts), min(largest_magnitude(links.weights), 2.0**1000) * 2 or 1.0)
    edges = edges_of(links).joined(Edges(np.zeros_like(firsts), firsts, lengths))
    start = isomap_fit_graph(graph_of(links.size, edges), own._replace(n_neighbors=None), execution)
    return measured(lay_out(start, options, execution), None, execution)
