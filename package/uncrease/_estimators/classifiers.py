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
from uncrease._estimators.prototypes import Callback, TrainedByEpochs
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
    for row, label in enumerate(labels_as_objects(y).ravel()):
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
        """The class of each prototype."""
        return np.asarray(self.classes_[self._prototype_labels_])

    def fit(self, X: ArrayLike, y: ArrayLike) -> "Self":
        """Learn labelled prototypes from samples and their labels."""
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
        """Give the class of each sample's nearest prototype."""
        best = self._scores(X).argmax(1)
        return np.asarray(self.classes_[best])

    @lazy
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Give the probability of each class.

        It falls as a power of the squared distance to the class's nearest prototype. That power is
        the one under which the training labels are likeliest.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p), or array-like of n points

        Returns
        -------
        ndarray of shape (n, classes)
            In the order of ``classes_``.
        """
        samples = self._samples(X, reset=False)
        return self._runner()(ref.classifier_probabilities, self._classifier(), samples)

    @lazy
    def decision_function(self, X: ArrayLike) -> Floats:
        """Score each class by (e - d) / (e + d), between -1 and 1.

        d is the squared distance to the class's nearest prototype, and e to the nearest of any
        other class. With two classes, only the score of ``classes_[1]`` is returned.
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
        self._options()
        check_shape("classes_", self.classes_, None)
        refuse_missing_labels(self.classes_)
        self._runner()(ref.classifier_probabilities, self._classifier(), self._some_row())

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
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

    Supervised Neural Gas (Hammer, Strickert and Villmann, 2005) with the geodesic distance. A
    sample's loss is Σ_j h_j · sigmoid(β (d_j - e) / (d_j + e)) over the prototypes j of its class,
    where e is the squared distance to the nearest prototype of another class, and h is
    exp(-rank / γ), normalised. Each class weighs as much as any other.

    Parameters
    ----------
    manifold : uncrease.manifolds.Manifold, optional
        Default: flat rows of any width, which may be sparse.
    n_prototypes_per_class : int or array-like of int, default=1
        A list has one count per class, in the order of ``classes_``.
    lr : float, default=0.03
        The length of the first steps, as a share of the spread of the classes.
    beta : float, default=8
        Higher attends only to samples near a class border.
    gamma_init : float, optional
        Default: half the largest ``n_prototypes_per_class``.
    gamma_final : float, default=0.01
    max_iter : int, default=30
        Epochs, each in shuffled batches of at most 32 samples.
    random_seed, callback, backend, n_threads, verbose
        As for :class:`NeuralGas`.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
    prototypes_ : ndarray of shape (prototypes, *point_shape)
    prototype_labels_ : ndarray of shape (prototypes,)
    loss_history_ : ndarray of shape (n_iter_,)
    loss_ : float
    n_iter_ : int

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

        v is the log of a sample at a prototype, in the t orthonormal coordinates of the manifold.
        The shape is (t, t) for SMNG, and (prototypes, t, t) for SLNG and STNG.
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
    """:class:`RiemannianSRNG` with the squared distance ‖Ωv‖², for one learnt matrix Ω.

    v is the log of a sample at a prototype, and Ω has ``latent_dim`` rows: by default as many as
    v has coordinates. ``relevance_matrix()`` shows the directions that tell the classes apart.
    """

    _variant = "smng"


class RiemannianSLNG(WithProjections):
    """:class:`RiemannianSMNG` with one matrix Ω per prototype."""

    _variant = "slng"


class RiemannianSTNG(WithRelevances):
    """:class:`RiemannianSRNG` in which each prototype ignores a learnt subspace of tangents.

    The squared distance is that of v, the log of a sample at a prototype, from the prototype's
    subspace, which has ``subspace_dim`` dimensions: by default 1.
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
