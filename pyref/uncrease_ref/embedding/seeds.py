"""Seeds (starting coordinates for a map) from PCA or Isomap, and the choice between the two."""

from typing import NamedTuple

from uncrease_ref.embedding.charts import (
    Chart,
    axes_needed,
    chart_coordinates,
    check_chart,
    inner_range,
    spare_axes,
)
from uncrease_ref.embedding.decoder import KNOTS
from uncrease_ref.embedding.evidence import Evidence
from uncrease_ref.embedding.isomap import landmark_isomap
from uncrease_ref.embedding.isomap_model import IsomapOptions
from uncrease_ref.embedding.pca import principal_components
from uncrease_ref.graph.neighbor_graph import NeighborGraph
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_finite, check_not_empty
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.scaling import safe_scale
from uncrease_ref.numeric.sums import largest_magnitude
from uncrease_ref.spaces.boundary import Boundary
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space

# One turn of a swiss roll is about twice as long as the roll is wide, and needs six splines.
KNOTS_PER_WIDTH = 3
MAX_KNOTS = 32  # caps the first coordinate's splines, to bound the solve


class Seed(NamedTuple):
    charts: list[Floats]
    lengths: list[float]  # the ranges of the axes that the charts are made from
    along_data: bool  # whether those are geodesic lengths that cross no bridge


class Race(NamedTuple):
    intrinsic_wins: bool
    coords: Floats
    pca_evidence: float
    intrinsic_evidence: float


def check_seed_input(X: Floats, charts: list[Chart], space: Space = EUCLIDEAN) -> None:
    for chart in charts:
        check_chart(chart)
    check_finite("X", X)
    check_not_empty("X", X)
    Rows("X", X, space)


def seed_charts(
    X: Floats, charts: list[Chart], intrinsic: bool, execution: Execution, space: Space = EUCLIDEAN
) -> Seed:
    """Compute the charts from Isomap in `space` if `intrinsic`, and otherwise from plain PCA."""
    width = max((chart.dim for chart in charts), default=1)
    needed = max(map(axes_needed, charts), default=1)
    count = max((axes_needed(chart) + spare_axes(chart) for chart in charts), default=1)
    scaled = X if space.is_manifold else X * safe_scale(largest_magnitude(X))
    if intrinsic:
        graph = NeighborGraph(scaled, space)
        model = landmark_isomap(graph, IsomapOptions(count), needed, False, execution)
        axes, measured = model.embedding, model.graph.n_bridges == 0
    else:
        execution.report("axes", 0)
        axes, measured = principal_components(scaled, count), False
    lengths = [high - low for low, high in map(inner_range, axes.T)]
    return Seed([chart_coordinates(axes, chart, width) for chart in charts], lengths, measured)


def knots_along(chart: Chart, linear: Seed, unrolled: Seed) -> int:
    """Return enough splines for the first coordinate to follow each bend that Isomap unrolled."""
    if chart.kind != "flat" or linear.lengths[0] == 0:
        return KNOTS
    wanted = KNOTS_PER_WIDTH * unrolled.lengths[0] / linear.lengths[0]
    return int(min(max(wanted, KNOTS), MAX_KNOTS))


def run_race(
    X: Floats, chart: Chart, execution: Execution, space: Space = EUCLIDEAN
) -> tuple[Race, Seed]:
    """Compare PCA with Isomap in `space`, and return the outcome and the chosen seed."""
    linear = seed_charts(X, [chart], False, execution)
    unrolled = seed_charts(X, [chart], True, execution, space)
    execution.report("race", 0)
    evidence = Evidence(X, chart, knots_along(chart, linear, unrolled))
    pca, intrinsic = evidence.of(linear.charts[0]), evidence.of(unrolled.charts[0])
    use_intrinsic = intrinsic > pca + 1e-9  # a tie up to rounding goes to PCA
    chosen = unrolled if use_intrinsic else linear
    return Race(use_intrinsic, chosen.charts[0], pca, intrinsic), chosen


def intrinsic_seed(X: Floats, charts: list[Chart], execution: Execution = DEFAULT) -> list[Floats]:
    """Return each chart's coordinates, padded to the largest dim, from one Landmark-Isomap."""
    check_seed_input(X, charts)
    return seed_charts(X, charts, True, execution).charts


def pca_seed(X: Floats, charts: list[Chart], execution: Execution = DEFAULT) -> list[Floats]:
    """Return each chart's coordinates, padded to the largest dim, from the principal axes."""
    check_seed_input(X, charts)
    return seed_charts(X, charts, False, execution).charts


def race_seeds(
    X: Floats, chart: Chart, execution: Execution = DEFAULT, space: Space = EUCLIDEAN
) -> Race:
    """Fit a smooth decoder from each seed's coordinates back to X, and compare REML evidence."""
    check_seed_input(X, [chart], space)
    points = X if space.is_manifold else Boundary(space, 1.0).encode(X)
    return run_race(points, chart, execution, space._replace(divisors=None))[0]
