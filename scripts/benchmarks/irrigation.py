"""One warm evaluation of the irrigation study (1,600 games) on each engine, and a change of rule."""

import re
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import evolution
import pybridge
from scripts.benchmarks.measure import Row, cpu_seconds, engines, least_seconds

RULE = "argmax(rand + util)"
AUTHORS_RULE = "get-max-one-of possible-decisions (combine consider-random consider-utilitarian)"


def set_up_authors(world: pybridge.World, folder: Path) -> None:
    """With the values that their own script sets, before its jitter."""
    script = (folder / "emd.py").read_text(encoding="utf-8")
    for name, value in re.findall(r"paramCommand\('([\w-]+)', *([-\d.]+)", script):
        world.command(f"set {name} {value}")
    world.command(
        'set probabilization-obtuseness 5 set modeltype "utilitarian" set debug false set best false'
    )
    world.set_rule(AUTHORS_RULE)
    world.command("setup")


def rows(authors: Path | None = None) -> Iterator[Row]:
    study, seconds = evolution.load_study("irrigation").with_jitter(0), {}
    for engine in engines():
        with evolution.Evaluator(study, engine) as evaluator:
            seconds[engine] = least_seconds(partial(evaluator.score, RULE), engine, runs=12)
            rules = evolution.random_rules(evaluator.grammar, 100)
            times = [cpu_seconds(partial(evaluator.install, rule)) for rule in rules]
        slowest = f"median of 100; slowest {1000 * max(times):.0f} ms"
        yield Row(f"A new rule, {engine}", statistics.median(times), note=slowest)
    yield Row(f"`{RULE}`, native", seconds["native"], "NetLogo", seconds.get("netlogo"))
    if authors and "netlogo" in seconds:
        with pybridge.load(authors / "main.nlogo", "netlogo") as world:
            set_up_authors(world, authors)
            theirs = least_seconds(partial(world.command, "calibrate"), "netlogo", runs=6)
        yield Row(f"`{RULE}`, netlogo", seconds["netlogo"], "the authors' model", theirs)
