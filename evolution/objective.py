"""What an objective receives and may return, and how one is found and called."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evolution.study import Study
from pybridge.errors import PybridgeError
from pybridge.functions import describe, import_function

if TYPE_CHECKING:
    import pandas as pd

Floats: TypeAlias = NDArray[np.float64]


class ObjectiveError(PybridgeError):
    """The objective raised an error, or gave something other than a finite number."""


@dataclass(frozen=True)
class Outcomes(Mapping[str, Floats]):
    """What several replicates of one case measured: an array for each reporter, by its name.

    The axes are replicate, then row if the study measures every tick, then those of the reporter's list.
    NaN fills the rows of a replicate that stopped before the others, and a list that is shorter than others.
    """

    case: str
    arrays: Mapping[str, Floats]
    ticks: Floats
    """The tick of each measurement: by replicate, then by row if the study measures every tick."""

    def __getitem__(self, reporter: str) -> Floats:
        return self.arrays[reporter]

    def __iter__(self) -> Iterator[str]:
        return iter(self.arrays)

    def __len__(self) -> int:
        return len(self.arrays)

    def frame(self, replicate: int) -> "pd.DataFrame":
        """One replicate as a table: a row for each measurement, indexed by tick."""
        import pandas as pd

        ticks = self.ticks[replicate]
        rows = ~np.isnan(ticks)  # For a single measurement this scalar mask adds the axis of rows.
        columns = {name: array[replicate][rows] for name, array in self.arrays.items()}
        frame = pd.DataFrame(
            {
                name: column if column.ndim == 1 else [row[~np.isnan(row)] for row in column]
                for name, column in columns.items()
            },
            index=pd.Index(ticks[rows], name="tick"),
        )
        frame.attrs["case"] = self.case
        return frame


@dataclass(frozen=True)
class Series:
    """Simulated against observed values of one metric, for the report."""

    simulated: ArrayLike
    """The points; from a vectorized objective, a row of points for each replicate."""
    observed: ArrayLike
    x: ArrayLike | None = None
    x_label: str = ""


@dataclass(frozen=True)
class Fit:
    """A fitness with its details. From a vectorized objective, each number is an array by replicate."""

    value: ArrayLike
    parts: Mapping[str, ArrayLike] = field(default_factory=dict)
    series: Mapping[str, Series] = field(default_factory=dict)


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
        from evolution.observations import observed_objective

        return observed_objective(study)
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
