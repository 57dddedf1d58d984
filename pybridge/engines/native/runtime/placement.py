"""The two ways in which a turtle's pose changes, and how the turtles that are tied to it follow."""

from typing import cast

from pybridge.engines.native.kernel.api import Tag, inline, null
from pybridge.engines.native.records import AgentSet, Link, Turtle
from pybridge.engines.native.runtime.agentsets import add, members, new_set
from pybridge.engines.native.runtime.angles import as_heading, cosine, sine, squashed, subtract_headings
from pybridge.engines.native.runtime.control import poll
from pybridge.engines.native.runtime.strings import same_text
from pybridge.engines.native.runtime.topology import can_reach, distance, patch_under, towards, wrap_x, wrap_y
from pybridge.engines.native.runtime.world import arrive, leave, refuse_stray, world


@inline
def place(turtle: Turtle, x: float, y: float) -> bool:
    """False, with nothing changed, if the point is beyond an edge."""
    return place_in_chain(turtle, x, y, null(AgentSet))


@inline
def turn_to(turtle: Turtle, degrees: float) -> None:
    turn_in_chain(turtle, degrees, null(AgentSet))


def place_in_chain(turtle: Turtle, x: float, y: float, chain: AgentSet) -> bool:
    """`chain` is null, or the turtles that ties have moved on the way to this one."""
    if not can_reach(x, y):
        return False
    east, north = x - turtle.xcor, y - turtle.ycor
    new_x, new_y = wrap_x(x), wrap_y(y)
    patch = patch_under(new_x, new_y)
    turtle.xcor, turtle.ycor = new_x, new_y
    if patch is not turtle.patch:
        # A dead turtle can still be moved, by code that another agent's `ask` interrupted.
        if turtle.id < 0:
            turtle.patch = patch
        else:
            refuse_stray(turtle)
            leave(turtle)
            arrive(turtle, patch)
    if world.has_ties and turtle.links:
        pull_followers(turtle, east, north, chain)
    return True


@inline
def turn_in_chain(turtle: Turtle, degrees: float, chain: AgentSet) -> None:
    before = turtle.heading
    turtle.heading = as_heading(degrees)
    if world.has_ties and turtle.links:
        swing_followers(turtle, before, chain)


def follower_by(link: Link, root: Turtle) -> Turtle | None:
    if link.id < 0 or same_text(link.tie_mode, "none"):
        return None
    return link.end2 if link.end1 is root else None if link.breed.directed is True else link.end1


def with_followers(root: Turtle, chain: AgentSet) -> AgentSet:
    """The chain, or just the root if there is none yet, and then the root's followers that are new to it."""
    poll()
    longer = new_set(Tag.TURTLE, (len(chain) if chain else 1) + len(root.links))
    if chain:
        for turtle in members(chain):
            add(longer, turtle)
    else:
        add(longer, root)
    for link in root.links:
        follower = follower_by(cast(Link, link), root)
        index = 0
        while index < len(longer) and longer[index] is not follower:
            index += 1
        if follower is not None and index == len(longer):
            add(longer, follower)
    return longer


def pull_followers(root: Turtle, east: float, north: float, chain: AgentSet) -> None:
    longer = with_followers(root, chain)
    for index in range(len(chain) if chain else 1, len(longer)):
        follower = cast(Turtle, longer[index])
        place_in_chain(follower, follower.xcor + east, follower.ycor + north, longer)


def swing_followers(root: Turtle, old_heading: float, chain: AgentSet) -> None:
    turn, longer = subtract_headings(root.heading, old_heading), with_followers(root, chain)
    for index in range(len(chain) if chain else 1, len(longer)):
        follower = cast(Turtle, longer[index])
        radius = distance(root, follower)
        if radius != 0:
            angle = towards(root, follower) + turn
            x, y = root.xcor + radius * squashed(sine(angle)), root.ycor + radius * squashed(cosine(angle))
            if not place_in_chain(follower, x, y, longer):
                continue
        if is_fixed_to(root, follower):
            turn_in_chain(follower, follower.heading + turn, longer)


def is_fixed_to(root: Turtle, follower: Turtle) -> bool:
    for value in root.links:
        link = cast(Link, value)
        if follower_by(link, root) is follower and same_text(link.tie_mode, "fixed"):
            return True
    return False
