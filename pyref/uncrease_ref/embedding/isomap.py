"""Landmark-Isomap (de Silva and Tenenbaum, 2003)."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.extension import Extension, GeodesicSource, keep_geodesics
from uncrease_ref.embedding.mds import Axes, principal_axes, residual_variance
from uncrease_ref.graph.dijkstra import adjacency_of
from uncrease_ref.graph.geodesics import group_landmarks
from uncrease_ref.graph.landmarks import choose_landmarks
from uncrease_ref.graph.neighbor_graph import (
    Graph,
    check_graph,
    check_neighbor_count,
    neighbor_graph,
)
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_finite, check_indices, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import unscale, unscale_squares
from uncrease_ref.spaces.nearest import make_point_set
from uncrease_ref.spaces.neighbors import Neighbors
from uncrease_ref.spaces.precomputed_points import nearest_by_distances
from uncrease_ref.spaces.space import EUCLIDEAN, Space

MEMORY_BUDGET = 2**30
SPARSE_ROWS = 2048  # up to here the default neighbours may span a fold's gap


class IsomapOptions(NamedTuple):
    n_components: int = 2
    n_neighbors: int | None = None
    n_landmarks: int | None = None
    space: Space = EUCLIDEAN
    memory_budget: int = MEMORY_BUDGET  # bytes of geodesics to keep; more are recomputed


class IsomapModel(NamedTuple):
    embedding: Floats
    landmarks: Indices
    eigenvalues: Floats
    residual_variance: Floats
    n_neighbors: int

    # What isomap_transform needs. Lengths are multiplied by `scale`, a power of two.
    space: Space
    scale: float
    points: Floats  # the training rows as given; none for precomputed distances
    graph: Graph
    extension: Extension
    geodesics: Floats  # (n, L), columns in the order of the sources; empty past the budget


def default_neighbors(n: int, d: int) -> int:
    """Take enough to span the tangent space, and to be connected with high probability."""
    return min(max(2 * d + 1, (n - 1).bit_length(), 2), n - 1)


def default_landmarks(n: int, d: int) -> int:
    """Take 4 sqrt(n), under a cap that keeps the cost linear in n."""
    return min(max(min(math.ceil(4 * math.sqrt(n)), 512), 2 * (d + 1)), n)


def in_order_of_choice(block: Floats, order: Indices) -> Floats:
    result = np.empty_like(block)
    result[np.ix_(order, order)] = block
    return result


def make_extension(axes: Axes, landmarks: Indices, order: Indices) -> Extension:
    vectors = np.ascontiguousarray(axes.vectors[:, order])
    return Extension(landmarks[order], axes.row_means[order], vectors, axes.spreads * -2)


def check_model(model: IsomapModel, needs_graph: bool) -> None:
    """Check a model, which may come from a file or from the caller's own code."""
    n, d = model.embedding.shape
    sources, row_means, axes, divisors = model.extension
    if not (
        len(model.graph.indptr) == n + 1
        and min(1, n - 1) <= model.n_neighbors < n
        and min(n, len(sources), model.scale) > 0
        and (model.space.kind == "precomputed" or len(model.points) == n)
        and (len(model.geodesics) == 0 or model.geodesics.shape == (n, len(sources)))
        and len(row_means) == axes.shape[1] == len(sources)
        and len(divisors) == len(axes) <= d
    ):
        raise ValueError("the parts of the Isomap model do not fit together")
    check_indices("sources", sources, n)
    if needs_graph:
        check_graph(model.graph)


def hops_to_training_rows(model: IsomapModel, X: Floats, execution: Execution) -> Neighbors:
    k = max(model.n_neighbors, 1)
    if model.space.kind == "precomputed":
        return nearest_by_distances("X", X, len(model.embedding), model.scale, k, execution)
    points = make_point_set("points", model.points, model.space)
    hops = points.nearest_to("X", X, k, execution)
    return Neighbors(hops.indices, points.length(hops.keys))


def embed(
    graph: Graph,
    k: int,
    landmarks: Indices,
    scale: float,
    options: IsomapOptions,
    execution: Execution,
) -> IsomapModel:
    """Run the geodesics, MDS and the extension."""
    adjacency, d = adjacency_of(graph), options.n_components
    order = group_landmarks(adjacency, landmarks)
    kept = keep_geodesics(adjacency, landmarks[order], options.memory_budget, execution)
    geodesics = GeodesicSource(kept, adjacency, landmarks[order], execution)

    block = in_order_of_choice(geodesics.landmark_block(), order)
    axes = principal_axes(block, d, execution)
    extension = make_extension(axes, landmarks, order)
    return IsomapModel(
        embedding=unscale(geodesics.extend_training_rows(extension, len(adjacency), d), scale),
        landmarks=landmarks,
        eigenvalues=unscale_squares(axes.eigenvalues, scale),
        residual_variance=residual_variance(block, axes.coordinates),
        n_neighbors=k,
        space=options.space,
        scale=scale,
        points=np.zeros((0, 0)),
        graph=graph,
        extension=extension,
        geodesics=kept,
    )


def landmark_isomap(X: Floats, options: IsomapOptions, execution: Execution) -> IsomapModel:
    """Run the five steps. The model lacks its copy of the training points."""
    n = len(X)
    d, given, count, space, memory_budget = options
    check_range("n_components", d, 1)
    check_range("memory_budget", memory_budget, 0, 2**63 - 1)
    points = make_point_set("X", X, space)
    if given is not None:
        check_neighbor_count("n_neighbors", given, n)
    count = default_landmarks(n, d) if count is None else count
    check_range("n_landmarks", count, min(2, n), n)

    k = given or default_neighbors(n, d)
    landmarks = choose_landmarks(points, count, execution)
    graph = neighbor_graph(points, k, execution)
    model = embed(graph, k, landmarks, points.scale, options, execution)

    # On a thinly sampled fold, one edge to the next layer ruins the result. It then fits nearly
    # but not quite, and with fewer neighbours all but exactly.
    fewer, residual = max(2 * d + 1, (3 * k + 4) // 5), model.residual_variance[-1]
    if given is None and n <= SPARSE_ROWS and fewer < k and 0.01 < residual < 0.25:
        sparser = neighbor_graph(points, fewer, execution)
        second = embed(sparser, fewer, landmarks, points.scale, options, execution)
        better = second.residual_variance[-1] < min(residual / 4, 0.01)
        if better and sparser.n_bridges <= graph.n_bridges:
            return second
    return model


def isomap_fit(X: Floats, options: IsomapOptions, execution: Execution = DEFAULT) -> IsomapModel:
    """Embed the rows of X, and keep what isomap_transform needs."""
    model = landmark_isomap(X, options, execution)
    return model if options.space.kind == "precomputed" else model._replace(points=X.copy())


def isomap_transform(model: IsomapModel, X: Floats, execution: Execution = DEFAULT) -> Floats:
    """Embed new rows. Each row's result is independent of the others in the batch."""
    recompute = len(model.geodesics) == 0
    check_model(model, recompute)
    hops = hops_to_training_rows(model, X, execution)
    adjacency = adjacency_of(model.graph) if recompute else []
    geodesics = GeodesicSource(model.geodesics, adjacency, model.extension.sources, execution)
    embedding = geodesics.extend_new_rows(model.extension, hops, model.embedding.shape[1])
    return unscale(embedding, model.scale)


def isomap_geodesics(
    model: IsomapModel, memory_budget: int, execution: Execution = DEFAULT
) -> Floats:
    """Recompute `model.geodesics`, so that a stored model need not hold them."""
    check_model(model, needs_graph=True)
    adjacency = adjacency_of(model.graph)
    return keep_geodesics(adjacency, model.extension.sources, memory_budget, execution)


def intrinsic_geodesic_embedding(X: Floats, d: int, execution: Execution = DEFAULT) -> Floats:
    """Give the (n, d) embedding with every default. Empty input gives zeros."""
    check_range("d", d, 0)
    check_finite("X", X)
    if X.size == 0 or d == 0:
        return np.zeros((len(X), d))
    return landmark_isomap(X, IsomapOptions(d), execution).embedding
