"""Exponential, Poisson and gamma variates."""

from pybridge.engines.native.kernel.intrinsics import sqrt
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.chance import next_double
from pybridge.engines.native.runtime.complaints import NAME
from pybridge.engines.native.runtime.control import error, poll
from pybridge.engines.native.runtime.numbers import finite
from pybridge.engines.native.runtime.strictmath import exp, log

# The series of algorithm GD, from the highest power down, as the Colt library has them.
Q_SERIES = (
    0.0001710320, -0.0004701849, 0.0006053049, 0.0003340332, -0.0003349403, 0.0015746717, 0.0079849875,
    0.0208333723, 0.0416666664,
)  # fmt: skip
A_SERIES = (
    0.104089866, -0.112750886, 0.110368310, -0.124385581, 0.142873973, -0.166677482, 0.199999867,
    -0.249999949, 0.333333333,
)  # fmt: skip
E_SERIES = (0.000247453, 0.001353826, 0.008345522, 0.041664508, 0.166666848, 0.499999994, 1.0)


@primitive("random-exponential")
def random_exponential(mean: float) -> float:
    return finite(-mean * log(next_double()))


@primitive("random-poisson")
def random_poisson(mean: float) -> int:
    events, time = 0, -log(1 - next_double())
    while time <= mean:
        poll()
        events, time = events + 1, time - log(1 - next_double())
    return events


@primitive("random-gamma")
def random_gamma(shape: float, rate: float) -> float:
    if shape <= 0 or rate <= 0:
        raise error(f"Both inputs to {NAME} must be positive.")
    return finite((small_gamma(shape) if shape < 1 else large_gamma(shape)) / rate)


def small_gamma(shape: float) -> float:
    """Algorithm GS of Ahrens and Dieter (1974)."""
    bound = 1.0 + 0.36788794412 * shape
    while True:
        p = bound * next_double()
        x = exp(log(p) / shape) if p <= 1 else -log((bound - p) / shape)
        if log(next_double()) <= (-x if p <= 1 else (shape - 1) * log(x)):
            return x


def large_gamma(shape: float) -> float:
    """Algorithm GD of Ahrens and Dieter (1982): a squared normal variate, or else one from a Laplace hat."""
    s, t = sqrt(shape - 0.5), one_normal()
    x = s + 0.5 * t
    if t >= 0:
        return x * x
    u = next_double()
    if (5.656854249 - 12.0 * s) * u <= t * t * t or (x > 0 and log(1 - u) <= log_quotient(shape, s, t)):
        return x * x
    x = s + 0.5 * from_hat(shape, s)
    return x * x


def one_normal() -> float:
    """The polar method again, but with no second value kept."""
    while True:
        x, y = 2 * next_double() - 1, 2 * next_double() - 1
        square = x * x + y * y
        if square <= 1:
            return x * sqrt(-2 * log(square) / square)


def log_quotient(shape: float, s: float, t: float) -> float:
    r, v = 1 / shape, t / (s + s)
    base, series = 0.0, 0.0
    for index in range(9):
        base, series = base * r + Q_SERIES[index], series * v + A_SERIES[index]
    if abs(v) > 0.25:
        return base * r - s * t + 0.25 * t * t + 2 * (shape - 0.5) * log(1 + v)
    return base * r + 0.5 * t * t * series * v


def from_hat(shape: float, s: float) -> float:
    centre, width, height = 1.77, 0.75, 0.1515 / s
    if shape <= 3.686:
        centre, width, height = 0.463 + s - 0.178 * (shape - 0.5), 1.235, 0.195 / s - 0.079 + 0.016 * s
    elif shape <= 13.022:
        centre, width, height = 1.654 + 0.0076 * (shape - 0.5), 1.68 / s + 0.275, 0.062 / s + 0.024
    while True:
        e, u = -log(next_double()), 2 * next_double() - 1
        t = centre + (e * width if u > 0 else -e * width)
        q = log_quotient(shape, s, t) if t > -0.71874483771719 else 0.0
        if q > 0 and height * abs(u) <= exp_minus_one(q) * exp(e - 0.5 * t * t):
            return t


def exp_minus_one(q: float) -> float:
    if q > 0.5:
        return exp(q) - 1
    series = 0.0
    for index in range(7):
        series = series * q + E_SERIES[index]
    return series * q
