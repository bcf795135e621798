"""The GraphClustering estimator."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Backend, Missing, NeighborSearch
from uncrease._dask.lazy import lazy
from uncrease._estimators.measured import Scale
from uncrease._estimators.neighbor_graph import NeighborGraph
from uncrease._estimators.on_graph import OnGraph, count_rows
from uncrease._estimators.searching import require_memory_for_clusters
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import GraphMetric
from uncrease._io.samples import as_weights
from uncrease._io.values import as_choice, as_optional_integer, as_real
from uncrease_ref import Floats, Indices

if TYPE_CHECKING:
    from typing_extensions import Self

EXEMPLARS = 10
# The levels have these multiples of the chosen number of clusters.
LEVELS = 1 / 4, 1 / 2, 2 / 3, 1, 3 / 2, 2, 4


class GraphClustering(ClusterMixin, OnGraph):
    """Find clusters of any shape, at the bottlenecks of the rows' neighbour graph.

    It chooses the number of clusters by itself, and leaves data without groups whole. It uses no
    random numbers, and the result does not depend on the order of the rows. Every row gets a
    cluster. The tree of all cuts is kept, so `cut` gives finer or coarser clusters at once.

    Parameters
    ----------
    n_clusters : int, optional
        The number of clusters. By default it is chosen from the data, and may be 1.
    resolution : float, default=1.0
        Higher values give more clusters. At 2, clusters may have twice as many edges between them
        as at 1. Useful values are from about 0.3 to 2.
    min_cluster_size : int, optional
        No cluster has fewer rows, or less weight. The default is from 4 to 8, by the number of
        rows, and less if `n_clusters` requires it.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan", "precomputed" or a manifold. With "precomputed", `fit`
        takes an (n, n) distance matrix, or a sparse neighbour graph whose stored entries are
        distances. With the other named metrics, a sparse X is read as ordinary rows.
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
    labels_ : ndarray of shape (n,)
        The cluster of each row. They are numbered from 0, which is the largest.
    n_clusters_ : int
        The number of clusters.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, _ = make_blobs([300, 200, 100], 10, random_state=0)
    >>> model = GraphClustering().fit(X)
    >>> np.bincount(model.labels_).tolist()
    [300, 200, 100]
    >>> model.cut(2).max().item()
    1
    """

    n_clusters: int | None
    resolution: float
    min_cluster_size: int | None
    _model_: ref.ClusteringModel

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        resolution: float = 1.0,
        min_cluster_size: int | None = None,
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
        return self._model_.space if hasattr(self, "_model_") else None

    def _some_row(self) -> Any:
        return self._row_like(self._model_.points)

    def fit(
        self, X: ArrayLike | NeighborGraph, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> "Self":
        """Cluster the rows of X.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p), or NeighborGraph
            The samples, an array of points of a manifold, or a fitted graph, whose metric and scale
            are then used. With "precomputed", an (n, n) matrix of distances, dense or sparse.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. A row counts as if it were repeated that many times, and one of
            weight 0 only takes the cluster of its nearest other.

        Returns
        -------
        self
            The fitted model.
        """
        with self._fitting(X, sample_weight) as data:
            rows = count_rows(data)
            weights = np.zeros(0) if sample_weight is None else as_weights(sample_weight, rows)
            options = self._options()._replace(weights=weights, space=self._space())
            require_memory_for_clusters(rows)
            self._set_fitted(self._runner(training=True)(ref.clustering_fit, data, options))
        return self

    def _options(self) -> ref.ClusteringOptions:
        return ref.ClusteringOptions(
            n_clusters=as_optional_integer("n_clusters", self.n_clusters),
            resolution=as_real("resolution", self.resolution),
            min_cluster_size=as_optional_integer("min_cluster_size", self.min_cluster_size),
            neighbors=as_choice("neighbors", self.neighbors, NeighborSearch),
        )

    def _set_fitted(self, model: ref.ClusteringModel) -> None:
        self._model_ = model
        self.labels_ = model.labels.copy()  # a copy, since users may edit it
        self.n_clusters_ = model.tree.n_clusters

    def fit_predict(
        self, X: ArrayLike | NeighborGraph, y: Any = None, **fit_params: Any
    ) -> Indices:
        """Fit the model, and return the cluster of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p), or NeighborGraph
            As for `fit`.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.
        **fit_params : dict
            Passed on to `fit`, such as `sample_weight`.

        Returns
        -------
        ndarray of shape (n,)
            The same as ``labels_``.
        """
        return self.fit(X, y, **fit_params).labels_

    def cut(
        self,
        n_clusters: int | None = None,
        *,
        resolution: float | None = None,
        within: int | None = None,
    ) -> Indices:
        """Cut the fitted tree elsewhere, without a search. The model does not change.

        Parameters
        ----------
        n_clusters : int, optional
            The number of clusters, or of the parts of the cluster `within`.
        resolution : float, optional
            Chooses the number from the data, as the model's parameter does.
        within : int, optional
            Splits only this cluster of ``labels_``, by default in two. Its largest part keeps its
            number, and the other parts get the numbers from ``n_clusters_`` on.

        Returns
        -------
        ndarray of shape (n,)
            The cluster of each training row.
        """
        check_is_fitted(self)
        labels: Indices = self._runner().twin(ref.cut_tree)(
            self._model_.tree,
            as_optional_integer("n_clusters", n_clusters),
            None if resolution is None else as_real("resolution", resolution),
            as_optional_integer("within", within),
        )
        return labels

    @lazy
    def predict(self, X: ArrayLike) -> Indices:
        """Assign new rows to the clusters of their nearest training rows.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (m, p)
            The new rows. With "precomputed", their (m, n) distances to the training rows.

        Returns
        -------
        ndarray of shape (m,)
            The cluster of each row, however unlike all of them it is; see `score_samples`.
        """
        return self._assign(X).labels

    @lazy
    def score_samples(self, X: ArrayLike) -> Floats:
        """Tell how typical new rows are, beside their nearest training rows. Lower is stranger.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (m, p)
            The new rows. With "precomputed", their (m, n) distances to the training rows.

        Returns
        -------
        ndarray of shape (m,)
            Minus the distance from a row to its fifth neighbour, divided by the mean of that
            distance among its neighbours. Typical rows score about -1, and a row that
            scores -2 is twice as far from the data as the data there is from itself.
        """
        return self._assign(X).scores

    def _assign(self, X: Any) -> ref.Assignment:
        data, run = self._new_data(X), self._runner()
        rows = count_rows(data)
        require_memory(3 * rows * self._model_.n_neighbors, f"the clusters of {rows:,} new rows")
        if isinstance(data, ref.Graph):
            return run.twin(ref.clustering_predict_graph)(self._model_, data)
        return run(ref.clustering_predict, self._model_, data)

    @property
    def membership_(self) -> Floats:
        """For each row, the share of its edges that stay in its cluster. It is low at borders."""
        check_is_fitted(self)
        return self._model_.membership.copy()

    @property
    def exemplars_(self) -> list[Indices]:
        """For each cluster, up to ten distinct rows that are most typical of it, the best first."""
        check_is_fitted(self)
        labels, typicality = self._model_.labels, self._model_.typicality
        rows = np.flatnonzero(typicality)
        rows = rows[np.lexsort((-typicality[rows], labels[rows]))]
        starts = np.searchsorted(labels[rows], range(1, self.n_clusters_))
        return [own[:EXEMPLARS] for own in np.split(rows, starts)]

    @property
    def levels_(self) -> Indices:
        """Nested clusterings from coarse to fine, one to a row. ``labels_`` is among them."""
        check_is_fitted(self)
        own, most = self.n_clusters_, 1 + (self._model_.tree.strengths > ref.NO_STRENGTH).sum()
        counts = {own} | {min(max(round(own * factor), 2), most) for factor in LEVELS}
        return np.array([self.cut(count) for count in sorted(counts)])

    @property
    def tree_(self) -> Floats:
        """The tree over the rows, as a linkage matrix for ``scipy.cluster.hierarchy``."""
        check_is_fitted(self)
        return self._model_.tree.merges.copy()

    @property
    def neighbor_recall_(self) -> float:
        """The fraction of true neighbours found, measured on 256 rows. It is 1 for exact search."""
        check_is_fitted(self)
        return self._model_.neighbor_recall or 1.0

    def _check_state(self) -> None:
        super()._check_state()
        model, rows = self._model_, len(self._model_.labels)
        for name in ("membership", "typicality"):
            check_shape(name, getattr(model, name), rows)
        if not np.array_equal(self._runner().twin(ref.cut_tree)(model.tree), model.labels):
            raise ValueError("the labels are not those of the tree")
        no_rows = np.zeros((0, self.n_features_in_))
        self._runner()(ref.clustering_predict, model, no_rows)  # checks the rest

    def _restore_state(self, state: dict[str, Any]) -> None:
        super()._restore_state(state)
        self._set_fitted(self._model_)
