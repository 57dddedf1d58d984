"""The built-in engine, which compiles a NetLogo model to machine code and gives NetLogo's exact numbers."""

from pybridge.engines.native.engine import NativeEngine

__all__ = ["NativeEngine"]
