"""The objective that a new study starts with: the user's data, one reporter, or stand-in data."""

import io
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from evolution.observations import (
    CALENDAR_YEAR,
    PLACEHOLDER,
    TICK_COLUMNS,
    name_key,
    named_time,
    possible_time,
)
from evolution.porting.interface import PortError, listed, slug
from pybridge.spelling import fold
from pybridge.tables import Table, TableError, write_table
from pybridge.values import Value

MAX_PLACEHOLDER_COLUMNS = 3
Pairing: TypeAlias = Callable[[str, Mapping[str, str]], str]
"""From a column and the model's reporters by name, to a name or NetLogo code."""

_FUNCTION = '''def fitness(results):
    """`results` is one run, with a column for each reporter and a row for each measurement."""
    return results[{name!r}].iloc[-1]
'''


@dataclass
class Goal:
    summary: str
    reporters: dict[str, str]
    objective: dict[str, object]
    file: tuple[str, bytes]
    """The name and contents of the file that the objective needs."""
    measure: str = "ticks"
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def reporter_goal(direction: str, reporter: str, known: Mapping[str, str]) -> Goal:
    code = resolve(reporter, known)
    name = slug(reporter) or "result"
    objective: dict[str, object] = {"goal": direction, "function": "objective.py:fitness"}
    file = ("objective.py", _FUNCTION.format(name=name).encode())
    return Goal(f"{direction} the last value of {code}", {name: code}, objective, file, "end")


def resolve(reporter: str, known: Mapping[str, str]) -> str:
    """The code of the monitor or pen that has this name, or else the text itself as code."""
    return next((code for name, code in known.items() if name_key(name) == name_key(reporter)), reporter)


@dataclass(frozen=True)
class Timing:
    """How a table's rows lie in time."""

    column: str | None
    """Empty if the user has said that there is none, and None if none was found."""
    start: float = 0
    last_tick: int | None = None


def find_timing(table: Table, column: str | None, start: float | None) -> Timing:
    column = named_time(table) if column is None else column
    if not column:
        if start is not None:
            raise PortError("--start needs a column of times. Name it with --time.")
        return Timing(column)
    try:
        times = table.numbers(column)
    except TableError as error:
        raise PortError(
            f'{error}\nThe column "{column}" must count ticks, years or the like. Name another with --time.'
        ) from None
    if start is None:
        start = min(times) if min(times) >= CALENDAR_YEAR and fold(column) not in TICK_COLUMNS else 0
    if not -math.inf < start <= min(times):
        raise PortError(f'"{column}" begins at {min(times):g}, which is before tick 0. Lower --start.')
    return Timing(column, start, math.ceil(max(times) - start))


def _paired(
    table: Table, timing: Timing, matches: Mapping[str, str], known: Mapping[str, str], ask: Pairing | None
) -> dict[str, str]:
    """The code for each column but the time's. It is empty where the column is left out."""
    by_name = {name_key(key): code for name, code in known.items() for key in (code, name)}
    given = {fold(column): resolve(reporter, known) for column, reporter in matches.items()}
    names = [column for column in table.columns if fold(column) not in ("", fold(timing.column or ""))]
    codes = {column: given.get(fold(column)) or by_name.get(name_key(column), "") for column in names}
    left = [column for column in names if not codes[column]]
    if timing.column is None and (doubtful := possible_time(table, left, range(len(table)))):
        raise PortError(
            f'The column "{doubtful}" of {table.path.name} may be the time. If so, add --time "{doubtful}". '
            'If every row describes the end of a run, add --time "".'
        )
    for column in filter(table.is_numeric, left):
        codes[column] = resolve(answer, known) if ask and (answer := ask(column, known)) else ""
    if not any(codes.values()):
        example = f"{next(filter(table.is_numeric, names), 'COLUMN')}={next(iter(known))}"
        raise PortError(
            f"No column of {table.path.name} ({listed(names)}) is named after something that the model "
            f"measures ({listed(known)}).\n"
            f'Pair each with one of these or with NetLogo code, as in --match "{example}".'
        )
    return codes


def data_goal(
    table: Table, timing: Timing, matches: Mapping[str, str], known: Mapping[str, str], ask: Pairing | None
) -> Goal:
    """`known` has every reporter that a column may be named after."""
    paired = _paired(table, timing, matches, known, ask)
    codes = {column: code for column, code in paired.items() if code}
    columns = {column: slug(column) or f"column-{index}" for index, column in enumerate(codes, 1)}
    if len(set(columns.values())) < len(columns):
        columns = {column: column for column in codes}
    sizes = []
    for column in filter(table.is_numeric, codes):
        sizes.append(max(abs(value) for value in table.numbers(column, allow_empty=True) if value == value))
    objective: dict[str, object] = {"goal": "minimize", "observations": table.path.name}
    objective |= {"tick": timing.column or ""} | ({"start": timing.start} if timing.start else {})
    when = (
        f'"{timing.column}" {timing.start:g} is tick 0'
        if timing.column
        else "every row is of the end of a run"
    )
    goal = Goal(
        f"the distance from {table.path.name}, where {when}"
        + "".join(f"\n  {column}: {code}" for column, code in codes.items()),
        {columns[column]: code for column, code in codes.items()},
        objective | _distance(sizes),
        (table.path.name, table.path.read_bytes()),
        "ticks" if timing.column else "end",
        columns,
    )
    if left := [column for column in paired if column not in codes]:
        goal.notes.append(
            f"No reporter matches these columns, so they are left out: {listed(left)}. To use one, port "
            'again with --match "COLUMN=REPORTER", or add it to [reporters] and [objective.columns].'
        )
    return goal


def placeholder_goal(known: Mapping[str, str], ticks: list[Value], values: Mapping[str, list[Value]]) -> Goal:
    """Stand-in data from the model as it is. It shows the format, and makes the study run at once."""
    varying = [name for name, code in known.items() if len(set(map(str, values[code]))) > 1]
    reporters = {name: known[name] for name in (varying or list(known))[:MAX_PLACEHOLDER_COLUMNS]}
    if not reporters:
        raise PortError(
            "No monitor, plot, experiment or global of the model gives a number on every tick. "
            "Say what to measure with --maximize, --minimize, or --observed and --match."
        )
    columns = [[float(x) for x in values[code] if isinstance(x, float | bool)] for code in reporters.values()]
    # Where `go` does not tick, only the last state has a time of its own.
    rows = {tick: row for tick, *row in zip(map(str, ticks), *columns, strict=True)}
    text = io.StringIO()
    write_table(text, ["tick", *reporters], ([tick.removesuffix(".0"), *row] for tick, row in rows.items()))
    objective = {"goal": "minimize", "observations": PLACEHOLDER} | _distance(
        [max(map(abs, column)) for column in columns]
    )
    return Goal(
        f"the distance from {PLACEHOLDER} ({', '.join(reporters)})",
        reporters,
        objective,
        (PLACEHOLDER, text.getvalue().encode()),
        columns={name: name for name in reporters},
        notes=[f"{PLACEHOLDER} is one run of the model itself. Name your own data under [objective]."],
    )


def _distance(sizes: list[float]) -> dict[str, object]:
    """Columns in very different units are scaled, so that the largest does not decide alone."""
    unlike = bool(sizes) and min(sizes) > 0 and max(sizes) > 10 * min(sizes)
    return {"distance": "rmse", "scale": "mean" if unlike else "none", "combine": "rms"}
