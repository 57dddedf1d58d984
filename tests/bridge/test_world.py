"""World's methods, on both engines."""

import signal
import threading
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pybridge
from pybridge import AgentSet, CompileError, Link, ParameterError, Patch, RunError, TimeLimitError, Turtle
from pybridge.errors import Place
from pybridge.language.model import Slider, View, model_from_code

CODE = """\
globals [ store ]
breed [ ants ant ]
directed-link-breed [ trails trail ]
turtles-own [ food name ]
patches-own [ grass ]
links-own [ width ]
to setup clear-all create-ants 4 [ set food who ] reset-ticks end
to go ask ants [ set food food + gain 2 ] tick end
to-report gain [ base ]
  ; @EMD @EvolveNextLine @return-type=number
  report base + random 10
end
to divide
  set store 1 / count no-turtles
end
to-report forever-deep [ n ] report 1 + forever-deep n end
to-report stubborn loop [ carefully [ loop [] ] [] ] report 0 end
"""
MODEL = {"widgets": [Slider("rate", 3.0)], "view": View(-1, 1, -1, 0)}


@pytest.fixture(scope="module")
def loaded(engine):
    with pybridge.load(model_from_code(CODE, **MODEL), engine) as world:
        yield world


@pytest.fixture
def world(loaded):
    loaded.reset()
    loaded.set_rule("report base + random 10")
    loaded.setup(seed=1)
    loaded.take_output()
    return loaded


_numbers = st.floats(allow_nan=False, allow_infinity=False)
_values = st.recursive(st.none() | st.booleans() | st.text() | _numbers, st.lists, max_leaves=20)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(_values | st.lists(_numbers, min_size=5))
def test_any_value_arrives_and_returns_unchanged(loaded, value):
    assert repr(loaded.report("x", x=value)) == repr(value)


@pytest.mark.parametrize("shape", [(0,), (1,), (7,), (3, 2), (2, 0), (10_000, 3)])
def test_arrays_cross_in_both_directions(world, shape):
    array = np.random.default_rng(0).normal(size=shape)
    assert world.report("x", x=array) == array.tolist()
    np.testing.assert_array_equal(world.report_array("x", x=array), array, strict=True)


def test_arrays_of_other_types_and_layouts(world):
    assert world.report("x", x=np.arange(6).reshape(2, 3).T) == [[0, 3], [1, 4], [2, 5]]
    assert repr(world.report("x", x=np.array([True, False]))) == "[True, False]"
    assert world.report("x + y", x=np.int32(2), y=np.float32(0.5)) == 2.5
    assert world.report_array("[[1 true] [false 2]]").tolist() == [[1, 1], [0, 2]]


@pytest.mark.parametrize("code", ["3", '["a"]', "[[1] [2 3]]", "[[1] 2]", "[1 [2]]", "[[[1]]]"])
def test_what_is_not_an_array_is_refused(world, code):
    with pytest.raises(RunError):
        world.report_array(code)


@pytest.mark.parametrize(
    "value", [float("nan"), [1.0, float("inf")], np.array([np.nan]), {"a": 1}, 10**400], ids=range(5)
)
def test_what_netlogo_cannot_hold_is_refused(world, value):
    with pytest.raises(pybridge.PybridgeError):
        world.command("set store x", x=value)


def test_agents_are_inputs_too(world):
    world.command("ask ant 0 [ create-trail-to ant 1 ]")
    for agent in (Turtle(2), Patch(1, -1), Link(0, 1, "trails"), AgentSet((Turtle(1), Turtle(3)))):
        assert world.report("x", x=agent) == agent
    assert world.report("x", x=Turtle(99)) is None


def test_errors_have_a_file_and_a_line_and_leave_the_world_usable(world):
    with pytest.raises(RunError) as failure:
        world.command("divide")
    assert (failure.value.message, failure.value.place) == ("Division by zero.", Place("model.nlogo", 14))
    with pytest.raises(CompileError, match="Nothing named NOPE") as mistake:
        world.command("go\nnope")
    assert mistake.value.place == Place("command", 2)
    with pytest.raises(RunError, match="recursion too deep"):
        world.report("forever-deep 1")
    with pytest.raises(CompileError):
        world.command("tick end to other-procedure tick")
    assert world.report("ticks") == 0


def test_command_says_whether_the_code_stopped(world):
    assert world.command("if ticks = 0 [ stop ] tick")
    assert not world.command("go")
    assert not world.command("ask turtles [ stop ]")


def test_output_is_kept_until_it_is_taken(world):
    world.command('print "é" ask ant 1 [ show 2 ]')
    assert world.take_output() == "é\n(ant 1): 2\n"
    assert world.take_output() == ""
    world.command('repeat 30000 [ print x ] type "last"', x="x" * 99)
    output = world.take_output()
    assert output.endswith("last") and len(output) <= 2**20


def test_report_draws_random_numbers_and_measure_does_not(world):
    assert world.measure("random 1e9") == world.measure("random 1e9") == world.report("random 1e9")
    assert world.report("random 1e9") != world.report("random 1e9")


@pytest.mark.parametrize(
    "rule",
    [
        "report random-float base * [food] of one-of ants with [who > 0]",
        'let a random 5 let b 0 repeat 3 [ set b b + random 9 ] report a * b + runresult "base + a"',
        "report ifelse-value base < 1 [ random 3 ] [ 1 + gain (base - 1) ]",
    ],
)
def test_a_rule_runs_as_if_it_were_in_the_file(world, load_code, engine, rule):
    written = load_code(CODE.replace("report base + random 10", rule), engine, **MODEL)
    world.set_rule(rule)
    run = {"ticks": 5, "reporters": "map [a -> [food] of a] sort ants", "seed": 3}
    pd.testing.assert_frame_equal(world.run(**run), written.run(**run))
    assert world.engine.random_state() == written.engine.random_state()


@pytest.mark.parametrize("head", ["to go", "to go step 1 end\nto step\n[ by ]"])
def test_a_rule_with_more_locals_stops_as_if_it_were_in_the_file(load_code, engine, head):
    code = (
        f"globals [g]\nto setup clear-all reset-ticks end\n{head}\nif ticks = 3 [ stop ]\n"
        "; @EMD @EvolveNextLine @return-type=command\nset g 0\ntick\nend"
    )
    rule = "let a random 9 let b 2 repeat b [ set g g + a ] if g < 0 [ set g 1 / (g - g) ]"
    world, written = load_code(code, engine), load_code(code.replace("set g 0", rule), engine)
    world.set_rule(rule)
    run = {"ticks": 6, "reporters": "g", "seed": 3}
    pd.testing.assert_frame_equal(world.run(**run), written.run(**run))
    assert len(world.run(**run)) == (4 if head == "to go" else 7)
    with pytest.raises(RunError, match="Division by zero") as failure:
        world.command("setup set g -99 go")
    assert failure.value.place.line == code.splitlines().index("set g 0") + 1


def test_two_rules_in_one_procedure_keep_each_other(load_code, engine):
    mark = "; @EMD @EvolveNextLine @return-type=number"
    world = load_code(f"to-report pair report (list\n{mark}\n1\n{mark}\n2\n) end", engine)
    world.set_rule("(10 + 1)")
    world.set_rule("(20 + 2)", site=1)
    assert world.report("pair") == [11, 22]


def test_a_bad_rule_is_located_and_leaves_the_last_one_in_place(world):
    world.set_rule("report base / store")
    with pytest.raises(CompileError) as mistake:
        world.set_rule("report nope")
    with pytest.raises(RunError, match="Division by zero") as failure:
        world.command("go")
    assert mistake.value.place == failure.value.place == Place("model.nlogo", 11)
    with pytest.raises(pybridge.PybridgeError, match="no rule number 1"):
        world.set_rule("report 1", site=1)


@pytest.mark.parametrize("code", ["loop []", "set store stubborn"])
def test_a_time_limit_stops_endless_code(world, code):
    with pytest.raises(TimeLimitError), world.time_limit(0.1):
        world.command(code)
    assert world.report("count ants") == 4


def test_a_time_limit_covers_many_short_calls_and_the_inner_one_cannot_extend_it(world):
    with pytest.raises(TimeLimitError), world.time_limit(0.05), world.time_limit(60):
        world.run(ticks=10**9)
    assert world.engine.deadline is None


@pytest.mark.parametrize("code", ["loop []", "go"])
def test_ctrl_c_stops_code(world, code):
    world.command("loop [ stop ]")
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt), world.time_limit(20):
        while True:
            world.command(code)
    time.sleep(0.1)
    assert world.report("count ants") == 4


def test_unknown_parameters_are_all_named_and_none_is_set(world):
    with pytest.raises(ParameterError, match=r'"rates". Did you mean "rate"\?\n.*"food"'):
        world.set_parameters({"RATE": 5, "rates": 1, "food": 2})
    with pytest.raises(ParameterError, match="not the name"):
        world.set_parameters({"rate 1 set store": 1})
    assert world.parameters == {"rate": 3}


def test_reset_undoes_what_clear_all_leaves(world):
    world.command("set rate 9 set store 1 resize-world -5 5 -5 5")
    world.reset()
    assert world.report("(list rate store count turtles count patches)") == [3, 0, 0, 6]


def test_reset_restores_default_shapes(load_code, engine):
    world = load_code('to setup create-turtles 1 set-default-shape turtles "bug" end', engine)
    for _ in range(2):
        assert world.run(go="", ticks=0, reporters="[shape] of turtle 0").iloc[0, 1] == "default"


def test_agent_tables_round_trip_without_drawing_random_numbers(world):
    world.command("ask ant 0 [ create-trail-to ant 2 ]")
    before = world.engine.random_state()
    ants = world.agent_report("ants with [who > 0]", ["food", "name"])
    assert ants.to_dict("list") == {"who": [1, 2, 3], "food": [1, 2, 3], "name": [0, 0, 0]}
    world.write_NetLogo_attriblist(ants.assign(food=ants.food * 2, name=['a"', "b\\", "]"]), "ant")
    world.agent_set(world.agent_report("trails").assign(width=7), "trail")
    world.agent_set(world.agent_report("patches with [pxcor = 1]").assign(grass=[True, False]))
    assert world.report("[(list food name)] of ant 2") == [4, "b\\"]
    assert world.report("(list [width] of trail 0 2 [grass] of patch 1 0)") == [7, True]
    assert world.engine.random_state() == before


def test_a_table_with_a_missing_agent_changes_nothing(world):
    with pytest.raises(RunError, match="There is no turtle 9"):
        world.agent_set(pd.DataFrame({"who": [1, 9], "food": [50, 50]}).set_index("who"))
    assert world.report("[food] of ant 1") == 1


def test_patch_tables_are_laid_out_as_the_view(world):
    world.patch_set("grass", np.array([[1, 2, 3], [4, 5, 6]]))
    assert world.report("[grass] of patch -1 -1") == 4
    assert world.patch_report("grass").loc[0, 1] == 3
    with pytest.raises(pybridge.PybridgeError, match="2 rows and 3 columns"):
        world.patch_set("grass", np.zeros((3, 2)))


def test_pynetlogos_ways_of_repeating(world):
    world.repeat_command("go ; a comment", 2)
    assert world.repeat_report("ticks * 2", 2)["ticks * 2"].to_dict() == {2: 4, 3: 6, 4: 8}
    assert world.repeat_report(["ticks"], 1, include_t0=False).index.tolist() == [5]
    assert world.report_while("ticks", "ticks < 8") == [6, 7, 8]


def test_a_closed_world_says_so(load_code, engine):
    world = load_code("", engine)
    world.kill_workspace()
    with pytest.raises(pybridge.PybridgeError, match="closed"):
        world.report("1")
