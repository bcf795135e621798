"""Proposes graphs without shortcut edges, which join one layer of a fold to the next."""

import numpy as np

from uncrease_ref.embedding.nodes import Nodes
from uncrease_ref.embedding.repair import constants
from uncrease_ref.embedding.repair.backbone import Backbone
from uncrease_ref.embedding.repair.density import Density, kth_lengths
from uncrease_ref.embedding.repair.pivots import PivotGeodesics
from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.landmarks import choose_landmarks, rdists_in
from uncrease_ref.numeric.execution import Execution


def propose_cuts(nodes: Nodes, density: Density, dims: int, execution: Execution) -> list[Graph]:
    """Return up to two subgraphs, each with under half the whole graph's residual variance."""
    graph, dense = nodes.graph, np.flatnonzero(density.dense)
    rdists = rdists_in(nodes.points, graph)
    pivots = choose_landmarks(rdists, dense, constants.PIVOTS, "repair", execution)
    if len(pivots) < constants.PIVOTS:
        return []
    whole = PivotGeodesics(graph, pivots, execution)
    if whole.residual(constants.SHEET_AXES) > constants.MAX_SHEET_RESIDUAL:
        return []

    # Noise and outliers create many weak shortcuts. Dropping all weak edges also opens sampling
    # holes, so edges are restored in order of cost, and the last graph that stayed flat is
    # proposed.
    backbone = Backbone(graph, density, nodes.k)
    edges, weakness, bottleneck = backbone.edges, backbone.weakness, backbone.bottleneck
    backbone.start(weakness <= constants.CHANCE_WEAKNESS * bottleneck)
    cut = PivotGeodesics(backbone.subgraph(), pivots, execution)
    # Allow for a loop that thins out, unless scattered outliers fill the fold into a flat solid.
    thinning = (
        backbone.thinning if whole.residual(constants.SHEET_AXES) > constants.ENOUGH_AXES else 1
    )
    # One axis cannot show a loop. With more, a closed loop is less flat but right.
    may_close_loop = (dims > 1) & (weakness <= constants.LOOP_WEAKNESS * (bottleneck * thinning))
    least, proposals = np.inf, []
    for cost in constants.COSTS:
        detours = cut.detours(edges)
        closes_loop = may_close_loop & (detours >= constants.LOOP_DETOUR) & ~backbone.admitted
        least = np.inf if closes_loop.any() else least
        backbone.admit(closes_loop | (detours * (weakness - bottleneck) <= cost * bottleneck))
        cut = PivotGeodesics(backbone.subgraph(), pivots, execution)
        if cut.residual(constants.SHEET_AXES) <= constants.MAX_RISE * least:
            proposals = [(backbone.subgraph(), cut)]
        least = min(least, cut.residual(constants.SHEET_AXES))

    # In many dimensions a lone shortcut is no weaker than the true edges of a sparse region, but it
    # is among the farther neighbours of both its ends. So is any sampling gap in a curve.
    radii = kth_lengths(graph, (nodes.k + 1) // 2)
    backbone.start(edges.lengths <= np.maximum(radii[edges.first], radii[edges.second]))
    cut = PivotGeodesics(backbone.subgraph(), pivots, execution)
    if cut.residual(1) > constants.ENOUGH_AXES:
        proposals.append((backbone.subgraph(), cut))
    return [part for part, cut in proposals if 2 * cut.residual(dims) < whole.residual(dims)]
