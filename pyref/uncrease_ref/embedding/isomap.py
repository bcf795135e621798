"""Landmark-Isomap (de Silva and Tenenbaum, 2003)."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.extension import Extension, GeodesicSource, keep_geodesics
from uncrease_ref.embedding.gaps import filled
from uncrease_ref.embedding.isomap_model import IsomapModel, nodes_of_rows
from uncrease_ref.embedding.mds import Axes, principal_axes, residual_variance
from uncrease_ref.embedding.projector import isomap_transform
from uncrease_ref.embedding.repair import Repair, repair_graph
from uncrease_ref.embedding.short_circuits import SHEET
from uncrease_ref.graph.approximate import approximate_neighbors
from uncrease_ref.graph.copies import distinct_rows, exact_copies, near_copies
from uncrease_ref.graph.dijkstra import adjacency_of
from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.geodesics import group_landmarks
from uncrease_ref.graph.landmarks import choose_landmarks, keys_in
from uncrease_ref.graph.neighbor_graph import check_neighbor_count, connected, neighbor_graph
from uncrease_ref.graph.supplied_graph import check_connected, union_of_lists
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_finite, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Cells, Samples, without_weights
from uncrease_ref.numeric.scaling import safe_scale, unscale, unscale_squares
from uncrease_ref.numeric.sums import largest_magnitude
from uncrease_ref.spaces.nearest import make_index
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.search_index import SearchIndex
from uncrease_ref.spaces.space import EUCLIDEAN, Space

MEMORY_BUDGET = 2**30


class IsomapOptions(NamedTuple):
    n_components: int = 2
    n_neighbors: int | None = None
    n_landmarks: int | None = None
    space: Space = EUCLIDEAN
    memory_budget: int = MEMORY_BUDGET  # bytes of geodesics to keep; more are recomputed
    repair: bool = True
    neighbors: str = "auto"  # or "exact" or "approximate"


class Nodes(NamedTuple):
    """The rows that are no copies, and their connected graph."""

    originals: Indices
    points: SearchIndex | None  # none for a supplied graph
    graph: Graph
    k: int
    scale: float
    recall: float | None = None


def default_neighbors(n: int, d: int) -> int:
    """Take enough to span the tangent space, and to be connected with high probability."""
    return min(max(2 * d + 1, (n - 1).bit_length(), 2), n - 1)


def default_landmarks(n: int, d: int) -> int:
    """Take 4 sqrt(n), but at most 512, or as many runs of 32 as the default memory budget holds.

    More than 128 hardly improve a large embedding, and are not worth computing twice.
    """
    most = min(max(MEMORY_BUDGET // (8 * max(n, 1)) // 32 * 32, 128), 512)
    return min(max(min(math.ceil(4 * math.sqrt(n)), most), 2 * (d + 1)), n)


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
    """`points` is the index of those rows of X that are their own originals."""
    k = min(options.n_neighbors or default_neighbors(points.size, dims), points.size - 1)
    if k > 0 and options.neighbors != "exact" and options.space.kind != "precomputed":
        rows = Rows("X", X, options.space).subset(distinct_rows(originals))
        asked = options.neighbors == "approximate"
        if found := approximate_neighbors(points, rows, k, asked, execution):
            graph = connected(points, found.lists, execution)
            return Nodes(originals, points, graph, k, points.scale, found.recall)
    return Nodes(originals, points, neighbor_graph(points, k, execution), k, points.scale)


def in_order_of_choice(block: Floats, order: Indices) -> Floats:
    result = np.empty_like(block)
    result[np.ix_(order, order)] = block
    return result


def make_extension(axes: Axes, landmarks: Indices, order: Indices) -> Extension:
    vectors = np.ascontiguousarray(axes.vectors[:, order])
    return Extension(landmarks[order], axes.row_means[order], vectors, axes.spreads * -2)


def embed(nodes: Nodes, options: IsomapOptions, dims: int, execution: Execution) -> IsomapModel:
    """Run the repair, the landmarks, the geodesics, MDS and the extension."""
    n, d = nodes.graph.size, options.n_components
    graph, n_cut, candidates = (
        repair_graph(nodes.graph, nodes.points, nodes.k, dims, execution)
        if options.repair
        else Repair(nodes.graph, 0, np.arange(n))
    )
    count = options.n_landmarks or default_landmarks(n, d)
    keys = keys_in(nodes.points, graph)
    landmarks = choose_landmarks(keys, candidates, count, "landmarks", execution)

    adjacency = adjacency_of(graph)
    order = group_landmarks(adjacency, landmarks)
    kept = keep_geodesics(adjacency, landmarks[order], options.memory_budget, execution)
    geodesics = GeodesicSource(kept, adjacency, landmarks[order], execution)

    block = in_order_of_choice(geodesics.landmark_block(), order)
    axes = principal_axes(block, d, execution)
    extension = make_extension(axes, landmarks, order)
    embedding = unscale(geodesics.extend_training_rows(extension, n, d), nodes.scale)
    return IsomapModel(
        embedding=embedding[nodes_of_rows(nodes.originals)],
        landmarks=distinct_rows(nodes.originals)[landmarks],
        eigenvalues=unscale_squares(axes.eigenvalues, nodes.scale),
        residual_variance=residual_variance(block, axes.coordinates),
        n_neighbors=nodes.k,
        space=options.space,
        scale=nodes.scale,
        points=np.zeros((0, 0)),
        graph=graph,
        extension=extension,
        geodesics=kept,
        originals=nodes.originals,
        n_cut=n_cut,
        neighbor_recall=nodes.recall,
    )


def landmark_isomap(
    X: Cells, options: IsomapOptions, dims: int, execution: Execution
) -> IsomapModel:
    """Fit a graph for data of `dims` dimensions. The model lacks its copy of the training rows."""
    rows = make_index("X", X, options.space)
    check_options(options, rows.size)
    originals = exact_copies(X) if options.repair else np.arange(rows.size)
    nodes = link_nodes(
        X, rows.subset(distinct_rows(originals)), originals, options, dims, execution
    )
    assert nodes.points is not None
    groups = near_copies(nodes.points, nodes.graph, dims) if options.repair else None
    if groups is None:
        return embed(nodes, options, dims, execution)

    originals = distinct_rows(originals)[groups[nodes_of_rows(originals)]]
    nodes = link_nodes(
        X, nodes.points.subset(distinct_rows(groups)), originals, options, dims, execution
    )
    model = embed(nodes, options, dims, execution)
    # A near copy keeps a place of its own, which it gets as a new row would.
    return model._replace(embedding=isomap_transform(model.holding(X), X, execution))


def isomap_fit(X: Samples, options: IsomapOptions, execution: Execution = DEFAULT) -> IsomapModel:
    """Embed the rows of X, and keep what new rows need."""
    cells = without_weights("X", X)
    model = landmark_isomap(cells, options, options.n_components, execution)
    if options.space.kind == "precomputed":
        return model
    residual = model.residual_variance.min()
    if (
        options.repair
        and options.space.ignore_missing
        and residual > SHEET
        and Rows("X", cells, options.space).has_gaps
    ):
        # As with a cut, the filled rows stand only if they are clearly the flatter.
        whole = filled(cells, options.space, execution)
        mended = landmark_isomap(whole, options, options.n_components, execution).holding(whole)
        if 2 * mended.residual_variance.min() < residual:
            return mended._replace(embedding=isomap_transform(mended, cells, execution))
    return model.holding(cells)


def isomap_fit_graph(
    graph: Graph, options: IsomapOptions, execution: Execution = DEFAULT
) -> IsomapModel:
    """Embed the rows of neighbour lists, made undirected. The options' space is not used."""
    graph, usual = union_of_lists("graph", graph, options.n_neighbors)
    check_options(options, graph.size)
    check_connected("graph", graph)
    scale = safe_scale(largest_magnitude(graph.weights))
    k = min(max(usual, 1), graph.size - 1)
    nodes = Nodes(
        np.arange(graph.size), None, graph._replace(weights=graph.weights * scale), k, scale
    )
    options = options._replace(space=Space("precomputed"))
    return embed(nodes, options, options.n_components, execution)


def embed_graph(
    graph: Graph, d: int, n_landmarks: int | None = None, execution: Execution = DEFAULT
) -> Floats:
    """Give the (n, d) embedding of a graph as it is, without the repair."""
    check_range("d", d, 1)
    options = IsomapOptions(d, None, n_landmarks, repair=False)
    return isomap_fit_graph(graph, options, execution).embedding


def intrinsic_geodesic_embedding(X: Floats, d: int, execution: Execution = DEFAULT) -> Floats:
    """Give the (n, d) embedding with every default. Empty input gives zeros."""
    check_range("d", d, 0)
    check_finite("X", X)
    if X.size == 0 or d == 0:
        return np.zeros((len(X), d))
    return landmark_isomap(X, IsomapOptions(d), d, execution).embedding
