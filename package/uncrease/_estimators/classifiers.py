"""Supervised Neural Gas, in flat space or on a manifold: one trainer and four distances."""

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
    """Look before NumPy turns a NaN among words into the word "nan"."""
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
            The rows. On a manifold, a stack of n points will do.
        y : array-like of shape (n,)
            The class of each row. None may be missing.

        Returns
        -------
        self
            The fitted model.
        """
        with self._all_or_nothing():
            options = self._options()
            samples = self._samples(X, reset=True)
            if y is not None:  # which scikit-learn has its own words for
                refuse_missing_labels(y)
            targets = column_or_1d(y, warn=True)
            check_classification_targets(targets)
            self.classes_, labels = np.unique(targets, return_inverse=True)
            self._require_memory(options)
            run = self._runner(training=True)
            self._adopt(run(ref.classifier_fit, samples, labels.astype(np.int64), options))
        return self

    @lazy
    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give the class of each sample's nearest prototype.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows. On a manifold, a stack of n points will do.

        Returns
        -------
        ndarray of shape (n,)
            Entries of ``classes_``.
        """
        best = self._scores(X).argmax(1)
        return np.asarray(self.classes_[best])

    @lazy
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Give the probability of each class.

        It falls as a power of the squared distance to the class's nearest prototype. That power is
        the one under which the training labels are likeliest.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows. On a manifold, a stack of n points will do.

        Returns
        -------
        ndarray of shape (n, C)
            In the order of ``classes_``.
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
            The rows. On a manifold, a stack of n points will do.

        Returns
        -------
        ndarray of shape (n, C) or (n,)
            With two classes, only the score of ``classes_[1]``.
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
        """Give the share of the rows whose class is predicted rightly.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows. On a manifold, a stack of n points will do.
        y : array-like of shape (n,)
            The class of each row. None may be missing.
        sample_weight : array-like of shape (n,), optional
            The weight of each row. By default, all are equal.

        Returns
        -------
        float
            From 0 to 1.
        """
        refuse_missing_labels(y)
        weights = None if sample_weight is None else as_floats("sample_weight", sample_weight)
        return float(accuracy_score(y, self.predict(X), sample_weight=weights))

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
        rank = min(options.rank or (1 if self._variant == "stng" else size), size)
        omegas = (count + 5 * count_omegas(self._variant, count)) * rank
        require_memory(
            size * (100 * count + (0 if self._variant == "srng" else omegas)),
            f"{count:,} prototypes with {size:,} coordinates, and {rank:,} rows per Omega,",
        )


class RiemannianSRNG(SupervisedGas):
    """Classify rows, or points of a manifold, by their nearest labelled prototype.

    The distance is the geodesic one. With nothing else to learn, this suits few samples.

    Training is Supervised Neural Gas (Hammer, Strickert and Villmann, 2005). A sample's loss is Σⱼ
    hⱼ · sigmoid(β (dⱼ - e) / (dⱼ + e)) over the prototypes j of its class, where e is the squared
    distance to the nearest prototype of another class, and h is exp(-rank / γ), normalised. Each
    class weighs as much as any other.

    Parameters
    ----------
    manifold : Manifold, optional
        Where the samples lie. Default: flat rows of any width, which may be sparse.
    n_prototypes_per_class : int or array-like of int, default=1
        A list has one count per class, in the order of ``classes_``.
    max_iter : int, default=30
        The number of epochs, each in shuffled batches of at most 32 samples.
    lr : float, default=0.03
        The length of the first steps, as a share of the spread of the classes.
    beta : float, default=8
        Higher attends only to samples near a border between classes.
    gamma_init : float, optional
        The first range of ranks over which a class's prototypes learn. Default: half the largest
        `n_prototypes_per_class`.
    gamma_final : float, default=0.01
        The last such range.
    random_seed : int, default=42
        Seeds the starting rows and each epoch's shuffle.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, counted from 0. ``True`` stops the
        fit.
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
    classes_ : ndarray of shape (C,)
        The labels, in order.
    prototypes_ : ndarray of shape (K,) + point_shape
        Class by class.
    loss_history_ : ndarray of shape (epochs,)
        The mean loss that each epoch met. The last is measured on the final model.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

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
        max_iter: int = DEFAULTS.training.max_iter,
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
        """Give the matrices R for which the squared distance is vᵀ R v.

        Here v is the log of a sample at a prototype, in the t orthonormal coordinates of the
        manifold.

        Returns
        -------
        ndarray of shape (t, t) or (K, t, t)
            One matrix if the prototypes share their distance, and else one for each.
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
        max_iter: int = DEFAULTS.training.max_iter,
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
    """Classify by the nearest labelled prototype, under one learnt distance.

    The squared distance is ‖Ωv‖², where v is the log of a sample at the prototype, or their
    difference in flat space. `relevance_matrix` then shows the directions that tell the classes
    apart.

    Training is Supervised Neural Gas (Hammer, Strickert and Villmann, 2005). A sample's loss is Σⱼ
    hⱼ · sigmoid(β (dⱼ - e) / (dⱼ + e)) over the prototypes j of its class, where e is the squared
    distance to the nearest prototype of another class, and h is exp(-rank / γ), normalised. Each
    class weighs as much as any other.

    Parameters
    ----------
    manifold : Manifold, optional
        Where the samples lie. Default: flat rows of any width, which may be sparse.
    n_prototypes_per_class : int or array-like of int, default=1
        A list has one count per class, in the order of ``classes_``.
    latent_dim : int, optional
        The rows of Ω. Default: as many as v has coordinates.
    max_iter : int, default=30
        The number of epochs, each in shuffled batches of at most 32 samples.
    lr : float, default=0.03
        The length of the first steps, as a share of the spread of the classes.
    beta : float, default=8
        Higher attends only to samples near a border between classes.
    gamma_init : float, optional
        The first range of ranks over which a class's prototypes learn. Default: half the largest
        `n_prototypes_per_class`.
    gamma_final : float, default=0.01
        The last such range.
    random_seed : int, default=42
        Seeds the starting rows and each epoch's shuffle.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, counted from 0. ``True`` stops the
        fit.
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
    classes_ : ndarray of shape (C,)
        The labels, in order.
    prototypes_ : ndarray of shape (K,) + point_shape
        Class by class.
    loss_history_ : ndarray of shape (epochs,)
        The mean loss that each epoch met. The last is measured on the final model.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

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
    """Classify by the nearest labelled prototype, each with a learnt distance of its own.

    The squared distance from prototype k is ‖Ωₖv‖², where v is the log of a sample at the
    prototype, or their difference in flat space. This suits many samples, and classes of unlike
    shape.

    Training is Supervised Neural Gas (Hammer, Strickert and Villmann, 2005). A sample's loss is Σⱼ
    hⱼ · sigmoid(β (dⱼ - e) / (dⱼ + e)) over the prototypes j of its class, where e is the squared
    distance to the nearest prototype of another class, and h is exp(-rank / γ), normalised. Each
    class weighs as much as any other.

    Parameters
    ----------
    manifold : Manifold, optional
        Where the samples lie. Default: flat rows of any width, which may be sparse.
    n_prototypes_per_class : int or array-like of int, default=1
        A list has one count per class, in the order of ``classes_``.
    latent_dim : int, optional
        The rows of Ω. Default: as many as v has coordinates.
    max_iter : int, default=30
        The number of epochs, each in shuffled batches of at most 32 samples.
    lr : float, default=0.03
        The length of the first steps, as a share of the spread of the classes.
    beta : float, default=8
        Higher attends only to samples near a border between classes.
    gamma_init : float, optional
        The first range of ranks over which a class's prototypes learn. Default: half the largest
        `n_prototypes_per_class`.
    gamma_final : float, default=0.01
        The last such range.
    random_seed : int, default=42
        Seeds the starting rows and each epoch's shuffle.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, counted from 0. ``True`` stops the
        fit.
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
    classes_ : ndarray of shape (C,)
        The labels, in order.
    prototypes_ : ndarray of shape (K,) + point_shape
        Class by class.
    loss_history_ : ndarray of shape (epochs,)
        The mean loss that each epoch met. The last is measured on the final model.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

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
    """Classify by the nearest labelled prototype, each ignoring a learnt subspace.

    The squared distance is that of v from the prototype's subspace, where v is the log of a sample
    at the prototype, or their difference in flat space. This suits classes that vary in ways that
    should not count.

    Training is Supervised Neural Gas (Hammer, Strickert and Villmann, 2005). A sample's loss is Σⱼ
    hⱼ · sigmoid(β (dⱼ - e) / (dⱼ + e)) over the prototypes j of its class, where e is the squared
    distance to the nearest prototype of another class, and h is exp(-rank / γ), normalised. Each
    class weighs as much as any other.

    Parameters
    ----------
    manifold : Manifold, optional
        Where the samples lie. Default: flat rows of any width, which may be sparse.
    n_prototypes_per_class : int or array-like of int, default=1
        A list has one count per class, in the order of ``classes_``.
    subspace_dim : int, optional
        The dimensions of each prototype's subspace. Default: 1.
    max_iter : int, default=30
        The number of epochs, each in shuffled batches of at most 32 samples.
    lr : float, default=0.03
        The length of the first steps, as a share of the spread of the classes.
    beta : float, default=8
        Higher attends only to samples near a border between classes.
    gamma_init : float, optional
        The first range of ranks over which a class's prototypes learn. Default: half the largest
        `n_prototypes_per_class`.
    gamma_final : float, default=0.01
        The last such range.
    random_seed : int, default=42
        Seeds the starting rows and each epoch's shuffle.
    callback : callable, optional
        Called as ``callback(epoch, loss)`` after each epoch, counted from 0. ``True`` stops the
        fit.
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
    classes_ : ndarray of shape (C,)
        The labels, in order.
    prototypes_ : ndarray of shape (K,) + point_shape
        Class by class.
    loss_history_ : ndarray of shape (epochs,)
        The mean loss that each epoch met. The last is measured on the final model.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        Their names, if X had any.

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
        max_iter: int = DEFAULTS.training.max_iter,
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
