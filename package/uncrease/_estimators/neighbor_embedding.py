"""The NeighborEmbedding estimator."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import Runner, require_memory
from uncrease._choices import Backend, IsomapInit, Missing, NeighborSearch
from uncrease._estimators.embedding import GraphEmbedding, Projectors
from uncrease._estimators.epochs import Callback, stopping
from uncrease._estimators.measured import Scale
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import GraphMetric
from uncrease._io.values import (
    as_choice,
    as_integer,
    as_matrix,
    as_optional_integer,
    as_real,
    as_seed,
)


class NeighborEmbedding(GraphEmbedding):
    """Draw the data so that neighbours stay together and clusters stand apart.

    It does the job of UMAP or t-SNE. A Landmark-Isomap gives the global layout, and then rows
    attract their neighbours and repel all others. Long distances in the result are not geodesic.

    Parameters
    ----------
    n_components : int, default=2
        The number of dimensions of the embedding, d.
    n_neighbors : int, default=15
        The number of neighbours that attract each row. At most n - 1 are used.
    repulsion : float, default=1.0
        The strength of the repulsion, relative to the default. More keeps more neighbours, as t-SNE
        does, and less gives tighter clusters.
    init : "isomap" or array-like of shape (n, d), default="isomap"
        The starting coordinates. Their scale does not matter.
    max_iter : int, optional
        The number of iterations. The default is 500.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan", "precomputed" or a manifold. With "precomputed", `fit`
        takes an (n, n) distance matrix, and `transform` takes the distances from the new rows to
        the training rows. Either may be a sparse neighbour graph whose stored entries are
        distances, such as the output of ``KNeighborsTransformer``. With the other named metrics, a
        sparse X is read as ordinary rows.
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
    random_seed : int, default=42
        Chooses which rows repel each other in each iteration.
    callback : callable, optional
        Called as ``callback(iteration, step)`` after each iteration, with the rows' mean squared
        step. Returning True stops the fit.
    verbose : bool, default=False
        Whether to show a progress bar while fitting.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Attributes
    ----------
    embedding_ : ndarray of shape (n, d)
        The coordinates of the training rows. Duplicate rows share theirs.
    n_iter_ : int
        The number of iterations that were run.
    scale_ : ndarray of shape (p,)
        The divisor of each column.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> NeighborEmbedding().fit_transform(load_digits().data).shape
    (1797, 2)
    """

    repulsion: float
    init: IsomapInit | ArrayLike
    max_iter: int | None
    random_seed: int
    callback: Callback | None
    _model_: ref.NeighborModel

    def __init__(
        self,
        n_components: int = 2,
        n_neighbors: int = 15,
        *,
        repulsion: float = 1.0,
        init: IsomapInit | ArrayLike = "isomap",
        max_iter: int | None = None,
        metric: GraphMetric = "euclidean",
        scale: Scale = None,
        missing: Missing = "error",
        neighbors: NeighborSearch = "auto",
        random_seed: int = 42,
        callback: Callback | None = None,
        verbose: bool = False,
        backend: Backend = "auto",
        n_threads: int | None = None,
    ) -> None:
        self._store(locals())

    @property
    def _isomap(self) -> ref.IsomapModel:
        return self._model_.start

    def _with_isomap(self, isomap: ref.IsomapModel) -> ref.NeighborModel:
        return self._model_._replace(start=isomap)

    def _embed(self, data: ref.Cells | ref.NeighborGraph, rows: int, run: Runner) -> None:
        if isinstance(self.init, str):
            as_choice("init", self.init, IsomapInit)
        options = ref.NeighborOptions(
            n_components=as_integer("n_components", self.n_components),
            n_neighbors=as_integer("n_neighbors", self.n_neighbors),
            repulsion=as_real("repulsion", self.repulsion),
            init=np.zeros((0, 0)) if isinstance(self.init, str) else as_matrix("init", self.init),
            max_iter=as_optional_integer("max_iter", self.max_iter),
            neighbors=as_choice("neighbors", self.neighbors, NeighborSearch),
            random_seed=as_seed("random_seed", self.random_seed),
            callback=stopping(self.callback),
        )
        if not isinstance(self.init, str):
            ref.check_not_empty("init", options.init)
        per_row = 10 * (min(options.n_neighbors, rows) + options.n_components)
        require_memory(rows * per_row, f"a neighbour embedding of {rows:,} rows")
        self._set_fitted(run(ref.neighbor_fit, data, options._replace(space=self._space())))

    def _set_fitted(self, model: ref.NeighborModel) -> None:
        self._model_ = model
        self._projectors = Projectors(ref.NeighborProjector, model)
        self.embedding_ = model.embedding.copy()  # a copy, since users may edit it
        self.n_iter_ = model.n_iter

    def _check_state(self) -> None:
        super()._check_state()
        check_shape("embedding_", self._model_.embedding, *self._isomap.embedding.shape)
        ref.check_finite("embedding_", self._model_.embedding)
        self._runner().twin(ref.NeighborProjector)(self._model_)

    def _restore_state(self, state: dict[str, Any]) -> None:
        super()._restore_state(state)
        self._set_fitted(self._model_)
