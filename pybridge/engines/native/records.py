"""How values and agents are laid out in memory. Fresh memory is all zeros, which is also the number 0."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from pybridge.engines.native.kernel.api import TAG_SHIFT, U32, Array, Record, Tag, Trailing

# Bit patterns that are no value. An anonymous command gives one of the first two unless it runs `report`.
FINISHED = 0x7FFF << TAG_SHIFT
STOPPED = FINISHED + 1
FAILED = FINISHED + 2
REMOVED = FINISHED + 3


class Store(Record):
    """Cells that several lists can share. Those from address `low` up to `high` are taken."""

    low: int
    high: int
    end: int
    cells: Trailing[Value]


class Vector(Record):
    count: int
    items: Array[Value]
    store: Store

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[Value]: ...
        def __getitem__(self, index: int) -> Value: ...
        def __setitem__(self, index: int, value: Value) -> None: ...


class List(Vector, tag=Tag.LIST):
    """Never changed once NetLogo code has seen it."""


class AgentSet(Vector, tag=Tag.AGENTSET):
    """Members stay in it when they die, since that changes the random numbers which `ask` draws."""

    kind: int
    """The members' tag."""
    is_breed: bool


class Breed(AgentSet):
    """A breed, or all turtles, or all links: it follows births and deaths, and is ordered by `order`.

    Its items are up to date only after `agentsets.tidy`.
    """

    plural: str
    singular: str
    index: int
    """In the order of declaration, from 1. `turtles` and `links` have 0."""
    living: int
    stale: bool
    unsorted: bool
    shape: Value
    """The default shape, or a number if none was set."""
    directed: Value
    """True or false for a breed of links, or a number while that is open."""
    owns: List
    """For each word of a member's record, whether the breed has that variable."""


class Identified(Record):
    """Every agent. The model's own variables follow the fields of its record."""

    id: int
    """-1 once it is dead."""
    mark: int
    """Set by `proximity` on the members of the set that it searches."""


class Mortal(Identified):
    order: int
    ticket: int
    """See `tickets`."""
    breed: Breed
    color: Value
    label: Value
    label_color: Value
    hidden: bool
    shape: str


class Turtle(Mortal, tag=Tag.TURTLE):
    xcor: float
    ycor: float
    heading: float
    patch: Patch
    next_here: Turtle
    previous_here: Turtle
    known_heading: float
    """The heading whose sine and cosine the next two fields hold."""
    sine: float
    cosine: float
    links: List
    """Null until it has one."""
    size: float
    pen_size: float
    pen_mode: str


class Patch(Identified, tag=Tag.PATCH):
    pxcor: float
    pycor: float
    first_here: Turtle
    last_here: Turtle
    neighbors: AgentSet
    """Null until it is asked for, as is the next."""
    neighbors4: AgentSet
    plabel: Value
    plabel_color: Value
    pcolor: Value


class Link(Mortal, tag=Tag.LINK):
    end1: Turtle
    end2: Turtle
    thickness: float
    tie_mode: str


class Code(Record):
    """Machine code that takes `functions.CLOSURE_INPUTS`."""


class Closure(Record):
    """The values of the locals that it uses follow the fields."""

    code: Code
    constants: Array[Value]
    """Those of the compiled unit, which therefore knows that its code is still in use."""
    arity: int
    source: str


class Reporter(Closure, tag=Tag.REPORTER):
    pass


class Command(Closure, tag=Tag.COMMAND):
    pass


class Table(Vector, tag=Tag.TABLE):
    """The table extension's. Its items are keys and values in turn, or `REMOVED`."""

    living: int
    slots: Array[int]
    """Each is 0, or a key's hash in the high half and 1 + its place in the low half."""
    mask: int


class MutableArray(Vector, tag=Tag.ARRAY):
    """The array extension's."""


class Generator(Record):
    """A Mersenne Twister. Its 624 words of state are followed by the same words tempered."""

    position: int
    has_gaussian: bool
    gaussian: float
    words: Trailing[U32]


Agent: TypeAlias = Turtle | Patch | Link
Value: TypeAlias = (
    float | bool | str | List | Agent | AgentSet | Reporter | Command | Table | MutableArray | None
)

# Code in square brackets, run by the agent that it is given.
CommandBlock: TypeAlias = Callable[[Agent], object]
ReporterBlock: TypeAlias = Callable[[Agent], Value]
# An anonymous procedure. One that is written in the call is expanded in place.
AnonymousReporter: TypeAlias = Callable[..., Value]
AnonymousCommand: TypeAlias = Callable[..., Any]
