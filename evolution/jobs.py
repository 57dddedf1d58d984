"""One piece of work for a worker: evaluate one rule. Its result depends on nothing but the job."""

import math
import time
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from evolution.draws import Draws, Stream
from evolution.evaluation import FAILURES, Evaluator
from evolution.objective import Floats
from evolution.rules import Rule
from pybridge.errors import TimeLimitError

DOUBT = 1.0
"""A rule stays in the race while it is within this many standard errors of the bar."""


class Race(NamedTuple):
    """When to stop evaluating a rule. All values are signed, so that higher is better."""

    first: int
    bar: float
    luck: Floats
    """What each replicate's seeds add to a good rule's fitness. Taking it out sharpens the comparison."""
    known: frozenset[bytes] = frozenset()
    """The first results of good rules that are no larger. A rule that repeats them behaves the same."""

    def is_lost(self, values: Floats, sign: int) -> bool:
        if values.tobytes() in self.known:
            return True
        adjusted = sign * values - self.luck[: len(values)]
        error = adjusted.std(ddof=1) / math.sqrt(len(values)) if len(values) > 1 else 0
        return bool(adjusted.mean() + DOUBT * error < self.bar)


@dataclass(frozen=True)
class Job:
    rule: str
    code: str
    """The rule as `Grammar.encode` writes it."""
    draws: Draws
    start: int
    stop: int
    race: Race | None = None
    time_limit: float | None = None
    parameters: dict[str, float] | None = None
    """Other values for parameters of the study, in a calibration."""


@dataclass(frozen=True)
class Result:
    values: Floats
    """The fitness of each replicate from the job's start on, or of each block of them."""
    error: str | None = None
    score: str | None = None
    """For fresh seeds, the `Score` as JSON."""
    seconds: float = 0
    """Of CPU time."""

    @staticmethod
    def failure(error: str, seconds: float = 0) -> "Result":
        return Result(np.empty(0), error, None, seconds)


def perform(evaluator: Evaluator, job: Job) -> Result:
    began = time.process_time()
    evaluator.simulator.time_limit = job.time_limit
    rule = evaluator.grammar.decode(job.code)
    try:
        values, score = _evaluate(evaluator, rule, job)
    except TimeLimitError:
        message = f"A run of the model took longer than the time limit of {job.time_limit:g} s."
        return Result.failure(message, time.process_time() - began)
    except FAILURES as error:
        return Result.failure(f"{error}"[:2000], time.process_time() - began)
    return Result(values, None, score, time.process_time() - began)


def _evaluate(evaluator: Evaluator, rule: Rule, job: Job) -> tuple[Floats, str | None]:
    if job.draws.stream == Stream.FRESH:
        score = evaluator.measure(rule, job.draws, job.stop)
        try:
            score = evaluator.with_held_out(score, job.draws)
        except FAILURES as error:
            # Dropping the rule would let the held-out cases choose among the winners.
            score = replace(score, held_out_error=str(error))
        return np.empty(0), score.to_json()
    evaluator.install(rule)
    if job.race is None:
        values = evaluator.fitnesses(job.draws, job.start, job.stop, job.parameters)
        return values.reshape(-1, job.draws.block).mean(axis=1), None
    values = np.empty(0)
    for stage in count():
        stop = min(job.race.first * 2**stage, job.stop)
        values = np.concatenate((values, evaluator.fitnesses(job.draws, len(values), stop)))
        if stop == job.stop or job.race.is_lost(values, evaluator.study.objective.sign):
            break
    return values, None
