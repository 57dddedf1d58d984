"""Builds text piece by piece, and prints plain values into it. Python prints the others."""

from typing import cast

from pybridge.engines.native.host.text import LONGEST_TEXT
from pybridge.engines.native.kernel.api import Array, Record, String, at, inline, pack, size_of
from pybridge.engines.native.kernel.intrinsics import bits, move_bytes
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.control import error, poll
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.numbers import LARGEST_WHOLE
from pybridge.engines.native.runtime.records import List, Value
from pybridge.engines.native.runtime.strings import digits_of, new_string, units

FIRST_ROOM = 28
# Java writes numbers from the first up to the second without an exponent.
PLAIN_FROM, PLAIN_BELOW = 1e-3, 1e7


class Draft(Record):
    text: str
    """Its length is what has been written so far."""
    room: int


def new_draft() -> Draft:
    draft = at(Draft, allocate(size_of(Draft)))
    draft.text, draft.room = new_string(FIRST_ROOM), FIRST_ROOM
    cut_draft(draft, 0)
    return draft


@inline
def cut_draft(draft: Draft, count: int) -> None:
    cast(String, draft.text).count = count


def grow(draft: Draft, more: int) -> None:
    old, count = draft.text, len(draft.text)
    draft.room = count + max(count, more)
    draft.text = new_string(draft.room)
    move_bytes(units(draft.text), units(old), 2 * count)
    cut_draft(draft, count)


def add_unit(draft: Draft, unit: int) -> None:
    count = len(draft.text)
    if count == draft.room:
        grow(draft, 1)
    units(draft.text)[count] = unit
    cut_draft(draft, count + 1)


def add_text(draft: Draft, text: str) -> None:
    count = len(draft.text)
    if count + len(text) > draft.room:
        grow(draft, len(text))
    move_bytes(units(draft.text) + count, units(text), 2 * len(text))
    cut_draft(draft, count + len(text))


@inline
def is_whole(x: float) -> bool:
    return abs(x) <= LARGEST_WHOLE and int(x) == x


def add_number(draft: Draft, x: float) -> None:
    if is_whole(x):
        add_text(draft, digits_of(int(x)))
    elif PLAIN_FROM <= abs(x) < PLAIN_BELOW:
        if x < 0:
            add_unit(draft, ord("-"))
        add_text(draft, digits_of(int(abs(x))))
        add_fraction(draft, bits(abs(x)))
    else:
        add_text(draft, f"{x}")


def add_fraction(draft: Draft, pattern: int) -> None:
    """The fewest digits that tell the number from its neighbours (Steele and White, 1990).

    What is left to write is rest / 2^shift. `margin` is half the gap to a neighbour, on the same scale.
    """
    shift = 1076 - (pattern >> 52)
    rest, margin = (pattern & (2**52 - 1) | 2**52) << 1, 1
    if shift < 54:
        rest &= (1 << shift) - 1
    add_unit(draft, ord("."))
    while True:
        rest, margin, shift = 5 * rest, 5 * margin, shift - 1
        digit, one = rest >> shift, 1 << shift
        rest &= one - 1
        low, high = rest < margin, rest + margin > one
        up = high and (not low or 2 * rest + (digit & 1) > one)
        add_unit(draft, ord("0") + digit + up)
        if low or high:
            return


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
    elif isinstance(value, List):
        add_list(draft, value, readable)
    else:
        add_text(draft, f"{value}")


def add_list(draft: Draft, items: List, readable: bool) -> None:
    poll()
    start = len(draft.text)
    add_unit(draft, ord("["))
    for index in range(len(items)):
        if index:
            add_unit(draft, ord(" "))
        add_value(draft, items[index], readable)
        if len(draft.text) - start > LONGEST_TEXT:
            raise error(f"This list is too large to print: it has over {LONGEST_TEXT:message} characters.")
    add_unit(draft, ord("]"))


def text_of(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and is_whole(value):
        return digits_of(int(value))
    draft = new_draft()
    add_value(draft, value, False)
    return draft.text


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
