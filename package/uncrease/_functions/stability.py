"""How well clusters survive a refit on other rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._choices import Linkage
from uncrease._io.values import as_integer, as_optional_integer, as_seed
from uncrease_ref import Floats, Indices

# Hennig's rule of thumb: a cluster above the first value is stable, and one below the second should
# not be trusted.
STABLE, UNSTABLE = 0.75, 0.6
SEED = 42


def best_overlaps(own: Indices, other: Indices, count: int) -> Floats:
    """Return each own cluster's largest Jaccard index with a cluster of the other partition."""
    shared = np.zeros((count, other.max() + 1))
    np.add.at(shared, (own, other), 1)
    unions = shared.sum(1, keepdims=True) + shared.sum(0) - shared
    overlaps: Floats = (shared / np.maximum(unions, 1)).max(1)
    return overlaps


def stabilities(
    cuts: Sequence[Indices],
    counts: Sequence[int],
    refit: Callable[[Indices, Sequence[int]], list[Indices]],
    repeats: int,
    seed: int = SEED,
) -> list[Floats]:
    """Return the stability of each cluster of each cut. It is NaN if no half has any of its rows.

    A cut has each row's cluster, and `counts` has the number of clusters in each cut. `refit` takes
    some of the rows and those counts, and returns new cuts of these rows.
    """
    sums, size = [np.zeros((2, count)) for count in counts], len(cuts[0])
    for repeat in range(repeats):
        chosen = np.sort(ref.random_sample(seed, repeat, size, (size + 1) // 2))
        for own, other, (totals, appearances) in zip(
            cuts, refit(chosen, counts), sums, strict=True
        ):
            totals += best_overlaps(own[chosen], other, len(totals))
            appearances += np.bincount(own[chosen], minlength=len(totals)) > 0
    return [totals / np.where(seen > 0, seen, np.nan) for totals, seen in sums]


def graph_refit(
    model: Any, X: Any, n_clusters: int | None
) -> Callable[[Indices, Sequence[int]], list[Indices]]:
    """Prepare to cluster some of a GraphClustering's rows, in the space that it was fitted in."""
    from sklearn.utils import _safe_indexing, indexable

    space, options = model._model_.space, model._options()._replace(space=model._model_.space)
    if model._is_lists(X) or hasattr(X, "_graph_"):
        raise TypeError("cluster_stability needs the rows or all their distances, and not a graph")
    rows = model._rows(X, reset=False)
    if rows.shape[0] != len(model.labels_):
        raise ValueError(
            f"X has {rows.shape[0]} rows, but the model was fitted on {len(model.labels_)}"
        )
    options = options._replace(n_clusters=n_clusters or options.n_clusters)

    def refit(chosen: Indices, _: Sequence[int]) -> list[Indices]:
        if space.kind == "precomputed":
            half = rows[np.ix_(chosen, chosen)]
        else:
            half = model._rows(_safe_indexing(indexable(X)[0], chosen), reset=False)
        own = options._replace(weights=model._model_.tree.masses[chosen])
        return [model._runner()(ref.clustering_fit, half, own).labels]

    return refit


def cluster_stability(
    model: Any,
    X: ArrayLike,
    n_clusters: int | None = None,
    n_repeats: int = 10,
    *,
    linkage: Linkage = "graph",
    random_seed: int = SEED,
) -> Floats:
    """Measure how well each cluster is found again in random halves of the rows.

    A copy of the model is fitted to each half, and clustered in the same way. A cluster's stability
    is its mean Jaccard index with the most similar new cluster (Hennig, 2007).

    Parameters
    ----------
    model : GraphClustering, prototype model or TableMap
        A fitted clustering, gas or map. It is not changed.
    X : array-like, sparse matrix or frame of shape (n, p)
        The rows that the model was fitted on. A TableMap uses at most 4,000 of them.
    n_clusters : int, optional
        The number of clusters. By default it is chosen from the data, in each half anew, except
        that a TableMap keeps its present number.
    n_repeats : int, default=10
        The number of refits.
    linkage : {"graph", "ward", "average"}, default="graph"
        As in ``cluster_prototypes``. Only a gas or a map uses it.
    random_seed : int, default=42
        Draws the halves.

    Returns
    -------
    ndarray of shape (n_clusters,)
        A value from 0 to 1 for each cluster of ``model.cut(n_clusters)``, of
        ``model.cluster_prototypes(X, n_clusters)``, or of the TableMap.
        Above 0.75 a cluster is stable, and below 0.6 it should not be trusted. A
        cluster that has no rows in any half gets NaN.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from uncrease import KohonenSOM
    >>> X, _ = make_blobs(300, centers=[[0, 0], [20, 0]], random_state=0)
    >>> cluster_stability(KohonenSOM().fit(X), X).tolist()
    [1.0, 1.0]
    """
    # Imported here, since importing uncrease does not load scikit-learn.
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing, indexable

    if not any(hasattr(model, name) for name in ("cut", "cluster_tree", "_refits")):
        raise TypeError(
            f"model must be a GraphClustering, a gas or a map, but is a {type(model).__name__}"
        )
    repeats, seed = as_integer("n_repeats", n_repeats), as_seed("random_seed", random_seed)
    ref.check_range("n_repeats", repeats, 1)
    if hasattr(model, "_refits"):
        own, count, refits = model._refits(X, as_optional_integer("n_clusters", n_clusters))
        return stabilities([own], [count], refits.clusters, repeats, seed)[0]
    if hasattr(model, "cut"):
        own = model.cut(n_clusters)
        return stabilities(
            [own], [int(own.max()) + 1], graph_refit(model, X, n_clusters), repeats, seed
        )[0]
    clusters, [rows] = model.cluster_prototypes(X, n_clusters, linkage=linkage), indexable(X)

    def refit(chosen: Indices, _: Sequence[int]) -> list[Indices]:
        half: Any = _safe_indexing(rows, chosen)
        new = clone(model).set_params(verbose=False, callback=None).fit(half)
        wanted = n_clusters and min(n_clusters, len(new.prototypes_))
        return [new.cluster_prototypes(half, wanted, linkage=linkage)[np.asarray(new.labels_)]]

    own = clusters[np.asarray(model.predict(X))]
    return stabilities([own], [int(clusters.max()) + 1], refit, repeats, seed)[0]
