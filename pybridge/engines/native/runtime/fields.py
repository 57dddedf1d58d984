"""A patch variable as a field over the world: diffusing it, summing it nearby, and following its slope."""

from math import inf
from typing import cast

from pybridge.engines.native.kernel.api import (
    WORD,
    Array,
    Record,
    address,
    at,
    inline,
    scratch,
    size_of,
    static,
)
from pybridge.engines.native.primitives import Slot, primitive
from pybridge.engines.native.records import List, Patch, Turtle, Value
from pybridge.engines.native.runtime.chance import next_int
from pybridge.engines.native.runtime.control import error, unsupported
from pybridge.engines.native.runtime.heap import words_of
from pybridge.engines.native.runtime.movement import face, move_to
from pybridge.engines.native.runtime.neighborhoods import each_neighbor
from pybridge.engines.native.runtime.numbers import finite
from pybridge.engines.native.runtime.placement import place
from pybridge.engines.native.runtime.variables import color_for, patch_of, set_patch_coordinate
from pybridge.engines.native.runtime.vectors import new_list, numbers_in
from pybridge.engines.native.runtime.world import world

PCOLOR = Patch.FIELDS["pcolor"]
PLABEL_COLOR = Patch.FIELDS["plabel_color"]
PLABEL = Patch.FIELDS["plabel"]


class Diffusion(Record):
    room: List
    """The old values, and one row of new ones."""


diffusion = static(Diffusion)


@inline
def sum_of_four(a: float, b: float, c: float, d: float) -> float:
    """The two smallest plus the two largest, so that a symmetrical field stays symmetrical to the bit."""
    low, high = min(min(a, b), min(c, d)), max(max(a, b), max(c, d))
    first, second = max(min(a, b), min(c, d)), min(max(a, b), max(c, d))
    return (low + min(first, second)) + (max(first, second) + high)


@inline
def blend(own: float, mean: float, share: float) -> float:
    return own + share * (mean - own)


@inline
def beside(index: int, step: int, wraps: bool, size: int) -> int:
    """-1 beyond an edge. In a world one patch across, NetLogo has one of the two edges wrap."""
    if 0 <= index + step < size:
        return index + step
    return (index + step + size) % size if wraps or (size == 1 and step > 0) else -1


@inline
def value_or(old: Array[float], column: int, row: int, own: float) -> float:
    return old[row * world.width + column] if column >= 0 and row >= 0 else own


def diffused_at_edge(old: Array[float], column: int, row: int, share: float, diagonals: bool) -> float:
    """A patch keeps the shares of the neighbors that it lacks."""
    own = old[row * world.width + column]
    west, east = beside(column, -1, world.wrap_x, world.width), beside(column, 1, world.wrap_x, world.width)
    north, south = beside(row, -1, world.wrap_y, world.height), beside(row, 1, world.wrap_y, world.height)
    sides = sum_of_four(
        value_or(old, west, row, own),
        value_or(old, east, row, own),
        value_or(old, column, north, own),
        value_or(old, column, south, own),
    )
    if not diagonals:
        return blend(own, sides / 4, share)
    corners = sum_of_four(
        value_or(old, west, north, own),
        value_or(old, east, north, own),
        value_or(old, west, south, own),
        value_or(old, east, south, own),
    )
    return blend(own, (sides + corners) / 8, share)


def diffuse_row(old: Array[float], new: Array[float], row: int, share: float, diagonals: bool) -> None:
    width = world.width
    if row == 0 or row == world.height - 1:
        for x in range(width):
            new[x] = diffused_at_edge(old, x, row, share, diagonals)
        return
    above, here, below = old + (row - 1) * width, old + row * width, old + (row + 1) * width
    if diagonals:
        for x in range(1, width - 1):
            sides = sum_of_four(here[x - 1], here[x + 1], above[x], below[x])
            corners = sum_of_four(above[x - 1], above[x + 1], below[x - 1], below[x + 1])
            new[x] = blend(here[x], (sides + corners) / 8, share)
    else:
        for x in range(1, width - 1):
            new[x] = blend(here[x], sum_of_four(here[x - 1], here[x + 1], above[x], below[x]) / 4, share)
    new[0] = diffused_at_edge(old, 0, row, share, diagonals)
    new[width - 1] = diffused_at_edge(old, width - 1, row, share, diagonals)


@primitive("diffuse", diagonals=True)
@primitive("diffuse4", diagonals=False)
def diffuse(diagonals: bool, slot: Slot, share: float) -> None:
    if not 0 <= share <= 1:
        raise error(f"{share:message} is not in the range 0.0 to 1.0")
    width, count, stride = world.width, len(world.patches), world.patch_bytes // WORD
    if not diffusion.room or len(diffusion.room) != count + width:
        diffusion.room = new_list(count + width)
    old, new = numbers_in(diffusion.room), numbers_in(diffusion.room) + count
    values = words_of(world.patches[0]) + slot
    for index in range(count):
        value = values[index * stride]
        if not isinstance(value, float):
            raise error(
                f"{world.patches[index]} should contain a number to diffuse, but has {value!r} instead"
            )
        old[index] = value
    is_built_in = slot < size_of(Patch) // WORD
    for row in range(world.height):
        diffuse_row(old, new, row, share, diagonals)
        for index in range(row * width, (row + 1) * width):
            number = new[index - row * width]
            if not abs(number) < inf:
                raise unsupported(
                    "The native engine does not support diffusing numbers so large that they overflow."
                )
            if number != old[index]:
                values[index * stride] = as_built_in(index, slot, number) if is_built_in else number


def as_built_in(index: int, slot: int, number: float) -> Value:
    patch = cast(Patch, world.patches[index])
    if slot == PCOLOR or slot == PLABEL_COLOR:
        return color_for(patch, number)
    if slot != PLABEL:
        set_patch_coordinate(patch, number)
    return number


@primitive("sum/of/neighbors", count=8)
@primitive("sum/of/neighbors4", count=4)
def sum_around(me: Turtle | Patch, count: int, slot: Slot) -> float:
    total = 0.0
    for other in each_neighbor(patch_of(me), count):
        value = words_of(other)[slot]
        if not isinstance(value, float):
            raise not_summable(value)
        total += value
    return finite(total)


def not_summable(value: Value) -> Exception:
    colon = ":" if world.dialect >= 7 else ""
    raise error(f"Can't find the sum of a list that contains non-numbers{colon} {value} is a {value:type}.")


@primitive("uphill", count=8, sign=1.0)
@primitive("uphill4", count=4, sign=1.0)
@primitive("downhill", count=8, sign=-1.0)
@primitive("downhill4", count=4, sign=-1.0)
def climb(me: Turtle, count: int, sign: float, slot: Slot) -> None:
    patch = me.patch
    if me.xcor != patch.pxcor or me.ycor != patch.pycor:
        place(me, patch.pxcor, patch.pycor)
    best, winners, tied = -inf, scratch(int, 8), 0
    for other in each_neighbor(patch, count):
        value = words_of(other)[slot]
        if isinstance(value, float) and sign * value >= best:
            tied = tied + 1 if sign * value == best else 1
            best, winners[tied - 1] = sign * value, address(other)
    own = words_of(patch)[slot]
    if tied and (not isinstance(own, float) or best > sign * own):
        winner = at(Patch, winners[next_int(tied)])
        face(me, winner)
        move_to(me, winner)
