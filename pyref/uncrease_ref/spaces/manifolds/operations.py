"""The public manifold functions, which validate and encode their input in blocks of rows."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices, row_blocks
from uncrease_ref.numeric.checks import MAX_COUNT, check_finite, check_range
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.random import random_normal
from uncrease_ref.numeric.scaling import unscale
from uncrease_ref.numeric.sums import norm, squared_norm
from uncrease_ref.spaces.manifolds import make_geometry
from uncrease_ref.spaces.manifolds.geometry import OFF_MANIFOLD, Geometry
from uncrease_ref.spaces.space import Space

Block = Callable[[Floats, Floats, int], Floats]  # of two blocks of rows, and the first row


def map_pairs(p: Floats, name: str, q: Floats, cols: int, block: Block) -> Floats:
    """Stack block(rows of p, rows of q, first row) over the paired rows."""
    if len(p) != len(q) and 1 not in (len(p), len(q)):
        raise ValueError(
            f"p has {len(p)} samples and {name} has {len(q)}, but they need equally many, or one"
        )
    count = len(q) if len(p) == 1 else len(p)
    p, q = np.broadcast_to(p, (count, p.shape[1])), np.broadcast_to(q, (count, q.shape[1]))
    result = np.zeros((count, cols))
    for rows in row_blocks(*p.shape):
        result[rows] = block(p[rows], q[rows], rows.start).reshape(-1, cols)
    return unscale(result, 1)


def map_points(
    geometry: Geometry, p: Floats, q: Floats, cols: int, block: Callable[[Floats, Floats], Floats]
) -> Floats:
    geometry.check_points("p", p)
    geometry.check_points("q", q)
    encode = geometry.encode
    return map_pairs(p, "q", q, cols, lambda a, b, _: block(encode(a), encode(b)))


def map_tangents(geometry: Geometry, p: Floats, v: Floats, cols: int, block: Block) -> Floats:
    geometry.check_points("p", p)
    check_finite("v", v)
    geometry.check_size("v", v)
    longest = geometry.longest_step
    # The base point is only accurate to a tolerance, so its tangent space is too.
    slack = OFF_MANIFOLD * np.sqrt(v.shape[1])

    def checked(points: Floats, tangents: Floats, first: int) -> Floats:
        encoded = geometry.encode(points)
        with np.errstate(over="ignore", invalid="ignore"):
            coordinates, dropped = geometry.to_coordinates(encoded, tangents)
            short = squared_norm(coordinates) <= longest * longest
        not_tangent = dropped > slack * np.abs(tangents).max(1) + 1e-12 * np.abs(points).max(1)
        for i in np.flatnonzero(not_tangent | ~short):
            raise ValueError(
                f"sample {first + i} of v is not a tangent of {geometry.name} at its base point;"
                " log() shows the form"
                if not_tangent[i]
                else f"sample {first + i} of v is longer than the limit of {longest:g}"
            )
        return block(encoded, coordinates, first)

    return map_pairs(p, "v", v, cols, checked)


def checked_exps(geometry: Geometry, bases: Floats, steps: Floats, first: int) -> Floats:
    """Compute exp, and reject results that float64 cannot distinguish from the boundary."""
    encoded = geometry.exps(bases, steps)
    points = geometry.decode(encoded)
    if geometry.bending == 0:
        return points
    reasons = geometry.defects(unscale(points, 1))
    missed = np.abs(np.sqrt(geometry.squared_distances(bases, encoded)) - norm(steps)) > 0.1
    for i in np.flatnonzero(missed | np.array(list(map(bool, reasons)))):
        raise ValueError(
            f"sample {first + i} of v leads too near the boundary of {geometry.name} for float64"
        )
    return points


def project_rows(geometry: Geometry, X: Floats) -> Floats:
    points = np.zeros(X.shape)
    for rows in row_blocks(*X.shape):
        points[rows], single = geometry.project(X[rows])
        if not single.all():
            raise ValueError(
                f"sample {rows.start + single.argmin()} of X has no single nearest point on"
                f" {geometry.name}: its rank is too low"
            )
    return unscale(points, 1)


def manifold_distance(space: Space, p: Floats, q: Floats, execution: Execution = DEFAULT) -> Floats:
    """Return geodesic distances between paired rows."""
    geometry = make_geometry(space)
    return np.sqrt(map_points(geometry, p, q, 1, geometry.squared_distances)[:, 0])


def manifold_log(space: Space, p: Floats, q: Floats, execution: Execution = DEFAULT) -> Floats:
    """Return the tangent at p that leads to q. Ties are broken deterministically."""
    geometry = make_geometry(space)
    return map_points(
        geometry, p, q, p.shape[1], lambda a, b: geometry.to_tangents(a, geometry.logs(a, b))
    )


def manifold_exp(space: Space, p: Floats, v: Floats, execution: Execution = DEFAULT) -> Floats:
    """Return the point reached from p along the tangent v."""
    geometry = make_geometry(space)
    return map_tangents(geometry, p, v, p.shape[1], partial(checked_exps, geometry))


def manifold_norm(space: Space, p: Floats, v: Floats, execution: Execution = DEFAULT) -> Floats:
    """Return the length of the tangent v at p."""
    return map_tangents(make_geometry(space), p, v, 1, lambda _, step, __: norm(step))[:, 0]


def manifold_project(space: Space, X: Floats, execution: Execution = DEFAULT) -> Floats:
    """Return the nearest point of the manifold to each row."""
    geometry = make_geometry(space)
    check_finite("X", X)
    geometry.check_size("X", X)
    return project_rows(geometry, X)


def manifold_belongs(space: Space, X: Floats, execution: Execution = DEFAULT) -> Indices:
    """Return 1 for each row that would be accepted as a point, else 0."""
    geometry = make_geometry(space)
    geometry.check_size("X", X)
    belongs = np.zeros(len(X), np.int64)
    for rows in row_blocks(*X.shape):
        finite = rows.start + np.flatnonzero(np.isfinite(X[rows]).all(1))
        belongs[finite] = [not reason for reason in geometry.defects(X[finite])]
    return belongs


def manifold_random_points(
    space: Space, count: int, seed: int, execution: Execution = DEFAULT
) -> Floats:
    """Draw uniformly on a compact manifold; else normally at I or at the origin."""
    geometry = make_geometry(space)
    size = geometry.point_size
    check_range("count", count, 0, MAX_COUNT // size)
    # Projected normal draws are uniform on a compact manifold, and stay normal in flat space.
    if geometry.bending == 0:
        return project_rows(geometry, random_normal(seed, 0, count * size).reshape(count, size))
    draws = random_normal(seed, 0, count * geometry.tangent_size) / math.sqrt(space.n)
    origin = np.eye(space.n) if space.kind == "spd" else np.zeros(space.n)

    def block(points: Floats, steps: Floats, _: int) -> Floats:
        return geometry.decode(geometry.exps(geometry.encode(points), steps))

    steps = draws.reshape(count, geometry.tangent_size)
    return map_pairs(origin.reshape(1, size), "v", steps, size, block)
