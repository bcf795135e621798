"""What the neighbour graph and the models on top of it share: the forms that their input takes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import NeighborSearch
from uncrease._estimators.measured import Measured
from uncrease._io.graphs import as_graph
from uncrease._io.samples import is_sparse, with_weights


def require_memory_for_clusters(rows: int) -> None:
    """The weighted graph, its shortest paths and its joins take about 3.6 kB for each row."""
    require_memory(450 * rows, f"the clusters of {rows:,} rows")


class Searching(Measured):
    neighbors: NeighborSearch

    def _fitted_space(self) -> ref.Space | None:
        """Give the space of the fit, if there is one. It may have come from a graph."""
        raise NotImplementedError

    def _plain_space(self) -> ref.Space:
        if (space := self._fitted_space()) is None:
            return super()._plain_space()
        return space._replace(divisors=None, ignore_missing=False)

    def _takes_distances(self) -> bool:
        return self._plain_space().kind == "precomputed"

    def _is_lists(self, X: Any) -> bool:
        """Tell whether X holds neighbour lists that were found elsewhere."""
        if isinstance(X, ref.Graph) and not self._takes_distances():
            raise TypeError("X is a neighbour graph, which needs metric='precomputed'")
        return isinstance(X, ref.Graph) or (is_sparse(X) and self._takes_distances())

    def _rows(self, X: ArrayLike, *, reset: bool) -> ref.Cells:
        samples = self._samples(X, reset=reset)
        return np.asarray(samples, np.float64) if self._takes_distances() else samples

    def _row_like(self, points: ref.Cells) -> Any:
        is_dense = isinstance(points, np.ndarray) and len(points)
        return points[:1] if is_dense else np.ones((1, self.n_features_in_))

    def _training_data(self, X: Any, weights: Any = None) -> ref.Cells | ref.NeighborGraph:
        """Convert rows or neighbour lists, and set the attributes that describe the columns."""
        if not self._is_lists(X):
            samples = self._rows(X, reset=True)
            self._fit_scale(with_weights(samples, weights), X)
            return samples
        lists = as_graph("graph", X)
        self.n_features_in_ = lists.size
        vars(self).pop("feature_names_in_", None)
        self._fit_scale(np.zeros((0, lists.size)), X)
        ref.check_space(self._space(), lists.size)
        return self._runner().twin(ref.supplied_graph)(lists)

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.pairwise = inputs.positive_only = self.metric == "precomputed"
        return tags
