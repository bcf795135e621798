"""The models on manifolds, compared with other libraries and at scale."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import inputs
from inputs import Array
from workload import Peer, Workload

Labelled = tuple[Array, Array]


def library(name: str) -> tuple[Any, Any, dict[str, str]]:
    """Return the models, the manifolds and the extra options of uncrease or prosemble."""
    if name == "uncrease":
        import uncrease

        return uncrease, uncrease.manifolds, {"backend": "native"}
    import prosemble.core.manifolds
    import prosemble.models

    return prosemble.models, prosemble.core.manifolds, {}


def rotation_gas(name: str, X: Array) -> Callable[[], Any]:
    models, manifolds, extra = library(name)
    gas = partial(models.RiemannianNeuralGas, manifolds.SO(3), 16, max_iter=20, **extra)
    return lambda: np.asarray(gas().fit(X).prototypes_)


def squared_angle(X: Array, prototypes: Array) -> str:
    cosines = (np.einsum("nij,kij->nk", X, prototypes).max(1) - 1) / 2
    return f"squared angle {np.mean(np.arccos(np.clip(cosines, -1, 1)) ** 2):.4f}"


def spd_transform(X: Array) -> Callable[[], Any]:
    from uncrease import RiemannianNeuralGas
    from uncrease.manifolds import SPD

    gas = RiemannianNeuralGas(SPD(8), 64, max_iter=1, backend="native").fit(X[:64])
    gas.prototypes_ = X[:64]
    return lambda: gas.transform(X)


def with_pyriemann(X: Array) -> Callable[[], Any]:
    from pyriemann.geometry.distance import distance_riemann

    return lambda: np.column_stack([distance_riemann(X, prototype) for prototype in X[:64]])


def distance_error(X: Array, distances: Array) -> str:
    from scipy.linalg import eigvalsh

    exact = [np.linalg.norm(np.log(eigvalsh(X[-1], prototype))) for prototype in X[:64]]
    return f"error {np.abs(distances[-1] - exact).max():.0e}"


def classifier(model: str, data: Labelled, per_class: int = 3) -> Callable[[], Any]:
    import uncrease

    X, y, space = data[0][::2], data[1][::2], uncrease.manifolds.SPD(data[0].shape[1])
    estimator = getattr(uncrease, model)
    return lambda: estimator(space, n_prototypes_per_class=per_class).fit(X, y).predict


def with_tangent_space(data: Labelled) -> Callable[[], Any]:
    from pyriemann.tangentspace import TangentSpace
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    def fit() -> Any:
        model = make_pipeline(TangentSpace(), LogisticRegression(max_iter=1000))
        return model.fit(data[0][::2], data[1][::2]).predict

    return fit


def accuracy(data: Labelled, predict: Callable[[Array], Array]) -> str:
    predicted = np.asarray(predict(data[0][1::2]))
    return f"accuracy {np.mean(predicted == data[1][1::2]):.3f}"


def classifier_rows(variant: str) -> list[Workload]:
    model, name = f"Riemannian{variant}", variant.lower()
    peers = {"pyriemann tangent space": Peer(with_tangent_space, 0.5)}
    ours = partial(classifier, model)
    more = partial(inputs.digit_covariances, 10)
    return [
        Workload(f"peers/{name}", inputs.digit_covariances, accuracy, ours, peers),
        Workload(f"scale/{name}", more, accuracy, ours, tenth=f"peers/{name}"),
    ]


WORKLOADS = [
    Workload(
        "peers/so3-gas",
        partial(inputs.rotations, 2000),
        squared_angle,
        partial(rotation_gas, "uncrease"),
        {"prosemble": Peer(partial(rotation_gas, "prosemble"), 100, once=True)},
    ),
    Workload(
        "peers/spd-distances",
        partial(inputs.covariances, 1000),
        distance_error,
        spd_transform,
        {"pyriemann": Peer(with_pyriemann, 5)},
    ),
    Workload(
        "scale/so3-gas",
        partial(inputs.rotations, 20_000),
        squared_angle,
        partial(rotation_gas, "uncrease"),
        tenth="peers/so3-gas",
    ),
    Workload(
        "peers/smng-28-channels",
        inputs.channel_covariances,
        accuracy,
        partial(classifier, "RiemannianSMNG", per_class=1),
        {"pyriemann tangent space": Peer(with_tangent_space, 0.5)},
    ),
    *(row for variant in ("SRNG", "SMNG", "SLNG", "STNG") for row in classifier_rows(variant)),
]
