"""The mistakes that show when a model is set up and run for a few ticks, with its own rule."""

from collections.abc import Mapping

from evolution.checks.findings import Findings
from evolution.checks.reading import parameter_settings
from evolution.porting.interface import CLEARING
from pybridge import World
from pybridge.errors import CodeError, CompileError, Place, TimeLimitError, UnsupportedError
from pybridge.language.code import Code
from pybridge.studies import Simulation

SECONDS = 300
"""For one `setup` and a few ticks, unless the study has a time limit."""
SEEDING_TICKS = 2


def _values_of(study: Simulation) -> dict[str, object]:
    """The parameters of the study's first case, without jitter."""
    values: dict[str, object] = {name: p.value for name, p in study.parameters.items() if p.value is not None}
    return values | next((dict(case.parameters) for case in study.cases.values()), {})


class Runs:
    def __init__(self, world: World, code: Code, study: Simulation, seed: int, findings: Findings) -> None:
        self._world, self._code, self._study = world, code, study
        self._seed, self._findings = seed, findings
        known = {*code.model.controls, *code.declared("globals")}
        self.values = {name: value for name, value in _values_of(study).items() if name in known}
        """After `check`, the parameters that the model accepts."""

    def check(self) -> bool:
        """Whether the model runs, and gives the same run for the same seed."""
        for name, value in [*self.values.items()]:
            with self._findings.catching("parameters", name):
                del self.values[name]
                self._world.set_parameters({name: value})
                self.values[name] = value
        first = self._start(self._seed, watch_parameters=True)
        return first is not None and self._check_seeding(first)

    def reset(self) -> None:
        self._world.reset()
        self._world.set_parameters(self.values)

    def _start(self, seed: int, watch_parameters: bool = False) -> tuple[int, ...] | None:
        """The generator's state after a few ticks, or None if the model fails."""
        world, study, part = self._world, self._study, "setup"
        try:
            self.reset()
            with world.time_limit(getattr(study, "time_limit", None) or SECONDS):
                before = world.parameters
                world.engine.command(f"random-seed {seed} {study.setup}")
                if watch_parameters:
                    self._check_parameters(before, world.parameters)
                part = "go"
                for _ in range(SEEDING_TICKS if study.ticks is None else min(study.ticks, SEEDING_TICKS)):
                    if world.engine.command(study.go):
                        break
        except CodeError as error:
            if isinstance(error, CompileError) and self._findings.has_error_about(part):
                return None
            in_model = error.place is not None and error.place.file in world.model.sources
            advice = " Use --engine netlogo." if isinstance(error, UnsupportedError) else ""
            place = error.place if in_model else self._findings.setting(part)
            self._findings.error(f"The model fails in {part}: {error.message}{advice}", place)
            return None
        except TimeLimitError:
            message = (
                f"{part} did not end within the time limit. Look for an endless loop, or raise time_limit."
            )
            self._findings.error(message, self._findings.setting(part))
            return None
        return world.engine.random_state()

    def _first_place(self, code: str, heads: frozenset[str], target: str = "") -> Place | None:
        statements = self._code.run_by(code)
        found = (each for each in statements if each.head.name in heads and each.target == target)
        return next((each.place for each in found if each.file), None)

    def _check_parameters(self, before: Mapping[str, object], after: Mapping[str, object]) -> None:
        study, findings = self._study, self._findings
        for keys in parameter_settings(study):
            name = keys[-1]
            if name not in self.values:
                continue
            setting = self._first_place(study.setup, frozenset({"set"}), name)
            clearing = self._first_place(study.setup, CLEARING)
            where = f" ({setting or clearing})" if setting or clearing else ""
            if name not in self._world.model.controls and (clearing or before[name] != after[name]):
                findings.error(
                    f'setup clears or sets "{name}"{where}, so the study\'s value is lost. '
                    "Only widgets survive clear-all: give it a slider or input box.",
                    findings.setting(*keys),
                )
            elif before[name] != after[name]:
                findings.warn(
                    f'setup changes "{name}"{where} from {before[name]!r} to '
                    f"{after[name]!r}. Unless that is meant, take the line out of setup.",
                    findings.setting(*keys),
                )

    def _check_seeding(self, first: tuple[int, ...]) -> bool:
        study = self._study
        place = self._first_place(f"{study.setup}\n{study.go}", frozenset({"random-seed"}))
        place = place or self._findings.setting("setup")
        if first != self._start(self._seed):
            self._findings.error(
                "The same seed gives different runs, so no result can be repeated. Take out any "
                "`random-seed new-seed` or use of the clock: each run is seeded before setup.",
                place,
            )
            return False
        if first == self._start(self._seed ^ 1):
            self._findings.error(
                "The model reseeds itself, so all replicates are the same run and intervals mean nothing. "
                "Take out the random-seed, or switch it off: each run is seeded before setup.",
                place,
            )
        return True
