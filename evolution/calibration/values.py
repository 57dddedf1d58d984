"""Fit each group's personal values to the responses that were observed of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from evolution.calibration.cmaes import Bounds, calibrate
from pybridge import learning
from pybridge.errors import PybridgeError
from pybridge.learning.utility import PERSONAL_VALUES
from pybridge.spelling import suggestion
from pybridge.studies import StudyPath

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


def calibrate_values(
    study: learning.LearningStudy | StudyPath,
    bounds: Bounds | None = None,
    *,
    evaluations: int = 3000,
    seed: int = 0,
    engine: str = "auto",
    progress: learning.Progress | None = None,
) -> ValuesCalibration:
    """Fit each group's personal values so that its responses come nearest to the study's `observations`.

    `bounds` names the values to fit; by default all of the paper's four, within 0 to 1. Candidates are judged
    by the strict optimiser, which needs no training. The RMSEs reported come from trials not used in fitting.
    """
    import pandas as pd

    study = learning.load_study(study)
    bounds = _value_bounds(study, bounds)
    observed = learning.observed_responses(study)
    _check_situations(study, observed)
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


def _check_situations(study: learning.LearningStudy, observed: pd.DataFrame) -> None:
    """The optimiser would answer for the nearest of its situations, which may be far away."""
    for name, seen in zip(study.senses, observed.iloc[:, 1:-1].to_numpy().T, strict=True):
        levels = study.situations.get(name)
        if levels and len(untried := seen[~np.isclose(seen[:, None], levels).any(axis=1)]):
            raise PybridgeError(
                f"{study.observations} has a response to {name} = {untried[0]:g}. Add that to `situations`."
            )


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
