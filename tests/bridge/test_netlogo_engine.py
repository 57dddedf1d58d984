"""What only the netlogo engine has to get right."""

import gc

import pytest

import pybridge
from pybridge.language.model import Pen, Plot, model_from_code

pytestmark = pytest.mark.usefixtures("netlogo")

RULE = "to-report rule\n; @EMD @EvolveNextLine @return-type=number\nreport 0\nend"


def loaded_classes():
    import jpype

    gc.collect()
    jpype.JClass("java.lang.System").gc()
    return (
        jpype.JClass("java.lang.management.ManagementFactory").getClassLoadingMXBean().getLoadedClassCount()
    )


def test_a_command_is_compiled_once(load_code):
    world = load_code("globals [g]", "netlogo")
    world.command("set g g + x", x=0)
    before = loaded_classes()
    for x in range(300):
        world.command("set g g + x", x=x)
    assert loaded_classes() - before < 100
    assert world.report("g") == sum(range(300))


def test_old_rules_and_commands_are_unloaded(load_code, monkeypatch):
    monkeypatch.setattr("pybridge.engines.netlogo.compiler._KEPT", 8)
    world = load_code(RULE, "netlogo")

    def churn(numbers):
        for n in numbers:
            world.set_rule(f"report {n} / count turtles")
            with pytest.raises(pybridge.RunError):
                world.report(f"rule + {n}")
        return loaded_classes()

    before = churn(range(30))
    # Each rule and each reporter makes at least one class. Java also loads some of its own as it warms up.
    assert churn(range(30, 330)) - before < 300


def test_a_forgotten_world_frees_its_workspace():
    import jpype

    def job_threads():
        gc.collect()
        threads = jpype.JClass("java.lang.Thread").getAllStackTraces().keySet()
        return sum("JobThread" in str(thread) for thread in threads)

    before = job_threads()
    for _ in range(3):
        pybridge.load(model_from_code(""), "netlogo").report("x", x=[[1]])
    assert job_threads() == before


def test_a_java_error_is_raised(load_code):
    with pytest.raises(pybridge.RunError, match=r"(?i)boom"):
        load_code("", "netlogo").report("__boom")


def test_a_missing_extension_is_named_and_not_downloaded(load_code):
    with pytest.raises(pybridge.CompileError, match=r"Can't find extension: (?i:absent)"):
        load_code("extensions [absent]", "netlogo")


def test_a_mistake_in_a_plot_says_so(load_code):
    with pytest.raises(pybridge.CompileError, match=r"NOPE.*in a plot"):
        load_code("", "netlogo", widgets=[Plot("p", (Pen("pen", update="plot nope"),))])


def test_agents_take_turns_in_ask_concurrent_as_in_the_command_center(load_code):
    world = load_code("globals [order] to note set order lput who order end", "netlogo")
    code = "clear-all random-seed 1 set order [] crt 3 ask-concurrent turtles [ note fd 1 note ]"
    world.engine.workspace.command(code)
    expected = world.report("order")
    world.command(code)
    assert world.report("order") == expected
    assert expected[:3] == expected[3:]
    with pytest.raises(pybridge.RunError, match="no"):
        world.command('ask-concurrent turtles [ fd 1 error "no" ]')
    with pytest.raises(pybridge.TimeLimitError), world.time_limit(0.1):
        world.command("ask-concurrent turtles [ loop [ fd 1 ] ]")


def test_auto_sends_a_refused_model_to_netlogo_and_says_why(load_code):
    world = load_code("to go ask-concurrent turtles [ fd 1 ] end", "auto")
    assert world.engine.name == "netlogo"
    assert "ask-concurrent" in world.engine_reason.lower()


def test_the_other_major_version_is_refused_once_java_runs(load_code):
    running = int(load_code("", "netlogo").engine.version[0])
    with pytest.raises(pybridge.InstallationError, match="use a new process"):
        pybridge.load(model_from_code(""), "netlogo", dialect=13 - running)
