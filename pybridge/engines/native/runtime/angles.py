"""Angles in degrees, measured clockwise from north."""

from math import inf

from pybridge.engines.native.kernel.api import Array, Record, Trailing, inline, static
from pybridge.engines.native.kernel.intrinsics import floor
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.numbers import finite, not_finite
from pybridge.engines.native.runtime.strict_trigonometry import (
    PI,
    acos,
    asin,
    atan2,
    cos,
    sin,
    sin_and_cos,
    tan,
    to_degrees,
    to_radians,
)

NEGLIGIBLE = 3.2e-15


class WholeDegrees(Record):
    """Most models turn by whole degrees, so their directions are kept once they are worked out."""

    directions: Trailing[float]


whole_degrees = static(WholeDegrees, 2 * 360)


@inline
def squashed(x: float) -> float:
    """NetLogo takes a sine this small for a zero that was missed by rounding."""
    return 0.0 if abs(x) < NEGLIGIBLE else x


@inline
def less_one_turn(degrees: float) -> float:
    """`degrees % 360`, for 0 up to 720."""
    return degrees - (360.0 if degrees >= 360 else 0.0)


@inline
def as_heading(degrees: float) -> float:
    if -360 < degrees < 720:
        return less_one_turn(degrees + 360 if degrees < 0 else degrees)
    return (degrees % 360 + 360) % 360


def direction_of(heading: float, result: Array[float]) -> None:
    """The eastward and northward parts of one step, for a heading from 0 up to 360."""
    if floor(heading) != heading:
        sin_and_cos(to_radians(heading), result)
        return
    known = whole_degrees.directions + 2 * int(heading)
    if known[0] == 0 and known[1] == 0:
        sin_and_cos(to_radians(heading), known)
    result[0], result[1] = known[0], known[1]


def heading_of(east: float, north: float) -> float:
    if north == 0:
        return 90.0 if east > 0 else 270.0
    if east == 0:
        return 0.0 if north > 0 else 180.0
    return less_one_turn(270 + to_degrees(PI + atan2(-north, east)))


@primitive("subtract-headings")
def subtract_headings(new: float, old: float) -> float:
    turn = as_heading(new) - as_heading(old)
    return turn - 360 if turn > 180 else turn + 360 if turn <= -180 else turn


@primitive("sin")
@inline
def sine(degrees: float) -> float:
    return sin(to_radians(degrees))


@primitive("cos")
@inline
def cosine(degrees: float) -> float:
    return cos(to_radians(degrees))


@primitive("tan")
def tangent(degrees: float) -> float:
    part = abs(degrees % 180)
    if part == 90:
        raise not_finite(inf)
    return 0.0 if part == 0 else tan(to_radians(degrees))


@primitive("asin")
def arc_sine(x: float) -> float:
    return finite(to_degrees(asin(x)))


@primitive("acos")
def arc_cosine(x: float) -> float:
    return finite(to_degrees(acos(x)))


@primitive("atan")
def arc_tangent(east: float, north: float) -> float:
    if east == 0 and north == 0:
        raise error("atan is undefined when both inputs are zero.")
    if east == 0 or north == 0:
        return heading_of(east, north)
    return less_one_turn(to_degrees(atan2(east, north)) + 360)
