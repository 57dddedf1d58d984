"""The built-in engine, which compiles a NetLogo model to machine code and gives NetLogo's exact numbers."""

from pybridge.engines.native.engine import NativeEngine
from pybridge.engines.native.support import foreseen_refusal

__all__ = ["NativeEngine", "foreseen_refusal"]
