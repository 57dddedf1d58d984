"""Values as NetLogo prints them, and the wording of its messages."""

import math
from collections.abc import Callable, Collection
from decimal import ROUND_HALF_EVEN, Context, Decimal
from string import Formatter
from typing import Any

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.kernel.api import Tag
from pybridge.engines.native.memory import View
from pybridge.engines.native.runtime.records import Breed
from pybridge.errors import RunError
from pybridge.language.java_numbers import java_number
from pybridge.language.literals import to_netlogo
from pybridge.language.primitives import Type, describe

# In a message, this stands for the name of the primitive that is running.
NAME = "\0"
LONGEST_TEXT = 100_000_000

_TYPES = {
    Tag.NUMBER: Type.NUMBER,
    Tag.BOOLEAN: Type.BOOLEAN,
    Tag.NOBODY: Type.NOBODY,
    Tag.STRING: Type.STRING,
    Tag.LIST: Type.LIST,
    Tag.TURTLE: Type.TURTLE,
    Tag.PATCH: Type.PATCH,
    Tag.LINK: Type.LINK,
    Tag.AGENTSET: Type.AGENTSET,
    Tag.REPORTER: Type.REPORTER,
    Tag.COMMAND: Type.COMMAND,
}
_PLAIN_TAGS = {float: Tag.NUMBER, bool: Tag.BOOLEAN, type(None): Tag.NOBODY, str: Tag.STRING, list: Tag.LIST}
_JAVA_CLASSES = {
    Tag.TABLE: "org.nlogo.extensions.table.Table",
    Tag.ARRAY: "org.nlogo.extensions.array.ArrayExtension$LogoArray",
}
_KINDS = {Type.NOBODY: "the observer", Type.TURTLE: "a turtle", Type.PATCH: "a patch", Type.LINK: "a link"}


def mask_of(tags: Collection[Tag]) -> int:
    """The tags as a `Type`, which compiled code can pass as a number.

    No `Type` stands for a table or an array, so either on its own is minus its tag.
    """
    return sum(_TYPES.get(tag, 0) for tag in tags) or -max(tags)


def tag_of(value: Any) -> Tag:
    return (value.record.TAG or Tag.NUMBER) if isinstance(value, View) else _PLAIN_TAGS[type(value)]


def living_members(agents: View) -> list[View]:
    """A breed's are not in order."""
    members = {agent.address: agent for agent in agents.contents() if agent.id >= 0}.values()
    if agents.is_breed and View(Breed, agents.address).index:
        return [agent for agent in members if agent.breed.address == agents.address]
    return list(members)


def dump(engine: Host, value: Any, readable: bool = False) -> str:
    """As `word` prints it, or with `readable` as `write` does."""
    if isinstance(value, list):
        return _dump_list(engine, value, readable, {})
    if isinstance(value, View):
        return PRINTERS[tag_of(value)](engine, value, readable)
    return value if isinstance(value, str) and not readable else to_netlogo(value)


def _dump_list(engine: Host, items: list[Any], readable: bool, known: dict[int, str]) -> str:
    if id(items) not in known:
        parts = [
            _dump_list(engine, item, readable, known)
            if isinstance(item, list)
            else dump(engine, item, readable)
            for item in items
        ]
        if sum(map(len, parts)) > LONGEST_TEXT:
            raise RunError(f"This list is too large to print: it has over {LONGEST_TEXT:,} characters.")
        known[id(items)] = f"[{' '.join(parts)}]"
    return known[id(items)]


def agent_name(agent: View) -> str:
    if tag_of(agent) is Tag.PATCH:
        return f"patch {agent.pxcor:.0f} {agent.pycor:.0f}"
    numbers = agent.id if tag_of(agent) is Tag.TURTLE else f"{agent.end1.id} {agent.end2.id}"
    return f"{agent.breed.singular} {numbers}"


def _dump_agent(engine: Host, agent: View, readable: bool) -> str:
    return f"({agent_name(agent)})" if agent.id >= 0 else "nobody"


def _dump_agentset(engine: Host, agents: View, readable: bool) -> str:
    if agents.is_breed:
        return str(View(Breed, agents.address).plural)
    if agents.address == engine.world.patches.address:
        return "patches"
    count, noun = len(living_members(agents)), Tag(agents.kind).name.lower()
    return f"(agentset, {count} {noun}{'' if count == 1 else 'es' if noun == 'patch' else 's'})"


def _dump_closure(engine: Host, closure: View, readable: bool) -> str:
    return f"(anonymous {tag_of(closure).name.lower()}: {closure.source})"


def _dump_table(engine: Host, table: View, readable: bool) -> str:
    # What was removed reads as NaN.
    items = [item for item in table.contents() if not (isinstance(item, float) and math.isnan(item))]
    pairs = [items[place : place + 2] for place in range(0, len(items), 2)]
    return f"{{{{table: {dump(engine, pairs, True)}}}}}"


def _dump_array(engine: Host, array: View, readable: bool) -> str:
    return f"{{{{array: {dump(engine, array.contents(), True)[1:-1]}}}}}"


PRINTERS: dict[Tag, Callable[[Host, View, bool], str]] = {
    Tag.TURTLE: _dump_agent,
    Tag.PATCH: _dump_agent,
    Tag.LINK: _dump_agent,
    Tag.AGENTSET: _dump_agentset,
    Tag.REPORTER: _dump_closure,
    Tag.COMMAND: _dump_closure,
    Tag.TABLE: _dump_table,
    Tag.ARRAY: _dump_array,
}


def message_number(x: float) -> str:
    """As Java's `MessageFormat` writes it: in groups, with at most three decimals."""
    rounded = Decimal(x if abs(x) < 2**53 else repr(x)).quantize(
        Decimal("0.001"), ROUND_HALF_EVEN, Context(prec=400)
    )
    return f"{rounded:,f}".rstrip("0").rstrip(".")


def _a_type(value: Any) -> str:
    return (
        describe(_TYPES[tag_of(value)]) if tag_of(value) in _TYPES else f"an {_JAVA_CLASSES[tag_of(value)]}"
    )


def _format(engine: Host, value: Any, style: str) -> str:
    if style in ("java", "message") and isinstance(value, float):
        return java_number(value) if style == "java" else message_number(value)
    if style in ("type", "a type"):
        return _a_type(value) if style == "a type" else _a_type(value).partition(" ")[2]
    text = engine.primitive_name if value == NAME else dump(engine, value, style == "readable")
    return text.upper() if style == "upper" else text.lower() if style == "lower" else text


@host
def fill_template(engine: Host, template: str, *values: object) -> str:
    """An f-string of the runtime. Its styles are !r, java, message, type, "a type", upper and lower."""
    remaining = iter(values)
    return "".join(
        text + ("" if style is None else _format(engine, next(remaining), style))
        for text, _, style, _ in Formatter().parse(template)
    )


@host
def name_of_types(engine: Host, mask: int) -> str:
    return describe(mask)


@host
def name_of_kinds(engine: Host, allowed: int, agent: object) -> str:
    only = _KINDS.get(Type(allowed))
    return _KINDS[_TYPES[tag_of(agent)]] + (f", only {only}" if only else "")


@host
def lower_case(engine: Host, text: str) -> str:
    return text.lower()
