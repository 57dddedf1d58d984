"""A trial of a study before its search, so that a mistake costs seconds and not the run."""

import time
from dataclasses import dataclass

from evolution.breeding import random_rules
from evolution.draws import Draws, Stream
from evolution.evaluation import FAILURES, Evaluator
from evolution.rules import Rule
from pybridge.errors import TimeLimitError
from pybridge.studies import StudyError

TRIAL_LIMIT = 600
"""Seconds for one run of the trial, where the study sets no limit."""
LEAST_LIMIT, LIMIT_FACTOR = 10, 100
_DRAWS = Draws(0, Stream.SCORE)
_RANDOM_RULES = 20


@dataclass(frozen=True)
class Trial:
    engine: str
    engine_version: str
    engine_description: str
    fitnesses: list[float]
    """A few results, by which a resumed run sees that the study still means the same."""
    time_limit: float


def try_study(evaluator: Evaluator) -> Trial:
    """Run each baseline on every case, or else a random rule. Raises `StudyError` if that goes wrong."""
    study, world = evaluator.study, evaluator.world
    evaluator.simulator.time_limit = study.time_limit or TRIAL_LIMIT
    fitnesses = []
    for text in study.baselines:
        try:
            fitnesses += _try(evaluator, evaluator.grammar.parse(text))
        except FAILURES as error:
            hint = " If `go` never stops, give the study `ticks`." * isinstance(error, TimeLimitError)
            raise StudyError(f'The study fails with its baseline "{text}": {error}{hint}') from None
    if not fitnesses:
        fitnesses = _try_random_rules(evaluator)
    began = time.perf_counter()
    again = evaluator.fitnesses(_DRAWS, 0, 1)
    seconds = (time.perf_counter() - began) / len(study.case_names())
    _check_seeding(evaluator, repeatable=again[0] == fitnesses[-1])
    limit = study.time_limit or max(LEAST_LIMIT, round(LIMIT_FACTOR * seconds))
    return Trial(world.engine.name, world.engine.version, world.describe_engine(), fitnesses, limit)


def _try(evaluator: Evaluator, rule: Rule) -> list[float]:
    score = evaluator.with_held_out(evaluator.measure(rule, _DRAWS, 1), _DRAWS)
    return [*score.cases.values(), score.fitness]


def _try_random_rules(evaluator: Evaluator) -> list[float]:
    errors = []
    for rule in random_rules(evaluator.grammar, _RANDOM_RULES, max_size=evaluator.study.search.max_size):
        try:
            return _try(evaluator, rule)
        except FAILURES as error:
            errors.append(f"{rule}: {error}")
            if isinstance(error, TimeLimitError) and evaluator.study.time_limit is None:
                break
    raise StudyError(f"The study fails with each of {len(errors)} random rules, such as {errors[0]}")


def _check_seeding(evaluator: Evaluator, repeatable: bool) -> None:
    case = evaluator.study.case_names()[0]
    if not repeatable:
        raise StudyError(
            "The same seed gave two different results, so the search could not be repeated. "
            "Remove `random-seed new-seed` and the clock from the model, and chance from the objective."
        )
    if len({evaluator.simulator.generator_after_setup(_DRAWS, case, replicate) for replicate in (0, 1)}) == 1:
        raise StudyError(
            "Setup gives the random generator a seed of its own, so all replicates would be the same run. "
            "Remove its `random-seed`."
        )
