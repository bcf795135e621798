"""Places new rows in a fitted neighbour embedding, against its fixed training rows."""

import numpy as np

from uncrease_ref.embedding.isomap_model import IsomapModel
from uncrease_ref.embedding.layout.forces import cauchy_denominators
from uncrease_ref.embedding.layout.neighbor_embedding import NeighborModel
from uncrease_ref.embedding.projector import IsomapProjector
from uncrease_ref.graph.copies import distinct_rows
from uncrease_ref.graph.edges import Graph
from uncrease_ref.numeric.arrays import Floats, row_blocks
from uncrease_ref.numeric.checks import check_finite
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.numeric.sums import ordered_sum, quotient
from uncrease_ref.search.neighbors import Neighbors

STEPS = 10  # of the mean shift, which then moves a row by far less than its neighbours are apart


def place_rows(positions: Floats, nearest: Neighbors, k: int) -> Floats:
    """Move each row to where the attraction of its k nearest nodes balances.

    It starts at the neighbour with the most others around it, so a row between two groups joins
    one of them. A row that is much nearer to one node than to the next stays close to that node.
    """
    k = min(k, nearest.indices.shape[1])
    result, by_rank = (
        np.zeros((len(nearest.indices), positions.shape[1])),
        1 / np.arange(1.0, k + 1),
    )
    for block in row_blocks(len(result), k * k * positions.shape[1]):
        around = positions.T[:, nearest.indices[block, :k]]  # axis, row, rank
        support = ordered_sum(by_rank / cauchy_denominators(around[..., None] - around[:, :, None]))
        own = around[:, np.arange(around.shape[1]), support.argmax(1)]
        for _ in range(STEPS):
            weights = by_rank / cauchy_denominators(own[..., None] - around)
            own = ordered_sum(weights * around) / ordered_sum(weights)
        lengths = nearest.rdists[block]
        shares = np.minimum(quotient(2 * lengths[:, 0], lengths[:, min(1, k - 1)], 0), 1)
        result[block] = (around[..., 0] + shares * (own - around[..., 0])).T
    return result


def check_positions(model: NeighborModel) -> None:
    start: IsomapModel = model.start
    if (
        model.positions.shape != (len(distinct_rows(start.originals)), start.embedding.shape[1])
        or model.n_neighbors < 1
        or check_finite("positions", model.positions) > 2.0**400
    ):
        raise ValueError("the parts of the neighbour embedding do not fit together")


class NeighborProjector:
    """A fitted model with its search index, which is built on first use."""

    def __init__(self, model: NeighborModel) -> None:
        self._start, self._model = IsomapProjector(model.start), model
        check_positions(model)

    def transform(self, X: Samples, execution: Execution = DEFAULT) -> Floats:
        """Place new rows. Each row's result is independent of the others in the batch."""
        nearest = self._start._nearest(X, execution)
        return place_rows(self._model.positions, nearest, self._model.n_neighbors)

    def transform_graph(self, X: Graph, execution: Execution = DEFAULT) -> Floats:
        """Place new rows that each list their distances to some of the training rows."""
        nearest = self._start._nearest_listed(X)
        return place_rows(self._model.positions, nearest, self._model.n_neighbors)

    def score_samples(self, X: Samples, execution: Execution = DEFAULT) -> Floats:
        """Do as IsomapProjector.score_samples."""
        return self._start.score_samples(X, execution)

    def score_graph(self, X: Graph, execution: Execution = DEFAULT) -> Floats:
        """Do as IsomapProjector.score_graph."""
        return self._start.score_graph(X, execution)


def neighbor_transform(model: NeighborModel, X: Samples, execution: Execution = DEFAULT) -> Floats:
    """Do as NeighborProjector.transform, for a single call."""
    return NeighborProjector(model).transform(X, execution)
