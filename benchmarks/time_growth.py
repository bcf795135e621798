"""How the time of a default fit grows with ten times the rows, the columns or the prototypes."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import make_blobs

from workload import Workload

BASE = {"rows": 20_000, "columns": 16, "prototypes": 50}


def labelled_blobs(rows: int, columns: int, prototypes: int) -> tuple[Any, Any]:
    X, y = make_blobs(rows, columns, centers=50, cluster_std=4, random_state=0)
    return X, y % 5


def models(count: int) -> dict[str, Callable[[], Any]]:
    import uncrease

    side = round(math.sqrt(count))
    return {
        "gas": partial(uncrease.NeuralGas, count),
        "batch-gas": partial(uncrease.NeuralGas, count, algorithm="batch"),
        "growing-gas": partial(uncrease.GrowingNeuralGas, max_nodes=count),
        "kohonen": partial(uncrease.KohonenSOM, side, side),
        "heskes": partial(uncrease.HeskesSOM, side, side),
        "smng": partial(uncrease.RiemannianSMNG, n_prototypes_per_class=count // 50),
        "isomap": uncrease.LandmarkIsomap,
        "neighbors": uncrease.NeighborEmbedding,
    }


def fit(name: str, count: int, data: tuple[Any, Any]) -> Callable[[], Any]:
    model = models(count)[name]
    model()  # imports it
    return lambda: model().fit(*data)


def is_finite(data: Any, model: Any) -> str:
    result = model.embedding_ if hasattr(model, "embedding_") else model.prototypes_
    return "finite" if np.isfinite(result).all() else "not finite"


def workload(name: str, larger: str | None) -> Workload:
    sizes = {key: size * (10 if key == larger else 1) for key, size in BASE.items()}
    return Workload(
        f"growth/{name}" + f"-{larger}" * bool(larger),
        partial(labelled_blobs, **sizes),
        is_finite,
        partial(fit, name, sizes["prototypes"]),
        tenth=f"growth/{name}" if larger else None,
        most_growth=16 if name in ("isomap", "neighbors") else 14,
    )


WORKLOADS = [
    workload(name, larger)
    for name in (
        "gas",
        "batch-gas",
        "growing-gas",
        "kohonen",
        "heskes",
        "smng",
        "isomap",
        "neighbors",
    )
    for larger in (None, *BASE)
    if larger != "prototypes" or name not in ("isomap", "neighbors")
]
