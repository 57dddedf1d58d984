"""The red, green and blue of each tenth of a NetLogo colour number, packed into one integer."""

# From gray to pink.
_PURE = (
    0x8C8C8C, 0xD73027, 0xF16913, 0x9C6D46, 0xEDED2F, 0x57B03A, 0x2AD139,
    0x1B9E77, 0x52C4C4, 0x2B8CBE, 0x325CA8, 0x7B4EA3, 0xA61969, 0xE07E95,
)  # fmt: skip
HUES = len(_PURE)
SHADES = 100


def _shade(pure: int, shade: int) -> int:
    step = (shade - 50) / 50.48 + 0.012
    return int.from_bytes(part + int((part if step < 0 else 255 - part) * step) for part in pure.to_bytes(3))


_BLACK_AND_WHITE = {0: 0, SHADES - 1: 0xFFFFFF}
SWATCHES = tuple(
    _BLACK_AND_WHITE.get(index, _shade(_PURE[index // SHADES], index % SHADES))
    for index in range(HUES * SHADES)
)
