from collections import Counter

import pytest

import pybridge
from pybridge.engines.native.kernel.functions import describe
from pybridge.engines.native.primitives import PRIMITIVES
from scripts import list_primitives

EXPORTS = 'to save\nexport-world "world.csv" end to setup clear-all end to go if false [ {} ] end'


def test_the_manual_lists_what_the_code_supports():
    assert list_primitives.PAGE.read_text(encoding="utf-8") == list_primitives.page()


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("to go\nask-concurrent turtles [ ] end", "ask-concurrent"),
        ("to go\nhubnet-reset end", "hubnet-reset"),
        ("\nextensions [ matrix ]", "matrix"),
    ],
)
def test_a_refusal_at_load_has_the_name_file_and_line(load_code, code, name):
    with pytest.raises(pybridge.UnsupportedError, match=rf"(?i){name}.*model.nlogo, line 2"):
        load_code(code, "native")


def test_carefully_cannot_hide_a_refusal(load_code):
    world = load_code(EXPORTS.format(""), "auto")
    assert world.engine.name == "native"
    with pytest.raises(pybridge.UnsupportedError, match=r"export-world.*model.nlogo, line 2"):
        world.command("carefully [ save ] [ ]")


def test_auto_takes_netlogo_if_a_run_may_reach_a_refusal(load_code, netlogo):
    world = load_code(EXPORTS.format("save"), "auto")
    assert world.engine.name == "netlogo"
    assert "export-world" in world.engine_reason


def test_without_netlogo_auto_still_runs_what_it_can(load_code, monkeypatch, tmp_path):
    def missing(*_, **__):
        raise pybridge.InstallationError("There is no NetLogo.")

    monkeypatch.setattr("pybridge.engines.netlogo.engine.NetLogoEngine", missing)
    world = load_code(EXPORTS.format("save"), "auto")
    assert (world.engine.name, world.command("go")) == ("native", False)
    assert "export-world" in world.engine_reason


def test_a_tie_that_netlogo_breaks_by_accident_is_refused(load_code):
    world = load_code("", "native")
    assert world.report("count max-n-of 3 patches [ pxcor * 0 + pycor ]") == 3
    with pytest.raises(pybridge.UnsupportedError, match="max-n-of"):
        world.report("max-n-of 3 patches [ pxcor * 0 ]")


def test_no_primitive_is_written_twice():
    shapes = Counter(
        (name, len(describe(function).inputs))
        for name, functions in PRIMITIVES.items()
        for function in functions
    )
    assert [shape for shape, count in shapes.items() if count > 1] == [("range", 1)]  # One is variadic.


@pytest.mark.parametrize("act", ["fd 1", "die", "hatch 1", "create-link-to turtle 1", "show my-links"])
def test_a_turtle_that_resize_world_left_behind_is_not_taken_for_dead(load_code, act):
    world = load_code("globals [ old ]", "native")
    world.command("crt 1 [ set old self ] resize-world -2 2 -2 2 crt 1")
    assert world.report("[who] of old") == 0
    with pytest.raises(pybridge.UnsupportedError, match="resize-world"):
        world.command(f"ask old [ {act} ]")
