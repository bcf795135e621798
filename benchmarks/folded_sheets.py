"""Folded sheets that should unroll, loops that should stay closed, and data that is flat already.

A shape takes a random generator, and returns rows and the ground truth for the first of them: flat
coordinates for a fold, or an angle for a loop. The repair's constants were tuned on FOLDS and
LOOPS, among others, and checked on UNSEEN_FOLDS and UNSEEN_LOOPS.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy import cos, pi, sin
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.spatial import KDTree, procrustes
from scipy.spatial.distance import cdist

Array = NDArray[Any]
Case = tuple[Array, Array]
Shape = Callable[[Generator], Case]
Path = Callable[[Array], list[Array]]  # from [0, 1] to a curve
Embed = Callable[[Array, int], Array]


def trace(path: Path, places: Array, evenly: bool) -> Case:
    """Return points of a path and their arc lengths. `evenly` spaces `places` by arc length."""
    steps = np.linspace(0, 1, 20_001)
    lengths = np.r_[0, np.linalg.norm(np.diff(path(steps), axis=1), axis=0).cumsum()]
    if evenly:
        places = np.interp(places * lengths[-1], lengths, steps)
    return np.column_stack(path(places)), np.interp(places, steps, lengths)


def fold(
    path: Path,
    widths: tuple[float, ...],
    n: int,
    rng: Generator,
    *,
    evenly: bool = False,
    keep: Callable[[Array, Array], Array] | None = None,
    skewed: bool = False,
    **faults: Any,
) -> Case:
    """Extrude a path into a sheet. `keep` selects rows by their two relative coordinates."""
    shares = rng.random((4 * n, 1 + len(widths)))
    if skewed:
        shares[:, 1] = rng.beta(1.2, 2.5, len(shares))
    shares = (shares if keep is None else shares[keep(*shares.T)])[:n]
    points, along = trace(path, shares[:, 0], evenly)
    across = shares[:, 1:] * widths
    return spoil(np.hstack([points, across]), rng, **faults), np.column_stack([along, across])


def loop(path: Path, height: float, n: int, rng: Generator, **faults: Any) -> Case:
    places = rng.random(n)
    rows = np.column_stack([*path(places), height * rng.random(n)])
    return spoil(rows, rng, **faults), 2 * pi * places


def spoil(
    X: Array,
    rng: Generator,
    *,
    columns: int = 0,
    noise: float = 0,
    tails: float = 0,
    outliers: float = 0,
    copies: int = 1,
    jitter: float = 0,
    rounding: float = 0,
    last_row: tuple[float, ...] = (),
) -> Array:
    if columns:
        X = X @ np.linalg.qr(rng.normal(size=(columns, X.shape[1])))[0].T
    X = X + noise * rng.normal(size=X.shape) + tails * rng.laplace(size=X.shape)
    X = np.tile(X, (copies, 1))
    X += jitter * rng.normal(size=X.shape)
    strays = rng.uniform(X.min(0), X.max(0), (round(outliers * len(X)), X.shape[1]))
    X = np.vstack([X, strays, *([last_row] if last_row else [])])
    return rounding * np.round(X / rounding) if rounding else X


def spiral(turns: float, squash: float = 1) -> Path:
    def path(u: Array) -> list[Array]:
        t = 1.5 * pi + 2 * pi * turns * u
        return [t * cos(t), squash * t * sin(t)]

    return path


def letter_s(u: Array) -> list[Array]:
    t = 3 * pi * (u - 0.5)
    return [sin(t), np.sign(t) * (cos(t) - 1)]


def helix(u: Array) -> list[Array]:
    return [cos(8 * pi * u), sin(8 * pi * u), 0.8 * pi * u]


def circle(u: Array, radius: Array | float = 1.0) -> list[Array]:
    return [radius * cos(2 * pi * u), radius * sin(2 * pi * u)]


def trefoil(u: Array) -> list[Array]:
    t = 2 * pi * u
    return [sin(t) + 2 * sin(2 * t), cos(t) - 2 * cos(2 * t), -sin(3 * t)]


def shape(kind: Callable[..., Case], *arguments: Any, **options: Any) -> Shape:
    return partial(kind, *arguments, **options)


def roll(n: int, turns: float = 1.5, **options: Any) -> Shape:
    return shape(fold, spiral(turns), (21,), n, **options)


FOLDS = {
    "roll of 400": roll(400),
    "roll of 500, noise 0.3": roll(500, noise=0.3),
    "roll of 1,000, noise 0.5": roll(1000, noise=0.5),
    "roll of 2,500, noise 0.6": roll(2500, noise=0.6),
    "roll of 2,500, noise 0.8": roll(2500, noise=0.8),
    "roll of 10,000, noise 0.8": roll(10_000, noise=0.8),
    "roll of 10,000, noise 1": roll(10_000, noise=1),
    "roll of 3,000, 1% outliers": roll(3000, noise=0.1, outliers=0.01),
    "roll of 3,000, 5% outliers": roll(3000, noise=0.1, outliers=0.05),
    "roll of 10,000, 1% outliers": roll(10_000, noise=0.3, outliers=0.01),
    "roll with a far row": roll(2000, last_row=(-99, 0, 10)),
    "roll in ten copies": roll(1000, copies=10),
    "roll of three turns": roll(2000, 3, noise=0.1),
    "roll of uneven density": roll(2000, noise=0.1, skewed=True),
    "roll in 50 columns": roll(2000, noise=0.5, columns=50),
    "roll with a hole": roll(
        2000, noise=0.3, keep=lambda u, v: np.maximum(abs(u - 0.5), abs(v - 0.5)) > 0.17
    ),
    "S, noise 0.2": shape(fold, letter_s, (2,), 1500, noise=0.2),
    "S, 2% outliers": shape(fold, letter_s, (2,), 1500, noise=0.05, outliers=0.02),
    "helix of 600": shape(fold, helix, (), 600, noise=0.05),
    "helix of 2,000, noise 0.08": shape(fold, helix, (), 2000, noise=0.08),
}
LOOPS = {
    "ring of 200": shape(loop, circle, 0, 200),
    "ring of 720": shape(loop, circle, 0, 720),
    "ring of 2,000": shape(loop, circle, 0, 2000),
    "ring, noise 0.08": shape(loop, circle, 0, 1000, noise=0.08),
    "trefoil": shape(loop, trefoil, 0, 800, noise=0.05),
    "band": shape(loop, circle, 0.4, 600, noise=0.02),
    "tube": shape(loop, circle, 2, 1500, noise=0.02),
}


def accordion(u: Array) -> list[Array]:
    return [6 * u, 2 * sin(5 * pi * u)]


def meander(u: Array) -> list[Array]:
    """Make loops like a river's, which nearly touch at their necks."""
    return [6 * u - 0.3 * sin(8 * pi * u), sin(4 * pi * u)]


def double_spiral(u: Array) -> list[Array]:
    side, t = np.sign(u - 0.5), 4.5 * pi * abs(u - 0.5)
    return [side * t * cos(t), side * t * sin(t)]


def conical_spring(u: Array) -> list[Array]:
    return [(1 + u) * cos(10 * pi * u), (1 + u) * sin(10 * pi * u), 4 * u]


def cinquefoil(u: Array) -> list[Array]:
    t = 2 * pi * u
    return [(2 + cos(5 * t)) * cos(2 * t), (2 + cos(5 * t)) * sin(2 * t), sin(5 * t)]


def saddle_ring(u: Array) -> list[Array]:
    return [*circle(u), 0.5 * cos(6 * pi * u)]


def oval(u: Array) -> list[Array]:
    return [1.5 * cos(2 * pi * u), sin(2 * pi * u)]


UNSEEN_FOLDS = {
    "accordion": shape(fold, accordion, (8,), 5000, evenly=True, noise=0.05, outliers=0.01),
    "meander": shape(fold, meander, (4,), 2500, evenly=True, noise=0.08, outliers=0.01),
    "double spiral": shape(fold, double_spiral, (15,), 3000, evenly=True, noise=0.3),
    "double spiral, outliers": shape(fold, double_spiral, (15,), 3000, evenly=True, outliers=0.03),
    "flattened roll": shape(fold, spiral(2, 0.5), (25,), 4000, evenly=True, noise=0.35),
    "rolled triangle": roll(1500, noise=0.5, evenly=True, keep=lambda u, v: v < u + 0.1),
    "rolled disc": roll(1500, tails=0.4, keep=lambda u, v: np.hypot(u - 0.5, v - 0.5) < 0.5),
    "wide roll": shape(fold, spiral(1.5), (90,), 4000, noise=0.5, outliers=0.01),
    "narrow roll": shape(fold, spiral(2), (5,), 800, noise=0.5, outliers=0.02),
    "roll in whole numbers": roll(6000, noise=0.5, rounding=1),
    "roll in triplicate": roll(900, noise=0.4, copies=3, jitter=0.005),
    "roll in 200 columns": roll(2500, noise=0.3, columns=200, outliers=0.02),
    "S in three dimensions": shape(fold, letter_s, (3, 2), 5000, noise=0.1, outliers=0.01),
    "conical spring": shape(fold, conical_spring, (), 2000, evenly=True, noise=0.09),
    "meandering line": shape(fold, meander, (), 800, evenly=True, noise=0.04, outliers=0.03),
}
UNSEEN_LOOPS = {
    "cinquefoil": shape(loop, cinquefoil, 0, 1200, noise=0.1),
    "saddle ring": shape(loop, saddle_ring, 0, 400, noise=0.02),
    "oval tube": shape(loop, oval, 3, 700, noise=0.05),
    "oval band, outliers": shape(loop, oval, 0.6, 1200, noise=0.03, outliers=0.02),
    "ring in 40 columns": shape(loop, circle, 0, 500, noise=0.03, columns=40),
    "ring in copies": shape(loop, circle, 0, 300, copies=5, jitter=1e-7),
}


def clusters(centres: Array, spreads: float | Array, n: int, rng: Generator) -> Array:
    members = np.arange(n) % len(centres)
    noise = rng.normal(size=(n, centres.shape[1]))
    return centres[members] + np.broadcast_to(spreads, len(centres))[members, None] * noise


# The correct embedding of these is the data itself. Their sparse regions could cause wrong cuts.
FLAT: dict[str, Callable[[int, Generator], Array]] = {
    "exponential": lambda n, rng: rng.exponential(size=(n, 2)),
    "log-normal": lambda n, rng: rng.lognormal(size=(n, 2)),
    "Student's t": lambda n, rng: rng.standard_t(3, (n, 2)),
    "chi-squared in three columns": lambda n, rng: rng.chisquare(2, (n, 3)),
    "dense corners": lambda n, rng: rng.beta(0.4, 0.4, (n, 2)),
    "many zeros": lambda n, rng: rng.gamma(1.5, size=(n, 2)) * (rng.random((n, 2)) < 0.6),
    "counts": lambda n, rng: rng.geometric(0.15, (n, 2)).astype(float),
    "touching blobs": lambda n, rng: clusters(4.5 * np.indices((3, 3)).reshape(2, 9).T, 1, n, rng),
    "uneven blobs": lambda n, rng: clusters(20 * rng.random((6, 2)), 2 * rng.random(6), n, rng),
    "tight blobs in a row": lambda n, rng: clusters(np.outer(range(3), [1, 0]), 0.02, n, rng),
}


def is_harmed(X: Array, Y: Array, textbook: Array) -> bool:
    """Return whether Y is clearly further from the flat data X than the textbook embedding is."""
    return bool(procrustes(X, Y)[2] > 2 * procrustes(X, textbook)[2] + 0.02)


def distortion(X: Array, Y: Array) -> float:
    """Compute `distortion_` from its definition, for any library's embedding of distinct rows."""
    rows = np.linspace(0, len(X) - 1, min(400, len(X))).astype(int)
    distances = cdist(X[rows], X)
    shown = np.take_along_axis(distances, KDTree(Y).query(Y[rows], 11)[1], 1)
    return float(np.log(shown.sum(1) / np.sort(distances)[:, :11].sum(1)).mean())


def is_unrolled(embed: Embed, X: Array, truth: Array) -> bool:
    """Return whether the Procrustes disparity from the true coordinates is under 0.05."""
    return bool(procrustes(truth, embed(X, truth.shape[1])[: len(truth)])[2] < 0.05)


def is_closed(embed: Embed, X: Array, angles: Array) -> bool:
    """Return whether a 3-D embedding's main axes explain 90% of the angle's cosine and sine."""
    Y = embed(X, 3)[: len(angles)]
    axes = np.column_stack([Y[:, Y.std(0) > 0.3 * Y[:, 0].std()], np.ones(len(Y))])
    wanted = np.column_stack([cos(angles), sin(angles)])
    errors = axes @ np.linalg.lstsq(axes, wanted, rcond=None)[0] - wanted
    return bool(np.square(errors).sum(1).mean() < 0.1)
