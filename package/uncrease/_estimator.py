"""What all estimators share: input checks, the backend, and fits that fail without a trace."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

import uncrease_ref as ref
from uncrease._backend import Backend, Runner
from uncrease._inputs import missing_as_nan
from uncrease._metrics import flatten_points
from uncrease_ref.numeric.arrays import Samples


def is_fitted_attribute(name: str) -> bool:
    return name.endswith("_") and not name.startswith("__")


class Estimator(BaseEstimator):
    backend: Backend
    n_threads: int | None
    verbose: bool
    n_features_in_: int

    def _store(self, arguments: dict[str, Any]) -> None:
        """Keep a constructor's arguments as they are, under their own names."""
        vars(self).update({name: value for name, value in arguments.items() if name != "self"})

    def _space(self) -> ref.Space:
        return ref.Space()

    def _runner(self, training: bool = False) -> Runner:
        return Runner(self.backend, self.n_threads, training and self.verbose)

    def _samples(self, X: Any, *, reset: bool) -> Samples:
        """Give X as C-ordered rows of float64 or float32, without a copy if it is that already."""
        if not reset:
            check_is_fitted(self)
        samples: Samples = validate_data(
            self,
            flatten_points("X", missing_as_nan("X", X), self._space()),
            reset=reset,
            dtype=[np.float64, np.float32],
            order="C",
            ensure_all_finite=False,  # the backends name the row and the column
        )
        return samples

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """Leave the estimator as it was if the block fails or is interrupted."""
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            vars(self).clear()
            vars(self).update(before)
            raise

    def _saved_state(self) -> dict[str, Any]:
        """Give the fitted attributes that a file must hold."""
        return {name: value for name, value in vars(self).items() if is_fitted_attribute(name)}

    def _restore_state(self, state: dict[str, Any]) -> None:
        """Take the attributes of a file, which must be those that the class annotates."""
        annotated = {name for cls in type(self).__mro__ for name in inspect.get_annotations(cls)}
        expected = {name for name in annotated if is_fitted_attribute(name)}
        if wrong := expected ^ (state.keys() - {"feature_names_in_"}):
            raise ValueError(f"missing or unknown attributes: {', '.join(sorted(wrong))}")
        vars(self).update(state)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model to one ``.npz`` file, which :func:`uncrease.load` reads.

        The file holds no pickle, and replaces an older one only once it is complete. A
        ``callback`` is not saved.
        """
        from uncrease._files import save

        check_is_fitted(self)
        save(self, path)
