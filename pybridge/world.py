"""A loaded model, the same on every engine."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from pybridge.clearing import Clearing
from pybridge.errors import PybridgeError
from pybridge.language.annotations import read_annotations
from pybridge.parameters import Parameters
from pybridge.recording import TICK, column_names, record, to_frame
from pybridge.rules import procedures_with

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

    from pybridge.engines.base import Engine
    from pybridge.injection import Decisions, Policy
    from pybridge.language.annotations import Annotations, Site
    from pybridge.language.model import Model
    from pybridge.values import Value

_CLEARS = re.compile(r"(?<![^\s\[(])(setup|clear-all|ca|clear-globals)(?![^\s\])])", re.IGNORECASE)


class World:
    """Made by `pybridge.load`. Code runs as the observer, and each distinct text is compiled once.

    Keyword arguments reach the code as local variables, so pass values that way and do not paste them in:
    `world.command("set density d", d=0.7)`.
    """

    def __init__(self, model: Model, engine: Engine, engine_reason: str) -> None:
        self.model = model
        self.engine = engine
        self.engine_reason = engine_reason
        """Why this engine runs the model, as a clause that follows "because"."""
        self._parameters = Parameters(model, engine)
        self._rules: dict[Site, str] = {}
        self._globals_unchecked = False

    def __repr__(self) -> str:
        return f"<World {self.model.path.name} on {self.describe_engine()}>"

    def describe_engine(self) -> str:
        return f"{self.engine.name} (NetLogo {self.engine.version}), because {self.engine_reason}"

    # Code

    def command(self, code: str, /, **inputs: object) -> bool:
        """Run commands as NetLogo's Command Center does. Reports whether they ended with `stop`."""
        stopped = self.engine.command(code, inputs)
        if self._globals_unchecked and _CLEARS.search(code):
            self._check_globals(code)
        return stopped

    def report(self, code: str, /, **inputs: object) -> Any:
        """Report a value: a float, bool, str, list, agent, `AgentSet`, or None for `nobody`."""
        return self.engine.report(code, inputs)

    def report_array(self, code: str, /, **inputs: object) -> NDArray[np.float64]:
        """Report a list of numbers, or of equally long lists of numbers, as one array."""
        return self.engine.report_array(code, inputs)

    def measure(self, code: str, /, **inputs: object) -> Any:
        """`report` on a copy of the random generator, which leaves the run's course as it was."""
        return self.engine.report(code, inputs, local=True)

    def measure_array(self, code: str, /, **inputs: object) -> NDArray[np.float64]:
        """`report_array` on a copy of the random generator."""
        return self.engine.report_array(code, inputs, local=True)

    def take_output(self) -> str:
        """What the model printed since the last call."""
        return self.engine.take_output()

    @contextmanager
    def time_limit(self, seconds: float | None) -> Iterator[None]:
        """Stop code that still runs `seconds` from now with `TimeLimitError`. None sets no limit."""
        outer = self.engine.deadline
        if seconds is not None:
            deadline = time.monotonic() + seconds
            self.engine.deadline = deadline if outer is None else min(outer, deadline)
        try:
            yield
        finally:
            self.engine.deadline = outer

    # Parameters and rules

    @property
    def parameters(self) -> dict[str, Value]:
        """The value of each slider, switch, chooser and input box, and of each global that was set."""
        return self._parameters.read()

    def set_parameters(self, values: Mapping[str, object]) -> None:
        """Set widgets' variables. A plain global can be set too, unless `setup` then clears it."""
        self._parameters.set(values)
        self._globals_unchecked = bool(self._parameters.globals)

    def set_rule(self, code: str, site: int = 0) -> None:
        """Put `code` in place of the line below an `@EvolveNextLine`. The world keeps its state."""
        sites = self._annotations.sites
        if not 0 <= site < len(sites):
            raise PybridgeError(
                f"{self.model.path.name} has {len(sites)} lines marked with @EMD @EvolveNextLine, "
                f"so there is no rule number {site} to replace."
            )
        chosen = sites[site]
        beside = {other: rule for other, rule in self._rules.items() if other.procedure == chosen.procedure}
        (source,) = procedures_with(beside | {chosen: code}).values()
        self.engine.redefine(source, chosen.first_line)
        self._rules[chosen] = code

    def reset(self) -> None:
        """Make the world as it was when the file was loaded, parameters included. Rules stay."""
        self._clearing.clear()
        self._parameters.restore_initial()
        self._globals_unchecked = False

    @cached_property
    def _annotations(self) -> Annotations:
        return read_annotations(self.model)

    @cached_property
    def _clearing(self) -> Clearing:
        return Clearing(self.model, self.engine)

    def _check_globals(self, setup: str) -> None:
        self._globals_unchecked = False
        self._parameters.check_globals(setup)

    # Runs

    def setup(self, code: str = "setup", seed: int | None = None) -> None:
        """Seed the generator and run `code`. Raises `ParameterError` if it clears a global that was set."""
        if seed is not None:
            self.engine.command("random-seed pybridge-seed", {"pybridge-seed": seed})
        self.engine.command(code)
        self._check_globals(code)

    def run(
        self,
        setup: str = "setup",
        go: str = "go",
        ticks: int = 100,
        reporters: str | Iterable[str] = (),
        seed: int | None = None,
    ) -> pd.DataFrame:
        """Clear the world, set it up, and run `go` up to `ticks` times: a row for the start and each step.

        The columns are `tick` and each reporter. The rows end when the model stops. Each run starts alike,
        with the parameters that were set, whatever an earlier run did to them.
        """
        names = column_names(reporters)
        return to_frame(self.rows(setup, go, ticks, names, seed), names)

    def rows(
        self,
        setup: str = "setup",
        go: str = "go",
        ticks: int = 100,
        reporters: str | Iterable[str] = (),
        seed: int | None = None,
    ) -> Generator[list[Value], None, None]:
        """`run`, yielding each row as a list as soon as it is measured."""
        self._clearing.clear()
        before = self._parameters.begin_run()
        try:
            self.setup(setup, seed)
            yield from record(self.engine, go, ticks, column_names(reporters))
        finally:
            # Also after a time limit, or the next run would inherit this one's changes.
            deadline, self.engine.deadline = self.engine.deadline, None
            with suppress(PybridgeError):  # The world may have been closed before the last row was read.
                self._parameters.end_run(before)
            self.engine.deadline = deadline

    def step(
        self,
        policy: Policy,
        *,
        agents: str = "turtles",
        senses: str | Sequence[str],
        action: str | Sequence[str],
        go: str = "go",
        ticks: int = 1,
    ) -> Decisions:
        """Each tick, read the agents' `senses` as an array, set `action` as `policy` decides, and `go`."""
        return self._step(
            self.engine, policy, agents=agents, senses=senses, action=action, go=go, ticks=ticks
        )

    @cached_property
    def _step(self) -> Callable[..., Decisions]:
        """Imported once and late: it needs NumPy, and an import statement would cost each tick 1 µs."""
        from pybridge.injection import step

        return step

    # Agents as tables

    def agent_report(self, agents: str, variables: str | Iterable[str] = ()) -> pd.DataFrame:
        """A row for each agent, sorted: who (or pxcor and pycor, or end1 and end2), then each reporter."""
        from pybridge.agent_tables import read_agents

        return read_agents(self.engine, agents, column_names(variables))

    def agent_set(self, table: pd.DataFrame, agent_name: str | None = None) -> None:
        """Write a table like `agent_report`'s back. A breed of links needs its singular `agent_name`."""
        from pybridge.agent_tables import write_agents

        write_agents(self.engine, table, agent_name)

    # pyNetLogo's names

    def write_NetLogo_attriblist(self, agent_data: pd.DataFrame, agent_name: str) -> None:
        """`agent_set` under pyNetLogo's name."""
        self.agent_set(agent_data, agent_name)

    def patch_report(self, attribute: str) -> pd.DataFrame:
        """A patch variable laid out as the view is: pycor down the rows, pxcor along the columns."""
        from pybridge.agent_tables import read_patches

        return read_patches(self.engine, attribute)

    def patch_set(self, attribute: str, data: object) -> None:
        """Set a patch variable from a table or array that is laid out as the view is."""
        from pybridge.agent_tables import write_patches

        write_patches(self.engine, attribute, data)

    def repeat_command(self, netlogo_command: str, reps: int) -> None:
        self.engine.command(f"repeat pybridge-reps [ {netlogo_command}\n]", {"pybridge-reps": reps})

    def repeat_report(
        self, netlogo_reporter: str | Iterable[str], reps: int, go: str = "go", include_t0: bool = True
    ) -> pd.DataFrame:
        """Go on from the present state for up to `reps` steps. The table is indexed by tick."""
        names = column_names(netlogo_reporter)
        return to_frame(record(self.engine, go, reps, names, include_t0), names).set_index(TICK)

    def report_while(
        self, netlogo_reporter: str, condition: str, command: str = "go", max_seconds: float | None = 10
    ) -> list[Any]:
        """The reporter's value after each `command`, until `condition` fails or the model stops."""
        values = []
        with self.time_limit(max_seconds or None):
            while self.measure(f"not not ({condition}\n)") and not self.command(command):
                values.append(self.measure(netlogo_reporter))
        return values

    def close(self) -> None:
        """Free the engine. Closing twice does no harm."""
        self.engine.close()

    kill_workspace = close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
