"""Tools for single-cell data, which write their results into an AnnData as those of scanpy do."""

from typing import Any, Literal

import numpy as np

import uncrease
from uncrease._choices import Linkage
from uncrease._io.extras import with_extra
from uncrease._io.values import as_choice

_anndata = with_extra("anndata", "anndata")

__all__ = ["cluster", "embed"]

Method = Literal["neighbors", "isomap"]
# With more variables than this, the principal components are used if there are any. It is scanpy's
# rule, so that a panel of a few dozen markers is used as it is.
MOST_VARIABLES = 50


def _check_cells(adata: Any) -> None:
    if not isinstance(adata, _anndata.AnnData):
        raise TypeError(
            f"adata must be an AnnData, and not a {type(adata).__name__}; pass an array or a"
            " DataFrame to an estimator, such as NeighborEmbedding"
        )


def _distances_of(adata: Any, neighbors_key: str) -> Any:
    """Return the edge lengths that scanpy stored. Its connectivities are similarities."""
    _check_cells(adata)
    default = "distances" if neighbors_key == "neighbors" else f"{neighbors_key}_distances"
    key = adata.uns.get(neighbors_key, {}).get("distances_key", default)
    if key not in adata.obsp:
        raise ValueError(
            f"metric='precomputed' needs the distances between neighbours in adata.obsp[{key!r}];"
            " run scanpy.pp.neighbors first, or pass the key_added of that call as neighbors_key"
        )
    return adata.obsp[key]


def _rows_of(adata: Any, use_rep: str | None) -> Any:
    _check_cells(adata)
    if use_rep is None:
        has_few = adata.X is not None and adata.n_vars <= MOST_VARIABLES
        use_rep = "X_pca" if "X_pca" in adata.obsm and not has_few else "X"
    choices = ["X"] * (adata.X is not None) + list(adata.obsm)
    if use_rep not in choices:
        raise ValueError(f"adata has no {use_rep!r}; use_rep can be one of {choices}")
    rows = adata.X if use_rep == "X" else adata.obsm[use_rep]
    return rows.to_memory() if hasattr(rows, "to_memory") else rows  # a sparse matrix in a file


def _checked_key(name: str, key: Any, default: str) -> str:
    if key is not None and not isinstance(key, str):
        raise TypeError(f"{name}={key!r} must be a string or None")
    return key or default


def embed(
    adata: Any,
    method: Method = "neighbors",
    *,
    use_rep: str | None = None,
    neighbors_key: str | None = None,
    key_added: str | None = None,
    **options: Any,
) -> None:
    """Give each cell coordinates, and store them in ``adata.obsm``.

    Parameters
    ----------
    adata : anndata.AnnData
        The cells, already normalised.
    method : {"neighbors", "isomap"}, default="neighbors"
        "neighbors" draws the clusters, as UMAP does, with :class:`~uncrease.NeighborEmbedding`.
        "isomap" keeps distances along the data, with :class:`~uncrease.LandmarkIsomap`.
    use_rep : str, optional
        "X", or a key of ``adata.obsm``. The default is "X_pca" if that exists and there are more
        than 50 variables, and otherwise "X".
    neighbors_key : str, optional
        With ``metric="precomputed"`` and no `use_rep`, the distances that ``scanpy.pp.neighbors``
        left in ``adata.obsp`` are embedded. This is the `key_added` of that call, if it had one.
    key_added : str, optional
        The key in ``adata.obsm`` that is written. The default is "X_neighbors" or "X_isomap".
    **options : dict
        Parameters of the method's estimator, such as `n_components` or `metric`.

    Examples
    --------
    >>> embed(adata, "isomap", n_components=3)  # doctest: +SKIP
    """
    name = as_choice("method", method, Method)
    key = _checked_key("key_added", key_added, f"X_{name}")
    kind = uncrease.NeighborEmbedding if name == "neighbors" else uncrease.LandmarkIsomap
    if options.get("metric") == "precomputed" and use_rep is None:
        X = _distances_of(adata, _checked_key("neighbors_key", neighbors_key, "neighbors"))
    elif neighbors_key is None:
        X = _rows_of(adata, use_rep)
    else:
        raise ValueError("neighbors_key needs metric='precomputed', and no use_rep")
    adata.obsm[key] = kind(**options).fit(X).embedding_


def cluster(
    adata: Any,
    n_clusters: int | None = None,
    *,
    use_rep: str | None = None,
    key_added: str | None = None,
    linkage: Linkage = "graph",
    **options: Any,
) -> None:
    """Cluster the cells with a self-organising map, and store the clusters in ``adata.obs``.

    The column is categorical. Its categories are "0", "1" and so on, from the largest cluster to
    the smallest, and ``adata.rename_categories`` gives them names.

    Parameters
    ----------
    adata : anndata.AnnData
        The cells, already normalised.
    n_clusters : int, optional
        The number of clusters. By default it is chosen from the data.
    use_rep : str, optional
        "X", or a key of ``adata.obsm``. The default is "X_pca" if that exists and there are more
        than 50 variables, and otherwise "X".
    key_added : str, optional
        The column of ``adata.obs`` that is written. The default is "uncrease".
    linkage : {"graph", "ward", "average"}, default="graph"
        How the map's units are joined into clusters.
    **options : dict
        Parameters of :class:`~uncrease.KohonenSOM`, such as `grid_height` or `metric`.

    Examples
    --------
    >>> cluster(adata, 8, key_added="population")  # doctest: +SKIP
    """
    import pandas as pd

    key, rows = _checked_key("key_added", key_added, "uncrease"), _rows_of(adata, use_rep)
    som = uncrease.KohonenSOM(**options).fit(rows)
    clusters = som.cluster_prototypes(rows, n_clusters, linkage=linkage)[som.labels_]
    _, clusters, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    adata.obs[key] = pd.Categorical.from_codes(ranks[clusters], list(map(str, range(len(sizes)))))
