"""Charts from principal or geodesic axes, and the race between the two."""

from typing import NamedTuple

from uncrease_ref.embedding.charts import (
    Chart,
    axes_needed,
    chart_coordinates,
    check_chart,
    spare_axes,
)
from uncrease_ref.embedding.evidence import Evidence
from uncrease_ref.embedding.isomap import IsomapOptions, landmark_isomap
from uncrease_ref.embedding.pca import principal_components
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_finite, check_not_empty
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import safe_scale
from uncrease_ref.numeric.sums import largest_magnitude


class Race(NamedTuple):
    intrinsic_wins: bool
    coords: Floats
    pca_evidence: float
    intrinsic_evidence: float


def check_seed_input(X: Floats, charts: list[Chart]) -> None:
    for chart in charts:
        check_chart(chart)
    check_finite("X", X)
    check_not_empty("X", X)


def seed_charts(
    X: Floats, charts: list[Chart], intrinsic: bool, execution: Execution
) -> list[Floats]:
    width = max((chart.dim for chart in charts), default=1)
    needed = max(map(axes_needed, charts), default=1)
    count = max((axes_needed(chart) + spare_axes(chart) for chart in charts), default=1)
    scaled = X * safe_scale(largest_magnitude(X))
    if intrinsic:
        axes = landmark_isomap(scaled, IsomapOptions(count), needed, execution).embedding
    else:
        execution.report("axes", 0)
        axes = principal_components(scaled, count)
    return [chart_coordinates(axes, chart, width) for chart in charts]


def run_race(X: Floats, chart: Chart, execution: Execution) -> Race:
    [linear] = seed_charts(X, [chart], False, execution)
    [unrolled] = seed_charts(X, [chart], True, execution)
    execution.report("race", 0)
    evidence = Evidence(X, chart)
    pca, intrinsic = evidence.of(linear), evidence.of(unrolled)
    wins = intrinsic > pca + 1e-9  # more than rounding
    return Race(wins, unrolled if wins else linear, pca, intrinsic)


def intrinsic_seed(X: Floats, charts: list[Chart], execution: Execution = DEFAULT) -> list[Floats]:
    """Give each chart's coordinates, padded to the largest dim, from one Landmark-Isomap."""
    check_seed_input(X, charts)
    return seed_charts(X, charts, True, execution)


def pca_seed(X: Floats, charts: list[Chart], execution: Execution = DEFAULT) -> list[Floats]:
    """Give each chart's coordinates, padded to the largest dim, from the principal axes."""
    check_seed_input(X, charts)
    return seed_charts(X, charts, False, execution)


def race_seeds(X: Floats, chart: Chart, execution: Execution = DEFAULT) -> Race:
    """Fit a smooth decoder from each seed's coordinates back to X, and compare REML evidence."""
    check_seed_input(X, [chart])
    return run_race(X, chart, execution)
