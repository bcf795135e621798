"""Default calls on wide float32 rows, beside the fastest other library for each job.

The sentences need UNCREASE_BENCHMARK_DATA, with a folder embeddings/ of .npz files. Each holds
`X`, the unit rows that sentence-transformers/all-MiniLM-L6-v2 gives for some short texts.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

import inputs
import picture_quality
from default_fits import FOLDER, squared_error, whole_map, with_superkmeans
from inputs import Array
from prototype_speed import ours
from workload import Peer, Workload

K = 15


def images() -> Array:
    return inputs.mnist(12).astype(np.float32)


def sentences(n: int = 100_000) -> Array:
    """Make unit rows that each mix two sentence embeddings, and so fill many dimensions."""
    files = sorted((Path(str(FOLDER)) / "embeddings").glob("*.npz"))
    texts = np.concatenate([np.load(file)["X"] for file in files if file.stem != "cifar10"])
    rng, X = np.random.default_rng(0), np.empty((n, texts.shape[1]), np.float32)
    for block in np.array_split(X, n // 5000 + 1):
        first, second = (rng.choice(texts, len(block)).astype(np.float32) for _ in range(2))
        block[:] = first + 0.6 * second
        block /= np.linalg.norm(block, axis=1, keepdims=True)
    return X


def with_rabitq(count: int, X: Array) -> Callable[[], Any]:
    from rabitqlib import RaBitQKMeans

    def fit() -> Array:
        means = RaBitQKMeans(X.shape[1], count, niter=10, num_threads=2)
        means.train(X)
        return np.asarray(means.centroids)

    return fit


def map_units(X: Array) -> Callable[[], Any]:
    fit = whole_map(X)
    return lambda: fit().prototypes_


def rabitq_per_unit(X: Array) -> Callable[[], Any]:
    return with_rabitq(len(map_units(X)()), X)


def graph(X: Array) -> Callable[[], Any]:
    from uncrease import NeighborGraph

    return lambda: NeighborGraph(K, backend="native").fit(X).indices_


def with_ann_search(X: Array) -> Callable[[], Any]:
    from ann_search import NNDescentIndex

    return lambda: NNDescentIndex(K).fit(X).extract_knn(K, include_self=False)[1]


def recall(X: Array, lists: Array) -> str:
    rows = np.random.default_rng(1).choice(len(X), 1000, replace=False)
    true = NearestNeighbors(n_neighbors=K + 1).fit(X).kneighbors(X[rows])[1][:, 1:]
    return f"recall {(true[:, :, None] == lists[rows, None]).any(2).mean():.3f}"


def embedding(model: str, X: Array, **options: Any) -> Callable[[], Any]:
    import uncrease

    estimator = getattr(uncrease, model)
    return lambda: estimator(backend="native", **options).fit(X).embedding_


def analysis(X: Array) -> Callable[[], Any]:
    from uncrease import GraphClustering, NeighborEmbedding, NeighborGraph

    def run() -> Array:
        shared = NeighborGraph(backend="native").fit(X)
        NeighborEmbedding().fit(shared)
        return GraphClustering().fit_predict(shared)

    return run


def with_evoc(X: Array) -> Callable[[], Any]:
    from evoc import EVoC

    EVoC().fit(X[:5000])  # triggers the JIT compilation
    return lambda: EVoC().fit_predict(X)


def clusters_of_graph(X: Array) -> Callable[[], Any]:
    from uncrease import GraphClustering, NeighborGraph

    shared = NeighborGraph(backend="native").fit(X)
    return lambda: GraphClustering().fit_predict(shared)


def leiden_on_graph(X: Array) -> Callable[[], Any]:
    import igraph

    from uncrease import NeighborGraph

    edges = np.transpose(NeighborGraph().fit_transform(X).nonzero())
    shared = igraph.Graph(len(X), edges).simplify()
    return lambda: np.array(shared.community_leiden("modularity").membership)


def cluster_count(X: Array, labels: Array) -> str:
    return f"{labels.max() + 1} clusters"


def kept_neighbours(X: Array, Y: Array) -> str:
    return f"recall {picture_quality.scores(X, np.zeros(len(X)), Y)['recall']:.2f}"


def at_both_levels(name: str, *parts: Any) -> list[Workload]:
    return [Workload(name, *parts), Workload(f"{name}-avx2", *parts, simd="avx2", peers_from=name)]


def jobs_on(name: str, data: Callable[[], Array], lead: float) -> list[Workload]:
    gas = partial(ours, "NeuralGas", n_prototypes=256)
    k_means = {
        "RaBitQKMeans": Peer(partial(with_rabitq, 256), 1),
        "superkmeans": Peer(partial(with_superkmeans, count=256), 2),
    }
    descent = {"ann-search": Peer(with_ann_search, 2.5)}
    return [
        *at_both_levels(f"wide/gas-256-{name}", data, squared_error, gas, k_means),
        *at_both_levels(f"wide/graph-{name}", data, recall, graph, descent),
        *at_both_levels(
            f"wide/analysis-{name}", data, cluster_count, analysis, {"EVoC": Peer(with_evoc, lead)}
        ),
    ]


picture = partial(embedding, "NeighborEmbedding")
WORKLOADS = jobs_on("images", images, 2)
if FOLDER:
    WORKLOADS += [
        *jobs_on("sentences", sentences, 3),
        *at_both_levels(
            "wide/map-sentences",
            sentences,
            squared_error,
            map_units,
            {"RaBitQKMeans": Peer(rabitq_per_unit, 1)},
        ),
        Workload(
            "wide/clusters-sentences",
            sentences,
            cluster_count,
            clusters_of_graph,
            {"Leiden": Peer(leiden_on_graph, 2)},
        ),
        Workload(
            "wide/analysis-sentences-1m",
            partial(sentences, 1_000_000),
            cluster_count,
            analysis,
            tenth="wide/analysis-sentences",
            most_growth=16,
        ),
        # 100,000 sentences take 146 MiB. The geodesics of 512 landmarks take 391 more.
        Workload(
            "wide/picture-sentences", sentences, kept_neighbours, picture, memory_limit_mib=293
        ),
        Workload(
            "wide/isomap-sentences",
            sentences,
            kept_neighbours,
            partial(embedding, "LandmarkIsomap"),
            memory_limit_mib=293 + 391,
        ),
        Workload(
            "wide/picture-sentences-1m",
            partial(sentences, 1_000_000),
            kept_neighbours,
            picture,
            tenth="wide/picture-sentences",
            most_growth=16,
        ),
    ]
