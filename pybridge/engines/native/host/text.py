"""The wording of NetLogo's messages."""

from collections.abc import Collection
from decimal import ROUND_HALF_EVEN, Context, Decimal
from itertools import count
from string import Formatter
from typing import Any

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.kernel.api import TAG_SHIFT, WORD, Tag
from pybridge.engines.native.memory import WORDS, View, decode
from pybridge.language.java_numbers import java_number
from pybridge.language.primitives import Type, describe

# In a message, this stands for the name of the primitive that is running.
NAME = "\0"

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


@host
def rare_number(engine: Host, x: float) -> str:
    return java_number(x)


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


def _format(engine: Host, bits: int, style: str) -> str:
    value = [] if bits >> TAG_SHIFT == Tag.LIST else decode(bits)
    if style in ("java", "message") and isinstance(value, float):
        return java_number(value) if style == "java" else message_number(value)
    if style in ("type", "a type"):
        return _a_type(value) if style == "a type" else _a_type(value).partition(" ")[2]
    text = engine.primitive_name if value == NAME else engine.printed(bits, style == "readable")
    return text.upper() if style == "upper" else text.lower() if style == "lower" else text


@host
def fill_template(engine: Host, template: str, values: int) -> str:
    """An f-string of the runtime. `values` is the address of its fields' values.

    Its styles are !r, java, message, type, "a type", upper and lower.
    """
    places = count(values // WORD)
    return "".join(
        text + ("" if style is None else _format(engine, WORDS[next(places)], style))
        for text, _, style, _ in Formatter().parse(template)
    )


@host
def name_of_types(engine: Host, mask: int) -> str:
    return describe(mask)


@host
def name_of_kinds(engine: Host, allowed: int, agent: object) -> str:
    only, by = _KINDS.get(Type(allowed)), "by " * (engine.program.dialect >= 7)
    return _KINDS[_TYPES[tag_of(agent)]] + (f", only {by}{only}" if only else "")


@host
def lower_case(engine: Host, text: str) -> str:
    return text.lower()
