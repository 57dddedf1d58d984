"""What a model can learn of its surroundings: the time, NetLogo's version, and the model's shapes."""

import time
from datetime import datetime
from pathlib import Path

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.memory import View
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, List
from pybridge.errors import UnsupportedError

_NAP = 0.02


class Clock:
    def __init__(self, engine: Host) -> None:
        self.started = time.monotonic()
        self.run = 0
        self.last_times: dict[tuple[int, int], float] = {}


@primitive("timer")
@host
def timer(engine: Host) -> float:
    return round(time.monotonic() - engine.state(Clock).started, 3)


@primitive("reset-timer")
@host
def reset_timer(engine: Host) -> None:
    engine.state(Clock).started = time.monotonic()


@primitive("__nano-time")
@host
def nano_time(engine: Host) -> float:
    return float(time.monotonic_ns())


@primitive("wait")
@host
def wait(engine: Host, seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        engine.check_time()
        time.sleep(min(left, _NAP))


@primitive("every/due")
@host
def is_due(engine: Host, me: Agent | None, number: int, seconds: float) -> bool:
    """Whether the `every` with this number runs. NetLogo starts its clocks anew in each command and `ask`."""
    clock, now = engine.state(Clock), time.monotonic()
    if clock.run != engine.runs:
        clock.run, clock.last_times = engine.runs, {}
    key = number, me.address if isinstance(me, View) else 0
    if key in clock.last_times and now < clock.last_times[key] + seconds:
        raise UnsupportedError(
            "The native engine does not support reaching one `every` twice in a command, "
            "where the result depends on the computer's speed."
        )
    clock.last_times[key] = now
    return True


@primitive("date-and-time")
@host
def date_and_time(engine: Host) -> str:
    now = datetime.now()
    return f"{now:%I:%M:%S}.{now.microsecond // 1000:03} {now:%p %d-%b-%Y}"


@primitive("netlogo-version")
@host
def netlogo_version(engine: Host) -> str:
    return engine.version


@primitive("home-directory")
@host
def home_directory(engine: Host) -> str:
    return str(Path.home())


@primitive("shapes")
@host
def turtle_shapes(engine: Host) -> List:
    return _listed(engine.model.turtle_shapes)


@primitive("link-shapes")
@host
def link_shapes(engine: Host) -> List:
    return _listed(engine.model.link_shapes)


def _listed(shapes: tuple[str, ...]) -> List:
    return sorted(set(shapes), key=lambda name: (name != "default", name))  # type: ignore[return-value]
