"""Tools for single-cell data, which write their results into an AnnData as those of scanpy do."""

import warnings
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

import uncrease
from uncrease._cells import slots
from uncrease._cells.matching import common_rows, match
from uncrease._cells.slots import Source, check_cells, checked_key, recorded, writable
from uncrease._io.values import as_choice, as_integer, as_seed
from uncrease_ref import check_range

__all__ = ["cluster", "embed", "neighbors", "pseudotime", "transfer"]

Method = Literal["neighbors", "isomap"]
UNKNOWN = "unknown"


def _input_of(
    adata: Any, source: Source, neighbors_key: str | None, options: dict[str, Any]
) -> tuple[Any, dict[str, Any], dict[str, Any]]:
    """Return the stored graph or else the rows, the estimator's options, and a record of which."""
    check_cells("adata", adata)
    is_precomputed = options.get("metric") == "precomputed"
    wants_rows = source.is_given or (not is_precomputed and options.keys() & {"metric", "scale"})
    if wants_rows and neighbors_key is not None:
        raise ValueError("neighbors_key names a graph, so pass no use_rep, n_pcs, layer or metric")
    key = checked_key("neighbors_key", neighbors_key, "neighbors")
    if not wants_rows and (distances := slots.stored_distances(adata, key)) is not None:
        return distances, options | {"metric": "precomputed"}, {"neighbors_key": key}
    if not wants_rows and (is_precomputed or neighbors_key is not None):
        raise ValueError(
            f"adata has no neighbours under {key!r}; run scanpy.pp.neighbors first, or pass the"
            " key_added of that call as neighbors_key"
        )
    return source.rows(adata), options, source.described(adata)


def neighbors(
    adata: Any,
    n_neighbors: int = 26,
    n_pcs: int | None = None,
    *,
    use_rep: str | None = None,
    layer: str | None = None,
    key_added: str | None = None,
    random_state: int = 42,
    copy: bool = False,
    **options: Any,
) -> Any:
    """Find each cell's nearest neighbours, and store them where scanpy's tools look for them.

    Parameters
    ----------
    adata : anndata.AnnData
        The cells, already normalised.
    n_neighbors : int, default=26
        The size of a neighbourhood. As in scanpy, the cell itself counts as one.
    n_pcs : int, optional
        Uses only so many principal components, or so many columns of `use_rep`. 0 uses X.
    use_rep : str, optional
        "X", or a key of ``adata.obsm``. The default is "X_pca" or "pca" if that exists and there
        are more than 50 variables, and otherwise "X".
    layer : str, optional
        A key of ``adata.layers``, which is used in place of X.
    key_added : str, optional
        The key in ``adata.uns``, which also starts the two keys in ``adata.obsp``. By default
        those are "neighbors", "distances" and "connectivities".
    random_state : int, default=42
        Present for compatibility with scanpy. The search uses no seed.
    copy : bool, default=False
        Whether to write into a copy, and return that.
    **options : dict
        Parameters of :class:`~uncrease.NeighborGraph`, such as `metric`.

    Returns
    -------
    anndata.AnnData or None
        The copy, if one was asked for.

    Examples
    --------
    >>> neighbors(adata, n_pcs=30)  # doctest: +SKIP
    """
    check_cells("adata", adata)
    check_range("n_neighbors", as_integer("n_neighbors", n_neighbors), 2)
    key, source = checked_key("key_added", key_added, "neighbors"), Source(use_rep, n_pcs, layer)
    graph = uncrease.NeighborGraph(n_neighbors - 1, **options).fit(source.rows(adata))
    n, k = graph.indices_.shape
    layout = graph.indices_.ravel(), k * np.arange(n + 1)
    # A connection falls with the neighbour's rank, and is half as strong if it is not returned.
    chosen = csr_matrix((np.tile(np.arange(k, 0, -1) / max(k, 1), n), *layout), (n, n))
    parameters = {"n_neighbors": k + 1, "method": "uncrease", "metric": "euclidean"}
    parameters |= source.described(adata) | options | {"random_state": random_state}

    adata, keys = writable(adata, copy), slots.graph_keys(key)
    adata.obsp[keys["distances_key"]] = csr_matrix((graph.distances_.ravel(), *layout), (n, n))
    adata.obsp[keys["connectivities_key"]] = (chosen + chosen.T) / 2
    adata.uns[key] = keys | {"params": recorded(parameters)}
    return adata if copy else None


def embed(
    adata: Any,
    method: Method = "neighbors",
    *,
    use_rep: str | None = None,
    n_pcs: int | None = None,
    layer: str | None = None,
    neighbors_key: str | None = None,
    key_added: str | None = None,
    random_state: int = 42,
    copy: bool = False,
    **options: Any,
) -> Any:
    """Give each cell coordinates, and store them in ``adata.obsm``.

    A neighbour graph that is already there is used, unless you choose rows or a metric.

    Parameters
    ----------
    adata : anndata.AnnData
        The cells, already normalised.
    method : {"neighbors", "isomap"}, default="neighbors"
        "neighbors" draws the clusters, as UMAP does, with :class:`~uncrease.NeighborEmbedding`.
        "isomap" keeps distances along the data, with :class:`~uncrease.LandmarkIsomap`.
    use_rep : str, optional
        "X", or a key of ``adata.obsm``, as for :func:`neighbors`.
    n_pcs : int, optional
        Uses only so many principal components.
    layer : str, optional
        A key of ``adata.layers``, which is used in place of X.
    neighbors_key : str, optional
        The `key_added` of the call that found the neighbours, if it had one.
    key_added : str, optional
        The key in ``adata.obsm`` that is written, and in ``adata.uns`` for the parameters. The
        default is "X_neighbors" or "X_isomap".
    random_state : int, default=42
        The seed of the neighbour embedding.
    copy : bool, default=False
        Whether to write into a copy, and return that.
    **options : dict
        Parameters of the method's estimator, such as `n_components` or `metric`.

    Returns
    -------
    anndata.AnnData or None
        The copy, if one was asked for.

    Examples
    --------
    >>> embed(adata, "isomap", n_components=3)  # doctest: +SKIP
    """
    name, source = as_choice("method", method, Method), Source(use_rep, n_pcs, layer)
    key = checked_key("key_added", key_added, f"X_{name}")
    if key in ("neighbors", neighbors_key):
        raise ValueError(f"key_added={key!r} would overwrite the neighbours' record in adata.uns")
    if name == "neighbors":
        options = {"random_seed": as_seed("random_state", random_state)} | options
    X, settings, used = _input_of(adata, source, neighbors_key, options)
    is_default = "neighbors_key" in used and neighbors_key is None and "metric" not in options
    if name == "isomap" and is_default and connected_components(X, directed=False)[0] > 1:
        warnings.warn(
            "the stored neighbour graph is not connected, so Isomap uses the cells' rows; pass"
            " use_rep to choose them",
            stacklevel=2,
        )
        X, settings, used = source.rows(adata), options, source.described(adata)
    kind = uncrease.NeighborEmbedding if name == "neighbors" else uncrease.LandmarkIsomap
    coordinates = kind(**settings).fit(X).embedding_

    adata = writable(adata, copy)
    adata.obsm[key] = coordinates
    adata.uns[key] = {"params": recorded({"method": name} | used | options)}
    return adata if copy else None


def cluster(
    adata: Any,
    n_clusters: int | None = None,
    *,
    resolution: float = 1.0,
    restrict_to: tuple[str, Sequence[Any]] | None = None,
    use_rep: str | None = None,
    n_pcs: int | None = None,
    layer: str | None = None,
    neighbors_key: str | None = None,
    key_added: str | None = None,
    random_state: int = 42,
    copy: bool = False,
    **options: Any,
) -> Any:
    """Cluster the cells with :class:`~uncrease.GraphClustering`, and store that in ``adata.obs``.

    A neighbour graph that is already there is used, unless you choose rows or a metric. The column
    is categorical. Its categories are "0", "1" and so on, from the largest cluster to the smallest.

    Parameters
    ----------
    adata : anndata.AnnData
        The cells, already normalised.
    n_clusters : int, optional
        The number of clusters. By default it is chosen from the data.
    resolution : float, default=1.0
        Higher values give more clusters.
    restrict_to : tuple of a column and some of its categories, optional
        Clusters only the cells of these categories. They get labels such as "2,0" and "2,1", and
        the other cells keep theirs.
    use_rep : str, optional
        "X", or a key of ``adata.obsm``, as for :func:`neighbors`.
    n_pcs : int, optional
        Uses only so many principal components.
    layer : str, optional
        A key of ``adata.layers``, which is used in place of X.
    neighbors_key : str, optional
        The `key_added` of the call that found the neighbours, if it had one.
    key_added : str, optional
        The column of ``adata.obs`` that is written, and the key in ``adata.uns`` for the
        parameters. The default is "uncrease", or "uncrease_R" with `restrict_to`.
    random_state : int, default=42
        Present for compatibility with scanpy. The clustering uses no seed.
    copy : bool, default=False
        Whether to write into a copy, and return that.
    **options : dict
        Other parameters of the estimator, such as `min_cluster_size` or `metric`.

    Returns
    -------
    anndata.AnnData or None
        The copy, if one was asked for.

    Examples
    --------
    >>> cluster(adata, restrict_to=("uncrease", ["2"]), resolution=2)  # doctest: +SKIP
    """
    import pandas as pd

    key = checked_key("key_added", key_added, "uncrease" + "_R" * (restrict_to is not None))
    X, settings, used = _input_of(adata, Source(use_rep, n_pcs, layer), neighbors_key, options)
    labels, chosen, prefix = np.full(adata.n_obs, None), np.ones(adata.n_obs, np.bool_), ""
    kept: list[str] = []
    if restrict_to is not None:
        column = slots.categories_of(adata, restrict_to[0])
        names = [str(name) for name in np.atleast_1d(np.asarray(restrict_to[1], object))]
        labels, chosen = np.array(column, object), np.asarray(column.isin(names))
        if not set(names) <= set(column.categories) or not chosen.any():
            raise ValueError(
                f"restrict_to names {names}, but {restrict_to[0]!r} has {list(column.categories)}"
            )
        kept, prefix = [own for own in column.categories if own not in names], "-".join(names) + ","
        X = X[chosen][:, chosen] if settings.get("metric") == "precomputed" else X[chosen]
    model = uncrease.GraphClustering(n_clusters, resolution=resolution, **settings).fit(X)
    added = [f"{prefix}{number}" for number in range(model.n_clusters_)]
    labels[chosen] = np.array(added, object)[model.labels_]
    parameters = {"n_clusters": n_clusters, "resolution": resolution, "restrict_to": restrict_to}

    adata = writable(adata, copy)
    adata.obs[key] = pd.Categorical(labels, list(dict.fromkeys(kept + added)))
    adata.uns[key] = {
        "params": recorded(parameters | used | options | {"random_state": random_state})
    }
    adata.uns.pop(f"{key}_colors", None)  # scanpy chose them for the earlier clusters
    return adata if copy else None


def pseudotime(
    adata: Any,
    root: int | str | tuple[str, Any] | None = None,
    *,
    use_rep: str | None = None,
    n_pcs: int | None = None,
    layer: str | None = None,
    neighbors_key: str | None = None,
    key_added: str | None = None,
    copy: bool = False,
    **options: Any,
) -> Any:
    """Order the cells along their trajectory, with :func:`~uncrease.find_shape`.

    It writes each cell's position, from 0 at the root to 1, to ``adata.obs["pseudotime"]``, and its
    branch to ``adata.obs["pseudotime_branch"]``. ``adata.uns["pseudotime"]`` says which shape the
    cells have. A neighbour graph that is already there is used, unless you choose rows or a metric.

    Parameters
    ----------
    adata : anndata.AnnData
        The cells, already normalised.
    root : int, str or tuple of a column and a category, optional
        The earliest cell, by position or name. ``("cell_type", "Ductal")`` takes the cell of that
        type that is farthest from the others. The default is ``adata.uns["iroot"]``, as in scanpy.
        Without either, the cells must form a curve or a tree, and one of its ends is taken.
    use_rep : str, optional
        "X", or a key of ``adata.obsm``, as for :func:`neighbors`.
    n_pcs : int, optional
        Uses only so many principal components.
    layer : str, optional
        A key of ``adata.layers``, which is used in place of X.
    neighbors_key : str, optional
        The `key_added` of the call that found the neighbours, if it had one.
    key_added : str, optional
        The name that is used in place of "pseudotime".
    copy : bool, default=False
        Whether to write into a copy, and return that.
    **options : dict
        Other parameters of :func:`~uncrease.find_shape`, such as `metric`.

    Returns
    -------
    anndata.AnnData or None
        The copy, if one was asked for.

    Examples
    --------
    >>> pseudotime(adata, root=("cell_type", "Ductal"))  # doctest: +SKIP
    """
    import pandas as pd

    key = checked_key("key_added", key_added, "pseudotime")
    X, settings, used = _input_of(adata, Source(use_rep, n_pcs, layer), neighbors_key, options)
    cells = slots.root_cells(adata, adata.uns.get("iroot") if root is None else root)
    first = int(cells[0]) if len(cells) else None
    shape: Any = uncrease.find_shape(X, root=first, **settings)
    if len(cells) > 1:  # go to the far end, and from there back as far as possible
        back: Any = uncrease.find_shape(X, root=int(shape.position.argmax()), **settings)
        first = int(cells[back.position[cells].argmax()])
        shape = uncrease.find_shape(X, root=first, **settings)
    if shape.position is None:
        raise ValueError(f"the cells form no curve or tree, so pass the root. {shape}")

    adata = writable(adata, copy)
    adata.obs[key] = shape.position
    branches = [str(number) for number in range(shape.branches.max() + 1)]
    adata.obs[f"{key}_branch"] = pd.Categorical.from_codes(shape.branches, branches)
    parameters = recorded({"root": first} | used | options)
    adata.uns[key] = {"params": parameters, "shape": shape.name, "summary": str(shape)}
    adata.uns.pop(f"{key}_branch_colors", None)  # scanpy chose them for the earlier branches
    return adata if copy else None


def transfer(
    reference: Any,
    query: Any,
    key: str,
    *,
    use_rep: str | None = None,
    n_pcs: int | None = None,
    layer: str | None = None,
    basis: str | None = None,
    copy: bool = False,
    **options: Any,
) -> Any:
    """Give new cells the labels of their nearest cells in a reference, and a place in its picture.

    It writes three columns of ``query.obs``. `key` is the label, or "unknown" for cells that are
    unlike any in the reference. ``key + "_confidence"`` is the share of the neighbours' votes that
    the likeliest label has. ``key + "_strangeness"`` is above 1 for the unknown cells.

    Parameters
    ----------
    reference : anndata.AnnData
        The cells whose labels are known.
    query : anndata.AnnData
        The new cells, normalised in the same way. Differences between batches are not corrected.
    key : str
        The column of ``reference.obs`` that holds the labels.
    use_rep : str, optional
        "X", or a key of ``obsm`` that means the same in both. By default the query is projected on
        the reference's principal components, if :func:`neighbors` would use those.
    n_pcs : int, optional
        Uses only so many principal components.
    layer : str, optional
        A key of ``adata.layers``, which is used in place of X.
    basis : str, optional
        The picture in ``reference.obsm``, which is also written to ``query.obsm``. The default is
        "X_neighbors" or "X_umap", if the reference has one.
    copy : bool, default=False
        Whether to write into a copy of the query, and return that.
    **options : dict
        Parameters of :class:`~uncrease.NeighborGraph`, such as `metric`.

    Returns
    -------
    anndata.AnnData or None
        The copy, if one was asked for.

    Examples
    --------
    >>> transfer(atlas, sample, "cell_type")  # doctest: +SKIP
    """
    import pandas as pd

    check_cells("reference", reference)
    check_cells("query", query)
    column = slots.categories_of(reference, key)
    basis = basis or next((own for own in ("X_neighbors", "X_umap") if own in reference.obsm), None)
    if basis is not None and basis not in reference.obsm:
        raise ValueError(f"basis={basis!r} must be one of {list(reference.obsm)}")
    shares, strangeness = match(
        *common_rows(reference, query, Source(use_rep, n_pcs, layer)), options
    )
    # Reference cells without a label vote for "unknown".
    names = list(dict.fromkeys([*column.categories, UNKNOWN]))
    codes = np.where(column.codes < 0, names.index(UNKNOWN), column.codes)
    votes = (shares @ csr_matrix((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))).toarray()
    best = votes.argmax(1)

    query = writable(query, copy)
    labels = np.where(strangeness > 1, names.index(UNKNOWN), best)
    query.obs[key] = pd.Categorical.from_codes(labels, names)
    query.obs[f"{key}_confidence"] = np.minimum(votes.max(1), 1)
    query.obs[f"{key}_strangeness"] = strangeness
    if basis is not None:
        # Only neighbours with the likeliest label count, or a cell would land between two clusters.
        shares.data *= codes[shares.indices] == best.repeat(np.diff(shares.indptr))
        query.obsm[basis] = shares @ np.asarray(reference.obsm[basis]) / votes.max(1, keepdims=True)
    return query if copy else None
