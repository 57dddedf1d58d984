"""Python's view of an engine's memory."""

import ctypes
import math
import struct
from typing import Any

from pybridge.engines.native.kernel.api import PAYLOAD, TAG_SHIFT, TAGGED, WORD, Record, String, Tag
from pybridge.engines.native.kernel.types import BOOL, FLOAT, STRING, Boxed, Pointer, field, tags_of
from pybridge.engines.native.records import List

# All memory as one array, indexed by address / 8. This is several times quicker than `from_address`.
WORDS: Any = (ctypes.c_int64 * (PAYLOAD // WORD)).from_address(0)
_BYTES: Any = (ctypes.c_char * PAYLOAD).from_address(0)

NOBODY = Tag.NOBODY << TAG_SHIFT
_ITEMS, _COUNT = List.FIELDS["items"], List.FIELDS["count"]
_DOUBLE, _INTEGER = struct.Struct("d"), struct.Struct("q")
_SIMPLE = {Tag.BOOLEAN << TAG_SHIFT: False, Tag.BOOLEAN << TAG_SHIFT | 1: True, NOBODY: None}


def read_bytes(address: int, size: int) -> bytes:
    return bytes(_BYTES[address : address + size])


def number_bits(number: float) -> int:
    return int(_INTEGER.unpack(_DOUBLE.pack(number))[0])


def _number(bits: int) -> float:
    return float(_DOUBLE.unpack(_INTEGER.pack(bits))[0])


class View:
    """A record, whose fields read as Python values. It is valid only until the engine next runs code."""

    __slots__ = ("address", "record")

    def __init__(self, record: type[Record], address: int) -> None:
        self.record = record
        self.address = address

    @property
    def bits(self) -> int:
        return (self.record.TAG or 0) << TAG_SHIFT | self.address

    def word(self, name: str) -> int:
        """Where a field is in `WORDS`."""
        return self.address // WORD + self.record.FIELDS[name]

    def __getattr__(self, name: str) -> Any:
        kind, bits = field(self.record, name)[1], WORDS[self.word(name)]
        if isinstance(kind, Boxed):
            return decode(bits)
        if kind == STRING:
            return _text(bits)
        if isinstance(kind, Pointer):
            return bits and (_items(bits, {}) if kind.record is List else View(kind.record, bits))
        return _number(bits) if kind == FLOAT else bool(bits) if kind == BOOL else bits

    def set(self, name: str, bits: int) -> None:
        """Store an encoded value, or an int."""
        kind = field(self.record, name)[1]
        unboxed = isinstance(kind, Pointer) or (kind == BOOL and Tag.BOOLEAN in tags_of(kind))
        WORDS[self.word(name)] = bits & PAYLOAD if unboxed else bits

    def contents(self) -> list[Any]:
        """The items of a vector."""
        return _items(self.address, {})


def decode(bits: int, seen: dict[int, list[Any]] | None = None) -> Any:
    """A float, bool, str, list or None, or a `View` of anything else."""
    tag = bits >> TAG_SHIFT
    if tag not in TAGGED:
        return _SIMPLE[bits] if bits in _SIMPLE else _number(bits)
    if tag == Tag.STRING:
        return _text(bits & PAYLOAD)
    if tag == Tag.LIST:
        return _items(bits & PAYLOAD, {} if seen is None else seen)
    return View(TAGGED[tag], bits & PAYLOAD)  # type: ignore[index]


def _text(address: int) -> str:
    count = WORDS[address // WORD + String.FIELDS["count"]]
    return read_bytes(address + WORD, 2 * count).decode("utf-16-le", "surrogatepass")


def span(vector: int) -> tuple[int, int]:
    """The address of a vector's items, and their number."""
    first = (vector & PAYLOAD) // WORD
    return WORDS[first + _ITEMS], WORDS[first + _COUNT]


def _items(vector: int, seen: dict[int, list[Any]]) -> list[Any]:
    """A list of lists that occurs many times is read once, so that reading is no slower than making it."""
    if vector in seen:
        return seen[vector]
    address, count = span(vector)
    data = memoryview(read_bytes(address, count * WORD))
    items: list[Any] = data.cast("d").tolist()
    if not math.isnan(sum(items)):  # Only numbers, since every other value is a NaN.
        return items
    for index, bits in enumerate(data.cast("q")):
        if items[index] != items[index]:
            items[index] = decode(bits, seen)
            if bits >> TAG_SHIFT == Tag.LIST:
                seen[vector] = items
    return items
