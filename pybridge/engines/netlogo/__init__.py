"""NetLogo itself, in this process, through pyNetLogo and JPype."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pybridge.engines.netlogo.engine import NetLogoEngine

__all__ = ["NetLogoEngine"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that finding or installing NetLogo does not load JPype.
    if name != "NetLogoEngine":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from pybridge.engines.netlogo.engine import NetLogoEngine

    return NetLogoEngine
