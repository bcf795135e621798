"""How well clusters survive a refit on other rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._choices import Linkage
from uncrease._io.values import as_integer, as_seed
from uncrease_ref import Floats, Indices


def best_overlaps(own: Indices, other: Indices, count: int) -> Floats:
    """Return each own cluster's largest Jaccard index with a cluster of the other partition."""
    shared = np.zeros((count, other.max() + 1))
    np.add.at(shared, (own, other), 1)
    unions = shared.sum(1, keepdims=True) + shared.sum(0) - shared
    overlaps: Floats = (shared / np.maximum(unions, 1)).max(1)
    return overlaps


def cluster_stability(
    model: Any,
    X: ArrayLike,
    n_clusters: int | None = None,
    n_repeats: int = 10,
    *,
    linkage: Linkage = "graph",
    random_seed: int = 42,
) -> Floats:
    """Measure how well each cluster is found again in random halves of the rows.

    A copy of the model is fitted to each half, and clustered in the same way. A cluster's stability
    is its mean Jaccard index with the most similar new cluster (Hennig, 2007).

    Parameters
    ----------
    model : prototype model
        A fitted gas or map. It is not changed.
    X : array-like or sparse matrix of shape (n, p)
        The rows that the model was fitted on.
    n_clusters : int, optional
        The number of clusters. By default it is chosen from the data, in each half anew.
    n_repeats : int, default=10
        The number of refits.
    linkage : {"graph", "ward", "average"}, default="graph"
        As in ``cluster_prototypes``.
    random_seed : int, default=42
        Draws the halves.

    Returns
    -------
    ndarray of shape (n_clusters,)
        A value from 0 to 1 for each cluster of ``model.cluster_prototypes(X, n_clusters)``. Above
        0.75 a cluster is stable, and below 0.6 it should not be trusted.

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

    if not hasattr(model, "cluster_tree"):
        raise TypeError(f"model must be a gas or a map, but is a {type(model).__name__}")
    repeats, seed = as_integer("n_repeats", n_repeats), as_seed("random_seed", random_seed)
    ref.check_range("n_repeats", repeats, 1)
    clusters = model.cluster_prototypes(X, n_clusters, linkage=linkage)
    [rows], count = indexable(X), int(clusters.max()) + 1
    own = clusters[np.asarray(model.predict(X))]
    totals, appearances = np.zeros((2, count))
    for repeat in range(repeats):
        chosen = np.sort(ref.random_sample(seed, repeat, len(own), (len(own) + 1) // 2))
        half: Any = _safe_indexing(rows, chosen)
        refit = clone(model).set_params(verbose=False, callback=None).fit(half)
        wanted = n_clusters and min(n_clusters, len(refit.prototypes_))
        other = refit.cluster_prototypes(half, wanted, linkage=linkage)[np.asarray(refit.labels_)]
        totals += best_overlaps(own[chosen], other, count)
        appearances += np.bincount(own[chosen], minlength=count) > 0
    stability: Floats = totals / np.maximum(appearances, 1)
    return stability
