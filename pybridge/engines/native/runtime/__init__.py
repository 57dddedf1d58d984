"""NetLogo's primitives, in the subset of Python that `kernel` compiles to machine code."""
