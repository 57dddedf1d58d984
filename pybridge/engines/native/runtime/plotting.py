"""The primitives that draw in the current plot. They keep only what moves its axes."""

from pybridge.engines.native.kernel.api import inline
from pybridge.engines.native.kernel.intrinsics import floor
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import List
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.numbers import java_int
from pybridge.engines.native.runtime.plot_ranges import Axis, check_range, grow, readable
from pybridge.engines.native.runtime.plots import (
    BAR_MODE,
    Pen,
    Plot,
    current_pen,
    current_plot,
    empty_pen,
    reset_pen,
)
from pybridge.engines.native.runtime.vectors import new_list, numbers_in

ROOM_ACROSS = 1.25
ROOM_UP = 1.1
# NetLogo's nudge, so that 5.99999999999997 falls in the seventh bar.
NUDGE = 1 + 3.2e-15


def add_point(plot: Plot, pen: Pen, x: float, y: float) -> None:
    pen.x, pen.has_points = x, True
    if pen.is_down:
        if pen.mode == BAR_MODE:
            grow(plot.across, x + pen.interval, ROOM_ACROSS)
            grow(plot.up, y, ROOM_UP)
        grow(plot.across, x, ROOM_ACROSS)
        grow(plot.up, y, ROOM_UP)


@primitive("plotxy")
def plot_xy(x: float, y: float) -> None:
    plot = current_plot()
    if plot.pen:
        # Twice, as in NetLogo: rounding can leave the first new range short of the point.
        add_point(plot, plot.pen, x, y)
        add_point(plot, plot.pen, x, y)


@primitive("plot")
def plot_next(y: float) -> None:
    pen = current_plot().pen
    if pen:
        plot_xy(pen.x + pen.interval if pen.has_points else pen.x, y)


@primitive("histogram")
def histogram(values: List) -> None:
    plot, pen = current_plot(), current_pen()
    if pen.interval <= 0:
        raise error(f"You cannot histogram with a plot-pen-interval of {pen.interval}.")
    empty_pen(pen)
    if not plot.across.known:
        plot.up.known = False
        return
    count = max(java_int(floor((plot.across.high - plot.across.low) / pen.interval)), 0)
    bars, tallest = numbers_in(new_list(count)), 0.0
    for value in values:
        if isinstance(value, float):
            bar = java_int(floor((value - plot.across.low) / pen.interval * NUDGE))
            if 0 <= bar < count:
                bars[bar] += 1.0
                tallest = max(tallest, bars[bar])
    grow(plot.up, tallest, 1.0)
    for bar in range(count):
        if bars[bar] > 0:
            add_point(plot, pen, plot.across.low + bar * pen.interval, bars[bar])


@primitive("set-histogram-num-bars")
def set_bar_count(count: int) -> None:
    if count < 1:
        raise error(f"You cannot make a histogram with {count} bars.")
    current_pen().interval = (current_plot().across.high - current_plot().across.low) / count


def axis_of(upright: bool) -> Axis:
    return current_plot().up if upright else current_plot().across


@primitive("set-plot-x-range", upright=False)
@primitive("set-plot-y-range", upright=True)
def set_range(upright: bool, low: float, high: float) -> None:
    check_range(low, high)
    axis = axis_of(upright)
    axis.low, axis.high = low, high


@primitive("set-plot-pen-interval")
def set_interval(interval: float) -> None:
    current_pen().interval = interval


@primitive("set-plot-pen-mode")
def set_mode(mode: int) -> None:
    if not 0 <= mode <= 2:
        raise error(f"{mode} is not a valid plot pen mode (valid modes are 0, 1, and 2)")
    current_pen().mode = mode


@primitive("set-plot-pen-color")
@inline
def set_pen_color(color: float | List) -> None:
    current_pen()


@primitive("set-plot-background-color")
@inline
def set_background(color: float | List) -> None:
    current_plot()


@primitive("__plot-pen-hide", "__plot-pen-show")
def hide_or_show_pen() -> None:
    current_pen()


@primitive("plot-pen-down", is_down=True)
@primitive("plot-pen-up", is_down=False)
def set_pen_down(is_down: bool) -> None:
    current_pen().is_down = is_down


@primitive("plot-pen-reset")
def reset_current_pen() -> None:
    reset_pen(current_pen())


@primitive("plot-x-min", upright=False)
@primitive("plot-y-min", upright=True)
def low_end(upright: bool) -> float:
    return readable(axis_of(upright)).low


@primitive("plot-x-max", upright=False)
@primitive("plot-y-max", upright=True)
def high_end(upright: bool) -> float:
    return readable(axis_of(upright)).high


@primitive("auto-plot-x-on", upright=False, grows=True)
@primitive("auto-plot-y-on", upright=True, grows=True)
@primitive("auto-plot-x-off", upright=False, grows=False)
@primitive("auto-plot-y-off", upright=True, grows=False)
def set_growing(upright: bool, grows: bool) -> None:
    axis_of(upright).grows = grows


@primitive("autoplotx?", upright=False)
@primitive("autoploty?", upright=True)
def is_growing(upright: bool) -> bool:
    return readable(axis_of(upright)).grows


@primitive("auto-plot-on", grows=True)
@primitive("auto-plot-off", grows=False)
def set_both_growing(grows: bool) -> None:
    set_growing(False, grows)
    set_growing(True, grows)


@primitive("autoplot?")
def are_both_growing() -> bool:
    return is_growing(False) and is_growing(True)
