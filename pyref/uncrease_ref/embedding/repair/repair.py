"""The graph repair: changes to the graph are proposed, and each is judged by its embedding."""

import numpy as np

from uncrease_ref.embedding.distortion import distortion
from uncrease_ref.embedding.isomap_model import IsomapModel, IsomapOptions
from uncrease_ref.embedding.landmark_embedding import embed
from uncrease_ref.embedding.nodes import Nodes
from uncrease_ref.embedding.repair import constants
from uncrease_ref.embedding.repair.density import Density, measure_density
from uncrease_ref.embedding.repair.shortcuts import propose_cuts
from uncrease_ref.graph.copies import distinct_rows
from uncrease_ref.graph.edges import Edges, Graph, edges_of, graph_of
from uncrease_ref.graph.rings import CHANCE_GAP
from uncrease_ref.numeric.arrays import Mask
from uncrease_ref.numeric.execution import Execution


def is_clearly_lower(distortion: float, other: float) -> bool:
    """Compare two distortions, by the rule that decides every repair.

    A change that removes something must be clearly lower. One that only joins rows is kept unless
    it is clearly higher.
    """
    return distortion + constants.MARGIN < constants.CLEAR_RATIO * other


def is_flat(model: IsomapModel, dims: int) -> bool:
    """Tell whether the model has so little residual variance that no shortcut can be in it."""
    return bool(model.residual_variance[min(dims, constants.SHEET_AXES) - 1] <= constants.FLAT)


def is_clearly_better(
    nodes: Nodes,
    proposed: IsomapModel,
    current: IsomapModel,
    before: float,
    dims: int,
    execution: Execution,
) -> bool:
    """Compare distortions in `dims` axes, where `before` is the current model's.

    Spare axes can hide the overlap of a short-circuited fold, so a tie is decided in the axes that
    the proposal needs.
    """
    if is_clearly_lower(proposed.distortion, before):
        return True
    enough = np.flatnonzero(proposed.residual_variance[: dims - 1] <= constants.ENOUGH_AXES)
    if len(enough) == 0 or is_clearly_lower(before, proposed.distortion):
        return False
    both = (distortion(nodes, m.embedding, enough[0] + 1, execution) for m in (proposed, current))
    return is_clearly_lower(*both)


def propose_ring(nodes: Nodes, model: IsomapModel, density: Density) -> Graph | None:
    """Propose an edge between the two ends of a curve, if random sampling can explain the gap.

    The gap is compared with the widest step along the curve and, as that may be real too, the ends'
    radii.
    """
    if nodes.points is None or model.residual_variance[0] > constants.ENOUGH_AXES:
        return None
    body = np.flatnonzero(~density.remote)
    positions = model.embedding[distinct_rows(nodes.originals)[body], 0] * nodes.scale
    first, last = body[np.argsort(positions, kind="stable")[[0, -1], None]]
    gap = nodes.points.lengths_from(int(first[0]))[last]
    usual = min(
        np.diff(np.sort(positions)).max(initial=0), *density.radii[first] + density.radii[last]
    )
    # The first test excludes a short straight line, whose ends are also only a few steps apart.
    if 4 * gap[0] >= np.ptp(positions) or gap[0] > CHANCE_GAP * usual:
        return None
    return graph_of(model.graph.size, edges_of(model.graph).joined(Edges(first, last, gap)))


def embed_repaired(
    nodes: Nodes, options: IsomapOptions, dims: int, execution: Execution
) -> IsomapModel:
    """Embed the nodes' graph, and then each change that is proposed for it."""

    def embedded(graph: Graph, left_out: Mask) -> IsomapModel:
        graph = graph._replace(n_bridges=nodes.graph.n_bridges)
        return embed(nodes, graph, np.flatnonzero(~left_out), options, dims, execution)

    density = measure_density(nodes.graph, nodes.k)
    best, left_out = embedded(nodes.graph, density.outliers), density.outliers
    # Landmarks in a small, distant cluster use up an axis that the other rows may need.
    if (density.remote != density.outliers).any():
        proposed = embedded(nodes.graph, density.remote)
        if is_clearly_lower(proposed.distortion, best.distortion):
            best, left_out = proposed, density.remote
    for cut in [] if is_flat(best, dims) else propose_cuts(nodes, density, dims, execution):
        if is_flat(best, dims):
            break
        proposed = embedded(cut, left_out)
        if is_clearly_better(nodes, proposed, best, best.distortion, dims, execution):
            best = proposed
    n_cut = (len(nodes.graph.indices) - len(best.graph.indices)) // 2
    if dims > 1 and (ring := propose_ring(nodes, best, density)):
        closed = embedded(ring, left_out)
        best = best if is_clearly_lower(best.distortion, closed.distortion) else closed
    return best._replace(n_cut=n_cut)
