"""Neural Gas models compared with k-means and HDBSCAN, each timed over a set of data sets."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans

import known_groups
from inputs import Array
from known_groups import Case
from workload import Contender, Peer, Workload

SEEDS = range(200, 205)


def sweep(fit: Callable[..., Array]) -> Contender:
    return lambda cases: lambda: [fit(*case) for case in cases]


def tables() -> list[tuple[Array, int]]:
    return [
        (load(), count) for load in known_groups.TABLES.values() for count in known_groups.COUNTS
    ]


def shapes() -> list[Case]:
    return [make(seed) for make in known_groups.SHAPES.values() for seed in SEEDS]


def gas(X: Array, count: int, **options: Any) -> Array:
    from uncrease import NeuralGas

    return NeuralGas(count, backend="native", **options).fit(X).prototypes_


def k_means(X: Array, count: int) -> Array:
    return KMeans(count, n_init=10, random_state=0).fit(X).cluster_centers_


def growing_gas(X: Array, truth: Array) -> Array:
    from uncrease import GrowingNeuralGas

    model = GrowingNeuralGas(backend="native").fit(X)
    return model.node_clusters_[model.labels_]


def hdbscan(X: Array, truth: Array) -> Array:
    return HDBSCAN(min_cluster_size=25).fit_predict(X)


def told_k_means(X: Array, truth: Array) -> Array:
    return KMeans(len(set(truth)), n_init=10, random_state=0).fit_predict(X)


def error_ratios(cases: list[tuple[Array, int]], results: list[Array]) -> str:
    ratios = [
        known_groups.squared_error(X, found) / known_groups.squared_error(X, k_means(X, count))
        for (X, count), found in zip(cases, results, strict=True)
    ]
    return f"error over KMeans's: mean {np.mean(ratios):.3f}, worst {max(ratios):.3f}"


def shapes_right(cases: list[Case], results: list[Array]) -> str:
    scores = [
        known_groups.rand_index(y, found) for (_, y), found in zip(cases, results, strict=True)
    ]
    return f"{sum(score >= 0.9 for score in scores)} of {len(scores)} right"


WORKLOADS = [
    Workload(
        "groups/cover",
        tables,
        error_ratios,
        sweep(gas),
        {
            "batch": Peer(sweep(partial(gas, algorithm="batch"))),
            "relocate=False": Peer(sweep(partial(gas, relocate=False))),
            "KMeans": Peer(sweep(k_means)),
        },
    ),
    Workload(
        "groups/clusters",
        shapes,
        shapes_right,
        sweep(growing_gas),
        {"HDBSCAN": Peer(sweep(hdbscan)), "KMeans, told the count": Peer(sweep(told_k_means))},
    ),
]
