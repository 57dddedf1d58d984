"""Compiles a NetLogo program, or one more command, reporter or rule for it, to LLVM IR."""
