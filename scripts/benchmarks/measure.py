"""What the benchmarks share: clocks, and the rows of the table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, ClassVar, Protocol

import psutil

import pybridge
from pybridge.engines.netlogo.installation import find_installations
from pybridge.language.model import Model

PYBRIDGE = (sys.executable, "-m", "pybridge_cli")


class Line(Protocol):
    HEADER: ClassVar[tuple[str, ...]]

    def cells(self) -> tuple[str, ...]: ...


def print_table(lines: Callable[[], Iterable[Line]]) -> None:
    for number, line in enumerate(lines()):
        heading = [line.HEADER, ("---",) * len(line.HEADER)] if number == 0 else []
        for cells in (*heading, line.cells()):
            print("|", " | ".join(cells), "|", flush=True)


@dataclass(frozen=True)
class Row:
    """Times are in seconds."""

    HEADER: ClassVar[tuple[str, ...]] = ("Work", "Time", "Beside", "Ratio", "")
    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    note: str = ""

    def cells(self) -> tuple[str, ...]:
        if not self.theirs:
            return self.work, duration(self.ours), "", "", self.note
        beside = f"{self.peer} {duration(self.theirs)}"
        return self.work, duration(self.ours), beside, f"{self.theirs / self.ours:.1f}", self.note


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def engines() -> list[str]:
    return ["native", "netlogo"] if find_installations() or "NETLOGO_HOME" in os.environ else ["native"]


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of the whole process, so with the threads of Java and of BLAS."""
    start = time.process_time()
    work()
    return time.process_time() - start


def least_seconds(
    work: Callable[[], object], engine: str, before: Callable[[], object] = str, runs: int = 3
) -> float:
    """The least CPU time of runs that go on until it stops falling, since Java compiles while it runs."""
    times: list[float] = []
    seconds = 0.3 if engine == "native" else 2.5
    while len(times) < runs or sum(times) < seconds or min(times[-2:]) < 0.95 * min(times[:-2]):
        before()
        times.append(cpu_seconds(work))
    return min(times)


def load_without_plots(model: Model | Path, engine: str) -> pybridge.World:
    world = pybridge.load(model, engine)
    if engine == "netlogo":
        bridge: Any = world.engine
        bridge.workspace.setShouldUpdatePlots(False)
    return world


@dataclass(frozen=True)
class Finished:
    seconds: float
    megabytes: float
    """The peak resident memory of the process and its workers together."""
    output: str


def run_process(
    command: Sequence[object], folder: Path, settings: Mapping[str, str] | None = None
) -> Finished:
    """By the wall clock, from start to exit."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        environment = {**os.environ, **(settings or {})}
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [*map(str, command)],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
                process.wait(0.1)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{output.read()}{errors.read()}")
        return Finished(seconds, peak / 1e6, output.read())
