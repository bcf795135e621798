"""The grid's shape and the prototypes that a map starts from."""

import math
from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.charts import Chart
from uncrease_ref.embedding.seeds import run_race, seed_charts
from uncrease_ref.numeric.arrays import Floats, Indices, Samples
from uncrease_ref.numeric.execution import DEFAULT, Execution
from uncrease_ref.numeric.random import random_uniform
from uncrease_ref.numeric.scaling import ScaledRows, unscale
from uncrease_ref.prototypes.grid import Grid, check_grid
from uncrease_ref.prototypes.map_layout import (
    ORDERED_SIGMA,
    Layout,
    nearest_count,
    range_shares,
    seed_aspect,
)
from uncrease_ref.prototypes.training import NO_ROWS, Training, starting_rows, training_rows
from uncrease_ref.spaces.space import EUCLIDEAN

MOST_SEED_ROWS = 4000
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


def spread_rows(n: int) -> Indices:
    """Take one row from each of equal stretches. Fixed strides could fall in step with the data."""
    count = min(n, MOST_SEED_ROWS)
    bounds = np.arange(count + 1) * n // count
    return bounds[:-1] + (random_uniform(0, 0, count) * np.diff(bounds)).astype(np.int64)


def chart_for(options: MapOptions) -> Chart:
    """Choose the chart that fits the topology. A side of one unit takes no coordinate."""
    columns = options.grid_width != 1
    dim = 2 if columns and options.grid_height != 1 else 1
    if options.topology == "torus":
        return Chart("torus", dim)
    return Chart("periodic" if options.topology == "cylinder" and columns else "flat", dim)


def seeded_start(rows: ScaledRows, options: MapOptions, execution: Execution) -> MapStart:
    sample = rows.read(spread_rows(rows.rows))
    chart = chart_for(options)
    if options.init == "auto":
        race, seed = run_race(sample, chart, execution)
        intrinsic = race.intrinsic_wins
    else:
        intrinsic = options.init == "intrinsic"
        seed = seed_charts(sample, [chart], intrinsic, execution)
    shares = range_shares(seed.charts[0])
    # A trial grid would cut the corners of a tight fold, whose true lengths the seed has at hand.
    if seed.along_data and chart == Chart("flat", 2) and min(seed.lengths) > 0:
        aspect = seed.lengths[0] / seed.lengths[1]
    else:
        aspect = seed_aspect(options.topology, sample, shares)
    grid = choose_grid(options, rows.rows, aspect)
    # The long side follows the long coordinate, unless only the columns go round.
    if chart.dim == 1:
        turned = options.grid_width == 1
    else:
        turned = chart.kind != "periodic" and (grid.height > grid.width) != (aspect < 1)
    layout = Layout(grid, sample, *(shares[::-1] if turned else shares))
    sigma = layout.safe_sigma()
    prototypes = layout.prototypes(min(sigma, 1.0))
    if options.heskes:
        # At a wide sigma Heskes's rule favours the border, and idle inner units stay idle.
        layout.settle(prototypes, sigma)
        sigma = min(sigma, HESKES_SIGMA)
    return MapStart(prototypes, grid, "intrinsic" if intrinsic else "pca", sigma)


def map_rows(X: Samples, options: MapOptions) -> ScaledRows:
    """Check X and any given prototypes."""
    return training_rows(
        X, "init", options.given if options.init == "given" else NO_ROWS, EUCLIDEAN
    )


def start_map(rows: ScaledRows, options: MapOptions, execution: Execution) -> MapStart:
    """Give the start, in the scaled units of the rows."""
    if options.init == "given":
        return MapStart(options.given * rows.scale, grid_of_given(options), "given", ORDERED_SIGMA)
    square = choose_grid(options, rows.rows, 1)  # which checks the sides early
    if options.init != "random":
        return seeded_start(rows, options, execution)
    prototypes = starting_rows(rows, square.units, options.training.random_seed)
    return MapStart(prototypes, square, "random", max(square.height, square.width) / 2)


def map_start(X: Samples, options: MapOptions, execution: Execution = DEFAULT) -> MapStart:
    """Give the map before training."""
    rows = map_rows(X, options)
    start = start_map(rows, options, execution)
    return start._replace(prototypes=unscale(start.prototypes, rows.scale))
