"""What an objective receives and may return."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pybridge.errors import PybridgeError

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
