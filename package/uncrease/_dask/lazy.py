"""Apply estimator methods to a Dask array chunk by chunk. Dask is imported only when needed."""

import copy
import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from sklearn import get_config  # type: ignore[attr-defined]
from sklearn.utils.validation import check_is_fitted

from uncrease._io.containers import unwrapped

Method = TypeVar("Method", bound=Callable[..., Any])


def is_dask(X: Any) -> bool:
    """Return whether X is a Dask collection, or an xarray DataArray that is backed by one."""
    return hasattr(type(X), "__dask_graph__") and X.__dask_graph__() is not None


def whole_rows(X: Any) -> Any:
    """Validate a Dask array, and rechunk it so that no row is split across chunks."""
    X = unwrapped("X", X)
    if not hasattr(X, "chunks"):
        raise TypeError("X is a Dask DataFrame; pass X.to_dask_array(lengths=True)")
    if X.ndim < 2 or not isinstance(X._meta, np.ndarray):
        raise TypeError(f"X must be at least 2-D with dense NumPy chunks, but is {X!r}")
    if np.isnan(X.shape[1:]).any():
        raise ValueError(
            f"X has shape {X.shape}: Dask does not know its number of columns, as happens after"
            " selecting them with a lazy mask. Call X.compute_chunk_sizes() first"
        )
    return X.rechunk(dict.fromkeys(range(1, X.ndim), -1)) if max(X.numblocks[1:]) > 1 else X


def refuse_dataframe_output(model: Any) -> None:
    """Raise if ``set_output`` asks for a DataFrame, which would force a lazy result into memory."""
    own = getattr(model, "_sklearn_output_config", {})
    if (output := own.get("transform", get_config()["transform_output"])) != "default":
        raise TypeError(
            f"transform is set to return a {output} DataFrame, which would load the result for a"
            " Dask array into memory. Call set_output(transform='default') on the model to get a"
            " lazy array, or pass X.compute()"
        )


def on_chunk(chunk: Any, model: Any, name: str, empty: Any) -> Any:
    return np.asarray(getattr(model, name)(chunk)) if len(chunk) else empty


def for_workers(model: Any) -> Any:
    """Copy a model for the workers, without the attributes that they do not need.

    The copy also keeps a later refit from changing a lazy result.
    """
    own = copy.copy(model)
    own.n_threads = model.n_threads or 1  # Dask runs a task on each core
    own.callback = None
    own._sklearn_output_config = {"transform": "default"}
    for name in ("feature_names_in_", "labels_"):
        vars(own).pop(name, None)
    return own


def lazy(method: Method) -> Method:
    """Make a method with one result per row return a Dask array when it is given one."""

    @functools.wraps(method)
    def wrapper(self: Any, X: Any) -> Any:
        if not is_dask(X):
            return method(self, X)
        from dask.delayed import delayed

        check_is_fitted(self)
        if method.__name__ == "transform":
            refuse_dataframe_output(self)
        X, model = whole_rows(X), for_workers(self)
        if (cols := int(np.prod(X.shape[1:]))) != self.n_features_in_:
            raise ValueError(f"X has {cols} features, but the model has {self.n_features_in_}")
        empty = np.asarray(method(model, self._some_row()))[:0]
        return X.map_blocks(
            on_chunk,
            delayed(model, traverse=False),
            method.__name__,
            empty,
            chunks=(X.chunks[0], *((size,) for size in empty.shape[1:])),
            drop_axis=range(empty.ndim, X.ndim),
            meta=empty,
        )

    return cast(Method, wrapper)
