"""Sorts the rows of a graph into those in dense regions, those in sparse ones, and outliers."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.graph.components import pieces
from uncrease_ref.graph.edges import Graph
from uncrease_ref.numeric.arrays import Floats, Mask
from uncrease_ref.spaces.outliers import OUTLIER_FACTOR, typical_distance


def kth_lengths(graph: Graph, k: int) -> Floats:
    """Give the length of each row's k-th shortest edge, or of its longest if it has fewer."""
    by_length = graph.weights[np.lexsort((graph.weights, graph.entry_rows()))]
    lengths: Floats = by_length[graph.indptr[:-1] + np.minimum(k, np.diff(graph.indptr)) - 1]
    return lengths


class Density(NamedTuple):
    radii: Floats  # the distance to the k-th neighbour
    outliers: Mask  # far from the main body, in a group of at most k rows
    remote: Mask  # outliers, or far from the main body if a tenth of the rows at most are
    dense: Mask  # neither, nor in the sparsest tenth


def measure_density(graph: Graph, k: int) -> Density:
    """Assume that at most a tenth of the rows are outliers. The graph must be connected."""
    n = graph.size
    radii = kth_lengths(graph, k) if n > 1 else np.zeros(1)
    typical = typical_distance(radii)
    piece = pieces(graph, OUTLIER_FACTOR * typical if typical > 0 else np.inf)
    sizes = np.bincount(piece)
    outside = piece != sizes.argmax()
    outliers = outside & (sizes[piece] <= k)
    remote = outside if 10 * outside.sum() <= n else outliers
    return Density(radii, outliers, remote, ~remote & (radii <= typical))
