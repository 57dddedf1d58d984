"""The syntax tree. Every name in it is resolved and in lower case, and every node knows its place."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

from pybridge.errors import Place

if TYPE_CHECKING:
    from pybridge.language.names import Symbol

Constant: TypeAlias = "float | bool | str | tuple[Constant, ...] | None"
Scope: TypeAlias = Literal["observer", "turtle", "patch", "link", "turtle-or-link", "breed", "link-breed"]


@dataclass(eq=False, slots=True)
class Local:
    """One `let`, or one input of a procedure. All its uses share this object."""

    name: str


@dataclass(eq=False, slots=True)
class Node:
    place: Place


@dataclass(eq=False, slots=True)
class Const(Node):
    """A literal or a named constant such as `red`. A list is a tuple, and `nobody` is None."""

    value: Constant


@dataclass(eq=False, slots=True)
class LocalRef(Node):
    local: Local


@dataclass(eq=False, slots=True)
class Variable(Node):
    """A global, a widget's variable, or an agent's variable, built in or declared."""

    scope: Scope
    name: str


@dataclass(eq=False, slots=True)
class Block(Node):
    """Commands in square brackets."""

    body: list[Node]
    agents: str = "OTPL"
    """Who may run all of it, written as for `Procedure.agents`."""
    steps: tuple[str, ...] = ()
    """Who may run each command. NetLogo checks this as it reaches the command, not on entering the block."""


@dataclass(eq=False, slots=True)
class ReporterBlock(Node):
    """A reporter in square brackets, as `with` and `of` take."""

    body: Node
    agents: str = "OTPL"


@dataclass(eq=False, slots=True)
class Lambda(Node):
    """An anonymous command (its body is a `Block`) or reporter. `map abs xs` arrives in the long form."""

    inputs: list[Local]
    body: Node
    source: str
    """What NetLogo prints after "anonymous reporter: "."""
    agents: str = "OTPL"


@dataclass(eq=False, slots=True)
class Call(Node):
    """A primitive, with an infix primitive's left input first and an omitted optional block left out.

    Aliases share one `name` (`fd` is "forward"), and `(- x)` is "unary-minus". Primitives made from a breed's
    name take the name of the plain form and set `breed` to the plural: `create-wolves` is "create-turtles",
    `wolves` is "turtles", `is-wolf?` is "is-turtle?" and `my-in-roads` is "my-in-links".
    """

    name: str
    args: list[Node]
    breed: str | None = None
    display: str = ""
    """The name as NetLogo's error messages give it."""
    visible: tuple[Local, ...] = ()
    """For `run` and `runresult` only: the locals that code in a string can read."""


@dataclass(eq=False, slots=True)
class ProcedureCall(Node):
    name: str
    args: list[Node]


@dataclass(eq=False, slots=True)
class Let(Node):
    local: Local
    value: Node


@dataclass(eq=False, slots=True)
class Set(Node):
    target: LocalRef | Variable
    value: Node


@dataclass(eq=False, slots=True)
class Procedure(Node):
    """A named procedure. A command or reporter given as text becomes a nameless one."""

    name: str
    inputs: list[Local]
    body: Block
    reports: bool
    agents: str = "OTPL"
    """Who may run it, by initial: observer, turtle, patch, link. A dash stands for each who may not."""


@dataclass(slots=True)
class Breed:
    plural: str
    singular: str
    variables: list[str] = field(default_factory=list)
    directed: bool | None = None
    """None for a breed of turtles."""


@dataclass(slots=True)
class Program:
    """A model's code with its includes. The variable lists hold declared names only, in order."""

    dialect: int
    """The major version of NetLogo whose language this is: 6 or 7."""
    extensions: list[str] = field(default_factory=list)
    widget_globals: list[str] = field(default_factory=list)
    globals: list[str] = field(default_factory=list)
    turtles_own: list[str] = field(default_factory=list)
    patches_own: list[str] = field(default_factory=list)
    links_own: list[str] = field(default_factory=list)
    breeds: dict[str, Breed] = field(default_factory=dict)
    link_breeds: dict[str, Breed] = field(default_factory=dict)
    procedures: dict[str, Procedure] = field(default_factory=dict)
    names: dict[str, Symbol] = field(default_factory=dict, repr=False, compare=False)
    """What each name means here, primitives included, for parsing more code against this program."""
