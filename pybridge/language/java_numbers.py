"""Numbers as Java 17 prints them. That is the Java in NetLogo's downloads.

It mostly finds the fewest digits that read back to the number, as Python does, but not always: 2e23 is
1.9999999999999998E23. The method is Steele and White's (1990), with margins that are equal on both sides.
"""

import math


def java_number(x: float) -> str:
    """`Double.toString` of a finite number."""
    if x == 0 or 1e-3 <= abs(x) < 1e7:
        return repr(x)
    whole, exponent = _decimal(abs(x))
    digits = str(whole)
    return f"{'-' * (x < 0)}{digits[0]}.{digits[1:].rstrip('0') or 0}E{exponent + len(digits) - 1}"


def _decimal(x: float) -> tuple[int, int]:
    """An integer, and the power of ten by which it is multiplied."""
    fraction, power = math.frexp(x)
    if x.is_integer() and power <= 63:
        dropped = len(str(2 ** max(power - 55, 0))) - 1
        return (int(x) + 10**dropped // 2) // 10**dropped, dropped
    exponent = math.floor((2 * fraction - 1.5) * 0.289529654 + 0.176091259 + (power - 1) * 0.301029995663981)
    # x over 10^exponent is rest over unit, and anything within the margin of it reads back as x.
    rest, unit = x.as_integer_ratio()
    twos = unit.bit_length() + max(power - 54, -1075) - 1 - (fraction == 0.5)
    rest, unit, margin = rest << max(-twos, 0), unit << max(-twos, 0), 1 << max(twos, 0)
    if exponent < 0:
        rest, margin = rest * 10**-exponent, margin * 10**-exponent
    else:
        unit *= 10**exponent
    shared = min(number & -number for number in (rest, unit, margin))
    rest, unit, margin = rest // shared, unit // shared, margin // shared
    width = next((bits for bits in (32, 64) if max(rest, 10 * unit) < 2 ** (bits - 1)), 0)
    whole, count = 0, 0
    while True:
        digit, rest = divmod(rest, unit)
        whole, rest, margin, count = 10 * whole + digit, 10 * rest, _wrapped(10 * margin, width), count + 1
        low = rest < margin or margin <= 0
        high = _wrapped(rest + margin, width) >= 10 * unit + bool(width) or margin <= 0
        # The scientific form always shows two digits.
        if (low or high) and (count > 1 or -3 <= exponent - (whole == 0 and not high) < 8):
            break
    excess = 2 * rest - 10 * unit
    return whole + (
        high and (not low or excess > 0 or (excess == 0 and whole % 2 == 1))
    ), exponent - count + 1


def _wrapped(number: int, width: int) -> int:
    """Java works in `int` or `long` where the numbers start small enough, and they can then overflow."""
    return (number + (1 << width - 1)) % (1 << width) - (1 << width - 1) if width else number
