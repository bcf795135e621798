"""The Landmark-Isomap estimator."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

import uncrease_ref as ref
from uncrease._backend import Runner, require_memory
from uncrease._choices import Backend, Missing, NeighborSearch, PathMethod
from uncrease._dask.lazy import lazy
from uncrease._estimators.measured import Measured, Scale
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import GraphMetric, as_points
from uncrease._functions.stages import require_isomap_memory
from uncrease._io.graphs import as_graph, lists_of
from uncrease._io.samples import is_sparse
from uncrease._io.values import as_choice, as_flag, as_integer, as_matrix, as_optional_integer
from uncrease_ref import Floats


class Projectors:
    """A model's projector on each backend, built on first use. A copy or a pickle starts empty."""

    def __init__(self, model: ref.IsomapModel) -> None:
        self.model = model
        self.built: dict[str, ref.IsomapProjector] = {}

    def on(self, run: Runner) -> ref.IsomapProjector:
        if run.module.__name__ not in self.built:
            self.built[run.module.__name__] = run.twin(ref.IsomapProjector)(self.model)
        return self.built[run.module.__name__]

    def __reduce__(self) -> tuple[Any, ...]:
        return Projectors, (self.model,)


class LandmarkIsomap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Measured):
    """Unroll folded data into flat coordinates that keep the distances along it.

    Landmark-Isomap (de Silva and Tenenbaum, 2003), with no random numbers.

    Parameters
    ----------
    n_components : int, default=2
        The number of coordinates, d.
    n_neighbors : int, optional
        Neighbours per row. Default: max(2d + 1, ceil(log2 n), 2), at most n - 1, where n counts
        copies of a row once.
    n_landmarks : int, optional
        The rows that distances are measured from, L. Default: ceil(4√n), at most 512, at least 2(d
        + 1), at most n. Past 262,144 rows it falls towards 128, to fit in 1 GiB. With n and
        ``repair=False``, this is full Isomap.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan" or "precomputed". With the last, `fit` takes the (n, n)
        distances, and `transform` those from the new rows to the training rows. Either may be a
        sparse neighbour graph, as from ``KNeighborsTransformer``, whose stored entries are the
        distances. With a flat metric, a sparse X holds the rows themselves.
    scale : "std", array-like of shape (p,) or dict, optional
        A divisor per column inside the distance. Pass "std" for columns in different units.
        `inverse_transform` keeps the data's units.
    missing : {"error", "ignore"}, default="error"
        With "ignore", a distance sums over the cells that both rows have, times p over their count.
    neighbors : {"auto", "exact", "approximate"}, default="auto"
        The search for a row's neighbours. "auto" approximates, with a measured recall of 0.97, from
        32,768 rows of 32 to 4,096 columns. The exact search runs wherever it is as fast.
    path_method : {"auto", "dijkstra"}, default="auto"
        How shortest paths are found. "dijkstra" runs Dijkstra's algorithm from each landmark.
        "auto" solves 32 nearby landmarks at once where that is faster. Both give the same bits.
    repair : bool, default=True
        Count copies once and take no far row as a landmark. Where ``distortion_`` supports it, also
        cut the shortcut edges between the layers of a fold, and close a ring that chance left open.
        Data that needs none of this gives the same bits as with False, which is the textbook's
        method. A supplied graph is cut and has its far rows set aside, but holds too little for the
        rest.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.
    verbose : bool, default=False
        Show a progress bar while fitting.

    Attributes
    ----------
    embedding_ : ndarray of shape (n, d)
        The coordinates of the training rows.
    landmarks_ : ndarray of shape (L,)
        Rows of the training data, in the order of their choice.
    eigenvalues_ : ndarray of shape (d,)
        Descending, and zero for an axis that the data lacks.
    residual_variance_ : ndarray of shape (d,)
        1 - r² of geodesic against embedded landmark distances, for 1 to d axes. Its elbow is the
        data's own dimension.
    n_neighbors_ : int
        The number of neighbours that was used.
    n_bridges_ : int
        Edges that were added to connect the neighbour graph.
    n_cut_ : int
        Edges that the repair removed.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> X, _ = make_swiss_roll(1000, random_state=0)
    >>> model = LandmarkIsomap(n_components=2).fit(X)
    >>> model.embedding_.shape, bool(model.residual_variance_[1] < 0.01)
    ((1000, 2), True)
    """

    n_components: int
    n_neighbors: int | None
    n_landmarks: int | None
    neighbors: NeighborSearch
    path_method: PathMethod
    repair: bool
    _model_: ref.IsomapModel

    def __init__(
        self,
        n_components: int = 2,
        *,
        n_neighbors: int | None = None,
        n_landmarks: int | None = None,
        metric: GraphMetric = "euclidean",
        scale: Scale = None,
        missing: Missing = "error",
        neighbors: NeighborSearch = "auto",
        path_method: PathMethod = "auto",
        repair: bool = True,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _runner(self, *, training: bool = False) -> Runner:
        verbose = super()._runner(training=training).verbose
        return Runner(self.backend, self.n_threads, verbose, self.path_method)

    def _some_row(self) -> Any:
        points = self._model_.points
        return points[:1] if len(points) else np.ones((1, self.n_features_in_))

    def fit(self, X: ArrayLike, y: Any = None) -> "LandmarkIsomap":
        """Embed the rows of X.

        It warns if it had to bridge the graph, or found fewer axes than were asked for.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, or a stack of a manifold's points. With "precomputed", their (n, n) distances
            or their neighbour graph.
        y : None
            Not used. It is there for pipelines.

        Returns
        -------
        self
            The fitted model.
        """
        with self._all_or_nothing():
            options, run = self._options(), self._runner(training=True)
            if self._is_graph(X):
                graph = as_graph("graph", X)
                self.n_features_in_ = graph.size
                vars(self).pop("feature_names_in_", None)
                self._fit_scale(np.zeros((0, graph.size)), X)
                ref.check_space(self._space(), graph.size)
                require_isomap_memory(graph.size, options)
                self._adopt(run(ref.isomap_fit_graph, graph, options))
            else:
                samples = self._rows(X, reset=True)
                require_isomap_memory(samples.shape[0], options)
                self._fit_scale(samples, X)
                self._adopt(run(ref.isomap_fit, samples, options._replace(space=self._space())))
            self._warn_about_shape()
        return self

    def fit_transform(self, X: ArrayLike, y: Any = None, **fit_params: Any) -> Floats:
        """Embed the rows of X, and give their coordinates.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, or a stack of a manifold's points. With "precomputed", their (n, n) distances
            or their neighbour graph.
        y : None
            Not used. It is there for pipelines.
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
        """Embed new rows, each through its nearest training rows.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (m, p)
            The new rows. With "precomputed", their (m, n) distances to the training rows.

        Returns
        -------
        ndarray of shape (m, d)
            A training row gets its coordinates back exactly.
        """
        check_is_fitted(self)
        run = self._runner()
        projector = self._projectors.on(run)
        if self._is_graph(X):
            if is_sparse(X):
                validate_data(self, X, reset=False, skip_check_array=True)
            lists = lists_of("X", X) if is_sparse(X) else as_graph("X", X)
            self._require_memory_for(lists.size, self._n_features_out)
            return run.execute(projector.transform_graph, lists)
        samples = self._rows(X, reset=False)
        self._require_memory_for(samples.shape[0], self._n_features_out)
        return run.execute(projector.transform, samples)

    def inverse_transform(self, Y: ArrayLike) -> Floats:
        """Give rows of the data's space at these coordinates.

        Each is interpolated from the nearest embedded training rows, so a training row's
        coordinates give that row back, unless other rows share them.

        Parameters
        ----------
        Y : array-like of shape (m, d)
            The coordinates.

        Returns
        -------
        ndarray of shape (m, p)
            For a manifold, m of its points, each in the manifold's shape.
        """
        check_is_fitted(self)
        run, coordinates, space = self._runner(), as_matrix("Y", Y), self._model_.space
        self._require_memory_for(len(coordinates), self.n_features_in_)
        rows = run.execute(self._projectors.on(run).inverse_transform, coordinates)
        return as_points(rows, space)

    @property
    def distortion_(self) -> float:
        """How much farther apart in the data neighbours in the embedding are than true neighbours.

        It is the mean log ratio of the two distances, for the 10 neighbours of 400 rows. 0 is the
        best, and 0.69 means twice as far. A supplied graph is measured along its edges.
        """
        if self._model_.distortion < 0:
            raise AttributeError("a model that was fitted before release 0.3.0 has no distortion_")
        return self._model_.distortion

    @property
    def neighbor_recall_(self) -> float:
        """The share of the true neighbours found, measured on 256 rows; 1 for an exact search."""
        return self._model_.neighbor_recall or 1.0

    @property
    def graph_(self) -> csr_matrix:
        """The length of each edge that was used, as an (n, n) CSR matrix.

        A copy hangs on its original by a stored zero. The matrix is built anew on each access.
        """
        check_is_fitted(self)
        graph = self._runner().twin(ref.isomap_graph)(self._model_)
        return csr_matrix((graph.weights, graph.indices, graph.indptr), shape=(graph.size,) * 2)

    def _options(self) -> ref.IsomapOptions:
        return ref.IsomapOptions(
            n_components=as_integer("n_components", self.n_components),
            n_neighbors=as_optional_integer("n_neighbors", self.n_neighbors),
            n_landmarks=as_optional_integer("n_landmarks", self.n_landmarks),
            repair=as_flag("repair", self.repair),
            neighbors=as_choice("neighbors", self.neighbors, NeighborSearch),
        )

    def _is_graph(self, X: Any) -> bool:
        if isinstance(X, ref.Graph) and self.metric != "precomputed":
            raise TypeError("X is a neighbour graph, which needs metric='precomputed'")
        return isinstance(X, ref.Graph) or (is_sparse(X) and self.metric == "precomputed")

    def _rows(self, X: ArrayLike, *, reset: bool) -> ref.Cells:
        samples = self._samples(X, reset=reset)
        return np.asarray(samples, np.float64) if self.metric == "precomputed" else samples

    def _require_memory_for(self, rows: int, width: int) -> None:
        require_memory(2 * rows * (self.n_neighbors_ + width), f"transform of {rows:,} rows")

    def _adopt(self, model: ref.IsomapModel) -> None:
        self._model_ = model
        self._projectors = Projectors(model)
        self.embedding_ = model.embedding.copy()  # which users may edit
        self.landmarks_ = model.landmarks
        self.eigenvalues_ = model.eigenvalues
        self.residual_variance_ = model.residual_variance
        self.n_neighbors_ = model.n_neighbors
        self.n_bridges_ = model.graph.n_bridges
        self.n_cut_ = model.n_cut

    def _warn_about_shape(self) -> None:
        if self.n_bridges_:
            warnings.warn(
                f"With n_neighbors={self.n_neighbors_} the neighbour graph fell into"
                f" {self.n_bridges_ + 1} pieces, which were bridged at their closest rows."
                " Distances between the pieces are rough; more neighbours may join them.",
                stacklevel=3,
            )
        found = len(self._model_.extension.divisors)
        if found < self.n_components:
            warnings.warn(
                f"The data has only {found} of the n_components={self.n_components} axes asked"
                " for; the other columns are zero.",
                stacklevel=3,
            )

    def _saved_state(self) -> dict[str, Any]:
        # The geodesics are most of the model's size, and follow from its graph.
        slim = self._model_._replace(geodesics=np.zeros((0, 0)))
        return super()._saved_state() | {"_model_": slim}

    def _check_state(self) -> None:
        """The backends check the rest of the model, whenever they are given it."""
        super()._check_state()
        model, cols = self._model_, self.n_features_in_
        (rows, d), sources = model.embedding.shape, len(model.extension.sources)
        check_shape("landmarks_", model.landmarks, sources, below=rows)
        check_shape("eigenvalues_", model.eigenvalues, d)
        check_shape("residual_variance_", model.residual_variance, d)
        ref.check_space(model.space, cols)
        if (rows if model.space.kind == "precomputed" else model.training_rows.shape[1]) != cols:
            raise ValueError(f"the training rows do not have n_features_in_={cols} columns")
        for name in ("row_means", "axes", "divisors"):
            ref.check_finite(name, np.atleast_2d(getattr(model.extension, name)))
        ref.check_finite("embedding_", model.embedding)
        ref.check_positive("scale", model.scale)

    def _restore_state(self, state: dict[str, Any]) -> None:
        super()._restore_state(state)
        geodesics = self._runner()(
            ref.isomap_geodesics, self._model_, ref.IsomapOptions().memory_budget
        )
        self._adopt(self._model_._replace(geodesics=geodesics))
        if self._model_.space.kind != "precomputed":  # which checks the training rows
            self._runner()(ref.census, self._model_.training_rows, self._model_.space)

    @property
    def _n_features_out(self) -> int:
        return int(self.embedding_.shape[1])

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        inputs = tags.input_tags
        inputs.pairwise = inputs.positive_only = self.metric == "precomputed"
        return tags
