"""Exact scaling by a power of two, so that squares neither overflow nor vanish."""

import math

import numpy as np

from uncrease_ref.numeric.arrays import Floats


def safe_scale(largest: float) -> float:
    """Return the power of two that brings `largest` between 2^-101 and 2^200.

    In that range fourth powers neither underflow nor overflow. It is 1 for ordinary data.
    """
    exponent = math.frexp(largest)[1]
    return math.ldexp(1.0, min(max(exponent, -100), 200) - exponent)


def unit_scale(largest: float) -> float:
    """Return the power of two that brings `largest` into [0.5, 1), or as near as a factor can."""
    return float(unit_scales(np.array(largest)))


def unit_scales(largest: Floats) -> Floats:
    scales: Floats = np.ldexp(1.0, np.clip(-np.frexp(largest)[1], -1022, 1023))
    return scales


def check_scaled_range(name: str, largest: float, scale: float) -> None:
    """Require new rows to be small enough, once scaled, that squared distances stay finite."""
    if largest * scale > 2.0**480:
        raise ValueError(
            f"{name} holds a value of magnitude {largest:g}, too far from the fitted data to"
            f" measure; the limit is {2.0**480 / scale:g}"
        )


def unscale(values: Floats, scale: float) -> Floats:
    """Divide by `scale`, and refuse a result that float64 cannot hold."""
    with np.errstate(over="ignore"):
        result = values / scale
    if not np.isfinite(result).all():
        raise ValueError("the result overflows float64; scale the data down")
    return result


def unscale_squares(values: Floats, scale: float) -> Floats:
    """Undo the scaling of squared values. The result may overflow where the data does not."""
    with np.errstate(over="ignore"):
        return values / scale / scale
