"""The types of translated code, and how Python's annotations map to them."""

import dataclasses
import inspect
from collections import abc
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NoReturn, TypeAlias, Union, get_args, get_origin, get_type_hints

from pybridge.engines.native.kernel.api import TAGGED, Array, Record, String, Tag, Trailing

Tags: TypeAlias = frozenset[Tag]


@dataclass(frozen=True, slots=True)
class Scalar:
    ir: str


@dataclass(frozen=True, slots=True)
class Pointer:
    record: type[Record]
    ir = "ptr"


@dataclass(frozen=True, slots=True)
class ArrayOf:
    element: "Type"
    trailing: bool = False
    ir = "ptr"


@dataclass(frozen=True, slots=True)
class Boxed:
    """A NaN-boxed value, known to have one of these tags."""

    tags: Tags
    record: type[Record] | None = dataclasses.field(default=None, compare=False)
    """The subclass that it is declared to be, if it has that record's tag."""
    ir = "i64"


@dataclass(frozen=True, slots=True)
class Expanded:
    """A callable or a generator. It exists only while its user is being expanded."""

    ir = "void"


Type: TypeAlias = Scalar | Pointer | ArrayOf | Boxed | Expanded

INT = Scalar("i64")
FLOAT = Scalar("double")
BOOL = Scalar("i1")
VOID = Scalar("void")
NEVER = Boxed(frozenset())
NOBODY = Boxed(frozenset({Tag.NOBODY}))
ANY = Boxed(frozenset(Tag))
STRING = Pointer(String)

_SIMPLE: dict[object, Type] = {
    int: INT,
    float: FLOAT,
    bool: BOOL,
    str: STRING,
    NoneType: VOID,
    None: VOID,
    object: ANY,
    Any: ANY,
    Exception: NEVER,
    NoReturn: NEVER,
}


def resolve(annotation: object) -> Type:
    origin, inputs = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return Scalar(inputs[1]) if inputs[0] is int and isinstance(inputs[1], str) else resolve(inputs[0])
    if origin in (Union, UnionType):
        members = [resolve(member) for member in inputs]
        records = [each.record for each in members if isinstance(each, Pointer)]
        subclass = next((record for record in records if record not in TAGGED.values()), None)
        return Boxed(frozenset().union(*map(tags_of, members)), subclass)
    if origin in (Array, Trailing):
        return ArrayOf(resolve(inputs[0]), origin is Trailing)
    if origin in (abc.Callable, abc.Iterator):
        return Expanded()
    if origin in (list, abc.Sequence):
        return Pointer(TAGGED[Tag.LIST])
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return Pointer(annotation)
    return _SIMPLE[annotation]


def tags_of(kind: Type) -> Tags:
    """The tags that a value of this type may have once it is boxed."""
    if isinstance(kind, Boxed):
        return kind.tags
    if isinstance(kind, Pointer) and kind.record.TAG:
        return frozenset({kind.record.TAG})
    if kind in (INT, FLOAT, BOOL, VOID):
        return frozenset({Tag.BOOLEAN if kind == BOOL else Tag.NOBODY if kind == VOID else Tag.NUMBER})
    raise TypeError(f"{kind} is not a NetLogo value")


def narrowest(tags: Tags) -> Type:
    """The cheapest type that holds every value with one of the tags."""
    if len(tags) != 1 or Tag.NOBODY in tags:
        return Boxed(tags)
    (tag,) = tags
    return FLOAT if tag is Tag.NUMBER else BOOL if tag is Tag.BOOLEAN else Pointer(TAGGED[tag])


def common(kinds: abc.Collection[Type]) -> Type:
    if len(set(kinds)) == 1:
        return next(iter(kinds))
    return narrowest(frozenset().union(*map(tags_of, kinds)))


def field(record: Any, name: str) -> tuple[int, Type, str]:
    """A field's position in words, its type, and a name that it shares with no other field."""
    return _field(record, name)


@cache
def _field(record: Any, name: str) -> tuple[int, Type, str]:
    owner = next((base for base in record.__mro__ if name in inspect.get_annotations(base)), None)
    if owner is None:
        raise TypeError(f"{record.__name__} has no field {name}")
    return record.FIELDS[name], resolve(_hints(owner)[name]), f"{owner.__name__}.{name}"


@cache
def _hints(record: Any) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)
