"""Equality, order, logic and tests of type."""

from typing import cast

from pybridge.engines.native.kernel.api import TAG_SHIFT, Tag, inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import (
    Agent,
    AgentSet,
    Breed,
    Command,
    Link,
    List,
    MutableArray,
    Patch,
    Reporter,
    Table,
    Turtle,
    Value,
    Vector,
)
from pybridge.engines.native.runtime.agentsets import same_members
from pybridge.engines.native.runtime.complaints import NAME
from pybridge.engines.native.runtime.control import error, poll
from pybridge.engines.native.runtime.entries import place_of, places
from pybridge.engines.native.runtime.strings import compare_text, same_text


@inline
def is_nobody(value: Value) -> bool:
    return value is None or (isinstance(value, Turtle | Link) and value.id < 0)


@primitive("=")
@inline
def equal(a: Value, b: Value) -> bool:
    # The tests are ordered so that knowing either input's type leaves one comparison.
    if isinstance(b, float):
        return isinstance(a, float) and a == b
    if isinstance(a, float):
        return False
    if isinstance(b, bool | Patch):
        return a is b
    if b is None:
        return is_nobody(a)
    if isinstance(b, str):
        return isinstance(a, str) and same_text(a, b)
    return a is b or equal_objects(a, b)


def equal_objects(a: Value, b: Value) -> bool:
    if isinstance(a, List) and isinstance(b, List):
        return same_items(a, b)
    if isinstance(a, AgentSet) and isinstance(b, AgentSet):
        return same_members(a, b)
    if isinstance(a, Table) and isinstance(b, Table):
        return same_entries(a, b)
    if isinstance(a, MutableArray) and isinstance(b, MutableArray):
        return same_items(a, b)
    return is_nobody(a) and is_nobody(b) and (a is None or tag_of(a) == tag_of(b))


def same_items(a: Vector, b: Vector) -> bool:
    poll()
    if len(a) != len(b):
        return False
    index = 0
    while index < len(a) and equal(a[index], b[index]):
        index += 1
    return index == len(a)


def same_entries(a: Table, b: Table) -> bool:
    poll()
    if a.living != b.living:
        return False
    for place in places(a):
        theirs = place_of(b, a[place])
        if theirs < 0 or not equal(a[place + 1], b[theirs + 1]):
            return False
    return True


@inline
def tag_of(value: Value) -> int:
    """Of anything but a number."""
    return cast(int, value) >> TAG_SHIFT


@primitive("!=")
@inline
def unequal(a: Value, b: Value) -> bool:
    return not equal(a, b)


def compare_agents(a: Agent, b: Agent) -> int:
    if isinstance(a, Link) and isinstance(b, Link):
        return a.order - b.order
    return a.id - b.id


def compare_objects(a: Value, b: Value) -> int:
    if isinstance(a, str) and isinstance(b, str):
        return compare_text(a, b)
    if isinstance(a, Agent) and isinstance(b, Agent) and tag_of(a) == tag_of(b):
        return compare_agents(a, b)
    raise not_comparable(a, b)


@inline
def compare_others(a: Value, b: Value) -> int:
    if isinstance(a, float) or isinstance(b, float):
        raise not_comparable(a, b)
    return compare_objects(a, b)


def not_comparable(a: Value, b: Value) -> Exception:
    raise error(
        f"The {NAME} operator can only be used on two numbers, two strings, or two agents of the same type, "
        f"but not on {a:a type} and {b:a type}."
    )


@primitive("<")
@inline
def less(a: Value, b: Value) -> bool:
    return a < b if isinstance(a, float) and isinstance(b, float) else compare_others(a, b) < 0


@primitive(">")
@inline
def greater(a: Value, b: Value) -> bool:
    return a > b if isinstance(a, float) and isinstance(b, float) else compare_others(a, b) > 0


@primitive("<=")
@inline
def at_most(a: Value, b: Value) -> bool:
    return a <= b if isinstance(a, float) and isinstance(b, float) else compare_others(a, b) <= 0


@primitive(">=")
@inline
def at_least(a: Value, b: Value) -> bool:
    return a >= b if isinstance(a, float) and isinstance(b, float) else compare_others(a, b) >= 0


@primitive("not")
@inline
def negation(condition: bool) -> bool:
    return not condition


@primitive("xor")
@inline
def exclusive_or(a: bool, b: bool) -> bool:
    return a != b


@primitive("is-number?")
@inline
def is_number(value: Value) -> bool:
    return isinstance(value, float)


@primitive("is-boolean?")
@inline
def is_boolean(value: Value) -> bool:
    return isinstance(value, bool)


@primitive("is-string?")
@inline
def is_string(value: Value) -> bool:
    return isinstance(value, str)


@primitive("is-list?")
@inline
def is_list(value: Value) -> bool:
    return isinstance(value, List)


@primitive("is-agent?")
@inline
def is_agent(value: Value) -> bool:
    return isinstance(value, Agent) and value.id >= 0


@primitive("is-turtle?")
@inline
def is_turtle(breed: Breed | None, value: Value) -> bool:
    return isinstance(value, Turtle) and value.id >= 0 and (breed is None or value.breed is breed)


@primitive("is-patch?")
@inline
def is_patch(value: Value) -> bool:
    return isinstance(value, Patch)


@primitive("is-link?")
@inline
def is_link(breed: Breed | None, value: Value) -> bool:
    return isinstance(value, Link) and value.id >= 0 and (breed is None or value.breed is breed)


@primitive("is-agentset?")
@inline
def is_agentset(value: Value) -> bool:
    return isinstance(value, AgentSet)


@primitive("is-turtle-set?", kind=Tag.TURTLE)
@primitive("is-patch-set?", kind=Tag.PATCH)
@primitive("is-link-set?", kind=Tag.LINK)
def is_set_of(kind: int, value: Value) -> bool:
    return isinstance(value, AgentSet) and value.kind == kind


@primitive("is-anonymous-reporter?")
def is_anonymous_reporter(value: Value) -> bool:
    return isinstance(value, Reporter)


@primitive("is-anonymous-command?")
def is_anonymous_command(value: Value) -> bool:
    return isinstance(value, Command)
