"""The limits past which a model is refused."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

MAX_FILE_BYTES = 50_000_000
MAX_CODE_CHARACTERS = 5_000_000
"""The code tab and its includes together."""
MAX_INCLUDES = 200
MAX_NESTING = 100
"""Brackets and parentheses inside one another in a literal, and elements in a `.nlogox` file."""
MAX_DEPTH = 500
"""Levels of a syntax tree. Each operator of `a + b + c` adds one."""

TOO_DEEP = f"Code may be nested at most {MAX_DEPTH} deep. Split this into several commands or reporters."


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Let Python recurse through the deepest tree that the parser accepts, at 20 calls a level."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 20 * MAX_DEPTH)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
