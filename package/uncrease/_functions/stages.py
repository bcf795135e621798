"""Landmark-Isomap as plain functions: the whole of it, and stage by stage."""

from typing import Any

from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import Runner, require_memory
from uncrease._choices import Backend, PathMethod
from uncrease._functions.metrics import GraphMetric, as_space, flatten_points
from uncrease._io.graphs import as_graph
from uncrease._io.samples import is_sparse
from uncrease._io.values import as_indices, as_integer, as_matrix, as_optional_integer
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
    X: ArrayLike, d: int, *, backend: Backend = "auto", n_threads: int | None = None
) -> Floats:
    """Unroll the rows of X into d flat coordinates: Landmark-Isomap with every default.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The rows.
    d : int
        The number of coordinates. An axis that the data lacks is a zero column.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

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
    return Runner(backend, n_threads)(ref.intrinsic_geodesic_embedding, matrix, d)


def knn_graph(
    X: ArrayLike,
    k: int,
    *,
    metric: GraphMetric = "euclidean",
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> ref.Graph:
    """Link each row to its k nearest others, then join the components by their shortest edges.

    An edge exists if either end chose it, and weighs its distance. Ties go to the lowest row.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The rows, a stack of a manifold's points, or with "precomputed" their (n, n) distances.
    k : int
        The neighbours that each row chooses, at most n - 1.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan" or "precomputed".
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

    Returns
    -------
    Graph
        The connected graph, in compressed sparse rows.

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
    """Choose row 0, then always the row farthest from those chosen.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The rows, a stack of a manifold's points, or with "precomputed" their (n, n) distances.
    count : int
        The number of landmarks, at most n.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan" or "precomputed".
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

    Returns
    -------
    ndarray of shape (count,)
        Rows, in the order of their choice. Fewer, if all that remain coincide with a landmark.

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
    """Measure the shortest paths from each landmark to every row of a graph.

    Parameters
    ----------
    graph : Graph or sparse matrix of shape (n, n)
        Each stored entry is the length of an edge, a stored zero too. An edge exists if either end
        lists it, with the lesser of their lengths.
    landmarks : array-like of int of shape (L,)
        The rows to start from.
    path_method : {"auto", "dijkstra"}, default="auto"
        How shortest paths are found. "dijkstra" runs Dijkstra's algorithm from each landmark.
        "auto" solves 32 nearby landmarks at once where that is faster. Both give the same bits.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

    Returns
    -------
    ndarray of shape (L, n)
        The lengths of the paths, and infinity where there is none.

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
    """Give the rows of a graph d flat coordinates that keep the distances along its edges.

    The graph must be connected, and is embedded as it is. ``LandmarkIsomap(metric="precomputed")``
    repairs it first.

    Parameters
    ----------
    graph : Graph or sparse matrix of shape (n, n)
        Each stored entry is the length of an edge, a stored zero too. An edge exists if either end
        lists it, with the lesser of their lengths.
    d : int
        The number of coordinates. An axis that the data lacks is a zero column.
    n_landmarks : int, optional
        Default: ceil(4√n), at most 512, at least 2(d + 1), at most n. They are spread by their
        distances along the graph.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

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
    """Place points in d dimensions so that they keep the given distances as well as they can.

    Parameters
    ----------
    distances : array-like of shape (n, n)
        Distances, not their squares.
    d : int
        The number of coordinates. An axis that the data lacks is a zero column.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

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
