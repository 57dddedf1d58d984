"""`pybridge top` and `pybridge report` on a run of 100,000 rules.

A large search takes long, so the run is a small one with random rules added to its store.
Their fitness is made up from their text, which gives the analysis all of its work to do.
"""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

import numpy as np

import evolution
from evolution.draws import Draws, Stream
from evolution.jobs import Job, Result
from evolution.store import Store
from scripts.benchmarks.measure import PYBRIDGE, Row, run_process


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


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        run = evolution.evolve("irrigation", folder, seed=1, rules=300, progress=False)
        pad(run, 100_000)
        count = evolution.open_run(folder).totals()["rules"]
        for command in ("top", "report"):
            done = run_process([*PYBRIDGE, command, folder], run.folder)
            yield Row(f"`pybridge {command}`, {count:,} rules", done.seconds, note=f"{done.megabytes:.0f} MB")
