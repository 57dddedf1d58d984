"""Lists and strings with items taken out, put in or reversed, and ranges of numbers."""

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.kernel.intrinsics import bits, ceil, from_bits
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import List, Value
from pybridge.engines.native.runtime.comparison import equal
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.hashing import keep_firsts
from pybridge.engines.native.runtime.lists import as_text, check_order, length, no_such_item
from pybridge.engines.native.runtime.printing import join_text, word
from pybridge.engines.native.runtime.strings import find_text, new_string, slice_text, units
from pybridge.engines.native.runtime.vectors import copy_items, copy_of, new_list, push


def check_index(index: int, items: List | str, last: int) -> None:
    if not 0 <= index <= last:
        raise no_such_item(index, items, "list" if isinstance(items, List) else "string")


@primitive("remove-item")
def remove_item(index: int, items: List | str) -> List | str:
    check_index(index, items, length(items) - 1)
    if isinstance(items, str):
        return word(slice_text(items, 0, index), slice_text(items, index + 1, len(items)))
    result = new_list(len(items) - 1)
    copy_items(result.items, items.items, index)
    copy_items(result.items + index, items.items + index + 1, len(result) - index)
    return result


@primitive("insert-item")
def insert_item(index: int, items: List | str, value: Value) -> List | str:
    if isinstance(items, str) and index >= 0:
        as_text(value)
    check_index(index, items, length(items))
    if isinstance(items, str):
        return word(slice_text(items, 0, index), value, slice_text(items, index, len(items)))
    result = new_list(len(items) + 1)
    copy_items(result.items, items.items, index)
    result[index] = value
    copy_items(result.items + index + 1, items.items + index, len(items) - index)
    return result


@primitive("replace-item")
def replace_item(index: int, items: List | str, value: Value) -> List | str:
    if isinstance(items, str) and index >= 0:
        as_text(value)
    check_index(index, items, length(items) - 1)
    if isinstance(items, str):
        return word(slice_text(items, 0, index), value, slice_text(items, index + 1, len(items)))
    result = copy_of(items)
    result[index] = value
    return result


@primitive("remove")
@inline
def remove(value: Value, items: List | str) -> List | str:
    return without_value(value, items) if isinstance(items, List) else without_text(as_text(value), items)


def without_value(value: Value, items: List) -> List:
    result, kept = new_list(len(items)), 0
    for item in items:
        result[kept] = item
        kept += not equal(value, item)
    result.count = kept
    return result


def without_text(part: str, text: str) -> str:
    pieces, start = new_list(0), 0
    found = find_text(part, text, 0) if len(part) else -1
    while found >= 0:
        push(pieces, slice_text(text, start, found))
        start = found + len(part)
        found = find_text(part, text, start)
    push(pieces, slice_text(text, start, len(text)))
    return join_text(pieces.items, len(pieces))


@primitive("remove-duplicates")
def remove_duplicates(items: List) -> List:
    result = copy_of(items)
    keep_firsts(result, False)
    return result


@primitive("reverse")
@inline
def reverse(items: List | str) -> List | str:
    return reversed_list(items) if isinstance(items, List) else reversed_text(items)


def reversed_list(items: List) -> List:
    count = len(items)
    result = new_list(count)
    for index in range(count):
        result[index] = items[count - 1 - index]
    return result


def reversed_text(text: str) -> str:
    """The two halves of a character beyond U+FFFF stay in their order."""
    count, index = len(text), 0
    result, source = new_string(count), units(text)
    while index < count:
        is_pair = index + 1 < count and source[index] >> 10 == 0x36 and source[index + 1] >> 10 == 0x37
        width = 1 + is_pair
        for half in range(width):
            units(result)[count - index - width + half] = source[index + half]
        index += width
    return result


@primitive("substring")
def substring(text: str, start: int, stop: int) -> str:
    check_order(start, stop)
    if stop > len(text):
        raise error(f"{stop:message} is too big for {text}, which is only of length {len(text):message}.")
    return slice_text(text, start, stop)


@primitive("range")
def range_with_step(start: float, stop: float, step: float) -> List:
    if step == 0:
        raise error("The step-size for range must be non-zero.")
    steps = (stop - start) / step
    # Two units in the last place allow for the rounding of the division.
    unit = from_bits(bits(abs(steps)) + 1) - abs(steps)
    result = new_list(max(int(ceil(steps - 2 * unit)), 0))
    for index in range(len(result)):
        result[index] = index * step + start
    return result


@primitive("range")
def range_between(start: float, stop: float) -> List:
    return range_with_step(start, stop, 1.0)


@primitive("range")
def range_up_to(stop: float) -> List:
    return range_with_step(0.0, stop, 1.0)


@primitive("range")
@inline
def range_of_too_many(*inputs: Value) -> Exception:
    raise error("range expects at most three arguments")
