"""The objective that a new study starts with: the user's data, one reporter, or stand-in data."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field

from evolution.observations import CALENDAR_YEAR, PLACEHOLDER, TICK_COLUMNS, TIME_COLUMNS, name_key
from evolution.porting.interface import PortError, slug
from pybridge.tables import Table, TableError, fold, write_table
from pybridge.values import Value

MAX_PLACEHOLDER_COLUMNS = 3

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


def time_settings(table: Table) -> tuple[dict[str, object], int | None]:
    """The objective's `tick` and `start` for this table, and the last tick that it observes."""
    column = next((name for name in TICK_COLUMNS + TIME_COLUMNS if name in table), None)
    if column is None:
        return {}, None
    try:
        times = table.numbers(column)
    except TableError as error:
        raise PortError(f'{error}\nThe column "{column}" must count ticks, years or the like.') from None
    start = min(times) if min(times) >= CALENDAR_YEAR and column not in TICK_COLUMNS else 0
    return {"tick": column} | ({"start": start} if start else {}), -int((start - max(times)) // 1)


def data_goal(table: Table, matches: Mapping[str, str], known: Mapping[str, str]) -> Goal:
    """`known` has every reporter that a column may be named after."""
    timing, _ = time_settings(table)
    by_name = {name_key(key): code for name, code in known.items() for key in (code, name)}
    given = {fold(column): resolve(reporter, known) for column, reporter in matches.items()}
    names = [column for column in table.columns if column and fold(column) != timing.get("tick")]
    found = {column: given.get(fold(column)) or by_name.get(name_key(column)) for column in names}
    codes = {column: code for column, code in found.items() if code}
    if not codes:
        raise PortError(
            f"No column of {table.path.name} ({', '.join(names)}) is named after a monitor, pen, global or "
            f'reporter of the model. Pair them, as in --match "{(names or ["column"])[0]}=count turtles".'
        )
    columns = {column: slug(column) or f"column-{index}" for index, column in enumerate(codes, 1)}
    if len(set(columns.values())) < len(columns):
        columns = {column: column for column in codes}
    sizes = []
    for column in filter(table.is_numeric, codes):
        sizes.append(max(abs(value) for value in table.numbers(column, allow_empty=True) if value == value))
    objective = {"goal": "minimize", "observations": table.path.name} | timing | _distance(sizes)
    reporters = {columns[column]: code for column, code in codes.items()}
    goal = Goal(
        f"the distance from {table.path.name} ({', '.join(codes)})",
        reporters,
        objective,
        (table.path.name, table.path.read_bytes()),
        "ticks" if timing else "end",
        columns,
    )
    if timing:
        goal.summary += f', where "{timing["tick"]}" {timing.get("start", 0):g} is tick 0'
    if left := [column for column in names if column not in codes]:
        goal.notes.append(f"No reporter matches these columns, so they are left out: {', '.join(left)}.")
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
