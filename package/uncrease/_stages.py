"""Landmark-Isomap as plain functions: the whole of it, and stage by stage."""

import numpy as np
from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import Backend, Runner
from uncrease._inputs import as_floats, as_indices, as_integer, as_matrix
from uncrease._memory import require_memory
from uncrease._metrics import Metric, as_space, flatten_points
from uncrease_ref.embedding.isomap import default_landmarks, default_neighbors
from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_indices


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
    d : int
        The number of coordinates. An axis that the data lacks is a zero column.
    backend : {"auto", "native", "reference"}
    n_threads : int, optional
        Neither this nor the backend changes a bit of the result.

    Returns
    -------
    ndarray of shape (n, d)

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
    metric: Metric = "euclidean",
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> ref.Graph:
    """Link each row to its k nearest others, then join the components by their shortest edges.

    An edge exists if either end chose it, and weighs its distance. Ties go to the lowest row.

    Returns
    -------
    Graph
        Compressed sparse rows: ``indptr``, ``indices``, ``weights``, and ``n_bridges``.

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
    metric: Metric = "euclidean",
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> Indices:
    """Choose row 0, then always the row farthest from those chosen.

    Returns
    -------
    ndarray of shape (count,)
        Fewer, if all remaining rows coincide with a landmark.

    Examples
    --------
    >>> farthest_point_landmarks([[0], [1], [3], [7]], 3).tolist()
    [0, 3, 2]
    """
    space = as_space(metric)
    matrix, count = as_matrix("X", flatten_points("X", X, space)), as_integer("count", count)
    return Runner(backend, n_threads)(ref.farthest_point_landmarks, matrix, count, space)


def landmark_geodesics(
    graph: ref.Graph,
    landmarks: ArrayLike,
    *,
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> Floats:
    """Measure the shortest paths from each landmark to every row of a :func:`knn_graph`.

    Returns
    -------
    ndarray of shape (len(landmarks), n)

    Examples
    --------
    >>> landmark_geodesics(knn_graph([[0], [1], [3], [7]], 1), [0]).tolist()
    [[0.0, 1.0, 3.0, 7.0]]
    """
    if not all(hasattr(graph, part) for part in ("indptr", "indices", "weights")):
        raise TypeError("graph must have indptr, indices and weights, as knn_graph returns them")
    indptr = as_indices("graph.indptr", graph.indptr)
    indices = as_indices("graph.indices", graph.indices)
    weights = as_floats("graph.weights", graph.weights).ravel()
    sources, n = as_indices("landmarks", landmarks), len(indptr) - 1
    check_indices("graph.indices", indices, n)
    require_memory(n * len(sources), f"{len(sources):,} landmarks for {n:,} rows")
    checked = ref.Graph(indptr, indices.astype(np.int32), weights, 0)
    return Runner(backend, n_threads)(ref.landmark_geodesics, checked, sources)


def classical_mds(
    distances: ArrayLike, d: int, *, backend: Backend = "auto", n_threads: int | None = None
) -> ref.Mds:
    """Place points in d dimensions so that they keep the given distances as well as they can.

    Parameters
    ----------
    distances : array-like of shape (n, n)
        Distances, not their squares.
    d : int

    Returns
    -------
    coordinates : ndarray of shape (n, d)
    eigenvalues : ndarray of shape (d,)
        Descending. Both are zero for an axis whose eigenvalue is not above 1e-9 of the largest.

    Examples
    --------
    >>> classical_mds([[0, 6], [6, 0]], 1).coordinates.tolist()
    [[-3.0], [3.0]]
    """
    matrix, d = as_matrix("distances", distances), as_integer("d", d)
    require_memory(3 * matrix.size + len(matrix) * d, f"d={d} for {len(matrix):,} points")
    return Runner(backend, n_threads)(ref.classical_mds, matrix, d)
