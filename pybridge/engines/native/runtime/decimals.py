"""Numbers from decimal text, as NetLogo reads them in files and tables."""

from math import inf

from pybridge.engines.native.kernel.api import U8, WORD, Array, at, inline, null, scratch
from pybridge.engines.native.kernel.intrinsics import read_double
from pybridge.engines.native.runtime.control import unsupported
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.numbers import LARGEST_TEN, TENS
from pybridge.engines.native.runtime.strings import digits_of, slice_text, units

EXACT_WHOLE = 2**53
SHORT_NUMBER = 64
LOWER_CASE = 32


@inline
def is_digit(unit: int) -> bool:
    return ord("0") <= unit <= ord("9")


@inline
def unit_at(text: str, index: int, stop: int) -> int:
    return units(text)[index] if index < stop else -1


def skip_digits(text: str, start: int, stop: int) -> int:
    while start < stop and is_digit(units(text)[start]):
        start += 1
    return start


def whole_value(text: str, start: int, stop: int) -> int:
    """Of the digits, without any point. A value beyond 2^53 stays beyond it."""
    value = 0
    for index in range(start, stop):
        if is_digit(units(text)[index]) and value <= EXACT_WHOLE:
            value = 10 * value + units(text)[index] - ord("0")
    return value


def scaled(text: str, start: int, stop: int, exponent: int) -> float:
    """The digits, without any point, times a power of ten, and correctly rounded."""
    value = whole_value(text, start, stop)
    # With both operands exact there is only one rounding (Clinger, 1990).
    if value <= EXACT_WHOLE and abs(exponent) <= LARGEST_TEN:
        return value * TENS[exponent] if exponent >= 0 else value / TENS[-exponent]
    power = digits_of(exponent)
    size = stop - start + len(power) + WORD
    plain = scratch(U8, SHORT_NUMBER) if size <= SHORT_NUMBER else at(Array[U8], allocate(size))
    count = 0
    # The C library's decimal point depends on the locale, so it is given none.
    for index in range(start, stop):
        plain[count] = units(text)[index]
        count += is_digit(units(text)[index])
    plain[count] = ord("e")
    for index in range(len(power)):
        plain[count + 1 + index] = units(power)[index]
    plain[count + 1 + len(power)] = 0
    return read_double(plain, null(Array[U8]))


def parse_decimal(text: str, start: int, stop: int) -> float | None:
    """A finite number such as -12.5e3 that fills the range."""
    first = start + (unit_at(text, start, stop) == ord("-"))
    point = skip_digits(text, first, stop)
    has_point = unit_at(text, point, stop) == ord(".")
    last = skip_digits(text, point + 1, stop) if has_point else point
    if last - first == int(has_point):
        return None
    exponent = 0
    if last < stop:
        sign = unit_at(text, last + 1, stop)
        digits = last + 1 + (sign == ord("-") or sign == ord("+"))
        if units(text)[last] | LOWER_CASE != ord("e") or not digits < skip_digits(text, digits, stop) == stop:
            return None
        exponent = min(whole_value(text, digits, stop), 2**32) * (-1 if sign == ord("-") else 1)
    size = scaled(text, first, last, exponent - (last - point - has_point))
    if size == inf:
        return None
    return -size if first > start else size


def parse_number(text: str, start: int, stop: int) -> float | None:
    """What NetLogo's `NumberParser` accepts."""
    first = start + (unit_at(text, start, stop) == ord("-"))
    if not is_digit(unit_at(text, first + (unit_at(text, first, stop) == ord(".")), stop)):
        return None
    # A number with a point or an exponent goes to Java, which allows blanks and a "d" or "f" after it.
    end = stop
    while units(text)[end - 1] <= ord(" "):
        end -= 1
    suffix = units(text)[end - 1] | LOWER_CASE
    end -= suffix == ord("d") or suffix == ord("f")
    digits = skip_digits(text, first, end)
    if digits == end and (end < stop or whole_value(text, first, end) > EXACT_WHOLE):
        return None
    if digits < end and units(text)[digits] | LOWER_CASE == ord("x"):
        for index in range(digits, end):
            if units(text)[index] | LOWER_CASE == ord("p") and units(text)[first] == ord("0"):
                raise unsupported(
                    f"The native engine does not read hexadecimal numbers: {slice_text(text, start, stop)}"
                )
    return parse_decimal(text, start, end)
