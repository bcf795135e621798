"""Validated samples with their weights and missing values, read in blocks as encoded points."""

import copy

import numpy as np

from uncrease_ref.numeric.arrays import Floats, Indices
from uncrease_ref.numeric.checks import check_columns, check_some_weight, check_weights
from uncrease_ref.numeric.samples import (
    Cells,
    Samples,
    Weighted,
    check_structure,
    dense_blocks,
    dense_rows,
)
from uncrease_ref.numeric.scaling import check_scaled_range, safe_scale
from uncrease_ref.numeric.sums import blocked_sum
from uncrease_ref.spaces.boundary import Boundary, check_space
from uncrease_ref.spaces.metric import Metric
from uncrease_ref.spaces.space import Space

# The greatest ratio between two cells of data that is scaled down. Within it, the squares of
# their differences do not underflow, and the square of the ratio does not overflow.
WIDEST_RANGE = 1e150


def scan_cells(name: str, X: Cells, boundary: Boundary) -> tuple[float, Indices]:
    """Reject non-finite cells. Find the largest divided magnitude and the NaNs per row."""
    largest, counts = 0.0, np.zeros(X.shape[0], np.int64)
    for first, block in dense_blocks(X):
        missing, divided = np.isnan(block), boundary.divided(block)
        for r, c in np.argwhere(
            np.isinf(divided) | (missing & (not boundary.space.ignore_missing))
        ):
            place = f"at row {first + r}, column {c}"
            if missing[r, c]:
                skips = name == "X" and boundary.metric.flat
                hint = "; models that take missing='ignore' can skip such cells" * skips
                raise ValueError(f"{name} contains NaN {place}{hint}")
            if np.isinf(block[r, c]):
                raise ValueError(f"{name} contains infinity {place}")
            raise ValueError(f"{name} overflows float64 {place} when it is divided by its scale")
        largest = max(largest, float(np.abs(divided[~missing]).max(initial=0)))
        counts[first : first + len(block)] = missing.sum(1)
    return largest, counts


def check_cell_range(X: Cells, boundary: Boundary, largest: float) -> None:
    """Refuse a cell so large that scaling it down would erase the distances between other rows."""
    too_wide, culprit = False, None
    for first, block in dense_blocks(X):
        sizes = np.abs(boundary.divided(block))
        too_wide |= bool(((sizes > 0) & (sizes < largest / WIDEST_RANGE)).any())
        if culprit is None and len(places := np.argwhere(sizes == largest)):
            r, c = places[0]
            culprit = f"{block[r, c]:g} at row {first + r}, column {c}"
    if too_wide:
        raise ValueError(
            f"X holds {culprit}, which is past the limit of {WIDEST_RANGE:g} times its smallest"
            " nonzero cell; if that marks a missing value, replace it with NaN"
        )


class Rows:
    """Validated samples, called `name` in errors. They need `cols` columns, if that is above 0.

    Samples called X that come without `cols` are the data of a fit, which one scale must suit.
    """

    def __init__(self, name: str, X: Samples, space: Space, cols: int = 0) -> None:
        self.name = name
        self.source: Cells = X.rows if isinstance(X, Weighted) else X
        check_structure(name, self.source)
        n, p = X.shape
        sets_scale = name == "X" and cols == 0
        if cols := 0 if space.is_manifold else cols or space.n:
            check_columns(name, X, cols)
        check_space(space, p)
        boundary = Boundary(space, 1.0)
        self.largest, self.missing = scan_cells(name, self.source, boundary)
        for row in np.flatnonzero((self.missing == p) & (p > 0)):
            raise ValueError(f"row {row} of {name} has no observed cell")
        boundary.metric.check(name, self.source)
        self.is_weighted = isinstance(X, Weighted)
        self.weights = check_weights(X.weights, n) if isinstance(X, Weighted) else np.ones(n)
        self.chosen: Indices | None = None  # the source rows of a subset
        # Complete rows can use the faster metric that does not test for NaN.
        self.boundary = Boundary(space._replace(ignore_missing=bool(self.missing.any())), 1.0)
        self.choose_scale(self.largest)
        if sets_scale and self.boundary.scale < 1:
            check_cell_range(self.source, boundary, self.largest)

    @property
    def size(self) -> int:
        return len(self.weights)

    @property
    def metric(self) -> Metric:
        return self.boundary.metric

    @property
    def has_missing(self) -> bool:
        return self.boundary.space.ignore_missing

    def choose_scale(self, largest: float) -> None:
        """Choose the power-of-two scale for data of this magnitude."""
        self.rescale(safe_scale(largest) if self.metric.scales else 1.0)

    def rescale(self, scale: float) -> None:
        """Adopt a model's scale, and require that squared distances stay finite under it."""
        if self.metric.scales:
            check_scaled_range(self.name, self.largest, scale)
        self.boundary = Boundary(self.boundary.space, scale)

    def read(self, rows: slice | Indices) -> Floats:
        return self.boundary.encode(self.as_given(rows))

    def as_given(self, rows: slice | Indices) -> Floats:
        return dense_rows(self.source, rows if self.chosen is None else self.chosen[rows])

    def check_some_weight(self) -> None:
        check_some_weight(self.weights)

    def mean(self, values: Floats) -> float:
        self.check_some_weight()
        return float(blocked_sum(self.weights * values) / blocked_sum(self.weights))

    def counted(self) -> Indices:
        """List the rows whose weight is not zero."""
        return np.flatnonzero(self.weights)

    def reweighted(self, factors: Floats) -> "Rows":
        part = copy.copy(self)
        part.weights, part.is_weighted = check_weights(self.weights * factors, self.size), True
        return part

    def subset(self, rows: Indices) -> "Rows":
        part = copy.copy(self)
        part.chosen = rows if self.chosen is None else self.chosen[rows]
        part.weights, part.missing = self.weights[rows], self.missing[rows]
        return part
