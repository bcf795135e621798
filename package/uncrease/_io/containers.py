"""Unwrap tensors, xarray arrays and Arrow batches, and reject containers of several arrays."""

import sys
from contextlib import suppress
from typing import Any

import numpy as np


def refuse_anndata(name: str, kind: type) -> None:
    """Raise for an AnnData, which NumPy would treat as an endlessly nested sequence of rows."""
    if hasattr(kind, "obs_names") and hasattr(kind, "var_names"):  # adata.raw and MuData too
        raise TypeError(
            f"{name} must be one array or DataFrame, but an AnnData holds several. Call"
            " uncrease.anndata.embed(adata) or uncrease.anndata.cluster(adata). Or pass adata.X or"
            ' adata.obsm["X_pca"] as rows, adata.obs["name"] as labels or weights, or'
            " adata.to_df() to a TableMap"
        )


def as_arrow_table(values: Any) -> Any:
    """Turn an Arrow RecordBatch into a Table, and an Array into a ChunkedArray, for narwhals."""
    if (pa := sys.modules.get("pyarrow")) is None:
        return values
    if isinstance(values, pa.Array):
        return pa.chunked_array([values])
    return pa.table(values) if isinstance(values, pa.RecordBatch) else values


def is_tensor(kind: type) -> bool:
    """Return whether this type offers DLPack, and is no array of NumPy's or Arrow's."""
    has_own_path = issubclass(kind, np.ndarray) or hasattr(kind, "null_count")
    return hasattr(kind, "__dlpack__") and not has_own_path


def from_tensor(name: str, tensor: Any) -> Any:
    """Return a tensor's values as a NumPy array, which shares their memory if it can."""
    if getattr(tensor, "requires_grad", False) and hasattr(tensor, "detach"):
        tensor = tensor.detach()
    dtype = str(getattr(tensor, "dtype", ""))
    if ("bfloat16" in dtype or "float8" in dtype) and hasattr(tensor, "float"):
        tensor = tensor.float()  # NumPy lacks these types, and float32 holds them exactly
    refusals = (BufferError, RuntimeError, TypeError, ValueError)
    try:
        return np.from_dlpack(tensor)
    except refusals as error:
        if hasattr(tensor, "__array__"):  # with which JAX, for one, copies from a device
            with suppress(*refusals):
                return np.asarray(tensor)
        raise TypeError(
            f"{name} is a tensor that NumPy cannot read ({error}). Pass a dense float32 copy in"
            f" main memory, such as {name}.cpu().float() in PyTorch or {name}.get() in CuPy"
        ) from error


def unwrapped(name: str, values: Any) -> Any:
    """Return the NumPy or Dask array in a tensor or a DataArray. Return other arrays unchanged."""
    refuse_anndata(name, type(values))
    if type(values).__name__ == "NeighborGraph":
        raise TypeError(
            f"{name} is a NeighborGraph, which only an embedding's fit takes. Pass the rows; the"
            " coordinates of an embedding's own rows are in its embedding_"
        )
    if is_tensor(type(values)):
        return from_tensor(name, values)
    if (xarray := sys.modules.get("xarray")) is None:
        return values
    if isinstance(values, xarray.Dataset):
        raise TypeError(
            f"{name} must be one array, but an xarray Dataset holds several. Pass one of its"
            ' variables, or dataset.to_dataarray().transpose(..., "variable") for all as columns'
        )
    return values.data if isinstance(values, xarray.DataArray | xarray.Variable) else values
