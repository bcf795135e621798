"""Helpers that all plots share: the Axes to draw on, and a model's features by name."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from uncrease._drawing.colours import in_colour_order
from uncrease._tables.map.profiled_columns import names_in_table_order
from uncrease.plot._keys import Key, class_key, key_for, number_key


def axes_for(model: Any, ax: Axes | None) -> Axes:
    check_is_fitted(model)
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="compressed")[1]


def map_of(model: Any) -> Any:
    """Return the SOM inside a TableMap, or any other model unchanged."""
    return getattr(model, "som_", model)


def features_of(model: Any) -> dict[str, NDArray[Any]]:
    """Return the columns of the prototypes, by feature name."""
    if hasattr(model, "som_"):
        names = names_in_table_order(model)
        columns = [own for _, own in model.units().items()][-len(names) :]
        return {name: drawable(own.to_numpy()) for name, own in zip(names, columns, strict=True)}
    unnamed = [f"feature {i}" for i in range(model.n_features_in_)]
    names = getattr(model, "feature_names_in_", unnamed)
    return dict(zip(names, model.prototypes_.reshape(len(model.prototypes_), -1).T, strict=True))


def fitted_column(model: Any, name: str | None) -> Any:
    """Return a TableMap's record of the named column, or None."""
    learnt = model.encoder_.learnt_ if hasattr(model, "som_") else []
    return next((column for column in learnt if column.name == name), None)


def level_order(model: Any, name: str | None) -> list[Any] | None:
    """List all levels of a TableMap's category, so that each has one colour in every plot."""
    levels = getattr(fitted_column(model, name), "levels", None)
    return None if levels is None else in_colour_order(list(levels))


def feature_key(model: Any, name: str, values: NDArray[Any]) -> Key:
    """A column that a TableMap compresses gets a compressed scale, or most of it is dark."""
    if (order := level_order(model, name)) is not None:
        return class_key(values, order)
    column = fitted_column(model, name)
    if getattr(column, "form", None) == "plain" and column.scaling.knee:
        return number_key(values, knee=column.scaling.knee)
    return key_for(values)


def drawable(values: NDArray[Any]) -> NDArray[Any]:
    """Convert dates to fractional years, durations to seconds, and categories to objects."""
    if values.dtype.kind == "M":
        return np.asarray(1970 + drawable(values - np.datetime64(0, "s")) / (365.2425 * 86400))
    if values.dtype.kind == "m":
        return np.asarray(values / np.timedelta64(1, "s"))
    return values if values.dtype.kind == "f" else values.astype(object)


def column_of(names: list[str], feature: int | str) -> int:
    if feature not in names and feature not in range(len(names)):
        raise ValueError(f"feature={feature!r} is neither a name nor a column below {len(names)}")
    return names.index(feature) if isinstance(feature, str) else feature
