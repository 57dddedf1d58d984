"""Finding equal values without comparing every pair."""

from typing import cast

from pybridge.engines.native.kernel.api import WORD, Array, at, inline
from pybridge.engines.native.kernel.intrinsics import bits
from pybridge.engines.native.records import Agent, AgentSet, List, MutableArray, Value, Vector
from pybridge.engines.native.runtime.agentsets import FEW, members
from pybridge.engines.native.runtime.comparison import equal
from pybridge.engines.native.runtime.control import poll
from pybridge.engines.native.runtime.entries import scatter
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.strings import hash_text


def hash_value(value: Value) -> int:
    """The same for equal values, and spread over all bits."""
    poll()
    result = 0
    if isinstance(value, float):
        result = bits(value + 0.0)
    elif isinstance(value, str):
        result = hash_text(value)
    elif isinstance(value, bool):
        result = 1 + value
    elif isinstance(value, Agent):
        result = value.id + 1
    elif isinstance(value, List):
        for item in value:
            result = 31 * result + hash_value(item) + 1
    elif isinstance(value, AgentSet):
        for agent in members(value):
            result += scatter(agent.id)
    return scatter(result)


@inline
def alike(a: Value, b: Value, by_identity: bool) -> bool:
    # Java hashes an array of the extension by its identity.
    return a is b or (not by_identity and not isinstance(a, MutableArray) and equal(a, b))


def first_places(items: Vector, by_identity: bool) -> Array[int]:
    """For each item, the index of the first that is like it."""
    count = len(items)
    places = at(Array[int], allocate((count + 1) * WORD))
    if count <= FEW:
        for index in range(count):
            while not alike(items[places[index]], items[index], by_identity):
                places[index] += 1
        return places
    size = 2 * FEW
    while size < 2 * count:
        size *= 2
    # Each slot holds an index plus one.
    slots = at(Array[int], allocate(size * WORD))
    for index in range(count):
        item = items[index]
        slot = (scatter(cast(int, item)) if by_identity else hash_value(item)) & (size - 1)
        while slots[slot] and not alike(items[slots[slot] - 1], item, by_identity):
            slot = (slot + 1) & (size - 1)
        if not slots[slot]:
            slots[slot] = index + 1
        places[index] = slots[slot] - 1
    return places


def keep_firsts(items: Vector, by_identity: bool) -> None:
    """Drop the repeats from a vector that NetLogo code has not seen yet."""
    places, kept = first_places(items, by_identity), 0
    for index in range(len(items)):
        if places[index] == index:
            items[kept] = items[index]
            kept += 1
    items.count = kept
