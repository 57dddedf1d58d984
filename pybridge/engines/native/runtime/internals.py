"""Primitives whose names start with two underscores. NetLogo does not document them, but models use some."""

from typing import cast

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import FINISHED, Agent, Command, List, Reporter, Value
from pybridge.engines.native.runtime.chance import WORDS, generators
from pybridge.engines.native.runtime.closures import call_closure
from pybridge.engines.native.runtime.control import error, unsupported
from pybridge.engines.native.runtime.printing import word


@primitive("__ignore")
@inline
def ignore(value: Value) -> None:
    return


@primitive("__boom")
def boom() -> Value:
    raise error("boom!")


@primitive("__apply-result")
def apply_reporter(me: Agent | None, caller: Agent | None, reporter: Reporter, inputs: List) -> Value:
    return call_closure(reporter, me, caller, inputs.items, len(inputs))


@primitive("__apply")
def apply_command(me: Agent | None, caller: Agent | None, command: Command, inputs: List) -> None:
    if cast(int, call_closure(command, me, caller, inputs.items, len(inputs))) != FINISHED:
        raise unsupported("The native engine does not support stop or report inside __apply.")


@primitive("__random-state")
def random_state() -> str:
    main = generators.main
    text = f"0 0 -1727483681 {main.position} {main.gaussian:java} {main.has_gaussian}"
    for index in range(WORDS):
        text = word(text, " ", main.words[index] << 32 >> 32)
    return text
