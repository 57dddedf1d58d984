"""Values that Python works out: hard cases of rounding, and new seeds."""

import secrets
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.primitives import primitive
from pybridge.language.java_numbers import java_number


@host
def round_digits(engine: Host, x: float, places: int) -> float:
    """Halves go toward positive infinity."""
    digits = Decimal(java_number(x))
    if places >= len(digits.as_tuple().digits) - digits.adjusted() - 1:
        return x + 0.0
    unit = Decimal(1).scaleb(min(-places, 400))
    return float(digits.quantize(unit, ROUND_HALF_UP if x >= 0 else ROUND_HALF_DOWN)) + 0.0


@primitive("new-seed")
@host
def new_seed(engine: Host) -> float:
    return float(secrets.randbits(32) - 2**31)
