"""The grid's shape and the prototypes that a map starts from."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.charts import Chart
from uncrease_ref.embedding.seeds import run_race, seed_charts
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.prototypes.engine.assignment import frames_for
from uncrease_ref.prototypes.engine.coupled import CoupledLearner, Plan
from uncrease_ref.prototypes.engine.coupling import Coupling, check_rule
from uncrease_ref.prototypes.engine.lattice import Grid, check_grid
from uncrease_ref.prototypes.engine.schedule import Schedule
from uncrease_ref.prototypes.engine.training import (
    NO_ROWS,
    Epochs,
    Training,
    starting_frames,
    training_rows,
)
from uncrease_ref.prototypes.maps.layout import (
    LADDER,
    ORDERED_SIGMA,
    Layout,
    nearest_count,
    range_shares,
    seed_aspect,
)
from uncrease_ref.prototypes.maps.seed_sample import spread_sample, stand_in
from uncrease_ref.spaces.columns import frame_means
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space

HESKES_SIGMA = 0.65


class MapOptions(NamedTuple):
    heskes: bool = False
    grid_height: int | None = None
    grid_width: int | None = None
    lattice: str = "rectangular"
    topology: str = "plane"
    sigma_init: float | None = None
    sigma_final: float = 0.5
    lr_init: float | None = None
    lr_final: float | None = None
    algorithm: str = "batch"
    init: str = "auto"  # or "pca", "intrinsic", "random" or "given"
    given: Floats = NO_ROWS
    training: Training = Training()
    space: Space = EUCLIDEAN

    @property
    def rule(self) -> str:
        return "heskes" if self.heskes else "kohonen"


class MapStart(NamedTuple):
    prototypes: Floats
    grid: Grid
    init: str  # the start that ran
    sigma: float  # the default of sigma_init


def choose_grid(options: MapOptions, n: int, aspect: float) -> Grid:
    """Fill in the sides left out: about 5 sqrt(n) units, with width / height near `aspect`."""
    sides = (1 if side is None else side for side in (options.grid_height, options.grid_width))
    height, width = sides
    grid = Grid(height, width, options.lattice, options.topology)
    check_grid(grid)
    units = 5 * math.sqrt(n)
    if options.grid_height is None:
        pitch = math.sqrt(0.75) if grid.is_hexagonal else 1
        free = min(math.sqrt(units / aspect / pitch), units)
        height = nearest_count(free if options.grid_width is None else units / width)
        if grid.is_hexagonal and grid.topology == "torus":
            height += height % 2
    if options.grid_width is None:
        width = nearest_count(units / height)
    return grid._replace(height=height, width=width)


def grid_of_given(options: MapOptions) -> Grid:
    height, width = options.grid_height, options.grid_width
    if height is None and width is None:
        raise ValueError("starting prototypes need grid_height or grid_width")

    def side(own: int | None, other: int | None) -> int:
        return max(1, len(options.given) // max(1, other or 1)) if own is None else own

    grid = Grid(side(height, width), side(width, height), options.lattice, options.topology)
    check_grid(grid, options.given)
    return grid


def chart_for(options: MapOptions) -> Chart:
    """Choose the chart that fits the topology. A side of one unit takes no coordinate."""
    columns = options.grid_width != 1
    dim = 2 if columns and options.grid_height != 1 else 1
    if options.topology == "torus":
        return Chart("torus", dim)
    return Chart("periodic" if options.topology == "cylinder" and columns else "flat", dim)


def settled(frames: Floats, grid: Grid, sigma: float, sample: Rows, execution: Execution) -> Floats:
    """Spread the units over the sample with a few batch Kohonen epochs, from `sigma` down."""
    plan = Plan(
        Coupling("kohonen", 1.0, grid), Schedule(sigma, LADDER[-1]), Schedule(1, 1), "batch"
    )
    learner = CoupledLearner(sample, frames, plan, Epochs(Training(10), None, execution))
    for epoch in range(learner.epochs.count):
        learner.train(epoch)
    return learner.state.frames


def seeded_start(rows: Rows, options: MapOptions, execution: Execution) -> MapStart:
    sample, chart = spread_sample(rows), chart_for(options)
    means = frame_means(rows) if rows.has_gaps else np.zeros(rows.source.shape[1])
    points, space = stand_in(sample, means), EUCLIDEAN if rows.metric.flat else options.space
    if options.init == "auto" and rows.metric.flat:
        race, seed = run_race(points, chart, execution)
        intrinsic = race.intrinsic_wins
    else:
        intrinsic = options.init != "pca"
        seed = seed_charts(points, [chart], intrinsic, execution, space)
    trial = Rows("X", points, space)
    shares = range_shares(seed.charts[0])
    # A trial grid would cut the corners of a tight fold, whose true lengths the seed has at hand.
    if seed.along_data and chart == Chart("flat", 2) and min(seed.lengths) > 0:
        aspect = seed.lengths[0] / seed.lengths[1]
    else:
        aspect = seed_aspect(options.topology, trial, shares)
    grid = choose_grid(options, len(rows.counted()), aspect)
    # The long side follows the long coordinate, unless only the columns go round.
    if chart.dim == 1:
        turned = options.grid_width == 1
    else:
        turned = chart.kind != "periodic" and (grid.height > grid.width) != (aspect < 1)
    layout = Layout(grid, *(shares[::-1] if turned else shares))
    sigma = layout.safe_sigma(trial)
    frames = layout.frames(sample, min(sigma, 1.0), means)
    if options.heskes:
        # At a wide sigma Heskes's rule favours the border, and idle inner units stay idle.
        frames, sigma = settled(frames, grid, sigma, sample, execution), min(sigma, HESKES_SIGMA)
    return MapStart(frames, grid, "intrinsic" if intrinsic else "pca", sigma)


def map_rows(X: Samples, options: MapOptions) -> Rows:
    """Check X and any given prototypes, and that the metric suits the map."""
    rows = training_rows(X, options.given if options.init == "given" else NO_ROWS, options.space)
    check_rule(options.rule, rows.metric)
    if options.init == "pca" and not rows.metric.flat:
        raise ValueError("init='pca' needs a flat metric; a manifold takes the geodesic seed")
    return rows


def start_map(rows: Rows, options: MapOptions, execution: Execution) -> MapStart:
    """Give the start, with frames for prototypes."""
    if options.init == "given":
        grid = grid_of_given(options)
        return MapStart(frames_for(options.given, rows), grid, "given", ORDERED_SIGMA)
    square = choose_grid(options, len(rows.counted()), 1)  # which checks the sides early
    if options.init != "random":
        return seeded_start(rows, options, execution)
    frames = starting_frames(rows, square.units, options.training.random_seed)
    return MapStart(frames, square, "random", max(square.height, square.width) / 2)


def map_start(X: Samples, options: MapOptions, execution: Execution = DEFAULT) -> MapStart:
    """Give the map before training."""
    rows = map_rows(X, options)
    start = start_map(rows, options, execution)
    return start._replace(prototypes=rows.boundary.points_of(start.prototypes))
