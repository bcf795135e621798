"""The NeighborGraph estimator."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Backend, Missing, NeighborSearch
from uncrease._estimators.measured import Scale
from uncrease._estimators.searching import Searching
from uncrease._functions.metrics import GraphMetric
from uncrease._io.values import as_choice, as_flag, as_integer
from uncrease_ref import Floats, Indices

if TYPE_CHECKING:
    from typing_extensions import Self


class NeighborGraph(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Searching):
    """Find each row's nearest neighbours once, for all the models that need them.

    `LandmarkIsomap`, `NeighborEmbedding` and `GraphClustering` take a fitted graph in place of X,
    and then share its rows and its search. It also returns sparse distances as
    scikit-learn's ``KNeighborsTransformer`` does, for a pipeline or as scanpy's ``transformer``.

    Parameters
    ----------
    n_neighbors : int, default=25
        The number of neighbours of each row, k. At most n - 1 are found. A model that needs more
        searches the rows again.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan", "precomputed" or a manifold. With "precomputed", `fit`
        takes an (n, n) distance matrix, or a sparse neighbour graph whose stored entries are
        distances. Models then get all of its entries, and new rows cannot be searched. With the
        other named metrics, a sparse X is read as ordinary rows.
    scale : "std", array-like of shape (p,) or dict, optional
        A divisor for each column, applied inside the distance. "std" uses the standard deviations,
        which suits columns in different units.
    missing : {"error", "ignore"}, default="error"
        How to treat missing values (NaN). "error" raises. With "ignore", a distance uses only the
        columns observed in both rows, and their sum is scaled by p over the number of those
        columns.
    neighbors : {"auto", "exact", "approximate"}, default="auto"
        How nearest neighbours are found. "auto" searches approximately if there are many rows of 9
        to 4,096 columns, where an exact search would take quadratic time. The search measures its
        own recall.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.
    verbose : bool, default=False
        Whether to show a progress bar while fitting.

    Attributes
    ----------
    n_neighbors_ : int
        The number of neighbours that each row has.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

    Examples
    --------
    >>> from uncrease import LandmarkIsomap
    >>> graph = NeighborGraph(2).fit([[0], [1], [3], [7]])
    >>> graph.indices_.tolist()
    [[1, 2], [0, 2], [1, 0], [2, 1]]
    >>> LandmarkIsomap(1).fit_transform(graph).shape
    (4, 1)
    """

    n_neighbors: int
    n_neighbors_: int
    _graph_: ref.NeighborGraph

    def __init__(
        self,
        n_neighbors: int = 25,
        *,
        metric: GraphMetric = "euclidean",
        scale: Scale = None,
        missing: Missing = "error",
        neighbors: NeighborSearch = "auto",
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _fitted_space(self) -> ref.Space | None:
        return self._graph_.space if hasattr(self, "_graph_") else None

    def _some_row(self) -> Any:
        return self._row_like(self._graph_.points)

    def fit(self, X: ArrayLike, y: Any = None) -> "Self":
        """Keep a copy of the rows, and find the neighbours of each.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples, or an array of points of a manifold. With "precomputed", their (n, n)
            distance matrix or their neighbour graph.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.

        Returns
        -------
        self
            The fitted graph.
        """
        with self._all_or_nothing():
            for name in ("_graph_", "_own_lists"):
                vars(self).pop(name, None)
            run, k = self._runner(training=True), as_integer("n_neighbors", self.n_neighbors)
            ref.check_range("n_neighbors", k, 1)
            neighbors = as_choice("neighbors", self.neighbors, NeighborSearch)
            data = self._training_data(X)
            if isinstance(data, ref.NeighborGraph):
                rows = data.supplied.entry_rows()
                others = np.bincount(rows[rows != data.supplied.indices], minlength=data.size)
                self._graph_, self.n_neighbors_ = data, min(k, int(others.min()))
            else:
                self.n_neighbors_ = min(k, data.shape[0] - 1)
                self._require_memory_for(data.shape[0], self.n_neighbors_)
                self._graph_ = run(ref.neighbor_graph, data, k, self._space(), neighbors)
        return self

    def fit_transform(self, X: ArrayLike, y: Any = None, **fit_params: Any) -> csr_matrix:
        """Fit the graph, and return it as a sparse matrix, without a second search.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            As for `fit`.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.
        **fit_params : dict
            Passed on to `fit`.

        Returns
        -------
        scipy.sparse.csr_matrix of shape (n, n)
            Each row stores a zero for itself, and then the distances to its k neighbours.
        """
        distances, indices = self.fit(X, y, **fit_params).kneighbors()
        own = np.arange(self.n_samples_fit_)
        return self._as_matrix(np.c_[np.zeros(len(own)), distances], np.c_[own, indices])

    def transform(self, X: ArrayLike) -> csr_matrix:
        """Return the distances from new rows to their nearest training rows.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (m, p)
            The new rows. With "precomputed", their (m, n) distances to the training rows.

        Returns
        -------
        scipy.sparse.csr_matrix of shape (m, n)
            Each row stores k + 1 distances in ascending order, as those of `fit_transform` do.
        """
        check_is_fitted(self)
        return self._as_matrix(*self.kneighbors(X, self.n_neighbors_ + 1))

    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> Any:
        """Find the nearest training rows. For new rows, the search is always exact.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (m, p), optional
            The new rows. The default is the training rows, none of which is its own neighbour.
        n_neighbors : int, optional
            The number of neighbours. The default is ``n_neighbors_``.
        return_distance : bool, default=True
            Whether to return the distances as well as the indices.

        Returns
        -------
        distances : ndarray of shape (m, n_neighbors)
            In ascending order. They are returned only if `return_distance` is true.
        indices : ndarray of shape (m, n_neighbors)
            The training rows. Of two at the same distance, the earlier comes first.
        """
        check_is_fitted(self)
        graph, run = self._graph_, self._runner()
        k = self.n_neighbors_ if n_neighbors is None else as_integer("n_neighbors", n_neighbors)
        ref.check_range("n_neighbors", k, int(n_neighbors is not None), graph.size - (X is None))
        if X is None:
            self._require_memory_for(graph.size, k)
            found = run(ref.neighbor_lists, graph, k)
        elif graph.is_supplied:
            raise ValueError("a graph of supplied neighbour lists has no rows to search among")
        else:
            samples = self._rows(X, reset=False)
            self._require_memory_for(samples.shape[0], k)
            found = run(ref.nearest_points, graph.points, samples, k, graph.space)
        with_distances = as_flag("return_distance", return_distance)
        return (found.distances, found.indices) if with_distances else found.indices

    @property
    def indices_(self) -> Indices:
        """The k nearest other rows of each row, nearest first, as an (n, k) array."""
        return self._lists().indices

    @property
    def distances_(self) -> Floats:
        """The distances to the rows in ``indices_``."""
        return self._lists().distances

    @property
    def recall_(self) -> float:
        """The fraction of true neighbours found, measured on 256 rows. It is 1 for exact search."""
        check_is_fitted(self)
        return self._graph_.recall or 1.0

    @property
    def n_samples_fit_(self) -> int:
        """The number of training rows."""
        return self._graph_.size

    @property
    def _n_features_out(self) -> int:
        return self._graph_.size

    def _lists(self) -> ref.Nearest:
        """Build the public lists on first use, since the models do not need them."""
        if "_own_lists" not in vars(self):
            distances, indices = self.kneighbors()
            self._own_lists = ref.Nearest(indices, distances)
        return self._own_lists

    def _as_matrix(self, distances: Floats, indices: Indices) -> csr_matrix:
        rows, k = indices.shape
        entries = distances.ravel(), indices.ravel(), np.arange(rows + 1) * k
        return csr_matrix(entries, shape=(rows, self.n_samples_fit_))

    @staticmethod
    def _require_memory_for(rows: int, k: int) -> None:
        require_memory(4 * rows * k, f"{k:,} neighbours of {rows:,} rows")

    def _check_state(self) -> None:
        super()._check_state()
        graph = self._graph_
        if (graph.size if graph.is_supplied else graph.points.shape[1]) != self.n_features_in_:
            raise ValueError(f"the rows do not have n_features_in_={self.n_features_in_} columns")
        ref.check_range("n_neighbors_", self.n_neighbors_, 0, graph.size - 1)
        self._runner()(ref.neighbor_lists, graph, 0)
