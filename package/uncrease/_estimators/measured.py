"""The parameters that define the distance between rows: ``metric``, ``scale``, ``missing``."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

import uncrease_ref as ref
from uncrease._choices import Missing, Standardised
from uncrease._estimators.base import Estimator
from uncrease._estimators.state import check_shape
from uncrease._functions.metrics import GraphMetric, as_space
from uncrease._io.containers import unwrapped
from uncrease._io.values import as_choice, as_floats
from uncrease.manifolds import Manifold
from uncrease_ref import Floats

Scale = Standardised | ArrayLike | Mapping[Any, float] | None


class Measured(Estimator):
    metric: GraphMetric
    scale: Scale
    missing: Missing
    scale_: Floats

    def _plain_space(self) -> ref.Space:
        return as_space(self.metric)

    def _ignores_missing(self) -> bool:
        return as_choice("missing", self.missing, Missing) == "ignore"

    def _space(self) -> ref.Space:
        divisors = None if (self.scale_ == 1).all() else as_floats("scale_", self.scale_)
        return self._plain_space()._replace(
            divisors=divisors, ignore_missing=self._ignores_missing()
        )

    def _fit_scale(self, samples: Any, X: Any, deviations: Any = None) -> None:
        """Set ``scale_``. If given, `deviations` replaces the backend's column_scales."""
        space, cols = self._plain_space(), self.n_features_in_
        if self.scale is None:
            self.scale_ = np.ones(cols)
        elif isinstance(self.scale, str):
            as_choice("scale", self.scale, Standardised)
            ref.check_space(space._replace(divisors=np.ones(cols)), cols)
            given = samples, self._ignores_missing()
            run = self._runner()
            self.scale_ = deviations(*given) if deviations else run(ref.column_scales, *given)
        else:
            columns = getattr(unwrapped("X", X), "columns", range(cols))
            self.scale_ = self._given_scale(list(getattr(self, "feature_names_in_", columns)))
            ref.check_space(space._replace(divisors=self.scale_), cols)

    def _check_state(self) -> None:
        super()._check_state()
        check_shape("scale_", self.scale_, self.n_features_in_)
        ref.check_space(self._space(), self.n_features_in_)

    def _saved_parameters(self) -> dict[str, Any]:
        by_name = {"scale": self.scale_} if hasattr(self.scale, "keys") else {}
        return super()._saved_parameters() | by_name

    def _given_scale(self, columns: list[Any]) -> Floats:
        scale: Any = self.scale
        if hasattr(scale, "keys"):  # a Series or a dict is matched by column name
            if unmatched := set(scale.keys()) ^ set(columns):
                raise ValueError(
                    "scale is matched to X by column name, but these names are in only one of them:"
                    f" {', '.join(sorted(map(repr, unmatched)))}"
                )
            scale = [scale[name] for name in columns]
        divisors = as_floats("scale", scale).copy()
        if divisors.ndim != 1:
            raise ValueError(f"scale={self.scale!r} must be None, 'std', or one divisor per column")
        return divisors

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        tags.input_tags.allow_nan = isinstance(self.missing, str) and self.missing == "ignore"
        tags.input_tags.sparse = not (
            isinstance(self.metric, Manifold) and self.metric.space.is_manifold
        )
        return tags
