"""The primitives that move and turn turtles."""

from pybridge.engines.native.kernel.api import inline, scratch
from pybridge.engines.native.kernel.intrinsics import floor
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, Link, Turtle, Value
from pybridge.engines.native.runtime.angles import NEGLIGIBLE, direction_of, squashed
from pybridge.engines.native.runtime.asking import alive
from pybridge.engines.native.runtime.control import error, poll
from pybridge.engines.native.runtime.placement import place, turn_to
from pybridge.engines.native.runtime.strings import same_text
from pybridge.engines.native.runtime.topology import (
    can_reach,
    heading_between,
    located,
    wrap_x,
    wrap_y,
    x_of,
    y_of,
)
from pybridge.engines.native.runtime.variables import number_for
from pybridge.engines.native.runtime.world import world

BEYOND_THE_EDGE = "Cannot move turtle beyond the world's edge."


@inline
def know_direction(turtle: Turtle) -> None:
    if turtle.heading != turtle.known_heading:
        learn_direction(turtle)


def learn_direction(turtle: Turtle) -> None:
    direction = scratch(float, 2)
    direction_of(turtle.heading, direction)
    turtle.known_heading, turtle.sine, turtle.cosine = turtle.heading, direction[0], direction[1]
    if floor(turtle.heading) == turtle.heading:
        turtle.sine, turtle.cosine = squashed(turtle.sine), squashed(turtle.cosine)


@primitive("dx")
@inline
def dx(me: Turtle) -> float:
    know_direction(me)
    return squashed(me.sine)


@primitive("dy")
@inline
def dy(me: Turtle) -> float:
    know_direction(me)
    return squashed(me.cosine)


@inline
def step(turtle: Turtle, distance: float) -> bool:
    know_direction(turtle)
    return place(turtle, turtle.xcor + distance * turtle.sine, turtle.ycor + distance * turtle.cosine)


@primitive("jump")
def jump(me: Turtle, distance: float) -> None:
    step(me, distance)


@primitive("forward")
def forward(me: Turtle, distance: float) -> None:
    """One step at a time, so that an edge stops it part of the way, and rounding is as in NetLogo."""
    while abs(distance) > 1:
        poll()
        unit = 1.0 if distance > 0 else -1.0
        if not step(me, unit):
            return
        distance -= unit
    if abs(distance) > NEGLIGIBLE:
        step(me, distance)


@primitive("back")
@inline
def back(me: Turtle, distance: float) -> None:
    forward(me, -distance)


@primitive("can-move?")
def can_move(me: Turtle, distance: float) -> bool:
    if world.wrap_x and world.wrap_y:
        return True
    return can_reach(me.xcor + distance * dx(me), me.ycor + distance * dy(me))


@primitive("right")
def right(me: Turtle, degrees: float) -> None:
    turn_to(me, me.heading + degrees)


@primitive("left")
@inline
def left(me: Turtle, degrees: float) -> None:
    right(me, -degrees)


@primitive("set heading")
def set_heading(me: Turtle, value: Value) -> None:
    turn_to(me, number_for(me, value))


@primitive("set xcor")
def set_xcor(me: Turtle, value: Value) -> None:
    if not place(me, number_for(me, value), me.ycor):
        raise error(BEYOND_THE_EDGE)


@primitive("set ycor")
def set_ycor(me: Turtle, value: Value) -> None:
    if not place(me, me.xcor, number_for(me, value)):
        raise error(BEYOND_THE_EDGE)


@primitive("pen-down")
def pen_down(me: Turtle) -> None:
    me.pen_mode = "down"


@primitive("pen-up")
def pen_up(me: Turtle) -> None:
    me.pen_mode = "up"


@primitive("pen-erase")
def pen_erase(me: Turtle) -> None:
    me.pen_mode = "erase"


def nearer_copy(target: float, start: float, size: int) -> float:
    copy = target - size if target > start else target + size
    return copy if abs(target - start) > abs(copy - start) else target


@primitive("setxy")
def set_position(me: Turtle, x: float, y: float) -> None:
    if not can_reach(x, y):
        raise error(
            f"The point [ {x:message} , {y:message} ] is outside of the boundaries of the world"
            " and wrapping is not permitted in one or both directions."
        )
    # A pen draws the short way round, and the detour over the edge rounds the coordinates.
    if len(me.pen_mode) == 4 and same_text(me.pen_mode, "down"):
        x = nearer_copy(wrap_x(x), me.xcor, world.width) if world.wrap_x else x
        y = nearer_copy(wrap_y(y), me.ycor, world.height) if world.wrap_y else y
    place(me, x, y)


@primitive("home")
def home(me: Turtle) -> None:
    place(me, 0.0, 0.0)


@primitive("move-to")
def move_to(me: Turtle | None, target: Agent) -> None:
    """The observer's position matters only to the 3D view."""
    alive(target)
    if isinstance(target, Link):
        raise error("you can't move-to a link")
    if me is not None:
        set_position(me, x_of(target), y_of(target))


@primitive("facexy")
def face_point(me: Turtle | None, x: float, y: float) -> None:
    if me is not None and (x != me.xcor or y != me.ycor):
        turn_to(me, heading_between(me.xcor, me.ycor, x, y))


@primitive("face")
def face(me: Turtle | None, target: Agent) -> None:
    other = located(target)
    face_point(me, x_of(other), y_of(other))
