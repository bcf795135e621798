"""Reads the rows and the neighbours of an AnnData, and writes results, by scanpy's conventions."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from uncrease._io.extras import with_extra
from uncrease._io.values import as_flag, as_integer
from uncrease_ref import Indices

_anndata = with_extra("anndata", "anndata")

# With more variables than this, the principal components are used if there are any. It is scanpy's
# rule, so that a panel of a few dozen markers is used as it is.
MOST_VARIABLES = 50


def check_cells(name: str, adata: Any) -> None:
    if not isinstance(adata, _anndata.AnnData):
        raise TypeError(
            f"{name} must be an AnnData, and not a {type(adata).__name__}; pass an array or a"
            " DataFrame to an estimator, such as NeighborEmbedding"
        )


def checked_key(name: str, key: Any, default: str) -> str:
    if key is not None and not isinstance(key, str):
        raise TypeError(f"{name}={key!r} must be a string or None")
    return key or default


def components_key(adata: Any) -> str | None:
    return next((key for key in adata.obsm if key.lower() in ("x_pca", "pca")), None)


class Source(NamedTuple):
    """The arguments that choose the rows."""

    use_rep: str | None
    n_pcs: int | None
    layer: str | None

    @property
    def is_given(self) -> bool:
        return any(value is not None for value in self)

    def key(self, adata: Any) -> str:
        """Return "X", or a key of ``obsm``."""
        if self.use_rep is not None:
            return self.use_rep
        if self.layer is not None or self.n_pcs == 0:
            return "X"
        has_few = adata.X is not None and adata.n_vars <= MOST_VARIABLES and self.n_pcs is None
        return "X" if has_few else components_key(adata) or "X"

    def rows(self, adata: Any) -> Any:
        key, choices = self.key(adata), ["X"] * (adata.X is not None) + list(adata.obsm)
        if self.layer is not None:
            if key != "X" or self.layer not in adata.layers:
                raise ValueError(
                    f"layer={self.layer!r} takes the place of X, so it needs no use_rep, and must"
                    f" be one of {list(adata.layers)}"
                )
            rows = adata.layers[self.layer]
        elif key in choices:
            rows = adata.X if key == "X" else adata.obsm[key]
        else:
            raise ValueError(f"adata has no {key!r}; use_rep can be one of {choices}")
        if self.n_pcs is not None and as_integer("n_pcs", self.n_pcs):
            if key == "X":
                raise ValueError("n_pcs needs principal components; run scanpy.pp.pca first")
            if not 0 < self.n_pcs <= rows.shape[1]:
                raise ValueError(f"n_pcs={self.n_pcs}, but {key!r} has {rows.shape[1]} columns")
            return np.asarray(rows)[:, : self.n_pcs]
        return rows.to_memory() if hasattr(rows, "to_memory") else rows  # a sparse matrix in a file

    def described(self, adata: Any) -> dict[str, Any]:
        return self._asdict() | {"use_rep": self.key(adata)}


def graph_keys(neighbors_key: str) -> dict[str, str]:
    prefix = "" if neighbors_key == "neighbors" else f"{neighbors_key}_"
    return {f"{part}_key": prefix + part for part in ("distances", "connectivities")}


def stored_distances(adata: Any, neighbors_key: str) -> csr_matrix | None:
    """Return the lengths of the edges that scanpy stored. Its connectivities are similarities."""
    record: dict[str, Any] = graph_keys(neighbors_key) | dict(adata.uns.get(neighbors_key, {}))
    if record["distances_key"] not in adata.obsp:
        return None
    distances = csr_matrix(adata.obsp[record["distances_key"]], copy=True)
    if dict(record.get("params", {})).get("metric") in ("cosine", "correlation"):
        distances.data = np.sqrt(2 * np.maximum(distances.data, 0))  # these are squared lengths
    return distances


def writable(adata: Any, copy: bool) -> Any:
    """Return the AnnData to write into. A view becomes an object of its own, as in scanpy."""
    if as_flag("copy", copy):
        return adata.to_memory(copy=True) if adata.isbacked else adata.copy()
    if adata.is_view and adata.isbacked:  # anndata itself does this only for views in memory
        adata._init_as_actual(adata.to_memory())
    return adata


def recorded(parameters: dict[str, Any]) -> dict[str, Any]:
    """Keep the parameters that were set, in forms that an .h5ad file can hold."""
    return {
        name: value if isinstance(value, bool | int | float | str) else repr(value)
        for name, value in parameters.items()
        if value is not None
    }


def categories_of(adata: Any, key: str) -> Any:
    """Return a column of ``obs`` as a categorical of text."""
    if key not in adata.obs:
        raise ValueError(f"{key!r} is none of the cells' columns {list(adata.obs)}")
    return adata.obs[key].astype("category").array.rename_categories(str)


def root_cells(adata: Any, root: Any) -> Indices:
    """Give the positions of the cells that `root` names, which are none if it is None."""
    if root is None:
        return np.zeros(0, np.int64)
    if isinstance(root, str):
        chosen = adata.obs_names == root
    elif isinstance(root, tuple | list) and len(root) == 2:
        chosen = categories_of(adata, root[0]) == str(root[1])
    else:
        return np.array([as_integer("root", root)])
    if not chosen.any():
        raise ValueError(f"root={root!r} names no cell of adata")
    return np.flatnonzero(chosen)
