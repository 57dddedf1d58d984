"""The engine that a study will run on, beside the other one."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial

from evolution.checks.findings import Findings
from pybridge import World, load
from pybridge.agreement import compare_worlds
from pybridge.errors import InstallationError, TimeLimitError, UnsupportedError
from pybridge.studies import Simulation

SECONDS = 60


@contextmanager
def other_engine(world: World, values: Mapping[str, object]) -> Iterator[Callable[[], World]]:
    """Yields a function that gives the other engine's world. Java takes seconds, so it starts at once."""
    start = partial(load, world.model, dialect=int(world.engine.version[0]), parameters=values)
    if world.engine.name != "native":
        yield partial(start, "native")
        return
    with ThreadPoolExecutor(1) as thread:
        starting = thread.submit(start, "netlogo")
        try:
            yield starting.result
        finally:
            if not starting.exception():
                starting.result().close()


def compare(
    world: World, wait: Callable[[], World], study: Simulation, ticks: int, seed: int, findings: Findings
) -> str:
    """Run both from setup, and say how they compared. `world` must be as loaded, with its parameters set."""
    try:
        other = wait()
    except UnsupportedError:
        return "not compared, since only NetLogo runs this model"
    except InstallationError as error:
        return f"not compared. {str(error).splitlines()[0]}"
    started = time.monotonic()
    with other, suppress(TimeLimitError), other.time_limit(SECONDS), world.time_limit(SECONDS):
        difference = compare_worlds(world, other, study.setup, study.go, ticks, seed)
        if difference is None:
            return f"native and NetLogo are identical in every variable after setup and {ticks} steps"
        findings.error(f"The engines differ. {difference} Use --engine netlogo, and report this.")
        return f"native and NetLogo differ at step {difference.step}"
    return f"no difference in {time.monotonic() - started:.0f} s, which was too short for {ticks} steps"
