"""Which rows of a graph lie where rows are dense, and which lie far from all the rest."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.repair.constants import FAR_RADII
from uncrease_ref.graph.components import pieces
from uncrease_ref.graph.edges import Graph
from uncrease_ref.numeric.arrays import Floats, Mask


def kth_lengths(graph: Graph, k: int) -> Floats:
    """Give the length of each row's k-th shortest edge, or of its longest if it has fewer."""
    by_length = graph.weights[np.lexsort((graph.weights, graph.entry_rows()))]
    lengths: Floats = by_length[graph.indptr[:-1] + np.minimum(k, np.diff(graph.indptr)) - 1]
    return lengths


class Density(NamedTuple):
    radii: Floats  # the distance to the k-th neighbour
    far: Mask  # alone, or with fewer rows than would be each other's neighbours
    remote: Mask  # far, or in islands that have a tenth of the rows at the most
    dense: Mask  # neither, nor in the sparsest tenth


def measure_density(graph: Graph, k: int) -> Density:
    """Take a tenth of the rows as the most that may be outliers. The graph is connected."""
    n = graph.size
    radii = kth_lengths(graph, k) if n > 1 else np.zeros(1)
    typical = float(np.sort(radii)[9 * (n - 1) // 10])
    piece = pieces(graph, FAR_RADII * typical if typical > 0 else np.inf)
    sizes = np.bincount(piece)
    outside = piece != sizes.argmax()
    far = outside & (sizes[piece] <= k)
    remote = outside if 10 * outside.sum() <= n else far
    return Density(radii, far, remote, ~remote & (radii <= typical))
