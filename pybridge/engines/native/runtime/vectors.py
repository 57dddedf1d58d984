"""Making and growing the arrays behind lists and agentsets.

Lists can share a `Store`. Adding at either end takes the next cell if no other list has, so a list that
grows by `lput` or `fput` costs constant time for each item, and a slice costs nothing.
"""

from collections.abc import Callable
from typing import cast

from pybridge.engines.native.kernel.api import WORD, Array, address, at, export, inline, null, size_of
from pybridge.engines.native.kernel.intrinsics import move_bytes
from pybridge.engines.native.records import List, Store, Value, Vector
from pybridge.engines.native.runtime.heap import allocate, out_of_memory

LONGEST = 2**31 - 1
# Up to this length, copying a list is cheaper than sharing it.
SHORT = 8
INSERTION_RUN = 8


@inline
def new_vector(header: int, count: int) -> int:
    if count > LONGEST:
        raise out_of_memory()
    vector = at(Vector, allocate(header + count * WORD))
    vector.count = count
    vector.items = at(Array[Value], address(vector) + header)
    return address(vector)


@export
def new_list(count: int) -> List:
    """A list of zeros. Its maker may lower `count` afterwards."""
    return at(List, new_vector(size_of(List), count))


@inline
def list_of(*values: Value) -> List:
    result = new_list(len(values))
    index = 0
    for value in values:
        result[index] = value
        index += 1
    return result


def copy_of(items: Vector) -> List:
    result = new_list(len(items))
    copy_items(result.items, items.items, len(items))
    return result


@inline
def copy_items(target: Array[Value], source: Array[Value], count: int) -> None:
    move_bytes(target, source, count * WORD)


def slice_of(items: List, start: int, stop: int) -> List:
    if stop - start <= SHORT:
        short = new_list(stop - start)
        copy_items(short.items, items.items + start, stop - start)
        return short
    result = new_list(0)
    result.count, result.items, result.store = stop - start, items.items + start, items.store
    return result


def move_to_store(vector: Vector, before: int, after: int) -> None:
    cells = before + len(vector) + after
    store = at(Store, allocate(size_of(Store) + cells * WORD))
    items = store.cells + before
    copy_items(items, vector.items, len(vector))
    store.low, store.high, store.end = (
        address(items),
        address(items + len(vector)),
        address(store.cells + cells),
    )
    vector.items, vector.store = items, store


@inline
def has_room(vector: Vector) -> bool:
    store = vector.store
    return store is not null(Store) and store.high == address(vector.items + len(vector)) < store.end


def push(vector: Vector, value: Value) -> None:
    """Add to the end of a vector that NetLogo code has not seen yet."""
    if not has_room(vector):
        # Room at the front is kept for lists that grow at both ends.
        front = (
            min(len(vector), (vector.store.low - address(vector.store.cells)) // WORD) if vector.store else 0
        )
        move_to_store(vector, front, max(len(vector), SHORT))
    vector[len(vector)] = value
    vector.count += 1
    vector.store.high += WORD


def push_front(vector: Vector, value: Value) -> None:
    store = vector.store
    if not (store and address(store.cells) < store.low == address(vector.items)):
        back = min(len(vector), (store.end - store.high) // WORD) if store else 0
        move_to_store(vector, max(len(vector), SHORT), back)
    vector.items = vector.items + -1
    vector.count += 1
    vector.store.low -= WORD
    vector[0] = value


def cut_to(vector: Vector, count: int) -> None:
    """Shorten a vector that shares nothing, keeping its room."""
    vector.count = count
    if vector.store:
        vector.store.high = address(vector.items + count)


@inline
def merge_sort(vector: Vector, comes_before: Callable[[Value, Value], bool]) -> None:
    """Sort in place, keeping equal items in their order."""
    count, source = len(vector), vector.items
    for index in range(1, count):
        value, place = source[index], index
        while place % INSERTION_RUN and comes_before(value, source[place - 1]):
            source[place] = source[place - 1]
            place -= 1
        source[place] = value
    if count <= INSERTION_RUN:
        return
    target, width = new_list(count).items, INSERTION_RUN
    while width < count:
        start = 0
        while start < count:
            middle, end = min(start + width, count), min(start + 2 * width, count)
            left, right = start, middle
            for index in range(start, end):
                if left == middle or (right < end and comes_before(source[right], source[left])):
                    target[index] = source[right]
                    right += 1
                else:
                    target[index] = source[left]
                    left += 1
            start = end
        source, target, width = target, source, 2 * width
    copy_items(vector.items, source, count)


@inline
def numbers_in(vector: Vector) -> Array[float]:
    return cast(Array[float], vector.items)
