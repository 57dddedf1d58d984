"""Values between Python and NetLogo. Lists of numbers cross in one piece, not one call for each number."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from pybridge.engines.netlogo.jvm import scala_object
from pybridge.errors import RunError
from pybridge.language.limits import MAX_NESTING
from pybridge.values import Agent, AgentSet, Link, Opaque, Patch, Turtle, Value, as_number

# Scala offers no way in from Python to these two, so NetLogo does them.
_INTO_ROWS = (
    "map [pybridge-at -> sublist pybridge-flat pybridge-at (pybridge-at + pybridge-width)] "
    "(range 0 (length pybridge-flat) pybridge-width)"
)
_BOOLEANS_AS_NUMBERS = (
    "map [pybridge-x -> (ifelse-value pybridge-x = true [1] pybridge-x = false [0] [pybridge-x])] "
    "pybridge-flat"
)
_NOT_AN_ARRAY = "Expected a list of numbers, or a list of equally long lists of numbers."
_FEW = 4
"""Up to this many values cross faster one by one."""


class Converter:
    def __init__(self, world: Any, evaluate: Callable[[str, dict[str, Any]], Any]) -> None:
        """`evaluate` runs a reporter on inputs that are NetLogo's values already."""
        self._world = world
        self._evaluate = evaluate
        find = jpype.JClass
        self._double, self._boolean = find("java.lang.Double"), find("java.lang.Boolean")
        self._string, self._list = find("java.lang.String"), find("org.nlogo.core.LogoList")
        self._turtle, self._patch, self._link, self._agentset = (
            find(f"org.nlogo.agent.{name}") for name in ("Turtle", "Patch", "Link", "AgentSet")
        )
        self._wrong_type = find("java.lang.ClassCastException"), find("java.lang.IllegalArgumentException")
        self._nobody = scala_object("org.nlogo.core.Nobody")
        self._unboxed = scala_object("scala.reflect.ClassTag").Double()
        self._itself = getattr(scala_object("scala.Predef"), "$conforms")()
        self._wrap_doubles = scala_object("scala.Predef").wrapDoubleArray
        self._wrap_objects = scala_object("scala.Predef").wrapRefArray
        self._doubles = jpype.JArray(jpype.JDouble)
        self.objects = jpype.JArray(jpype.JObject)

    def to_python(self, value: Any, depth: int = 0) -> Value:
        kind = type(value)
        if kind is self._double:
            return float(value)
        if kind is self._boolean:
            return bool(value)
        if kind is self._string:
            return str(value)
        if kind is self._list:
            if depth >= MAX_NESTING:
                raise RunError(f"Lists may be nested at most {MAX_NESTING} deep.")
            return self._items(value, depth + 1)
        if isinstance(value, self._turtle | self._patch | self._link):
            return self._agent(value) if value.id() != -1 else None
        if isinstance(value, self._agentset):
            return AgentSet(tuple(map(self._agent, value.agents())))
        if self._nobody.equals(value):
            return None
        return Opaque(str(scala_object("org.nlogo.api.Dump").logoObject(value)))

    def _items(self, items: Any, depth: int) -> list[Value]:
        if items.size() > _FEW and type(items.first()) is self._double:
            numbers = self._numbers(items)
            if numbers is not None:
                return list(numbers.tolist())
        return [self.to_python(item, depth) for item in items.toJava().toArray()]

    def _agent(self, agent: Any) -> Agent:
        if isinstance(agent, self._turtle):
            return Turtle(int(agent.id()))
        if isinstance(agent, self._patch):
            return Patch(int(agent.pxcor()), int(agent.pycor()))
        return Link(int(agent.end1().id()), int(agent.end2().id()), str(agent.getBreed().printName()).lower())

    def to_array(self, value: Any) -> NDArray[np.float64]:
        if type(value) is not self._list:
            raise RunError(_NOT_AN_ARRAY)
        rows = value.size()
        nested = rows > 0 and type(value.first()) is self._list
        if nested:
            try:
                # Transposing is the one call that checks that the rows are equally long.
                value = value.toVector().transpose(self._itself).flatten(self._itself)
            except self._wrong_type:
                raise RunError(_NOT_AN_ARRAY) from None
        numbers = self._numbers(value)
        if numbers is None:
            flat = self._list.fromVector(value.toVector())
            numbers = self._numbers(self._evaluate(_BOOLEANS_AS_NUMBERS, {"pybridge-flat": flat}))
        if numbers is None:
            raise RunError(_NOT_AN_ARRAY)
        return np.ascontiguousarray(numbers.reshape(len(numbers) // rows, rows).T) if nested else numbers

    def _numbers(self, items: Any) -> NDArray[np.float64] | None:
        try:
            return np.array(memoryview(items.toArray(self._unboxed)), dtype=np.float64)
        except self._wrong_type:
            return None

    def to_netlogo(self, value: object, depth: int = 0) -> Any:
        match value:
            case bool() | np.bool_():
                return self._boolean.TRUE if value else self._boolean.FALSE
            case str():
                return self._string(value)
            case float() | Real():
                return self._double(as_number(value))
            case np.ndarray() if value.dtype.kind in "fiu" and value.ndim and value.size:
                return self._from_array(value)
            case np.ndarray():
                return self.to_netlogo(value.tolist(), depth)
            case None:
                return self._nobody
            case Turtle() | Patch() | Link():
                return self._find(value) or self._nobody
            case AgentSet(agents):
                maker = type(agents[0]).__name__.lower() if agents else "turtle"
                members = [agent for agent in map(self._find, agents) if agent]
                return self._evaluate(
                    f"{maker}-set pybridge-agents", {"pybridge-agents": self._from_items(members)}
                )
            case Sequence() if not isinstance(value, bytes):
                if depth >= MAX_NESTING:
                    raise RunError(f"Lists may be nested at most {MAX_NESTING} deep.")
                items = list(value)
                if len(items) > _FEW and set(map(type, items)) <= {float, int}:
                    return self._from_array(np.array([*map(as_number, items)]))
                return self._from_items([self.to_netlogo(item, depth + 1) for item in items])
        raise RunError(
            f"NetLogo has no value like {value!r}. Use numbers, booleans, strings, agents or lists."
        )

    def _from_items(self, items: list[Any]) -> Any:
        return self._list.fromIterator(self._wrap_objects(self.objects(items)).iterator())

    def _from_array(self, array: NDArray[Any]) -> Any:
        flat = np.ascontiguousarray(array, dtype=np.float64).ravel()
        if not np.isfinite(flat).all():
            as_number(flat[~np.isfinite(flat)][0])
        result = self._list.fromIterator(self._wrap_doubles(self._doubles(flat)).iterator())
        for width in array.shape[:0:-1]:
            inputs = {"pybridge-flat": result, "pybridge-width": self._double(float(width))}
            result = self._evaluate(_INTO_ROWS, inputs)
        return result

    def _find(self, agent: Agent) -> Any:
        """The living agent, or None."""
        world = self._world
        match agent:
            case Turtle(who):
                return world.getTurtle(who)
            case Patch(x, y):
                inside = (
                    world.minPxcor() <= x <= world.maxPxcor() and world.minPycor() <= y <= world.maxPycor()
                )
                return world.fastGetPatchAt(x, y) if inside else None
            case Link(end1, end2, name):
                breed = world.links() if name == "links" else world.getLinkBreed(name.upper())
                ends = self._double(float(end1)), self._double(float(end2))
                return None if breed is None else world.getLink(*ends, breed)
