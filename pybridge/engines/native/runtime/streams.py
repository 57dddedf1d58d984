"""Writes files through the C library. Many models open and close one for each line, too often for Python."""

import sys

from pybridge.engines.native.kernel.api import U8, Array, at
from pybridge.engines.native.kernel.intrinsics import (
    close_stream,
    flush_stream,
    move_bytes,
    open_stream,
    write_stream,
)
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.decimals import unit_at
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.strings import units

TAKES_UTF16 = sys.platform == "win32"
HIGH_SURROGATE, LOW_SURROGATE, SURROGATES = 0xD800, 0xDC00, 0x400


def encode(text: str, target: Array[U8]) -> int:
    """As UTF-8, in at most three bytes for each unit. Gives their number."""
    index = size = 0
    while index < len(text):
        code = units(text)[index]
        index += 1
        if HIGH_SURROGATE <= code < LOW_SURROGATE + SURROGATES:
            low = unit_at(text, index, len(text)) - LOW_SURROGATE
            is_pair = code < LOW_SURROGATE and 0 <= low < SURROGATES
            code = 0x10000 + (code - HIGH_SURROGATE) * SURROGATES + low if is_pair else ord("?")
            index += is_pair
        more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
        target[size] = 0xFF80 >> more | code >> 6 * more if more else code
        for place in range(more):
            target[size + more - place] = 0x80 | code >> 6 * place & 0x3F
        size += 1 + more
    return size


def for_system(text: str) -> Array[U8]:
    result = at(Array[U8], allocate(3 * len(text) + 2))
    if TAKES_UTF16:
        move_bytes(result, units(text), 2 * len(text))
    else:
        encode(text, result)
    return result


def start_writing(path: str, appending: bool) -> int:
    """The stream, or 0 if the file cannot be opened."""
    return open_stream(for_system(path), for_system("ab" if appending else "wb"))


def write_out(stream: int, text: str, closing: bool) -> bool:
    """Whether all went well."""
    data = at(Array[U8], allocate(3 * len(text) + 1))
    size = encode(text, data)
    written = write_stream(data, 1, size, stream) == size
    return not (close_stream(stream) if closing else flush_stream(stream)) and written


def not_written(path: str) -> Exception:
    """NetLogo says nothing when the disk is full. That would lose data unnoticed."""
    raise error(f"Could not write to {path}. The disk may be full.")
