"""The primitives that find links and follow them."""

from collections.abc import Iterator
from typing import cast

from pybridge.engines.native.kernel.api import Tag, export, inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, AgentSet, Breed, Link, Turtle, Value
from pybridge.engines.native.runtime.agentsets import add, new_set
from pybridge.engines.native.runtime.chance import next_int
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.links import find_link
from pybridge.engines.native.runtime.tickets import first_ticket, take_ticket
from pybridge.engines.native.runtime.topology import distance, towards
from pybridge.engines.native.runtime.turtles import find_turtle
from pybridge.engines.native.runtime.variables import number_for, string_for
from pybridge.engines.native.runtime.world import refuse_stray, world

# Which way links lead, as seen from the running turtle. An undirected link leads both ways.
EITHER, OUT, IN = range(3)


@primitive("links")
@inline
def links_of(breed: Breed | None) -> Breed:
    return world.links if breed is None else breed


@primitive("link")
@export
def link_between(breed: Breed | None, who1: float, who2: float) -> Link | None:
    end1, end2 = find_turtle(int(who1)), find_turtle(int(who2))
    if end1 is None or end2 is None or end1.id != who1 or end2.id != who2:
        return None
    return find_link(end1, end2, links_of(breed))


@inline
def far_end(link: Link, near: Turtle) -> Turtle:
    return link.end2 if link.end1 is near else link.end1


@inline
def leads(link: Link, turtle: Turtle, breed: Breed | None, way: int) -> bool:
    if breed is not None and link.breed is not breed:
        return False
    return way == EITHER or link.breed.directed is not True or (link.end1 is turtle) == (way == OUT)


@inline
def degree(turtle: Turtle) -> int:
    return len(turtle.links) if turtle.links else 0


@inline
def links_at(turtle: Turtle, breed: Breed | None, way: int) -> Iterator[Link]:
    """In the order in which they were made."""
    refuse_stray(turtle)
    for index in range(degree(turtle)):
        link = cast(Link, turtle.links[index])
        if leads(link, turtle, breed, way):
            yield link


@primitive("my-links", way=EITHER)
@primitive("my-out-links", way=OUT)
@primitive("my-in-links", way=IN)
def own_links(me: Turtle, breed: Breed | None, way: int) -> AgentSet:
    result = new_set(Tag.LINK, degree(me))
    for link in links_at(me, breed, way):
        add(result, link)
    return result


@primitive("link-neighbors", way=EITHER)
@primitive("out-link-neighbors", way=OUT)
@primitive("in-link-neighbors", way=IN)
def neighbors_by(me: Turtle, breed: Breed | None, way: int) -> AgentSet:
    """As in NetLogo, one that is linked both ways is in it twice, unless there are several link breeds."""
    result, first = new_set(Tag.TURTLE, degree(me)), first_ticket()
    distinct = breed is None and world.link_breeds > 1
    for link in links_at(me, breed, way):
        neighbor = far_end(link, me)
        if distinct:
            if neighbor.ticket >= first:
                continue
            take_ticket(neighbor)
        add(result, neighbor)
    return result


def nth_link(me: Turtle, other: Turtle, breed: Breed | None, way: int, skip: int) -> Link | None:
    """Of those that lead from one to the other. Both ends list them in the same order."""
    near, far = (me if degree(me) <= degree(other) else other), (other if degree(me) <= degree(other) else me)
    for link in links_at(near, None, EITHER):
        if far_end(link, near) is far and leads(link, me, breed, way):
            if skip == 0:
                return link
            skip -= 1
    return None


@primitive("link-with", way=EITHER)
@primitive("out-link-to", way=OUT)
@primitive("in-link-from", way=IN)
def one_link(me: Turtle, breed: Breed | None, way: int, other: Turtle) -> Link | None:
    first, count = nth_link(me, other, breed, way, 0), 1
    if first is None:
        return None
    while nth_link(me, other, breed, way, count) is not None:
        count += 1
    return first if count == 1 else nth_link(me, other, breed, way, next_int(count))


@primitive("link-neighbor?", way=EITHER)
@primitive("out-link-neighbor?", way=OUT)
@primitive("in-link-neighbor?", way=IN)
@inline
def is_neighbor(me: Turtle, breed: Breed | None, way: int, other: Turtle) -> bool:
    return nth_link(me, other, breed, way, 0) is not None


@primitive("other-end")
def other_end(me: Turtle | Link, caller: Agent | None) -> Turtle:
    if isinstance(me, Link):
        if not isinstance(caller, Turtle):
            raise error("Only a turtle can get the OTHER-END of a link.")
        return end_opposite(me, caller)
    if not isinstance(caller, Link):
        raise error("Only a link can get the OTHER-END from a turtle.")
    return end_opposite(caller, me)


def end_opposite(link: Link, turtle: Turtle) -> Turtle:
    if turtle is not link.end1 and turtle is not link.end2:
        name = f"{link.breed.singular} {link.end1.id} {link.end2.id}"
        raise error(f"{turtle.breed.singular} {turtle.id} is not linked by {name}.")
    return far_end(link, turtle)


@primitive("both-ends")
def both_ends(me: Link) -> AgentSet:
    ends = new_set(Tag.TURTLE, 2)
    add(ends, me.end1)
    add(ends, me.end2)
    return ends


@primitive("link-length")
def link_length(me: Link) -> float:
    return distance(me.end1, me.end2)


@primitive("link-heading")
def link_heading(me: Link) -> float:
    if me.end1.xcor == me.end2.xcor and me.end1.ycor == me.end2.ycor:
        raise error("there is no heading of a link whose endpoints are in the same position")
    return towards(me.end1, me.end2)


@primitive("is-directed-link?", directed=True)
@primitive("is-undirected-link?", directed=False)
def is_link_of_kind(directed: bool, value: Value) -> bool:
    return isinstance(value, Link) and value.breed.directed is directed


@primitive("set end1", "set end2")
def set_end(me: Link, value: Value) -> None:
    raise error("you can't change a link's endpoints")


@primitive("set thickness")
def set_thickness(me: Link, value: Value) -> None:
    me.thickness = number_for(me, value)


@primitive("set tie-mode")
def set_tie_mode(me: Link, value: Value) -> None:
    me.tie_mode = string_for(me, value)
    world.has_ties = True


@primitive("tie")
def tie(me: Link) -> None:
    set_tie_mode(me, "fixed")


@primitive("untie")
def untie(me: Link) -> None:
    me.tie_mode = "none"
