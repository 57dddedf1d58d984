"""An angle in radians as a number of quarter turns and a small remainder, as fdlibm 5.3 computes them.

Moderate angles subtract pi/2 in pieces (Cody and Waite). Large ones multiply by just those digits of 2/pi
that can affect the remainder (Payne and Hanek).
"""

from pybridge.engines.native.kernel.api import Array, cold, inline, scratch
from pybridge.engines.native.kernel.intrinsics import floor
from pybridge.engines.native.runtime.strictmath import BIAS, shift_exponent, size_word, two_to

TWO_OVER_PI = 6.36619772367581382433e-01
# pi/2 in pieces of 33 bits, and what is left of it after each.
PIECES = (1.57079632673412561417e00, 6.07710050630396597660e-11, 2.02226624871116645580e-21)
LEFT_OVER = (6.07710050650619224932e-11, 2.02226624879595063154e-21, 8.47842766036889956997e-32)

DIGIT_BITS = 24
RADIX = 2.0**DIGIT_BITS
LARGEST_DIGIT = (1 << DIGIT_BITS) - 1
LEAST_TERMS = 4
MOST_TERMS = 20
HALF_PI_DIGITS = (
    1.57079625129699707031e00,
    7.54978941586159635335e-08,
    5.39030252995776476554e-15,
    3.28200341580791294123e-22,
    1.27065575308067607349e-29,
)
TWO_OVER_PI_DIGITS = (
    0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163, 0xABDEBB,
    0xC561B7, 0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129, 0xA73EE8, 0x8235F5,
    0x2EBB44, 0x84E99C, 0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C, 0x845F8B, 0xBDF928, 0x3B1FF8,
    0x97FFDE, 0x05980F, 0xEF2F11, 0x8B5A0A, 0x6D1F6D, 0x367ECF, 0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D,
    0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7, 0x8A5292, 0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B,
    0x6BABF0, 0xCFBC20, 0x9AF436, 0x1DA9E3, 0x91615E, 0xE61B08, 0x659985, 0x5F14A0, 0x68408D, 0xFFD880,
    0x4D7327, 0x310606, 0x1556CA, 0x73A8C9, 0x60E27B, 0xC08C6B,
)  # fmt: skip


@inline
def quarter_turns(angle: float, remainder: Array[float]) -> int:
    """For a finite angle that is not negative. The remainder is left as a head and a tail."""
    size = size_word(angle)
    if size > 0x413921FB:
        return many_quarter_turns(angle, remainder)
    turns = 0 if size <= 0x3FE921FB else int(angle * TWO_OVER_PI + 0.5)
    count = float(turns)
    rest = angle - count * PIECES[0]
    excess = count * LEFT_OVER[0]
    # Near a multiple of pi/2 the leading bits cancel, and more of pi/2 is needed.
    if size == 0x3FF921FB:
        rest, excess = rest - PIECES[1], LEFT_OVER[1]
    elif turns >= 32 or size == size_word(count * (PIECES[0] + LEFT_OVER[0])):
        for piece in range(1, 3):
            if (size >> 20) - (size_word(rest - excess) >> 20) <= 33 * piece - 17:
                break
            before = rest
            rest = before - count * PIECES[piece]
            excess = count * LEFT_OVER[piece] - ((before - rest) - count * PIECES[piece])
    remainder[0] = rest - excess
    remainder[1] = (rest - remainder[0]) - excess
    return turns


@cold
def many_quarter_turns(angle: float, remainder: Array[float]) -> int:
    """The count is right modulo 8."""
    exponent = (size_word(angle) >> 20) - BIAS - (DIGIT_BITS - 1)
    skipped = max(exponent - 3, 0) // DIGIT_BITS
    scale = exponent - DIGIT_BITS * (skipped + 1)
    digits = scratch(int, MOST_TERMS)
    last = LEAST_TERMS
    turns, rounded_up, leading = 0, False, 0.0
    while True:
        leading = multiply(shift_exponent(angle, -exponent), skipped, digits, last) * two_to(scale)
        leading -= 8.0 * floor(leading * 0.125)
        turns = int(leading)
        leading -= float(turns)
        # The binary point may fall inside the top digit.
        top_bits = DIGIT_BITS - max(scale, 0)
        turns += digits[last - 1] >> top_bits
        digits[last - 1] &= (1 << top_bits) - 1
        rounded_up = leading >= 0.5 if scale < 0 else digits[last - 1] >> (top_bits - 1) != 0
        if rounded_up:
            turns += 1
            borrowed = negate(digits, last)
            digits[last - 1] &= (1 << top_bits) - 1
            if scale < 0:
                leading = 1.0 - leading - (two_to(scale) if borrowed else 0.0)
        zeros = 0
        while zeros < last and digits[last - 1 - zeros] == 0:
            zeros += 1
        if leading != 0.0 or zeros < last - LEAST_TERMS:
            break
        last += zeros - (last - LEAST_TERMS) + 1

    leading *= two_to(-scale)
    digits[last] = int(leading) & LARGEST_DIGIT
    digits[last + 1] = int(leading) >> DIGIT_BITS
    last, scale = last + 1, scale + DIGIT_BITS
    while digits[last] == 0:
        last, scale = last - 1, scale - DIGIT_BITS
    times_half_pi(digits, last, -two_to(scale) if rounded_up else two_to(scale), remainder)
    return turns


def multiply(mantissa: float, skipped: int, digits: Array[int], count: int) -> float:
    """The product with 2/pi from its digit `skipped` on: `count` digits, lowest first, and what is above."""
    carry = 0.0
    for place in range(count + 1):
        term, rest = 0.0, mantissa
        for part in range(3):
            index = skipped + count - place - part
            if index >= 0:
                term += floor(rest) * float(TWO_OVER_PI_DIGITS[index])
            rest = (rest - floor(rest)) * RADIX
        carry += term
        if place < count:
            digits[place] = int(carry) & LARGEST_DIGIT
            carry = floor(carry / RADIX)
    return carry


def negate(digits: Array[int], count: int) -> bool:
    """Subtract the digits from zero, and tell whether that borrowed."""
    borrow = 0
    for place in range(count):
        difference = borrow - digits[place]
        digits[place] = difference & LARGEST_DIGIT
        borrow = difference >> DIGIT_BITS
    return borrow != 0


def times_half_pi(digits: Array[int], top: int, unit: float, result: Array[float]) -> None:
    """`unit` is the value of a one in the top digit."""
    terms = scratch(float, MOST_TERMS)
    head = 0.0
    for place in range(top + 1):
        terms[place] = 0.0
        for part in range(min(top - place, LEAST_TERMS) + 1):
            weight = unit * two_to(DIGIT_BITS * (place + part - top))
            terms[place] += HALF_PI_DIGITS[part] * (weight * float(digits[place + part]))
        head += terms[place]
    tail = terms[top] - head
    for place in range(1, top + 1):
        tail += terms[top - place]
    result[0] = head
    result[1] = tail
