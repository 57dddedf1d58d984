"""Translates the typed subset of Python that the runtime is written in to LLVM IR.

The subset is described in docs/architecture.md. Because the NetLogo compiler emits through the same builder,
a primitive marked `@inline` is expanded inside the model's code, where what is known of its inputs' types
removes its checks, and where a block or anonymous procedure becomes the body of its loop.
"""
