"""Text that is built piece by piece, and numbers written into it."""

from typing import cast

from pybridge.engines.native.host.text import rare_number
from pybridge.engines.native.kernel.api import Array, Record, String, at, inline, scratch, size_of
from pybridge.engines.native.kernel.intrinsics import bits, move_bytes
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.numbers import LARGEST_WHOLE
from pybridge.engines.native.runtime.strings import digit_count, new_string, units, write_digits

FIRST_ROOM = 28
# Java writes numbers from the first up to the second without an exponent.
PLAIN_FROM, PLAIN_BELOW = 1e-3, 1e7
SMALLEST = 1e-300
# A fraction is held exactly, in limbs of this many bits, the smallest first.
LIMB = 56
LIMB_MASK = (1 << LIMB) - 1
MOST_LIMBS = 21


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


def add_whole(draft: Draft, number: int) -> None:
    count, more = len(draft.text), digit_count(number)
    if count + more > draft.room:
        grow(draft, more)
    write_digits(units(draft.text) + count, more, number)
    cut_draft(draft, count + more)


@inline
def is_whole(x: float) -> bool:
    return abs(x) <= LARGEST_WHOLE and int(x) == x


def add_number(draft: Draft, x: float) -> None:
    if is_whole(x):
        add_whole(draft, int(x))
    elif SMALLEST <= abs(x) < LARGEST_WHOLE:
        add_text(draft, "-" if x < 0 else "")
        add_fractional(draft, abs(x))
    else:
        add_text(draft, rare_number(x))


def add_fractional(draft: Draft, x: float) -> None:
    """The fewest digits that tell the number from its neighbours (Steele and White, 1990).

    `margin` is half the gap to a neighbour. `java_numbers` covers the numbers for which Java does otherwise.
    """
    rest, margin = scratch(int, MOST_LIMBS), scratch(int, MOST_LIMBS)
    fraction, places = bits(x) & (2**52 - 1), 1077 - (bits(x) >> 52)
    limbs = (places + LIMB - 1) // LIMB
    for index in range(limbs + 1):
        rest[index] = margin[index] = 0
    shift, mantissa = limbs * LIMB - places, (fraction | 2**52) << 2
    rest[0], rest[1] = (mantissa << shift) & LIMB_MASK, mantissa >> (LIMB - shift)
    margin[0] = (2 if fraction else 1) << shift
    digits, decimals = int(x), 0
    while True:
        digit, whole_margin = times_ten(rest, limbs), times_ten(margin, limbs)
        borrow = carry = 0
        for index in range(limbs):
            borrow = (rest[index] - margin[index] + borrow) >> LIMB
            carry = (rest[index] + margin[index] + carry) >> LIMB
        low, high = whole_margin > 0 or borrow < 0, whole_margin > 0 or carry > 0
        digits, decimals = 10 * digits + digit, decimals + 1
        if low or high:
            add_decimal(draft, x, digits + (high and (not low or is_nearer_up(rest, limbs, digit))), decimals)
            return


@inline
def times_ten(fraction: Array[int], limbs: int) -> int:
    """Gives the whole part, and keeps the rest."""
    carry = 0
    for index in range(limbs):
        carry += 10 * fraction[index]
        fraction[index] = carry & LIMB_MASK
        carry >>= LIMB
    return carry


def is_nearer_up(rest: Array[int], limbs: int, digit: int) -> bool:
    """A tie goes to the even digit."""
    beyond = digit & 1
    for index in range(limbs - 1):
        beyond |= rest[index] != 0
    return 2 * rest[limbs - 1] + beyond > LIMB_MASK + 1


def add_decimal(draft: Draft, x: float, digits: int, decimals: int) -> None:
    count, is_plain = digit_count(digits), PLAIN_FROM <= x < PLAIN_BELOW
    for _ in range(decimals + 1 - count if is_plain else 0):
        add_unit(draft, ord("0"))
    add_whole(draft, digits)
    after = decimals if is_plain else count - 1
    add_text(draft, "." if after else ".0")
    if after:
        point = units(draft.text) + (len(draft.text) - 1 - after)
        move_bytes(point + 1, point, 2 * after)
        point[0] = ord(".")
    if not is_plain:
        add_unit(draft, ord("E"))
        add_whole(draft, count - 1 - decimals)
