"""Isomap compared with other libraries, at scale, and on inputs that defeat the fast paths."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import inputs
from inputs import Array
from workload import Peer, Workload


def sizes(n: int, d: int) -> tuple[int, int]:
    """Return uncrease's default numbers of neighbours and landmarks, which every peer uses too."""
    return max(2 * d + 1, math.ceil(math.log2(n))), min(math.ceil(4 * math.sqrt(n)), 512)


def ours(X: Array, d: int = 2, **options: Any) -> Callable[[], Any]:
    from uncrease import LandmarkIsomap

    return lambda: LandmarkIsomap(d, backend="native", **options).fit(X).embedding_


def recipe(X: Array, d: int = 2) -> Callable[[], Any]:
    """Build Landmark-Isomap from the fastest routines of scikit-learn, NumPy and SciPy."""
    from scipy.linalg import eigh
    from scipy.sparse.csgraph import dijkstra
    from sklearn.neighbors import kneighbors_graph

    def fit() -> Any:
        k, count = sizes(len(X), d)
        graph = kneighbors_graph(X, k, mode="distance", n_jobs=2)
        graph = graph.maximum(graph.T)
        norms = np.einsum("ij,ij->i", X, X)
        landmarks, nearest = [0], np.full(len(X), np.inf)
        while len(landmarks) < count:
            last = landmarks[-1]
            np.minimum(nearest, norms - 2 * (X @ X[last]) + norms[last], out=nearest)
            landmarks.append(int(nearest.argmax()))
        squares = dijkstra(graph, indices=landmarks)
        squares *= squares
        if np.isinf(squares[0]).any():  # put disconnected components equally far apart
            squares[np.isinf(squares)] = nearest.max() + norms.max()
        block = (squares[:, landmarks] + squares[:, landmarks].T) / 2
        means = block.mean(1)
        centred = -(block - means - means[:, None] + means.mean()) / 2
        values, vectors = eigh(centred, subset_by_index=[count - d, count - 1])
        squares -= means[:, None]
        return squares.T @ (vectors / (-2 * np.sqrt(np.abs(values) + 1e-300)))

    return fit


def full_isomap(X: Array, d: int = 2) -> Callable[[], Any]:
    from sklearn.manifold import Isomap

    model = Isomap(n_neighbors=sizes(len(X), d)[0], n_components=d, n_jobs=2)
    return lambda: model.fit_transform(X)


def with_tapkee(X: Array, d: int = 2) -> Callable[[], Any]:
    import tapkee

    k, count = sizes(len(X), d)
    options = {"num_neighbors": k, "target_dimension": d, "landmark_ratio": count / len(X)}
    return lambda: tapkee.embed(X.T, method="l-isomap", **options)


def disparity(X: Array, Y: Array) -> str:
    from scipy.spatial import procrustes

    return f"disparity {procrustes(inputs.unrolled(X), Y)[2]:.2e}"


def trust(X: Array, Y: Array) -> str:
    from sklearn.manifold import trustworthiness

    step = len(X) // 1000
    return f"trustworthiness {trustworthiness(X[::step], Y[::step]):.3f}"


def finite(X: Array, Y: Array) -> str:
    return "finite" if np.isfinite(Y).all() else "NOT FINITE"


def roll(n: int) -> Callable[[], Array]:
    return partial(inputs.swiss_roll, n)


fixed = partial(ours, n_neighbors=17, n_landmarks=512)

WORKLOADS = [
    Workload(
        "peers/isomap-roll-5k",
        roll(5000),
        disparity,
        ours,
        {"recipe": Peer(recipe, 6), "tapkee": Peer(with_tapkee), "scikit-learn": Peer(full_isomap)},
    ),
    Workload(
        "peers/isomap-roll-100k",
        roll(100_000),
        disparity,
        ours,
        {"recipe": Peer(recipe, 20)},
    ),
    Workload(
        "peers/isomap-roll-100k-avx2",
        roll(100_000),
        disparity,
        ours,
        {"recipe": Peer(recipe, 20)},
        simd="avx2",
        peers_from="peers/isomap-roll-100k",
    ),
    Workload(
        "peers/isomap-mnist",
        inputs.mnist,
        trust,
        partial(ours, d=10),
        {
            "recipe": Peer(partial(recipe, d=10), 3),
            "scikit-learn": Peer(partial(full_isomap, d=10)),
        },
    ),
    Workload("scale/isomap-roll-10k", roll(10_000), disparity, fixed),
    Workload(
        "scale/isomap-roll-100k", roll(100_000), disparity, fixed, tenth="scale/isomap-roll-10k"
    ),
    Workload(
        "scale/isomap-roll-1m", roll(1_000_000), disparity, fixed, tenth="scale/isomap-roll-100k"
    ),
    Workload(
        "scale/isomap-defaults-1m",
        roll(1_000_000),
        disparity,
        ours,
        tenth="peers/isomap-roll-100k",
        memory_limit_mib=2048,
        most_growth=10,
    ),
    Workload("scale/isomap-mnist-50k", partial(inputs.mnist, 10), trust, partial(ours, d=10)),
    *(
        Workload(
            f"hard/{name}",
            partial(inputs.hard_case, name),
            finite,
            ours,
            {"recipe": Peer(recipe, 1)},
        )
        for name in (
            "duplicates",
            "islands",
            "two-blobs",
            "curve",
            "noise",
            "outlier",
            "flat-spectrum",
        )
    ),
]
