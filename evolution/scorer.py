"""Finds a study's objective, and calls every kind of it in one way."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from evolution.objective import Fit, ObjectiveError, Outcomes, Series
from evolution.observations import ObservedObjective
from evolution.study import Study
from pybridge.errors import PybridgeError
from pybridge.functions import describe, import_function

Scorer: TypeAlias = Callable[[Outcomes], Fit]


def load_objective(study: Study) -> Scorer:
    """The study's objective as a vectorized function whose `value` is one finite number per replicate."""
    objective = study.objective
    function = _function_of(study)
    vectorized = objective.vectorized or objective.function is None

    def score(outcomes: Outcomes) -> Fit:
        count = len(outcomes.ticks)
        try:
            if vectorized:
                fit = _as_fit(function(outcomes))
            else:
                fit = _stack([_as_fit(function(outcomes.frame(index))) for index in range(count)])
            value = np.asarray(fit.value, dtype=np.float64)
        except PybridgeError:
            raise
        except Exception as error:
            raise ObjectiveError(f"The objective raised {describe(error, function)}") from error
        if value.shape != (count,):
            raise ObjectiveError("The objective must give one number for each replicate.")
        if not np.isfinite(value).all():
            raise ObjectiveError("The objective gave None, NaN or infinity in place of a number.")
        return Fit(value, fit.parts, fit.series)

    return score


def _function_of(study: Study) -> Callable[..., Any]:
    function = study.objective.function
    if function is None:
        return ObservedObjective(study)
    return import_function(study.folder, function) if isinstance(function, str) else function


def _as_fit(result: Any) -> Fit:
    return result if isinstance(result, Fit) else Fit(result)


def _stack(fits: list[Fit]) -> Fit:
    return Fit(
        np.array([fit.value for fit in fits], dtype=np.float64),
        {name: np.array([fit.parts[name] for fit in fits]) for name in fits[0].parts},
        {
            name: Series(np.array([f.series[name].simulated for f in fits]), s.observed, s.x, s.x_label)
            for name, s in fits[0].series.items()
        },
    )
