"""Fit a model's numeric parameters by its study's objective."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from evolution.calibration.cmaes import Bounds, Values, check_bounds, search
from evolution.draws import Draws, Stream
from evolution.evaluation import Evaluator
from evolution.grammar import Grammar
from evolution.jobs import Job
from evolution.study import Study, load_study
from evolution.workers import start_workers
from pybridge.errors import PybridgeError
from pybridge.learning import Progress
from pybridge.spelling import suggestion
from pybridge.studies import StudyPath

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class ParametersCalibration:
    study: Study
    """The study with the fitted values as its parameters."""
    values: dict[str, float]
    table: pd.DataFrame
    """The rows "before" and "after": the values, and their fitness with its interval on fresh seeds."""


def calibrate_parameters(
    study: Study | StudyPath,
    bounds: Bounds,
    *,
    rule: str = "original",
    evaluations: int = 300,
    replicates: int | None = None,
    seed: int = 0,
    engine: str = "auto",
    workers: int | None = None,
    progress: Progress | None = None,
) -> ParametersCalibration:
    """Fit numeric parameters by the study's own objective, with no jitter, while agents follow `rule`.

    All candidates meet the same `replicates`. The fitness that is reported comes from the study's number of
    other ones. The result does not depend on the number of `workers`.
    """
    import pandas as pd

    study = load_study(study)
    bounds = {name.lower(): ends for name, ends in bounds.items()}
    check_bounds(bounds)
    start = {name: _number(study, name, ends) for name, ends in bounds.items()}
    whole = {name for name, parameter in study.parameters.items() if parameter.whole}
    count = study.replicates if replicates is None else replicates
    if count < 1:
        raise PybridgeError(f"Replicates must be at least 1, not {count}.")
    grammar = Grammar(study)
    job = partial(Job, rule, grammar.encode(grammar.parse(rule)), Draws(seed, Stream.SCORE), 0, count)
    known: dict[tuple[float, ...], float] = {}
    tried = 0

    def usable(values: Values) -> Values:
        return {name: round(value) if name in whole else value for name, value in values.items()}

    def fitnesses(candidates: list[Values]) -> list[float]:
        nonlocal tried
        keys = [tuple(usable(values).values()) for values in candidates]
        new = [key for key in dict.fromkeys(keys) if key not in known]
        for index, result in pool.perform(
            [job(parameters=dict(zip(bounds, key, strict=True))) for key in new]
        ):
            known[new[index]] = math.nan if result.error else float(result.values.mean())
        tried += len(keys)
        if progress:
            progress("Calibrating", tried, evaluations)
        return [known[key] for key in keys]

    def row(label: str, values: Values) -> Mapping[str, object]:
        score = pool.call(partial(Evaluator.score, rule=rule, seed=seed + 1, parameters=values))
        cells = {"values": label, **values, "fitness": score.fitness, "low": score.low, "high": score.high}
        if held := score.held_out:
            cells |= {"held_out": held.fitness, "held_out_low": held.low, "held_out_high": held.high}
        return cells

    with start_workers(study.with_parameters(start).with_jitter(0), engine, workers) as pool:
        before = row("before", start)
        best = usable(search(fitnesses, bounds, study.objective.goal, start, evaluations, seed).values)
        table = pd.DataFrame([before, row("after", best)])
    return ParametersCalibration(study.with_parameters(best), best, table)


def _number(study: Study, name: str, ends: tuple[float, float]) -> float:
    """A parameter's present value, once the study has accepted both of its bounds."""
    known = study.netlogo_model.values | {
        k: p.value for k, p in study.parameters.items() if p.value is not None
    }
    if name not in known:
        raise PybridgeError(f'"{name}" is not a parameter of the model. {suggestion(name, known)}')
    value = known[name]
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise PybridgeError(f"Only numbers can be calibrated, and {name} is {value!r}.")
    for end in ends:
        study.with_parameters({name: end})
    return value
