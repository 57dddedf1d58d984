"""Colouring the patches, or the drawing that no code can read, from an image."""

from typing import cast

from pybridge.engines.native.host.files import exists, full_path
from pybridge.engines.native.host.images import pixels_of
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Patch
from pybridge.engines.native.runtime.colors import closest, unpacked
from pybridge.engines.native.runtime.complaints import NAME
from pybridge.engines.native.runtime.control import error, poll
from pybridge.engines.native.runtime.world import world


def existing(name: str) -> str:
    path = full_path(name)
    if not exists(path):
        raise error(f"{NAME:lower}: {path} (No such file or directory)")
    return path


@primitive("import-drawing")
def import_drawing(name: str) -> None:
    existing(name)


@primitive("import-pcolors", as_numbers=True)
@primitive("import-pcolors-rgb", as_numbers=False)
def paint(as_numbers: bool, name: str) -> None:
    pixels, last, number = pixels_of(existing(name)), -1, 0.0
    for index in range(len(pixels)):
        pixel, patch = int(cast(float, pixels[index])), cast(Patch, world.patches[index])
        if pixel < 0:
            continue
        if as_numbers and pixel != last:
            poll()
            last, number = pixel, closest(pixel)
        patch.pcolor = number if as_numbers else unpacked(pixel)
