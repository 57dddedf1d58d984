"""Time `pybridge report` on a small run and on a large one.

    python -m scripts.benchmarks.report [--rules 100000]

A large search takes long, so the large run is the small one with random rules added to its store.
Their fitness is made up from their text, which gives the analysis all of its work to do.
"""

import argparse
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

import evolution
from evolution.draws import Draws, Stream
from evolution.jobs import Job, Result
from evolution.store import Store


def pad(run: evolution.Run, count: int) -> None:
    known = set(run.rules["rule"])
    rules = {str(rule): rule for rule in evolution.random_rules(run.grammar, count) if str(rule) not in known}
    rng, draws = np.random.default_rng(0), Draws(run.info["seed"], Stream.SEARCH, 0)
    with Store(run.folder, write=True) as store:
        for position, (text, rule) in enumerate(rules.items(), len(known)):
            code = run.grammar.encode(rule)
            values = rng.normal(0.3 + 0.03 * (text.count("rand") - text.count("self")), 0.04, 4)
            store.add_rules([(0, position, 1, text, code, rule.size)])
            store.add_result(Job(text, code, draws, 0, len(values)), Result(values, None, None, 0))


def time_report(folder: Path) -> None:
    command = [sys.executable, "-m", "pybridge_cli", "report", str(folder)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    cpu = memory = 0.0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            cpu, memory = sum(process.cpu_times()[:2]), max(memory, process.memory_info().rss)
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit("The report failed.")
    print(f"{evolution.open_run(folder).totals()['rules']:7,} rules: {cpu:5.1f} CPU s, {memory / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rules", type=int, default=10_000)
    count = parser.parse_args().rules
    with TemporaryDirectory() as folder:
        run = evolution.evolve("irrigation", folder, seed=1, rules=300, workers=1)
        time_report(run.folder)
        pad(run, count)
        time_report(run.folder)


if __name__ == "__main__":
    main()
