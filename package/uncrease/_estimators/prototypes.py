"""The methods that the Neural Gas models and the self-organising maps share."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Linkage, RandomInit
from uncrease._dask.lazy import is_dask, lazy, refuse_dataframe_output
from uncrease._estimators.epochs import NO_LABELS, TrainedByEpochs
from uncrease._estimators.labels import is_continuous, mean_labels
from uncrease._estimators.measured import Measured
from uncrease._estimators.searching import require_memory_for_clusters
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import as_space, flatten_points
from uncrease._io.extras import with_extra
from uncrease._io.samples import in_container_of, with_weights
from uncrease._io.values import (
    as_choice,
    as_classes,
    as_floats,
    as_optional_integer,
)
from uncrease_ref import Floats, Indices, Samples, check_not_empty

if TYPE_CHECKING:
    from typing_extensions import Self


class PrototypeModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Measured, TrainedByEpochs):
    labels_: Indices
    _optional_state = ("labels_",)  # lazy after a fit on Dask, so it may be lost with the data

    # Hidden from the type checker, which would otherwise accept any attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name == "labels_" and "prototypes_" in vars(self):
                raise AttributeError(
                    f"this {type(self).__name__} has no labels_: after a fit on a Dask array they"
                    " are left out of copies and pickles, and out of a file that was saved when the"
                    " data was no longer available. Call predict(X) for the label of each row"
                )
            return self.__getattribute__(name)  # which raises Python's own error

    def _train(self, samples: Samples, resume: bool) -> None:
        raise NotImplementedError

    def _check_state(self) -> None:
        super()._check_state()
        prototypes = self._flat_prototypes()
        if hasattr(self, "labels_"):
            check_shape("labels_", self.labels_, None, below=len(prototypes))
        self._runner()(ref.nearest_prototypes, prototypes, prototypes[:1], 1, self._space())

    def _saved_state(self) -> dict[str, Any]:
        """Compute lazy labels if their data is still available, and otherwise save no labels."""
        labels = NO_LABELS
        with suppress(Exception):  # the type depends on the scheduler and the storage
            labels = np.asarray(self.labels_)
        return super()._saved_state() | {"labels_": labels}

    def _restore_state(self, state: dict[str, Any]) -> None:
        super()._restore_state(state)
        if not len(self.labels_):
            del self.labels_

    def __getstate__(self) -> dict[str, Any]:
        """Leave lazy labels out of pickles and copies, since their task graph holds the rows."""
        state = dict(super().__getstate__())  # type: ignore[no-untyped-call]
        if is_dask(state.get("labels_")):
            del state["labels_"]
        return state

    def _compute_lazy_parameters(self) -> None:
        """Compute lazy parameters, such as ``scale=X.std(0)``, whose task graphs hold the data."""
        for name in ("init", "scale"):
            if is_dask(value := getattr(self, name)):
                setattr(self, name, value.compute())

    def _remote_training(self) -> Callable[[ref.RemoteRows], None] | None:
        """Return a function that trains on distributed rows, or None if training is online."""
        return None

    def _shards(self, X: Any, sample_weight: Any, space: ref.Space) -> Any:
        self._runner()  # report a bad backend here rather than on a worker
        shards = with_extra("uncrease._dask.shards", "dask")
        return shards.Shards(X, sample_weight, space, self.backend, self.n_threads)

    def _fit_on_dask(self, X: Any, sample_weight: Any) -> None:
        if (train := self._remote_training()) is None:
            raise TypeError(
                "online training takes one row at a time, so it can't run on a Dask array. Use a"
                " SOM or NeuralGas with algorithm='batch', or call partial_fit on computed chunks"
            )
        shards = self._shards(X, sample_weight, self._plain_space())
        self.n_features_in_ = shards.cols
        vars(self).pop("feature_names_in_", None)
        self._fit_scale(shards, X, with_extra("uncrease._dask.columns", "dask").column_scales)
        with shards.remote(self._space()) as rows:
            train(rows)
        self.labels_ = self.predict(shards.array)

    def _plain_space(self) -> ref.Space:
        return as_space(self.metric, precomputed=False)

    def _fit(self, X: ArrayLike, sample_weight: ArrayLike | None, resume: bool) -> "Self":
        with self._all_or_nothing():
            self._compute_lazy_parameters()
            vars(self).pop("_weights_", None)
            if is_dask(X) and not resume:
                self._fit_on_dask(X, sample_weight)
                return self
            samples = with_weights(self._samples(X, reset=not resume), sample_weight)
            if not resume:
                self._fit_scale(samples, X)
            self._train(samples, resume)
            if isinstance(samples, ref.Weighted):
                self._weights_ = samples.weights
        return self

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> "Self":
        """Learn the prototypes from the rows of X.

        Parameters
        ----------
        X : array-like, sparse matrix or Dask array of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too. A
            Dask array requires batch training.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. In batch training, a row counts as if it were repeated that many
            times. In online training, it is visited in proportion to its weight.

        Returns
        -------
        self
            The fitted model.
        """
        return self._fit(X, sample_weight, resume=False)

    def partial_fit(
        self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> "Self":
        """Update the model with one chunk of data.

        The first call runs a full `fit`, and also fixes ``scale_``. Each later call makes one pass
        over its chunk.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. In batch training, a row counts as if it were repeated that many
            times. In online training, it is visited in proportion to its weight.

        Returns
        -------
        self
            The fitted model.
        """
        resume = hasattr(self, "prototypes_")
        self._fit(X, sample_weight, resume)
        if not resume and len(self.labels_) < len(self.prototypes_):
            warnings.warn(
                f"The first chunk has {len(self.labels_)} rows for {len(self.prototypes_)}"
                " prototypes. It initialises the model, so make it large and representative.",
                stacklevel=2,
            )
        return self

    def fit_predict(
        self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> Indices:
        """Fit the model, and return the index of the prototype assigned to each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. In batch training, a row counts as if it were repeated that many
            times. In online training, it is visited in proportion to its weight.

        Returns
        -------
        ndarray of shape (n,)
            The same as ``labels_``.
        """
        return self.fit(X, y, sample_weight).labels_

    def fit_transform(self, X: ArrayLike, y: Any = None, **fit_params: Any) -> Floats:
        """Fit the model, and return the distance from each row to each prototype.

        Parameters
        ----------
        X : array-like, sparse matrix or Dask array of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.
        **fit_params : dict
            Passed on to `fit`.

        Returns
        -------
        ndarray of shape (n, K)
            The same as ``transform(X)``.
        """
        if is_dask(X):  # check before the fit, which may take a long time
            refuse_dataframe_output(self)
        distances: Floats = self.fit(X, y, **fit_params).transform(X)
        return distances

    def _nearest(self, X: ArrayLike) -> ref.Nearest:
        samples, run = self._samples(X, reset=False), self._runner()
        return run(ref.nearest_prototypes, self._flat_prototypes(), samples, 1, self._space())

    @lazy
    def predict(self, X: ArrayLike) -> Indices:
        """Return the index of each row's nearest prototype (its best-matching unit).

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.

        Returns
        -------
        ndarray of shape (n,)
            Indices into ``prototypes_``. Ties go to the lowest index.
        """
        return self._nearest(X).indices[:, 0]

    @lazy
    def transform(self, X: ArrayLike) -> Floats:
        """Return the distance (not squared) from each row to each prototype.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.

        Returns
        -------
        ndarray of shape (n, K)
            Distances in the model's metric and scale.
        """
        samples, prototypes = self._samples(X, reset=False), self._flat_prototypes()
        job = f"transform of {samples.shape[0]:,} rows against {len(prototypes):,} prototypes"
        require_memory(samples.shape[0] * len(prototypes), job)
        return self._runner()(ref.prototype_distances, prototypes, samples, self._space())

    @lazy
    def score_samples(self, X: ArrayLike) -> Floats:
        """Return the negative distance from each row to its nearest prototype.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.

        Returns
        -------
        ndarray of shape (n,)
            The scores, which are at most 0. Outliers have the lowest scores.
        """
        return -self._nearest(X).distances[:, 0]

    def quantization_error(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the mean distance from a row to its nearest prototype.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. By default, all rows have the same weight.

        Returns
        -------
        float
            The quantization error, in the model's metric and scale.
        """
        if is_dask(X):
            distances = -self.score_samples(X)[:, None]
            scale = ref.safe_scale(float(np.abs(self._flat_prototypes() / self.scale_).max()))
            shards = self._shards(distances * scale, sample_weight, ref.Space())
            return (
                float(with_extra("uncrease._dask.columns", "dask").column_means(shards)[0]) / scale
            )
        samples, run = with_weights(self._samples(X, reset=False), sample_weight), self._runner()
        return run(ref.quantization_error, self._flat_prototypes(), samples, self._space())

    def score(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """Return the negative quantization error, so that higher is better.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        y : None
            Ignored. Present for compatibility with scikit-learn pipelines.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. By default, all rows have the same weight.

        Returns
        -------
        float
            The score, which is at most 0.
        """
        return -self.quantization_error(X, sample_weight)

    def impute(self, X: ArrayLike) -> Any:
        """Return a copy of X with missing values filled in from each row's nearest prototype.

        With the cosine metric, the prototype is first rescaled to the length of the row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. They may have missing values, regardless of the ``missing`` parameter.

        Returns
        -------
        ndarray, DataFrame or sparse matrix of shape (n, p)
            The completed data as float64, in the same type of container as X.
        """
        samples, run = self._samples(X, reset=False), self._runner()
        cells = run(ref.imputed_cells, self._flat_prototypes(), samples, self._space())
        values = np.array(samples.values if isinstance(samples, ref.Sparse) else samples, float)
        values[np.isnan(values)] = cells
        return in_container_of(X, samples, values)

    def _cluster_tree(
        self, X: ArrayLike, linkage: Linkage, sample_weight: ArrayLike | None
    ) -> ref.ClusterTree:
        rows, run = self._samples(X, reset=False), self._runner()
        require_memory_for_clusters(rows.shape[0])
        was_weighted = sample_weight is None and hasattr(self, "_weights_")
        if was_weighted and np.array_equal(self.predict(X), self.labels_):
            sample_weight = self._weights_
        samples, prototypes = with_weights(rows, sample_weight), self._flat_prototypes()
        if as_choice("linkage", linkage, Linkage) != "graph":
            require_memory(
                len(prototypes) ** 2, f"{linkage} linkage of {len(prototypes):,} prototypes"
            )
        return run(ref.cluster_tree, prototypes, samples, linkage, self._space())

    def cluster_tree(
        self, X: ArrayLike, linkage: Linkage = "graph", sample_weight: ArrayLike | None = None
    ) -> Floats:
        """Cluster the prototypes hierarchically.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        linkage : {"graph", "ward", "average"}, default="graph"
            What it costs to join two clusters. "graph" joins those with the most edges between them
            in the rows' neighbour graph, and so follows any shape. The others prefer compact ones.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. By default, the rows of the last fit have the weights that they
            had there, and other rows all have the same.

        Returns
        -------
        ndarray of shape (K - 1, 4)
            A linkage matrix, as the functions of ``scipy.cluster.hierarchy`` take it. Prototypes
            without rows come first, and join the nearest one that has rows at height 0.
        """
        return self._cluster_tree(X, linkage, sample_weight).merges

    def cluster_prototypes(
        self,
        X: ArrayLike,
        n_clusters: int | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        linkage: Linkage = "graph",
    ) -> Indices:
        """Group the prototypes into clusters, by cutting their `cluster_tree`.

        Index the result with ``predict(X)`` to get the cluster of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        n_clusters : int, optional
            The number of clusters. By default it is chosen from the data, and may be 1.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. By default, the rows of the last fit have the weights that they
            had there, and other rows all have the same.
        linkage : {"graph", "ward", "average"}, default="graph"
            What it costs to join two clusters. "graph" joins those with the most edges between them
            in the rows' neighbour graph, and so follows any shape. The others prefer compact ones.

        Returns
        -------
        ndarray of shape (K,)
            The cluster of each prototype. Clusters are numbered from 0, which has the most rows.
        """
        wanted = as_optional_integer("n_clusters", n_clusters)
        tree = self._cluster_tree(X, linkage, sample_weight)
        return self._runner().twin(ref.cut_tree)(tree, wanted)

    def label_prototypes(self, X: ArrayLike, y: ArrayLike) -> NDArray[Any]:
        """Label each prototype with the most common label among the rows assigned to it.

        Ties go to the label that sorts first. A prototype without rows takes the label of the
        nearest prototype that has some. Index the result with ``predict(X)`` to classify new rows.

        Measurements are averaged instead. These are numbers with fractions, or more than 24 whole
        numbers that do not simply count up from 0 or 1.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        y : array-like of shape (n,)
            The label of each row. Rows whose label is missing are left out.

        Returns
        -------
        ndarray of shape (K,)
            The label of each prototype.
        """
        winners, run = np.asarray(self.predict(X)), self._runner()
        classes, codes = as_classes("y", y, len(winners))
        known = winners[codes >= 0], codes[codes >= 0]
        prototypes, space = self._flat_prototypes(), self._space()
        if is_continuous(classes):
            return mean_labels(prototypes, known[0], classes[known[1]].astype(float), space, run)
        indices: Indices = run(ref.label_prototypes, prototypes, *known, space)
        return classes[indices]

    def _given_prototypes(self, init: ArrayLike) -> Floats:
        """Validate an array of initial prototypes, and flatten each to a row."""
        prototypes = as_floats("init", flatten_points("init", init, self._plain_space()))
        if prototypes.ndim != 2:
            raise ValueError(f"init has shape {prototypes.shape}, but needs one row per prototype")
        check_not_empty("init", prototypes)
        return prototypes

    def _random_or_given(self, init: RandomInit | ArrayLike) -> Floats:
        if not isinstance(init, str):
            return self._given_prototypes(init)
        as_choice("init", init, RandomInit)
        return np.zeros((0, 0))

    @property
    def _n_features_out(self) -> int:
        return len(self.prototypes_)
