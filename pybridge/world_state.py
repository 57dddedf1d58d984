"""A world's whole state, read through any engine without drawing a random number.

Each kind of agent takes at most two calls: one array for the numbers, and one list for all other values.
All calls run the same reporter, since compiling costs either engine more than reading does.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pybridge.engines.base import Engine
from pybridge.errors import RunError
from pybridge.language.literals import format_number
from pybridge.language.names import LINK_VARIABLES, PATCH_VARIABLES, TURTLE_VARIABLES
from pybridge.language.tree import Program

# Numbers that no model holds stand for the commonest other values, and for "look in the text".
_STAND_INS = {1.0123e308: "true", 1.0124e308: "false", 1.0125e308: '""', 1.0126e308: "nobody"}
_IN_TEXT = 1.0127e308
_END = "<|>"
_AS_NUMBER = (
    "[pybridge-v -> (ifelse-value is-number? pybridge-v [pybridge-v] "
    + " ".join(f"pybridge-v = {text} [{number!r}]" for number, text in _STAND_INS.items())
    + f" [{_IN_TEXT!r}])]"
)
# It is given itself, to recurse. Agentsets with no name of their own are spelt out.
_SPELT_OUT = r"""[[pybridge-f pybridge-v] -> (ifelse-value
  is-string? pybridge-v [(word "\"" pybridge-v "\"")]
  is-list? pybridge-v [map [pybridge-item -> (runresult pybridge-f pybridge-f pybridge-item)] pybridge-v]
  is-agentset? pybridge-v and first (word pybridge-v) = "(" [fput "agentset" sort pybridge-v]
  [pybridge-v])]"""
_NEEDS_TEXT = (
    f"[pybridge-v -> not (is-number? pybridge-v or member? pybridge-v [{' '.join(_STAND_INS.values())}])]"
)
# A column that holds one string throughout, such as a shape, is given once.
_AS_TEXT = f"""[pybridge-c -> (word
  map [pybridge-v -> word (runresult pybridge-s pybridge-s pybridge-v) "{_END}"]
  ifelse-value is-string? first pybridge-c and empty? remove first pybridge-c pybridge-c
    [sublist pybridge-c 0 1] [pybridge-c])]"""
# Without `pybridge-columns`, the rows as numbers. With them, a string for each.
_READER = f"""(runresult [[pybridge-rows pybridge-s] -> ifelse-value empty? pybridge-columns
  [map [pybridge-row -> map {_AS_NUMBER} pybridge-row] pybridge-rows]
  [map {_AS_TEXT} map [pybridge-i ->
    filter {_NEEDS_TEXT} map [pybridge-row -> item pybridge-i pybridge-row] pybridge-rows] pybridge-columns]
] (ifelse-value {{}} [[]]) {_SPELT_OUT})"""
_WORLD = ("min-pxcor", "max-pxcor", "min-pycor", "max-pycor")


@dataclass(frozen=True)
class Table:
    """The variables of one kind of agent: a row for each agent, in the order of `sort`."""

    kind: str
    variables: tuple[str, ...]
    numbers: NDArray[np.float64]
    texts: dict[str, list[str]]
    """For each variable, in row order, the values that are not in `numbers`."""

    def cells(self, variable: str) -> list[str]:
        """One variable's values as text, which is equal only for equal values."""
        texts = iter(self.texts.get(variable, ()))
        column = self.numbers[:, self.variables.index(variable)].tolist()
        return [next(texts) if x == _IN_TEXT else _STAND_INS.get(x) or format_number(x) for x in column]

    def digest(self, variable: str) -> str:
        # Adding zero makes -0 into 0, which NetLogo takes for the same number.
        column = self.numbers[:, self.variables.index(variable)] + 0.0
        return digest(column.tobytes() + _END.join(self.texts.get(variable, ())).encode(errors="replace"))

    def agent(self, row: int) -> str:
        if self.kind == "observer":
            return "the observer"
        keys = [
            variable for variable in ("who", "pxcor", "pycor", "end1", "end2") if variable in self.variables
        ]
        return " ".join([self.kind, *[self.cells(key)[row].strip("()").split()[-1] for key in keys]])


@dataclass(frozen=True)
class State:
    ticks: float | None
    generator: tuple[int, ...]
    tables: dict[str, Table]
    """By the agentset's name: "observer", "patches", "turtles" (those of no breed), each breed, and so on."""

    def digests(self) -> dict[str, str]:
        """A short fingerprint of each variable, for keeping."""
        found = {"ticks": str(self.ticks), "generator": digest(repr(self.generator).encode())}
        for name, table in self.tables.items():
            if len(table.numbers):
                found |= {f"{variable} of {name}": table.digest(variable) for variable in table.variables}
        return found


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=5).hexdigest()


def read_state(engine: Engine, program: Program) -> State:
    try:
        ticks = engine.report_array("(list ticks)").item()
    except RunError:
        ticks = None
    groups = list(_groups(program))
    branches = (f"pybridge-table = {index} [{_rows(*group[2:])}]" for index, group in enumerate(groups))
    reader = _READER.format(" ".join(branches))
    tables = {
        name: _read_table(engine, reader, index, kind, variables)
        for index, (name, kind, _, variables) in enumerate(groups)
    }
    return State(ticks, engine.random_state(), tables)


def _groups(program: Program) -> Iterator[tuple[str, str, str, tuple[str, ...]]]:
    """The name, the kind of agent, the agentset and the variables of each table."""
    yield "observer", "observer", "", (*_WORLD, *program.widget_globals, *program.globals)
    yield "patches", "patch", "patches", (*PATCH_VARIABLES, *program.patches_own)
    for kind, built_in, declared, breeds in (
        ("turtle", TURTLE_VARIABLES, program.turtles_own, program.breeds),
        ("link", LINK_VARIABLES, program.links_own, program.link_breeds),
    ):
        common = tuple(name for name in (*built_in, *declared) if name != "breed")
        # `breed = turtles` would not do: it compares the members.
        has_breed = " or ".join(f"is-{breed.singular}? self" for breed in breeds.values())
        yield f"{kind}s", kind, f"{kind}s with [not ({has_breed})]" if breeds else f"{kind}s", common
        for breed in breeds.values():
            yield breed.plural, breed.singular, breed.plural, (*common, *breed.variables)


def _rows(agents: str, variables: tuple[str, ...]) -> str:
    row = f"(list {' '.join(variables)})"
    return f"map [pybridge-a -> [{row}] of pybridge-a] sort {agents}" if agents else f"(list {row})"


def _read_table(engine: Engine, reader: str, index: int, kind: str, variables: tuple[str, ...]) -> Table:
    inputs = {"pybridge-table": index, "pybridge-columns": []}
    numbers = engine.report_array(reader, inputs).reshape(-1, len(variables))
    counts = (numbers == _IN_TEXT).sum(axis=0)
    texts = {}
    if columns := counts.nonzero()[0].tolist():
        found: Any = engine.report(reader, inputs | {"pybridge-columns": columns})
        for column, text in zip(columns, found, strict=True):
            own = f"{text[1:-1]} ".split(f"{_END} ")[:-1]
            texts[variables[column]] = own * int(counts[column]) if len(own) == 1 else own
    return Table(kind, variables, numbers, texts)
