"""Agents' variables as pandas tables. Neither reading nor writing draws a random number."""

from collections.abc import Sequence

import pandas as pd

from pybridge.engines.base import Engine
from pybridge.errors import PybridgeError
from pybridge.values import variable_name

# The columns that identify each kind of agent, and the reporters that fill them.
_KEYS = {
    "turtle": {"who": "who"},
    "patch": {"pxcor": "pxcor", "pycor": "pycor"},
    "link": {"end1": "[who] of end1", "end2": "[who] of end2"},
}


def read_agents(engine: Engine, agents: str, variables: Sequence[str]) -> pd.DataFrame:
    tests = " ".join(f"is-{kind}-set? pybridge-set" for kind in _KEYS)
    answers = engine.report(f"(runresult [pybridge-set -> (list {tests})] ({agents}\n))", local=True)
    assert isinstance(answers, list)
    if True not in answers:
        raise PybridgeError(f"`{agents}` is not a set of turtles, patches or links.")
    keys = list(_KEYS.values())[answers.index(True)]
    columns = keys | {variable: variable for variable in variables if variable not in keys}
    frame = pd.DataFrame({name: _column(engine, agents, reporter) for name, reporter in columns.items()})
    return frame.astype(dict.fromkeys(keys, "int64"))


def write_agents(engine: Engine, table: pd.DataFrame, singular: str | None) -> None:
    table = table.reset_index(drop=not any(table.index.names))
    names = [variable_name(column) for column in table.columns]
    kind = next((kind for kind, keys in _KEYS.items() if keys.keys() <= set(names)), None)
    if kind is None:
        raise PybridgeError("The table needs the column who, or pxcor and pycor, or end1 and end2.")
    inputs = {f"pybridge-column-{index}": _values(table.iloc[:, index]) for index in range(len(names))}
    cells = {name: f"pybridge-{index}" for index, name in enumerate(names)}
    agent = " ".join([variable_name(singular or kind), *[cells[key] for key in _KEYS[kind]]])
    sets = " ".join(f"set {name} {cell}" for name, cell in cells.items() if name not in _KEYS[kind])
    each_row = f"(foreach {' '.join(inputs)} [[{' '.join(cells.values())}] -> "
    # Every agent is looked up first, so that a table with a stale row changes nothing.
    numbers = ' " " '.join(cells[key] for key in _KEYS[kind])
    missing = f'if ({agent}) = nobody [ error (word "There is no {agent.split()[0]} " {numbers} ".") ]'
    engine.command(f"{each_row}{missing} ]) {each_row}ask {agent} [ {sets} ] ])", inputs)


def read_patches(engine: Engine, attribute: str) -> pd.DataFrame:
    columns, rows = _grid(engine)
    values = _column(engine, "patches", attribute)
    width = len(columns)
    return pd.DataFrame([values[at : at + width] for at in range(0, len(values), width)], rows, columns)


def write_patches(engine: Engine, attribute: str, data: object) -> None:
    columns, rows = _grid(engine)
    grid = pd.DataFrame(data)  # type: ignore[call-overload]
    if grid.shape != (len(rows), len(columns)):
        raise PybridgeError(
            f"The world has {len(rows)} rows and {len(columns)} columns of patches, "
            f"but the table has {grid.shape[0]} and {grid.shape[1]}."
        )
    engine.command(
        "(foreach (sort patches) pybridge-values [[pybridge-patch pybridge-value] -> "
        f"ask pybridge-patch [ set {variable_name(attribute)} pybridge-value ] ])",
        {"pybridge-values": _values(pd.Series(grid.to_numpy().ravel()))},
    )


def _grid(engine: Engine) -> tuple[range, range]:
    """The pxcor of each column and the pycor of each row, in the order of `sort patches`."""
    left, right, bottom, top = map(int, engine.report_array("(list min-pxcor max-pxcor min-pycor max-pycor)"))
    return range(left, right + 1), range(top, bottom - 1, -1)


def _column(engine: Engine, agents: str, reporter: str) -> list[object]:
    code = f"map [pybridge-agent -> [{reporter}\n] of pybridge-agent] sort ({agents}\n)"
    values = engine.report(code, local=True)
    assert isinstance(values, list)
    return list(values)


def _values(column: "pd.Series[float]") -> object:
    return column.to_numpy() if column.dtype.kind in "iuf" else column.tolist()
