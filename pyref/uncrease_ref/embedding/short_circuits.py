"""Cutting the edges that join one layer of a fold to the next.

The backbone leaves out short circuits, but also the edges across each chance hole in the sheet.
An edge across a hole is not very weak, or saves only a short way round. So edges come back by
their cost, the product of the two, for as long as that keeps the graph flat.
"""

import numpy as np

from uncrease_ref.embedding.probes import Probed, probe
from uncrease_ref.graph.backbone import Backbone
from uncrease_ref.graph.density import Density
from uncrease_ref.graph.edges import Graph, graph_of
from uncrease_ref.numeric.arrays import Indices, Mask
from uncrease_ref.numeric.execution import Execution

# Residual variances. One short circuit takes a sheet past FLAT, and many leave it below
# SHAPELESS, which noise and images exceed. Noise and holes leave a sheet below SHEET.
FLAT = 0.001
SHEET = 0.03
SHAPELESS = 0.4
# Closing holes moves the residual either way by less than this factor.
RISE = 1.5
# Costs are the detour, as a share of the diameter, times the weakness in excess of the binding
# level. A detour within the first share is too short to distort the picture, whatever its cost.
COSTS = (1 / 32, 1 / 16, 1 / 8, 1 / 4)
ROUNDS = 2  # a closed hole shortens the detours of those next to it
# A true loop is cut at its weakest section. Round a hole or a tube that is a wide seam, with as
# many fair edges as a row has neighbours, where a short circuit has one or two. A narrow band is
# cut at a few edges, but these join the two ends of what is left, as short circuits seldom do. Each
# pair is a share of the longest path, and a multiple of the binding level. On a curve the section
# is a single gap, of any weakness.
WIDE_SEAM = (0.65, 1.5)
END_TO_END = (0.9, 2.0)
CURVE_END_TO_END = 0.95
# Where a loop thins out, its level rises with the spacing of the rows. A haze of outliers is thin
# too, but fills a fold into a solid that is flatter than this, as no loop is. A sheet with a
# hole is as flat, and a single fair edge closes that, since there is so little to gain by a cut.
SOLID = 0.015
# In a graph of fewer neighbourhoods from end to end, every gap between rows looks like a fold.
# They are measured at the upper quartile, since sparse tails are what gets cut there.
LEAST_RADII = 12


def loop_closers(backbone: Backbone, probed: Probed, density: Density, k: int, solid: bool) -> Mask:
    detours = np.where(backbone.admitted, -1, probed.detours(backbone.edges))
    longest = probed.geodesics[:, ~density.remote].max()
    levels = backbone.binding * (1 if solid else backbone.thinning)
    seam, ends = (
        (detours >= share * longest) & (backbone.weakness <= weakness * levels)
        for share, weakness in (WIDE_SEAM, END_TO_END)
    )
    along_curve = CURVE_END_TO_END * probed.block.max() if probed.ends_of_curve() else np.inf
    closers: Mask = (seam & (solid or seam.sum() >= k)) | ends | (detours >= along_curve)
    return closers


def affordable(backbone: Backbone, probed: Probed, cost: float) -> Mask:
    shares = probed.detours(backbone.edges) / probed.block.max()
    excess = backbone.weakness - backbone.binding
    cheap: Mask = (shares <= COSTS[0]) | (shares * excess <= cost * backbone.binding)
    return cheap & ~backbone.admitted


def cut_short_circuits(
    graph: Graph,
    density: Density,
    probes: Indices,
    whole: Probed,
    k: int,
    d: int,
    execution: Execution,
) -> tuple[Graph, Probed]:
    """Give the cut graph if it is a sheet and clearly the flatter one, and else the whole."""
    if whole.residual(d) <= FLAT or whole.residual() > SHAPELESS:
        return graph, whole
    backbone = Backbone(graph, density, k)

    def measure() -> tuple[Graph, Probed]:
        cut = graph_of(graph.size, backbone.edges.where(backbone.admitted), graph.n_bridges)
        return cut, probe(cut, probes, execution)

    best = cut, probed = measure()
    least, solid = np.inf, whole.residual() < SOLID
    for cost in COSTS:
        for _ in range(ROUNDS):
            new = affordable(backbone, probed, cost)
            # One axis cannot show a loop. With more, a closed loop is less flat but right.
            if d > 1 and (closers := loop_closers(backbone, probed, density, k, solid)).any():
                new, least = new | closers, np.inf
            if new.any():
                backbone.admit(new)
                cut, probed = measure()
        if probed.residual() <= RISE * least:
            best = cut, probed
        least = min(least, probed.residual())

    _, probed = best
    flatter = 2 * probed.residual() < whole.residual() or 2 * probed.residual(d) < whole.residual(d)
    wide = probed.block.max() >= LEAST_RADII * np.sort(density.radii)[3 * graph.size // 4]
    return best if flatter and wide and probed.residual() < SHEET else (graph, whole)
