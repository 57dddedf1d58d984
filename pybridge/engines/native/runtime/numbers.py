"""Arithmetic. A result that is infinite or not a number is an error, as in NetLogo."""

from math import inf

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.kernel.intrinsics import ceil, floor, sqrt
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.strictmath import exp, log, power

LARGEST_WHOLE = 2.0**53
# The powers of ten that a double holds exactly.
TENS = tuple(float(10**power) for power in range(23))
LARGEST_TEN = len(TENS) - 1


@inline
def finite(x: float) -> float:
    if abs(x) < inf:
        return x
    raise not_finite(x)


def not_finite(x: float) -> Exception:
    raise error(
        "math operation produced a non-number"
        if x != x
        else "math operation produced a number too large for NetLogo"
    )


@inline
def whole(x: float) -> int:
    if abs(x) <= LARGEST_WHOLE:
        return int(x)
    raise too_large(x)


def too_large(x: float) -> Exception:
    raise error(f"{x:java} is too large to be represented exactly as an integer in NetLogo")


@inline
def java_int(x: float) -> int:
    """Java's `(int)`, which NetLogo applies to counts and indexes."""
    return int(min(max(x, -(2.0**31)), 2.0**31 - 1))


@inline
def nonzero(divisor: float) -> float:
    if divisor == 0:
        raise error("Division by zero.")
    return divisor


@primitive("+")
@inline
def add(a: float, b: float) -> float:
    return finite(a + b)


@primitive("-")
@inline
def subtract(a: float, b: float) -> float:
    return finite(a - b)


@primitive("*")
@inline
def multiply(a: float, b: float) -> float:
    return finite(a * b)


@primitive("/")
@inline
def divide(a: float, b: float) -> float:
    return finite(a / nonzero(b))


@primitive("unary-minus")
@inline
def negate(x: float) -> float:
    return -x


@primitive("mod")
@inline
def modulo(a: float, b: float) -> float:
    return finite(a - floor(a / nonzero(b)) * b)


@primitive("remainder")
def remainder(a: float, b: float) -> float:
    return finite(a % nonzero(b))


@primitive("^")
@inline
def raise_to(base: float, exponent: float) -> float:
    return finite(base * base if exponent == 2 else power(base, exponent))


@primitive("abs")
@inline
def absolute(x: float) -> float:
    return -x if x < 0 else x


@primitive("int")
@inline
def truncate(x: float) -> int:
    return whole(x)


@primitive("floor")
@inline
def round_down(x: float) -> float:
    return floor(x)


@primitive("ceiling")
@inline
def round_up(x: float) -> float:
    return ceil(x)


@primitive("sqrt")
@inline
def square_root(x: float) -> float:
    if x < 0:
        raise imaginary(x)
    return sqrt(x)


def imaginary(x: float) -> Exception:
    raise error(f"The square root of {x:message} is an imaginary number.")


@primitive("exp")
@inline
def exponential(x: float) -> float:
    return finite(exp(x))


@primitive("ln")
def natural_logarithm(x: float) -> float:
    if x <= 0:
        raise error(f"Can't take logarithm of {x:message}.")
    return log(x)


@primitive("log")
def logarithm(x: float, base: float) -> float:
    top = natural_logarithm(x)
    if base <= 0:
        raise error(f"{base:message} isn't a valid base for a logarithm.")
    return finite(top / log(base))
