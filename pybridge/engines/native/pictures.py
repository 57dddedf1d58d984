"""Reads an image and scales it to the world, to the very pixels that Java gives NetLogo."""

from math import ceil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pybridge.errors import UnsupportedError

Integers = NDArray[np.integer]
PLACES = 16
ONE = 1 << PLACES
LONGEST_SIDE = 2**15 - 1
_BIT_DEPTH_AT = 24


def fitted(path: Path, width: int, height: int) -> NDArray[np.float64]:
    """The image, centred and in proportion: 0xRRGGBB for each pixel, or -1 where there is none."""
    image = _read(path)
    scale = float((np.array([height, width], np.float32) / np.array(image.shape[:2], np.float32)).min())
    image = (image if scale == 1 else _scaled(image, scale))[:height, :width]
    if image.shape[2] == 1:
        # Java takes greys to be linear, and converts them to sRGB.
        linear = image[..., 0] / 255
        bright = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
        colors = np.rint(bright * 255) * 0x010101
    else:
        colors = np.where(image[..., 3] > 0, image[..., :3] @ [1 << 16, 1 << 8, 1], -1)
    pixels = np.full((height, width), -1.0)
    top, left = (height - len(colors)) // 2, (width - len(colors[0])) // 2
    pixels[top : top + len(colors), left : left + len(colors[0])] = colors
    return pixels


def _read(path: Path) -> Integers:
    """Rows by columns by channels, which are either grey, or red, green, blue and alpha."""
    refusal = UnsupportedError(
        f"The native engine imports colours only from PNG files of 8-bit colour or grey, unlike {path.name}."
    )
    try:
        with Image.open(path, formats=["PNG"]) as image, path.open("rb") as file:
            plain = image.mode in ("L", "RGB", "RGBA") and "transparency" not in image.info
            exact = image.mode == "P" or (plain and file.read(_BIT_DEPTH_AT + 1)[-1] == 8)
            if not exact or max(image.size) > LONGEST_SIDE:
                raise refusal
            return np.atleast_3d(np.asarray(image if image.mode == "L" else image.convert("RGBA")))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise refusal from error


def _scaled(image: Integers, scale: float) -> Integers:
    """As the bilinear `AffineTransformOp` does, in fixed point. Pixels that it does not reach are zeros."""
    height, width = (ceil(np.float32(size * scale)) for size in image.shape[:2])
    result = np.zeros((height, width, image.shape[2]), np.int64)
    # Java computes the rim, where a neighbour is missing, in another way than the inside.
    for margin in (0.0, 0.5):
        rows, ys = _samples(image.shape[0], height, scale, margin)
        columns, xs = _samples(image.shape[1], width, scale, margin)
        if not (len(rows) and len(columns)):
            continue
        # Along a row it adds up a rounded step.
        xs = xs[0] + int(scale * (1 / (scale * scale)) * ONE) * np.arange(len(columns))
        shift = 0 if margin else ONE // 2
        (top, bottom, down), (left, right, across) = (
            _between(places - shift, size) for places, size in zip((ys, xs), image.shape, strict=False)
        )
        a, b, c, d = (image[np.ix_(y, x)].astype(np.int64) for y in (top, bottom) for x in (left, right))
        down, across = down[:, None, None], across[None, :, None]
        if margin:
            result[np.ix_(rows, columns)] = _mixed(_mixed(a, c, down), _mixed(b, d, down), across)
        else:
            upper, lower = a * (ONE - across) + b * across, c * (ONE - across) + d * across
            result[np.ix_(rows, columns)] = (upper * (ONE - down) + lower * down) >> 2 * PLACES
    return result


def _samples(size: int, new_size: int, scale: float, margin: float) -> tuple[Integers, Integers]:
    """The new pixels whose centres fall at least `margin` inside the old image, and where they fall."""
    centres, area = (np.arange(new_size) + 0.5) * scale, scale * scale
    (inside,) = np.nonzero((margin * area <= centres) & (centres < (size - margin) * area))
    places = ((centres[inside] * (1 / area) - margin) * ONE).astype(np.int64)
    return inside, places.clip(0, int(size - 2 * margin) * ONE - 1)


def _between(places: Integers, size: int) -> tuple[Integers, Integers, Integers]:
    """The old pixels on either side of each place, and the second one's weight."""
    before = places >> PLACES
    return before.clip(0, size - 1), (before + 1).clip(0, size - 1), places & (ONE - 1)


def _mixed(first: Integers, second: Integers, weight: Integers) -> Integers:
    mixed: Integers = first + (((second - first) * weight + ONE // 2) >> PLACES)
    return mixed
