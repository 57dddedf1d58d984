"""Run a world tick by tick and measure it, without changing its course."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, TextIO

from pybridge.engines.base import Engine
from pybridge.errors import PybridgeError, RunError
from pybridge.language.literals import to_netlogo
from pybridge.tables import write_table
from pybridge.values import AgentSet, Link, Opaque, Value

if TYPE_CHECKING:
    import pandas as pd

TICK = "tick"


def column_names(reporters: str | Iterable[str]) -> list[str]:
    return [reporters] if isinstance(reporters, str) else list(dict.fromkeys(reporters))


def record(
    engine: Engine, go: str, steps: int, reporters: Sequence[str], include_start: bool = True
) -> Iterator[list[Value]]:
    """Yield the tick and each reporter's value, at the start and after each `go`, until the model stops.

    A model that never starts its tick counter has its steps counted instead. A last `go` that stops before
    it ticks adds no row.
    """
    if steps < 0:
        raise PybridgeError(f"The number of ticks cannot be negative, and it is {steps}.")

    def row(tick: Value) -> list[Value]:
        # One call each, so that no reporter sees the random numbers that another has drawn.
        return [tick, *[engine.report(reporter, local=True) for reporter in reporters]]

    tick = _ticks(engine)
    if include_start:
        yield row(tick or 0.0)
    for step in range(1, steps + 1):
        stopped = engine.command(go)
        previous, tick = tick, _ticks(engine)
        if not stopped or tick != previous:
            yield row(float(step) if tick is None else tick)
        if stopped:
            return


def _ticks(engine: Engine) -> Value:
    try:
        return engine.report("ticks")
    except RunError:
        return None


def to_frame(rows: Iterable[list[Value]], reporters: Sequence[str]) -> pd.DataFrame:
    import pandas as pd

    frame = pd.DataFrame(list(rows), columns=[TICK, *reporters])
    if (frame[TICK] % 1 == 0).all():
        frame[TICK] = frame[TICK].astype("int64")
    return frame


def write_csv(stream: TextIO, rows: Iterator[list[Value]], reporters: Sequence[str]) -> None:
    """Write each row as it arrives. Nothing is written if the first one fails."""
    first = list(islice(rows, 1))
    cells = (
        [value if isinstance(value, str) else _show(value) for value in row] for row in chain(first, rows)
    )
    write_table(stream, [TICK, *reporters], cells)


def _show(value: Value) -> str:
    match value:
        case list():
            return f"[{' '.join(map(_show, value))}]"
        case Link(end1, end2):
            return f"(link {end1} {end2})"
        case AgentSet(agents):
            return _show(list(agents))
        case Opaque(text):
            return text
    return to_netlogo(value)
