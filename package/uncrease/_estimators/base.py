"""What all estimators share: input checks, the backend, and fits that fail without a trace."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._choices import Backend
from uncrease._dask.lazy import is_dask
from uncrease._estimators.state import check_shape, check_type
from uncrease._functions.metrics import flatten_points
from uncrease._io.archive import Saved, write_model
from uncrease._io.cells import missing_as_nan, other_frame
from uncrease._io.samples import as_sparse_rows, canonical_copy, float_type, is_sparse
from uncrease._io.vectors import vectors_as_rows
from uncrease.manifolds import Manifold
from uncrease_ref import Cells

# These belong to the run, not to the model: a file must open where there is no C++ core.
NOT_SAVED = ("callback", "backend", "n_threads", "verbose")
# A model has these only if its columns had names, and if `uncrease fit` read them from a file.
OF_COLUMNS = ("feature_names_in_", "_file_columns_")
OPTIONAL = (*OF_COLUMNS, "_weights_")  # and this only if its rows had weights


def is_fitted_attribute(name: str) -> bool:
    return name.endswith("_") and not name.startswith("__")


class Estimator(BaseEstimator):
    backend: Backend
    n_threads: int | None
    verbose: bool
    n_features_in_: int
    _optional_state: ClassVar[tuple[str, ...]] = ()  # fitted attributes that a whole model may lack

    def _store(self, arguments: dict[str, Any]) -> None:
        """Keep a constructor's arguments as they are, under their own names."""
        vars(self).update({name: value for name, value in arguments.items() if name != "self"})

    def _plain_space(self) -> ref.Space:
        """Give the space without what a fit adds to it."""
        raise NotImplementedError

    def _space(self) -> ref.Space:
        return self._plain_space()

    def _some_row(self) -> Any:
        """Give one row that the fitted model accepts."""
        raise NotImplementedError

    def _runner(self, training: bool = False) -> Runner:
        return Runner(self.backend, self.n_threads, training and self.verbose)

    def _samples(self, X: Any, *, reset: bool) -> Cells:
        """Give X as sparse rows, or C-ordered float64 or float32: without a copy if it is that."""
        if reset:
            vars(self).pop("_file_columns_", None)
        else:
            check_is_fitted(self)
        if is_dask(X):
            raise TypeError(
                "this needs its rows in memory, and won't gather a Dask array unasked; pass"
                " X.compute(), or a sample such as X[::100].compute()"
            )
        X = vectors_as_rows("X", X)
        rows = canonical_copy("X", X) if is_sparse(X) else missing_as_nan("X", X)
        rows = flatten_points("X", rows, self._plain_space())
        options: dict[str, Any] = {
            "accept_sparse": "csr",
            "dtype": [float_type(rows), np.float32],
            "order": "C",
            "ensure_all_finite": False,  # the backends name the row and the column
        }
        if (frame := other_frame(X)) is None:
            samples = validate_data(self, rows, reset=reset, **options)
        else:
            samples = check_array(rows, estimator=self, **options)
            self._match_columns(frame.columns, reset)
        return as_sparse_rows(samples) if is_sparse(samples) else np.asanyarray(samples)

    def _match_columns(self, names: list[str], reset: bool) -> None:
        """Do what scikit-learn does for pandas, since not all its releases know other frames."""
        if reset:
            self.n_features_in_, self.feature_names_in_ = len(names), np.array(names, object)
        elif names != (fitted := list(getattr(self, "feature_names_in_", names))):
            raise ValueError(
                f"X has the columns {names[:20]}, but needs those of the fit in the same order:"
                f" {fitted[:20]}"
            )
        elif len(names) != self.n_features_in_:
            raise ValueError(
                f"X has {len(names)} features, but the model has {self.n_features_in_}"
            )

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

    def _saved_parameters(self) -> dict[str, Any]:
        return {
            key: value.space if isinstance(value, Manifold) else value
            for key, value in self.get_params(deep=False).items()  # type: ignore[no-untyped-call]
            if key not in NOT_SAVED
        }

    def _saved_state(self) -> dict[str, Any]:
        """Give the fitted attributes that a file must hold."""
        names = [*self._annotated_state(), *OPTIONAL]
        return {name: value for name, value in vars(self).items() if name in names}

    @classmethod
    def _annotated_state(cls) -> dict[str, Any]:
        hints = (inspect.get_annotations(base).items() for base in reversed(cls.__mro__))
        return {name: hint for own in hints for name, hint in own if is_fitted_attribute(name)}

    def _restore_state(self, state: dict[str, Any]) -> None:
        """Take those attributes of a file that the class annotates, and check them."""
        known = self._annotated_state().keys()
        # A file of version 1 also holds any fitted-looking attribute that its user had added.
        if wrong := (known - state.keys()) | {n for n in state if not is_fitted_attribute(n)}:
            raise ValueError(f"missing or unknown attributes: {', '.join(sorted(wrong))}")
        vars(self).update({n: v for n, v in state.items() if n in known or n in OPTIONAL})
        self._check_state()

    def _check_state(self) -> None:
        """Require that the fitted attributes have their types, and agree.

        Parameters that only a further fit reads are left for that fit to check.
        """
        for name, hint in self._annotated_state().items():
            if name not in self._optional_state or hasattr(self, name):
                check_type(name, getattr(self, name), hint)
        ref.check_range("n_features_in_", self.n_features_in_, 1)
        if hasattr(self, "feature_names_in_"):
            check_shape("feature_names_in_", self.feature_names_in_, self.n_features_in_)
            for feature in self.feature_names_in_:
                check_type("a feature's name", feature, str)

    @staticmethod
    def _packed(part: "Estimator") -> tuple[dict[str, Any], dict[str, Any]]:
        """Give the parameters and the state of an estimator that this one holds."""
        part._check_state()
        return part._saved_parameters(), part._saved_state()

    @staticmethod
    def _unpacked(kind: type["Estimator"], packed: Any, **running: Any) -> "Estimator":
        parameters, state = packed
        part = kind(**parameters, **running)
        part._restore_state(state)
        return part

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model to one ``.npz`` file, which :func:`uncrease.load` reads.

        The file holds no pickle, and replaces an older one only once it is complete. A ``callback``
        is not saved.

        Parameters
        ----------
        path : str or path-like
            The name is used as it is given, without an ending added.
        """
        check_is_fitted(self)
        name = type(self).__name__
        if not type(self).__module__.startswith("uncrease."):
            raise TypeError(f"load() could not rebuild a {name}; pickle a subclass instead")
        self._check_state()
        write_model(Saved(name, self._saved_parameters(), self._saved_state()), Path(path))
