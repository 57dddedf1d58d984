"""Trigonometry in radians, with the bits of Java's StrictMath.

The algorithms and coefficients are those of fdlibm 5.3 (Sun Microsystems), which Java specifies. Every
rounding counts, so no sum or product here may be regrouped.
"""

from pybridge.engines.native.kernel.api import Array, inline, scratch
from pybridge.engines.native.kernel.intrinsics import bits, from_bits, sqrt
from pybridge.engines.native.runtime.quarter_turns import quarter_turns
from pybridge.engines.native.runtime.strictmath import INFINITY, NOT_A_NUMBER, head_of, size_word

PI = 3.141592653589793
PI_TAIL = 1.2246467991473531772e-16
HALF_PI = PI / 2
HALF_PI_TAIL = PI_TAIL / 2
QUARTER_PI = PI / 4
QUARTER_PI_TAIL = PI_TAIL / 4
RADIANS_PER_DEGREE = 0.017453292519943295
DEGREES_PER_RADIAN = 57.29577951308232

# fmt: off
SIN = (
    -1.66666666666666324348e-01, 8.33333333332248946124e-03, -1.98412698298579493134e-04,
    2.75573137070700676789e-06, -2.50507602534068634195e-08, 1.58969099521155010221e-10,
)
COS = (
    4.16666666666666019037e-02, -1.38888888888741095749e-03, 2.48015872894767294178e-05,
    -2.75573143513906633035e-07, 2.08757232129817482790e-09, -1.13596475577881948265e-11,
)
TAN = (
    3.33333333333334091986e-01, 1.33333333333201242699e-01, 5.39682539762260521377e-02,
    2.18694882948595424599e-02, 8.86323982359930005737e-03, 3.59207910759131235356e-03,
    1.45620945432529025516e-03, 5.88041240820264096874e-04, 2.46463134818469906812e-04,
    7.81794442939557092300e-05, 7.14072491382608190305e-05, -1.85586374855275456654e-05,
    2.59073051863633712884e-05,
)
ASIN_ABOVE = (
    1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
    -4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05,
)
ASIN_BELOW = (
    -2.40339491173441421878e00, 2.02094576023350569471e00, -6.88283971605453293030e-01,
    7.70381505559019352791e-02,
)
ATAN = (
    3.33333333333329318027e-01, -1.99999999998764832476e-01, 1.42857142725034663711e-01,
    -1.11111104054623557880e-01, 9.09088713343650656196e-02, -7.69187620504482999495e-02,
    6.66107313738753120669e-02, -5.83357013379057348645e-02, 4.97687799461593236017e-02,
    -3.65315727442169155270e-02, 1.62858201153657823623e-02,
)
# The arctangents of 0, 1/2, 1, 3/2 and infinity.
ANCHOR_HEADS = (0.0, 4.63647609000806093515e-01, QUARTER_PI, 9.82793723247329054082e-01, HALF_PI)
ANCHOR_TAILS = (0.0, 2.26987774529616870924e-17, QUARTER_PI_TAIL, 1.39033110312309984516e-17, HALF_PI_TAIL)
# fmt: on


@inline
def to_radians(degrees: float) -> float:
    return degrees * RADIANS_PER_DEGREE


@inline
def to_degrees(radians: float) -> float:
    return radians * DEGREES_PER_RADIAN


@inline
def times_sign(value: float, signed: float) -> float:
    return from_bits(bits(value) ^ (bits(signed) >> 63 << 63))


@inline
def small_sin(x: float, tail: float, is_reduced: bool) -> float:
    if size_word(x) < 0x3E400000:
        return x
    z = x * x
    cube = z * x
    series = SIN[1] + z * (SIN[2] + z * (SIN[3] + z * (SIN[4] + z * SIN[5])))
    if is_reduced:
        return x - ((z * (0.5 * tail - cube * series) - tail) - cube * SIN[0])
    return x + cube * (SIN[0] + z * series)


@inline
def small_cos(x: float, tail: float) -> float:
    size = size_word(x)
    z = x * x
    series = z * (COS[0] + z * (COS[1] + z * (COS[2] + z * (COS[3] + z * (COS[4] + z * COS[5])))))
    # Taking this from both 1 and z/2 is exact, and makes their difference round better.
    shift = 0.28125 if size > 0x3FE90000 else from_bits((size - 0x200000) << 32)
    shift = 0.0 if size < 0x3FD33333 else shift
    return (1.0 - shift) - ((0.5 * z - shift) - (z * series - x * tail))


def shifted_sin(angle: float, shift: int) -> float:
    """The sine of `shift` quarter turns more than an angle that is not negative."""
    if not angle < INFINITY:
        return NOT_A_NUMBER
    rest = scratch(float, 2)
    turns = quarter_turns(angle, rest) + shift
    head, tail = rest[0], rest[1]
    value = small_cos(head, tail) if turns & 1 != 0 else small_sin(head, tail, head != angle)
    return from_bits(bits(value) ^ (turns >> 1 << 63))


@inline
def sin(angle: float) -> float:
    return times_sign(shifted_sin(abs(angle), 0), angle)


@inline
def cos(angle: float) -> float:
    return shifted_sin(abs(angle), 1)


@inline
def sin_and_cos(angle: float, result: Array[float]) -> None:
    """Both for the price of one, since no branch depends on the quadrant. The angle is from 0 to 2 pi."""
    turns = quarter_turns(angle, result)
    head, tail = result[0], result[1]
    result[turns & 1] = small_sin(head, tail, head != angle)
    result[1 - (turns & 1)] = small_cos(head, tail)
    result[0] = from_bits(bits(result[0]) ^ (turns >> 1 << 63))
    result[1] = from_bits(bits(result[1]) ^ ((turns + 1) >> 1 << 63))


def tan(angle: float) -> float:
    if not abs(angle) < INFINITY:
        return NOT_A_NUMBER
    rest = scratch(float, 2)
    is_odd = quarter_turns(abs(angle), rest) & 1 != 0
    value = small_tan(abs(rest[0]), times_sign(rest[1], rest[0]), is_odd)
    return times_sign(times_sign(value, rest[0]), angle)


def small_tan(x: float, tail: float, is_odd: bool) -> float:
    """tan(x + tail) for x from 0 to pi/4, or minus its reciprocal after an odd number of quarter turns."""
    size = size_word(x)
    if size < 0x3E300000:
        return minus_reciprocal(x, tail) if is_odd else x
    is_mirrored = size >= 0x3FE59428
    if is_mirrored:
        x, tail = (QUARTER_PI - x) + (QUARTER_PI_TAIL - tail), 0.0
    z = x * x
    w = z * z
    odd = TAN[1] + w * (TAN[3] + w * (TAN[5] + w * (TAN[7] + w * (TAN[9] + w * TAN[11]))))
    even = z * (TAN[2] + w * (TAN[4] + w * (TAN[6] + w * (TAN[8] + w * (TAN[10] + w * TAN[12])))))
    cube = z * x
    rest = tail + z * (cube * (odd + even) + tail) + TAN[0] * cube
    total = x + rest
    if is_mirrored:
        one = -1.0 if is_odd else 1.0
        return one - 2.0 * (x - (total * total / (total + one) - rest))
    return minus_reciprocal(x, rest) if is_odd else total


def minus_reciprocal(large: float, small: float) -> float:
    head = head_of(large + small)
    estimate = -1.0 / (large + small)
    short = head_of(estimate)
    return short + estimate * ((1.0 + short * head) + short * (small - (head - large)))


def asin_excess(z: float) -> float:
    """asin(x) / x - 1, where z is the square of x."""
    above = ASIN_ABOVE[3] + z * (ASIN_ABOVE[4] + z * ASIN_ABOVE[5])
    above = z * (ASIN_ABOVE[0] + z * (ASIN_ABOVE[1] + z * (ASIN_ABOVE[2] + z * above)))
    return above / (1.0 + z * (ASIN_BELOW[0] + z * (ASIN_BELOW[1] + z * (ASIN_BELOW[2] + z * ASIN_BELOW[3]))))


@inline
def root_tail(square: float, root: float) -> float:
    """What the head of a square root lacks."""
    return (square - head_of(root) * head_of(root)) / (root + head_of(root))


def asin(x: float) -> float:
    if abs(x) < 0.5:
        return x if size_word(x) < 0x3E400000 else x + x * asin_excess(x * x)
    z = (1.0 - abs(x)) * 0.5
    root = sqrt(z)
    excess = asin_excess(z)
    if size_word(x) >= 0x3FEF3333:
        return times_sign(HALF_PI - (2.0 * (root + root * excess) - HALF_PI_TAIL), x)
    small = 2.0 * root * excess - (HALF_PI_TAIL - 2.0 * root_tail(z, root))
    return times_sign(QUARTER_PI - (small - (QUARTER_PI - 2.0 * head_of(root))), x)


def acos(x: float) -> float:
    if x == 1.0:
        return 0.0
    if abs(x) < 0.5:
        return HALF_PI - (x - (HALF_PI_TAIL - x * asin_excess(x * x)))
    z = (1.0 - abs(x)) * 0.5
    root = sqrt(z)
    if x < 0.0:
        return PI - 2.0 * (root + (asin_excess(z) * root - HALF_PI_TAIL))
    return 2.0 * (head_of(root) + (asin_excess(z) * root + root_tail(z, root)))


def atan(slope: float) -> float:
    size = size_word(slope)
    if size < 0x3E200000:
        return slope
    x, anchor = abs(slope), 0
    if size >= 0x40038000:
        x, anchor = -1.0 / x, 4
    elif size >= 0x3FF30000:
        x, anchor = (x - 1.5) / (1.0 + 1.5 * x), 3
    elif size >= 0x3FE60000:
        x, anchor = (x - 1.0) / (x + 1.0), 2
    elif size >= 0x3FDC0000:
        x, anchor = (2.0 * x - 1.0) / (2.0 + x), 1
    z = x * x
    w = z * z
    even = z * (ATAN[0] + w * (ATAN[2] + w * (ATAN[4] + w * (ATAN[6] + w * (ATAN[8] + w * ATAN[10])))))
    odd = w * (ATAN[1] + w * (ATAN[3] + w * (ATAN[5] + w * (ATAN[7] + w * ATAN[9]))))
    return times_sign(ANCHOR_HEADS[anchor] - ((x * (even + odd) - ANCHOR_TAILS[anchor]) - x), slope)


def atan2(y: float, x: float) -> float:
    """For finite inputs."""
    if y == 0.0:
        return times_sign(PI, y) if bits(x) < 0 else y
    if x == 0.0:
        return times_sign(HALF_PI, y)
    steepness = (size_word(y) - size_word(x)) >> 20
    angle = HALF_PI + 0.5 * PI_TAIL if steepness > 60 else atan(abs(y / x))
    return times_sign(angle if x > 0.0 else PI - (angle - PI_TAIL), y)
