"""Reads the images that patches take their colours from."""

from pathlib import Path

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.runtime.records import List
from pybridge.errors import UnsupportedError

TRANSPARENT = -1
_BIT_DEPTH_AT = 24


@host
def pixels_of(engine: Host, path: str) -> List:
    """For each patch, its pixel as 0xRRGGBB.

    Only where Java takes the pixels as they are: it rounds in its own way when it scales an image, and when
    it converts greys or 16-bit channels.
    """
    import numpy as np
    from PIL import Image

    width, height = engine.world.width, engine.world.height
    refusal = UnsupportedError(
        f"The native engine supports {engine.primitive_name.lower()} only for an 8-bit colour PNG file that "
        f"needs no scaling to fit the world's {width} by {height} patches, which {Path(path).name} is not."
    )
    try:
        with Image.open(path, formats=["PNG"]) as image, Path(path).open("rb") as file:
            plain = image.mode in ("RGB", "RGBA") and "transparency" not in image.info
            if not (image.mode == "P" or (plain and file.read(_BIT_DEPTH_AT + 1)[-1] == 8)):
                raise refusal
            if min(width - image.width, height - image.height) != 0:
                raise refusal
            red, green, blue, alpha = np.asarray(image.convert("RGBA"), dtype=np.int64).transpose(2, 0, 1)
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise refusal from error
    pixels = np.full((height, width), float(TRANSPARENT))
    top, left = (height - image.height) // 2, (width - image.width) // 2
    colors = np.where(alpha > 0, red << 16 | green << 8 | blue, TRANSPARENT)
    pixels[top : top + image.height, left : left + image.width] = colors
    return pixels.ravel().tolist()  # type: ignore[return-value]
