"""Exponentials, logarithms and powers, with the bits of Java's StrictMath.

The algorithms and coefficients are those of fdlibm 5.3 (Sun Microsystems), which Java specifies. Every
rounding counts, so no sum or product here may be regrouped.
"""

from pybridge.engines.native.kernel.api import cold, inline
from pybridge.engines.native.kernel.intrinsics import bits, floor, from_bits, sqrt

INFINITY = float("inf")
NOT_A_NUMBER = float("nan")
FRACTION_BITS = 52
FRACTION = (1 << FRACTION_BITS) - 1
BIAS = 1023
SMALLEST_NORMAL = 2.0**-1022
TWO_TO_54 = 2.0**54
TWO_TO_MINUS_1000 = 2.0**-1000

# A constant's head ends in zeros, so that its product with a short number is exact.
LN2 = 6.93147180559945286227e-01
LN2_HEAD = 6.93147180369123816490e-01
LN2_TAIL = 1.90821492927058770002e-10
LN2_SHORT_HEAD = 6.93147182464599609375e-01
LN2_SHORT_TAIL = -1.90465429995776804525e-09
LOG2_E = 1.44269504088896338700e00
LOG2_E_HEAD = 1.44269502162933349609e00
LOG2_E_TAIL = 1.92596299112661746887e-08
SERIES_SCALE = 9.61796693925975554329e-01  # 2 / (3 ln 2)
SERIES_SCALE_HEAD = 9.61796700954437255859e-01
SERIES_SCALE_TAIL = -7.02846165095275826516e-09
LOG2_THREE_HALVES_HEAD = 5.84962487220764160156e-01
LOG2_THREE_HALVES_TAIL = 1.35003920212974897128e-08

EXP_OVERFLOW = 7.09782712893383973096e02
EXP_UNDERFLOW = -7.45133219101941108420e02
POWER_OVERFLOW_MARGIN = 8.0085662595372944372e-17

EXP_TERMS = (
    1.66666666666666019037e-01,
    -2.77777777770155933842e-03,
    6.61375632143793436117e-05,
    -1.65339022054652515390e-06,
    4.13813679705723846039e-08,
)
LOG_TERMS = (
    6.666666666666735130e-01,
    3.999999999940941908e-01,
    2.857142874366239149e-01,
    2.222219843214978396e-01,
    1.818357216161805012e-01,
    1.531383769920937332e-01,
    1.479819860511658591e-01,
)
POWER_TERMS = (
    5.99999999999994648725e-01,
    4.28571428578550184252e-01,
    3.33333329818377432918e-01,
    2.72728123808534006489e-01,
    2.30660745775561754067e-01,
    2.06975017800338417784e-01,
)


@inline
def size_word(x: float) -> int:
    """The upper half of the bits of |x|. fdlibm draws the borders of its ranges on this word."""
    return (bits(x) >> 32) & 0x7FFFFFFF


@inline
def head_of(x: float) -> float:
    """x cut to 21 significant bits."""
    return from_bits(bits(x) >> 32 << 32)


@inline
def two_to(exponent: int) -> float:
    return from_bits((exponent + BIAS) << FRACTION_BITS)


@inline
def shift_exponent(x: float, places: int) -> float:
    return from_bits(bits(x) + (places << FRACTION_BITS))


@inline
def scale_gradually(x: float, places: int) -> float:
    """x, which is near 1, times 2 ** places, rounded once if the result is subnormal."""
    if places >= -1021:
        return shift_exponent(x, places)
    return shift_exponent(x, places + 1000) * TWO_TO_MINUS_1000


@inline
def exp_correction(r: float) -> float:
    """The c for which exp(r) = 1 + r + r c / (2 - c)."""
    t = r * r
    return r - t * (
        EXP_TERMS[0] + t * (EXP_TERMS[1] + t * (EXP_TERMS[2] + t * (EXP_TERMS[3] + t * EXP_TERMS[4])))
    )


def exp(x: float) -> float:
    """fdlibm's three ranges give the same bits as its general formula, so masks stand in for branches."""
    size = size_word(x)
    if size >= 0x40862E42:
        if x > EXP_OVERFLOW:
            return INFINITY
        if not x >= EXP_UNDERFLOW:
            return 0.0 if x < 0.0 else x
    half = from_bits(bits(0.5) | (bits(x) >> 63 << 63))
    doublings = int(LOG2_E * x + half) & ((0x3FD62E42 - size) >> 63)
    head = x - float(doublings) * LN2_HEAD
    tail = float(doublings) * LN2_TAIL
    r = head - tail
    correction = exp_correction(r)
    # Below 2 ** -28 the answer is 1 + x.
    factor = from_bits(bits(r) & ((0x3E2FFFFF - size) >> 63))
    return scale_gradually(1.0 - ((tail - factor * correction / (2.0 - correction)) - head), doublings)


def log(x: float) -> float:
    exponent = 0
    if not SMALLEST_NORMAL <= x < INFINITY:
        if x == 0.0:
            return -INFINITY
        if not 0.0 < x < INFINITY:
            return x if x > 0.0 else NOT_A_NUMBER
        x, exponent = x * TWO_TO_54, -54
    # x = 2 ** k * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
    leading = size_word(x) & 0xFFFFF
    halved = (leading + 0x95F64) >> 20
    k = float(exponent + (bits(x) >> FRACTION_BITS) - BIAS + halved)
    f = from_bits((bits(x) & FRACTION) | ((BIAS - halved) << FRACTION_BITS)) - 1.0
    if (leading + 2) & 0xFFFFF < 3:
        return k * LN2_HEAD - ((f * f * (0.5 - 0.33333333333333333 * f) - k * LN2_TAIL) - f)
    s = f / (2.0 + f)
    z = s * s
    w = z * z
    odd = z * (LOG_TERMS[0] + w * (LOG_TERMS[2] + w * (LOG_TERMS[4] + w * LOG_TERMS[6])))
    series = odd + w * (LOG_TERMS[1] + w * (LOG_TERMS[3] + w * LOG_TERMS[5]))
    if 0x6147A <= leading <= 0x6B851:
        half_square = 0.5 * f * f
        return k * LN2_HEAD - ((half_square - (s * (half_square + series) + k * LN2_TAIL)) - f)
    return k * LN2_HEAD - ((s * (f - series) - k * LN2_TAIL) - f)


def power(base: float, exponent: float) -> float:
    if exponent == 2.0:
        return base * base
    if exponent == 0.0:
        return 1.0
    if base != base or exponent != exponent:
        return NOT_A_NUMBER
    if abs(exponent) == 1.0:
        return base if exponent > 0.0 else 1.0 / base
    if exponent == 0.5 and base > -INFINITY:
        return sqrt(base + 0.0)
    if bits(base) >= 0:
        return positive_power(base, exponent)
    if floor(exponent) != exponent and -INFINITY < base < 0.0:
        return NOT_A_NUMBER
    size = positive_power(-base, exponent)
    return -size if abs(exponent % 2.0) == 1.0 else size


def positive_power(base: float, exponent: float) -> float:
    """2 ** (exponent * log2(base)), with the logarithm carried as a head and a tail."""
    if base == 1.0:
        return NOT_A_NUMBER if abs(exponent) == INFINITY else 1.0
    if base == 0.0 or base == INFINITY or size_word(exponent) > 0x41E00000:
        return extreme_power(base, exponent)
    whole = 0
    if base < SMALLEST_NORMAL:
        base, whole = base * TWO_TO_54, -54
    # Expand around 1 or 1.5, whichever is nearer once the base is scaled into sqrt(3)/2 .. sqrt(3).
    leading = size_word(base) & 0xFFFFF
    halved = 1 if leading >= 0xBB67A else 0
    upper = 1 if 0x3988E < leading < 0xBB67A else 0
    whole += (bits(base) >> FRACTION_BITS) - BIAS + halved
    x = from_bits((bits(base) & FRACTION) | ((BIAS - halved) << FRACTION_BITS))
    centre = 1.0 + 0.5 * float(upper)

    # s = (x - centre) / (x + centre)
    reciprocal = 1.0 / (x + centre)
    s = (x - centre) * reciprocal
    s_head = head_of(s)
    sum_head = from_bits((((size_word(x) >> 1) | 0x20000000) + 0x80000 + (upper << 18)) << 32)
    sum_tail = x - (sum_head - centre)
    s_tail = reciprocal * (((x - centre) - s_head * sum_head) - s_head * sum_tail)

    # ln(x / centre) = 2/3 s (3 + s ** 2 + rest)
    z = s * s
    rest = POWER_TERMS[3] + z * (POWER_TERMS[4] + z * POWER_TERMS[5])
    rest = z * z * (POWER_TERMS[0] + z * (POWER_TERMS[1] + z * (POWER_TERMS[2] + z * rest)))
    rest += s_tail * (s_head + s)
    square = s_head * s_head
    series_head = head_of(3.0 + square + rest)
    series_tail = rest - ((series_head - 3.0) - square)
    large = s_head * series_head
    small = s_tail * series_head + series_tail * s
    product_head = head_of(large + small)
    product_tail = small - (product_head - large)

    large = SERIES_SCALE_HEAD * product_head
    small = SERIES_SCALE_TAIL * product_head + product_tail * SERIES_SCALE
    small += float(upper) * LOG2_THREE_HALVES_TAIL
    offset = float(upper) * LOG2_THREE_HALVES_HEAD
    head = head_of(((large + small) + offset) + float(whole))
    return two_to_product(exponent, head, small - (((head - float(whole)) - offset) - large))


@cold
def extreme_power(base: float, exponent: float) -> float:
    """Only a base within 2 ** -20 of 1 keeps these powers in range, and its logarithm needs four terms."""
    if size_word(exponent) > 0x43F00000 or not 0x3FEFFFFF <= size_word(base) <= 0x3FF00000:
        return INFINITY if (base > 1.0) == (exponent > 0.0) else 0.0
    t = base - 1.0
    large = LOG2_E_HEAD * t
    small = t * LOG2_E_TAIL - (t * t) * (0.5 - t * (0.3333333333333333333333 - t * 0.25)) * LOG2_E
    head = head_of(large + small)
    return two_to_product(exponent, head, small - (head - large))


def two_to_product(factor: float, head: float, tail: float) -> float:
    """2 ** (factor * (head + tail))"""
    large = head_of(factor) * head
    small = (factor - head_of(factor)) * head + factor * tail
    total = small + large
    if total > 1024.0 or (total == 1024.0 and small + POWER_OVERFLOW_MARGIN > total - large):
        return INFINITY
    if total < -1075.0 or (total == -1075.0 and small <= total - large):
        return 0.0
    doublings = 0
    if size_word(total) > 0x3FE00000:
        doublings = int(head_of(total) + (0.5 if total > 0.0 else -0.5))
        large -= float(doublings)
    fraction = head_of(small + large)
    r_head = fraction * LN2_SHORT_HEAD
    r_tail = (small - (fraction - large)) * LN2 + fraction * LN2_SHORT_TAIL
    r = r_head + r_tail
    lost = r_tail - (r - r_head)
    correction = exp_correction(r)
    return scale_gradually(1.0 - (((r * correction) / (correction - 2.0) - (lost + r * lost)) - r), doublings)
