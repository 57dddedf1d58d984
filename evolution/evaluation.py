"""Scores rules on one warm world."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Self

import numpy as np

from evolution.draws import Draws, Stream
from evolution.grammar import Grammar
from evolution.objective import Fit, Floats, ObjectiveError
from evolution.rules import Rule
from evolution.scorer import load_objective
from evolution.scores import Estimate, Score, comparisons, mean_parts
from evolution.simulator import ReporterError, Simulator, load_world
from evolution.study import Study, load_study
from pybridge.errors import CompileError, RunError, TimeLimitError
from pybridge.studies import StudyError, StudyPath

FAILURES = (CompileError, RunError, TimeLimitError, ObjectiveError, ReporterError)
"""What a bad rule can cause. Anything else is a fault of the study or the installation."""
MAX_REPLICATES = 10_000_000


class Evaluator:
    """Keeps a study's model loaded. Use it in a `with` block to score many rules."""

    def __init__(self, study: Study | StudyPath, engine: str = "auto") -> None:
        self.study = load_study(study)
        self.grammar = Grammar(self.study)
        self._objective = load_objective(self.study)
        self.world = load_world(self.study, self.grammar.model, engine)
        self._installed = {site: site.source for site in self.grammar.sites.values()}
        try:
            self.simulator = Simulator(self.study, self.world)
            self.simulator.check_parameters()
        except BaseException:
            self.close()
            raise

    def install(self, rule: Rule) -> None:
        """Put the rule into the world. Only the procedures that change are compiled."""
        for site, source in self.grammar.procedures(rule).items():
            if self._installed[site] != source:
                self._installed[site] = ""
                self.world.engine.redefine(source, site.first_line)
                self._installed[site] = source

    def fitnesses(
        self, draws: Draws, start: int, stop: int, parameters: Mapping[str, object] | None = None
    ) -> Floats:
        """The installed rule's fitness in each of these replicates, on the cases that are searched on."""
        return _mean(self._fits(self._simulator(parameters), self.study.case_names(), draws, start, stop))

    def _simulator(self, parameters: Mapping[str, object] | None) -> Simulator:
        if not parameters:
            return self.simulator
        simulator = Simulator(self.study.with_parameters(parameters), self.world)
        simulator.time_limit = self.simulator.time_limit
        if not parameters.keys() <= self.study.parameters.keys():
            simulator.check_parameters()
        return simulator

    def _fits(
        self, simulator: Simulator, cases: Sequence[str], draws: Draws, start: int, stop: int
    ) -> dict[str, Fit]:
        return {case: self._objective(simulator.outcomes(draws, case, start, stop)) for case in cases}

    def score(
        self,
        rule: Rule | str,
        *,
        repeats: int = 1,
        seed: int = 0,
        replicates: int | None = None,
        parameters: Mapping[str, object] | None = None,
    ) -> Score:
        """Evaluate the rule `repeats` times, on seeds that no search uses."""
        replicates = self.study.replicates if replicates is None else replicates
        if min(repeats, replicates) < 1 or repeats * replicates > MAX_REPLICATES:
            raise StudyError(
                f"Repeats and replicates must be at least 1, and at most {MAX_REPLICATES:,} in all."
            )
        simulator = self._simulator(parameters)
        draws = Draws(operator.index(seed), Stream.SCORE, block=replicates if repeats > 1 else 1)
        score = self.measure(self.grammar.parse(rule), draws, repeats * replicates, simulator)
        return self.with_held_out(score, draws, simulator)

    def measure(self, rule: Rule, draws: Draws, count: int, simulator: Simulator | None = None) -> Score:
        """The rule's score on the first `count` replicates of the cases that are searched on."""
        self.install(rule)
        fits = self._fits(simulator or self.simulator, self.study.case_names(), draws, 0, count)
        empty = Score(
            **asdict(_estimate(fits, draws)),
            rule=str(rule),
            size=rule.size,
            replicates=count,
            parts=mean_parts(fits.values()),
            cases={},
            series={},
        )
        return _with_cases(empty, fits)

    def with_held_out(self, score: Score, draws: Draws, simulator: Simulator | None = None) -> Score:
        """The installed rule's score with the held-out cases added."""
        cases = self.study.case_names(held_out=True)
        if not cases:
            return score
        fits = self._fits(simulator or self.simulator, cases, draws, 0, score.replicates)
        return replace(_with_cases(score, fits), held_out=_estimate(fits, draws))

    def close(self) -> None:
        self.world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _mean(fits: Mapping[str, Fit]) -> Floats:
    values = [np.asarray(fit.value, dtype=np.float64) for fit in fits.values()]
    return sum(values[1:], values[0]) / len(values)


def _estimate(fits: Mapping[str, Fit], draws: Draws) -> Estimate:
    return Estimate.of(_mean(fits).reshape(-1, draws.block).mean(axis=1))


def _with_cases(score: Score, fits: Mapping[str, Fit]) -> Score:
    means = {case: float(np.mean(np.asarray(fit.value))) for case, fit in fits.items()}
    series = {case: dict(comparisons(fit)) for case, fit in fits.items()}
    return replace(score, cases=score.cases | means, series=score.series | series)


def score(
    study: Study | StudyPath,
    rule: Rule | str,
    *,
    repeats: int = 1,
    seed: int = 0,
    replicates: int | None = None,
    jitter: float | None = None,
    parameters: Mapping[str, object] | None = None,
    engine: str = "auto",
) -> Score:
    """Score one rule. `jitter` and `parameters` replace the study's."""
    study = load_study(study).with_parameters(parameters or {})
    with Evaluator(study if jitter is None else study.with_jitter(jitter), engine) as evaluator:
        return evaluator.score(rule, repeats=repeats, seed=seed, replicates=replicates)
