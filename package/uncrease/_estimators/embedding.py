"""What the estimators that embed a neighbour graph share."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._backend import Runner, require_memory
from uncrease._dask.lazy import lazy
from uncrease._estimators.neighbor_graph import NeighborGraph
from uncrease._estimators.on_graph import OnGraph, count_rows
from uncrease._estimators.state import check_type
from uncrease._io.graphs import upper_half
from uncrease_ref import Floats, Indices

if TYPE_CHECKING:
    from typing_extensions import Self


class Projectors:
    """A model's projector on each backend, built on first use. A copy or a pickle starts empty."""

    def __init__(self, kind: Any, model: Any) -> None:
        self.kind, self.model = kind, model
        self.built: dict[str, Any] = {}

    def on(self, run: Runner) -> Any:
        if run.module.__name__ not in self.built:
            self.built[run.module.__name__] = run.twin(self.kind)(self.model)
        return self.built[run.module.__name__]

    def __reduce__(self) -> tuple[Any, ...]:
        return Projectors, (self.kind, self.model)


class GraphEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, OnGraph):
    n_components: int
    n_neighbors: int | None
    # Only annotated names that end in an underscore are saved, and the model holds the embedding.
    if TYPE_CHECKING:
        embedding_: Floats
        _model_: Any
        _projectors: Projectors

    @property
    def _isomap(self) -> ref.IsomapModel:
        """The Isomap model that holds the training rows and their graph."""
        raise NotImplementedError

    def _embed(self, data: ref.Cells | ref.NeighborGraph, rows: int, run: Runner) -> None:
        raise NotImplementedError

    def _fitted_space(self) -> ref.Space | None:
        return self._isomap.space if hasattr(self, "_model_") else None

    def _some_row(self) -> Any:
        return self._row_like(self._isomap.points)

    def fit(self, X: ArrayLike | NeighborGraph, y: Any = None) -> "Self":
        """Embed the rows of X.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p), or NeighborGraph
            The samples, an array of points of a manifold, or a fitted graph, whose metric and scale
            are then used. With "precomputed", an (n, n) matrix of distances, dense or sparse.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.

        Returns
        -------
        self
            The fitted model.
        """
        with self._fitting(X) as data:
            self._embed(data, count_rows(data), self._runner(training=True))
        return self

    def fit_transform(
        self, X: ArrayLike | NeighborGraph, y: Any = None, **fit_params: Any
    ) -> Floats:
        """Fit the model, and return the embedding of X.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p), or NeighborGraph
            The samples, an array of points of a manifold, or a fitted graph, whose metric and scale
            are then used. With "precomputed", an (n, n) matrix of distances, dense or sparse.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.
        **fit_params : dict
            Passed on to `fit`.

        Returns
        -------
        ndarray of shape (n, d)
            A copy of ``embedding_``.
        """
        return self.fit(X, y, **fit_params).embedding_.copy()

    @lazy
    def transform(self, X: ArrayLike) -> Floats:
        """Embed new rows through their nearest training rows, each independently of the others.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (m, p)
            The new rows. With "precomputed", their (m, n) distances to the training rows.

        Returns
        -------
        ndarray of shape (m, d)
            The coordinates. A training row gets exactly its coordinates in ``embedding_``. In a
            precomputed graph, it must list itself at distance 0 for that.
        """
        return self._project(X, "transform", "transform_graph")

    @lazy
    def score_samples(self, X: ArrayLike) -> Floats:
        """Tell how typical new rows are, beside their nearest training rows. Lower is stranger.

        `transform` puts every row somewhere among the training rows, however unlike them it is.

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
        return self._project(X, "score_samples", "score_graph")

    def _project(self, X: Any, of_rows: str, of_lists: str) -> Floats:
        """Call the projector's method that suits the form of X."""
        data, run = self._new_data(X), self._runner()
        self._require_memory_for(count_rows(data), self._n_features_out)
        method = of_lists if isinstance(data, ref.Graph) else of_rows
        return np.asarray(run.execute(getattr(self._projectors.on(run), method), data))

    @property
    def distortion_(self) -> float:
        """How badly the embedding preserves neighbourhoods. Lower is better, and 0 is perfect.

        For 400 rows, the distance in the data to the 10 nearest neighbours in the embedding is
        divided by the distance to the 10 true nearest neighbours. This is the mean logarithm of
        that ratio, so 0.69 means twice as far. For a precomputed graph, the distances are shortest
        paths.
        """
        if self._model_.distortion < 0:
            raise AttributeError("a model that was fitted before release 0.3.0 has no distortion_")
        return float(self._model_.distortion)

    @property
    def neighbor_recall_(self) -> float:
        """The fraction of true neighbours found, measured on 256 rows. It is 1 for exact search."""
        return self._isomap.neighbor_recall or 1.0

    @property
    def left_out_(self) -> Indices:
        """The outliers, hubs and rows with few values that were placed as new rows are."""
        check_is_fitted(self)
        return self._isomap.left_out.rows

    @property
    def graph_(self) -> csr_matrix:
        """The neighbour graph that was used, as an (n, n) CSR matrix of edge lengths.

        A duplicate row, or a near duplicate that was merged, is linked to its original by an
        explicitly stored zero, and a row that was left out of the graph to its nearest node. The
        edges that join connected components are included. With the cosine metric, the lengths are
        distances between unit vectors. The matrix is rebuilt on each access.
        """
        check_is_fitted(self)
        graph = self._runner().twin(ref.isomap_graph)(self._isomap)
        return csr_matrix((graph.weights, graph.indices, graph.indptr), shape=(graph.size,) * 2)

    def _require_memory_for(self, rows: int, width: int) -> None:
        per_row = 2 * (self._isomap.n_neighbors + width)
        require_memory(rows * per_row, f"transform of {rows:,} rows")

    def _with_isomap(self, isomap: ref.IsomapModel) -> Any:
        """Return the fitted model with this Isomap in place of its own."""
        raise NotImplementedError

    def _saved_state(self) -> dict[str, Any]:
        # The geodesics are recomputed on loading, and one end of an edge is enough to list it.
        slim = self._isomap._replace(
            geodesics=np.zeros((0, 0)), graph=upper_half(self._isomap.graph)
        )
        return super()._saved_state() | {"_model_": self._with_isomap(slim)}

    def _restore_state(self, state: dict[str, Any]) -> None:
        self._model_ = state["_model_"]
        check_type("_model_", self._model_, self._annotated_state()["_model_"])
        half = self._isomap.graph
        graph = self._runner().twin(ref.undirected_graph)(half)._replace(n_bridges=half.n_bridges)
        whole = self._with_isomap(self._isomap._replace(graph=graph))
        super()._restore_state(state | {"_model_": whole})

    def _check_state(self) -> None:
        """Check the shapes and values that the backends do not check on each call."""
        super()._check_state()
        model, cols = self._isomap, self.n_features_in_
        ref.check_space(model.space, cols)
        ref.check_positive("scale", model.scale)
        precomputed = model.space.kind == "precomputed"
        if (len(model.embedding) if precomputed else model.points.shape[1]) != cols:
            raise ValueError(f"the training rows do not have n_features_in_={cols} columns")
        if precomputed:
            return
        # Both calls validate the rows. A census needs no copy of them, but refuses huge cells
        # beside ordinary ones, which a model from release 0.3 may hold.
        if model.scale >= 1:
            self._runner()(ref.census, model.points, model.space)
        else:
            self._runner()(ref.nearest_points, model.points, np.zeros((0, cols)), 1, model.space)

    @property
    def _n_features_out(self) -> int:
        return int(self.embedding_.shape[1])
