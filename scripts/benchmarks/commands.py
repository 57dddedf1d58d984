"""Every command from a new process, beside its Python call in a warm one, on small and tenfold inputs."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmarks.measure import PYBRIDGE, Row, run_process

RULE = "argmin(pseu * (inc - down) / (heur + up) - rand)"
WARM_CALL = """
import time, pybridge, pybridge.learning, evolution
if __name__ == "__main__":
    for out in ("first", "second"):
        start = time.perf_counter()
        {call}
    print(time.perf_counter() - start)
"""


@dataclass(frozen=True)
class Job:
    """`{n}` is the size, and `{run}` a finished search of so many rules."""

    command: str
    call: str
    unit: str
    sizes: dict[str, int]
    """The small size for each engine that it runs on."""


JOBS = (
    Job(
        "run irrigation --ticks {n} --report water --seed 1 --engine {engine}",
        "world = pybridge.load('irrigation', '{engine}'); world.run(ticks={n}, reporters='water')",
        "ticks",
        {"native": 9, "netlogo": 9},
    ),
    Job(
        f"score irrigation '{RULE}' --replicates {{n}} --engine {{engine}}",
        f"evolution.score('irrigation', '{RULE}', replicates={{n}}, engine='{{engine}}')",
        "replicates",
        {"native": 100, "netlogo": 10},
    ),
    Job(
        "evolve irrigation --rules {n} --seed 1 --out {run} --engine {engine}",
        "evolution.evolve('irrigation', out, rules={n}, seed=1, engine='{engine}', progress=None)",
        "rules",
        {"native": 100},
    ),
    Job("top {run}", "evolution.open_run('{run}').scores()", "rules", {"native": 100}),
    Job("report {run}", "evolution.write_report('{run}', out)", "rules", {"native": 100}),
    Job(
        "export {run} -o best.nlogo",
        "run = evolution.open_run('{run}'); evolution.export_rule(run.study, run.best.rule, out + '.nlogo')",
        "rules",
        {"native": 100},
    ),
    Job(
        "evolve {town} --rules {n} --seed 1 --out run --engine {engine}",
        "evolution.evolve('{town}', out, rules={n}, seed=1, engine='{engine}', progress=None)",
        "rules of the tutorial's town",
        {"native": 10, "netlogo": 10},
    ),
    Job(
        "learn public-goods --mode threshold --experiences {n} --no-figures --seed 1 --engine {engine}",
        "pybridge.learning.learn('public-goods', mode='threshold', experiences={n}, seed=1, "
        "engine='{engine}')",
        "experiences",
        {"native": 1000, "netlogo": 1000},
    ),
    Job(
        "calibrate irrigation --rule 'sample(util)' --fit beta=0:1 --evaluations {n} --engine {engine}",
        "import evolution.calibration as c; "
        "c.calibrate_parameters('irrigation', dict(beta=(0, 1)), rule='sample(util)', evaluations={n})",
        "evaluations",
        {"native": 6},
    ),
    Job(
        "port solar --out town --line 55 --maximize 'count turtles' --ticks {n}",
        "evolution.port('solar', out, line='55', maximize='count turtles', ticks={n})",
        "ticks",
        {"native": 2},
    ),
    Job(
        "check {town} --ticks {n} --engine {engine}",
        "evolution.check('{town}', ticks={n}, engine='{engine}')",
        "ticks compared",
        {"native": 2},
    ),
)


def starts() -> Iterator[Row]:
    """What a new user waits for."""
    score = [*PYBRIDGE, "score", "irrigation", RULE]
    with TemporaryDirectory() as name:
        folder = Path(name)
        empty = {"PYBRIDGE_CACHE": name}
        for work, command, settings in (
            ("`pybridge score`, first use", score, empty),
            ("`pybridge score`, warm", score, empty),
            ("`pybridge --help`", [*PYBRIDGE, "--help"], None),
            ("`pybridge doctor`", [*PYBRIDGE, "doctor"], None),
        ):
            done = run_process(command, folder, settings)
            yield Row(work, done.seconds, note=f"{done.megabytes:.0f} MB")


def rows(engine: str) -> Iterator[Row]:
    with TemporaryDirectory() as name:
        shared = Path(name)
        run_process(
            [*PYBRIDGE, *shlex.split("port solar --out town --line 55 --observed adoption.csv")], shared
        )
        for job in (job for job in JOBS if engine in job.sizes):
            for size in (job.sizes[engine], 10 * job.sizes[engine]):
                run, town = ((shared / each).as_posix() for each in (f"run{size}", "town"))
                yield _time(job, {"n": size, "engine": engine, "run": run, "town": town})


def _time(job: Job, fields: dict[str, object]) -> Row:
    with TemporaryDirectory() as folder:
        command = [word.format(**fields) for word in shlex.split(job.command)]
        cold = run_process([*PYBRIDGE, *command], Path(folder))
        warm = run_process(
            [sys.executable, "-c", WARM_CALL.format(call=job.call.format(**fields))], Path(folder)
        )
    work = f"`{command[0]}`, {fields['n']:,} {job.unit}, {fields['engine']}"
    return Row(work, float(warm.output.split()[-1]), "command line", cold.seconds, f"{cold.megabytes:.0f} MB")
