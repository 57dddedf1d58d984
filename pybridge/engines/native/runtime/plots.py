"""Plots and their pens: which is current, and their own code. No point is kept: nothing can read one."""

from typing import cast

from pybridge.engines.native.host.text import lower_case
from pybridge.engines.native.kernel.api import Array, Record, at, export, inline, null, size_of, static
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import STOPPED, Agent, List, Reporter, Value
from pybridge.engines.native.runtime.chance import generators
from pybridge.engines.native.runtime.control import NETLOGO_ERROR, attempt, control, error, pass_on, poll
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.plot_ranges import Axis, new_axis, restore_axis
from pybridge.engines.native.runtime.strings import same_text

BAR_MODE = 1


class Named(Record):
    """A plot or a pen."""

    name: str
    key: str
    """The name in lower case."""
    following: "Named"
    setup: Value
    """A closure, or nobody if there is no code to run. So is the next."""
    update: Value


class Pen(Named):
    temporary: bool
    first_interval: float
    first_mode: int
    interval: float
    mode: int
    x: float
    has_points: bool
    is_down: bool


class Plot(Named):
    across: Axis
    up: Axis
    pens: Named
    pen: Pen


class Plots(Record):
    first: Named
    current: Plot
    have_code: bool


plots = static(Plots)


def named(size: int, name: str, setup: Value, update: Value) -> Named:
    made = at(Named, allocate(size))
    made.name, made.key, made.setup, made.update = name, lower_case(name), setup, update
    plots.have_code = plots.have_code or setup is not None or update is not None
    return made


def appended(first: Named, last: Named) -> Named:
    if not first:
        return last
    end = first
    while end.following:
        end = end.following
    end.following = last
    return first


def find(first: Named, name: str) -> Named:
    """In any letter case, or null. Lowering a name is slow, and seldom needed."""
    found = first
    while found and not same_text(found.name, name):
        found = found.following
    key = found.key if found else lower_case(name)
    found = first
    while found and not same_text(found.key, key):
        found = found.following
    return found


@export
def add_plot(name: str, setup: Value, update: Value, across: List, up: List) -> None:
    """Each axis is given as the inputs of `new_axis`."""
    plot = cast(Plot, named(size_of(Plot), name, setup, update))
    plot.across, plot.up = axis_from(across), axis_from(up)
    plots.first, plots.current = appended(plots.first, plot), plot


def axis_from(inputs: List) -> Axis:
    return new_axis(cast(float, inputs[0]), cast(float, inputs[1]), inputs[2] is True, inputs[3] is True)


@export
def add_pen(name: str, setup: Value, update: Value, interval: float, mode: int) -> None:
    """To the current plot."""
    pen = new_pen(name, setup, update, interval, mode)
    if not plots.current.pen:
        plots.current.pen = pen


def new_pen(name: str, setup: Value, update: Value, interval: float, mode: int) -> Pen:
    pen = cast(Pen, named(size_of(Pen), name, setup, update))
    pen.first_interval, pen.first_mode = interval, mode
    reset_pen(pen)
    plots.current.pens = appended(plots.current.pens, pen)
    return pen


def empty_pen(pen: Pen) -> None:
    pen.x, pen.has_points, pen.is_down = 0.0, False, True


def reset_pen(pen: Pen) -> None:
    empty_pen(pen)
    if not pen.temporary:
        pen.interval, pen.mode = pen.first_interval, pen.first_mode


def current_plot() -> Plot:
    if not plots.current:
        raise error(
            "There is no current plot. Please select a current plot using the set-current-plot command."
        )
    return plots.current


def current_pen() -> Pen:
    plot = current_plot()
    if not plot.pen:
        raise error(f"Plot '{plot.name}' has no pens!")
    return plot.pen


@primitive("set-current-plot")
def set_current_plot(name: str) -> None:
    plot = find(plots.first, name)
    if not plot:
        raise error(f'no such plot: "{name}"')
    plots.current = cast(Plot, plot)


@primitive("set-current-plot-pen")
def set_current_pen(name: str) -> None:
    pen = find(current_plot().pens, name)
    if not pen:
        raise error(f'There is no pen named "{name}" in the current plot')
    plots.current.pen = cast(Pen, pen)


@primitive("create-temporary-plot-pen")
def create_temporary_pen(name: str) -> None:
    pen = cast(Pen, find(current_plot().pens, name))
    if not pen:
        pen = new_pen(name, None, None, 1.0, 0)
        pen.temporary = True
    plots.current.pen = pen


@primitive("plot-pen-exists?")
def pen_exists(name: str) -> bool:
    return find(current_plot().pens, name) is not null(Named)


@primitive("plot-name")
def plot_name() -> str:
    return current_plot().name


def clear(plot: Plot) -> None:
    """The temporary pens come last, and are dropped."""
    if plot.pens and cast(Pen, plot.pens).temporary:
        plot.pens = null(Named)
    pen = plot.pen = cast(Pen, plot.pens)
    while pen:
        reset_pen(pen)
        if pen.following and cast(Pen, pen.following).temporary:
            pen.following = null(Named)
        pen = cast(Pen, pen.following)
    restore_axis(plot.across)
    restore_axis(plot.up)


@primitive("clear-plot")
def clear_plot() -> None:
    clear(current_plot())


@primitive("clear-all-plots")
def clear_all_plots() -> None:
    plot = plots.first
    while plot:
        clear(cast(Plot, plot))
        plot = plot.following


def stops(part: Named, updating: bool, me: Agent | None) -> bool:
    """Run a plot's or a pen's code. NetLogo drops its errors."""
    code = part.update if updating else part.setup
    if code is None:
        return False
    closure, generator, stopping = cast(Reporter, code), control.generator, control.stopping
    control.generator = generators.plots
    finished = attempt(closure.code, closure, None, me, null(Array[Value]))
    control.generator, control.stopping = generator, stopping
    if not finished and control.failure != NETLOGO_ERROR:
        raise pass_on()
    return finished and cast(int, control.result) == STOPPED


def run_code(updating: bool, me: Agent | None) -> None:
    poll()
    current, plot = plots.current, cast(Plot, plots.first)
    while plot:
        plots.current = plot
        if not stops(plot, updating, me):
            chosen, pen = plot.pen, cast(Pen, plot.pens)
            while pen and not pen.temporary:
                plot.pen = pen
                stops(pen, updating, me)
                pen = cast(Pen, pen.following)
            plot.pen = chosen if chosen else cast(Pen, plot.pens)
        plot = cast(Plot, plot.following)
    plots.current = current


@primitive("setup-plots")
def setup_plots(me: Agent | None) -> None:
    if plots.have_code:
        run_code(False, me)


@primitive("update-plots")
@inline
def update_plots(me: Agent | None) -> None:
    if plots.have_code:
        run_code(True, me)
