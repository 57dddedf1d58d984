"""Primitives of the view, the mouse and dialogs, which act as they do in NetLogo without its window."""

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.primitives import primitive, refused_when_reached
from pybridge.engines.native.records import Agent, Turtle, Value
from pybridge.engines.native.runtime.complaints import NAME
from pybridge.engines.native.runtime.control import unsupported
from pybridge.engines.native.runtime.world import world


@primitive("display", "no-display", "beep", "clear-drawing", "clear-output", "stop-inspecting-dead-agents")
@primitive("stamp", "stamp-erase")
@inline
def do_nothing() -> None:
    pass


@primitive("inspect", "stop-inspecting")
@inline
def ignore_agent(agent: Agent) -> None:
    pass


@primitive("__set-line-thickness")
@inline
def ignore_thickness(thickness: float) -> None:
    pass


@primitive("user-message")
@inline
def ignore_message(message: Value) -> None:
    pass


@primitive("user-input", "user-one-of", "user-yes-or-no?", "user-directory", "user-file", "user-new-file")
@refused_when_reached
@inline
def ask_the_user(*inputs: Value) -> Value:
    return refuse_dialog()


def refuse_dialog() -> Value:
    raise unsupported(f"The native engine does not support {NAME:lower}, which needs NetLogo's window.")


@primitive("mouse-down?", "mouse-inside?", "netlogo-web?")
@inline
def never() -> bool:
    return False


@primitive("mouse-xcor", "mouse-ycor", "behaviorspace-run-number")
@inline
def zero() -> float:
    return 0.0


@primitive("behaviorspace-experiment-name")
def no_experiment() -> str:
    return ""


@primitive("watch")
def watch(agent: Agent) -> None:
    world.subject = agent


@primitive("follow", "ride")
def follow(turtle: Turtle) -> None:
    world.subject = turtle


@primitive("watch-me", "follow-me", "ride-me")
def watch_me(me: Agent) -> None:
    world.subject = me


@primitive("reset-perspective")
def reset_perspective() -> None:
    world.subject = 0.0


@primitive("subject")
def subject() -> Agent | None:
    watched = world.subject
    return watched if isinstance(watched, Agent) and watched.id >= 0 else None
