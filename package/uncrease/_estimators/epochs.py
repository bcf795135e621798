"""The base class of the estimators that train in epochs."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

import uncrease_ref as ref
from uncrease._estimators.base import Estimator
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import as_points
from uncrease._io.values import (
    as_floats,
    as_optional_integer,
    as_seed,
)
from uncrease_ref import Floats, Indices

Callback = Callable[[int, float], bool | None]
Record = TypeVar("Record", ref.GasModel, ref.GrowingModel, ref.MapModel, ref.Classifier)

# Represents an absent labels_ in files and backend calls. A real fit never has zero rows.
NO_LABELS: Indices = np.zeros(0, np.int64)


def stopping(callback: Callback | None) -> Callable[[int, float], bool] | None:
    """Wrap a user's callback as the backends take it."""
    if callback is not None and not callable(callback):
        raise TypeError(f"callback={callback!r} must be callable or None")

    def stops(epoch: int, loss: float) -> bool:
        # Only True stops training. A lambda that calls write() returns a count, which must not.
        answer = callback(epoch, loss) if callback else None
        return isinstance(answer, bool | np.bool_) and bool(answer)

    return None if callback is None else stops


class TrainedByEpochs(Estimator):
    max_iter: int | None
    random_seed: int
    callback: Callback | None
    prototypes_: Floats
    loss_history_: Floats

    @property
    def n_iter_(self) -> int:
        """The number of epochs run so far, including those of ``partial_fit``."""
        return len(self.loss_history_)

    @property
    def loss_(self) -> float:
        """The last entry of ``loss_history_``."""
        return float(self.loss_history_[-1])

    def _training(self) -> ref.Training:
        return ref.Training(
            max_iter=as_optional_integer("max_iter", self.max_iter),
            random_seed=as_seed("random_seed", self.random_seed),
            callback=stopping(self.callback),
        )

    def _flat_prototypes(self) -> Floats:
        prototypes = as_floats("prototypes_", self.prototypes_)
        return prototypes.reshape(len(prototypes), -1)

    def _some_row(self) -> Floats:
        return self._flat_prototypes()[:1]

    def _check_state(self) -> None:
        super()._check_state()
        check_shape("prototypes_", self._flat_prototypes(), None, self.n_features_in_)
        check_shape("loss_history_", self.loss_history_, None)
        ref.check_range("n_iter_", self.n_iter_, 1)

    def _attributes_for(self, fields: tuple[str, ...]) -> dict[str, str]:
        """Map each field x of a backend record to the annotated attribute, _x_ or x_."""
        known = self._annotated_state()
        names = {x: f"_{x}_" if f"_{x}_" in known else f"{x}_" for x in fields}
        return {x: name for x, name in names.items() if name in known}

    def _set_fitted(self, model: Record) -> None:
        # Copy the fields of the backend's result into the fitted attributes.
        for field, name in self._attributes_for(model._fields).items():
            setattr(self, name, getattr(model, field))
        self.prototypes_ = as_points(model.prototypes, self._plain_space())

    def _record(self, kind: type[Record], **others: Any) -> Record:
        """Return the fitted model as the record that the backends take."""
        names = self._attributes_for(kind._fields)
        # Further training does not read the labels, which may be lazy or absent.
        fields: dict[str, Any] = {
            field: NO_LABELS if field == "labels" else getattr(self, name)
            for field, name in names.items()
        }
        fields.update(prototypes=self._flat_prototypes(), **others)
        return kind(**fields)
