"""The hash table behind the table extension. As in Java's `LinkedHashMap`, keys keep their order."""

from collections.abc import Iterator
from typing import cast

from pybridge.engines.native.kernel.api import WORD, Array, at, inline, size_of
from pybridge.engines.native.kernel.intrinsics import shift_right, zero_bytes
from pybridge.engines.native.records import REMOVED, List, Table, Value
from pybridge.engines.native.runtime.control import poll
from pybridge.engines.native.runtime.heap import allocate, out_of_memory
from pybridge.engines.native.runtime.strings import hash_text, same_text
from pybridge.engines.native.runtime.vectors import LONGEST

LEAST_SLOTS = 8
LOW_HALF = 2**32 - 1
# 2^64 over the golden ratio, as a signed number.
SCATTER = 0x9E3779B97F4A7C15 - 2**64


@inline
def scatter(word: int) -> int:
    mixed = (word ^ shift_right(word, 32)) * SCATTER
    return mixed ^ shift_right(mixed, 32)


def new_table() -> Table:
    return at(Table, allocate(size_of(Table)))


def clear_table(table: Table) -> None:
    zero_bytes(table, size_of(Table))


@inline
def hash_key(key: Value) -> int:
    """32 bits."""
    if isinstance(key, str):
        return scatter(hash_text(key)) & LOW_HALF
    return scatter(hash_list(key) if isinstance(key, List) else cast(int, key)) & LOW_HALF


@inline
def in_list(item: Value) -> Value:
    """0 and -0 are different keys in Java, but the same within a Scala list."""
    return item + 0.0 if isinstance(item, float) else item


def hash_list(items: List) -> int:
    poll()
    result = 1
    for item in items:
        result = 31 * result + hash_key(in_list(item))
    return result


def same_key(a: Value, b: Value) -> bool:
    if isinstance(a, str) and isinstance(b, str):
        return same_text(a, b)
    if not (isinstance(a, List) and isinstance(b, List) and len(a) == len(b)):
        return False
    poll()
    index = 0
    while index < len(a) and (in_list(a[index]) is in_list(b[index]) or same_key(a[index], b[index])):
        index += 1
    return index == len(a)


@inline
def search(table: Table, key: Value, code: int) -> int:
    """The key's place among the items, or else -1 - the slot that it would take."""
    slot = code & table.mask
    while table.slots[slot]:
        if shift_right(table.slots[slot], 32) == code:
            place = (table.slots[slot] & LOW_HALF) - 1
            if table[place] is key or same_key(table[place], key):
                return place
        slot = (slot + 1) & table.mask
    return -1 - slot


def place_of(table: Table, key: Value) -> int:
    """Negative if the key is not there. Its value is at the next place."""
    return search(table, key, hash_key(key)) if table.living else -1


def put(table: Table, key: Value, value: Value) -> None:
    if len(table) >= table.mask:
        rebuild(table)
    code = hash_key(key)
    place = search(table, key, code)
    if place < 0:
        table.slots[-1 - place] = code << 32 | (len(table) + 1)
        place = len(table)
        table[place] = key
        table.count += 2
        table.living += 1
    table[place + 1] = value


def remove(table: Table, key: Value) -> None:
    place = place_of(table, key)
    if place >= 0:
        table[place] = table[place + 1] = cast(Value, REMOVED)
        table.living -= 1
        if len(table) > 8 * table.living + 4 * LEAST_SLOTS:
            rebuild(table)


@inline
def places(table: Table) -> Iterator[int]:
    for place in range(0, len(table), 2):
        if cast(int, table[place]) != REMOVED:
            yield place


def rebuild(table: Table) -> None:
    """Drop what was removed, and make room. At most half the slots are ever taken."""
    size = LEAST_SLOTS
    while size < 3 * table.living:
        size *= 2
    if size > LONGEST:
        raise out_of_memory()
    items, slots, count = at(Array[Value], allocate(size * WORD)), at(Array[int], allocate(size * WORD)), 0
    for place in places(table):
        code = hash_key(table[place])
        slot = code & (size - 1)
        while slots[slot]:
            slot = (slot + 1) & (size - 1)
        slots[slot] = code << 32 | (count + 1)
        items[count], items[count + 1] = table[place], table[place + 1]
        count += 2
    table.items, table.count, table.slots, table.mask = items, count, slots, size - 1
