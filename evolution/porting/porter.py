"""`port`: look at a model, try it in a scratch copy, and write a study around another copy."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from glob import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evolution.porting import choosing, goals, interface
from evolution.porting.decisions import Decision, find_decisions
from evolution.porting.factors import Factor, Knowledge, find_factors, readable_reporters
from evolution.porting.interface import PortError
from evolution.porting.probe import Trial
from evolution.porting.study_file import ACTION, StudyText, senses
from evolution.scorer import load_objective
from evolution.study import load_study
from pybridge.errors import PybridgeError
from pybridge.language.annotations import Site, read_annotations
from pybridge.language.code import Code, flatten
from pybridge.language.data_files import Bundle, find_bundle, first_writer
from pybridge.language.model import Model, read_model
from pybridge.language.outline import outline
from pybridge.shipped import find_model
from pybridge.tables import read_table

USUAL_TICKS = 100
_ANY_MODEL_HAS = {"mean-xcor": "mean [xcor] of turtles", "mean-pcolor": "mean [pcolor] of patches"}
_PAYOFF_WORDS = ("payoff", "utility", "reward", "profit", "score", "fitness", "wealth", "energy", "sugar")


@dataclass(frozen=True)
class Options:
    """What the user says in place of `port`'s guesses. The command line has an option for each."""

    line: str | int | None = None
    observed: str | Path | None = None
    match: Mapping[str, str] = field(default_factory=dict)
    """For a column of `observed`, its reporter."""
    time: str | None = None
    """The column of `observed` that counts ticks, or "" if every row describes the end of a run."""
    start: float | None = None
    """The value of that column at tick 0."""
    maximize: str | None = None
    minimize: str | None = None
    setup: str | None = None
    go: str | None = None
    ticks: int | None = None
    experiment: str | None = None
    parameters: Mapping[str, object] = field(default_factory=dict)
    learn: bool = False
    payoff: str | None = None
    engine: str = "auto"
    seed: int = 1
    choose: Callable[[Sequence[Decision], Callable[[str], Decision]], Decision] | None = None
    """Without `line`, it picks one. It gets the likeliest decisions, and a function that looks up a label."""
    pair: goals.Pairing | None = None
    """It gives the reporter for a column of numbers that has none, or nothing to leave the column out."""


@dataclass
class Ported:
    """What `port` found and chose."""

    setup: str
    go: str
    ticks: int
    engine: str = ""
    objective: str = ""
    reporters: dict[str, str] = field(default_factory=dict)
    """What the model measures, by name."""
    decisions: list[Decision] = field(default_factory=list)
    """Likeliest first. Empty if `line` or an annotation had picked one."""
    marked: Decision | None = None
    sites: tuple[Site, ...] = ()
    """The lines that the model had marked already."""
    factors: list[Factor] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    study: Path | None = None


def port(
    model: Model | str | os.PathLike[str], out: str | os.PathLike[str] | None = None, **options: Any
) -> Ported:
    """Write a study for the model into the new or empty folder `out`. Without `out`, only look.

    The keyword arguments are those of `Options`. The model's own files are only read.
    """
    folder = None if out is None else Path(out).expanduser()
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise PortError(f"{folder} is not an empty folder. Choose a new one, so that nothing is overwritten.")
    with TemporaryDirectory(prefix="pybridge-port-", ignore_cleanup_errors=True) as scratch:
        porter = _Porter(find_model(model), Options(**options), Path(scratch))
        files = porter.run()
    if folder:
        porter.bundle.copy_to(folder)
        for name, contents in files.items():
            (folder / name).write_bytes(contents)
        porter.result.study = folder / "study.toml"
        if porter.table:
            # The study is written all the same, since some faults in the data are mended by its settings.
            try:
                load_objective(load_study(porter.result.study))
            except PybridgeError as error:
                porter.result.notes.append(f"The observations need attention.\n{error}")
    return porter.result


class _Porter:
    def __init__(self, model: Model, options: Options, scratch: Path) -> None:
        self.options, self.code = options, Code(model)
        aims = (options.observed, options.maximize, options.minimize, options.learn or None)
        if sum(aim is not None for aim in aims) > 1:
            raise PortError("Give only one of --observed, --maximize, --minimize and --learn.")
        if not options.observed and (options.match or (options.time, options.start) != (None, None)):
            raise PortError("--match, --time and --start go with --observed.")
        if options.payoff and not options.learn:
            raise PortError("--payoff goes with --learn.")
        self.table = None
        if options.observed:
            path = Path(options.observed).expanduser()
            beside = model.path.parent / path
            path = beside if beside.exists() and not path.exists() else path
            self.table = read_table(path, [*options.match, *filter(None, [options.time])])
        self.timing = self.table and goals.find_timing(self.table, options.time, options.start)
        self.experiment = interface.find_experiment(model, options.experiment) if options.experiment else None
        self.result = self._read_commands()
        fixed = self.experiment.values if self.experiment else {}
        values: dict[str, object] = {name.lower(): own[0] for name, own in fixed.items() if len(own) == 1}
        values = {name: value for name, value in values.items() if name in model.controls}
        self.values = values | {name.lower(): value for name, value in options.parameters.items()}
        if varied := [name for name, own in fixed.items() if name.lower() not in self.values and own]:
            self.result.notes.append(f"The experiment's values are not taken over for: {', '.join(varied)}.")
        setup, go, ticks = self.result.setup, self.result.go, self.result.ticks
        self.bundle: Bundle = find_bundle(self.code, f"{setup}\n{go}", tuple(self.values.values()))
        for name in self.bundle.absolute:
            self.result.notes.append(f"The model names {name} by its full path, so it is not copied.")
        # A model may write files where it runs.
        copy = read_model(self.bundle.copy_to(scratch))
        self.trial = Trial(copy, options.engine, setup, go, ticks, self.values, options.seed)

    def _read_commands(self) -> Ported:
        options, experiment = self.options, self.experiment
        setup = options.setup or (experiment and interface.tidy(experiment.setup))
        go = options.go or (experiment and interface.tidy(experiment.go)) or interface.find_go(self.code)
        if experiment and (stop := interface.tidy(experiment.exit_condition)):
            go = f"if {stop} [ stop ] {go}"
        last = self.timing.last_tick if self.timing else None
        given = (options.ticks, last, (experiment.time_limit or None) if experiment else None, USUAL_TICKS)
        return Ported(setup or interface.find_setup(self.code), go, next(n for n in given if n is not None))

    def run(self) -> dict[str, bytes]:
        """The files to write beside the copies, or over them."""
        code, result = self.code, self.result
        result.sites = read_annotations(code.model).sites
        if result.sites and self.options.line is not None:
            raise PortError(f"The model already marks a line ({result.sites[0].place}). Leave out --line.")
        found = find_decisions(code, result.go)
        if self.options.line is not None:
            result.marked = choosing.labelled(found, str(self.options.line))
        elif result.sites and self.options.learn:
            result.marked = choosing.marked(found, result.sites)
        goal, shared = self._measure()
        files = dict([goal.file] if goal else [])
        text = self._study_text(goal)
        if not result.sites or self.options.learn:
            decision = result.marked or self._choose(found)
            knowledge = find_factors(code, self.trial, decision, shared)
            result.marked = decision = replace(decision, type=knowledge.type)
            result.factors = knowledge.factors
            if self.options.learn:
                self._add_learning(text, decision, knowledge)
            else:
                text.add_terms(knowledge)
            files |= self._marked_files(decision, knowledge)
        if goal:
            text.table("search", "Raise these for a serious search.")
            text.add_all({"population": 60, "generations": 15})
            if not result.sites:
                text.add("max_size", 15)
                text.add("short_first", True, "so that no rule of one or two factors is missed")
        files["study.toml"] = str(text).encode()
        for name in {*files} & {path.as_posix() for path in self.bundle.data}:
            if (self.bundle.root / name).read_bytes() != files[name]:
                raise PortError(f"The model reads a file called {name}, as the study would. Rename one.")
        return files

    def _measure(self) -> tuple[goals.Goal | None, list[str]]:
        """The objective, and the names that the observer can read."""
        code, options, result = self.code, self.options, self.result
        names = [*code.declared("globals"), *readable_reporters(code)]
        shown = interface.find_reporters(code, self.experiment)
        known = (shown or _ANY_MODEL_HAS) | {name: name for name in names if name not in shown}
        goal = None
        if self.table and self.timing:
            goal = goals.data_goal(self.table, self.timing, options.match, known, options.pair)
        elif reporter := options.maximize or options.minimize:
            goal = goals.reporter_goal("maximize" if options.maximize else "minimize", reporter, known)
        ticks, values = self.trial.measure(known, [*goal.reporters.values()] if goal else [])
        result.engine = self.trial.engine_description
        if self.trial.ticks < result.ticks and options.ticks is None and not self.table:
            result.ticks = self.trial.ticks
            result.notes.append(f"The model is slow, so the study runs it for {result.ticks} ticks only.")
        result.reporters = {name: reporter for name, reporter in known.items() if reporter in values}
        if goal is None and not options.learn:
            goal = goals.placeholder_goal(result.reporters, ticks, values)
        if goal:
            result.objective = goal.summary
            result.notes += goal.notes
        return goal, [name for name in names if name in values]

    def _choose(self, found: list[Decision]) -> Decision:
        seen, choose = choosing.watched(found, self.trial), self.options.choose
        self.result.decisions = ranked = choosing.likeliest(seen, self.result.go)
        usable = [decision for decision in seen if decision.type]
        return choose(ranked, partial(choosing.labelled, usable)) if choose else ranked[0]

    def _study_text(self, goal: goals.Goal | None) -> StudyText:
        result, bundle = self.result, self.bundle
        text = StudyText([f"# A study of {bundle.model.name!r}. `pybridge check` finds mistakes in it."])
        text.add_all({"version": 1, "model": bundle.model.as_posix()})
        # A resumed search refuses listed files that have changed, which the model's own output would.
        if bundle.data and not first_writer(self.code.run_by(f"{result.setup}\n{result.go}")):
            text.add("files", [escape(path.as_posix()) for path in bundle.data])
        text.add_all({"setup": result.setup, "go": result.go, "ticks": result.ticks})
        if goal:
            text.add("measure", goal.measure, 'after every one of the "ticks", or at the "end"')
            text.add("replicates", 10, "runs of the model that a rule's fitness is the mean of")
            text.add("jitter", 0, "0.05 varies each slider by up to 5%, within its range")
            text.add("baselines", ["original"], "the model's own line")
        text.table("parameters")
        text.add_all(interface.find_parameters(self.code.model, self.values))
        if goal:
            text.table("reporters")
            spare = {
                name: code for name, code in result.reporters.items() if code not in goal.reporters.values()
            }
            text.add_all(goal.reporters, spare)
            text.table("objective")
            text.add_all(goal.objective)
            if goal.columns:
                text.table("objective.columns", "Each column of the observations, and its reporter.")
                text.add_all(goal.columns)
        return text

    def _add_learning(self, text: StudyText, decision: Decision, knowledge: Knowledge) -> None:
        if decision.role == "preference" or knowledge.agents in ("", "links"):
            raise PortError(
                f"Line {decision.label} is not one decision of one turtle or patch, which is what a network "
                "learns. Pick another with --line."
            )
        own = [factor.code for factor in senses(knowledge) if factor.code in self.code.declared("-own")]
        likely = (name for word in _PAYOFF_WORDS for name in own if word in name)
        payoff = self.options.payoff or next(likely, None)
        if payoff is None:
            raise PortError(f"Say what the agents want with --payoff. Their variables are: {', '.join(own)}.")
        updates = [each for each in self.code.run_by(self.result.go) if each.target == payoff.lower()]
        cumulative = any(each.target in (t.name for t in flatten(each.arguments[1:])) for each in updates)
        mortal = "die" in self.code.names_used(self.result.go)
        text.add_learning(knowledge, payoff, cumulative, mortal)
        self.result.objective = f"each agent's {'gain in ' * cumulative}{payoff}"

    def _marked_files(self, decision: Decision, knowledge: Knowledge) -> dict[str, bytes]:
        model, file = self.code.model, decision.statement.file
        sources = {} if self.result.sites else {file: decision.marked(model.sources[file])}
        if self.options.learn:
            keyword = "patches-own" if knowledge.agents == "patches" else "turtles-own"
            sources[model.path.name] = _declaring(sources.get(model.path.name, model.code), keyword)
        paths = dict(zip(model.sources, (self.bundle.model, *self.bundle.includes), strict=True))
        if model.path.name in sources:
            sources[model.path.name] = model.with_code(sources[model.path.name]).text
        return {paths[name].as_posix(): text.encode() for name, text in sources.items()}


def _declaring(code: str, keyword: str) -> str:
    """The code with the variable that receives a network's action."""
    for declaration in outline(code).declarations:
        if declaration.keyword.name == keyword:
            return f"{code[: declaration.close.start]} {ACTION} {code[declaration.close.start :]}"
    end = max((declaration.close.end for declaration in outline(code).declarations), default=0)
    return f"{code[:end]}\n{keyword} [ {ACTION} ]\n{code[end:]}"
