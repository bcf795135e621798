"""Landmark-Isomap (de Silva and Tenenbaum, 2003)."""

import math

import numpy as np

from uncrease_ref.embedding.distortion import distortion
from uncrease_ref.embedding.isomap_model import IsomapModel, IsomapOptions
from uncrease_ref.embedding.landmark_embedding import embed
from uncrease_ref.embedding.nodes import Nodes, linked, neighbor_count, nodes_of
from uncrease_ref.embedding.projector import isomap_transform
from uncrease_ref.embedding.repair.missing_values import filled
from uncrease_ref.embedding.repair.near_copies import near_copies
from uncrease_ref.embedding.repair.repair import (
    embed_repaired,
    is_clearly_better,
    is_clearly_lower,
    is_flat,
)
from uncrease_ref.graph.connected import check_neighbor_count
from uncrease_ref.graph.copies import distinct_rows, nodes_of_rows
from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.lists import search_lists, search_mode
from uncrease_ref.graph.neighbor_graph import NeighborGraph, as_neighbor_graph, supplied_graph
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_finite, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import NO_CELLS, Cells, Samples, copy_cells, take_cells
from uncrease_ref.spaces.metrics import path_space
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN


def check_options(options: IsomapOptions, n: int) -> None:
    check_range("n_components", options.n_components, 1)
    check_range("memory_budget", options.memory_budget, 0, 2**63 - 1)
    if options.n_neighbors is not None:
        check_neighbor_count("n_neighbors", options.n_neighbors, n)
    if options.n_landmarks is not None:
        check_range("n_landmarks", options.n_landmarks, min(2, n), n)


def embed_nodes(
    nodes: Nodes, options: IsomapOptions, dims: int, execution: Execution
) -> IsomapModel:
    if options.repair:
        return embed_repaired(nodes, options, dims, execution)
    return embed(nodes, nodes.graph, np.arange(nodes.graph.size), options, dims, execution)


def embed_rows(
    X: Cells,
    nodes: Nodes,
    options: IsomapOptions,
    dims: int,
    least_groups: int,
    execution: Execution,
) -> IsomapModel:
    """Embed the nodes, or one for each group of near duplicates, and place the other rows of X."""
    groups = None
    if options.repair and nodes.points is not None:
        groups = near_copies(nodes.points, nodes.graph, dims)
    model = embed_nodes(nodes, options, dims, execution)._replace(points=X)
    if len(rows := nodes.left_out.rows):
        model.embedding[rows] = isomap_transform(model, take_cells(X, rows), execution)
    if groups is None or len(distinct_rows(groups)) < least_groups:
        return model

    assert nodes.points is not None
    originals = distinct_rows(nodes.originals)[groups[nodes_of_rows(nodes.originals)]]
    points, mode = nodes.points.subset(distinct_rows(groups)), search_mode(nodes.recall)
    k = neighbor_count(options, points.size, dims)
    lists = search_lists(X, options.space, originals, points, k, mode, execution)
    merged = embed_nodes(
        linked(lists, k, dims > 1, nodes.left_out, execution), options, dims, execution
    )
    merged = merged._replace(points=X, has_near_copies=True)
    # Each near duplicate gets its own coordinates, by being embedded as a new row.
    embedding = isomap_transform(merged, X, execution)
    after = distortion(nodes, embedding, dims, execution)
    if is_clearly_lower(model.distortion, after):
        return model
    return merged._replace(embedding=embedding, distortion=after)


def landmark_isomap(
    graph: NeighborGraph, options: IsomapOptions, dims: int, is_start: bool, execution: Execution
) -> IsomapModel:
    """Fit a model for data of intrinsic dimension `dims`. It borrows the graph's rows.

    `is_start` says that a neighbour embedding will lay the result out.
    """
    check_options(options, graph.size)
    X, options = graph.points, options._replace(space=path_space(graph.space))
    # If near duplicates form fewer groups than each has rows, they are clusters worth drawing.
    least_groups = int(math.sqrt(graph.size)) if is_start else 0
    nodes = nodes_of(graph, options, dims, is_start, execution)
    model = embed_rows(X, nodes, options, dims, least_groups, execution)
    if (
        options.repair
        and options.space.ignore_missing
        and not is_flat(model, dims)
        and Rows("X", X, options.space).has_missing
    ):
        imputed = filled(X, options.space, execution)
        nodes = nodes_of(NeighborGraph(imputed, graph.space), options, dims, is_start, execution)
        refitted = embed_rows(imputed, nodes, options, dims, least_groups, execution)
        # Score both on the imputed rows, since an incomplete row is near several layers of a fold.
        before = distortion(nodes, model.embedding, dims, execution)
        if is_clearly_better(nodes, refitted, model, before, dims, execution):
            return refitted._replace(embedding=isomap_transform(refitted, X, execution))
    return model


def keeping_rows(model: IsomapModel, X: Samples | NeighborGraph) -> IsomapModel:
    """Copy the rows that a model has borrowed from the caller. Distances are not kept."""
    if model.space.kind == "precomputed":
        return model._replace(points=NO_CELLS)
    return model._replace(points=copy_cells(model.points)) if model.points is X else model


def isomap_fit(
    X: Samples | NeighborGraph, options: IsomapOptions, execution: Execution = DEFAULT
) -> IsomapModel:
    """Embed rows or their neighbour graph, and return a model that can also embed new rows."""
    graph = as_neighbor_graph(X, options.space, options.neighbors)
    return keeping_rows(landmark_isomap(graph, options, options.n_components, False, execution), X)


def embed_graph(
    graph: Graph, d: int, n_landmarks: int | None = None, execution: Execution = DEFAULT
) -> Floats:
    """Return the (n, d) embedding of a graph as it is, without the repair."""
    check_range("d", d, 1)
    options = IsomapOptions(d, None, n_landmarks, repair=False)
    return isomap_fit(supplied_graph(graph), options, execution).embedding


def intrinsic_geodesic_embedding(
    X: Floats, d: int, execution: Execution = DEFAULT, repair: bool = True
) -> Floats:
    """Return the (n, d) embedding with default options. Empty input gives zeros."""
    check_range("d", d, 0)
    check_finite("X", X)
    if X.size == 0 or d == 0:
        return np.zeros((len(X), d))
    graph, options = NeighborGraph(X, EUCLIDEAN), IsomapOptions(d, repair=repair)
    return landmark_isomap(graph, options, d, False, execution).embedding
