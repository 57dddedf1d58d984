"""Anonymous procedures as values, code in strings, and `carefully`."""

from typing import cast

from pybridge.engines.native.host.base import compile_string
from pybridge.engines.native.kernel.api import (
    WORD,
    Array,
    Record,
    Trailing,
    address,
    at,
    export,
    inline,
    null,
    scratch,
    size_of,
    static,
)
from pybridge.engines.native.kernel.intrinsics import call_code, keep_until_here, zero_bytes
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import (
    STOPPED,
    Agent,
    AnonymousCommand,
    Closure,
    Code,
    Reporter,
    Value,
)
from pybridge.engines.native.runtime.chance import copy_of_main, new_generator, with_generator
from pybridge.engines.native.runtime.comparison import is_nobody, tag_of
from pybridge.engines.native.runtime.complaints import NAME
from pybridge.engines.native.runtime.control import (
    NETLOGO_ERROR,
    attempt,
    control,
    error,
    pass_on,
    unsupported,
)
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.strings import hash_text, same_text
from pybridge.engines.native.runtime.world import world

RECENT_STRINGS = 256


class Recent(Record):
    """Four words for each recently run string: itself, its context, who ran it, and its compiled form."""

    entries: Trailing[Value]


recent = static(Recent, 4 * RECENT_STRINGS)


def new_closure(code: Code, constants: Array[Value], arity: int, source: str, captured: int) -> Closure:
    closure = at(Closure, allocate(size_of(Closure) + captured * WORD))
    closure.code, closure.constants, closure.arity, closure.source = code, constants, arity, source
    return closure


def new_cell(value: Value) -> Array[Value]:
    """The home of a local that is both set and used by a closure."""
    cell = at(Array[Value], allocate(WORD))
    cell[0] = value
    return cell


@inline
def call_closure(
    closure: Closure, me: Agent | None, caller: Agent | None, inputs: Array[Value], count: int
) -> Value:
    if count < closure.arity:
        raise missing_inputs(closure.arity, count)
    result = cast(Value, call_code(closure.code, closure, cast(int, me), cast(int, caller), inputs))
    # Its code would be freed if nothing pointed to it while it ran.
    keep_until_here(closure, scratch(int, 1))
    return result


def missing_inputs(wanted: int, given: int) -> Exception:
    if wanted == 1:
        raise error("anonymous procedure expected 1 input, but only got 0")
    raise error(f"anonymous procedure expected {wanted} inputs, but only got {given}")


@inline
def rule(index: int) -> Closure:
    return cast(Reporter, world.rules[index])


def compiled(code: str, context: str, me: Agent | None) -> Closure:
    """`context` is "run" or "runresult", then the names of the locals that the code may read."""
    kind = float(tag_of(me))
    entry = recent.entries + 4 * (
        (hash_text(code) + (address(context) >> 4) + tag_of(me)) & (RECENT_STRINGS - 1)
    )
    known = entry[0]
    if not (isinstance(known, str) and same_text(known, code) and entry[1] is context and entry[2] is kind):
        closure = compile_string(code, context, tag_of(me))
        entry[0], entry[1], entry[2], entry[3] = code, context, kind, cast(Value, closure)
    return cast(Reporter, entry[3])


@export
def forget_strings() -> None:
    zero_bytes(recent.entries, 4 * RECENT_STRINGS * WORD)


def after_string(outcome: Value) -> None:
    """There NetLogo ends the agent's whole turn, through every procedure that it is in."""
    if cast(int, outcome) == STOPPED:
        raise unsupported("The native engine does not support stop in a string given to run.")


def inputs_after_string() -> Exception:
    raise error(f"{NAME:lower} doesn't accept further inputs if the first is a string")


def fails(block: Closure, me: Agent | None, caller: Agent | None) -> bool:
    if attempt(block.code, block, me, caller, null(Array[Value])):
        return False
    if control.failure != NETLOGO_ERROR:
        raise pass_on()
    return True


@primitive("error-message")
def error_message() -> str:
    """`rewrites` has it read as the handler starts, before another error can replace it."""
    return control.message


@primitive("error")
def raise_error(message: Value) -> Exception:
    raise error(f"{message}")


@primitive("without-interruption")
@inline
def without_interruption(me: Agent | None, block: AnonymousCommand) -> None:
    block(me)


@primitive("with-local-randomness")
@inline
def with_local_randomness(me: Agent | None, block: AnonymousCommand) -> None:
    with_generator(copy_of_main(new_generator()), lambda: block(me))


@inline
def has_died(me: Agent | None) -> bool:
    return me is not None and is_nobody(me)


@inline
def note_stopping(stopped: bool) -> None:
    control.stopping = stopped
