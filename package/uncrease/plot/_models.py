"""What every picture needs of a model: an Axes, and its features by name."""

from typing import Any

from matplotlib.axes import Axes
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted


def axes_for(model: Any, ax: Axes | None) -> Axes:
    check_is_fitted(model)
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="compressed")[1]


def map_of(model: Any) -> Any:
    """Give a map itself, or the one inside a TableMap."""
    return getattr(model, "som_", model)


def features_of(model: Any) -> dict[str, NDArray[Any]]:
    """Give the prototypes by column."""
    if hasattr(model, "som_"):
        return dict(model._profiles())
    unnamed = (f"feature {i}" for i in range(model.n_features_in_))
    names = getattr(model, "feature_names_in_", unnamed)
    return dict(zip(names, model._flat_prototypes().T, strict=True))


def column_of(names: list[str], feature: int | str) -> int:
    if feature not in names and feature not in range(len(names)):
        raise ValueError(f"feature={feature!r} is neither a name nor a column below {len(names)}")
    return names.index(feature) if isinstance(feature, str) else feature
