"""Converts between the engine's values and the ones that users see."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pybridge import values
from pybridge.engines.native.compiler.unit import BreedNamed
from pybridge.engines.native.host.base import Host
from pybridge.engines.native.host.text import tag_of
from pybridge.engines.native.kernel.api import TAG_SHIFT, WORD, Tag
from pybridge.engines.native.memory import WORDS, View, number_bits, read_bytes, span
from pybridge.engines.native.records import Breed
from pybridge.engines.native.runtime import entry, linking, set_building, turtles, vectors
from pybridge.errors import PybridgeError


class Exchange:
    def __init__(self, engine: Host) -> None:
        self._engine = engine
        self._machine = engine.machine
        self.breeds: dict[str, int] = {}

    def encode(self, value: object) -> int:
        if type(value) is np.ndarray:  # First, since every tick of a policy passes one.
            return self._encode_other(value)
        return self._machine.encode(value, self._encode_other)

    def _encode_other(self, value: object) -> int:
        machine = self._machine
        match value:
            case np.ndarray() if value.dtype.kind in "fiu" and value.ndim:
                return self._encode_array(np.ascontiguousarray(value, np.float64))
            case np.ndarray() | np.generic():
                return self.encode(value.tolist())
            case BreedNamed():
                return self.breeds[value.plural]
            case values.Turtle():
                return machine.call(turtles.find_turtle, number_bits(value.who))
            case values.Patch():
                return machine.call(entry.find_patch, number_bits(value.pxcor), number_bits(value.pycor))
            case values.Link() if value.breed in self.breeds:
                ends = map(number_bits, (value.end1, value.end2))
                return machine.call(linking.link_between, self.breeds[value.breed], *ends)
            case values.AgentSet(agents):
                kind = Tag[type(agents[0]).__name__.upper()] if agents else Tag.TURTLE
                return machine.call(set_building.set_of, number_bits(kind), self.encode(agents))
            case Sequence():
                return self.encode(list(value))
        raise PybridgeError(f"NetLogo has no value like {value!r}.")

    def _encode_array(self, array: NDArray[np.float64]) -> int:
        if not np.isfinite(array).all():
            raise PybridgeError(f"NetLogo has no such number: {array[~np.isfinite(array)][0]}")
        result = self._machine.call(vectors.new_list, number_bits(array.size))
        ctypes.memmove(span(result)[0], array.tobytes(), array.nbytes)
        for axis in range(array.ndim - 1, 0, -1):
            rows = int(np.prod(array.shape[:axis]))
            result = self._machine.call(
                entry.split_rows, result, number_bits(rows), number_bits(array.shape[axis])
            )
        return result

    def to_array(self, result: int) -> NDArray[np.float64]:
        address, rows = span(result) if result >> TAG_SHIFT == Tag.LIST else (0, 0)
        if rows and (first := WORDS[address // WORD]) >> TAG_SHIFT == Tag.LIST:
            shape: tuple[int, ...] = rows, span(first)[1]
            cells = self._machine.call(entry.join_rows, result, number_bits(shape[1]))
        else:
            shape, cells = (rows,), self._machine.call(entry.as_numbers, result)
        address, count = span(cells)
        return np.ndarray(shape, np.float64, bytearray(read_bytes(address, count * WORD)))

    def to_value(self, value: Any, seen: set[int]) -> values.Value:
        """From what `memory.decode` gives. Lists are changed in place."""
        if isinstance(value, list) and id(value) not in seen:
            seen.add(id(value))
            for index, item in enumerate(value) if {list, View} & set(map(type, value)) else ():
                if isinstance(item, list | View):
                    value[index] = self.to_value(item, seen)
        if not isinstance(value, View):
            return value  # type: ignore[no-any-return]
        if tag_of(value) is Tag.AGENTSET:
            members = _living_members(value)
            if value.is_breed:
                members.sort(key=lambda agent: agent.order)
            return values.AgentSet(tuple(map(_agent, members)))
        if tag_of(value) in (Tag.TURTLE, Tag.PATCH, Tag.LINK):
            return _agent(value) if value.id >= 0 else None
        return values.Opaque(self._engine.printed(value.bits, False))


def _living_members(agents: View) -> list[View]:
    """A breed's are not in order."""
    members = {agent.address: agent for agent in agents.contents() if agent.id >= 0}.values()
    if agents.is_breed and View(Breed, agents.address).index:
        return [agent for agent in members if agent.breed.address == agents.address]
    return list(members)


def _agent(agent: View) -> values.Agent:
    if tag_of(agent) is Tag.TURTLE:
        return values.Turtle(agent.id)
    if tag_of(agent) is Tag.PATCH:
        return values.Patch(int(agent.pxcor), int(agent.pycor))
    return values.Link(agent.end1.id, agent.end2.id, agent.breed.plural)
