"""Chooses a map's grid shape and initial prototypes."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.charts import Chart
from uncrease_ref.embedding.seeds import run_race, seed_charts
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.samples import Samples
from uncrease_ref.prototypes.engine.assignment import encode_prototypes
from uncrease_ref.prototypes.engine.coupling import check_rule
from uncrease_ref.prototypes.engine.lattice import Grid, check_grid
from uncrease_ref.prototypes.engine.population import Population
from uncrease_ref.prototypes.engine.training import (
    NO_ROWS,
    Training,
    random_start,
    training_rows,
)
from uncrease_ref.prototypes.maps.initial_sigma import SIGMAS, initial_schedule
from uncrease_ref.prototypes.maps.inliers import find_inliers
from uncrease_ref.prototypes.maps.placement import (
    nearest_count,
    placement_of,
    range_fractions,
    seed_aspect,
)
from uncrease_ref.prototypes.maps.seed_sample import SeedSample, dense_proxy, seed_sample
from uncrease_ref.shape.shape import ShapeOptions, chart_of, find_shape
from uncrease_ref.spaces.rows import Rows
from uncrease_ref.spaces.space import EUCLIDEAN, Space

UNITS_PER_ROOT = 5  # the usual rule of thumb for the size of a map


class MapOptions(NamedTuple):
    heskes: bool = False
    grid_height: int | None = None
    grid_width: int | None = None
    lattice: str = "rectangular"
    topology: str | None = "plane"  # None takes it from the shape of the data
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
    init: str  # the method that was used
    sigma: float  # the default of sigma_init
    rate: float  # the default of lr_init, online


def proxy_space(taken: SeedSample, options: MapOptions) -> Space:
    """Give the space of the rows that dense_proxy gives."""
    return EUCLIDEAN if taken.rows.metric.flat else options.space


def with_topology(
    options: MapOptions, taken: SeedSample, means: Floats, execution: Execution
) -> MapOptions:
    """Set the topology from the shape of the sample, if the user has left it open."""
    if options.topology:
        return options
    points, space = dense_proxy(taken.rows, means), proxy_space(taken, options)
    kind = chart_of(find_shape(points, ShapeOptions(space=space), execution)).kind
    return options._replace(topology={"torus": "torus", "periodic": "cylinder"}.get(kind, "plane"))


def choose_grid(options: MapOptions, n: int, aspect: float) -> Grid:
    """Choose omitted sides to give about 5 sqrt(n) units, with width / height near `aspect`."""
    sides = (1 if side is None else side for side in (options.grid_height, options.grid_width))
    height, width = sides
    grid = Grid(height, width, options.lattice, options.topology or "plane")
    check_grid(grid)
    units = UNITS_PER_ROOT * math.sqrt(n)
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

    grid = Grid(
        side(height, width), side(width, height), options.lattice, options.topology or "plane"
    )
    check_grid(grid, options.given)
    return grid


def chart_for(options: MapOptions) -> Chart:
    """Return the chart for the grid's topology. A side of length 1 needs no coordinate."""
    columns = options.grid_width != 1
    dim = 2 if columns and options.grid_height != 1 else 1
    if options.topology == "torus":
        return Chart("torus", dim)
    return Chart("periodic" if options.topology == "cylinder" and columns else "flat", dim)


def seeded_start(
    taken: SeedSample, means: Floats, options: MapOptions, execution: Execution
) -> MapStart:
    chart, flat = chart_for(options), taken.rows.metric.flat
    points, space = dense_proxy(taken.rows, means), proxy_space(taken, options)
    trial = Rows("X", points, space)
    inliers = find_inliers(trial, trial.read(slice(None)))
    inlying = np.flatnonzero(inliers.rdists(trial) <= inliers.limit)
    sample, points = taken.rows.subset(inlying), points[inlying]
    if options.init == "auto" and flat:
        race, seed = run_race(points, chart, execution)
        intrinsic = race.intrinsic_wins
    else:
        intrinsic = options.init != "pca"
        seed = seed_charts(points, [chart], intrinsic, execution, space)
    trial = Rows("X", points, space)
    shares = range_fractions(seed.charts[0])
    # Take the aspect ratio from the seed's geodesic lengths, since seed_aspect would cut corners.
    if seed.along_data and chart == Chart("flat", 2) and min(seed.lengths) > 0:
        aspect = seed.lengths[0] / seed.lengths[1]
    else:
        aspect = seed_aspect(options.topology or "plane", trial, shares)
    grid = choose_grid(options, taken.distinct, aspect)
    # Align the grid's long side with the longer coordinate, unless only the columns wrap around.
    if chart.dim == 1:
        turned = options.grid_width == 1
    else:
        turned = chart.kind != "periodic" and (grid.height > grid.width) != (aspect < 1)
    placement = placement_of(grid, *(shares[::-1] if turned else shares))
    initial = initial_schedule(placement.prototypes(trial, SIGMAS[-1]), grid, trial, np.zeros(1))
    encoded = placement.prototypes(sample, min(initial.sigma, 1.0), means)
    return MapStart(encoded, grid, "intrinsic" if intrinsic else "pca", *initial)


def given_start(options: MapOptions) -> Floats:
    return options.given if options.init == "given" else NO_ROWS


def start_map(
    population: Population, taken: SeedSample, options: MapOptions, execution: Execution
) -> MapStart:
    """Return the initial map, with its prototypes still encoded."""
    means = population.means()
    options, given = with_topology(options, taken, means, execution), options.init == "given"
    metric = population.rows.metric
    check_rule(options.rule, metric)
    if options.init == "pca" and not metric.flat:
        raise ValueError("init='pca' needs a flat metric; a manifold takes the geodesic seed")
    grid = grid_of_given(options) if given else choose_grid(options, taken.distinct, 1)
    if not given and options.init != "random":
        return seeded_start(taken, means, options, execution)
    seed = options.training.random_seed
    encoded = (
        encode_prototypes(options.given, population.rows)
        if given
        else random_start(population, grid.units, seed)
    )
    return MapStart(
        encoded, grid, options.init, *initial_schedule(encoded, grid, taken.rows, means)
    )


def map_start(X: Samples, options: MapOptions, execution: Execution = DEFAULT) -> MapStart:
    """Return the initial map, before any training."""
    rows = training_rows(X, given_start(options), options.space)
    start = start_map(Population(rows), seed_sample(Population(rows)), options, execution)
    return start._replace(prototypes=rows.boundary.decode(start.prototypes))
