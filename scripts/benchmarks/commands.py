"""Every command beside its Python call, on each engine, on a small input and a tenfold one."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from scripts.benchmarks.measure import PYBRIDGE, Row, duration, engines, run_process

RULE = "argmax(alt * (down - self) / (rand + inc) + heur)"
TOWN = "port solar --out town --line 55 --observed adoption.csv"
CALL_TWICE = """
import time
began = time.perf_counter()
import pybridge, pybridge.learning, evolution
if __name__ == "__main__":
    for out in ("first", "second"):
        {call}
        print(time.perf_counter() - began)
        began = time.perf_counter()
"""


@dataclass(frozen=True)
class Job:
    """`{n}` is the size, `{town}` the tutorial's study, and `{run}` a finished search of `{n}` rules."""

    size: int
    unit: str
    command: str
    call: str


JOBS = (
    Job(
        9,
        "ticks",
        "run irrigation --ticks {n} --report water --seed 1 --engine {engine}",
        "pybridge.load('irrigation', '{engine}').run(ticks={n}, reporters='water', seed=1)",
    ),
    Job(
        20,
        "replicates",
        f"score irrigation '{RULE}' --replicates {{n}} --engine {{engine}}",
        f"evolution.score('irrigation', '{RULE}', replicates={{n}}, engine='{{engine}}')",
    ),
    Job(
        10,
        "rules of the tutorial's town",
        "evolve {town} --rules {n} --seed 1 --out run --engine {engine}",
        "evolution.evolve('{town}', out, rules={n}, seed=1, engine='{engine}', progress=False)",
    ),
    Job(
        1000,
        "experiences",
        "learn public-goods --mode threshold --experiences {n} --no-figures --seed 1 --engine {engine}",
        "agents = pybridge.learning.learn('public-goods', mode='threshold', experiences={n}, seed=1, "
        "engine='{engine}'); pybridge.learning.write_results(agents, out, figures=False)",
    ),
    Job(
        6,
        "evaluations",
        "calibrate {town} --fit slope-shade=0:1 --evaluations {n} --engine {engine}",
        "import evolution.calibration as c; "
        "c.calibrate_parameters('{town}', {{'slope-shade': (0, 1)}}, evaluations={n}, engine='{engine}')",
    ),
    Job(
        2,
        "ticks",
        "port solar --out town --line 55 --maximize 'count turtles' --ticks {n} --engine {engine}",
        "evolution.port('solar', out, line='55', maximize='count turtles', ticks={n}, engine='{engine}')",
    ),
    Job(
        2,
        "ticks compared",
        "check {town} --ticks {n} --engine {engine}",
        "evolution.check('{town}', ticks={n}, engine='{engine}')",
    ),
    Job(
        100,
        "rules of irrigation",
        "evolve irrigation --rules {n} --seed 1 --out {run}",
        "evolution.evolve('irrigation', out, rules={n}, seed=1, progress=False)",
    ),
    Job(100, "rules", "top {run}", "evolution.open_run('{run}').scores()"),
    Job(100, "rules", "report {run}", "evolution.write_report('{run}', out)"),
    Job(
        100,
        "rules",
        "export {run} -o best.nlogo",
        "evolution.export_model('{run}', out + '.nlogo')",
    ),
)


@dataclass(frozen=True)
class Timing:
    """Each list has a figure for `native`, and then one for `netlogo` if the job ran there too."""

    HEADER: ClassVar[tuple[str, ...]] = (
        "Work",
        "Command",
        "Python, cold",
        "Python, warm",
        "MB",
        "MB, Python",
    )
    work: str
    seconds: list[tuple[float, ...]]
    megabytes: list[tuple[float, ...]]

    def cells(self) -> tuple[str, ...]:
        times = (
            duration(ours) + "".join(f" / {duration(each)} ({each / ours:.1f})" for each in theirs)
            for ours, *theirs in zip(*self.seconds, strict=True)
        )
        sizes = (" / ".join(f"{each:.0f}" for each in both) for both in zip(*self.megabytes, strict=True))
        return self.work, *times, *sizes


def starts() -> Iterator[Row]:
    """What a new user waits for. A first use has an empty cache."""
    commands = [
        f"score irrigation '{RULE}'",
        "learn public-goods --mode threshold --experiences 1000 --no-figures",
        *(["run irrigation --ticks 1 --engine netlogo"] if "netlogo" in engines() else []),
        "doctor",
    ]
    for words in map(shlex.split, commands):
        name = " ".join(words[:1] + words[-2:] * ("--engine" in words))
        with TemporaryDirectory() as folder:
            empty = {"PYBRIDGE_CACHE": folder, "NUMBA_CACHE_DIR": folder}
            for when in ("first use", "warm"):
                done = run_process([*PYBRIDGE, *words], Path(folder), empty)
                yield Row(f"`pybridge {name}`, {when}", done.seconds, note=f"{done.megabytes:.0f} MB")
    yield Row("`pybridge --help`", run_process([*PYBRIDGE, "--help"], Path()).seconds)


def rows() -> Iterator[Timing]:
    with TemporaryDirectory() as name:
        shared = Path(name)
        run_process([*PYBRIDGE, *shlex.split(TOWN)], shared)
        for job in JOBS:
            for size in (job.size, 10 * job.size):
                run, town = ((shared / each).as_posix() for each in (f"run{size}", "town"))
                fields = {"n": size, "run": run, "town": town}
                used = engines() if "{engine}" in job.command else ["native"]
                seconds, megabytes = zip(
                    *(_time(job, fields | {"engine": each}) for each in used), strict=True
                )
                yield Timing(f"`{job.command.split()[0]}`, {size:,} {job.unit}", [*seconds], [*megabytes])


def _time(job: Job, fields: dict[str, object]) -> tuple[tuple[float, ...], tuple[float, ...]]:
    with TemporaryDirectory() as folder:
        words = [word.format(**fields) for word in shlex.split(job.command)]
        command = run_process([*PYBRIDGE, *words], Path(folder))
        script = CALL_TWICE.format(call=job.call.format(**fields))
        python = run_process([sys.executable, "-c", script], Path(folder))
    cold, warm = map(float, python.output.split()[-2:])
    return (command.seconds, cold, warm), (command.megabytes, python.megabytes)
