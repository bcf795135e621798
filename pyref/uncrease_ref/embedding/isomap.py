"""Landmark-Isomap (de Silva and Tenenbaum, 2003)."""

import numpy as np

from uncrease_ref.embedding.distortion import distortion
from uncrease_ref.embedding.isomap_model import IsomapModel, IsomapOptions, nodes_of_rows
from uncrease_ref.embedding.landmark_embedding import embed
from uncrease_ref.embedding.nodes import Nodes
from uncrease_ref.embedding.projector import isomap_transform
from uncrease_ref.embedding.repair.missing_values import filled
from uncrease_ref.embedding.repair.near_copies import near_copies
from uncrease_ref.embedding.repair.repair import (
    embed_repaired,
    is_clearly_better,
    is_clearly_lower,
    is_flat,
)
from uncrease_ref.graph.copies import distinct_rows, exact_copies
from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.neighbor_graph import check_neighbor_count, connected, neighbor_graph
from uncrease_ref.graph.supplied_graph import check_connected, union_of_lists
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_finite, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Cells, Samples, without_weights
from uncrease_ref.numeric.scaling import safe_scale
from uncrease_ref.numeric.sums import largest_magnitude
from uncrease_ref.search.index import SearchIndex
from uncrease_ref.search.ivf import approximate_neighbors
from uncrease_ref.search.nearest_points import make_index
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space


def default_neighbors(n: int, d: int) -> int:
    """Return enough neighbours to span the tangent space and make a connected graph likely."""
    return min(max(2 * d + 1, (n - 1).bit_length(), 2), n - 1)


def check_options(options: IsomapOptions, n: int) -> None:
    check_range("n_components", options.n_components, 1)
    check_range("memory_budget", options.memory_budget, 0, 2**63 - 1)
    if options.n_neighbors is not None:
        check_neighbor_count("n_neighbors", options.n_neighbors, n)
    if options.n_landmarks is not None:
        check_range("n_landmarks", options.n_landmarks, min(2, n), n)


def link_nodes(
    X: Cells,
    points: SearchIndex,
    originals: Indices,
    options: IsomapOptions,
    dims: int,
    execution: Execution,
) -> Nodes:
    """Build the neighbour graph. `points` indexes the rows of X that are their own originals."""
    k = min(options.n_neighbors or default_neighbors(points.size, dims), points.size - 1)
    if k > 0 and options.neighbors != "exact" and options.space.kind != "precomputed":
        rows = Rows("X", X, options.space).subset(distinct_rows(originals))
        asked = options.neighbors == "approximate"
        if found := approximate_neighbors(points, rows, k, asked, execution):
            graph = connected(points, found.lists, execution)
            return Nodes(originals, points, graph, k, points.scale, found.recall)
    return Nodes(originals, points, neighbor_graph(points, k, execution), k, points.scale)


def nodes_of(X: Cells, options: IsomapOptions, dims: int, execution: Execution) -> Nodes:
    rows = make_index("X", X, options.space)
    check_options(options, rows.size)
    originals = exact_copies(X) if options.repair else np.arange(rows.size)
    return link_nodes(X, rows.subset(distinct_rows(originals)), originals, options, dims, execution)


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
    """Embed the nodes of X, or one node for each group of near duplicates."""
    assert nodes.points is not None
    groups = near_copies(nodes.points, nodes.graph, dims) if options.repair else None
    model = embed_nodes(nodes, options, dims, execution)
    if groups is None or len(distinct_rows(groups)) < least_groups:
        return model

    originals = distinct_rows(nodes.originals)[groups[nodes_of_rows(nodes.originals)]]
    merged_nodes = link_nodes(
        X, nodes.points.subset(distinct_rows(groups)), originals, options, dims, execution
    )
    merged = embed_nodes(merged_nodes, options, dims, execution)._replace(has_near_copies=True)
    # Each near duplicate gets its own coordinates, by being embedded as a new row.
    embedding = isomap_transform(merged.with_rows(X), X, execution)
    after = distortion(nodes, embedding, dims, execution)
    if is_clearly_lower(model.distortion, after):
        return model
    return merged._replace(embedding=embedding, distortion=after)


def landmark_isomap(
    X: Cells, options: IsomapOptions, dims: int, execution: Execution
) -> IsomapModel:
    """Fit a model for data of intrinsic dimension `dims`, without storing the training rows."""
    return embed_rows(X, nodes_of(X, options, dims, execution), options, dims, 0, execution)


def fit_with_rows(
    cells: Cells, options: IsomapOptions, least_groups: int, execution: Execution
) -> IsomapModel:
    """Fit a model that holds its rows. Fewer groups of near duplicates than this are not merged."""
    d = options.n_components
    model = embed_rows(
        cells, nodes_of(cells, options, d, execution), options, d, least_groups, execution
    )
    if options.space.kind == "precomputed":
        return model
    if (
        options.repair
        and options.space.ignore_missing
        and not is_flat(model, d)
        and Rows("X", cells, options.space).has_missing
    ):
        imputed = filled(cells, options.space, execution)
        nodes = nodes_of(imputed, options, d, execution)
        refitted = embed_rows(imputed, nodes, options, d, least_groups, execution).with_rows(
            imputed
        )
        # Score both on the imputed rows, since an incomplete row is near several layers of a fold.
        before = distortion(nodes, model.embedding, d, execution)
        if is_clearly_better(nodes, refitted, model, before, d, execution):
            return refitted._replace(embedding=isomap_transform(refitted, cells, execution))
    return model.with_rows(cells)


def isomap_fit(X: Samples, options: IsomapOptions, execution: Execution = DEFAULT) -> IsomapModel:
    """Embed the rows of X, and return a model that can also embed new rows."""
    return fit_with_rows(without_weights("X", X), options, 0, execution)


def isomap_fit_graph(
    graph: Graph, options: IsomapOptions, execution: Execution = DEFAULT
) -> IsomapModel:
    """Embed the rows of neighbour lists, made undirected. The options' space is not used."""
    graph, median_degree = union_of_lists("graph", graph, options.n_neighbors)
    check_options(options, graph.size)
    check_connected("graph", graph)
    scale = safe_scale(largest_magnitude(graph.weights))
    k = min(max(median_degree, 1), graph.size - 1)
    nodes = Nodes(
        np.arange(graph.size), None, graph._replace(weights=graph.weights * scale), k, scale
    )
    options = options._replace(space=Space("precomputed"))
    return embed_nodes(nodes, options, options.n_components, execution)


def embed_graph(
    graph: Graph, d: int, n_landmarks: int | None = None, execution: Execution = DEFAULT
) -> Floats:
    """Return the (n, d) embedding of a graph as it is, without the repair."""
    check_range("d", d, 1)
    options = IsomapOptions(d, None, n_landmarks, repair=False)
    return isomap_fit_graph(graph, options, execution).embedding


def intrinsic_geodesic_embedding(
    X: Floats, d: int, repair: bool = True, execution: Execution = DEFAULT
) -> Floats:
    """Return the (n, d) embedding with default options. Empty input gives zeros."""
    check_range("d", d, 0)
    check_finite("X", X)
    if X.size == 0 or d == 0:
        return np.zeros((len(X), d))
    return landmark_isomap(X, IsomapOptions(d, repair=repair), d, execution).embedding
