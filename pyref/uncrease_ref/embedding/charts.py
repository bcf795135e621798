"""Converts the axes of an embedding to the coordinates of a chart."""

from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.circles import roundest_pair, separate_circles
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_range
from uncrease_ref.numeric.elementary import PI, portable_atan2


class Chart(NamedTuple):
    kind: str = "flat"  # or "periodic", "sphere" or "torus"
    dim: int = 2


def check_chart(chart: Chart) -> None:
    if chart.kind == "sphere" and chart.dim != 2:
        raise ValueError(
            f"dim={chart.dim} is impossible for a sphere chart, which has 2 coordinates"
        )
    check_range("dim", chart.dim, 1, 8 if chart.kind == "torus" else 64)


def axes_needed(chart: Chart) -> int:
    if chart.kind == "flat":
        return chart.dim
    return 2 * chart.dim if chart.kind == "torus" else chart.dim + 1


def spare_axes(chart: Chart) -> int:
    """Count the extra axes to search, as a large circle's harmonics can outrank a small circle."""
    return 6 if chart.kind == "torus" and chart.dim > 1 else 0


def inner_range(axis: Floats) -> tuple[float, float]:
    """Return the range, clipped a little beyond the 1st and 99th percentiles to ignore outliers."""
    n = len(axis)
    least, lower, upper, most = np.sort(axis)[[0, n // 100, n - 1 - n // 100, n - 1]].tolist()
    margin = (upper - lower) / 8
    return max(least, lower - margin), min(most, upper + margin)


def make_flat(axis: Floats) -> Floats:
    low, high = float(axis.min()), float(axis.max())
    return (axis - low) / (high - low) - 0.5 if high > low else np.zeros(len(axis))


def make_phase(x_axis: Floats, y_axis: Floats) -> Floats:
    turns = portable_atan2(y_axis, x_axis) / (2 * PI)
    phase = np.where(turns < 0, turns + 1, turns)
    return np.where(phase < 1, phase, 0.0)


def chart_coordinates(axes: Floats, chart: Chart, width: int) -> Floats:
    """Return (n, width) coordinates, zero past chart.dim."""
    rows = axes.T[: axes_needed(chart) + spare_axes(chart)]
    if chart.kind == "flat":
        out = [make_flat(axis) for axis in rows]
    elif chart.kind == "periodic":
        pair = roundest_pair(rows)
        out = [make_phase(*rows[pair]), *map(make_flat, np.delete(rows, pair, axis=0))]
    elif chart.kind == "sphere":
        x, y, z = rows
        out = [portable_atan2(z, np.sqrt(x * x + y * y)), portable_atan2(y, x)]
    else:
        out = [make_phase(*plane) for plane in separate_circles(rows, chart.dim)]
    return np.column_stack([*out, np.zeros((len(axes), width - chart.dim))])
