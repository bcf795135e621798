"""Fills missing values from each row's prototype, so that such rows do not connect clusters."""

import numpy as np

from uncrease_ref.graph.neighbor_graph import NeighborGraph
from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.samples import Sparse
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import Space


def filled_rows(rows: Rows, prototypes: Floats, winners: Indices) -> NeighborGraph:
    """Return a graph of complete rows that has not been searched. The prototypes are encoded."""
    if not rows.has_missing:
        return NeighborGraph(rows.source, rows.boundary.space)

    def filled(block: slice) -> Floats:
        points = rows.read(block)
        return np.where(np.isnan(points), prototypes[winners[block]], points)

    cols, space = rows.source.shape[1], Space(rows.boundary.space.kind)
    if not isinstance(rows.source, Sparse):
        return NeighborGraph(filled(slice(None)), space)
    blocks = map(filled, row_blocks(rows.size, cols))
    parts = [((b != 0).sum(1), np.nonzero(b)[1], b[b != 0]) for b in blocks]
    counts, columns, values = map(np.concatenate, zip(*parts, strict=True))
    return NeighborGraph(
        Sparse(np.r_[0, counts.cumsum()], columns.astype(np.int32), values, cols), space
    )
