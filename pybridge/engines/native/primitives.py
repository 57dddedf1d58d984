"""The table of primitives: each NetLogo name, and the functions of the runtime that do its work."""

from collections.abc import Callable
from typing import Annotated, Any, TypeAlias

from pybridge.engines.native.kernel.api import F, trait
from pybridge.errors import Place, UnsupportedError

# A variable given as an input, as to `diffuse`: its position in the agent's record, in words.
Slot: TypeAlias = Annotated[int, "i64"]

PRIMITIVES: dict[str, list[Callable[..., Any]]] = {}

# Inputs with these names come from the running code and not from the call: the agent that runs it, the one
# that asked (`myself`), and the breed that the primitive's name was made from, if any.
CONTEXT_INPUTS = ("me", "caller", "breed")


def primitive(*names: str, order: tuple[int, ...] = ()) -> Callable[[F], F]:
    """The function is the primitive. Its annotations say what each input must be.

    Functions with different numbers of inputs can share a name. `order` is the order in which the inputs
    are evaluated, where NetLogo's is not from left to right. "get NAME" and "set NAME" read and write a
    built-in variable that is more than a field.
    """

    def register(function: F) -> F:
        for name in names:
            PRIMITIVES.setdefault(name, []).append(function)
        return trait("order", order)(function) if order else function

    return register


def refused_when_reached(function: F) -> F:
    """The primitive only refuses. A model that has it still loads, since most runs never get to it."""
    return trait("refused when reached")(function)


def refusal(name: str, place: Place | None = None) -> UnsupportedError:
    return UnsupportedError(f"The native engine does not support {name.lower()}.", place)
