"""Distortion: how much farther a row's embedded neighbours are, in the data, than its true ones."""

import numpy as np

from uncrease_ref.embedding.nodes import Nodes
from uncrease_ref.graph.copies import distinct_rows
from uncrease_ref.graph.landmarks import rdists_in
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.elementary import portable_log
from uncrease_ref.numeric.execution import Execution
from uncrease_ref.numeric.sums import ordered_sum
from uncrease_ref.search.nearest_points import make_index
from uncrease_ref.spaces.metric import NO_SHARED_COLUMNS
from uncrease_ref.spaces.space import EUCLIDEAN

# Fixed, so that fits with different numbers of neighbours can be compared.
NEIGHBORS = 10
# The mean over this many rows is accurate to about 5%.
SAMPLE_ROWS = 400


def distortion(nodes: Nodes, embedding: Floats, axes: int, execution: Execution) -> float:
    """Return the mean log ratio of the two mean distances, using the leading `axes` axes.

    The embedding has a row for each of `nodes.originals`. Without points, graph distances are used.
    """
    graph, points, n = nodes.graph, nodes.points, nodes.graph.size
    count, size = min(NEIGHBORS, n - 1), min(SAMPLE_ROWS, n)
    if count == 0:
        return 0.0
    coordinates = np.ascontiguousarray(embedding[distinct_rows(nodes.originals), :axes])
    sample = np.arange(size) * (n - 1) // (size - 1)
    index = make_index("embedding", coordinates, EUCLIDEAN)
    found = index.nearest_to("embedding", coordinates[sample], count + 1, execution)

    rdists_from, sums = rdists_in(points, graph), np.zeros((size, 2))
    for i, (row, nearest) in enumerate(zip(sample.tolist(), found.indices, strict=True)):
        execution.report("distortion", i / size)
        lengths = rdists_from(row)
        if points is not None:
            lengths = np.where(lengths == NO_SHARED_COLUMNS, np.inf, points.length(lengths))
        others = np.delete(lengths, row)
        # Enough edges include the nearest rows, but for those that were missed or cut.
        edges = graph.weights[graph.indptr[row] : graph.indptr[row + 1]]
        if points is not None and min(nodes.k, len(edges)) >= count:
            others = edges
        shown = lengths[nearest[nearest != row][:count]]
        sums[i] = ordered_sum(np.sort(shown)), ordered_sum(np.sort(others)[:count])
    embedded, least = sums[:, 0], sums.min(1)
    # Skip rows whose neighbours are all duplicates, or share no observed column with them.
    usable = (least > 0) & (embedded < np.inf)
    logs = portable_log(embedded[usable]) - portable_log(least[usable])
    return float(ordered_sum(logs)) / max(len(logs), 1)
