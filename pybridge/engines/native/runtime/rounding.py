"""`round` and `precision`. NetLogo 6 rounds in binary, and NetLogo 7 rounds the digits that a number prints
as."""

from pybridge.engines.native.host.values import round_digits
from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.kernel.intrinsics import floor
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.numbers import LARGEST_TEN, TENS, finite
from pybridge.engines.native.runtime.strictmath import power
from pybridge.engines.native.runtime.world import world

JUST_UNDER_HALF = 0.49999999999999994
# Below this, a whole number and a half has few enough digits to print as itself at any scale.
FEW_DIGITS = 1e14


@primitive("round")
@inline
def round_half_up(x: float) -> float:
    return floor(x + 0.5) if abs(x) < FEW_DIGITS and x != JUST_UNDER_HALF else precision(x, 0)


@primitive("precision")
def precision(x: float, places: int) -> float:
    if world.dialect >= 7:
        return decimal_precision(x, places)
    if places >= 17:
        return x
    scale = TENS[places] if places >= 0 else power(10.0, float(places))
    rounded = floor(x * scale + 0.5) / scale
    return finite(rounded if places > 0 else java_round(rounded))


def decimal_precision(x: float, places: int) -> float:
    if not 0 <= places <= LARGEST_TEN or abs(x * TENS[places]) >= FEW_DIGITS:
        return finite(round_digits(x, places))
    scale = TENS[places]
    below = floor(x * scale)
    return (below + (1.0 if x >= (below + 0.5) / scale else 0.0)) / scale


def java_round(x: float) -> float:
    below = floor(x)
    return float(int(below + 1 if x - below >= 0.5 else below))
