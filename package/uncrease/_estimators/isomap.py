"""The Landmark-Isomap estimator."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._choices import Backend, Missing, NeighborSearch, PathMethod
from uncrease._estimators.embedding import GraphEmbedding, Projectors
from uncrease._estimators.measured import Scale
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import GraphMetric, as_points
from uncrease._functions.stages import require_isomap_memory
from uncrease._io.values import as_choice, as_flag, as_integer, as_matrix, as_optional_integer
from uncrease_ref import Floats


class LandmarkIsomap(GraphEmbedding):
    """Embed data in a few dimensions, preserving geodesic distances (Landmark-Isomap).

    The method (de Silva and Tenenbaum, 2003) builds a nearest-neighbour graph, computes shortest
    paths from a subset of the rows, called landmarks, and applies classical multidimensional
    scaling to them. It is deterministic.

    A fit warns if the neighbour graph was disconnected, or if the data has fewer than
    `n_components` dimensions.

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
        How nearest neighbours are found. "auto" searches approximately if there are many rows of 9
        to 4,096 columns, where an exact search would take quadratic time. The search measures its
        own recall.
    path_method : {"auto", "dijkstra"}, default="auto"
        How shortest paths are found. "dijkstra" runs Dijkstra's algorithm from each landmark.
        "auto" solves 32 nearby landmarks at once where that is faster. The results are
        bit-identical.
    repair : bool, default=True
        Whether to make the neighbour graph robust. Duplicate rows count once. Outliers, hubs and
        rows with few observed values are left out, and placed afterwards. A ring of separate
        clusters is kept closed. Where ``distortion_`` supports it, shortcut edges between the
        layers of a fold are removed, near duplicates are merged, missing values are imputed, and a
        loop that sampling left open is closed. False gives the textbook algorithm, and so does True
        on data that needs no repair. In a sparse precomputed graph, only shortcut edges are removed
        and outliers kept from being landmarks, since the other steps need more distances.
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
        The number of edges that it takes to join the connected components of the neighbour graph.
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

    n_landmarks: int | None
    path_method: PathMethod
    repair: bool
    _model_: ref.IsomapModel

    def __init__(
        self,
        n_components: int = 2,
        n_neighbors: int | None = None,
        *,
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
        return Runner(self.backend, self.n_threads, training and self.verbose, self.path_method)

    @property
    def _isomap(self) -> ref.IsomapModel:
        return self._model_

    def _with_isomap(self, isomap: ref.IsomapModel) -> ref.IsomapModel:
        return isomap

    def _embed(self, data: ref.Cells | ref.NeighborGraph, rows: int, run: Runner) -> None:
        options = self._options()
        require_isomap_memory(rows, options)
        self._set_fitted(run(ref.isomap_fit, data, options._replace(space=self._space())))
        self._warn_about_shape()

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

    def _options(self) -> ref.IsomapOptions:
        return ref.IsomapOptions(
            n_components=as_integer("n_components", self.n_components),
            n_neighbors=as_optional_integer("n_neighbors", self.n_neighbors),
            n_landmarks=as_optional_integer("n_landmarks", self.n_landmarks),
            repair=as_flag("repair", self.repair),
            neighbors=as_choice("neighbors", self.neighbors, NeighborSearch),
        )

    def _set_fitted(self, model: ref.IsomapModel) -> None:
        self._model_ = model
        self._projectors = Projectors(ref.IsomapProjector, model)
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
                stacklevel=4,
            )
        found = len(self._model_.extension.divisors)
        if found < self.n_components:
            warnings.warn(
                f"The data has only {found} of the n_components={self.n_components} dimensions"
                " requested; the remaining columns of the embedding are zero.",
                stacklevel=4,
            )

    def _check_state(self) -> None:
        super()._check_state()
        model = self._model_
        (rows, d), sources = model.embedding.shape, len(model.extension.sources)
        check_shape("landmarks_", model.landmarks, sources, below=rows)
        check_shape("eigenvalues_", model.eigenvalues, d)
        check_shape("residual_variance_", model.residual_variance, d)
        for name in ("row_means", "axes", "divisors"):
            ref.check_finite(name, np.atleast_2d(getattr(model.extension, name)))
        ref.check_finite("embedding_", model.embedding)

    def _restore_state(self, state: dict[str, Any]) -> None:
        super()._restore_state(state)
        geodesics = self._runner()(
            ref.isomap_geodesics, self._model_, ref.IsomapOptions().memory_budget
        )
        self._set_fitted(self._model_._replace(geodesics=geodesics))
