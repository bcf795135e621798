"""Fits the columns that encode what the schema has read."""

import math

import numpy as np

from uncrease._tables.encoder.columns import CategoryColumn, Column, NumberColumn
from uncrease._tables.encoder.scaling import Scaling, fit_scaling, moments
from uncrease._tables.schema.kinds import Reading
from uncrease_ref import Floats

# The most levels kept per category. A map's prototypes then stay within a few tens of megabytes.
MOST_LEVELS = 5000


def fit_column(name: str, reading: Reading, weight: float, compress: bool | None) -> Column:
    """Scale a number or a category so that its features' variances add up to the weight squared."""
    if reading.levels is not None:
        levels, counts = reading.levels.values[:MOST_LEVELS], reading.levels.counts[:MOST_LEVELS]
        variance = 1 - sum(count * count for count in counts.tolist()) / int(counts.sum()) ** 2
        height = weight / math.sqrt(variance)
        return CategoryColumn(name, tuple(levels), height, weight, reading.sentinels)
    assert reading.numbers is not None
    has_zero = reading.form in ("plain", "duration")  # asinh needs a meaningful zero
    scaling = fit_scaling(reading.numbers, weight, compress if has_zero else False)
    return NumberColumn(
        name, scaling, weight, reading.form, reading.notation, reading.sentinels, reading.order
    )


def plain_column(name: str, cells: Floats) -> NumberColumn:
    """Standardise a column of an array, which may be constant or empty."""
    known = cells[~np.isnan(cells)]
    centre, spread = moments(known)[:2] if len(known) else (0.0, 0.0)
    return NumberColumn(name, Scaling(centre, spread or 1.0))


def fit_vector(name: str, reading: Reading, weight: float) -> list[Column]:
    """Centre a vector's numbers, and give them one divisor, which keeps their geometry."""
    known = (np.sort(own[~np.isnan(own)]).astype(np.float64) for own in reading.vectors.T)
    centres, spreads = np.array([moments(own)[:2] if len(own) else (0, 0) for own in known]).T
    if not (largest := float(spreads.max())):
        raise ValueError(f"all the vectors in the column {name!r} are the same")
    divisor = largest * math.sqrt(np.square(spreads / largest).cumsum()[-1]) / weight
    length = len(centres)
    return [
        NumberColumn(
            f"{name}[{place}]",
            Scaling(centre, divisor),
            weight / math.sqrt(length),
            vector=(name, place, length),
        )
        for place, centre in enumerate(centres.tolist())
    ]
