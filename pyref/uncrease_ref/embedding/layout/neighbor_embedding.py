"""The settings of a neighbour embedding, and what a fitted one holds."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from uncrease_ref.embedding.isomap_model import IsomapModel
from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.spaces.space import EUCLIDEAN, Space


class NeighborOptions(NamedTuple):
    n_components: int = 2
    n_neighbors: int = 15
    repulsion: float = 1.0  # relative to the default
    init: Floats = np.zeros((0, 0))  # a start for each row, or none for the Isomap
    max_iter: int | None = None
    space: Space = EUCLIDEAN
    neighbors: str = "auto"  # or "exact" or "approximate"
    random_seed: int = 42
    callback: Callable[[int, float], bool] | None = None  # gets the mean squared step; True stops


class NeighborModel(NamedTuple):
    embedding: Floats  # of each training row
    positions: Floats  # of each node of the start's graph
    start: IsomapModel  # holds the training rows and their graph, but no geodesics
    n_neighbors: int
    n_iter: int
    distortion: float
