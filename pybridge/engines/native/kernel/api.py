"""What runtime code imports: memory layouts, decorators, and the operations that take a type."""

from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeAlias, TypeVar

T = TypeVar("T")
R = TypeVar("R", bound="Record")
F = TypeVar("F", bound=Callable[..., Any])

# Narrow array elements. They are read as non-negative ints.
U8: TypeAlias = Annotated[int, "i8"]
U16: TypeAlias = Annotated[int, "i16"]
U32: TypeAlias = Annotated[int, "i32"]


class Tag(IntEnum):
    """The top 16 bits of a value. All but a number's are NaNs, which NetLogo has no use for."""

    NUMBER = 0
    BOOLEAN = 0x7FF1
    NOBODY = 0x7FF2
    STRING = 0x7FF3
    LIST = 0x7FF4
    TURTLE = 0x7FF5
    PATCH = 0x7FF6
    LINK = 0x7FF7
    AGENTSET = 0x7FF9
    REPORTER = 0x7FFA
    COMMAND = 0x7FFB
    TABLE = 0x7FFC
    ARRAY = 0x7FFD


TAG_SHIFT = 48
PAYLOAD = (1 << TAG_SHIFT) - 1
WORD = 8


class Record:
    """A pointer to one word for each annotated field. It is false when null.

    A subclass that is given a `tag` can be a NetLogo value.
    """

    TAG: ClassVar[Tag | None] = None
    FIELDS: ClassVar[dict[str, int]] = {}

    def __init_subclass__(cls, tag: Tag | None = None) -> None:
        own = {name: len(cls.FIELDS) + index for index, name in enumerate(cls.__annotations__)}
        cls.FIELDS = cls.FIELDS | own
        if tag is not None:
            cls.TAG = tag
            TAGGED[tag] = cls


TAGGED: dict[Tag, type[Record]] = {}


class Array(Generic[T]):
    """A pointer to elements, with no length and no checks. `array + n` skips n elements."""

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __add__(self, count: int) -> "Array[T]": ...


class Trailing(Array[T]):
    """A record's last field, whose elements are stored in the record itself."""


class String(Record, tag=Tag.STRING):
    """The layout of `str`: UTF-16 code units, as in Java."""

    count: int
    units: Trailing[U16]


STATIC_WORDS: dict[type[Record], int] = {}


def static(record: type[R], trailing: int = 0) -> R:
    """The one instance of `record` that each engine has. It starts as zeros, and keeps objects alive."""
    STATIC_WORDS[record] = len(record.FIELDS) + trailing
    return record()


def static_offset(record: type[Record] | None = None) -> int:
    """Where a static record starts in the engine's state, in words. Without one, where the state ends."""
    ordered = sorted(STATIC_WORDS, key=lambda other: (other.__module__, other.__name__))
    return sum(STATIC_WORDS[other] for other in ordered[: ordered.index(record) if record else None])


TRAITS: dict[Callable[..., Any], dict[str, Any]] = {}
HOOKS: dict[str, Callable[..., Any]] = {}


def trait(name: str, value: object = True) -> Callable[[F], F]:
    def mark(function: F) -> F:
        TRAITS.setdefault(function, {})[name] = value
        return function

    return mark


def inline(function: F) -> F:
    """Expand the function at each call. Those that take a callable or `*inputs`, or yield, must be."""
    return trait("inline")(function)


def cold(function: F) -> F:
    """The function is seldom called, so keep it out of the way of its callers' fast paths."""
    return trait("cold")(function)


def export(function: F) -> F:
    """Python can call the function, with NetLogo values, through `Machine.call`."""
    return trait("export")(function)


def hook(function: F) -> F:
    """The translator itself calls this function, and finds it by name."""
    HOOKS[function.__name__] = function
    return function


def translated(*inputs: object) -> Any:
    """The body of an operation that exists only in translated code."""
    raise TypeError("runtime code is compiled, and cannot be called from Python")


def null(kind: type[T]) -> T:
    result: T = translated(kind)
    return result


def at(kind: type[T], address: int) -> T:
    """The record or array at an address."""
    result: T = translated(kind, address)
    return result


def scratch(element: type[T], count: int) -> Array[T]:
    """An uninitialised array on the stack. `count` is a constant."""
    result: Array[T] = translated(element, count)
    return result


def size_of(record: type[Record]) -> int:
    """In bytes, without the trailing elements."""
    return len(record.FIELDS) * WORD - WORD * ("Trailing" in str(list(record.__annotations__.values())[-1:]))


def address(pointer: object) -> int:
    result: int = translated(pointer)
    return result


def pack(*values: T) -> Array[T]:
    """The values, boxed, in an array on the stack."""
    result: Array[T] = translated(values)
    return result
