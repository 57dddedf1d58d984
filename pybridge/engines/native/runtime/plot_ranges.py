"""A plot's axes, which grow as NetLogo's do, because code can read them."""

from pybridge.engines.native.kernel.api import Record, at, size_of
from pybridge.engines.native.kernel.intrinsics import floor
from pybridge.engines.native.runtime.control import error, unsupported
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.numbers import LARGEST_TEN, TENS
from pybridge.engines.native.runtime.rounding import precision
from pybridge.engines.native.runtime.strictmath import log
from pybridge.engines.native.runtime.world import world


class Axis(Record):
    low: float
    high: float
    grows: bool
    known: bool
    """False if NetLogo's may differ: the plots' own code is not run, or NetLogo 7's rounding is in doubt."""
    first_low: float
    first_high: float
    first_grows: bool
    first_known: bool


def new_axis(low: float, high: float, grows: bool, known: bool) -> Axis:
    axis = at(Axis, allocate(size_of(Axis)))
    axis.first_low, axis.first_high, axis.first_grows, axis.first_known = low, high, grows, known
    restore_axis(axis)
    return axis


def restore_axis(axis: Axis) -> None:
    axis.low, axis.high = axis.first_low, axis.first_high
    axis.grows, axis.known = axis.first_grows, axis.first_known


def readable(axis: Axis) -> Axis:
    if not axis.known:
        raise unsupported("The native engine does not know this plot's range.")
    return axis


def check_range(low: float, high: float) -> None:
    if low >= high:
        raise error(
            "the minimum must be less than the maximum, "
            f"but {low:java} is greater than or equal to {high:java}"
        )


def grow(axis: Axis, value: float, room: float) -> None:
    """`room` is the factor by which NetLogo 6 stretches the range beyond the value."""
    if not (axis.grows and axis.known):
        return
    if value > axis.high:
        span = value - axis.low
        if world.dialect == 6:
            axis.high = rounded_bound(axis.low + span * room, span * room)
        else:
            axis.high = rounded_limit(axis, tidy_span(axis, span) + axis.low, span)
    if value < axis.low:
        if world.dialect == 6:
            span = (axis.high - value) * room
            axis.low = rounded_bound(axis.high - span, span)
        else:
            width = axis.high - axis.low
            span = width - (value - axis.low)
            axis.low = rounded_limit(axis, width - tidy_span(axis, span) + axis.low, span)


def rounded_bound(bound: float, span: float) -> float:
    return precision(bound, int(2 - floor(log(span) / log(10.0))))


def rounded_limit(axis: Axis, limit: float, span: float) -> float:
    size = precision(abs(limit), 3 - magnitude(axis, span))
    return -size if limit < 0 else size


def tidy_span(axis: Axis, span: float) -> float:
    unit = 2 * ten_to(magnitude(axis, span) - 1)
    return -floor(-span / unit) * unit


def magnitude(axis: Axis, span: float) -> int:
    exponent = 1 - LARGEST_TEN
    while exponent < LARGEST_TEN and ten_to(exponent + 1) <= span:
        exponent += 1
    # Just below a power of ten, Java's `log10` may round up to it.
    if exponent == LARGEST_TEN or not ten_to(exponent) <= span < ten_to(exponent + 1) * (1 - 1e-14):
        axis.known = False
    return exponent


def ten_to(exponent: int) -> float:
    """Only for those that are exact, and so do not depend on Java's `pow`."""
    return TENS[exponent] if exponent >= 0 else 1 / TENS[-exponent]
