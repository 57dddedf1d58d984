"""The image that patches take their colours from."""

from pathlib import Path
from typing import cast

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.records import List


@host
def pixels_of(engine: Host, path: str) -> List:
    """For each patch, its pixel as 0xRRGGBB, or -1 where the image leaves the patch as it is."""
    from pybridge.engines.native.pictures import fitted

    return cast(List, fitted(Path(path), engine.world.width, engine.world.height).ravel().tolist())
