"""Values as NetLogo prints them, and what a model has printed."""

from typing import cast

from pybridge.engines.native.host.text import fill_template
from pybridge.engines.native.kernel.api import Array, Record, Tag, address, export, hook, inline, pack, static
from pybridge.engines.native.kernel.intrinsics import move_bytes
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
    Value,
    Vector,
)
from pybridge.engines.native.runtime.agentsets import count_members
from pybridge.engines.native.runtime.control import error, poll
from pybridge.engines.native.runtime.drafts import (
    Draft,
    add_number,
    add_text,
    add_unit,
    add_whole,
    is_whole,
    new_draft,
)
from pybridge.engines.native.runtime.entries import places
from pybridge.engines.native.runtime.strings import digits_of, new_string, slice_text, units
from pybridge.engines.native.runtime.world import world

LONGEST_TEXT = 100_000_000
KEPT_CHARACTERS = 1_000_000


class Output(Record):
    draft: Draft


output = static(Output)


@hook
@inline
def format_text(template: str, *values: Value) -> str:
    """What an f-string becomes."""
    return fill_template(template, address(pack(*values)))


@inline
def escape_of(unit: int) -> int:
    """The letter that stands for it after a backslash, or 0."""
    if unit == ord('"') or unit == ord("\\"):
        return unit
    return ord("n") if unit == ord("\n") else ord("r") if unit == ord("\r") else ord("t") * (unit == 9)


def add_quoted(draft: Draft, text: str) -> None:
    add_unit(draft, ord('"'))
    for index in range(len(text)):
        letter = escape_of(units(text)[index])
        if letter:
            add_unit(draft, ord("\\"))
        add_unit(draft, letter if letter else units(text)[index])
    add_unit(draft, ord('"'))


def add_value(draft: Draft, value: Value, readable: bool) -> None:
    """As `word` prints it, or with `readable` as `write` does."""
    if isinstance(value, float):
        add_number(draft, value)
    elif isinstance(value, str) and readable:
        add_quoted(draft, value)
    elif isinstance(value, str):
        add_text(draft, value)
    elif isinstance(value, bool):
        add_text(draft, "true" if value else "false")
    elif value is None:
        add_text(draft, "nobody")
    elif isinstance(value, List):
        add_items(draft, "[", value, readable, "]")
    elif isinstance(value, MutableArray):
        add_items(draft, "{{array: ", value, True, "}}")
    elif isinstance(value, Table):
        add_table(draft, value)
    elif isinstance(value, AgentSet):
        add_agentset(draft, value)
    elif isinstance(value, Reporter | Command):
        add_text(draft, "(anonymous reporter: " if isinstance(value, Reporter) else "(anonymous command: ")
        add_text(draft, value.source)
        add_unit(draft, ord(")"))
    else:
        add_agent(draft, value)


def add_items(draft: Draft, opening: str, items: Vector, readable: bool, closing: str) -> None:
    poll()
    start = len(draft.text)
    add_text(draft, opening)
    for index in range(len(items)):
        if index:
            add_unit(draft, ord(" "))
        add_value(draft, items[index], readable)
        check_length(len(draft.text) - start)
    add_text(draft, closing)


@inline
def check_length(count: int) -> None:
    if count > LONGEST_TEXT:
        raise error(f"This list is too large to print: it has over {LONGEST_TEXT:message} characters.")


def add_table(draft: Draft, table: Table) -> None:
    poll()
    add_text(draft, "{{table: [")
    start = len(draft.text)
    for place in places(table):
        add_text(draft, " [" if len(draft.text) > start else "[")
        add_value(draft, table[place], True)
        add_unit(draft, ord(" "))
        add_value(draft, table[place + 1], True)
        add_unit(draft, ord("]"))
        check_length(len(draft.text) - start)
    add_text(draft, "]}}")


def add_agent(draft: Draft, agent: Agent) -> None:
    if agent.id < 0:
        add_text(draft, "nobody")
        return
    add_unit(draft, ord("("))
    add_text(draft, "patch" if isinstance(agent, Patch) else agent.breed.singular)
    add_unit(draft, ord(" "))
    if isinstance(agent, Patch | Link):
        add_whole(draft, agent.end1.id if isinstance(agent, Link) else int(agent.pxcor))
        add_unit(draft, ord(" "))
        add_whole(draft, agent.end2.id if isinstance(agent, Link) else int(agent.pycor))
    else:
        add_whole(draft, agent.id)
    add_unit(draft, ord(")"))


def add_agentset(draft: Draft, agents: AgentSet) -> None:
    if agents.is_breed or agents is world.patches:
        add_text(draft, cast(Breed, agents).plural if agents.is_breed else "patches")
        return
    count, kind = count_members(agents), agents.kind
    add_text(draft, "(agentset, ")
    add_whole(draft, count)
    add_text(draft, " patch" if kind == Tag.PATCH else " link" if kind == Tag.LINK else " turtle")
    add_text(draft, ")" if count == 1 else "es)" if kind == Tag.PATCH else "s)")


@export
def printed(value: Value, readable: bool) -> str:
    draft = new_draft()
    add_value(draft, value, readable)
    return draft.text


def text_of(value: Value) -> str:
    if isinstance(value, str):
        return value
    return digits_of(int(value)) if isinstance(value, float) and is_whole(value) else printed(value, False)


@primitive("word")
@inline
def word(*values: Value) -> str:
    return join_text(pack(*values), len(values))


def join_text(parts: Array[Value], count: int) -> str:
    """The parts are replaced by their texts."""
    length = 0
    for index in range(count):
        parts[index] = text_of(parts[index])
        length += len(cast(str, parts[index]))
    result, length = new_string(length), 0
    for index in range(count):
        part = cast(str, parts[index])
        move_bytes(units(result) + length, units(part), 2 * len(part))
        length += len(part)
    return result


def add_printed(draft: Draft, before: str, value: Value, readable: bool, after: str) -> None:
    """A value that cannot be printed leaves nothing behind."""
    text = printed(value, True) if readable else text_of(value)
    add_text(draft, before)
    add_text(draft, text)
    add_text(draft, after)


def caption(me: Agent | None) -> str:
    return "observer: " if me is None else word(me, ": ")


@export
def take_output() -> str:
    text = output.draft.text if output.draft else ""
    output.draft = new_draft()
    return slice_text(text, max(len(text) - KEPT_CHARACTERS, 0), len(text))


def send(before: str, value: Value, readable: bool, after: str) -> None:
    if not output.draft or len(output.draft.text) > 2 * KEPT_CHARACTERS:
        kept = take_output()
        add_text(output.draft, kept)
    add_printed(output.draft, before, value, readable, after)


@primitive("print", "output-print", "__stdout")
def print_line(value: Value) -> None:
    send("", value, False, "\n")


@primitive("type", "output-type")
def type_text(value: Value) -> None:
    send("", value, False, "")


@primitive("write", "output-write")
def write(value: Value) -> None:
    send(" ", value, True, "")


@primitive("show", "output-show")
def show(me: Agent | None, value: Value) -> None:
    send(caption(me), value, True, "\n")
