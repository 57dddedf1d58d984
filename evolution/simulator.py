"""Runs a study's replicates on a world. A run costs three calls of the engine, and one more for each tick."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from evolution.draws import Draws
from evolution.objective import Floats, Outcomes
from evolution.study import Study
from pybridge.clearing import undoing_commands
from pybridge.errors import CompileError, InstallationError, PybridgeError, RunError, UnsupportedError
from pybridge.language.literals import to_netlogo
from pybridge.language.model import Chooser, Model
from pybridge.loading import load
from pybridge.recording import record
from pybridge.spelling import suggestion
from pybridge.studies import Case, Parameter, StudyError
from pybridge.values import variable_name
from pybridge.world import World

MAX_STEPS = 1_000_000
_INPUT = "pybridge-values"
_END = -1.2345678901e300
"""Follows each reporter's numbers in the one list that a measurement reports."""


class Simulator:
    def __init__(self, study: Study, world: World) -> None:
        self._study, self._world = study, world
        self.time_limit = study.time_limit
        self._steps = MAX_STEPS if study.ticks is None else study.ticks
        self._code = " ".join((*world.model.sources.values(), study.setup, study.go)).lower()
        if study.ticks is None and "stop" not in self._code:
            raise StudyError("The model never stops by itself, so give the study `ticks`.")
        self._cases = study.cases or dict.fromkeys(study.case_names(), Case())
        self._parameters = {name: self._filled(name, given) for name, given in study.parameters.items()}
        self._numeric = {name: p for name, p in self._parameters.items() if _is_number(p.value)}
        self._starts = {name: self._start_code(case) for name, case in self._cases.items()}
        self._measures = " ".join(f"({code}\n) {_END}" for code in study.reporters.values())
        self._lists: list[bool] = []
        self._clock = ""
        self._inputs = lru_cache(maxsize=256)(self._draw_inputs)

    def _filled(self, name: str, parameter: Parameter) -> Parameter:
        """The parameter with its value and its jitter spelled out."""
        model = self._world.model
        if parameter.value is None and name not in model.values:
            raise StudyError(
                f'The parameter "{name}" has no value and no widget. {suggestion(name, model.values)}'
            )
        value = model.values[name] if parameter.value is None else parameter.value
        jitter = parameter.jitter
        if jitter is None:
            jitter = 0 if isinstance(model.controls.get(name), Chooser) else self._study.jitter
        return parameter.model_copy(update={"value": value, "jitter": jitter})

    def _values(self, case: Case) -> dict[str, object]:
        return {**{name: parameter.value for name, parameter in self._parameters.items()}, **case.parameters}

    def _start_code(self, case: Case) -> str:
        """Undoes all that an earlier run did, then sets the parameters, seeds and sets up."""
        model = self._world.model
        values = {name: to_netlogo(value) for name, value in (model.values | self._values(case)).items()}
        for index, name in enumerate(self._numeric, 1):
            if name not in case.parameters:
                values[name] = f"item {index} {_INPUT}"
        code = "file-close-all clear-all " if "file-open" in self._code else "clear-all "
        code += "".join(f"{command} " for command in undoing_commands(model))
        if "resize-world" in self._code:
            view = model.view
            code += f"resize-world {view.min_pxcor} {view.max_pxcor} {view.min_pycor} {view.max_pycor} "
        code += "".join(f"set {variable_name(name)} {value} " for name, value in values.items())
        return f"{code}random-seed first {_INPUT} {self._study.setup}"

    def _draw_inputs(self, draws: Draws, case: str, start: int, stop: int) -> Floats:
        columns = [draws.values(name, parameter, start, stop) for name, parameter in self._numeric.items()]
        return np.column_stack([draws.seeds(case, start, stop), *columns])

    def check_parameters(self) -> None:
        """Raise if a parameter does not exist, refuses its value, or is cleared by setup."""
        world = self._world
        for case in self._cases.values():
            values = self._values(case)
            world.set_parameters(values)
            if values.keys() - world.model.values.keys():
                check_code(self._study, self._world)
                with world.time_limit(self.time_limit):
                    world.setup(self._study.setup, seed=0)

    def generator_after_setup(self, draws: Draws, case: str, replicate: int) -> tuple[int, ...]:
        with self._world.time_limit(self.time_limit):
            self._start(case, self._inputs(draws, case, replicate, replicate + 1)[0])
        return self._world.engine.random_state()

    def _start(self, case: str, inputs: Floats) -> None:
        self._world.engine.command(self._starts[case], {_INPUT: inputs})

    def outcomes(self, draws: Draws, case: str, start: int, stop: int) -> Outcomes:
        """Run the replicates from `start` up to `stop`."""
        run = self._run_to_end if self._study.measure == "end" else self._run_by_tick
        runs = []
        try:
            for inputs in self._inputs(draws, case, start, stop):
                with self._world.time_limit(self.time_limit):
                    self._start(case, inputs)
                    runs.append(run())
        except CompileError:
            check_code(self._study, self._world)
            raise
        if not self._lists:
            self._lists = [
                isinstance(self._world.measure(code), list) for code in self._study.reporters.values()
            ]
        return self._unpack(case, runs)

    def _check_stopped(self, steps: int) -> None:
        if self._study.ticks is None and steps >= MAX_STEPS:
            raise RunError(
                f"`go` has not stopped after {MAX_STEPS:,} steps. For more, give the study `ticks`."
            )

    def _run_to_end(self) -> list[Floats]:
        engine, go = self._world.engine, self._study.go
        steps = 0
        while steps < self._steps and not engine.command(go):
            steps += 1
        self._check_stopped(steps)
        if not self._clock:
            try:
                engine.report("ticks")
                self._clock = "ticks"
            except RunError:
                self._clock = "-1"
        try:
            row = engine.report_array(f"(sentence {self._clock} {self._measures})", local=True)
        except RunError:
            self._check_reporters()
            raise
        return [row if self._clock == "ticks" else np.concatenate(([steps], row[1:]))]

    def _run_by_tick(self) -> list[Floats]:
        rows = []
        for tick, numbers in record(
            self._world.engine, self._study.go, self._steps, [f"(sentence {self._measures})"]
        ):
            assert isinstance(numbers, list)
            if not {*map(type, numbers)} <= {float, bool}:
                self._check_reporters()
            rows.append(np.array([tick, *numbers], dtype=np.float64))
        self._check_stopped(len(rows) - 1)
        return rows

    def _check_reporters(self) -> None:
        for name, code in self._study.reporters.items():
            try:
                value = self._world.measure(code)
            except RunError as error:
                raise RunError(f'The reporter "{name}" failed: {error}') from None
            if not all(
                isinstance(item, float | bool) for item in (value if isinstance(value, list) else [value])
            ):
                shown = "nobody" if value is None else f"{value!r:.60}"
                raise ReporterError(
                    f'The reporter "{name}" gave {shown}, not a number, a boolean or a list of them.'
                )

    def _unpack(self, case: str, runs: list[list[Floats]]) -> Outcomes:
        """Cut the measurements into an array for each reporter, padded with NaN where they are uneven."""
        ticks, *columns = _columns([row for rows in runs for row in rows])
        arrays = [
            column if is_list or column.shape[1] != 1 else column[:, 0]
            for column, is_list in zip(columns, self._lists, strict=True)
        ]
        if self._study.measure == "ticks":
            lengths = np.array([len(rows) for rows in runs])
            present = np.arange(lengths.max()) < lengths[:, None]
            ticks, *arrays = (_spread(array, present) for array in (ticks, *arrays))
        return Outcomes(case, dict(zip(self._study.reporters, arrays, strict=True)), ticks)


def _pieces(study: Study) -> dict[str, str]:
    """The study's own code as commands."""
    reporters = {f'reporter "{name}"': f"__ignore ({code}\n)" for name, code in study.reporters.items()}
    return {"setup": study.setup, "go": study.go} | reporters


def _compile(world: World, code: str) -> None:
    world.engine.command(f"if pybridge-never [ {code}\n]", {"pybridge-never": False})


def check_code(study: Study, world: World) -> None:
    """Compile each piece of the study's code alone, to say which ones are wrong."""
    problems = []
    for name, code in _pieces(study).items():
        try:
            _compile(world, code)
        except CompileError as error:
            problems.append(f"The study's {name} does not compile: {error.message}")
    if problems:
        raise StudyError("\n".join(problems))


def load_world(study: Study, model: Model, engine: str) -> World:
    """`auto` takes the native engine only if that accepts the study's own code too."""
    world = load(model, engine)
    if engine == "auto" and world.engine.name == "native":
        try:
            _compile(world, "\n".join(_pieces(study).values()))
        except CompileError:
            pass  # The first run says which piece it is.
        except UnsupportedError as refusal:
            world.close()
            reason = f"the native engine refuses the study's code: {refusal.message}"
            try:
                world = load(model, "netlogo")
            except InstallationError as error:
                raise InstallationError(f"NetLogo is needed, because {reason}\n{error}") from None
            world.engine_reason = reason
    return world


class ReporterError(PybridgeError):
    """A reporter gave something that cannot be scored."""


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _spread(items: Floats, present: NDArray[np.bool_]) -> Floats:
    spread = np.full(present.shape + items.shape[1:], np.nan)
    spread[present] = items
    return spread


def _columns(rows: list[Floats]) -> list[Floats]:
    """The ticks, then each reporter's numbers with a row for each measurement."""
    flat = np.concatenate(rows)
    ends = np.flatnonzero(flat == _END).reshape(len(rows), -1)
    firsts = np.concatenate(([0], ends[:-1, -1] + 1))
    starts = np.column_stack((firsts, ends[:, :-1])) + 1
    columns = [flat[firsts]]
    for start, end in zip(starts.T, ends.T, strict=True):
        places = start[:, None] + np.arange((end - start).max())
        columns.append(np.where(places < end[:, None], flat.take(places, mode="clip"), np.nan))
    return columns
