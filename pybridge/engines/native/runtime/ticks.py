"""The tick counter."""

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.plots import setup_plots, update_plots
from pybridge.engines.native.runtime.world import world

NOT_STARTED = "The tick counter has not been started yet. Use RESET-TICKS."


@primitive("ticks")
@inline
def ticks() -> float:
    if world.ticks == -1:
        raise error(NOT_STARTED)
    return world.ticks


@primitive("tick")
def tick() -> None:
    world.ticks = ticks() + 1
    update_plots(None)


@primitive("tick-advance")
def tick_advance(amount: float) -> None:
    if amount < 0:
        raise error("Cannot advance the tick counter by a negative amount.")
    world.ticks = ticks() + amount


@primitive("reset-ticks")
def reset_ticks() -> None:
    world.ticks = 0.0
    setup_plots(None)
    update_plots(None)


@primitive("clear-ticks")
def clear_ticks() -> None:
    world.ticks = -1.0
