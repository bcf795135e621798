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
    """The winner ("pca" or "intrinsic"), its coordinates, and each seed's evidence."""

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
    kinds : list of {"flat", "periodic", "sphere", "torus"}
        Flat coordinates lie in [-0.5, 0.5], and phases in [0, 1). "periodic" is one phase and
        then flat coordinates, "torus" all phases, "sphere" latitude and longitude in radians.
    dims : list of int
        The number of coordinates of each chart.

    Returns
    -------
    ndarray of shape (len(kinds), n, max(dims))
        Padded with zeros.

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
    """Do as :func:`intrinsic_seed`, but from the principal axes."""
    return _seed(ref.pca_seed, X, kinds, dims, Runner(backend, n_threads))


def race_seeds(
    X: ArrayLike,
    kind: ChartKind = "flat",
    dim: int = 2,
    *,
    backend: Backend = "auto",
    n_threads: int | None = None,
) -> SeedRace:
    """Choose between the two seeds by how well a smooth map leads from each back to X.

    The measure is Gaussian REML evidence, per value of X. PCA stays unless it is beaten.

    Returns
    -------
    SeedRace
        ``winner``, its ``coords`` of shape (n, dim), and ``evidence`` by name.

    Examples
    --------
    >>> from sklearn.datasets import make_swiss_roll
    >>> race_seeds(make_swiss_roll(1000, random_state=0)[0]).winner
    'intrinsic'
    """
    race = Runner(backend, n_threads)(ref.race_seeds, as_matrix("X", X), _chart(kind, dim))
    evidence = {"pca": race.pca_evidence, "intrinsic": race.intrinsic_evidence}
    return SeedRace("intrinsic" if race.intrinsic_wins else "pca", race.coords, evidence)
