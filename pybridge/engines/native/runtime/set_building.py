"""Agentsets made from other values, and membership."""

from typing import cast

from pybridge.engines.native.host.text import mask_of
from pybridge.engines.native.kernel.api import Array, Tag, export, inline, pack
from pybridge.engines.native.primitives import evaluated_in_order, primitive
from pybridge.engines.native.records import Agent, AgentSet, Breed, List, Patch, Value
from pybridge.engines.native.runtime.agentsets import add, member_at, members, new_set, tidy
from pybridge.engines.native.runtime.asking import alive, others
from pybridge.engines.native.runtime.comparison import tag_of
from pybridge.engines.native.runtime.complaints import AGENT, NAME, wrong_type
from pybridge.engines.native.runtime.control import error, poll
from pybridge.engines.native.runtime.hashing import first_places, keep_firsts
from pybridge.engines.native.runtime.lists import index_of
from pybridge.engines.native.runtime.world import world
from pybridge.language.primitives import Type

TURTLES = mask_of([Tag.TURTLE]) | Type.TURTLES.value
PATCHES = mask_of([Tag.PATCH]) | Type.PATCHES.value
LINKS = mask_of([Tag.LINK]) | Type.LINKS.value


@primitive("no-turtles", kind=Tag.TURTLE)
@primitive("no-patches", kind=Tag.PATCH)
@primitive("no-links", kind=Tag.LINK)
def empty_set(kind: int) -> AgentSet:
    return new_set(kind, 0)


@primitive("turtle-set", kind=Tag.TURTLE)
@primitive("patch-set", kind=Tag.PATCH)
@primitive("link-set", kind=Tag.LINK)
@inline
def set_from(kind: int, *parts: Value) -> AgentSet:
    return union(kind, pack(*parts), len(parts))


def union(kind: int, parts: Array[Value], count: int) -> AgentSet:
    room = 0
    for index in range(count):
        room += room_needed(kind, parts[index], None)
    result = new_set(kind, room)
    for index in range(count):
        gather(result, parts[index])
    keep_firsts(result, True)
    return result


@export
def set_of(kind: int, agents: List) -> AgentSet:
    return union(kind, agents.items, len(agents))


def room_needed(kind: int, part: Value, within: List | None) -> int:
    poll()
    if isinstance(part, List):
        room = 0
        for item in part:
            room += room_needed(kind, item, part)
        return room
    if isinstance(part, AgentSet) and part.kind == kind:
        return len(tidy(part))
    if part is None or (isinstance(part, Agent) and tag_of(part) == kind):
        return 1
    raise wrong_part(kind, part, within)


def wrong_part(kind: int, part: Value, within: List | None) -> Exception:
    if within is None:
        raise wrong_type(TURTLES if kind == Tag.TURTLE else PATCHES if kind == Tag.PATCH else LINKS, part)
    noun = "turtle" if kind == Tag.TURTLE else "patch" if kind == Tag.PATCH else "link"
    found = (
        f"a different type agentset: {part!r}"
        if isinstance(part, AgentSet)
        else f"{part!r} which is NOT a {noun} or {noun} agentset"
    )
    raise error(
        f"List inputs to {NAME} must only contain {noun}, {noun} agentset, or list elements.  "
        f"The list {within!r} contained {found}."
    )


def gather(result: AgentSet, part: Value) -> None:
    poll()
    if isinstance(part, List):
        for item in part:
            gather(result, item)
    elif isinstance(part, AgentSet):
        for agent in members(part):
            add(result, agent)
    elif part is not None:
        add(result, cast(Agent, part))


@primitive("who-are-not")
def who_are_not(agents: AgentSet, excluded: AgentSet | Agent) -> AgentSet:
    if not isinstance(excluded, AgentSet):
        return others(excluded, agents)
    both = new_set(agents.kind, len(tidy(excluded)) + len(tidy(agents)))
    gather(both, excluded)
    start = len(both)
    gather(both, agents)
    places, result = first_places(both, True), new_set(agents.kind, len(both) - start)
    for index in range(start, len(both)):
        if places[index] == index:
            add(result, member_at(both, index))
    return result


@primitive("member?")
@evaluated_in_order(1, 0)
@inline
def is_member(value: Value, whole: List | str | AgentSet) -> bool:
    return has_member(whole, value) if isinstance(whole, AgentSet) else index_of(value, whole) >= 0


def has_member(agents: AgentSet, value: Value) -> bool:
    if not isinstance(value, Agent):
        raise wrong_type(AGENT, value)
    if tag_of(alive(value)) != agents.kind:
        return False
    if isinstance(value, Patch):
        if agents is world.patches:
            return True
    elif agents.is_breed:
        return cast(Breed, agents).index == 0 or value.breed is cast(Breed, agents)
    index = 0
    while index < len(agents) and agents[index] is not value:
        index += 1
    return index < len(agents)
