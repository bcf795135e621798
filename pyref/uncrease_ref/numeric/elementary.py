"""exp, log, sin, cos and atan2 from + - * / alone, since NumPy's results differ by machine."""

import math
import sys

import numpy as np

from uncrease_ref.numeric.arrays import Floats
from uncrease_ref.numeric.checks import check_finite, check_range

PI = 3.141592653589793

# Cody-Waite splits of ln 2 and pi/2. The leading terms end in zeros, so k times one is exact.
LN2_HIGH = 0.6931471803691238
LN2_LOW = 1.9082149292705877e-10
HALF_PI = (1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21)
ATAN_OF_EIGHTHS = np.array(
    [
        0.0,
        0.12435499454676144,
        0.24497866312686414,
        0.35877067027057225,
        0.4636476090008061,
        0.5585993153435624,
        0.6435011087932844,
        0.7188299996216245,
        0.7853981633974483,
    ]
)

# Taylor coefficients, enough for float64 accuracy on each function's reduced range.
EXP_SERIES = [1 / math.factorial(k) for k in range(2, 14)]
SINE_SERIES = [1 / math.factorial(k) for k in range(3, 19, 2)]
COSINE_SERIES = [1 / math.factorial(k) for k in range(2, 20, 2)]
LOG_SERIES = [1 / k for k in range(3, 23, 2)]
ATAN_SERIES = [1 / k for k in range(3, 17, 2)]


def polynomial(coefficients: list[float], x: Floats) -> Floats:
    value = np.full_like(x, coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        value = value * x + coefficient
    return value


def check_domain(x: Floats, above: float, most: float = sys.float_info.max) -> None:
    inside = (x > above) & (x <= most)
    if not inside.all():
        raise ValueError(f"x={x[~inside][0]:g} is outside the domain")


def portable_exp(x: Floats) -> Floats:
    """exp(x) = 2^k exp(r) with |r| <= ln(2)/2."""
    check_domain(x, -math.inf)
    x = np.clip(x, -800.0, 800.0)  # past this the result is 0 or infinity anyway
    k = np.floor(x * 1.4426950408889634 + 0.5)
    r = (x - k * LN2_HIGH) - k * LN2_LOW
    with np.errstate(over="ignore"):
        result: Floats = np.ldexp(1 + (r + r * r * polynomial(EXP_SERIES, r)), k.astype(np.int32))
    return result


def portable_log(x: Floats) -> Floats:
    """x = 2^k (1 + f), and log(1 + f) = 2 atanh(s) with s = f / (2 + f), so 2s = f - s f."""
    check_domain(x, 0)
    m, exponent = np.frexp(x)
    low = m < 0.7071067811865476
    f = np.where(low, m * 2, m) - 1
    k = (exponent - low).astype(np.float64)
    s = f / (2 + f)
    z = s * s
    tail = 2 * z * polynomial(LOG_SERIES, z)
    result: Floats = k * LN2_HIGH + (f - (s * (f - tail) - k * LN2_LOW))
    return result


def portable_log1p(x: Floats) -> Floats:
    """log(1 + x). The second term restores what the rounding of 1 + x lost."""
    check_domain(x, -1)
    u = 1 + x
    return portable_log(u) + (x - (u - 1)) / u


def portable_sincos(x: Floats) -> tuple[Floats, Floats]:
    k = np.floor(x * 0.6366197723675814 + 0.5)
    r = ((x - k * HALF_PI[0]) - k * HALF_PI[1]) - k * HALF_PI[2]
    z = -(r * r)
    s = r + r * z * polynomial(SINE_SERIES, z)
    c = 1 + z * polynomial(COSINE_SERIES, z)
    quadrant = (k - 4 * np.floor(k / 4)).astype(np.int64)
    return np.choose(quadrant, [s, c, -s, -c]), np.choose(quadrant, [c, -s, -c, s])


def portable_sin(x: Floats) -> Floats:
    check_domain(x, -1e6, 1e6)
    return portable_sincos(x)[0]


def portable_cos(x: Floats) -> Floats:
    check_domain(x, -1e6, 1e6)
    return portable_sincos(x)[1]


def portable_atan2(y: Floats, x: Floats) -> Floats:
    """atan(t) = atan(c) + atan((t - c) / (1 + t c)), with c the multiple of 1/8 nearest to t."""
    check_range("len(y)", y.size, x.size, x.size)
    check_finite("y", y.reshape(-1, 1))
    check_finite("x", x.reshape(-1, 1))
    abs_x, abs_y = np.abs(x), np.abs(y)
    larger = np.maximum(abs_x, abs_y)
    t = np.minimum(abs_x, abs_y) / np.where(larger > 0, larger, 1.0)
    eighths = (t * 8 + 0.5).astype(np.int64)
    c = eighths / 8.0
    u = (t - c) / (1 + t * c)
    z = -(u * u)
    angle: Floats = ATAN_OF_EIGHTHS[eighths] + (u + u * z * polynomial(ATAN_SERIES, z))
    angle = np.where(abs_y > abs_x, PI / 2 - angle, angle)
    angle = np.where(x < 0, PI - angle, angle)
    return np.where(y < 0, -angle, angle)
