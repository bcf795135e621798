"""Chart seeds, and the race between the geodesic and the linear one."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import Runner
from uncrease._choices import Backend, ChartKind
from uncrease._io.values import as_choice, as_integer, as_matrix
from uncrease_ref import Floats


class SeedRace(NamedTuple):
    """What :func:`race_seeds` returns.

    Attributes
    ----------
    winner : {"pca", "intrinsic"}
        The seed that won.
    coords : ndarray of shape (n, dim)
        The winner's coordinates.
    evidence : dict of str to float
        That of each seed, per value of X. Higher is better.
    """

    winner: Literal["pca", "intrinsic"]
    coords: Floats
    evidence: dict[str, float]


def _chart(kind: ChartKind, dim: int) -> ref.Chart:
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
    """Give each row coordinates in several charts, from one Landmark-Isomap embedding.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The rows.
    kinds : list of {"flat", "periodic", "sphere", "torus"}
        Flat coordinates lie in [-0.5, 0.5], and phases in [0, 1). "periodic" is one phase and then
        flat coordinates, "torus" all phases, and "sphere" latitude and longitude in radians.
    dims : list of int
        The number of coordinates of each chart.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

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
    """Give each row coordinates in several charts, from the principal axes.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The rows.
    kinds : list of {"flat", "periodic", "sphere", "torus"}
        Flat coordinates lie in [-0.5, 0.5], and phases in [0, 1). "periodic" is one phase and then
        flat coordinates, "torus" all phases, and "sphere" latitude and longitude in radians.
    dims : list of int
        The number of coordinates of each chart.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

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
    kind: ChartKind = "flat",
    dim: int = 2,
    *,
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> SeedRace:
    """Choose between the principal and the geodesic axes, by how well each explains X.

    A smooth map is fitted from each seed back to X, and judged by its Gaussian REML evidence. PCA
    stays unless it is beaten.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The rows.
    kind : {"flat", "periodic", "sphere", "torus"}, default="flat"
        The chart. Flat coordinates lie in [-0.5, 0.5], and phases in [0, 1).
    dim : int, default=2
        The number of coordinates.
    backend : {"auto", "native", "reference"}, default="auto"
        The C++ core or the NumPy reference, which give the same bits. "auto" takes the core if it
        is installed.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

    Returns
    -------
    SeedRace
        The winner, its coordinates, and the evidence of both.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> race_seeds(make_swiss_roll(1000, random_state=0)[0]).winner
    'intrinsic'
    """
    race = Runner(backend, n_threads)(ref.race_seeds, as_matrix("X", X), _chart(kind, dim))
    evidence = {"pca": race.pca_evidence, "intrinsic": race.intrinsic_evidence}
    return SeedRace("intrinsic" if race.intrinsic_wins else "pca", race.coords, evidence)
