"""Seeds (initial coordinates for a map) from PCA or Isomap, and the choice between the two."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._choices import Backend, ChartKind
from uncrease._functions.metrics import Metric, as_space, flatten_points
from uncrease._io.values import as_choice, as_integer, as_matrix
from uncrease_ref import Floats


class SeedRace(NamedTuple):
    """The result of :func:`race_seeds`.

    Attributes
    ----------
    winner : {"pca", "intrinsic"}
        The seed that was chosen.
    coords : ndarray of shape (n, dim)
        The coordinates of the chosen seed.
    evidence : dict of str to float
        The log evidence of each seed, divided by the number of entries of X. Higher is better.
    """

    winner: Literal["pca", "intrinsic"]
    coords: Floats
    evidence: dict[str, float]


def _chart(kind: str, dim: int) -> ref.Chart:
    return ref.Chart(as_choice("kind", kind, ChartKind), as_integer("dim", dim))


def _seed(
    function: Callable[[Floats, list[ref.Chart]], list[Floats]],
    X: ArrayLike,
    kinds: Sequence[ChartKind],
    dims: Sequence[int],
    run: Runner,
) -> Floats:
    if np.ndim(kinds) != 1 or np.ndim(dims) != 1 or len(kinds) != len(dims):
        raise ValueError(f"kinds={kinds!r} and dims={dims!r} must be lists of equal length")
    matrix = as_matrix("X", X)
    seeds = run(function, matrix, list(map(_chart, kinds, dims)))
    return np.array(seeds).reshape(len(kinds), len(matrix), max(dims, default=0))


def intrinsic_seed(
    X: ArrayLike,
    kinds: Sequence[ChartKind],
    dims: Sequence[int],
    *,
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> Floats:
    """Compute initial coordinates in one or more charts, from one Landmark-Isomap embedding.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The samples.
    kinds : list of {"flat", "periodic", "sphere", "torus"}
        The type of each chart (coordinate system). "flat" coordinates are in [-0.5, 0.5]. "torus"
        coordinates are phases in [0, 1). "periodic" has one phase followed by flat coordinates.
        "sphere" has latitude and longitude in radians.
    dims : list of int
        The number of coordinates of each chart.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    ndarray of shape (len(kinds), n, max(dims))
        The coordinates in each chart, padded with zeros.

    Examples
    --------
    >>> intrinsic_seed([[0, 0], [1, 1], [2, 2]], ["flat"], [1]).round(6).tolist()
    [[[-0.5], [0.0], [0.5]]]
    """
    return _seed(ref.intrinsic_seed, X, kinds, dims, Runner(backend, n_threads))


def pca_seed(
    X: ArrayLike,
    kinds: Sequence[ChartKind],
    dims: Sequence[int],
    *,
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> Floats:
    """Compute initial coordinates in one or more charts, from the principal components.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The samples.
    kinds : list of {"flat", "periodic", "sphere", "torus"}
        The type of each chart (coordinate system). "flat" coordinates are in [-0.5, 0.5]. "torus"
        coordinates are phases in [0, 1). "periodic" has one phase followed by flat coordinates.
        "sphere" has latitude and longitude in radians.
    dims : list of int
        The number of coordinates of each chart.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    ndarray of shape (len(kinds), n, max(dims))
        The coordinates in each chart, padded with zeros.

    Examples
    --------
    >>> pca_seed([[0, 0], [1, 1], [2, 2]], ["flat"], [1]).round(6).tolist()
    [[[-0.5], [0.0], [0.5]]]
    """
    return _seed(ref.pca_seed, X, kinds, dims, Runner(backend, n_threads))


def race_seeds(
    X: ArrayLike,
    kind: Literal[ChartKind, "auto"] = "flat",
    dim: int = 2,
    *,
    metric: Metric = "euclidean",
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> SeedRace:
    """Choose between the PCA seed and the Isomap seed, by how well each explains X.

    A smooth function is fitted from each seed's coordinates back to X, and scored by its Gaussian
    restricted maximum likelihood (REML) evidence. PCA is chosen unless the Isomap seed is better.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The samples.
    kind : {"flat", "periodic", "sphere", "torus", "auto"}, default="flat"
        The type of chart (coordinate system). Flat coordinates are in [-0.5, 0.5], and phases are
        in [0, 1). "auto" takes the ``chart`` of :func:`find_shape`.
    dim : int, default=2
        The number of coordinates. With "auto", the shape decides that too.
    metric : {"euclidean", "cosine", "manhattan"} or Manifold, default="euclidean"
        The distance that Isomap follows. PCA and the fitted function see the entries of each
        point, and under "cosine" the rows scaled to unit length.
    backend : {"auto", "native", "reference"}, default="auto"
        Whether to run the C++ core ("native") or the NumPy reference implementation. Their results
        are bit-identical. "auto" uses the C++ core if it is installed.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Returns
    -------
    SeedRace
        The chosen seed, its coordinates, and the evidence of both seeds.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> race_seeds(make_swiss_roll(1000, random_state=0)[0]).winner
    'intrinsic'
    """
    space = as_space(metric, precomputed=False)
    matrix = as_matrix("X", flatten_points("X", X, space))
    run = Runner(backend, n_threads)
    if as_choice("kind", kind, Literal[ChartKind, "auto"]) == "auto":
        chart = ref.chart_of(run(ref.find_shape, matrix, ref.ShapeOptions(space=space)))
    else:
        chart = _chart(kind, dim)
    race = run(ref.race_seeds, matrix, chart, space=space)
    evidence = {"pca": race.pca_evidence, "intrinsic": race.intrinsic_evidence}
    return SeedRace("intrinsic" if race.intrinsic_wins else "pca", race.coords, evidence)
