"""Short runs of a model that show what its code alone cannot: which lines run, and what values they see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from evolution.porting.decisions import Decision
from evolution.porting.interface import PortError, listed
from pybridge import World, load
from pybridge.errors import CodeError, CompileError, RunError, TimeLimitError
from pybridge.language.model import Model
from pybridge.language.sources import paste_together
from pybridge.recording import record
from pybridge.values import Value

BY_HAND = "Mark the line that should evolve yourself, with an @EMD @EvolveNextLine comment."
SETUP_SECONDS = 300
GO_SECONDS = 20
SAMPLES = 200
"""Of each decision, spread over a run."""

# `pybridge-note` passes a decision's value on, and keeps it with what each probe reports at that moment.
# `clear-all` may empty the globals at any time. A probe that has failed once is not tried again.
# Within `carefully`, NetLogo's `myself` is `self`, so the asker is passed in and asks again.
_NOTES = """
globals [ pybridge-notes pybridge-failed ]

to-report pybridge-note [ pybridge-id pybridge-asker pybridge-probes pybridge-value ]
  if not is-list? pybridge-notes [ set pybridge-notes n-values DECISIONS [ [] ] ]
  if not is-list? pybridge-failed [ set pybridge-failed [] ]
  if length item pybridge-id pybridge-notes < PER-TICK [
    let pybridge-row fput pybridge-plain pybridge-value n-values length pybridge-probes [ pybridge-index ->
      pybridge-try pybridge-index pybridge-asker item pybridge-index pybridge-probes
    ]
    if is-list? pybridge-notes [
      let pybridge-rows lput pybridge-row item pybridge-id pybridge-notes
      set pybridge-notes replace-item pybridge-id pybridge-notes pybridge-rows
    ]
  ]
  report pybridge-value
end

to-report pybridge-try [ pybridge-index pybridge-asker pybridge-probe ]
  let pybridge-value nobody
  if not member? pybridge-index pybridge-failed [
    carefully [ set pybridge-value pybridge-plain pybridge-result pybridge-asker pybridge-probe ] [ ]
    if pybridge-value = nobody [ set pybridge-failed lput pybridge-index pybridge-failed ]
  ]
  report pybridge-value
end

to-report pybridge-result [ pybridge-asker pybridge-probe ]
  if pybridge-asker = nobody [ report runresult pybridge-probe ]
  let pybridge-agent runresult "self"
  report [ [ runresult pybridge-probe ] of pybridge-agent ] of pybridge-asker
end

to-report pybridge-plain [ pybridge-value ]
  if is-number? pybridge-value or is-boolean? pybridge-value or is-string? pybridge-value [
    report pybridge-value
  ]
  report nobody
end
"""


def type_of(values: Sequence[Value]) -> str:
    """The name of the type if all the values are numbers or all are booleans, else nothing."""
    types = {type(value) for value in values}
    return "number" if types == {float} else "boolean" if types == {bool} else ""


@dataclass
class Trial:
    """One way of running a model."""

    model: Model
    engine: str
    setup: str
    go: str
    ticks: int
    parameters: Mapping[str, object]
    seed: int
    engine_description: str = field(default="", init=False)
    _steps_seen: int = field(default=1, init=False)

    def measure(
        self, reporters: Mapping[str, str], needed: Sequence[str] = ()
    ) -> tuple[list[Value], dict[str, list[Value]]]:
        """The ticks, and the values of each reporter that always gives a number or always a boolean.

        `reporters` has their code by name. Those that are `needed` must work at the end of the run.
        """
        ticks: list[Value] = []
        values: dict[str, list[Value]] = {reporter: [] for reporter in reporters.values()}
        with load(self.model, self.engine, parameters=self.parameters) as world:
            self.engine_description = world.describe_engine()
            for tick in self._steps(world, may_lower_ticks=True):
                row = {reporter: _measured(world, reporter) for reporter in values}
                ticks.append(tick)
                values = {key: own for key, own in values.items() if type_of([*own[:1], row[key]])}
                for reporter, own in values.items():
                    own.append(row[reporter])
                if len(ticks) == 1:
                    names = [name for name, reporter in reporters.items() if reporter in values]
                    _check_reporters(world, needed, names, CompileError)
            _check_reporters(world, needed, names, CodeError)
        self._steps_seen = max(len(ticks) - 1, 1)
        return ticks, values

    def watch(self, decisions: Sequence[Decision], probes: Sequence[str] = ()) -> list[list[list[Value]]]:
        """For each decision, samples of its value followed by the value of each probe, or None.

        A probe is NetLogo code for an anonymous reporter, or for a string of code.
        """
        rows: list[list[list[Value]]] = [[] for _ in decisions]
        try:
            world = load(self._instrumented(decisions, probes), self.engine, parameters=self.parameters)
        except CompileError as error:
            raise PortError(f"The model's lines cannot be told apart ({error.message}). {BY_HAND}") from None
        with world:
            for _ in self._steps(world):
                for own, new in zip(rows, world.report("pybridge-notes") or (), strict=False):
                    own += new
                world.command("set pybridge-notes 0")
        return rows

    def _steps(self, world: World, may_lower_ticks: bool = False) -> Iterator[Value]:
        steps = -1
        try:
            with world.time_limit(SETUP_SECONDS):
                world.setup(self.setup, self.seed)
            with world.time_limit(GO_SECONDS):
                for steps, row in enumerate(record(world.engine, self.go, self.ticks, [])):  # noqa: B007
                    # The caller's own measuring must not be cut off half way.
                    deadline, world.engine.deadline = world.engine.deadline, None
                    yield row[0]
                    world.engine.deadline = deadline
        except TimeLimitError:
            if steps < 1 and may_lower_ticks:
                command, limit = (self.setup, SETUP_SECONDS) if steps < 0 else (self.go, GO_SECONDS)
                raise PortError(
                    f"`{command}` took more than {limit} s, which is too slow for a search. "
                    "Make the model smaller with --set, or name other commands with --setup and --go."
                ) from None
            if may_lower_ticks:
                self.ticks = steps
        except (CompileError, RunError) as error:
            # Probes use up random numbers, so a watched run may meet an error that the plain run did not.
            if may_lower_ticks:
                command, option = (self.setup, "--setup") if steps < 0 else (self.go, "--go")
                raise PortError(
                    f"The model fails as it is, in `{command}`: {error}\n"
                    f"Mend the model, set its parameters with --set, or name another command with {option}."
                ) from None

    def _instrumented(self, decisions: Sequence[Decision], probes: Sequence[str]) -> Model:
        sources = []
        for file, source in self.model.sources.items():
            insertions = []
            for index, decision in enumerate(decisions):
                if decision.statement.file == file:
                    start, end = decision.span
                    asker = "myself" if probes and decision.has_asker else "nobody"
                    call = f" (pybridge-note {index} {asker} (list {' '.join(probes)}) ("
                    insertions.append((start, -end, call))
                    insertions.append((end, -len(source) - 1, "))"))
            pieces, position = [], 0
            for offset, _, text in sorted(insertions):
                pieces += [source[position:offset], text]
                position = offset
            sources.append("".join(pieces) + source[position:])
        per_tick = 1 + SAMPLES // self._steps_seen
        notes = _NOTES.replace("DECISIONS", str(len(decisions))).replace("PER-TICK", str(per_tick))
        return self.model.with_code(paste_together([*sources, notes]))


def _check_reporters(
    world: World, needed: Sequence[str], names: Iterable[str], fatal: type[CodeError]
) -> None:
    for reporter in needed:
        try:
            with world.time_limit(GO_SECONDS):
                world.measure_array(f"(sentence {reporter}\n)")
        except CodeError as error:
            if isinstance(error, fatal):
                raise PortError(
                    f"`{reporter}` does not give a number or a list of numbers: {error.message}\n"
                    f"Give NetLogo code, or the name of something that the model measures: {listed(names)}."
                ) from None


def _measured(world: World, reporter: str) -> Value:
    with suppress(CodeError, TimeLimitError), world.time_limit(GO_SECONDS):
        value: Value = world.measure(reporter)
        return value
    return None
