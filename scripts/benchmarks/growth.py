"""How the native engine's time and memory grow with the agents and with the ticks."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

import pybridge
from pybridge.language.model import View, model_from_code
from pybridge.shipped import find_model
from scripts.benchmarks.measure import Row, cpu_seconds, engines, least_seconds, run_process

CODE = """turtles-own [ energy diary ] patches-own [ food ]
to setup [ number ]
  clear-all random-seed 1
  create-turtles number [ setxy random-xcor random-ycor set diary [ ] ]
  reset-ticks
end
to go
  ask patches [ set food food + 0.1 ]
  ask turtles [
    right random 40 forward 1
    set energy energy + food / (1 + count other turtles in-radius 2) set food 0
    set diary lput (word "day " ticks) ifelse-value length diary < 5 [ diary ] [ but-first diary ]
    if random 20 = 0 [ hatch 1 die ]
  ]
  diffuse food 0.3
  tick
end"""
CHILD = "from scripts.benchmarks.growth import twenty_ticks; print(twenty_ticks({engine!r}, {agents}))"


def _world(engine: str, agents: int) -> pybridge.World:
    """With as many patches as turtles."""
    half = round(agents**0.5 / 2)
    return pybridge.load(model_from_code(CODE, view=View(-half, half, -half, half)), engine)


def twenty_ticks(engine: str, agents: int) -> float:
    with _world(engine, agents) as world:
        return least_seconds(lambda: world.command("setup n repeat 20 [ go ]", n=agents), engine)


def rows() -> Iterator[Row]:
    model, root = find_model("irrigation"), Path(__file__).parents[2]
    pybridge.load(model, "native").close()
    # A number that no earlier run has had keeps it out of the cache.
    unseen = model.with_code(f"{model.code}\nto-report unseen report {time.time()} end")
    lines = len(model.code.splitlines())
    yield Row(f"Loading a new model of {lines} lines", cpu_seconds(lambda: pybridge.load(unseen, "native")))
    for agents in (3000, 30_000):
        ours, *peer = (
            run_process([sys.executable, "-c", CHILD.format(engine=engine, agents=agents)], root)
            for engine in engines()
        )
        theirs = float(peer[0].output) if peer else None
        memory = " against ".join(f"{each.megabytes:.0f} MB" for each in (ours, *peer))
        yield Row(f"20 ticks of {agents:,} turtles", float(ours.output), "NetLogo", theirs, memory)
    with _world("native", 10) as world:
        ticks = "repeat n [ go ]"
        world.command("setup 10")
        world.command(ticks, n=10_000)
        before = psutil.Process().memory_info().rss
        seconds = cpu_seconds(lambda: world.command(ticks, n=1_000_000))
        grown = (psutil.Process().memory_info().rss - before) / 1e6
        yield Row("A million ticks of 10 turtles", seconds, note=f"memory grew by {grown:.1f} MB")
