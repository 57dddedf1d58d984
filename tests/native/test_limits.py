"""No program can crash the process, run for ever, or keep memory that it has dropped."""

import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

import pybridge
from pybridge.engines.native import units
from pybridge.language.model import model_from_code

CODE = """globals [ kept ]
to-report deeper [ n ] report 1 + deeper n end
to descend [ n ] descend n + 1 set kept n end
to-report forked [ n ] report ifelse-value n = 0 [ 0 ] [ forked (n - 1) + forked (n - 1) ] end
to-report rule
  report
    ; @EMD @EvolveNextLine @return-type=number
    0
end
to-report broken
  report 1 /
    (count turtles with [ false ])
end"""


@pytest.fixture(scope="module")
def world():
    with pybridge.load(model_from_code(CODE), "native") as world:
        yield world


def resident():
    return psutil.Process().memory_info().rss


@pytest.mark.parametrize(
    "endless",
    [
        "loop [ ]",
        "while [ true ] [ set kept 1 ]",
        "repeat 1e15 [ ]",
        "set kept forked 200",
        "carefully [ loop [ ] ] [ ] loop [ ]",
        "ask patches [ " + "ask patches with [ true ] [ " * 3 + "] ] ] ]",
        "let xs n-values 1e5 [ 1 ] foreach xs [ foreach xs [ foreach xs [ x -> set kept kept + x ] ] ]",
        "let a [ 1 ] let b [ 1 ] repeat 80 [ set a list a a set b list b b ] set kept a = b",
        'run "loop [ ]"',
    ],
)
def test_the_time_limit_stops(world, endless):
    world.command("set kept 0")
    with pytest.raises(pybridge.TimeLimitError), world.time_limit(0.1):
        world.command(endless)
    assert world.report("1 + 1") == 2


def test_ctrl_c_stops_a_loop_that_carefully_guards(world):
    world.command("repeat n [ carefully [ ] [ ] ]", n=1)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        world.command("repeat n [ carefully [ ] [ ] ]", n=1e15)
    assert world.report("2 + 2") == 4


RECURSIONS = [
    "set kept deeper 1",
    "descend 1",
    "set kept [ -> 1 + runresult kept ] set kept runresult kept",
    'set kept "run kept set kept 0" run kept',
    "let a [ ] let b [ ] repeat 1e6 [ set a (list a) set b (list b) ] set kept a = b",
    'let a [ ] repeat 1e5 [ set a (list a) ] set kept word a ""',
]


@pytest.mark.parametrize("runaway", RECURSIONS)
def test_runaway_recursion_is_an_error(world, runaway):
    with pytest.raises(pybridge.RunError, match="recursion too deep"):
        world.command(runaway)


def test_runaway_recursion_is_an_error_in_a_thread_and_beside_java(world, netlogo, load_code):
    assert load_code("", "netlogo").report("1") == 1
    messages = []

    def overflow():
        with pytest.raises(pybridge.RunError) as caught:
            world.command(RECURSIONS[0])
        messages.append(caught.value.message)

    overflow()
    thread = threading.Thread(target=overflow)
    thread.start()
    thread.join()
    assert messages == ["stack overflow (recursion too deep)"] * 2


@pytest.mark.parametrize(
    "huge", ["set kept n-values 2e9 [ 0 ]", "create-turtles 2e9", "resize-world -1e5 1e5 -1e5 1e5"]
)
def test_what_cannot_fit_is_an_error(world, huge):
    with pytest.raises(pybridge.RunError, match="out of memory"):
        world.command(huge)
    assert world.report("count patches") == 33 * 33


def test_an_error_has_its_file_and_line(world):
    with pytest.raises(pybridge.RunError) as caught:
        world.command("clear-turtles set kept broken")
    assert str(caught.value) == "Division by zero. (model.nlogo, line 11)"


def test_memory_is_reclaimed_inside_one_command(world):
    churn = """set kept n-values 50 [ i -> (list i word i "!") ]
    repeat times [
      create-turtles 1 [ set label n-values 700 [ 0 ] ]
      set kept lput (list (first last kept + 1) word (first last kept + 1) "!") but-first kept
      ask turtles [ die ]
    ]"""
    world.command(churn, times=1000)
    before = resident()
    world.command(churn, times=200_000)
    assert resident() - before < 10e6
    assert world.report("kept") == [[i, f"{i}!"] for i in range(200_000, 200_050)]


def test_old_code_is_freed_unless_it_is_running_or_held(monkeypatch):
    monkeypatch.setattr(units, "KEPT", 4)
    monkeypatch.setattr(units, "SLACK", 4)
    closed = []
    close = units.llvm.Library.close
    monkeypatch.setattr(units.llvm.Library, "close", lambda self: closed.append(close(self)))
    with pybridge.load(model_from_code(CODE), "native") as world:
        world.command('set kept [ x -> word "held " x ]')
        world.set_rule('sum n-values 60 [ i -> runresult word i " + 1" ]')
        assert world.report("rule") == world.report("rule") == 60 * 61 / 2
        assert world.report("(runresult kept 1)") == "held 1"
        assert len(closed) > 90


def test_a_closed_world_says_so():
    world = pybridge.load(model_from_code(""), "native")
    world.close()
    world.close()
    with pytest.raises(pybridge.PybridgeError, match="closed"):
        world.report("1")


def test_a_script_that_never_closes_its_world_exits_cleanly():
    script = (
        "import pybridge; from pybridge.language.model import model_from_code;"
        "world = pybridge.load(model_from_code(''), 'native'); print(world.report('6 * 7'))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=os.environ)
    assert (done.returncode, done.stdout, done.stderr) == (0, "42.0\n", "")
