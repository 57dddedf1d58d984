"""Points, distances and directions in a world whose edges wrap or block, each axis by itself."""

from math import inf

from pybridge.engines.native.kernel.api import cold, inline
from pybridge.engines.native.kernel.intrinsics import floor, sqrt
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, Link, Patch, Turtle
from pybridge.engines.native.runtime.angles import heading_of
from pybridge.engines.native.runtime.asking import alive
from pybridge.engines.native.runtime.chance import next_double, next_int
from pybridge.engines.native.runtime.control import error, unsupported
from pybridge.engines.native.runtime.numbers import finite
from pybridge.engines.native.runtime.world import patch_inside, world

NOT_A_LINK = "Expected a turtle or a patch but got a link."


@inline
def x_of(agent: Turtle | Patch) -> float:
    return agent.xcor if isinstance(agent, Turtle) else agent.pxcor


@inline
def y_of(agent: Turtle | Patch) -> float:
    return agent.ycor if isinstance(agent, Turtle) else agent.pycor


@inline
def located(agent: Agent) -> Turtle | Patch:
    if isinstance(agent, Link):
        raise error(NOT_A_LINK)
    alive(agent)
    return agent


@inline
def wrap(position: float, low: float, high: float) -> float:
    return position if low <= position < high else wrap_from_outside(position, low, high)


def wrap_from_outside(position: float, low: float, high: float) -> float:
    excess = position - high if position >= high else low - position
    if excess >= high - low:
        excess = excess % (high - low)
    if position >= high:
        return low + excess
    return high - excess if high - excess < high else low


@inline
def wrap_x(x: float) -> float:
    return wrap(x, world.min_pxcor - 0.5, world.max_pxcor + 0.5)


@inline
def wrap_y(y: float) -> float:
    return wrap(y, world.min_pycor - 0.5, world.max_pycor + 0.5)


@inline
def can_reach(x: float, y: float) -> bool:
    return (world.wrap_x or world.min_pxcor - 0.5 <= x < world.max_pxcor + 0.5) and (
        world.wrap_y or world.min_pycor - 0.5 <= y < world.max_pycor + 0.5
    )


@inline
def patch_under(x: float, y: float) -> Patch:
    """For a point that has been wrapped."""
    pxcor, pycor = int(floor(x + 0.5)), int(floor(y + 0.5))
    if world.min_pxcor <= pxcor <= world.max_pxcor and world.min_pycor <= pycor <= world.max_pycor:
        return patch_inside(pxcor, pycor)
    raise rounded_outside(x, y)


@cold
def rounded_outside(x: float, y: float) -> Exception:
    """NetLogo would take a patch from another row, or fail."""
    raise unsupported(f"The native engine does not support the point ({x}, {y}), which rounds to no patch.")


@primitive("patch")
def patch_at_point(x: float, y: float) -> Patch | None:
    return patch_under(wrap_x(x), wrap_y(y)) if can_reach(x, y) else None


@inline
def gap(a: float, b: float, wraps: bool, size: int) -> float:
    direct = abs(b - a)
    return min(direct, abs((float(size) if wraps else inf) - direct))


@inline
def distance_between(x1: float, y1: float, x2: float, y2: float) -> float:
    across, up = gap(x1, x2, world.wrap_x, world.width), gap(y1, y2, world.wrap_y, world.height)
    return sqrt(across * across + up * up)


@inline
def shortest(offset: float, wraps: bool, size: int) -> float:
    return wrap(offset, size * -0.5, size * 0.5) if wraps else offset


def heading_between(x1: float, y1: float, x2: float, y2: float) -> float:
    if x1 == x2 and y1 == y2:
        raise error(f"No heading is defined from a point ({x1:message},{y1:message}) to that same point.")
    east, north = shortest(x2 - x1, world.wrap_x, world.width), shortest(y2 - y1, world.wrap_y, world.height)
    return heading_of(east, north)


@primitive("distance")
@inline
def distance(me: Turtle | Patch, target: Agent) -> float:
    other = located(target)
    return distance_between(x_of(me), y_of(me), x_of(other), y_of(other))


@primitive("distancexy")
@inline
def distance_to_point(me: Turtle | Patch, x: float, y: float) -> float:
    return finite(distance_between(x_of(me), y_of(me), x, y))


@primitive("towards")
def towards(me: Turtle | Patch, target: Agent) -> float:
    other = located(target)
    if other is me:
        raise error("No heading is defined from an agent to itself.")
    return heading_between(x_of(me), y_of(me), x_of(other), y_of(other))


@primitive("towardsxy")
@inline
def towards_point(me: Turtle | Patch, x: float, y: float) -> float:
    return heading_between(x_of(me), y_of(me), x, y)


@primitive("random-pxcor")
def random_pxcor() -> int:
    return world.min_pxcor + next_int(world.width)


@primitive("random-pycor")
def random_pycor() -> int:
    return world.min_pycor + next_int(world.height)


@primitive("random-xcor")
def random_xcor() -> float:
    return world.min_pxcor - 0.5 + next_double() * world.width


@primitive("random-ycor")
def random_ycor() -> float:
    return world.min_pycor - 0.5 + next_double() * world.height
