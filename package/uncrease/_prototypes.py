"""What the estimators that learn prototypes share."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

import uncrease_ref as ref
from uncrease._estimator import Estimator
from uncrease._inputs import as_choice, as_floats, as_integer, as_seed
from uncrease._memory import require_memory
from uncrease._metrics import flatten_points
from uncrease_ref.numeric.arrays import Floats, Indices, Samples
from uncrease_ref.numeric.checks import check_not_empty
from uncrease_ref.prototypes.training import NO_ROWS

if TYPE_CHECKING:
    from typing_extensions import Self

Callback = Callable[[int, float], bool | None]


class TrainedByEpochs(Estimator):
    max_iter: int
    random_seed: int
    callback: Callback | None
    prototypes_: Floats
    loss_history_: Floats

    @property
    def n_iter_(self) -> int:
        """The epochs run so far, those of ``partial_fit`` included."""
        return len(self.loss_history_)

    @property
    def loss_(self) -> float:
        """The last entry of ``loss_history_``."""
        return float(self.loss_history_[-1])

    def _training(self) -> ref.Training:
        callback = self.callback
        if callback is not None and not callable(callback):
            raise TypeError(f"callback={callback!r} must be callable or None")

        def stops(epoch: int, loss: float) -> bool:
            # Only True stops, not the count that a write() in a lambda happens to return.
            answer = callback(epoch, loss) if callback else None
            return isinstance(answer, bool | np.bool_) and bool(answer)

        return ref.Training(
            as_integer("max_iter", self.max_iter),
            as_seed("random_seed", self.random_seed),
            None if callback is None else stops,
        )

    def _flat_prototypes(self) -> Floats:
        prototypes = as_floats("prototypes_", self.prototypes_)
        return prototypes.reshape(len(prototypes), -1)


class PrototypeModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, TrainedByEpochs):
    labels_: Indices

    def _train(self, samples: Samples, resume: bool) -> None:
        raise NotImplementedError

    def _fit(self, X: ArrayLike, resume: bool) -> "Self":
        with self._all_or_nothing():
            self._train(self._samples(X, reset=not resume), resume)
        return self

    def fit(self, X: ArrayLike, y: Any = None) -> "Self":
        """Learn the prototypes from the rows of X."""
        return self._fit(X, resume=False)

    def partial_fit(self, X: ArrayLike, y: Any = None) -> "Self":
        """Fit the first chunk in full, then make one pass over each further one."""
        resume = hasattr(self, "prototypes_")
        self._fit(X, resume)
        if not resume and len(self.labels_) < len(self.prototypes_):
            warnings.warn(
                f"The first chunk has {len(self.labels_)} rows for {len(self.prototypes_)}"
                " prototypes. It shapes the whole model, so make it large and typical.",
                stacklevel=2,
            )
        return self

    def fit_predict(self, X: ArrayLike, y: Any = None) -> Indices:
        """Fit, and give the prototype of each row."""
        return self.fit(X).labels_

    def predict(self, X: ArrayLike) -> Indices:
        """Give the nearest prototype of each row."""
        samples, run = self._samples(X, reset=False), self._runner()
        nearest = run(ref.nearest_prototypes, self._flat_prototypes(), samples, 1, self._space())
        return nearest.indices[:, 0]

    def transform(self, X: ArrayLike) -> Floats:
        """Give the distance, not squared, from each row to each prototype."""
        samples, prototypes = self._samples(X, reset=False), self._flat_prototypes()
        job = f"transform of {len(samples):,} rows against {len(prototypes):,} prototypes"
        require_memory(len(samples) * len(prototypes), job)
        return self._runner()(ref.prototype_distances, prototypes, samples, self._space())

    def quantization_error(self, X: ArrayLike) -> float:
        """Give the mean distance from a row to its nearest prototype."""
        samples, run = self._samples(X, reset=False), self._runner()
        return run(ref.quantization_error, self._flat_prototypes(), samples, self._space())

    def score(self, X: ArrayLike, y: Any = None) -> float:
        """Give minus the quantization error, so that higher is better."""
        return -self.quantization_error(X)

    def _given(self, init: ArrayLike) -> Floats:
        """Give an array of starting prototypes as rows."""
        prototypes = as_floats("init", flatten_points("init", init, self._space()))
        if prototypes.ndim != 2:
            raise ValueError(f"init has shape {prototypes.shape}, but needs one row per prototype")
        check_not_empty("init", prototypes)
        return prototypes

    def _random_or_given(self, init: str | ArrayLike) -> Floats:
        if not isinstance(init, str):
            return self._given(init)
        as_choice("init", init, ("random",))
        return NO_ROWS

    @property
    def _n_features_out(self) -> int:
        return len(self.prototypes_)
