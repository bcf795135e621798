"""SOMs and Neural Gas against other libraries, and at scale. Each fit returns its prototypes."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

import inputs
import known_groups
from inputs import Array
from workload import Peer, Workload

SIDE = 20


def ours(model: str, X: Array, **options: Any) -> Callable[[], Any]:
    import uncrease

    estimator = getattr(uncrease, model)
    return lambda: estimator(backend="native", **options).fit(X).prototypes_


def prosemble(model: str, X: Array, **options: Any) -> Callable[[], Any]:
    import prosemble.models

    estimator = getattr(prosemble.models, model)
    return lambda: np.asarray(estimator(**options).fit(X).prototypes_)


def with_python_som(X: Array) -> Callable[[], Any]:
    from python_som import SOM

    def fit() -> Any:
        som = SOM(SIDE, SIDE, X.shape[1], neighborhood_radius=1.5, random_seed=0)
        som.weight_initialization("linear", data=X)
        som.train(X, 10, mode="batch")
        return som.get_weights()

    return fit


def with_faiss(X: Array) -> Callable[[], Any]:
    import faiss

    def fit() -> Any:
        means = faiss.Kmeans(X.shape[1], SIDE * SIDE, niter=10, seed=0)
        means.train(X.astype(np.float32))
        return means.centroids

    return fit


def with_fastersom(X: Array) -> Callable[[], Any]:
    from fastersom import SOM

    return lambda: np.asarray(SOM(SIDE, SIDE, 10, random_state=0, device="cpu").fit(X).weights_)


def with_minisom(X: Array) -> Callable[[], Any]:
    from minisom import MiniSom

    def fit() -> Any:
        som = MiniSom(SIDE, SIDE, X.shape[1], sigma=1.5, random_seed=0)
        som.pca_weights_init(X)
        som.train(X, len(X), random_order=True)
        return som.get_weights()

    return fit


def with_minigng(X: Array) -> Callable[[], Any]:
    from minigng import MiniGNG

    options = {"n_epochs": 10, "max_units": 100, "eps_b": 0.1, "eps_n": 0.01}
    return lambda: np.array([unit.prototype for unit in MiniGNG(**options).fit(X).units])


def map_errors(X: Array, prototypes: Array) -> str:
    """Compute the errors on 5,000 rows, treating the prototypes as a square map."""
    distances = cdist(X[:: len(X) // 5000], prototypes.reshape(-1, X.shape[1]))
    best = np.divmod(np.argpartition(distances, 1)[:, :2], math.isqrt(distances.shape[1]))
    apart = np.abs(np.diff(best)).max(0) > 1
    return f"quantization {distances.min(1).mean():.3f}, topographic {apart.mean():.3f}"


def squared_error(X: Array, prototypes: Array) -> str:
    return f"squared error {known_groups.squared_error(X, prototypes):.1f} with {len(prototypes)}"


grid = {"grid_height": SIDE, "grid_width": SIDE}
batch = partial(ours, "KohonenSOM", **grid, max_iter=10)
heskes = partial(ours, "HeskesSOM", **grid, max_iter=10)
online = partial(ours, "KohonenSOM", **grid, max_iter=1, algorithm="online")
gas = partial(ours, "NeuralGas", n_prototypes=64)
growing = partial(ours, "GrowingNeuralGas", max_nodes=100, max_iter=10)
blobs, more_blobs = partial(inputs.blobs, 100_000), partial(inputs.blobs, 1_000_000)
more_digits = partial(inputs.digits, 10)


cosine_batch = partial(batch, metric="cosine")


def with_gaps(X: Array) -> Callable[[], Any]:
    return batch(
        np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X), missing="ignore"
    )


def mean_cosine_distance(X: Any, prototypes: Array) -> str:
    from sklearn.preprocessing import normalize

    return f"cosine distance {1 - (normalize(X) @ prototypes.T).max(1).mean():.4f}"


def start_alone(X: Array) -> Callable[[], Any]:
    import uncrease_ref
    from uncrease import _native

    return lambda: _native.map_start(X, uncrease_ref.MapOptions(False, SIDE, SIDE)).prototypes


def jax_peer(model: str, target: float | None = None, **options: Any) -> Peer:
    return Peer(partial(prosemble, model, **options), target, once=True)


WORKLOADS = [
    Workload(
        "peers/kohonen-batch",
        blobs,
        map_errors,
        batch,
        {
            "python-som": Peer(with_python_som, 15),
            "faiss k-means": Peer(with_faiss, 1 / 1.5),
        },
    ),
    Workload(
        "peers/kohonen-overlapping",
        inputs.overlapping,
        map_errors,
        batch,
        {"faiss k-means": Peer(with_faiss, 1.2), "fastersom": Peer(with_fastersom, 4)},
    ),
    Workload(
        "peers/kohonen-images",
        partial(inputs.mnist, 4),
        map_errors,
        batch,
        {"fastersom": Peer(with_fastersom, 2)},
    ),
    # These use the sigma_final at which our map is as smooth as fastersom's.
    Workload(
        "peers/kohonen-overlapping-smooth",
        inputs.overlapping,
        map_errors,
        partial(batch, sigma_final=0.62),
        {"fastersom": Peer(with_fastersom, 4)},
        peers_from="peers/kohonen-overlapping",
    ),
    Workload(
        "peers/kohonen-images-smooth",
        partial(inputs.mnist, 4),
        map_errors,
        partial(batch, sigma_final=0.7),
        {"fastersom": Peer(with_fastersom, 2)},
        peers_from="peers/kohonen-images",
    ),
    Workload("peers/kohonen-start-alone", blobs, map_errors, start_alone),
    Workload("peers/heskes", blobs, map_errors, heskes),
    Workload(
        "peers/kohonen-online", blobs, map_errors, online, {"MiniSom": Peer(with_minisom, 20)}
    ),
    Workload(
        "peers/neural-gas",
        inputs.digits,
        squared_error,
        gas,
        {"prosemble": jax_peer("NeuralGas", 20, n_prototypes=64)},
    ),
    Workload(
        "peers/neural-gas-avx2",
        inputs.digits,
        squared_error,
        gas,
        {"prosemble": jax_peer("NeuralGas", 20, n_prototypes=64)},
        simd="avx2",
        peers_from="peers/neural-gas",
    ),
    Workload(
        "peers/growing-gas",
        inputs.digits,
        squared_error,
        growing,
        {
            "minigng": Peer(with_minigng, 60),
            "prosemble": jax_peer("GrowingNeuralGas", max_nodes=100, max_iter=10),
        },
    ),
    Workload(
        "inputs/kohonen-missing",
        inputs.overlapping,
        map_errors,
        with_gaps,
        {"complete": Peer(batch, 1 / 3, paired=True)},
    ),
    Workload(
        "inputs/kohonen-sparse",
        inputs.documents,
        mean_cosine_distance,
        cosine_batch,
        {"dense": Peer(lambda X: cosine_batch(X.toarray()), 5)},
        memory_limit_mib=1024,
    ),
    Workload("scale/kohonen-batch", more_blobs, map_errors, batch, tenth="peers/kohonen-batch"),
    Workload("scale/heskes", more_blobs, map_errors, heskes, tenth="peers/heskes"),
    Workload("scale/kohonen-online", more_blobs, map_errors, online, tenth="peers/kohonen-online"),
    Workload("scale/neural-gas", more_digits, squared_error, gas, tenth="peers/neural-gas"),
    Workload("scale/growing-gas", more_digits, squared_error, growing, tenth="peers/growing-gas"),
    Workload("scale/kohonen-mapped-1m", partial(inputs.mapped_blobs, 1_000_000), map_errors, batch),
    Workload(
        "scale/kohonen-100x100", blobs, map_errors, partial(batch, grid_height=100, grid_width=100)
    ),
]
