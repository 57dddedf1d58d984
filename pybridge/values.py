"""NetLogo's values as Python sees them. Numbers are floats, and `nobody` or a dead agent is None."""

import math
import re
from dataclasses import dataclass
from typing import SupportsFloat, TypeAlias

from pybridge.errors import ParameterError, RunError

_NAME = re.compile(r"""[^\s\[\](){}";,]+""")


@dataclass(frozen=True, slots=True)
class Turtle:
    who: int


@dataclass(frozen=True, slots=True)
class Patch:
    pxcor: int
    pycor: int


@dataclass(frozen=True, slots=True)
class Link:
    """The `who` numbers of the ends, and the breed's plural name in lower case."""

    end1: int
    end2: int
    breed: str = "links"


Agent: TypeAlias = Turtle | Patch | Link


@dataclass(frozen=True, slots=True)
class AgentSet:
    """The living members in NetLogo's internal order, read without drawing random numbers."""

    agents: tuple[Agent, ...]


@dataclass(frozen=True, slots=True)
class Opaque:
    """An anonymous procedure or an extension's object, as NetLogo's `word` prints it."""

    text: str


Value: TypeAlias = "float | bool | str | Agent | AgentSet | Opaque | list[Value] | None"


def as_number(value: SupportsFloat) -> float:
    """NetLogo's numbers are all finite."""
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not math.isfinite(number):
        raise RunError(f"NetLogo has no such number: {number}")
    return number


def variable_name(name: object) -> str:
    """`name` in lower case, if it is one word that cannot carry other code with it."""
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise ParameterError(f"{name!r} is not the name of a NetLogo variable.")
    return name.lower()
