"""Plots, which the files of cases cannot declare."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pybridge
from pybridge.language.literals import to_netlogo
from pybridge.language.model import Pen, Plot, model_from_code

RANGES = "(list plot-x-min plot-x-max plot-y-min plot-y-max)"


def test_plot_code_that_sets_a_variable_runs_on_its_own_generator(load_code, engine):
    widgets = [
        Plot("first", (Pen("a", update="plot random 10"), Pen("b", update="plot 1 / g"))),
        Plot("second", (Pen("c", 'note "setup"', "note random 1000"),), update="if ticks = 1 [ stop ]"),
    ]
    world = load_code("globals [g seen] to note [x] set seen lput x seen end", engine, widgets=widgets)
    assert not world.command("random-seed 1 set seen [] reset-ticks tick")
    world.command("tick")
    seen = world.report("seen")
    world.command("random-seed 1 set seen []")
    drawn = world.report("n-values 5 [ i -> random item i [10 1000 10 10 1000] ]")
    assert seen == ["setup", drawn[1], drawn[4]]


def test_pens_are_chosen_made_and_dropped(load_code, engine):
    widgets = [Plot("Wealth", (Pen("Rich"),), setup='create-temporary-plot-pen "poor"'), Plot("Bare")]
    world = load_code("to choose [pen] set-current-plot-pen pen end", engine, widgets=widgets)
    assert world.report("plot-name") == "Bare"
    with pytest.raises(pybridge.RunError, match="Plot 'Bare' has no pens!"):
        world.command("plot 1 plot-pen-up")
    world.command('reset-ticks set-current-plot "wealth" choose "POOR" choose "rich" clear-all')
    assert world.report('(list plot-name plot-pen-exists? "RICH")') == ["Wealth", True]
    with pytest.raises(pybridge.RunError, match='There is no pen named "poor" in the current plot'):
        world.command('choose "poor"')


def test_a_range_that_the_model_reads_follows_the_plots_own_code(load_code, engine):
    widgets = [Plot("p", (Pen("a", update="plot 100"),))]
    world = load_code("to-report top report plot-y-max end", engine, widgets=widgets)
    world.command("reset-ticks")
    assert world.report("top") == {"6": 110, "7": 100}[world.engine.version[0]]


def test_a_range_that_only_a_command_reads_is_refused_and_not_guessed(load_code):
    world = load_code("", "native", widgets=[Plot("p", (Pen("a", update="plot 100"),))])
    world.command("reset-ticks")
    with pytest.raises(pybridge.UnsupportedError, match="range"):
        world.report("plot-y-max")


@pytest.fixture(scope="module")
def both(netlogo):
    model = model_from_code("", widgets=[Plot("p", (Pen("a"),))])
    with (
        pybridge.load(model, "netlogo") as real,
        pybridge.load(model, "native", dialect=int(real.engine.version[0])) as native,
    ):
        yield real, native


_number = st.integers(-3000, 3000).map(lambda n: n / 7) | st.integers(-20, 120).map(float)
_step = st.one_of(
    st.tuples(st.just("plot a"), _number, _number),
    st.tuples(st.just("plotxy a b"), _number, _number),
    st.tuples(st.just("histogram a"), st.lists(st.integers(-2, 12), max_size=40), _number),
    st.tuples(st.just("set-plot-x-range a (a + 1 + abs b) set-plot-y-range 0 0.01"), _number, _number),
    st.tuples(st.just("set-plot-pen-mode a set-histogram-num-bars b"), st.integers(0, 2), st.integers(1, 9)),
    st.tuples(st.sampled_from(["plot-pen-up", "plot-pen-reset", "auto-plot-off"]), _number, _number),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(_step, min_size=3, max_size=12))
def test_axes_grow_as_netlogos_do(both, steps):
    for world in both:
        world.command("clear-plot")
    for code, a, b in steps:
        for world in both:
            world.command(code, a=a, b=b)
        assert both[1].report(RANGES) == both[0].report(RANGES), (code, to_netlogo([a, b]))
