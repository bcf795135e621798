"""Unwrap xarray arrays and Arrow batches, and reject containers that hold several arrays."""

import sys
from typing import Any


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


def unwrapped(name: str, values: Any) -> Any:
    """Return the NumPy or Dask array inside a DataArray. Return other arrays unchanged."""
    refuse_anndata(name, type(values))
    if (xarray := sys.modules.get("xarray")) is None:
        return values
    if isinstance(values, xarray.Dataset):
        raise TypeError(
            f"{name} must be one array, but an xarray Dataset holds several. Pass one of its"
            ' variables, or dataset.to_dataarray().transpose(..., "variable") for all as columns'
        )
    return values.data if isinstance(values, xarray.DataArray | xarray.Variable) else values
