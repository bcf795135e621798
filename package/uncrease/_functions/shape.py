"""find_shape, which takes its rows in every form that the models on a neighbour graph do."""

from typing import Any

from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._choices import Backend, Missing, NeighborSearch
from uncrease._estimators.measured import Scale
from uncrease._estimators.neighbor_graph import NeighborGraph
from uncrease._estimators.on_graph import OnGraph, count_rows
from uncrease._estimators.searching import require_memory_for_clusters
from uncrease._functions.metrics import GraphMetric
from uncrease._io.values import as_choice, as_optional_integer
from uncrease._shape import Shape


class ShapeFinder(OnGraph):
    def __init__(
        self,
        metric: GraphMetric = "euclidean",
        scale: Scale = None,
        missing: Missing = "error",
        neighbors: NeighborSearch = "auto",
        backend: Backend = "auto",
        n_threads: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._store(locals())

    def _fitted_space(self) -> None:
        return None

    def fit(self, X: Any, root: int | None, tree: ref.ClusterTree | None = None) -> ref.Shape:
        with self._fitting(X) as data:
            neighbors = as_choice("neighbors", self.neighbors, NeighborSearch)
            options = ref.ShapeOptions(
                as_optional_integer("root", root), self._space(), neighbors, tree
            )
            require_memory_for_clusters(count_rows(data))
            return self._runner(training=True)(ref.find_shape, data, options)


def find_shape(
    X: ArrayLike | NeighborGraph,
    *,
    root: int | None = None,
    metric: GraphMetric = "euclidean",
    scale: Scale = None,
    missing: Missing = "error",
    neighbors: NeighborSearch = "auto",
    backend: Backend = "auto",
    n_threads: int | None = None,
    verbose: bool = False,
) -> Shape:
    """Say what shape the data has, and give each row its coordinates on that shape.

    It finds the dimension, the loops and the branches of the rows' neighbour graph, and names the
    shape from those. If the evidence is weak, the name is "none". It uses no random numbers.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n, p), or NeighborGraph
        The samples, an array of points of a manifold, or a fitted graph, whose metric and scale
        are then used. With "precomputed", an (n, n) matrix of distances, dense or sparse.
    root : int, optional
        The row that positions and branches are measured from, such as the earliest cell. By
        default a curve or a tree is measured from one of its ends, and other shapes not at all.
    metric : str or Manifold, default="euclidean"
        "euclidean", "cosine", "manhattan", "precomputed" or a manifold.
    scale : "std", array-like of shape (p,) or dict, optional
        A divisor for each column, applied inside the distance. "std" uses the standard deviations,
        which suits columns in different units.
    missing : {"error", "ignore"}, default="error"
        How to treat missing values (NaN). "error" raises. With "ignore", a distance uses only the
        columns observed in both rows, and their sum is scaled by p over the number of those
        columns.
    neighbors : {"auto", "exact", "approximate"}, default="auto"
        How nearest neighbours are found. "auto" searches approximately if there are many rows of 9
        to 4,096 columns, where an exact search would take quadratic time. The search measures its
        own recall.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.
    verbose : bool, default=False
        Whether to show a progress bar while fitting.

    Returns
    -------
    Shape
        The name, the dimension, the loops, and each row's coordinates. Print it for a summary.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> shape = find_shape(make_swiss_roll(2000, noise=0.3, random_state=0)[0])
    >>> shape.name, shape.dimension, shape.n_loops
    ('sheet', 2, 0)
    """
    finder = ShapeFinder(metric, scale, missing, neighbors, backend, n_threads, verbose)
    return Shape(finder.fit(X, root))
