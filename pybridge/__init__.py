"""Drive a NetLogo world from Python."""

from importlib import import_module
from typing import TYPE_CHECKING

from pybridge.errors import (
    CodeError,
    CompileError,
    InstallationError,
    ModelFileError,
    ParameterError,
    PybridgeError,
    RunError,
    TimeLimitError,
    UnsupportedError,
)
from pybridge.values import AgentSet, Link, Opaque, Patch, Turtle

if TYPE_CHECKING:
    from pybridge.loading import load, open_gui
    from pybridge.world import World

__version__ = "0.1.0"
__all__ = [
    "AgentSet",
    "CodeError",
    "CompileError",
    "InstallationError",
    "Link",
    "ModelFileError",
    "Opaque",
    "ParameterError",
    "Patch",
    "PybridgeError",
    "RunError",
    "TimeLimitError",
    "Turtle",
    "UnsupportedError",
    "World",
    "load",
    "open_gui",
]

# Imported on first use, so that `pybridge --help` loads neither NumPy nor the parser.
_LAZY = {"load": "loading", "open_gui": "loading", "World": "world"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'pybridge' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"pybridge.{_LAZY[name]}"), name)
    return globals()[name]
