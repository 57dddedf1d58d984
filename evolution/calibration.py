"""Fit a model's parameters, or its agents' personal values, to observed data."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from evolution.cmaes import Bounds, calibrate
from evolution.evaluation import FAILURES, Evaluator
from evolution.study import Study, load_study
from pybridge import learning
from pybridge.errors import PybridgeError
from pybridge.learning.learner import Progress
from pybridge.learning.utility import PERSONAL_VALUES
from pybridge.studies import StudyPath, suggestion

if TYPE_CHECKING:
    import pandas as pd

# Responses are whole actions, so many values fit equally well. This settles for the nearest to the study's.
_PULL_TO_START = 1e-6


@dataclass(frozen=True)
class ValuesCalibration:
    study: learning.LearningStudy
    """The study with the fitted values in its groups, ready for `learn`."""
    table: pd.DataFrame
    """A row for each observed group: its values, and the strict optimiser's RMSE before and after."""


@dataclass(frozen=True)
class ParametersCalibration:
    study: Study
    """The study with the fitted values as its parameters."""
    values: dict[str, float]
    table: pd.DataFrame
    """The rows "before" and "after": the values, and their fitness with its interval on fresh seeds."""


def read_bounds(texts: Iterable[str]) -> Bounds:
    """Read `NAME=LOW:HIGH` texts."""
    bounds = {}
    for text in texts:
        name, _, ends = text.partition("=")
        try:
            low, high = map(float, ends.split(":"))
        except ValueError:
            raise PybridgeError(
                f'Write bounds as NAME=LOW:HIGH, such as trust=0:1, not as "{text}".'
            ) from None
        bounds[name.strip().lower()] = (low, high)
    return bounds


def calibrate_parameters(
    study: Study | StudyPath,
    bounds: Bounds,
    *,
    rule: str = "original",
    evaluations: int = 300,
    seed: int = 0,
    engine: str = "auto",
    progress: Progress | None = None,
) -> ParametersCalibration:
    """Fit numeric parameters by the study's own objective, with no jitter, while agents follow `rule`.

    All candidates meet the same seeds. The fitness that is reported comes from other seeds.
    """
    import pandas as pd

    study = load_study(study)
    bounds = {name.lower(): ends for name, ends in bounds.items()}
    start = {name: _number(study, name, ends) for name, ends in bounds.items()}
    whole = {name for name in bounds if _is_whole(study, name)}
    tried = count(1)

    def usable(values: dict[str, float]) -> dict[str, float]:
        return {name: round(value) if name in whole else value for name, value in values.items()}

    with Evaluator(study.with_parameters(start).with_jitter(0), engine) as evaluator:
        before = evaluator.score(rule, seed=seed + 1, parameters=start)

        def fitness(values: dict[str, float]) -> float:
            if progress:
                progress("Calibrating", next(tried), evaluations)
            try:
                return evaluator.score(rule, seed=seed, parameters=usable(values)).fitness
            except FAILURES:
                return math.nan

        goal = study.objective.goal
        best = usable(
            calibrate(fitness, bounds, goal=goal, start=start, evaluations=evaluations, seed=seed).values
        )
        after = evaluator.score(rule, seed=seed + 1, parameters=best)
    rows = [
        {"values": label, **values, "fitness": score.fitness, "low": score.low, "high": score.high}
        for label, values, score in (("before", start, before), ("after", best, after))
    ]
    return ParametersCalibration(study.with_parameters(best), best, pd.DataFrame(rows))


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


def _is_whole(study: Study, name: str) -> bool:
    return name in study.parameters and study.parameters[name].whole


def calibrate_values(
    study: learning.LearningStudy | StudyPath,
    bounds: Bounds | None = None,
    *,
    evaluations: int = 3000,
    seed: int = 0,
    engine: str = "auto",
    progress: Progress | None = None,
) -> ValuesCalibration:
    """Fit each group's personal values so that its responses come nearest to the study's `observations`.

    `bounds` names the values to fit; by default all of the paper's four, within 0 to 1. Candidates are judged
    by the strict optimiser, which needs no training. The RMSEs reported come from trials not used in fitting.
    """
    import pandas as pd

    study = learning.load_study(study)
    bounds = _value_bounds(study, bounds)
    observed = learning.observed_responses(study)
    fitting, fresh = (learning.optimise(study, seed=seed + i, engine=engine) for i in range(2))
    groups, rows = {group.name: group for group in study.groups}, []
    for done, name in enumerate(names := list(observed["group"].unique())):
        if progress:
            progress("Calibrating groups", done, len(names))
        members = np.array(fitting.population.groups) == name
        if not members.any():
            raise PybridgeError(f'The group "{name}" was observed, but the model has no agent in it.')
        start = dict.fromkeys(bounds, 0.0) | {
            value: float(np.median(held[members])) for value, held in fitting.population.values.items()
        }
        seen = observed[observed["group"] == name]
        values = _fit_group(_rmse(fitting, seen), start, bounds, evaluations, seed)
        error = _rmse(fresh, seen)
        groups[name] = groups.get(name, learning.Group(name=name)).replace(values=values)
        rows.append({"group": name, **values, "rmse_before": error(start), "rmse_after": error(values)})
    return ValuesCalibration(study.replace(groups=list(groups.values())), pd.DataFrame(rows))


def _value_bounds(study: learning.LearningStudy, bounds: Bounds | None) -> Bounds:
    if not study.numeric_actions:
        raise PybridgeError("Personal values are fitted by RMSE, which needs actions that are numbers.")
    known = list(PERSONAL_VALUES) if study.utility is None else study.value_names
    if not bounds and study.utility is not None:
        raise PybridgeError("The study has its own utility, so name the values to fit, and their bounds.")
    for name, (low, high) in (bounds or {}).items():
        if name not in known:
            raise PybridgeError(f'"{name}" is not a personal value. {suggestion(name, known)}')
        if study.utility is None and (low < 0 or high > 1):
            raise PybridgeError(f"The bounds of {name} must lie between 0 and 1.")
    return bounds or dict.fromkeys(known, (0.0, 1.0))


def _rmse(optimisers: learning.StrictOptimisers, seen: pd.DataFrame) -> Callable[[dict[str, float]], float]:
    situations = optimisers.nearest_situations(seen.iloc[:, 1:-1].to_numpy())
    actions, target = np.array(optimisers.study.actions, float), seen.iloc[:, -1].to_numpy()

    def error(values: dict[str, float]) -> float:
        responses = actions[optimisers.expected_utilities(values).argmax(axis=1)[situations]]
        return float(np.sqrt(np.mean((responses - target) ** 2)))

    return error


def _fit_group(
    error: Callable[[dict[str, float]], float],
    start: dict[str, float],
    bounds: Bounds,
    evaluations: int,
    seed: int,
) -> dict[str, float]:
    def loss(values: dict[str, float]) -> float:
        moved = sum(abs(values[name] - start[name]) / (high - low) for name, (low, high) in bounds.items())
        return error(start | values) + _PULL_TO_START * moved

    fitted = calibrate(loss, bounds, goal="minimize", start=start, evaluations=evaluations, seed=seed)
    return start | fitted.values
