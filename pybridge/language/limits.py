"""The limits past which a model is refused."""

MAX_FILE_BYTES = 50_000_000
MAX_CODE_CHARACTERS = 5_000_000
"""The code tab and its includes together."""
MAX_INCLUDES = 200
MAX_NESTING = 100
"""Brackets and parentheses inside one another in a literal, and elements in a `.nlogox` file."""
MAX_DEPTH = 1000
"""Levels of a syntax tree. Each operator of `a + b + c` adds one."""
