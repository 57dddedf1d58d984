"""Starting and ending Java, each in a new process."""

import json
import shutil
import sys

import pytest

from pybridge.engines.netlogo.java import find_java

QUICK = "-XX:TieredStopAtLevel=1"
LOAD = """
import json, multiprocessing, pybridge
from pybridge.language.model import Pen, Plot, Slider, model_from_code

def load(code="", *widgets, **options):
    return pybridge.load(model_from_code(code, widgets=[Slider("x", 1.0), *widgets]), "netlogo", **options)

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
    lines = python(
        script, NETLOGO_HOME=home, JAVA_HOME=None, PYBRIDGE_JAVA_HEAP="100m", JAVA_TOOL_OPTIONS=QUICK
    )
    assert lines[0] == "Net Logo é False True"
    assert "out of memory" in lines[1] and lines[2] == "2.0"
    assert "forked" in lines[3]
    # The script exited with its world and a file still open.
    assert (tmp_path / "out.txt").read_text().strip() == "42"


def test_a_script_exits_while_threads_run_and_leaves_an_archive_for_the_next(netlogo, python, tmp_path):
    script = f"""{LOAD}
import threading, time, jpype
def work(world, code):
    while True:
        world.command(code)
for code in ("set x x + 1", "loop [ set x 0 ]"):
    threading.Thread(target=work, args=[load(), code], daemon=True).start()
time.sleep(0.3)
print(*jpype.JClass("java.lang.management.ManagementFactory").getRuntimeMXBean().getInputArguments())
"""
    settings = {"NETLOGO_HOME": netlogo.home, "PYBRIDGE_CACHE": tmp_path / "cache"}
    assert "SharedArchiveFile" not in python(script, **settings, JAVA_TOOL_OPTIONS=QUICK)[0]
    (archive,) = (tmp_path / "cache/netlogo").glob("*.jsa")
    # With this option, Java refuses to start unless it can use the archive.
    assert str(archive) in python(script, **settings, JAVA_TOOL_OPTIONS=f"{QUICK} -Xshare:on")[0]


WATCHED = """
turtles-own [ pace ]
to setup clear-all create-turtles 5 reset-ticks end
to go
  if ticks = 4 [ stop ]
  ask turtles [ fd x * pace rt random 9 ]
  tick
end
"""


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs xvfb-run")
def test_the_window_shows_the_decisions_that_python_injects(netlogo, python, tmp_path):
    script = f"""{LOAD}
class ByAgent:
    def decide(self, who, senses):
        return who + senses[:, 0] / 360

def run(gui):
    plot = Plot("paces", (Pen("sum", update="plot sum [pace] of turtles"),))
    with load({WATCHED!r}, plot, gui=gui) as world:
        world.set_parameters({{"x": 2}})
        world.setup(seed=1)
        last = world.step(ByAgent(), senses="heading", action="pace", ticks=9)
        attempt(lambda: world.command("error 7"))
        workspace = world.engine.workspace
        points = workspace.plotManager().plots().head().pens().head().points()
        plotted = [points.toList().drop(at).head().y() for at in range(points.size())]
        print("Headless" in str(type(workspace)), workspace.getModelType())
        print(json.dumps([last.stopped, plotted, last.actions.tolist(), world.report("[xcor] of turtles")]))
attempt(lambda: load("to go nope end", gui=True))
run(gui=True)
run(gui=False)
"""
    options = f"{QUICK} -Duser.home={tmp_path}"
    lines = python(script, ["xvfb-run", "-a"], NETLOGO_HOME=netlogo.home, JAVA_TOOL_OPTIONS=options)
    assert "NOPE" in lines[0] and lines[1] == lines[4] == "7 (command, line 1)"
    # A library model cannot be saved over its file.
    assert (lines[2], lines[5]) == ("False Library", "True Normal")
    stopped, plotted, *_ = json.loads(lines[3])
    assert stopped and len(plotted) == 5 and all(10 < total < 15 for total in plotted[1:])
    assert lines[3] == lines[6]
