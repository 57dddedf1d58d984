"""The table of primitives: each NetLogo name, and the functions of the runtime that do its work."""

from collections.abc import Callable
from typing import Annotated, Any, TypeAlias

from pybridge.engines.native.kernel.api import F, trait
from pybridge.errors import Place, UnsupportedError

# A variable given as an input, as to `diffuse`: its position in the agent's record, in words.
Slot: TypeAlias = Annotated[int, "i64"]

PRIMITIVES: dict[str, list[Callable[..., Any]]] = {}
FIXED_INPUTS: dict[str, dict[str, float]] = {}

# Inputs with these names come from the running code and not from the call: the agent that runs it, the one
# that asked (`myself`), and the breed that the primitive's name was made from, if any.
CONTEXT_INPUTS = ("me", "caller", "breed")


def primitive(*names: str, **fixed: float) -> Callable[[F], F]:
    """The function is the primitive. Its annotations say what each input must be.

    Functions with different numbers of inputs can share a name. Names that share a function can each give
    `fixed` values to some of its inputs, which come before the call's own. "get NAME" and "set NAME" read
    and write a built-in variable that is more than a field.
    """

    def register(function: F) -> F:
        for name in names:
            PRIMITIVES.setdefault(name, []).append(function)
            FIXED_INPUTS[name] = fixed
        return function

    return register


def supplied_inputs(name: str) -> tuple[str, ...]:
    """The inputs of a primitive's function that are not written in the call."""
    return (*CONTEXT_INPUTS, *FIXED_INPUTS[name])


def evaluated_in_order(*order: int) -> Callable[[F], F]:
    """For a primitive whose inputs NetLogo does not evaluate from left to right."""
    return trait("order", order)


def first_checked_by(check: Callable[..., None]) -> Callable[[F], F]:
    """NetLogo refuses a bad first input before it evaluates the others, which may draw random numbers."""
    return trait("first check", check)


def refused_when_reached(function: F) -> F:
    """The primitive only refuses. A model that has it still loads, since most runs never get to it."""
    return trait("refused when reached")(function)


def refusal(name: str, place: Place | None = None) -> UnsupportedError:
    return UnsupportedError(f"The native engine does not support {name.lower()}.", place)
