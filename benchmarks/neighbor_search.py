"""Approximate neighbours against other libraries. Our time is a full four-landmark Isomap."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

import inputs
from inputs import Array
from workload import Peer, Workload

K = 17
Lists = Callable[[int], Array]  # from a row to the neighbours found


def ours(X: Array, **options: Any) -> Callable[[], Any]:
    from uncrease import LandmarkIsomap

    def fit() -> Lists:
        model = LandmarkIsomap(n_neighbors=K, n_landmarks=4, repair=False, **options).fit(X)
        graph = cache(lambda: model.graph_)  # built after the timing
        return lambda row: graph()[row].indices

    return fit


def with_hnswlib(X: Array) -> Callable[[], Any]:
    import hnswlib

    def fit() -> Lists:
        index, rows = hnswlib.Index("l2", X.shape[1]), X.astype(np.float32)
        index.init_index(len(X), M=12, ef_construction=60)
        index.add_items(rows, num_threads=2)
        index.set_ef(30)
        return index.knn_query(rows, K + 1, num_threads=2)[0].__getitem__

    return fit


def with_pynndescent(X: Array) -> Callable[[], Any]:
    from pynndescent import NNDescent

    def fit(rows: Array) -> Lists:
        return (
            NNDescent(rows.astype(np.float32), n_neighbors=K + 1, n_jobs=2)
            .neighbor_graph[0]
            .__getitem__
        )

    fit(X[:5000])  # trigger the JIT compilation
    return partial(fit, X)


def noisy_axes() -> Array:
    """Return five noisy copies of the shifted digits' first 50 principal components."""
    from sklearn.decomposition import PCA

    axes = np.tile(PCA(50, random_state=0).fit_transform(inputs.mnist(12)), (5, 1))
    return axes + np.random.default_rng(0).normal(0, 0.25 * axes[:, -1].std(), axes.shape)


def recall(X: Array, lists: Lists) -> str:
    """Measure recall on 200 rows. Our graph is symmetric, so it gains from reverse neighbours."""
    rows = np.random.default_rng(1).choice(len(X), 200, replace=False)
    nearest = np.argsort(cdist(X[rows], X))[:, 1 : K + 1]
    found = [np.isin(true, lists(row)).mean() for row, true in zip(rows, nearest, strict=True)]
    return f"recall {np.mean(found):.3f}"


WORKLOADS = [
    Workload(
        "neighbours/images-60k",
        partial(inputs.mnist, 12),
        recall,
        ours,
        {"exact": Peer(partial(ours, neighbors="exact")), "hnswlib": Peer(with_hnswlib, 2)},
    ),
    Workload(
        "neighbours/axes-300k",
        noisy_axes,
        recall,
        ours,
        {"pynndescent": Peer(with_pynndescent, 2.5)},
    ),
]
