"""Run a model on two engines side by side, and find the first place where they differ."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike

from pybridge.errors import RunError
from pybridge.language.literals import format_number
from pybridge.language.model import Model
from pybridge.language.parser import parse_program
from pybridge.loading import load
from pybridge.world import World
from pybridge.world_state import State, Table, digest, read_state

_SHOWN = 200


@dataclass(frozen=True)
class Step:
    """A world after one command."""

    command: str
    state: State
    error: str | None
    """The message, if the command failed."""


@dataclass(frozen=True)
class Difference:
    step: int
    """0 after setup, then 1 after the first `go`, and so on."""
    command: str
    ticks: float | None
    variable: str
    """A variable, or "the error", "the tick counter", "the number of X" or "the random generator"."""
    agent: str | None
    values: dict[str, str]
    """What each engine has, by its name."""

    def __str__(self) -> str:
        tick = "" if self.ticks is None else f", tick {format_number(self.ticks)}"
        subject = f"{self.variable} of {self.agent}" if self.agent else self.variable
        values = " and ".join(f"{value[:_SHOWN]} on {engine}" for engine, value in self.values.items())
        return f"After `{self.command}` (step {self.step}{tick}), {subject} is {values}."


def compare_engines(
    model: str | PathLike[str] | Model,
    setup: str = "setup",
    go: str = "go",
    ticks: int = 50,
    seed: int = 0,
    parameters: Mapping[str, object] | None = None,
) -> Difference | None:
    """Load the model on `native` and on NetLogo, and compare them after `setup` and after each `go`."""
    with (
        load(model, "native", parameters=parameters) as native,
        load(model, "netlogo", parameters=parameters) as netlogo,
    ):
        return compare_worlds(native, netlogo, setup, go, ticks, seed)


def compare_worlds(
    first: World, second: World, setup: str = "setup", go: str = "go", ticks: int = 50, seed: int = 0
) -> Difference | None:
    """The same for two worlds whose parameters and rules are already set. None means that they agree.

    Every variable of every agent is compared, with the tick counter and the generator's state. An error
    ends the comparison, and counts as agreement only if both give the same message in the same state.
    """
    commands = [f"random-seed {seed} {setup}", *[go] * ticks]
    for index, (one, other) in enumerate(zip(steps(first, commands), steps(second, commands), strict=True)):
        for variable, agent, *values in differences(one, other):
            names = (
                first.engine.name,
                second.engine.name + " again" * (first.engine.name == second.engine.name),
            )
            return Difference(
                index, one.command, other.state.ticks, variable, agent, dict(zip(names, values, strict=True))
            )
    return None


def steps(world: World, commands: Iterable[str]) -> Iterator[Step]:
    """Run the commands in turn, up to the first that fails."""
    program = parse_program(world.model, int(world.engine.version[0]))
    for command in commands:
        message = None
        try:
            world.command(command)
        except RunError as error:
            message = error.message
        yield Step(command, read_state(world.engine, program), message)
        if message is not None:
            return


def differences(one: Step, other: Step) -> Iterator[tuple[str, str | None, str, str]]:
    """Each variable that differs, with the first agent in which it does, and the two values."""
    if one.error != other.error:
        yield "the error", None, repr(one.error), repr(other.error)
    a, b = one.state, other.state
    if a.ticks != b.ticks:
        yield "the tick counter", None, str(a.ticks), str(b.ticks)
    for name, table in a.tables.items():
        yield from _table_differences(name, table, b.tables[name])
    if a.generator != b.generator:
        yield "the random generator", None, _generator(a), _generator(b)


def _table_differences(name: str, a: Table, b: Table) -> Iterator[tuple[str, str | None, str, str]]:
    if len(a.numbers) != len(b.numbers):
        yield f"the number of {name}", None, str(len(a.numbers)), str(len(b.numbers))
        return
    for variable in a.variables:
        if a.digest(variable) != b.digest(variable):
            pairs = enumerate(zip(a.cells(variable), b.cells(variable), strict=True))
            row, (x, y) = next((row, pair) for row, pair in pairs if pair[0] != pair[1])
            yield variable, b.agent(row), x, y


def _generator(state: State) -> str:
    *words, position, gaussian = state.generator
    return f"at word {position} of block {digest(repr(words).encode())}" + " with a spare Gaussian" * (
        gaussian != -1
    )
