"""Time one warm evaluation of the irrigation study (1,600 games) on each engine, and a change of rule.

    python -m scripts.benchmarks.irrigation [--authors DIR]

DIR is a checkout of github.com/LuxMiranda/irrigation at 2022e5a, whose model is then timed on NetLogo too.
Times are CPU seconds of the whole process: the least of several rounds, in which the engines take turns.
"""

import argparse
import re
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import evolution
import pybridge

RULE = "argmax(rand + util)"
AUTHORS_RULE = "get-max-one-of possible-decisions (combine consider-random consider-utilitarian)"
ROUNDS = 6
NEW_RULES = 100


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--authors", type=Path, metavar="DIR")
    authors = parser.parse_args().authors
    study = evolution.load_study("irrigation").with_jitter(0)
    with ExitStack() as stack:
        native = stack.enter_context(evolution.Evaluator(study, "native"))
        rules = evolution.random_rules(native.grammar, NEW_RULES)
        installs = [1000 * cpu_seconds(partial(native.install, rule)) for rule in rules]
        work: dict[str, Callable[[], object]] = {"native": partial(native.score, RULE)}
        try:
            work["NetLogo"] = partial(stack.enter_context(evolution.Evaluator(study, "netlogo")).score, RULE)
            if authors:
                world = stack.enter_context(pybridge.load(authors / "main.nlogo", "netlogo"))
                set_up_authors(world, authors)
                work["the authors' model on NetLogo"] = partial(world.command, "calibrate")
        except pybridge.InstallationError as error:
            print(f"Without NetLogo: {error}")
        rounds = [[cpu_seconds(each) for each in work.values()] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    print(f"One evaluation of {RULE}")
    for name, seconds in zip(work, best, strict=True):
        print(f"  {name:30} {seconds:6.3f} s {seconds / best[0]:6.1f} x native")
    sizes = statistics.median(rule.size for rule in rules)
    print(f"A new rule on native ({len(rules)} random rules, median {sizes:g} nodes)")
    print(f"  median {statistics.median(installs):.1f} ms, slowest {max(installs):.1f} ms")


if __name__ == "__main__":
    main()
