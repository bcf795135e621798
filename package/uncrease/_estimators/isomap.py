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
from uncrease._io.graphs import as_graph, neighbor_lists
from uncrease._io.samples import is_sparse
from uncrease._io.values import as_choice, as_flag, as_integer, as_matrix, as_optional_integer
from uncrease_ref import Floats


class Projectors:
    """Caches a model's projector for each backend. Copies and pickles start with an empty cache."""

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
    """Embed data in a few dimensions, preserving geodesic distances (Landmark-Isomap).

    The method (de Silva and Tenenbaum, 2003) builds a nearest-neighbour graph, computes shortest
    paths from a subset of the rows, called landmarks, and applies classical multidimensional
    scaling to them. It is deterministic.

    Parameters
    ----------
    n_components : int, default=2
        The number of dimensions of the embedding, d.
    n_neighbors : int, optional
        The number of neighbours of each row. The default is ``max(2d + 1, ceil(log2 n), 2)``, but
        at most n - 1, where n is the number of distinct rows.
    n_landmarks : int, optional
        The number of landmarks, L. The default is ceil(4√n), limited to at most 512, at least
        2(d+1) and at most n. Above 262,144 rows it decreases towards 128, so that the geodesics fit
        in 1 GiB. With L = n and ``repair=False``, the method is standard Isomap.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan", "precomputed" or a manifold. With "precomputed", `fit`
        takes an (n, n) distance matrix, and `transform` takes the distances from the new rows to
        the training rows. Either may be a sparse neighbour graph whose stored entries are
        distances, such as the output of ``KNeighborsTransformer``. With the other named metrics, a
        sparse X is read as ordinary rows.
    scale : "std", array-like of shape (p,) or dict, optional
        A divisor for each column, applied inside the distance. "std" uses the standard deviations,
        which suits columns in different units. `inverse_transform` returns the units of the data.
    missing : {"error", "ignore"}, default="error"
        How to treat missing values (NaN). "error" raises. With "ignore", a distance uses only the
        columns observed in both rows, and their sum is scaled by p over the number of those
        columns.
    neighbors : {"auto", "exact", "approximate"}, default="auto"
        How nearest neighbours are found. "auto" uses approximate search, with a measured recall of
        0.97, for data with at least 32,768 rows and 32 to 4,096 columns. Exact search is used
        wherever it is just as fast.
    path_method : {"auto", "dijkstra"}, default="auto"
        How shortest paths are found. "dijkstra" runs Dijkstra's algorithm from each landmark.
        "auto" solves 32 nearby landmarks at once where that is faster. The results are
        bit-identical.
    repair : bool, default=True
        Whether to make the neighbour graph robust. Duplicate rows count once, and outliers are
        never landmarks. Where ``distortion_`` supports it, shortcut edges between the layers of a
        fold are removed, and a loop that sampling left open is closed. False gives the textbook
        algorithm, and so does True on data that needs no repair. For a precomputed graph, only
        shortcut edges and outliers are handled, since the other steps need more distances.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.
    verbose : bool, default=False
        Show a progress bar while fitting.

    Attributes
    ----------
    embedding_ : ndarray of shape (n, d)
        The coordinates of the training rows.
    landmarks_ : ndarray of shape (L,)
        The row indices of the landmarks, in the order in which they were chosen.
    eigenvalues_ : ndarray of shape (d,)
        The eigenvalues in descending order. They are zero for dimensions that the data lacks.
    residual_variance_ : ndarray of shape (d,)
        1 - r², where r is the correlation between geodesic and embedded landmark distances, using
        the first 1 to d dimensions. The elbow of this curve estimates the intrinsic dimension.
    n_neighbors_ : int
        The number of neighbours that was used.
    n_bridges_ : int
        The number of edges added to join the connected components of the neighbour graph.
    n_cut_ : int
        The number of edges that the repair removed.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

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

    def _runner(self, training: bool = False) -> Runner:
        verbose = super()._runner(training=training).verbose
        return Runner(self.backend, self.n_threads, verbose, self.path_method)

    def _some_row(self) -> Any:
        points = self._model_.points
        return points[:1] if len(points) else np.ones((1, self.n_features_in_))

    def fit(self, X: ArrayLike, y: Any = None) -> "LandmarkIsomap":
        """Embed the rows of X.

        A warning is issued if the neighbour graph was disconnected, or if the data has fewer than
        `n_components` dimensions.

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
                self._set_fitted(run(ref.isomap_fit_graph, graph, options))
            else:
                samples = self._rows(X, reset=True)
                require_isomap_memory(samples.shape[0], options)
                self._fit_scale(samples, X)
                self._set_fitted(
                    run(ref.isomap_fit, samples, options._replace(space=self._space()))
                )
            self._warn_about_shape()
        return self

    def fit_transform(self, X: ArrayLike, y: Any = None, **fit_params: Any) -> Floats:
        """Fit the model, and return the embedding of X.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples, or an array of points of a manifold. With "precomputed", their (n, n)
            distance matrix or their neighbour graph.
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
        """Embed new rows, using the geodesics through their nearest training rows.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (m, p)
            The new rows. With "precomputed", their (m, n) distances to the training rows.

        Returns
        -------
        ndarray of shape (m, d)
            The coordinates. A training row gets exactly its coordinates in ``embedding_``.
        """
        check_is_fitted(self)
        run = self._runner()
        projector = self._projectors.on(run)
        if self._is_graph(X):
            if is_sparse(X):
                validate_data(self, X, reset=False, skip_check_array=True)
            lists = neighbor_lists("X", X) if is_sparse(X) else as_graph("X", X)
            self._require_memory_for(lists.size, self._n_features_out)
            return run.execute(projector.transform_graph, lists)
        samples = self._rows(X, reset=False)
        self._require_memory_for(samples.shape[0], self._n_features_out)
        return run.execute(projector.transform, samples)

    def inverse_transform(self, Y: ArrayLike) -> Floats:
        """Map coordinates in the embedding back to the space of the data.

        Each result is interpolated from the training rows that are nearest in the embedding. The
        coordinates of a training row map back to that row, unless other rows share them.

        Parameters
        ----------
        Y : array-like of shape (m, d)
            The coordinates.

        Returns
        -------
        ndarray of shape (m, p)
            The reconstructed rows. With a manifold, the shape is ``(m, *point_shape)``.
        """
        check_is_fitted(self)
        run, coordinates, space = self._runner(), as_matrix("Y", Y), self._model_.space
        self._require_memory_for(len(coordinates), self.n_features_in_)
        rows = run.execute(self._projectors.on(run).inverse_transform, coordinates)
        return as_points(rows, space)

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
        return self._model_.distortion

    @property
    def neighbor_recall_(self) -> float:
        """The fraction of true neighbours found, measured on 256 rows. It is 1 for exact search."""
        return self._model_.neighbor_recall or 1.0

    @property
    def graph_(self) -> csr_matrix:
        """The neighbour graph that was used, as an (n, n) CSR matrix of edge lengths.

        A duplicate row is linked to its original by an explicitly stored zero. The matrix is
        rebuilt on each access.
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

    def _set_fitted(self, model: ref.IsomapModel) -> None:
        self._model_ = model
        self._projectors = Projectors(model)
        self.embedding_ = model.embedding.copy()  # a copy, since users may edit it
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
                f" {self.n_bridges_ + 1} pieces (connected components), which were joined at their"
                " closest rows. Distances between components are approximate; a larger"
                " n_neighbors may connect them.",
                stacklevel=3,
            )
        found = len(self._model_.extension.divisors)
        if found < self.n_components:
            warnings.warn(
                f"The data has only {found} of the n_components={self.n_components} dimensions"
                " requested; the remaining columns of the embedding are zero.",
                stacklevel=3,
            )

    def _saved_state(self) -> dict[str, Any]:
        # The geodesics are most of the model's size, so they are recomputed on loading instead.
        slim = self._model_._replace(geodesics=np.zeros((0, 0)))
        return super()._saved_state() | {"_model_": slim}

    def _check_state(self) -> None:
        """Check the shapes and values that the backends do not check on each call."""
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
        self._set_fitted(self._model_._replace(geodesics=geodesics))
        if self._model_.space.kind != "precomputed":  # census validates the training rows
            self._runner()(ref.census, self._model_.training_rows, self._model_.space)

    @property
    def _n_features_out(self) -> int:
        return int(self.embedding_.shape[1])

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        inputs = tags.input_tags
        inputs.pairwise = inputs.positive_only = self.metric == "precomputed"
        return tags
