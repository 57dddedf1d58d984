"""What a model prints."""

import io

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.host.text import agent_name, dump
from pybridge.engines.native.memory import View
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.records import Agent

KEPT_CHARACTERS = 1_000_000


class Output:
    def __init__(self, engine: Host) -> None:
        self._text = io.StringIO()

    def write(self, text: str) -> None:
        self._text.write(text)
        if self._text.tell() > 2 * KEPT_CHARACTERS:
            kept = self.take()
            self._text.write(kept)

    def take(self) -> str:
        text, self._text = self._text.getvalue(), io.StringIO()
        return text[-KEPT_CHARACTERS:]


def shown(engine: Host, agent: object, value: object) -> str:
    speaker = f"({agent_name(agent)})" if isinstance(agent, View) else "observer"
    return f"{speaker}: {dump(engine, value, True)}\n"


@primitive("print", "output-print")
@host
def print_line(engine: Host, value: object) -> None:
    engine.state(Output).write(dump(engine, value) + "\n")


@primitive("type", "output-type")
@host
def type_text(engine: Host, value: object) -> None:
    engine.state(Output).write(dump(engine, value))


@primitive("write", "output-write")
@host
def write(engine: Host, value: object) -> None:
    engine.state(Output).write(" " + dump(engine, value, True))


@primitive("show", "output-show")
@host
def show(engine: Host, me: Agent | None, value: object) -> None:
    engine.state(Output).write(shown(engine, me, value))
