"""Starting and ending Java, each in a new process."""

import shutil
import sys

import pytest

from pybridge.engines.netlogo.java import find_java

LOAD = """
import multiprocessing, os, pybridge
from pybridge.language.model import Slider, model_from_code

def load(code="", **options):
    return pybridge.load(model_from_code(code, widgets=[Slider("x", 1.0)]), "netlogo", **options)

def attempt(action):
    try:
        action()
    except pybridge.PybridgeError as error:
        print(error, flush=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="uses symbolic links and fork")
def test_a_whole_script_on_the_bundled_java(netlogo, python, tmp_path):
    home = tmp_path / "Net Logo é"
    (home / "lib").mkdir(parents=True)
    (home / "lib/app").symlink_to(netlogo.jar.parent)
    (home / "lib/runtime").symlink_to(find_java(netlogo).home)
    (home / "extensions/old").mkdir(parents=True)
    (home / "extensions/old/asm-3.jar").write_text("A jar that must stay off the class path.")
    script = f"""{LOAD}
import jpype
jpype.getDefaultJVMPath = None
world = load()
class_path = str(jpype.java.lang.System.getProperties())
print(world.engine.installation.home.name, "asm-3" in class_path, "netlogolink" in class_path)
attempt(lambda: world.report("reduce [[text i] -> word text text] fput \\"x\\" range 30"))
print(world.report("x + 1"), flush=True)
child = multiprocessing.get_context("fork").Process(target=attempt, args=[load])
child.start()
child.join()
world.command("file-open path file-print 42", path={str(tmp_path / "out.txt")!r})
"""
    lines = python(script, NETLOGO_HOME=home, JAVA_HOME=None, PYBRIDGE_JAVA_HEAP="100m")
    assert lines[0] == "Net Logo é False True"
    assert "out of memory" in lines[1] and lines[2] == "2.0"
    assert "forked" in lines[3]
    # The script exited with its world and a file still open.
    assert (tmp_path / "out.txt").read_text().strip() == "42"


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs xvfb-run")
def test_the_window_shows_a_world_that_python_drives(netlogo, python, tmp_path):
    script = f"""{LOAD}
code = "to setup clear-all create-turtles 3 reset-ticks end to go ask turtles [ fd x rt random 9 ] tick end"
def run(world):
    with world:
        world.set_parameters({{"x": 2}})
        world.setup(seed=1)
        world.step(lambda senses: senses[:, 0] / 2, senses="heading", action="heading", ticks=3)
        attempt(lambda: world.command("error 7"))
        print(world.engine.workspace.getClass().getName(), world.report("[xcor] of turtles"))
attempt(lambda: load("to go nope end", gui=True))
run(load(code, gui=True))
run(load(code))
"""
    options = f"-Duser.home={tmp_path}"
    lines = python(script, ["xvfb-run", "-a"], NETLOGO_HOME=netlogo.home, JAVA_TOOL_OPTIONS=options)
    assert "NOPE" in lines[0] and lines[1] == lines[3] == "7 (command, line 1)"
    (shown, *with_window), (headless, *without) = lines[2].split(), lines[4].split()
    assert "Headless" in headless and "Headless" not in shown
    assert with_window == without
