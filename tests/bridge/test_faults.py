"""What goes wrong for users of other NetLogo bridges, and must not here.

Those faults that concern finding and starting Java are in test_installation.py and test_netlogo_process.py.
"""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import pybridge
from pybridge import AgentSet, Link, ParameterError, Patch, Turtle
from pybridge.errors import Place
from pybridge.language.model import Chooser, InputBox, Slider, Switch

WALK = """
globals [ total ]
to setup clear-all create-turtles 5 reset-ticks end
to go ask turtles [ set total total + who * random-float 1 ] tick end
"""


def test_extensions_load(load_code, engine):
    assert load_code("extensions [csv]", engine).report('csv:from-row "1,a"') == [1, "a"]


def test_paths_with_spaces_accents_and_a_tilde(save_model, engine, tmp_path, monkeypatch):
    folder = save_model('__includes ["more é.nls"]', "mes modèles/étude 1.nlogo").parent
    reader = 'to-report read file-open "données.txt" report file-read-line end'
    (folder / "more é.nls").write_text(reader, encoding="utf-8")
    (folder / "données.txt").write_text("çà", encoding="utf-8")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    with pybridge.load("~/mes modèles/étude 1.nlogo", engine) as world:
        assert world.report("read") == "çà"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_an_error_in_an_include_has_its_file_and_line(save_model, engine, encoding):
    path = save_model('__includes ["part.nls"]\nto go fail end')
    text = 'globals [g]\r\n; 🐜🐜🐜🐜🐜🐜🐜🐜\r\nto fail\r\n  error "no"\r\n\r\n\r\nend'
    path.with_name("part.nls").write_bytes(text.encode(encoding))
    with pybridge.load(path, engine) as world, pytest.raises(pybridge.RunError) as failure:
        world.command("go")
    assert (failure.value.message, failure.value.place) == ("no", Place("part.nls", 4))


def test_a_mistake_in_the_model_has_its_line(load_code, engine):
    with pytest.raises(pybridge.CompileError, match="Nothing named NOPE") as mistake:
        load_code("\n\nto go          \n  nope\nend", engine)
    assert mistake.value.place == Place("model.nlogo", 4)


def test_parameters_arrive_unchanged(load_code, engine):
    choices = ('say "hi"', 2.0, "C:\\new")
    widgets = [InputBox("path", ""), Chooser("mode", 2.0, choices), Switch("on?", False), Slider("x", 1.0)]
    world = load_code("", engine, widgets=widgets)
    values = {"path": 'C:\\new\\"t" ] ; é\n', "mode": 'say "hi"', "on?": True, "x": 0.1 + 0.2}
    world.set_parameters(values)
    assert world.parameters == values
    for wrong in ({"mode": "other"}, {"on?": 1}, {"x": "text"}):
        with pytest.raises(ParameterError, match=f"Cannot set {next(iter(wrong))[:2]}"):
            world.set_parameters(wrong)
    assert world.parameters == values


def test_every_kind_of_value_is_plain_python(load_code, engine):
    world = load_code("", engine)
    world.command("create-turtles 2 ask turtle 0 [ create-link-with turtle 1 ]")
    expected = {
        "[]": [],
        '[1 "a"]': [1.0, "a"],
        "[[1 2] [3]]": [[1.0, 2.0], [3.0]],
        "[1 2 3 4 5 true]": [1.0, 2.0, 3.0, 4.0, 5.0, True],
        "nobody": None,
        "turtle 1": Turtle(1),
        "patch -1 2": Patch(-1, 2),
        "link 1 0": Link(0, 1),
        "turtles": AgentSet((Turtle(0), Turtle(1))),
        "[x -> x]": pybridge.Opaque("(anonymous reporter: [ x -> x ])"),
    }
    assert repr({code: world.report(code) for code in expected}) == repr(expected)


@pytest.mark.parametrize(
    ("setup", "go", "ticks"),
    [
        ("reset-ticks", "if ticks = 2 [ stop ] tick", [0, 1, 2]),
        ("reset-ticks", "tick if ticks = 2 [ stop ]", [0, 1, 2]),
        ("reset-ticks", "tick-advance 0.5", [0, 0.5, 1, 1.5, 2]),
        ("reset-ticks", "tick tick", [0, 2, 4, 6, 8]),
        ("", "", [0, 1, 2, 3, 4]),
    ],
)
def test_rows_carry_the_real_tick_and_end_with_the_model(load_code, engine, setup, go, ticks):
    world = load_code(f"to setup {setup} end to go {go} end", engine)
    assert world.run(ticks=4)["tick"].tolist() == ticks


def test_adding_a_measurement_changes_nothing(load_code, engine):
    world = load_code(WALK, engine)
    few, more = ["total", "[who] of turtles"], ["[xcor] of one-of turtles", "random 100"]
    alone = world.run(ticks=10, reporters=few, seed=5)
    assert world.run(ticks=10, reporters=more + few, seed=5)[["tick", *few]].equals(alone)
    world.command("random-seed 5 setup repeat 10 [ go ]")
    assert world.report("total") == alone["total"].iloc[-1]


def test_each_run_starts_alike(load_code, engine):
    code = "globals [g] to setup reset-ticks end to go set rate rate + 1 set g g + 1 tick end"
    world = load_code(code, engine, widgets=[Slider("rate", 1.0)])

    def run():
        return world.run(ticks=2, reporters=["rate", "g"]).drop(columns="tick").to_numpy().tolist()

    assert run() == run() == [[1, 0], [2, 1], [3, 2]]
    world.set_parameters({"rate": 3, "g": 10})
    assert run() == run() == [[3, 10], [4, 11], [5, 12]]
    world.command("set rate 20")
    assert run()[0] == [20, 10]


def test_each_run_starts_in_the_models_folder(save_model, engine, tmp_path):
    path = save_model('to setup end to go set-current-directory "elsewhere" end')
    (tmp_path / "elsewhere").mkdir()
    with pybridge.load(path, engine) as world:
        for _ in range(2):
            found = world.run(ticks=1, reporters='file-exists? "model.nlogo"').iloc[:, 1]
            assert found.tolist() == [True, False]


def test_setting_a_global_that_setup_clears_is_an_error(load_code, engine):
    world = load_code(WALK, engine)
    for start in (world.run, world.setup, lambda: world.command("random-seed 1 setup")):
        world.set_parameters({"total": 5})
        with pytest.raises(ParameterError, match=r"reset total.*clear-all"):
            start()
    world.set_parameters({"total": 5})
    world.command("go")
    assert world.report("total") > 5


def test_runs_in_one_folder_write_nothing_and_do_not_meet(save_model, engine, tmp_path, monkeypatch):
    path = save_model(WALK)
    monkeypatch.chdir(tmp_path)

    def run(seed):
        with pybridge.load(path, engine) as world:
            world.setup(f"setup print {seed}", seed)
            return world.repeat_report("total", 50)["total"].tolist(), world.take_output()

    in_turn = [run(1), run(2)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, [1, 2])) == in_turn
    assert list(tmp_path.iterdir()) == [path]


def test_a_run_that_was_left_half_read_does_not_change_the_next(load_code, engine):
    code = "to setup clear-all reset-ticks end to go set a a + 1 tick end"
    world = load_code(code, engine, widgets=[Slider("a", 1.0), Slider("b", 1.0)])
    left = world.rows(ticks=9)
    assert [next(left), next(left)] == [[0], [1]]
    world.set_parameters({"b": 5})
    for _ in range(2):
        assert list(world.rows(ticks=1, reporters=["a", "b"])) == [[0, 1, 5], [1, 2, 5]]
        left.close()


def test_a_table_is_refused_and_not_taken_for_its_column_names(load_code, engine):
    with pytest.raises(pybridge.PybridgeError, match="no value like"):
        load_code("", engine).report("x", x=pd.DataFrame({"a": [1, 2]}))
