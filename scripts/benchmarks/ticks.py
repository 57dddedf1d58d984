"""Crossing the bridge, beside pyNetLogo: one call, and one tick of read, decide, write and `go`."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pybridge
from pybridge.engines.netlogo.installation import find_installation
from pybridge.language.model import model_from_code
from scripts.benchmarks.measure import Row, cpu_seconds, engines

CODE = """
turtles-own [ wealth mood choice ]
to setup [ number ]
  clear-all
  create-turtles number [ set wealth random 100 set mood random-float 1 ]
  reset-ticks
end
to go
  ask turtles [ set wealth 0.9 * wealth + choice ]
  tick
end
"""
SENSES = ["wealth", "mood"]


def policy(senses: NDArray[np.float64]) -> NDArray[np.float64]:
    return senses @ (0.01, 2.0)


def _each(work: Callable[[], object], engine: str) -> float:
    """The best of batches that grow to about 0.2 s. Java needs a minute to warm NetLogo's compiler."""
    count, best, left = 1, float("inf"), {"native": 1.0, "netlogo": 3.0, "pyNetLogo": 70.0}[engine]
    while left > 0:
        spent = cpu_seconds(partial(_repeat, work, count))
        left -= spent
        best = min(best, spent / count) if spent > 0.05 else best
        count *= 2 if spent < 0.2 else 1
    return best


def _repeat(work: Callable[[], object], count: int) -> None:
    for _ in range(count):
        work()


def _tick_with_strings(link: Any) -> None:
    """One report for all senses, one command for all actions, and go."""
    senses = link.report(f"reduce sentence map [ t -> [ (list {' '.join(SENSES)}) ] of t ] sort turtles")
    actions = " ".join(map(str, policy(np.reshape(senses, (-1, len(SENSES))))))
    link.command(f"(foreach sort turtles [ {actions} ] [ [ t a ] -> ask t [ set choice a ] ])")
    link.command("go")


def _pynetlogo() -> tuple[float, float]:
    """It uses the Java that our engine has started."""
    import pynetlogo

    link = pynetlogo.NetLogoLink(netlogo_home=str(find_installation().home))
    with TemporaryDirectory() as folder:
        file = Path(folder, "model.nlogo")
        file.write_text(model_from_code(CODE).text, encoding="utf-8")
        link.load_model(str(file))
    link.command("setup 5")
    try:
        tick = _each(partial(_tick_with_strings, link), "pyNetLogo")
        return _each(partial(link.report, "ticks"), "netlogo"), tick
    finally:
        link.kill_workspace()


def rows() -> Iterator[Row]:
    worlds = {engine: pybridge.load(model_from_code(CODE), engine) for engine in engines()}
    their_call, their_tick = _pynetlogo() if "netlogo" in worlds else (None, None)
    for engine, world in worlds.items():
        with world:
            for agents in (5, 100, 1000, 10_000):
                world.command("setup n", n=agents)
                tick = _each(partial(world.step, policy, senses=SENSES, action="choice"), engine)
                work, each = (
                    f"A tick of {agents:,} agents, {engine}",
                    f"{1e6 * tick / agents:.2f} µs an agent",
                )
                yield Row(work, tick, "pyNetLogo", their_tick if agents == 5 else None, each)
            call = _each(partial(world.report, "ticks"), engine)
            yield Row(f'`report("ticks")`, {engine}', call, "pyNetLogo", their_call)
