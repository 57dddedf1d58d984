"""`pybridge run`, `doctor` and `gui`."""

import csv
import sys

import pytest

from pybridge.doctor import self_test
from pybridge.language.model import Chooser, InputBox, Slider, Switch

CODE = """
globals [ total ]
to setup clear-all create-turtles size-of-group reset-ticks print "ready" end
to go if ticks = 2 [ stop ] set total total + 0.25 tick end
"""
WIDGETS = [
    Slider("size-of-group", 2.0),
    Switch("on?", False),
    InputBox("title", ""),
    Chooser("mode", "a", ("a", "1", 2.0)),
]


@pytest.fixture
def model(save_model):
    return save_model(CODE, widgets=WIDGETS)


def test_run_prints_a_row_per_tick(cli, model, engine):
    reporters = ["count turtles", "total", '(list "a,b" on? turtle 0 nobody)', "word title mode", '"=1+1"']
    settings = ["size-of-group=3", "on?=true", "title=007", "mode=1"]
    options = [f"--report={each}" for each in reporters] + [f"--set={each}" for each in settings]
    done = cli("run", model, "--engine", engine, "--ticks", 5, *options)
    rest = ['["a,b" true (turtle 0) nobody]', "0071", "'=1+1"]
    assert list(csv.reader(done.out.splitlines())) == [
        ["tick", *reporters],
        ["0", "3", "0", *rest],
        ["1", "3", "0.25", *rest],
        ["2", "3", "0.5", *rest],
    ]
    assert done.code == 0 and f"Engine: {engine}" in done.err and "ready" in done.err


def test_a_seed_repeats_a_run(cli, model, engine):
    def run(seed):
        return cli("run", model, "--engine", engine, "--seed", seed, "--report", "random 1e9").out

    assert run(1) == run(1) != run(2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--report", "totl"], "Nothing named TOTL"),
        (["--setup", "stup"], "Nothing named STUP"),
        (["--set", "size-of-grop=1"], 'Did you mean "size-of-group"'),
        (["--set", "on?"], "NAME=VALUE"),
        (["--set", "total=3"], "reset total"),
        (["--setup", "loop []", "--time-limit", "0.1"], "time limit"),
    ],
)
def test_a_mistake_gets_one_message_and_no_results(cli, model, engine, options, cause):
    done = cli("run", model, "--engine", engine, *options)
    assert (done.code, done.out, done.err.count("Error:")) == (1, "", 1)
    assert cause in done.err


@pytest.mark.parametrize("command", ["run", "gui"])
def test_a_missing_or_old_file_is_explained(cli, model, command):
    assert "Could not find" in cli(command, model.with_name("absent.nlogo")).err
    model.write_text(model.read_text().replace("NetLogo 6.4.0", "NetLogo 5.3.1"))
    assert "open it in NetLogo 6" in cli(command, model).err


def test_a_wrong_name_lists_the_shipped_ones_and_a_forgotten_suffix(cli, model):
    error = cli("run", model.with_suffix("")).err
    assert "irrigation-extended, public-goods, solar" in error and f'Did you mean "{model}"' in error


def test_run_without_a_reporter_names_the_monitors(cli):
    assert "for a reporter such as: water" in cli("run", "irrigation", "--ticks", 0).err


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can lack a screen")
def test_gui_says_what_is_wrong_with_the_screen(cli, netlogo, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert "needs a screen" in cli("gui", "irrigation").err
    monkeypatch.setenv("DISPLAY", "nonsense")
    done = cli("gui", "irrigation")
    assert done.code == 1 and "Error: NetLogo cannot open its window" in done.err


def test_gui_says_how_to_get_netlogo(cli, monkeypatch):
    monkeypatch.delenv("NETLOGO_HOME", raising=False)
    monkeypatch.setattr("pybridge.engines.netlogo.installation.search_folders", list)
    assert "NetLogo is not installed. Install it from www.netlogo.org" in cli("gui", "irrigation").err


def test_gui_lets_the_user_save_over_their_own_file_only(cli, model, netlogo, monkeypatch):
    shown = []
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(
        "pybridge.engines.netlogo.viewer.show", lambda path, _, copy: shown.append((path.read_text(), copy))
    )
    for arguments in ([model], ["solar"], ["irrigation", "--rule", "argmin(heur)"]):
        assert cli("gui", *arguments).code == 0
    assert [copy for _, copy in shown] == [False, True, True]
    assert "Evolved rule: argmin(heur)" in shown[2][0]


def test_the_self_test_passes(engine):
    assert self_test(engine) is None


def test_doctor_tests_the_native_engine_and_names_a_wrong_home(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("NETLOGO_HOME", str(tmp_path))
    done = cli("doctor")
    lines = [" ".join(line.split()) for line in done.out.splitlines()]
    assert "ok native engine the self-test gives NetLogo's exact numbers" in lines
    assert done.code == 1 and lines[-1].startswith(f"problem NetLogo NETLOGO_HOME is {tmp_path}")


def test_help_loads_nothing_heavy(python):
    script = "import sys\nfrom pybridge_cli.app import build_app\nbuild_app()\nprint(*sys.modules)"
    assert not {"numpy", "pandas", "jpype", "llvmlite", "pydantic"} & set(python(script)[0].split())
