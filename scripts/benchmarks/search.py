"""What a search costs. CPU time includes the workers'."""

import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

import evolution
import pybridge
from scripts.benchmarks.irrigation import set_up_authors
from scripts.benchmarks.measure import Row

Figures = dict[str, float]


@contextmanager
def timed() -> Iterator[Figures]:
    def now() -> tuple[float, float]:
        return time.perf_counter(), sum(psutil.Process().cpu_times()[:4])

    figures: Figures = {}
    wall, cpu = now()
    yield figures
    figures.update(wall=now()[0] - wall, cpu=now()[1] - cpu)


def timed_search(study: Any, seed: int, **options: Any) -> Figures:
    """The winner is scored once more, since the best of several scores is a little too high."""
    with TemporaryDirectory() as folder:
        with timed() as figures:
            run = evolution.evolve(study, folder, seed=seed, progress=False, **options)
        figures["fitness"] = evolution.score(run.study, run.best.rule, replicates=500).fitness
        figures.update(rules=run.totals()["rules"], replicates=int(run.generations["replicates"].iloc[-1]))
        shown = ", ".join(f"{name} {value:,.5g}" for name, value in figures.items())
        print(f"seed {seed} {options}: {shown}, {run.best.size} nodes: {run.best.rule}", file=sys.stderr)
    return figures


def emd_seconds(authors: Path, rules: int = 6) -> float:
    """The median CPU time of EMD's way: a new workspace for a rule, and 1,600 games of the authors' model."""
    study = evolution.Study(model=authors / "main.nlogo", reporters=["fit"], objective=len, goal="maximize")
    seconds = []
    for rule in evolution.random_rules(evolution.Grammar(study), rules + 1):
        with timed() as figures, pybridge.load(study.netlogo_model, "netlogo") as world:
            set_up_authors(world, authors)
            world.set_rule(rule.trees[0].netlogo())
            world.command("calibrate")
        seconds.append(figures["cpu"])
    return statistics.median(seconds[1:])  # The first has Java's start in it.


def cost(authors: Path | None = None, rules: int = 10_000) -> Iterator[Row]:
    """CPU seconds for each rule of a long search, with everything counted."""
    run = timed_search("irrigation", 1, rules=rules, workers=1)
    theirs = emd_seconds(authors) if authors else None
    yield Row(f"A rule, in a search of {rules:,}", run["cpu"] / run["rules"], "EMD's way", theirs)


def two_workers() -> Iterator[Row]:
    """It needs two idle cores."""
    one, two = (timed_search("irrigation", 1, workers=workers) for workers in (1, 2))
    yield Row("The default search on two workers", two["wall"], "one worker", one["wall"])
