"""Entering and leaving machine code: errors, interruption, and calls back to Python.

An error jumps straight to the nearest `attempt`, so code that does not fail pays nothing for it.
"""

from typing import cast

from pybridge.engines.native.kernel.api import Array, Record, address, cold, hook, inline, scratch, static
from pybridge.engines.native.kernel.intrinsics import (
    acquire_python,
    call_code,
    call_python,
    drop_reference,
    long_jump,
    read_shared,
    release_python,
    set_jump,
)
from pybridge.engines.native.records import Closure, Code, Generator, Value

# Why the code stopped. `carefully` catches only the first.
NETLOGO_ERROR, FATAL_ERROR, UNSUPPORTED, PYTHON_EXCEPTION = range(1, 5)

JUMP_BUFFER_WORDS = 64


class Control(Record):
    alarm: int
    """`stack_limit`, until another thread raises it so that the next `poll` goes to Python."""
    stack_limit: int
    stack_base: int
    handler: Array[int]
    generator: Generator
    python_thread: int
    python_host: int
    failure: int
    message: str
    site: int
    request: str
    input_count: int
    inputs: Array[Value]
    result: Value
    stopping: bool


control = static(Control)


@hook
def current_site() -> int:
    """The place in the NetLogo code. The translator supplies it."""
    return 0


def fail(failure: int, message: str) -> Exception:
    control.failure = failure
    control.message = message
    control.site = current_site()
    raise long_jump(control.handler)


def error(message: str) -> Exception:
    """An ordinary NetLogo error."""
    raise fail(NETLOGO_ERROR, message)


def unsupported(message: str) -> Exception:
    """Refuse to go on where the result might differ from NetLogo's."""
    raise fail(UNSUPPORTED, message)


@inline
def pass_on() -> Exception:
    """Carry on with the failure that `attempt` caught."""
    raise long_jump(control.handler)


def attempt(code: Code, closure: Closure, me: Value, caller: Value, inputs: Array[Value]) -> bool:
    """Whether the code ran to its end. If so its result is in `control.result`."""
    buffer = scratch(int, JUMP_BUFFER_WORDS)
    handler, generator = control.handler, control.generator
    if set_jump(buffer):
        control.handler, control.generator = handler, generator
        return False
    control.handler = buffer
    control.result = cast(Value, call_code(code, closure, me, caller, inputs))
    control.handler = handler
    return True


def ask_python(request: str, count: int, inputs: Array[Value]) -> Value:
    control.request, control.input_count, control.inputs = request, count, inputs
    control.site = current_site()
    control.failure = 0
    acquire_python(control.python_thread)
    returned = call_python(control.python_host)
    if returned:
        drop_reference(returned)
    else:
        control.failure = PYTHON_EXCEPTION
    control.python_thread = release_python()
    if control.failure:
        raise pass_on()
    return control.result


@inline
def stack_position() -> int:
    return address(scratch(int, 1))


@inline
def poll() -> None:
    """One comparison that notices both a full stack and the alarm. Every loop and recursion makes it."""
    if stack_position() < read_shared(control):
        answer_alarm()


@cold
def answer_alarm() -> None:
    if stack_position() < control.stack_limit:
        raise error("stack overflow (recursion too deep)")
    control.alarm = control.stack_limit
    # Python sees Ctrl-C as soon as it runs, and checks the time limit.
    ask_python("", 0, control.inputs)
