"""Reading and building lists. Where a primitive also takes a string, that case is here too."""

from pybridge.engines.native.kernel.api import Array, inline, pack
from pybridge.engines.native.primitives import evaluated_in_order, primitive
from pybridge.engines.native.records import List, Value
from pybridge.engines.native.runtime.comparison import equal
from pybridge.engines.native.runtime.complaints import NAME, STRING, wrong_type
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.strings import find_text, slice_text
from pybridge.engines.native.runtime.vectors import (
    SHORT,
    copy_items,
    list_of,
    new_list,
    push,
    push_front,
    slice_of,
)


@primitive("list")
@inline
def make_list(*values: Value) -> List:
    return list_of(*values)


@primitive("length")
@inline
def length(items: List | str) -> int:
    return len(items) if isinstance(items, List) else len(items)  # noqa: RUF034


@primitive("empty?")
@inline
def is_empty(items: List | str) -> bool:
    return length(items) == 0


@primitive("item")
@inline
def item(index: int, items: List | str) -> Value:
    if isinstance(items, List) and 0 <= index < len(items):
        return items[index]
    return character(index, items)


def character(index: int, text: List | str) -> str:
    if isinstance(text, List) or not 0 <= index < len(text):
        raise no_such_item(index, text, "list")
    return slice_text(text, index, index + 1)


def no_such_item(index: int, items: List | str, kind: str) -> Exception:
    if index < 0:
        raise error(f"{index:message} isn't greater than or equal to zero.")
    raise error(
        f"Can't find element {index:message} of the {kind} {items}, "
        f"which is only of length {length(items):message}."
    )


@primitive("first")
@inline
def first(items: List | str) -> Value:
    return items[0] if isinstance(items, List) and len(items) else end_character(items, 0)


@primitive("last")
@inline
def last(items: List | str) -> Value:
    return items[len(items) - 1] if isinstance(items, List) and len(items) else end_character(items, -1)


def end_character(text: List | str, index: int) -> str:
    if not length(text):
        raise error("List is empty." if isinstance(text, List) else "String is empty.")
    return character(index if index >= 0 else length(text) + index, text)


@primitive("but-first")
def but_first(items: List | str) -> List | str:
    return part_of(nonempty(items), 1, length(items))


@primitive("but-last")
def but_last(items: List | str) -> List | str:
    return part_of(nonempty(items), 0, length(items) - 1)


def nonempty(items: List | str) -> List | str:
    if not length(items):
        if isinstance(items, str):
            raise error(f"{NAME:lower} got an empty string as input.")
        raise error(f"{NAME} got an empty list as input.")
    return items


def part_of(items: List | str, start: int, stop: int) -> List | str:
    return slice_of(items, start, stop) if isinstance(items, List) else slice_text(items, start, stop)


def check_order(start: int, stop: int) -> None:
    if start < 0:
        raise error(f"{start:message} is less than zero.")
    if stop < start:
        raise error(f"{stop:message} is less than {start:message}.")


@primitive("sublist")
def sublist(items: List, start: int, stop: int) -> List:
    check_order(start, stop)
    if stop > len(items):
        raise error(f"{stop:message} is greater than the length of the input list ({len(items):message}).")
    return slice_of(items, start, stop)


@primitive("lput")
def lput(value: Value, items: List) -> List:
    count = len(items)
    if count > SHORT:
        result = slice_of(items, 0, count)
        push(result, value)
        return result
    short = new_list(count + 1)
    copy_items(short.items, items.items, count)
    short[count] = value
    return short


@primitive("fput")
def fput(value: Value, items: List) -> List:
    count = len(items)
    if count > SHORT:
        result = slice_of(items, 0, count)
        push_front(result, value)
        return result
    short = new_list(count + 1)
    copy_items(short.items + 1, items.items, count)
    short[0] = value
    return short


@primitive("sentence")
@inline
def sentence(*parts: Value) -> List:
    return join_lists(pack(*parts), len(parts))


def join_lists(parts: Array[Value], count: int) -> List:
    total, longest = 0, 0
    for index in range(count):
        total += size_in_sentence(parts[index])
        if size_in_sentence(parts[index]) > size_in_sentence(parts[longest]):
            longest = index
    base: Value = parts[longest] if total else None
    if not isinstance(base, List) or len(base) <= max(SHORT, total // 2):
        result = new_list(total)
        filled = 0
        for index in range(count):
            for position in range(size_in_sentence(parts[index])):
                result[filled] = item_in_sentence(parts[index], position)
                filled += 1
        return result
    # Growing the one long part keeps `set log sentence log news` linear.
    grown = slice_of(base, 0, len(base))
    for index in range(longest - 1, -1, -1):
        for position in range(size_in_sentence(parts[index]) - 1, -1, -1):
            push_front(grown, item_in_sentence(parts[index], position))
    for index in range(longest + 1, count):
        for position in range(size_in_sentence(parts[index])):
            push(grown, item_in_sentence(parts[index], position))
    return grown


@inline
def size_in_sentence(part: Value) -> int:
    return len(part) if isinstance(part, List) else 1


@inline
def item_in_sentence(part: Value, index: int) -> Value:
    return part[index] if isinstance(part, List) else part


@inline
def as_text(value: Value) -> str:
    if not isinstance(value, str):
        raise wrong_type(STRING, value)
    return value


def index_of(value: Value, items: List | str) -> int:
    """-1 if it is not there."""
    if isinstance(items, str):
        return find_text(as_text(value), items, 0)
    for index in range(len(items)):
        if equal(items[index], value):
            return index
    return -1


@primitive("position")
@evaluated_in_order(1, 0)
@inline
def position(value: Value, items: List | str) -> float | bool:
    index = index_of(value, items)
    return float(index) if index >= 0 else False
