"""Embeds a graph: chooses landmarks, finds their geodesics, runs MDS and extends it to all rows."""

import math

import numpy as np

from uncrease_ref.embedding.distortion import distortion
from uncrease_ref.embedding.extension import Extension, GeodesicSource, keep_geodesics
from uncrease_ref.embedding.isomap_model import (
    MEMORY_BUDGET,
    IsomapModel,
    IsomapOptions,
)
from uncrease_ref.embedding.mds import Axes, principal_axes, residual_variance
from uncrease_ref.embedding.nodes import Nodes
from uncrease_ref.graph.copies import distinct_rows, nodes_of_rows
from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.landmarks import choose_landmarks, rdists_in
from uncrease_ref.graph.paths.dijkstra import adjacency_of
from uncrease_ref.graph.paths.geodesics import group_landmarks
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.samples import NO_CELLS
from uncrease_ref.numeric.scaling import unscale, unscale_squares


def default_landmarks(n: int, d: int) -> int:
    """Return 4 sqrt(n), with a cap of 512 that keeps the cost linear in n.

    Landmarks beyond 128 hardly improve a large embedding, so they are used only if their geodesics
    fit the default budget, in groups of 32.
    """
    most = min(max(MEMORY_BUDGET // (8 * max(n, 1)) // 32 * 32, 128), 512)
    return min(max(min(math.ceil(4 * math.sqrt(n)), most), 2 * (d + 1)), n)


def in_order_of_choice(block: Floats, order: Indices) -> Floats:
    result = np.empty_like(block)
    result[np.ix_(order, order)] = block
    return result


def make_extension(axes: Axes, landmarks: Indices, order: Indices) -> Extension:
    vectors = np.ascontiguousarray(axes.vectors[:, order])
    return Extension(landmarks[order], axes.row_means[order], vectors, axes.spreads * -2)


def embed(
    nodes: Nodes,
    graph: Graph,
    candidates: Indices,
    options: IsomapOptions,
    dims: int,
    execution: Execution,
) -> IsomapModel:
    """Embed a graph of the nodes, with landmarks among the candidates.

    The distortion is that of the first `dims` axes.
    """
    n, d = graph.size, options.n_components
    count = options.n_landmarks or default_landmarks(n, d)
    rdists = rdists_in(nodes.points, graph)
    landmarks = choose_landmarks(rdists, candidates, count, "landmarks", execution)

    adjacency = adjacency_of(graph)
    order = group_landmarks(adjacency, landmarks)
    kept = keep_geodesics(adjacency, landmarks[order], options.memory_budget, execution)
    geodesics = GeodesicSource(kept, adjacency, landmarks[order], execution)

    block = in_order_of_choice(geodesics.landmark_block(), order)
    axes = principal_axes(block, d, execution)
    extension = make_extension(axes, landmarks, order)
    embedding = unscale(geodesics.extend_training_rows(extension, n, d), nodes.scale)
    embedding = embedding[nodes_of_rows(nodes.originals)]
    return IsomapModel(
        embedding=embedding,
        landmarks=distinct_rows(nodes.originals)[landmarks],
        eigenvalues=unscale_squares(axes.eigenvalues, nodes.scale),
        residual_variance=residual_variance(block, axes.coordinates),
        n_neighbors=nodes.k,
        space=options.space,
        scale=nodes.scale,
        points=NO_CELLS,
        graph=graph,
        extension=extension,
        geodesics=kept,
        originals=nodes.originals,
        n_cut=0,
        neighbor_recall=nodes.recall,
        distortion=distortion(nodes, embedding, dims, execution),
        left_out=nodes.left_out,
    )
