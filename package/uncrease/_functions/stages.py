"""Landmark-Isomap and each of its stages as plain functions."""

from typing import Any

from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import Runner, require_memory
from uncrease._choices import Backend, PathMethod
from uncrease._functions.metrics import GraphMetric, as_space, flatten_points
from uncrease._io.graphs import as_graph
from uncrease._io.samples import is_sparse
from uncrease._io.values import as_flag, as_indices, as_integer, as_matrix, as_optional_integer
from uncrease_ref import Floats, Indices, default_landmarks, default_neighbors


def require_isomap_memory(n: int, options: ref.IsomapOptions) -> None:
    d = options.n_components
    if n < 2 or d < 1:
        return
    k = min(options.n_neighbors or default_neighbors(n, d), n)
    count = min(options.n_landmarks or default_landmarks(n, d), n)
    kept = n * count if 8 * n * count <= options.memory_budget else 0
    require_memory(
        n * (4 * k + 2 * d + 70) + kept + 4 * count**2,
        f"Isomap of {n:,} rows in {d:,} dimensions, with {k:,} neighbours and {count:,} landmarks,",
    )


def intrinsic_geodesic_embedding(
    X: ArrayLike,
    d: int,
    *,
    repair: bool = True,
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> Floats:
    """Embed the rows of X in d dimensions, using Landmark-Isomap with its default settings.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The samples.
    d : int
        The number of dimensions. If the data has fewer, the remaining columns are zero.
    repair : bool, default=True
        Whether to repair the neighbour graph, as :class:`LandmarkIsomap` does.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    ndarray of shape (n, d)
        The coordinates. Input without rows or columns gives zeros.

    Examples
    --------
    >>> intrinsic_geodesic_embedding([[4, -2, 1], [4, 4, 9]], 1).tolist()
    [[-5.0], [5.0]]
    """
    matrix, d = as_matrix("X", X), as_integer("d", d)
    require_memory(len(matrix) * d, f"d={d} for {len(matrix):,} rows")
    require_isomap_memory(len(matrix), ref.IsomapOptions(d))
    run = Runner(backend, n_threads)
    return run(ref.intrinsic_geodesic_embedding, matrix, d, repair=as_flag("repair", repair))


def knn_graph(
    X: ArrayLike,
    k: int,
    *,
    metric: GraphMetric = "euclidean",
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> ref.Graph:
    """Build a connected k-nearest-neighbour graph.

    Two rows are linked if either is among the k nearest neighbours of the other, and the weight of
    the edge is their distance. Ties go to the lowest row index. Connected components are then
    joined by the shortest edges between them.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The samples, an array of points of a manifold, or with "precomputed" an (n, n) distance
        matrix.
    k : int
        The number of neighbours of each row, at most n - 1.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan" or "precomputed".
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    Graph
        The connected graph, in compressed sparse row (CSR) format.

    Examples
    --------
    >>> knn_graph([[0], [1], [2], [50], [51], [52]], 2).n_bridges
    1
    """
    space = as_space(metric)
    matrix, k = as_matrix("X", flatten_points("X", X, space)), as_integer("k", k)
    require_memory(4 * len(matrix) * min(k, len(matrix)), f"k={k} for {len(matrix):,} rows")
    return Runner(backend, n_threads)(ref.knn_graph, matrix, k, space)


def farthest_point_landmarks(
    X: ArrayLike,
    count: int,
    *,
    metric: GraphMetric = "euclidean",
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> Indices:
    """Choose landmarks by farthest-point sampling, starting from row 0.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The samples, an array of points of a manifold, or with "precomputed" an (n, n) distance
        matrix.
    count : int
        The number of landmarks, at most n.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan" or "precomputed".
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    ndarray of shape (count,)
        The row indices, in the order in which they were chosen. There are fewer than `count` if all
        remaining rows coincide with a landmark.

    Examples
    --------
    >>> farthest_point_landmarks([[0], [1], [3], [7]], 3).tolist()
    [0, 3, 2]
    """
    space = as_space(metric)
    matrix, count = as_matrix("X", flatten_points("X", X, space)), as_integer("count", count)
    return Runner(backend, n_threads)(ref.farthest_point_landmarks, matrix, count, space)


def landmark_geodesics(
    graph: Any,
    landmarks: ArrayLike,
    *,
    path_method: PathMethod = "auto",
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> Floats:
    """Compute the shortest-path distance from each landmark to every node of a graph.

    Parameters
    ----------
    graph : Graph or sparse matrix of shape (n, n)
        Each stored entry, including an explicit zero, is the length of an edge. A sparse
        matrix is treated as undirected: if both directions are stored, the shorter length is used.
        A ``Graph`` must list each edge at both ends, as that of ``knn_graph`` does.
    landmarks : array-like of int of shape (L,)
        The indices of the source nodes.
    path_method : {"auto", "dijkstra"}, default="auto"
        How shortest paths are found. "dijkstra" runs Dijkstra's algorithm from each landmark.
        "auto" solves 32 nearby landmarks at once where that is faster. The results are
        bit-identical.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    ndarray of shape (L, n)
        The path lengths. Unreachable nodes have an infinite distance.

    Examples
    --------
    >>> landmark_geodesics(knn_graph([[0], [1], [3], [7]], 1), [0]).tolist()
    [[0.0, 1.0, 3.0, 7.0]]
    """
    links, sources = as_graph("graph", graph), as_indices("landmarks", landmarks)
    require_memory(links.size * len(sources), f"{len(sources):,} landmarks for {links.size:,} rows")
    run = Runner(backend, n_threads, path_method=path_method)
    if is_sparse(graph):
        links = run.twin(ref.undirected_graph)(links)
    return run(ref.landmark_geodesics, links, sources)


def embed_graph(
    graph: Any,
    d: int,
    n_landmarks: int | None = None,
    *,
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> Floats:
    """Embed the nodes of a graph in d dimensions, preserving shortest-path distances.

    The graph must be connected, and is used unchanged. To repair it first, use
    ``LandmarkIsomap(metric="precomputed")``.

    Parameters
    ----------
    graph : Graph or sparse matrix of shape (n, n)
        Each stored entry, including an explicit zero, is the length of an edge. The graph is
        treated as undirected. If both directions are stored, the shorter length is used.
    d : int
        The number of dimensions. If the data has fewer, the remaining columns are zero.
    n_landmarks : int, optional
        The number of landmarks, which are chosen by farthest-point sampling along the graph. The
        default is ceil(4√n), limited to at most 512, at least 2(d+1) and at most n.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    ndarray of shape (n, d)
        The coordinates.

    Examples
    --------
    >>> embed_graph(knn_graph([[0, 0], [0, 3], [4, 3]], 1), 1).round(2).tolist()
    [[-3.33], [-0.33], [3.67]]
    """
    links, d = as_graph("graph", graph), as_integer("d", d)
    count = as_optional_integer("n_landmarks", n_landmarks)
    require_isomap_memory(links.size, ref.IsomapOptions(d, 1, count))
    return Runner(backend, n_threads)(ref.embed_graph, links, d, count)


def classical_mds(
    distances: ArrayLike, d: int, *, backend: Backend = "auto", n_threads: int | None = None
) -> ref.Mds:
    """Embed points in d dimensions from their distances, by classical multidimensional scaling.

    Parameters
    ----------
    distances : array-like of shape (n, n)
        The pairwise distances (not squared).
    d : int
        The number of dimensions. If the data has fewer, the remaining columns are zero.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    Mds
        The coordinates, of shape (n, d), and the d eigenvalues.

    Examples
    --------
    >>> classical_mds([[0, 6], [6, 0]], 1).coordinates.tolist()
    [[-3.0], [3.0]]
    """
    matrix, d = as_matrix("distances", distances), as_integer("d", d)
    require_memory(3 * matrix.size + len(matrix) * d, f"d={d} for {len(matrix):,} points")
    return Runner(backend, n_threads)(ref.classical_mds, matrix, d)
