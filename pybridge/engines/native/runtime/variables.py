"""The built-in variables that are checked or converted when they are set, other than those of position."""

from typing import cast

from pybridge.engines.native.host.text import lower_case
from pybridge.engines.native.kernel.api import Tag, inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, AgentSet, Breed, Link, List, Patch, Turtle, Value
from pybridge.engines.native.runtime.comparison import equal
from pybridge.engines.native.runtime.complaints import not_owned, wrong_type_on_set
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.links import move_to_breed
from pybridge.engines.native.runtime.numbers import java_int
from pybridge.engines.native.runtime.strings import same_text, units
from pybridge.engines.native.runtime.turtles import change_breed, take_on
from pybridge.engines.native.runtime.world import refuse_stray, world

COLORS = 140.0


@inline
def number_for(agent: Agent, value: Value) -> float:
    if not isinstance(value, float):
        raise wrong_type_on_set(agent, "number", value)
    return value


@inline
def string_for(agent: Agent, value: Value) -> str:
    if not isinstance(value, str):
        raise wrong_type_on_set(agent, "string", value)
    return value


@inline
def color_for(agent: Agent, value: Value) -> Value:
    if isinstance(value, float) and 0 <= value < COLORS:
        return value
    return unusual_color(agent, value)


def unusual_color(agent: Agent, value: Value) -> Value:
    if not isinstance(value, List):
        return wrap_color(number_for(agent, value))
    size_error = "An rgb list must contain 3 or 4 numbers 0-255"
    if not 3 <= len(value) <= 4:
        raise error(size_error)
    for part in value:
        if not isinstance(part, float):
            raise error(size_error)
        if not 0 <= java_int(part) <= 255:
            raise error("RGB values must be 0-255")
    return value


@primitive("wrap-color")
def wrap_color(color: float) -> float:
    if 0 <= color < COLORS:
        return color
    wrapped = color % COLORS + (COLORS if color % COLORS < 0 else 0.0)
    return wrapped if wrapped < COLORS else 139.9999999999999


@primitive("get who")
@inline
def who(me: Turtle) -> int:
    return me.id


@primitive("set who")
def set_who(me: Turtle, value: Value) -> None:
    raise error("You can't change a turtle's ID number.")


@primitive("set pxcor", "set pycor")
def set_patch_coordinate(me: Patch, value: Value) -> None:
    raise error("You can't change a patch's coordinates.")


@primitive("set color")
@inline
def set_color(me: Turtle | Link, value: Value) -> None:
    me.color = color_for(me, value)


@primitive("set pcolor")
@inline
def set_pcolor(me: Patch, value: Value) -> None:
    me.pcolor = color_for(me, value)


@primitive("set label-color")
def set_label_color(me: Turtle | Link, value: Value) -> None:
    me.label_color = color_for(me, value)


@primitive("set plabel-color")
def set_plabel_color(me: Patch, value: Value) -> None:
    me.plabel_color = color_for(me, value)


@primitive("set size")
@inline
def set_size(me: Turtle, value: Value) -> None:
    me.size = number_for(me, value)


@primitive("set pen-size")
def set_pen_size(me: Turtle, value: Value) -> None:
    me.pen_size = number_for(me, value)


@primitive("set pen-mode")
def set_pen_mode(me: Turtle, value: Value) -> None:
    me.pen_mode = string_for(me, value)


@primitive("set hidden?")
def set_hidden(me: Turtle | Link, value: Value) -> None:
    if not isinstance(value, bool):
        raise wrong_type_on_set(me, "true/false", value)
    me.hidden = value


@primitive("hide-turtle", "hide-link", hidden=True)
@primitive("show-turtle", "show-link", hidden=False)
def hide_or_show(me: Turtle | Link, hidden: bool) -> None:
    me.hidden = hidden


def is_lower_case_of(lower: str, text: str) -> bool:
    """Going by the English letters alone, which spares most models a call to Python."""
    if len(lower) != len(text):
        return False
    for index in range(len(text)):
        unit = units(text)[index]
        if units(lower)[index] != (unit + ord("a") - ord("A") if ord("A") <= unit <= ord("Z") else unit):
            return False
    return True


def known_shape(shapes: List, name: str) -> str | None:
    for shape in shapes:
        if is_lower_case_of(cast(str, shape), name):
            return cast(str, shape)
    lowered = lower_case(name)
    return None if same_text(lowered, name) else known_shape(shapes, lowered)


@primitive("set shape")
def set_shape(me: Turtle | Link, value: Value) -> None:
    shape = known_shape(
        world.turtle_shapes if isinstance(me, Turtle) else world.link_shapes, string_for(me, value)
    )
    if shape is None:
        raise error(f'"{value}" is not a currently defined shape.')
    me.shape = shape


@primitive("set-default-shape")
def set_default_shape(agents: AgentSet, name: str) -> None:
    if agents.kind == Tag.PATCH:
        raise error("Cannot set the default shape of patches, because patches do not have shapes.")
    if not agents.is_breed:
        raise error("Can only set the default shape of all turtles , all links, or an entire breed.")
    of_turtles = agents.kind == Tag.TURTLE
    shape = known_shape(world.turtle_shapes if of_turtles else world.link_shapes, name)
    if shape is None:
        kind = "turtle" if of_turtles else "link"
        raise error(f'"{name}" is not a currently defined {kind} shape.')
    cast(Breed, agents).shape = shape


@primitive("set breed")
def set_breed(me: Turtle | Link, value: Value) -> None:
    if not isinstance(value, AgentSet):
        raise wrong_type_on_set(me, "agentset", value)
    refuse_stray(me)
    if isinstance(me, Turtle):
        if not value.is_breed or value.kind != Tag.TURTLE:
            raise error("You can't set BREED to a non-breed agentset.")
        change_breed(me, cast(Breed, value))
    else:
        if not value.is_breed or value.kind != Tag.LINK:
            raise error("You can't set BREED to a non-link-breed agentset.")
        move_to_breed(me, cast(Breed, value))
        take_on(me, cast(Breed, value))


def check_choice(choices: List, value: Value) -> None:
    for choice in choices:
        if equal(choice, value):
            return
    raise error(f"Value must be one of: {choices!r}")


def wrong_for_input_box(value: Value) -> Exception:
    raise error(f"You can't set this to {value:java}")


@inline
def patch_of(agent: Turtle | Patch) -> Patch:
    return agent.patch if isinstance(agent, Turtle) else agent


@inline
def check_owned(agent: Turtle | Link, slot: int) -> None:
    if agent.breed.owns[slot] is False:
        raise not_owned(agent)
