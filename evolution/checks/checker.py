"""`check`: read a study or a model, then run it, then score rules, as far as the errors allow."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from loky import cpu_count

from evolution.bundle import bundle_study
from evolution.checks import comparing, reading
from evolution.checks.findings import Checked, Findings
from evolution.checks.running import Runs
from evolution.checks.scoring import check_rules
from evolution.evaluation import Evaluator
from evolution.grammar import Grammar
from evolution.observations import PLACEHOLDER
from evolution.porting.interface import find_go, find_setup
from evolution.scorer import load_objective
from evolution.study import Study
from pybridge import load
from pybridge.errors import CompileError, Place, PybridgeError, UnsupportedError
from pybridge.language.annotations import read_annotations
from pybridge.language.code import Code
from pybridge.language.model import Model
from pybridge.language.outline import outline
from pybridge.shipped import find_model, is_model
from pybridge.spelling import suggestion
from pybridge.studies import Simulation, StudyError, find_study, read_study

COMPARED_TICKS = 50


def check(
    target: Study | Model | str | PathLike[str],
    *,
    engine: str = "auto",
    seed: int = 0,
    parameters: Mapping[str, object] | None = None,
    setup: str | None = None,
    go: str | None = None,
    ticks: int = COMPARED_TICKS,
    compare: bool = True,
    workers: int | None = None,
    progress: Callable[[Checked, str], None] = lambda checked, doing: None,
) -> Checked:
    """Find the mistakes in a study, or in a model that has none yet.

    With `compare`, both engines run side by side for up to `ticks`. `workers` is for the estimate of the
    search's duration, and is all cores by default. Before each slow stage, `progress` is given what has been
    found so far, and what comes next.
    """
    if isinstance(target, Study):
        findings, table = Findings(), {key: value for key, value in target if key in target.model_fields_set}
    elif isinstance(target, Model) or is_model(target):
        findings, table = Findings(), {"model": find_model(target)}
    else:
        findings, table = _read(find_study(Path(target)))
    table |= {key: code for key, code in (("setup", setup), ("go", go)) if code is not None}
    checker = _Checker(findings, engine, seed, parameters or {}, progress)
    if table and checker.read(table):
        checker.run(ticks if compare else None, workers)
    findings.checked.findings.sort(key=lambda finding: finding.severity)
    return findings.checked


def _read(path: Path) -> tuple[Findings, dict[str, Any]]:
    try:
        table = read_study(path)
    except StudyError as error:
        findings, line = Findings(), re.search(r"at line (\d+)", str(error))
        findings.error(str(error), Place(path.name, int(line[1])) if line else None)
        return findings, {}
    return Findings(path), table


class _Checker:
    def __init__(
        self,
        findings: Findings,
        engine: str,
        seed: int,
        parameters: Mapping[str, object],
        progress: Callable[[Checked, str], None],
    ) -> None:
        self._findings, self._engine, self._seed, self._parameters = findings, engine, seed, parameters
        self._announce = partial(progress, findings.checked)
        self._study: Study | None = None

    def read(self, table: dict[str, Any]) -> bool:
        """Whether the model is sound enough to be run."""
        findings = self._findings
        self._table = table
        simulation = self._read_settings(table)
        if simulation is None:
            return False
        with findings.catching("model"):
            self._code = code = Code(simulation.netlogo_model)
            if table.keys() <= {"model", "setup", "go"} and isinstance(table["model"], Model):
                simulation = self._with_buttons(simulation)
            self._simulation = simulation
            problems = read_annotations(code.model, strict=False).problems
            for problem in problems:
                findings.error(problem.message, problem.place)
            reading.check_files(code, simulation, findings)
            if self._study:
                self._read_search(self._study, annotated=not problems)
            names = reading.Names(code)
            before = len(findings.checked.errors)
            names.check_model(findings)
            sound = len(findings.checked.errors) == before
            terms = self._study.grammar.terms if self._study else {}
            names.check_study(simulation, {name: term.code for name, term in terms.items()}, findings)
            return sound
        return False

    def _with_buttons(self, simulation: Simulation) -> Simulation:
        setup, go = self._table.get("setup") or find_setup(self._code), self._table.get("go")
        try:
            return simulation.replace(setup=setup, go=go or find_go(self._code))
        except PybridgeError as error:
            self._findings.warn(str(error))
            return simulation.replace(setup=setup, go="", ticks=0)

    def _read_settings(self, table: dict[str, Any]) -> Simulation | None:
        """The study, or as much of it as is right."""
        findings, known = self._findings, list(Study.model_fields)
        for key in [key for key in table if key not in known]:
            findings.error(f'"{key}" is not a setting. {suggestion(key, known)}', findings.setting(key))
            del table[key]
        if "objective" in table or not ("learning" in table or isinstance(table.get("model"), Model)):
            with findings.catching():
                self._study = Study(**table).with_parameters(self._parameters)
                return self._study
        with findings.catching():
            simulation = Simulation(**{key: table[key] for key in ("model", "folder") if key in table})
            for key in table.keys() & Simulation.model_fields.keys():
                with findings.catching():
                    simulation = simulation.replace(**{key: table[key]})
            return simulation.with_parameters(self._parameters)
        return None

    def _read_search(self, study: Study, annotated: bool) -> None:
        findings = self._findings
        with findings.catching("objective"):
            load_objective(study)
        if study.objective.observations == PLACEHOLDER:
            findings.warn(
                f"{PLACEHOLDER} is the model's own output, so a search can only find the original rule. "
                "Name your own data here.",
                findings.setting("objective", "observations"),
            )
        reading.check_terms(study.grammar.terms, findings)
        if not annotated:
            return
        with findings.catching("grammar"):
            grammar = Grammar(study)
            reading.check_types(grammar, findings)
            for text in study.baselines:
                with findings.catching("baselines"):
                    grammar.parse(text)

    def run(self, compared_ticks: int | None, workers: int | None) -> None:
        findings, study = self._findings, self._simulation
        self._announce("Running the model")
        try:
            world = load(self._code.model, self._engine)
        except PybridgeError as error:
            self._refuse(error)
            return
        with world:
            findings.checked.engine = world.describe_engine()
            runs = Runs(world, self._code, study, self._seed, findings)
            if not runs.check() or compared_ticks is None:
                self._score(workers)
                return
            ticks = compared_ticks if study.ticks is None else min(compared_ticks, study.ticks)
            with findings.catching(), comparing.other_engine(world, runs.values) as wait:
                self._score(workers)
                self._announce("Comparing the engines")
                runs.reset()
                findings.checked.agreement = comparing.compare(
                    world, wait, study, ticks, self._seed, findings
                )

    def _refuse(self, error: PybridgeError) -> None:
        message, place = getattr(error, "message", str(error)), getattr(error, "place", None)
        if isinstance(error, UnsupportedError):
            message += " Use --engine netlogo."
        elif isinstance(error, CompileError) and (missing := re.search(r"find extension:? (\S+)", message)):
            name = missing[1].lower()
            message = f"NetLogo has no extension {name}. Check its name, or install it."
            for file, source in self._code.model.sources.items():
                listed = (token for token in outline(source).listed("extensions") if token.name == name)
                place = next((Place(file, token.line) for token in listed), place)
        self._findings.error(message, place)

    def _score(self, workers: int | None) -> None:
        if self._findings.checked.errors:
            return
        if self._study:
            self._announce("Scoring some random rules")
            with self._findings.catching("files"):
                bundle_study(self._study)
            with self._findings.catching(), Evaluator(self._study, self._engine) as evaluator:
                check_rules(evaluator, self._seed, workers or cpu_count(), self._findings)
        if self._table.get("learning") and self._findings.study_file:
            from pybridge.learning.game import Game
            from pybridge.learning.study import load_study

            with self._findings.catching("learning"):
                learning = load_study(self._findings.study_file).with_parameters(self._parameters)
                with Game(learning, self._engine, self._seed) as game:
                    next(game.episode())
