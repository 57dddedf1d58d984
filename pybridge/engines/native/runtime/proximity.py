"""The members of a set that are near an agent: `in-radius`, `in-cone` and `at-points`.

Each looks only at nearby patches. It takes them in NetLogo's order, on which later random draws depend.
"""

from collections.abc import Iterator
from typing import cast

from pybridge.engines.native.kernel.api import Record, Tag, address, at, inline, null, scratch, static
from pybridge.engines.native.kernel.intrinsics import ceil, sqrt
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, AgentSet, Breed, Link, List, Patch, Turtle
from pybridge.engines.native.runtime.agentsets import add, members, new_set
from pybridge.engines.native.runtime.angles import cosine, heading_of
from pybridge.engines.native.runtime.complaints import NAME
from pybridge.engines.native.runtime.control import error, poll, unsupported
from pybridge.engines.native.runtime.movement import know_direction
from pybridge.engines.native.runtime.neighborhoods import (
    add_if_new,
    each_neighbor,
    inland_patch_at,
    is_inland,
    patch_at,
    residents,
)
from pybridge.engines.native.runtime.topology import NOT_A_LINK, distance_between, patch_at_point, x_of, y_of
from pybridge.engines.native.runtime.variables import patch_of
from pybridge.engines.native.runtime.vectors import copy_items, merge_sort, new_list
from pybridge.engines.native.runtime.world import is_current, patch_inside, world

# A patch, its neighbors, and the ring around those.
BLOCK_EAST = (0, 0, 1, 0, -1, 1, 1, -1, -1, 0, 2, 0, -2, 1, 2, 2, 2, 2, 1, -1, -2, -2, -2, -2, -1)
BLOCK_NORTH = (0, 1, 0, -1, 0, 1, -1, -1, 1, 2, 0, -2, 0, 2, 2, 1, -1, -2, -2, -2, -2, -1, 1, 2, 2)
CLOCKWISE_EAST = (0, 1, 1, 1, 0, -1, -1, -1)
CLOCKWISE_NORTH = (1, 1, 0, -1, -1, -1, 0, 1)
# Beyond this, NetLogo's 32-bit arithmetic overflows.
LARGEST_RADIUS = 2.0**30
# Far more than the rounding error of a cosine.
DOUBT = 1e-9
# With fewer turtles than this times the radius squared, trying each is quicker than trying each patch.
SPARSE = 2
# Up to this radius the occupied patches are listed first, again to spare the processor its guesses.
FARTHEST_LISTED = 10
MOST_LISTED = (2 * FARTHEST_LISTED + 3) ** 2


class Search(Record):
    found: List
    """Reused by every search, so that each result can be made at its final size."""
    room: int
    marked: AgentSet
    round: int


search = static(Search)


@inline
def mark_for(agent: Agent) -> int:
    """It includes the id, since a hatched turtle inherits its parent's."""
    return (search.round << 32) ^ agent.id


def start_search(agents: AgentSet) -> None:
    if not search.found:
        search.found = new_list(0)
    search.found.count = 0
    if not (agents.is_breed or agents is world.patches or agents is search.marked):
        search.marked = agents
        search.round += 1
        for agent in members(agents):
            agent.mark = mark_for(agent)


@inline
def members_on(patch: Patch, agents: AgentSet) -> Iterator[Turtle | Patch]:
    if agents.kind == Tag.PATCH:
        if agents is world.patches or patch.mark == mark_for(patch):
            yield patch
    else:
        for turtle in residents(patch, None):
            if agents.is_breed:
                if agents is world.turtles or turtle.breed is cast(Breed, agents):
                    yield turtle
            elif turtle.mark == mark_for(turtle):
                yield turtle


@inline
def keep_if(wanted: bool, agent: Agent) -> None:
    """Without a branch, which the processor would guess wrongly half of the time."""
    found = search.found
    if len(found) == search.room:
        make_room()
    found[len(found)] = agent
    found.count += wanted


def make_room() -> None:
    search.room = 2 * search.room + 32
    larger = new_list(search.room)
    copy_items(larger.items, search.found.items, len(search.found))
    search.found.items = larger.items


def finish_search(kind: int) -> AgentSet:
    found = search.found
    result = new_set(kind, len(found))
    result.count = len(found)
    copy_items(result.items, found.items, len(found))
    return result


def block_around(centre: Patch, radius: float) -> AgentSet:
    """The patches to search for a radius of at most 2, where an edge is near."""
    patches = new_set(Tag.PATCH, 25)
    add(patches, centre)
    for patch in each_neighbor(centre, 8):
        add(patches, patch)
    if 0 < radius <= 1:
        return patches
    if is_clear(centre.pxcor, world.wrap_x, world.min_pxcor, world.max_pxcor) and is_clear(
        centre.pycor, world.wrap_y, world.min_pycor, world.max_pycor
    ):
        for index in range(9, 25):
            add(patches, cast(Patch, patch_at(centre, float(BLOCK_EAST[index]), float(BLOCK_NORTH[index]))))
        return patches
    distinct = new_set(Tag.PATCH, 25)
    for value in patches:
        inner = cast(Patch, value)
        add_if_new(distinct, inner)
        for way in range(8):
            add_if_new(distinct, patch_at(inner, float(CLOCKWISE_EAST[way]), float(CLOCKWISE_NORTH[way])))
    return distinct


def is_clear(coordinate: float, wraps: bool, low: int, high: int) -> bool:
    """Whether five different patches lie in a line around the coordinate."""
    return high - low >= 4 if wraps else low + 2 <= coordinate <= high - 2


@inline
def span(centre: int, reach: int, wraps: bool, size: int) -> Iterator[int]:
    """The places from 0 up to `size` that are within reach, in rising order."""
    start, stop = max(centre - reach, 0), min(centre + reach + 1, size)
    gap_start = gap_stop = size
    if wraps and stop - start <= 2 * reach:
        start, stop = 0, size
        if 2 * reach + 1 < size:
            gap_start, gap_stop = (centre + reach + 1) % size, (centre - reach + size) % size
    while start < stop:
        yield start
        start = gap_stop if start + 1 == gap_start else start + 1


@inline
def patches_near(centre: Patch, radius: float) -> Iterator[Patch]:
    if radius > 2:
        reach = int(radius) + 1
        for down in span(world.max_pycor - int(centre.pycor), reach, world.wrap_y, world.height):
            for across in span(int(centre.pxcor) - world.min_pxcor, reach, world.wrap_x, world.width):
                yield patch_inside(world.min_pxcor + across, world.max_pycor - down)
    else:
        block = null(AgentSet) if is_inland(centre, 2) else block_around(centre, radius)
        for index in range(len(block) if block else 9 if 0 < radius <= 1 else 25):
            if block:
                yield cast(Patch, block[index])
            else:
                yield inland_patch_at(centre, BLOCK_EAST[index], BLOCK_NORTH[index])


def check_search(centre: Patch, agents: AgentSet, radius: float) -> None:
    if agents.kind == Tag.LINK:
        raise error(NOT_A_LINK)
    if radius < 0:
        raise error(f"{NAME} cannot take a negative radius.")
    if radius > LARGEST_RADIUS:
        raise unsupported(f"The native engine does not support {NAME} with a radius as large as {radius}.")
    if not is_current(centre):
        raise unsupported(
            f"The native engine does not support {NAME} from a patch that resize-world removed."
        )


@inline
def keep_within(patch: Patch, agents: AgentSet, x: float, y: float, radius: float) -> None:
    for agent in members_on(patch, agents):
        keep_if(distance_between(x_of(agent), y_of(agent), x, y) <= radius, agent)


def keep_disc(centre: Patch, x: float, y: float, radius: float) -> None:
    """Of all patches. It reads none of them, since fetching one takes longer than the arithmetic."""
    reach = int(radius) + 1
    for down in span(world.max_pycor - int(centre.pycor), reach, world.wrap_y, world.height):
        for across in span(int(centre.pxcor) - world.min_pxcor, reach, world.wrap_x, world.width):
            pxcor, pycor = world.min_pxcor + across, world.max_pycor - down
            keep_if(distance_between(pxcor, pycor, x, y) <= radius, patch_inside(pxcor, pycor))


def homes_within(turtles: AgentSet, x: float, y: float, radius: float) -> AgentSet:
    """The patches of those within the radius, in the order of `patches_near`."""
    homes, count = new_set(Tag.PATCH, len(turtles)), 0
    for member in members(turtles):
        turtle = cast(Turtle, member)
        if distance_between(turtle.xcor, turtle.ycor, x, y) <= radius:
            add(homes, turtle.patch)
    merge_sort(homes, lambda a, b: address(a) < address(b))
    for home in homes:
        if count == 0 or homes[count - 1] is not home:
            homes[count] = home
            count += 1
    homes.count = count
    return homes


@primitive("in-radius")
def in_radius(me: Turtle | Patch, agents: AgentSet, radius: float) -> AgentSet:
    centre, x, y = patch_of(me), x_of(me), y_of(me)
    check_search(centre, agents, radius)
    start_search(agents)
    if radius > 2 and agents is world.patches:
        keep_disc(centre, x, y, radius)
    elif radius > 2 and agents.kind == Tag.TURTLE and len(agents) < SPARSE * radius * radius:
        for home in homes_within(agents, x, y, radius):
            keep_within(cast(Patch, home), agents, x, y, radius)
    elif agents.kind == Tag.TURTLE and radius <= FARTHEST_LISTED:
        homes, count = scratch(int, MOST_LISTED), 0
        for patch in patches_near(centre, radius):
            homes[count] = address(patch)
            count += patch.first_here is not null(Turtle)
        for index in range(count):
            keep_within(at(Patch, homes[index]), agents, x, y, radius)
    else:
        for patch in patches_near(centre, radius):
            keep_within(patch, agents, x, y, radius)
    return finish_search(agents.kind)


@primitive("in-cone")
def in_cone(me: Turtle, agents: AgentSet, radius: float, angle: float) -> AgentSet:
    check_search(me.patch, agents, radius)
    if angle < 0:
        raise error(f"{NAME} cannot take a negative angle.")
    if angle > 360:
        raise error(f"{NAME} cannot take an angle greater than 360.")
    start_search(agents)
    know_direction(me)
    least_cosine = cosine(angle / 2)
    for patch in patches_near(me.patch, radius):
        for agent in members_on(patch, agents):
            x, y = x_of(agent), y_of(agent)
            near = distance_between(x, y, me.xcor, me.ycor) <= radius + DOUBT
            keep_if(near and sees(me, x, y, radius, angle / 2, least_cosine), agent)
    return finish_search(agents.kind)


@inline
def offsets(target: float, start: float, radius: float, wraps: bool, size: int) -> Iterator[float]:
    """From `start` to each copy of `target` within the radius. A world that wraps has many."""
    copies = int(ceil(radius / size)) if wraps else 0
    for copy in range(-copies, copies + 1):
        offset = target + size * copy - start
        if abs(offset) <= radius:
            yield offset


def sees(turtle: Turtle, x: float, y: float, radius: float, half_angle: float, least_cosine: float) -> bool:
    for east in offsets(x, turtle.xcor, radius, world.wrap_x, world.width):
        poll()
        for north in offsets(y, turtle.ycor, radius, world.wrap_y, world.height):
            distance = sqrt(east * east + north * north)
            if distance > radius:
                continue
            # Only on the cone's border does it take NetLogo's slow arctangent to decide.
            margin = east * turtle.sine + north * turtle.cosine - least_cosine * distance
            if margin > DOUBT * (distance + 1) or (east == 0 and north == 0):
                return True
            if margin >= -DOUBT * (distance + 1):
                difference = abs(heading_of(east, north) - turtle.heading)
                if difference <= half_angle or 360 - difference <= half_angle:
                    return True
    return False


def is_point(value: object) -> bool:
    return (
        isinstance(value, List)
        and len(value) == 2
        and isinstance(value[0], float)
        and isinstance(value[1], float)
    )


@primitive("at-points")
def at_points(me: Agent | None, agents: AgentSet, points: List) -> AgentSet:
    if isinstance(me, Link):
        raise unsupported(f"The native engine does not support {NAME} when a link runs it.")
    patches = new_set(Tag.PATCH, len(points))
    x, y = 0.0 if me is None else x_of(me), 0.0 if me is None else y_of(me)
    search.marked = null(AgentSet)
    search.round += 1
    for value in points:
        if not is_point(value):
            raise error(f"Invalid list of points: {points}")
        point = cast(List, value)
        patch = patch_at_point(x + cast(float, point[0]), y + cast(float, point[1]))
        if patch is not None and patch.mark != mark_for(patch):
            patch.mark = mark_for(patch)
            add(patches, patch)
    start_search(agents)
    for each in patches:
        for agent in members_on(cast(Patch, each), agents):
            keep_if(True, agent)
    return finish_search(agents.kind)
