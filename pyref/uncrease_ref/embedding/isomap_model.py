"""The settings of a Landmark-Isomap, and what a fitted one holds."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.extension import Extension, keep_geodesics
from uncrease_ref.graph.copies import are_originals, distinct_rows
from uncrease_ref.graph.edges import Edges, Graph, check_graph, edges_of, graph_of
from uncrease_ref.graph.left_out import NONE_LEFT_OUT, LeftOut
from uncrease_ref.graph.paths.dijkstra import adjacency_of
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import are_magnitudes, check_indices
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Cells
from uncrease_ref.numeric.scaling import unscale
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


class IsomapModel(NamedTuple):
    """A fitted Landmark-Isomap. Its nodes are the rows that are their own originals, in order."""

    embedding: Floats
    landmarks: Indices  # training rows
    eigenvalues: Floats
    residual_variance: Floats
    n_neighbors: int

    # The rest is needed to embed new rows. Lengths are multiplied by `scale`, a power of two.
    space: Space
    scale: float
    points: Cells  # the training rows, imputed if the repair did so; none if they are distances
    graph: Graph
    extension: Extension
    geodesics: Floats  # (nodes, L), columns in the order of the sources; empty past the budget
    originals: Indices  # for each training row, the node's row that stands for it
    n_cut: int
    neighbor_recall: float | None = None  # as measured, if the neighbours are approximate
    distortion: float = -1.0  # negative if it was not measured, as in a file of format 1 or 2
    has_near_copies: bool = False  # whether groups of near duplicates were merged
    left_out: LeftOut = NONE_LEFT_OUT  # rows that were placed as new rows are

    @property
    def lacks_edges(self) -> bool:
        """Whether a training row may have a neighbour that it is not linked to."""
        return self.n_cut > 0 or self.neighbor_recall is not None


def check_model(model: IsomapModel, needs_graph: bool) -> None:
    """Check a model, which may come from a file or from the caller's own code."""
    (rows, d), n = model.embedding.shape, model.graph.size
    sources, row_means, axes, divisors = model.extension
    originals = model.originals
    if not (
        len(originals) == rows
        and are_originals(originals)
        and len(model.left_out.rows) == len(model.left_out.lengths)
        and are_magnitudes(model.left_out.lengths)
        and len(distinct_rows(originals)) == n
        and min(1, n - 1) <= model.n_neighbors < n
        and min(n, len(sources), model.scale) > 0
        and (model.space.kind == "precomputed" or model.points.shape[0] == rows)
        and (len(model.geodesics) == 0 or model.geodesics.shape == (n, len(sources)))
        and len(row_means) == axes.shape[1] == len(sources)
        and len(divisors) == len(axes) <= d
    ):
        raise ValueError("the parts of the Isomap model do not fit together")
    check_indices("sources", sources, n)
    check_indices("left_out", model.left_out.rows, rows)
    if needs_graph:
        check_graph(model.graph)


def isomap_geodesics(
    model: IsomapModel, memory_budget: int, execution: Execution = DEFAULT
) -> Floats:
    """Recompute `model.geodesics`, so that a stored model need not hold them."""
    check_model(model, needs_graph=True)
    adjacency = adjacency_of(model.graph)
    return keep_geodesics(adjacency, model.extension.sources, memory_budget, execution)


def isomap_graph(model: IsomapModel) -> Graph:
    """Return the graph of all training rows, unscaled. Other rows hang on their originals."""
    check_model(model, needs_graph=True)
    rows, own = distinct_rows(model.originals), edges_of(model.graph)
    edges = Edges(rows[own.first], rows[own.second], unscale(own.lengths, model.scale))
    copies = np.flatnonzero(model.originals != np.arange(len(model.originals)))
    lengths = np.zeros(len(model.originals))
    lengths[model.left_out.rows] = unscale(model.left_out.lengths, model.scale)
    to_originals = Edges(copies, model.originals[copies], lengths[copies])
    return graph_of(len(model.originals), edges.joined(to_originals), model.graph.n_bridges)
