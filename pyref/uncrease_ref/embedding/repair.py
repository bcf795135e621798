"""Mending a connected neighbour graph, and choosing the rows that may be its landmarks."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.probes import AXES, PROBES, Probed, probe
from uncrease_ref.embedding.short_circuits import FLAT, SHEET, cut_short_circuits
from uncrease_ref.graph.density import Density, measure_density
from uncrease_ref.graph.edges import Edges, Graph, edges_of, graph_of
from uncrease_ref.graph.landmarks import choose_landmarks, keys_in
from uncrease_ref.numeric.arrays import Indices
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.spaces.search_index import SearchIndex

# Among n random gaps round a ring, the widest is over 2.5 times the next with chance 3.3 / n^1.5.
# In case the next is no chance either, the gap is also held against the neighbourhoods of its ends.
CHANCE_GAP = 2.5


class Repair(NamedTuple):
    graph: Graph
    n_cut: int
    candidates: Indices  # the rows that may be landmarks


def close_ring(graph: Graph, points: SearchIndex, probed: Probed, density: Density) -> Graph:
    """Join the ends of a curve if their gap is no more than chance leaves between rows."""
    if not (ends := probed.ends_of_curve()):
        return graph
    rows = np.flatnonzero(~density.remote)
    from_a, from_b = probed.geodesics[list(ends)][:, rows]
    last, first = rows[[from_a.argmax()]], rows[[from_b.argmax()]]
    gap = points.lengths_from(int(first[0]))[last]
    usual = min(np.diff(np.sort(from_a)).max(), density.radii[first[0]] + density.radii[last[0]])
    # A straight row of a few points has its ends within those steps, too.
    is_ring = gap[0] <= CHANCE_GAP * usual and 4 * gap[0] < from_a.max()
    if not is_ring or first[0] == last[0]:
        return graph
    return graph_of(graph.size, edges_of(graph).joined(Edges(first, last, gap)), graph.n_bridges)


def repair_graph(
    graph: Graph, points: SearchIndex | None, k: int, d: int, execution: Execution
) -> Repair:
    """Cut short circuits, close an open ring if there are points, and set far rows aside."""
    if graph.size < 2:
        return Repair(graph, 0, np.arange(graph.size))
    density = measure_density(graph, k)
    keys = keys_in(points, graph)
    probes = choose_landmarks(keys, np.flatnonzero(density.dense), PROBES, "repair", execution)
    if len(probes) < PROBES:
        return Repair(graph, 0, np.flatnonzero(~density.far))

    whole = probe(graph, probes, execution)
    cut, probed = cut_short_circuits(graph, density, probes, whole, k, d, execution)
    n_cut = (len(graph.indices) - len(cut.indices)) // 2
    if points is not None and d > 1:
        cut = close_ring(cut, points, probed, density)
    # A small island would take an axis from a sheet that needs all d of them. Beside anything else
    # it is a cluster like any other. An axis too many only fits the zigzag of the graph's paths,
    # which divides the residual by up to 3.
    needs_all = d == 1 or (d <= AXES and probed.residual(d - 1) > 4 * probed.residual(d) + FLAT)
    unfit = density.remote if needs_all and probed.residual(d) < SHEET else density.far
    return Repair(cut, n_cut, np.flatnonzero(~unfit))
