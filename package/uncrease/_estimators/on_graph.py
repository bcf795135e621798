"""What the models that are fitted on a neighbour graph share: they take one in place of rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sklearn.utils.validation import check_is_fitted, validate_data

import uncrease_ref as ref
from uncrease._estimators.base import OF_COLUMNS
from uncrease._estimators.neighbor_graph import NeighborGraph
from uncrease._estimators.searching import Searching
from uncrease._io.graphs import as_graph, neighbor_lists
from uncrease._io.samples import is_sparse


class OnGraph(Searching):
    @contextmanager
    def _fitting(self, X: Any, weights: Any = None) -> Iterator[ref.Cells | ref.NeighborGraph]:
        """Give X in the form that the backends take, and undo everything if the block fails."""
        with self._all_or_nothing():
            vars(self).pop("_model_", None)
            if not isinstance(X, NeighborGraph):
                yield self._training_data(X, weights)
                return
            check_is_fitted(X)
            for name in OF_COLUMNS:
                vars(self).pop(name, None)
            names = "n_features_in_", "feature_names_in_"
            vars(self).update({name: value for name, value in vars(X).items() if name in names})
            # The backend compares the model's own metric and scale with the graph's.
            self._fit_scale(X._graph_.points, None)
            yield X._graph_
            self.scale_ = X.scale_.copy()

    def _new_data(self, X: Any) -> ref.Cells | ref.Graph:
        """Convert new rows, or their lists of distances to the training rows."""
        check_is_fitted(self)
        if not self._is_lists(X):
            return self._rows(X, reset=False)
        if not is_sparse(X):
            return as_graph("X", X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return neighbor_lists("X", X)


def count_rows(data: ref.Cells | ref.Graph | ref.NeighborGraph) -> int:
    return data.size if isinstance(data, ref.Graph | ref.NeighborGraph) else int(data.shape[0])
