"""How running code calls Python, and what Python can reach when it does."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

from pybridge.engines.native.kernel.api import Tag, trait
from pybridge.engines.native.records import Reporter
from pybridge.language.model import Model
from pybridge.language.tree import Program

if TYPE_CHECKING:
    from pybridge.engines.native.machine import Machine
    from pybridge.engines.native.memory import View

P = ParamSpec("P")
R = TypeVar("R")
S = TypeVar("S")


class Host(Protocol):
    model: Model
    program: Program
    machine: "Machine"
    world: "View"
    version: str
    runs: int
    """How many commands and reporters Python has started."""

    def check_time(self) -> None:
        """Raise `TimeLimitError` if the deadline has passed."""

    @property
    def primitive_name(self) -> str:
        """The running primitive, as NetLogo's messages name it."""

    def printed(self, bits: int, readable: bool) -> str:
        """An encoded value as `word` prints it, or with `readable` as `write` does."""

    def state(self, make: Callable[["Host"], S]) -> S:
        """This engine's one instance of something, made on first use and closed with the engine."""

    def compile_string(self, code: str, reports: bool, names: list[str], agent: Tag) -> "View": ...


def host(function: Callable[Concatenate[Host, P], R]) -> Callable[P, R]:
    """Compiled code calls the function in Python, for a few microseconds each time.

    It gets floats (ints where it says so), bools, strs, lists, None, and a `View` of any other value, and
    gives the same. `RunError` becomes a NetLogo error at the caller's place; `UnsupportedError` is a refusal.
    """
    return cast(Callable[P, R], trait("host")(function))


@host
def compile_string(engine: Host, code: str, context: str, agent: int) -> Reporter:
    command, *names = context.split(" ")
    return cast(Any, engine.compile_string(code, command == "runresult", names, Tag(agent)))  # type: ignore[no-any-return]
