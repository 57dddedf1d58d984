"""Patches by where they lie from an agent, and the turtles on them."""

from collections.abc import Iterator
from typing import cast

from pybridge.engines.native.host.text import mask_of
from pybridge.engines.native.kernel.api import Tag, address, at, inline, null, scratch
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, AgentSet, Breed, Link, Patch, Turtle
from pybridge.engines.native.runtime.agentsets import add, members, new_set
from pybridge.engines.native.runtime.angles import as_heading, direction_of, squashed
from pybridge.engines.native.runtime.asking import alive
from pybridge.engines.native.runtime.complaints import wrong_type
from pybridge.engines.native.runtime.hashing import keep_firsts
from pybridge.engines.native.runtime.movement import dx, dy
from pybridge.engines.native.runtime.topology import patch_at_point, x_of, y_of
from pybridge.engines.native.runtime.variables import patch_of
from pybridge.engines.native.runtime.world import is_current, patch_inside, world

# The order of `neighbors`. The first four are `neighbors4`.
EASTWARD = (0, 1, 0, -1, 1, 1, -1, -1)
NORTHWARD = (1, 0, -1, 0, 1, -1, -1, 1)
PLACES = mask_of([Tag.TURTLE, Tag.PATCH, Tag.AGENTSET])


@primitive("patch-here")
@inline
def patch_here(me: Turtle) -> Patch:
    return me.patch


@primitive("patch-at")
@inline
def patch_at(me: Turtle | Patch, east: float, north: float) -> Patch | None:
    return patch_at_point(x_of(me) + east, y_of(me) + north)


@primitive("patch-at/adjacent")
@inline
def adjacent_patch(me: Turtle | Patch, east: float, north: float) -> Patch | None:
    return patch_at(patch_of(me), east, north)


@primitive("patch-ahead")
def patch_ahead(me: Turtle, distance: float) -> Patch | None:
    return patch_at(me, distance * dx(me), distance * dy(me))


@primitive("patch-at-heading-and-distance")
def patch_towards(me: Turtle | Patch, heading: float, distance: float) -> Patch | None:
    direction = scratch(float, 2)
    direction_of(as_heading(heading), direction)
    return patch_at(me, distance * squashed(direction[0]), distance * squashed(direction[1]))


@primitive("patch-right-and-ahead")
@inline
def patch_to_the_right(me: Turtle, degrees: float, distance: float) -> Patch | None:
    return patch_towards(me, me.heading + degrees, distance)


@primitive("patch-left-and-ahead")
@inline
def patch_to_the_left(me: Turtle, degrees: float, distance: float) -> Patch | None:
    return patch_to_the_right(me, -degrees, distance)


@primitive("__patchcol")
def column(pxcor: float) -> AgentSet:
    """From the bottom up, unlike the `with` that it stands for."""
    result = new_set(Tag.PATCH, world.height)
    if int(pxcor) == pxcor and world.min_pxcor <= pxcor <= world.max_pxcor:
        for pycor in range(world.min_pycor, world.max_pycor + 1):
            add(result, patch_inside(int(pxcor), pycor))
    return result


@primitive("__patchrow")
def row(pycor: float) -> AgentSet:
    result = new_set(Tag.PATCH, world.width)
    if int(pycor) == pycor and world.min_pycor <= pycor <= world.max_pycor:
        for pxcor in range(world.min_pxcor, world.max_pxcor + 1):
            add(result, patch_inside(pxcor, int(pycor)))
    return result


@inline
def is_inland(patch: Patch, margin: int) -> bool:
    """Whether it is at least `margin` patches from every edge, and not left from before `resize-world`."""
    return (
        world.min_pxcor + margin <= patch.pxcor <= world.max_pxcor - margin
        and world.min_pycor + margin <= patch.pycor <= world.max_pycor - margin
        and is_current(patch)
    )


@inline
def inland_patch_at(patch: Patch, east: int, north: int) -> Patch:
    return at(Patch, address(patch) + (east - north * world.width) * world.patch_bytes)


def add_if_new(patches: AgentSet, patch: Patch | None) -> None:
    for known in patches:
        if known is patch:
            return
    if patch is not None:
        add(patches, patch)


def find_neighbors(patch: Patch, count: int) -> AgentSet:
    result = new_set(Tag.PATCH, count)
    for way in range(count):
        other = patch_at(patch, float(EASTWARD[way]), float(NORTHWARD[way]))
        if other is not patch:
            add_if_new(result, other)
    return result


@primitive("neighbors")
@inline
def neighbors(me: Turtle | Patch) -> AgentSet:
    patch = patch_of(me)
    if not patch.neighbors:
        patch.neighbors = find_neighbors(patch, 8)
    return patch.neighbors


@primitive("neighbors4")
@inline
def neighbors4(me: Turtle | Patch) -> AgentSet:
    patch = patch_of(me)
    if not patch.neighbors4:
        patch.neighbors4 = find_neighbors(patch, 4)
    return patch.neighbors4


@inline
def each_neighbor(patch: Patch, count: int) -> Iterator[Patch]:
    """Away from the edges this needs no agentset, which saves most of the memory traffic."""
    if is_inland(patch, 1):
        for way in range(count):
            yield inland_patch_at(patch, EASTWARD[way], NORTHWARD[way])
    else:
        for other in neighbors(patch) if count == 8 else neighbors4(patch):
            yield cast(Patch, other)


@inline
def residents(patch: Patch, breed: Breed | None) -> Iterator[Turtle]:
    upcoming = patch.first_here
    while upcoming:
        turtle, upcoming = upcoming, upcoming.next_here
        if breed is None or turtle.breed is breed:
            yield turtle


@primitive("count/turtles-here")
@inline
def count_here(me: Turtle | Patch, breed: Breed | None) -> int:
    count = 0
    for _ in residents(patch_of(me), breed):
        count += 1
    return count


@primitive("any?/turtles-here")
@inline
def any_here(me: Turtle | Patch, breed: Breed | None) -> bool:
    for _ in residents(patch_of(me), breed):
        return True
    return False


def turtles_on_patch(breed: Breed | None, patch: Patch) -> AgentSet:
    result = new_set(Tag.TURTLE, count_here(patch, breed))
    for turtle in residents(patch, breed):
        add(result, turtle)
    return result


@primitive("turtles-here")
@inline
def turtles_here(me: Turtle | Patch, breed: Breed | None) -> AgentSet:
    return turtles_on_patch(breed, patch_of(me))


@primitive("turtles-at")
def turtles_at(me: Turtle | Patch, breed: Breed | None, east: float, north: float) -> AgentSet:
    patch = patch_at(me, east, north)
    return new_set(Tag.TURTLE, 0) if patch is None else turtles_on_patch(breed, patch)


@primitive("turtles-on")
def turtles_on(breed: Breed | None, places: AgentSet | Agent) -> AgentSet:
    """In NetLogo 6, a turtle is there once for each of the places that shares its patch."""
    if isinstance(places, Link) or (isinstance(places, AgentSet) and places.kind == Tag.LINK):
        raise wrong_type(PLACES, places)
    if not isinstance(places, AgentSet):
        alive(places)
        return turtles_here(places, breed)
    count = 0
    for place in members(places):
        count += count_here(cast(Turtle | Patch, place), breed)
    result = new_set(Tag.TURTLE, count)
    for place in members(places):
        for turtle in residents(patch_of(cast(Turtle | Patch, place)), breed):
            add(result, turtle)
    if world.dialect >= 7:
        keep_firsts(result, True)
    return result


def forget_neighbors() -> None:
    for value in world.patches:
        patch = cast(Patch, value)
        patch.neighbors = patch.neighbors4 = null(AgentSet)
