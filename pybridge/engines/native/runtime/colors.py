"""NetLogo's 140 colours, and conversions to and from RGB and HSB, which Java does in single precision."""

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.kernel.intrinsics import bits, floor, from_bits
from pybridge.engines.native.palette import HUES, SHADES, SWATCHES
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import List, Value
from pybridge.engines.native.runtime.complaints import NAME
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.numbers import finite, java_int
from pybridge.engines.native.runtime.rounding import java_round, precision
from pybridge.engines.native.runtime.variables import wrap_color
from pybridge.engines.native.runtime.vectors import list_of, new_list, slice_of

DROPPED_BITS = 29


@inline
def single(x: float) -> float:
    """Rounded to the 24 bits of a Java `float`."""
    pattern = bits(x)
    half = (1 << (DROPPED_BITS - 1)) - 1 + ((pattern >> DROPPED_BITS) & 1)
    return from_bits((pattern + half) >> DROPPED_BITS << DROPPED_BITS)


@inline
def clamped(x: float, top: float) -> float:
    return max(0.0, min(top, x)) + 0.0


@inline
def hue_of(color: float) -> int:
    return int(wrap_color(color) / 10)


@primitive("base-colors")
def base_colors() -> List:
    result = new_list(HUES)
    for hue in range(HUES):
        result[hue] = 10.0 * hue + 5
    return result


@primitive("shade-of?")
def is_shade_of(a: float, b: float) -> bool:
    return hue_of(a) == hue_of(b)


@primitive("scale-color")
def scale_color(color: float, value: float, dark: float, light: float) -> float:
    share = 0.0
    if dark > light:
        share = 1.0 if value < light else 0.0 if value > dark else (dark - value) / (dark - light)
    elif value > dark:
        share = 1.0 if value > light else (value - dark) / (light - dark)
    return finite(10.0 * hue_of(color) + (9.9999 if share * 10 >= 9.9999 else share * 10))


@inline
def packed(red: int, green: int, blue: int) -> int:
    return red << 16 | green << 8 | blue


def unpacked(color: int) -> List:
    return list_of(color >> 16, (color >> 8) & 255, color & 255)


def rgb_of(color: float) -> int:
    return SWATCHES[int(wrap_color(color) * 10)]


@primitive("rgb")
def rgb(red: float, green: float, blue: float) -> List:
    return list_of(clamped(red, 255.0), clamped(green, 255.0), clamped(blue, 255.0))


@primitive("extract-rgb")
def extract_rgb(color: float | List) -> List:
    if isinstance(color, float):
        return unpacked(rgb_of(color))
    valid = 3 <= len(color) <= 4
    for part in color:
        valid = valid and isinstance(part, float) and 0 <= java_int(part) <= 255
    if not valid:
        raise error(
            "Color must be a number or a valid RGB/A color list with 3 - 4 numbers that have values "
            "between 0 and 255."
        )
    return slice_of(color, 0, 3)


def closest(color: int) -> float:
    """The first of the nearest swatches. Where several numbers share it, the last of them."""
    least, best, number = 1 << 40, -1, 0.0
    for index in range(HUES * SHADES):
        swatch = SWATCHES[int(index / 10 * 10)]
        weight = (color >> 16) + (swatch >> 17)
        red, green, blue = (
            (color >> 16) - (swatch >> 16),
            ((color >> 8) & 255) - ((swatch >> 8) & 255),
            (color & 255) - (swatch & 255),
        )
        gap = ((512 + weight) * red * red >> 8) + 4 * green * green + ((767 - weight) * blue * blue >> 8)
        if gap < least or swatch == best:
            least, best, number = gap, swatch, index / 10
    return number


@inline
def rounded_channel(x: float) -> int:
    return int(java_round(single(clamped(x, 255.0))))


@primitive("approximate-rgb")
def approximate_rgb(red: float, green: float, blue: float) -> float:
    return closest(packed(rounded_channel(red), rounded_channel(green), rounded_channel(blue)))


@inline
def share_of(x: float, top: float) -> float:
    return single(single(clamped(x, top)) / top)


def dimmed(brightness: float, loss: float) -> int:
    return int(single(single(single(brightness * single(1 - loss)) * 255) + 0.5))


def from_hsb(degrees: float, percent_saturated: float, percent_bright: float) -> int:
    hue, saturation = share_of(degrees, 360.0), share_of(percent_saturated, 100.0)
    brightness = share_of(percent_bright, 100.0)
    sixths = single((hue - floor(hue)) * 6)
    sector, along = int(sixths), sixths - floor(sixths)
    top, bottom = dimmed(brightness, 0.0), dimmed(brightness, saturation)
    # Within a sector, one channel is at the top, one at the bottom, and one rises or falls between them.
    moving = dimmed(brightness, single(saturation * (along if sector % 2 else single(1 - along))))
    return packed(
        top if sector == 0 or sector == 5 else moving if sector % 3 == 1 else bottom,
        top if 1 <= sector <= 2 else moving if sector % 3 == 0 else bottom,
        top if 3 <= sector <= 4 else moving if sector % 3 == 2 else bottom,
    )


@primitive("hsb")
def hsb(hue: float, saturation: float, brightness: float) -> List:
    return unpacked(from_hsb(hue, saturation, brightness))


@primitive("approximate-hsb")
def approximate_hsb(hue: float, saturation: float, brightness: float) -> float:
    return closest(from_hsb(hue, saturation, brightness))


def channel(part: Value) -> int:
    if not isinstance(part, float):
        raise error(f"{NAME} an rgb list must contain only numbers")
    return int(clamped(part, 255.0))


@primitive("extract-hsb")
def extract_hsb(color: float | List) -> List:
    parts = extract_rgb(color) if isinstance(color, float) or len(color) < 3 else color
    red, green, blue = channel(parts[0]), channel(parts[1]), channel(parts[2])
    top = max(red, max(green, blue))
    spread, hue, saturation = top - min(red, min(green, blue)), 0.0, 0.0
    if spread:
        r, g, b = single((top - red) / spread), single((top - green) / spread), single((top - blue) / spread)
        sixths = b - g if red == top else single(2 + r) - b if green == top else single(4 + g) - r
        hue, saturation = single(single(sixths) / 6), single(spread / top)
    return list_of(
        precision(single((single(hue + 1) if hue < 0 else hue) * 360), 3),
        precision(single(saturation * 100), 3),
        precision(single(single(top / 255) * 100), 3),
    )
