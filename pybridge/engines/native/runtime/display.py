"""Primitives that only change what is shown, and so do nothing here but check their inputs."""

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.records import Agent, List


@primitive("display", "no-display", "beep", "clear-drawing", "clear-output", "stop-inspecting-dead-agents")
@primitive("plot-pen-reset", "plot-pen-up", "plot-pen-down", "clear-plot", "clear-all-plots")
@primitive("update-plots", "setup-plots", "auto-plot-on", "auto-plot-off")
@inline
def do_nothing() -> None:
    pass


@primitive("stop-inspecting")
@inline
def ignore_agent(agent: Agent) -> None:
    pass


@primitive("plot", "set-histogram-num-bars", "set-plot-pen-interval", "set-plot-pen-mode")
@inline
def ignore_number(number: float) -> None:
    pass


@primitive("plotxy", "set-plot-x-range", "set-plot-y-range")
@inline
def ignore_numbers(x: float, y: float) -> None:
    pass


@primitive("set-plot-pen-color", "set-plot-background-color")
@inline
def ignore_color(color: float | List) -> None:
    pass


@primitive("set-current-plot", "set-current-plot-pen", "create-temporary-plot-pen")
@inline
def ignore_name(name: str) -> None:
    pass
