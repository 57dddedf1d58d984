"""Making and comparing strings."""

from typing import cast

from pybridge.engines.native.kernel.api import U16, Array, String, at, export, inline, size_of
from pybridge.engines.native.kernel.intrinsics import move_bytes
from pybridge.engines.native.runtime.heap import allocate, out_of_memory
from pybridge.engines.native.runtime.vectors import LONGEST


@export
def new_string(count: int) -> str:
    if count > LONGEST:
        raise out_of_memory()
    string = at(String, allocate(size_of(String) + 2 * count))
    string.count = count
    return cast(str, string)


@inline
def units(text: str) -> Array[U16]:
    return cast(String, text).units


def slice_text(text: str, start: int, stop: int) -> str:
    result = new_string(stop - start)
    move_bytes(units(result), units(text) + start, 2 * (stop - start))
    return result


@inline
def same_text(a: str, b: str) -> bool:
    return a is b or (len(a) == len(b) and compare_text(a, b) == 0)


def compare_text(a: str, b: str) -> int:
    for index in range(min(len(a), len(b))):
        if units(a)[index] != units(b)[index]:
            return units(a)[index] - units(b)[index]
    return len(a) - len(b)


def find_text(part: str, text: str, start: int) -> int:
    """Where `part` first occurs from `start` on, or -1."""
    for index in range(start, len(text) - len(part) + 1):
        matched = 0
        while matched < len(part) and units(text)[index + matched] == units(part)[matched]:
            matched += 1
        if matched == len(part):
            return index
    return -1


def hash_text(text: str) -> int:
    """Java's `hashCode`, before it is cut to 32 bits."""
    result = 0
    for index in range(len(text)):
        result = 31 * result + units(text)[index]
    return result


def digit_count(number: int) -> int:
    """With the sign."""
    count, rest = 1 + (number < 0), abs(number)
    while rest >= 10:
        count, rest = count + 1, rest // 10
    return count


def write_digits(target: Array[U16], count: int, number: int) -> None:
    rest = abs(number)
    for index in range(count - 1, -1, -1):
        target[index] = ord("-") if index == 0 and number < 0 else ord("0") + rest % 10
        rest //= 10


def digits_of(number: int) -> str:
    result = new_string(digit_count(number))
    write_digits(units(result), len(result), number)
    return result


def find_unit(text: str, unit: int) -> int:
    """Where it first occurs, or -1."""
    for index in range(len(text)):
        if units(text)[index] == unit:
            return index
    return -1
