"""Supervised Neural Gas classifiers, which share one trainer and differ in their distance."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

import uncrease_ref as ref
from uncrease._backend import require_memory
from uncrease._choices import Backend
from uncrease._dask.lazy import lazy
from uncrease._estimators.epochs import Callback, TrainedByEpochs
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import manifold_space
from uncrease._io.cells import is_missing, labels_as_objects
from uncrease._io.containers import unwrapped
from uncrease._io.values import (
    as_floats,
    as_indices,
    as_integer,
    as_optional_integer,
    as_optional_real,
    as_real,
)
from uncrease.manifolds import Manifold
from uncrease_ref import Floats, Indices, count_omegas

if TYPE_CHECKING:
    from typing_extensions import Self

DEFAULTS = ref.ClassifierOptions(ref.Space())


def refuse_missing_labels(y: ArrayLike) -> None:
    """Raise if a label is missing, before NumPy turns a NaN among strings into "nan"."""
    for row, label in enumerate(labels_as_objects("y", y).ravel()):
        if is_missing(label):
            raise ValueError(f"y contains NaN or another missing value at row {row}")


class SupervisedGas(ClassifierMixin, TrainedByEpochs):
    _variant: ClassVar[str]

    manifold: Manifold | None
    n_prototypes_per_class: int | ArrayLike
    lr: float
    beta: float
    gamma_init: float | None
    gamma_final: float
    classes_: NDArray[Any]
    _omegas_: Floats
    _prototype_labels_: Indices
    _sharpness_: float

    @property
    def prototype_labels_(self) -> NDArray[Any]:
        """The class of each prototype, of shape (K,)."""
        return np.asarray(self.classes_[self._prototype_labels_])

    def fit(self, X: ArrayLike, y: ArrayLike) -> "Self":
        """Learn labelled prototypes from samples and their labels.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        y : array-like of shape (n,)
            The class of each row. Missing labels are not allowed.

        Returns
        -------
        self
            The fitted model.
        """
        with self._all_or_nothing():
            options = self._options()
            samples = self._samples(X, reset=True)
            if y is not None:  # column_or_1d raises scikit-learn's standard error for None
                refuse_missing_labels(y)
            targets = column_or_1d(unwrapped("y", y), warn=True)
            check_classification_targets(targets)
            self.classes_, labels = np.unique(targets, return_inverse=True)
            self._require_memory(options)
            run = self._runner(training=True)
            self._set_fitted(run(ref.classifier_fit, samples, labels.astype(np.int64), options))
        return self

    @lazy
    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict the class of each sample from its nearest prototype.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.

        Returns
        -------
        ndarray of shape (n,)
            The predicted labels, taken from ``classes_``.
        """
        best = self._scores(X).argmax(1)
        return np.asarray(self.classes_[best])

    @lazy
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Estimate the probability of each class.

        The probability is proportional to a negative power of the squared distance to the class's
        nearest prototype. The exponent is fitted by maximum likelihood on the training labels.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.

        Returns
        -------
        ndarray of shape (n, C)
            The probabilities, with columns in the order of ``classes_``.
        """
        samples = self._samples(X, reset=False)
        return self._runner()(ref.classifier_probabilities, self._classifier(), samples)

    @lazy
    def decision_function(self, X: ArrayLike) -> Floats:
        """Score each class by (e - d) / (e + d), between -1 and 1.

        Here d is the squared distance to the class's nearest prototype, and e to the nearest of any
        other class.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.

        Returns
        -------
        ndarray of shape (n, C) or (n,)
            The score of each class. With two classes, only the score of ``classes_[1]``.
        """
        scores = self._scores(X)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def _options(self) -> ref.ClassifierOptions:
        return ref.ClassifierOptions(
            space=self._space(),
            variant=self._variant,
            rank=self._rank(),
            lr=as_real("lr", self.lr),
            beta=as_real("beta", self.beta),
            gamma_init=as_optional_real("gamma_init", self.gamma_init),
            gamma_final=as_real("gamma_final", self.gamma_final),
            training=self._training(),
            **self._counts(),
        )

    def _check_state(self) -> None:
        super()._check_state()
        check_shape("classes_", self.classes_, None)
        refuse_missing_labels(self.classes_)
        self._runner()(ref.classifier_probabilities, self._classifier(), self._some_row())

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the mean accuracy on the given samples and labels.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The samples. With a manifold, an array of shape ``(n, *point_shape)`` is accepted too.
        y : array-like of shape (n,)
            The class of each row. Missing labels are not allowed.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. By default, all rows have the same weight.

        Returns
        -------
        float
            The fraction of correct predictions, from 0 to 1.
        """
        refuse_missing_labels(y)
        weights = None if sample_weight is None else as_floats("sample_weight", sample_weight)
        return float(accuracy_score(unwrapped("y", y), self.predict(X), sample_weight=weights))

    def _scores(self, X: ArrayLike) -> Floats:
        samples = self._samples(X, reset=False)
        return self._runner()(ref.classifier_scores, self._classifier(), samples)

    def _plain_space(self) -> ref.Space:
        return manifold_space(self.manifold)

    def _rank(self) -> int | None:
        return None

    def _classifier(self) -> ref.Classifier:
        return self._record(
            ref.Classifier, space=self._space(), variant=self._variant, n_classes=len(self.classes_)
        )

    def _counts(self) -> dict[str, Any]:
        name, counts = "n_prototypes_per_class", self.n_prototypes_per_class
        if np.ndim(counts) == 0:
            return {name: as_integer(name, counts)}
        return {"counts_by_class": as_indices(name, counts)}

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        curved = isinstance(self.manifold, Manifold) and self.manifold.space.is_manifold
        tags.input_tags.sparse = not curved
        return tags

    def _require_memory(self, options: ref.ClassifierOptions) -> None:
        count = len(self.classes_) * options.n_prototypes_per_class
        if options.counts_by_class is not None:
            count = sum(options.counts_by_class.tolist())
        size = ref.geometry_for(options.space, self.n_features_in_).tangent_size
        rank = min(options.rank or ref.default_rank(self._variant, size), size)
        omegas = (count + 5 * count_omegas(self._variant, count)) * rank
        require_memory(
            size * (100 * count + (0 if self._variant == "srng" else omegas)),
            f"{count:,} prototypes with {size:,} coordinates, and {rank:,} rows per Omega,",
        )


class RiemannianSRNG(SupervisedGas):
    """Classify rows, or points of a manifold, by their nearest labelled prototype.

    This variant uses the plain geodesic distance. It learns only the prototypes, so it suits small
    training sets.

    The model is trained by Supervised Neural Gas (Hammer, Strickert and Villmann, 2005). The loss
    of a sample is Σⱼ hⱼ · sigmoid(β (dⱼ - e) / (dⱼ + e)), summed over the prototypes j of its
    class. Here dⱼ is the squared distance to prototype j, e is the squared distance to the nearest
    prototype of another class, and the weights hⱼ are exp(-rank / γ), normalised. All classes have
    the same total weight.

    Parameters
    ----------
    manifold : Manifold, optional
        The manifold that the samples are points of. By default, the samples are Euclidean vectors
        of any length, and may be sparse.
    n_prototypes_per_class : int or array-like of int, default=1
        The number of prototypes in each class. A list gives one count per class, in the order of
        ``classes_``.
    max_iter : int, optional
        The number of epochs. Each visits the samples in shuffled mini-batches of at most 32. The
        default is from 3 to 30, according to the shape of the data.
    lr : float, default=0.03
        The initial learning rate: the step length as a fraction of the spread of the classes.
    beta : float, default=8
        The steepness β of the sigmoid. Higher values focus training on samples near a class
        boundary.
    gamma_init : float, optional
        The initial neighbourhood range γ, in ranks, which sets how many prototypes of its class a
        sample updates. The default is half the largest `n_prototypes_per_class`.
    gamma_final : float, default=0.01
        The final neighbourhood range γ.
    random_seed : int, default=42
        The seed for choosing the initial prototypes and for shuffling the rows in each epoch.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, with epochs counted from 0. Training
        stops early if it returns ``True``.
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
    classes_ : ndarray of shape (C,)
        The class labels, sorted.
    prototypes_ : ndarray of shape (K,) + point_shape
        The prototypes, grouped by class.
    loss_history_ : ndarray of shape (epochs,)
        The mean loss during each epoch. The last entry is computed on the final model.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

    Examples
    --------
    >>> from uncrease.manifolds import SPD
    >>> X = [np.eye(2) * size for size in (1, 2, 50, 100)]
    >>> model = RiemannianSRNG(SPD(2)).fit(X, ["quiet", "quiet", "loud", "loud"])
    >>> model.predict([np.eye(2) * 70]).tolist()
    ['loud']
    """

    _variant = "srng"

    def __init__(
        self,
        manifold: Manifold | None = None,
        n_prototypes_per_class: int | ArrayLike = 1,
        *,
        max_iter: int | None = None,
        lr: float = DEFAULTS.lr,
        beta: float = DEFAULTS.beta,
        gamma_init: float | None = None,
        gamma_final: float = DEFAULTS.gamma_final,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())


class WithRelevances(SupervisedGas):
    def relevance_matrix(self) -> Floats:
        """Return the learnt relevance matrices R, for which the squared distance is vᵀ R v.

        Here v is the logarithmic map of a sample at a prototype, written in the t orthonormal
        coordinates of the tangent space. In Euclidean space it is their difference.

        Returns
        -------
        ndarray of shape (t, t) or (K, t, t)
            A single matrix if all prototypes share one metric, and otherwise one per prototype.
        """
        check_is_fitted(self)
        size = self._omegas_.shape[1]
        shape = (size, size) if self._variant == "smng" else (len(self.prototypes_), size, size)
        require_memory(np.prod(shape, dtype=float), f"relevance matrices of shape {shape}")
        return self._runner()(ref.classifier_relevances, self._classifier()).reshape(shape)


class WithProjections(WithRelevances):
    latent_dim: int | None

    def __init__(
        self,
        manifold: Manifold | None = None,
        n_prototypes_per_class: int | ArrayLike = 1,
        *,
        latent_dim: int | None = None,
        max_iter: int | None = None,
        lr: float = DEFAULTS.lr,
        beta: float = DEFAULTS.beta,
        gamma_init: float | None = None,
        gamma_final: float = DEFAULTS.gamma_final,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _rank(self) -> int | None:
        return as_optional_integer("latent_dim", self.latent_dim)


class RiemannianSMNG(WithProjections):
    """Classify by the nearest labelled prototype, under one learnt metric.

    The squared distance is ‖Ωv‖², where Ω is a learnt matrix and v is the logarithmic map of a
    sample at the prototype (their difference, in Euclidean space). After fitting,
    `relevance_matrix` shows which directions separate the classes.

    The model is trained by Supervised Neural Gas (Hammer, Strickert and Villmann, 2005). The loss
    of a sample is Σⱼ hⱼ · sigmoid(β (dⱼ - e) / (dⱼ + e)), summed over the prototypes j of its
    class. Here dⱼ is the squared distance to prototype j, e is the squared distance to the nearest
    prototype of another class, and the weights hⱼ are exp(-rank / γ), normalised. All classes have
    the same total weight.

    Parameters
    ----------
    manifold : Manifold, optional
        The manifold that the samples are points of. By default, the samples are Euclidean vectors
        of any length, and may be sparse.
    n_prototypes_per_class : int or array-like of int, default=1
        The number of prototypes in each class. A list gives one count per class, in the order of
        ``classes_``.
    latent_dim : int, optional
        The number of rows of Ω, which limits the rank of the metric. The default is the number of
        coordinates, but at most 64.
    max_iter : int, optional
        The number of epochs. Each visits the samples in shuffled mini-batches of at most 32. The
        default is from 3 to 30, according to the shape of the data.
    lr : float, default=0.03
        The initial learning rate: the step length as a fraction of the spread of the classes.
    beta : float, default=8
        The steepness β of the sigmoid. Higher values focus training on samples near a class
        boundary.
    gamma_init : float, optional
        The initial neighbourhood range γ, in ranks, which sets how many prototypes of its class a
        sample updates. The default is half the largest `n_prototypes_per_class`.
    gamma_final : float, default=0.01
        The final neighbourhood range γ.
    random_seed : int, default=42
        The seed for choosing the initial prototypes and for shuffling the rows in each epoch.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, with epochs counted from 0. Training
        stops early if it returns ``True``.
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
    classes_ : ndarray of shape (C,)
        The class labels, sorted.
    prototypes_ : ndarray of shape (K,) + point_shape
        The prototypes, grouped by class.
    loss_history_ : ndarray of shape (epochs,)
        The mean loss during each epoch. The last entry is computed on the final model.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = RiemannianSMNG().fit(X, y)
    >>> model.score(X, y) > 0.95, model.relevance_matrix().shape
    (True, (4, 4))
    """

    _variant = "smng"


class RiemannianSLNG(WithProjections):
    """Classify by the nearest labelled prototype, with a learnt metric for each prototype.

    The squared distance from prototype k is ‖Ωₖv‖², where Ωₖ is a learnt matrix and v is the
    logarithmic map of a sample at the prototype (their difference, in Euclidean space). This suits
    large training sets whose classes differ in shape.

    The model is trained by Supervised Neural Gas (Hammer, Strickert and Villmann, 2005). The loss
    of a sample is Σⱼ hⱼ · sigmoid(β (dⱼ - e) / (dⱼ + e)), summed over the prototypes j of its
    class. Here dⱼ is the squared distance to prototype j, e is the squared distance to the nearest
    prototype of another class, and the weights hⱼ are exp(-rank / γ), normalised. All classes have
    the same total weight.

    Parameters
    ----------
    manifold : Manifold, optional
        The manifold that the samples are points of. By default, the samples are Euclidean vectors
        of any length, and may be sparse.
    n_prototypes_per_class : int or array-like of int, default=1
        The number of prototypes in each class. A list gives one count per class, in the order of
        ``classes_``.
    latent_dim : int, optional
        The number of rows of Ω, which limits the rank of the metric. The default is the number of
        coordinates, but at most 64.
    max_iter : int, optional
        The number of epochs. Each visits the samples in shuffled mini-batches of at most 32. The
        default is from 3 to 30, according to the shape of the data.
    lr : float, default=0.03
        The initial learning rate: the step length as a fraction of the spread of the classes.
    beta : float, default=8
        The steepness β of the sigmoid. Higher values focus training on samples near a class
        boundary.
    gamma_init : float, optional
        The initial neighbourhood range γ, in ranks, which sets how many prototypes of its class a
        sample updates. The default is half the largest `n_prototypes_per_class`.
    gamma_final : float, default=0.01
        The final neighbourhood range γ.
    random_seed : int, default=42
        The seed for choosing the initial prototypes and for shuffling the rows in each epoch.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, with epochs counted from 0. Training
        stops early if it returns ``True``.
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
    classes_ : ndarray of shape (C,)
        The class labels, sorted.
    prototypes_ : ndarray of shape (K,) + point_shape
        The prototypes, grouped by class.
    loss_history_ : ndarray of shape (epochs,)
        The mean loss during each epoch. The last entry is computed on the final model.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = RiemannianSLNG().fit(X, y)
    >>> model.score(X, y) > 0.95, model.relevance_matrix().shape
    (True, (3, 4, 4))
    """

    _variant = "slng"


class RiemannianSTNG(WithRelevances):
    """Classify by the nearest labelled prototype, under a learnt tangent distance.

    Each prototype learns a subspace of directions to ignore. The distance is measured from v to
    that subspace, where v is the logarithmic map of a sample at the prototype (their difference, in
    Euclidean space). This suits classes that vary in ways that should not affect the label.

    The model is trained by Supervised Neural Gas (Hammer, Strickert and Villmann, 2005). The loss
    of a sample is Σⱼ hⱼ · sigmoid(β (dⱼ - e) / (dⱼ + e)), summed over the prototypes j of its
    class. Here dⱼ is the squared distance to prototype j, e is the squared distance to the nearest
    prototype of another class, and the weights hⱼ are exp(-rank / γ), normalised. All classes have
    the same total weight.

    Parameters
    ----------
    manifold : Manifold, optional
        The manifold that the samples are points of. By default, the samples are Euclidean vectors
        of any length, and may be sparse.
    n_prototypes_per_class : int or array-like of int, default=1
        The number of prototypes in each class. A list gives one count per class, in the order of
        ``classes_``.
    subspace_dim : int, optional
        The dimension of each prototype's subspace. The default is 1.
    max_iter : int, optional
        The number of epochs. Each visits the samples in shuffled mini-batches of at most 32. The
        default is from 3 to 30, according to the shape of the data.
    lr : float, default=0.03
        The initial learning rate: the step length as a fraction of the spread of the classes.
    beta : float, default=8
        The steepness β of the sigmoid. Higher values focus training on samples near a class
        boundary.
    gamma_init : float, optional
        The initial neighbourhood range γ, in ranks, which sets how many prototypes of its class a
        sample updates. The default is half the largest `n_prototypes_per_class`.
    gamma_final : float, default=0.01
        The final neighbourhood range γ.
    random_seed : int, default=42
        The seed for choosing the initial prototypes and for shuffling the rows in each epoch.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, with epochs counted from 0. Training
        stops early if it returns ``True``.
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
    classes_ : ndarray of shape (C,)
        The class labels, sorted.
    prototypes_ : ndarray of shape (K,) + point_shape
        The prototypes, grouped by class.
    loss_history_ : ndarray of shape (epochs,)
        The mean loss during each epoch. The last entry is computed on the final model.
    n_features_in_ : int
        The number of columns seen during `fit`, p.
    feature_names_in_ : ndarray of shape (p,)
        The column names seen during `fit`. Defined only if X had column names.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> RiemannianSTNG(subspace_dim=1).fit(X, y).score(X, y) > 0.95
    True
    """

    _variant = "stng"
    subspace_dim: int | None

    def __init__(
        self,
        manifold: Manifold | None = None,
        n_prototypes_per_class: int | ArrayLike = 1,
        *,
        subspace_dim: int | None = None,
        max_iter: int | None = None,
        lr: float = DEFAULTS.lr,
        beta: float = DEFAULTS.beta,
        gamma_init: float | None = None,
        gamma_final: float = DEFAULTS.gamma_final,
        random_seed: int = 42,
        callback: Callback | None = None,
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _rank(self) -> int | None:
        return as_optional_integer("subspace_dim", self.subspace_dim)
