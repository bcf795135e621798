"""Shapes with known names, and data without any structure.

Each shape has uneven density, is turned at random into 30 columns, and gets noise in all of them
and 1% of outliers. Only the depth of a valley was tuned on these, with 10,000 rows or more.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import cos, pi, sin
from numpy.random import Generator

from folded_sheets import circle
from inputs import Array

COLUMNS = 30


class Known(NamedTuple):
    rows: Array
    name: str
    dimension: int
    n_loops: int


class Figure(NamedTuple):
    name: str
    dimension: int
    n_loops: int
    # Takes three uneven coordinates in [0, 1], and gives the columns of a figure of radius about 1.
    columns: Callable[[Array, Array, Array], list[Array]]


def rays(u: Array, v: Array, count: int) -> list[Array]:
    turn = 2 * pi * np.floor(count * v) / count
    return [1.5 * u * cos(turn + u / 2), 1.5 * u * sin(turn + u / 2), u * u / 2]


def two_forks(u: Array, v: Array) -> list[Array]:
    lineage = np.floor(3 * v)
    first, second = np.maximum(u - 0.3, 0), np.maximum(u - 0.65, 0)
    return [
        2.5 * u,
        2 * first * np.sign(lineage - 0.5),
        2.5 * second * np.array([0, 1, -1])[lineage.astype(int)],
    ]


def globe(u: Array, v: Array, height: float) -> list[Array]:
    z = 2 * v - 1
    return [np.sqrt(1 - z * z) * cos(2 * pi * u), np.sqrt(1 - z * z) * sin(2 * pi * u), height * z]


def islands(u: Array, v: Array, w: Array) -> list[Array]:
    return [*(1.5 * np.eye(4)[np.floor(4 * u).astype(int)].T), v / 3, w / 3]


FIGURES = {
    "wave": Figure("curve", 1, 0, lambda u, v, w: [3 * u, 0.6 * sin(9 * u)]),
    "spiral": Figure("curve", 1, 0, lambda u, v, w: circle(1.6 * u, 0.5 + 1.3 * u)),
    "three rays": Figure("tree", 1, 0, lambda u, v, w: rays(u, v, 3)),
    "two forks": Figure("tree", 1, 0, lambda u, v, w: two_forks(u, v)),
    "saddle ring": Figure("ring", 1, 1, lambda u, v, w: [*circle(u), 0.6 * sin(4 * pi * u)]),
    "flower": Figure("ring", 1, 1, lambda u, v, w: circle(u, 1 + 0.25 * cos(10 * pi * u))),
    "lemniscate": Figure("loops", 1, 2, lambda u, v, w: [1.6 * cos(2 * pi * u), sin(4 * pi * u)]),
    "saddle": Figure("sheet", 2, 0, lambda u, v, w: [2 * u, 2 * v, 2 * (u - 0.5) * (v - 0.5)]),
    "gutter": Figure("sheet", 2, 0, lambda u, v, w: [*circle(0.65 * u), 2 * v]),
    "vase": Figure("tube", 2, 1, lambda u, v, w: [*circle(u, 0.8 + 0.2 * sin(5 * v)), 2.5 * v]),
    "egg": Figure("sphere", 2, 0, lambda u, v, w: globe(u, v, 1.3)),
    "two phases": Figure("torus", 2, 2, lambda u, v, w: [*circle(u), *circle(v, 0.8)]),
    "bent brick": Figure("solid", 3, 0, lambda u, v, w: [2 * u, 1.6 * v, 1.4 * w + u * u / 2]),
    "islands": Figure("clusters", 0, 0, islands),
}
NOTHING: dict[str, Callable[[Generator, int, int], Array]] = {
    "Gaussian": lambda rng, n, p: rng.normal(size=(n, p)),
    "correlated": lambda rng, n, p: rng.normal(size=(n, p)) @ rng.normal(size=(p, p)),
    "Laplace": lambda rng, n, p: rng.laplace(size=(n, p)),
    "Student's t": lambda rng, n, p: rng.standard_t(4, (n, p)),
    "log-normal": lambda rng, n, p: rng.lognormal(0, 0.6, (n, p)),
    "counts": lambda rng, n, p: rng.poisson(6, (n, p)).astype(float),
}


def draw(figure: Figure, seed: int, n: int = 2000, noise: float = 0.03) -> Known:
    """The density varies threefold along each coordinate. `noise` is that of each column."""
    rng = np.random.default_rng(seed)
    even = rng.random((3, n))
    uneven = (even + sin(2 * pi * (even + rng.random((3, 1)))) / (4 * pi)) % 1
    flat = np.column_stack(figure.columns(*uneven))
    rows = flat @ np.linalg.qr(rng.normal(size=(COLUMNS, flat.shape[1])))[0].T
    rows += noise * rng.normal(size=rows.shape)
    rows[: n // 100] = rng.uniform(rows.min(0), rows.max(0), (n // 100, COLUMNS))
    return Known(rows, *figure[:3])


def shapes(seeds: range = range(5), n: int = 2000, noise: float = 0.03) -> list[Known]:
    return [draw(figure, seed, n, noise) for figure in FIGURES.values() for seed in seeds]


def without_structure() -> list[Known]:
    rng = np.random.default_rng(0)
    return [
        Known(make(rng, n, p), "none", 0, 0)
        for make in NOTHING.values()
        for n in (20, 50, 120, 300, 800, 2000)
        for p in (2, 3, 5, 10, 30, 100)
    ]
