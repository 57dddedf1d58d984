"""An objective that needs no code: the distance between a study's reporters and a CSV of observations.

Each column is one part. A part's distance is divided by its scale and weighted, and the parts are combined.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from evolution.objective import Fit, Floats, ObjectiveError, Outcomes, Series
from evolution.study import Study
from pybridge.spelling import fold, suggest
from pybridge.studies import Settings, StudyError
from pybridge.tables import DecimalMark, Table, TableError, read_table

Distance: TypeAlias = Literal["rmse", "mse", "mae", "max", "relative", "wasserstein"]

TICK_COLUMNS = ("tick", "ticks", "step", "[step]")
TIME_COLUMNS = ("time", "t", "round", "period", "generation", "year", "month", "week", "day", "date")
"""Names that suggest a time series, but do not say that the unit is the model's tick."""
PLACEHOLDER = "placeholder.csv"
"""The stand-in data that `port` writes when it is given none."""
CALENDAR_YEAR = 1000
"""Times from here on are taken for calendar years, which need a `start`."""

_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*|\d{4}-\d\d")

_DISTANCES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "rmse": lambda error, _: np.sqrt(np.mean(error**2, axis=1)),
    "mse": lambda error, _: np.mean(error**2, axis=1),
    "mae": lambda error, _: np.mean(np.abs(error), axis=1),
    "max": lambda error, _: np.max(np.abs(error), axis=1),
    "relative": lambda error, observed: np.mean(np.abs(error / observed), axis=1),
}
_SCALES: dict[str, Callable[[Floats], Any]] = {
    "none": lambda _: 1,
    "mean": lambda values: np.abs(values).mean(),
    "sd": np.std,
    "range": np.ptp,
}


class Column(Settings):
    reporter: str
    weight: float = Field(default=1, gt=0)
    distance: Distance | None = None


def _column(column: Any) -> Any:
    return {"reporter": column} if isinstance(column, str) else column


class Comparison(Settings):
    """The keys of `[objective]` that go with `observations`."""

    columns: dict[str, Annotated[Column, BeforeValidator(_column)]] = Field(default_factory=dict)
    tick: str | None = None
    start: float | None = None
    case: str | None = None
    distance: Distance = "rmse"
    scale: Literal["none", "mean", "sd", "range"] = "none"
    combine: Literal["mean", "rms", "sum", "max", "product"] = "mean"
    missing: Literal["refuse", "skip"] = "refuse"
    decimal: DecimalMark | None = None


@dataclass(frozen=True)
class _Part:
    """What one column observed in one case."""

    name: str
    reporter: str
    weight: float
    distance: str
    scale: float
    values: Floats
    ticks: Floats
    """Infinite where the observation is of the end of the run."""
    items: NDArray[np.intp]
    """Each row's position among the rows of its tick, which is its item in a reporter's list."""
    list_lengths: frozenset[int]


def name_key(name: str) -> str:
    """A key under which the column "North (west)" meets the reporter `north-west`, but not `north - west`."""
    return fold(re.sub(r"[_()]|(?<! )-|-(?! )", " ", name))


def named_time(table: Table) -> str | None:
    """The column whose name, less any unit in brackets, is that of a time."""
    bare = {fold(re.sub(r"(?<=.)[(\[].*", "", name)): name for name in table.columns}
    bare |= {fold(name): name for name in table.columns}
    return next((bare[name] for name in TICK_COLUMNS + TIME_COLUMNS if name in bare), None)


def possible_time(table: Table, columns: Iterable[str], rows: Sequence[int]) -> str | None:
    """The first of these columns that holds dates, or numbers that only rise or only fall."""
    for column in filter(None, columns):
        cells = table.texts(column)
        if len({cells[row] for row in rows}) > 1:
            with suppress(TableError):
                if all(map(_DATE.fullmatch, cells)):
                    return column
                steps = np.diff(np.array(table.numbers(column))[rows])
                if (steps >= 0).all() or (steps <= 0).all():
                    return column
    return None


class ObservedObjective:
    """A vectorized objective. The file is read and checked when it is made."""

    def __init__(self, study: Study) -> None:
        assert study.objective.observations is not None
        if study.objective.goal != "minimize":
            raise StudyError('A distance from observations is best when small. Write goal = "minimize".')
        try:
            self._settings = settings = Comparison(**(study.objective.model_extra or {}))
        except StudyError as error:
            raise StudyError("\n".join(f"objective: {line}" for line in str(error).splitlines())) from None
        self._study = study
        named = [name for name in (*settings.columns, settings.tick, settings.case) if name]
        path = study.folder / study.objective.observations
        self._table = table = read_table(path, named, decimal=settings.decimal)
        self._case_column = settings.case or ("case" if study.cases and "case" in table else None)
        rows = self._rows_by_case()
        self._tick_column = self._find_tick_column(next(iter(rows.values())))
        ticks = self._read_ticks()
        self._parts: dict[str, list[_Part]] = {case: [] for case in rows}
        faults = []
        for name, column in (settings.columns or self._columns_by_name()).items():
            try:
                self._add_column(name, column, ticks, rows)
            except (StudyError, TableError) as error:
                faults.append(str(error))
        if faults:
            raise StudyError("\n".join(faults))
        for case, parts in self._parts.items():
            if not parts:
                raise StudyError(f'{path.name} has no observations for the case "{case}".')

    def _find_tick_column(self, rows: list[int]) -> str | None:
        """A time series taken for observations of the end would fit wrongly, so doubt is an error."""
        table, settings = self._table, self._settings
        if settings.tick is not None:
            return settings.tick or None
        name = named_time(table)
        if name and fold(name) in TICK_COLUMNS:
            return name
        used = set(map(name_key, settings.columns or self._study.reporters))
        if name := name or possible_time(table, (c for c in table.columns if name_key(c) not in used), rows):
            raise StudyError(
                f'{table.path.name} has a column "{name}". If it counts ticks, write tick = "{name}" '
                'under [objective]. If all rows describe the end of a run, write tick = "".'
            )
        return None

    def _columns_by_name(self) -> dict[str, Column]:
        reporters = {name_key(name): name for name in self._study.reporters}
        others = {name_key(name) for name in (self._tick_column, self._case_column) if name}
        matched = {
            name: Column(reporter=reporters[name_key(name)])
            for name in self._table.columns
            if name_key(name) in reporters.keys() - others
        }
        if not matched:
            raise StudyError(
                f"No column of {self._table.path.name} is named after one of the study's reporters. "
                'Pair them under [objective.columns], as in: "my column" = "my-reporter"'
            )
        return matched

    def _read_ticks(self) -> Floats:
        table, column, study = self._table, self._tick_column, self._study
        if column is None:
            if label := next((cell for cell in table.rows[-1] if fold(cell).rstrip(":") in _SUMMARIES), None):
                raise StudyError(
                    f'{table.path.name}, line {table.lines[-1]}: the row "{label}" would count as an '
                    "observation. Delete it, or rename it if it is one."
                )
            return np.full(len(table), np.inf)
        times = np.array(table.numbers(column))
        ticks: Floats = times - (self._settings.start or 0)
        first = int(ticks.argmin())
        where = f'{table.path.name}, line {table.lines[first]}: "{column}" is {times[first]:g}'
        if ticks[first] < 0:
            raise StudyError(f"{where}, which is before tick 0. Lower objective.start or delete the row.")
        if self._settings.start is None and ticks[first] >= max(CALENDAR_YEAR, (study.ticks or 0) + 1):
            raise StudyError(f"{where}. Say which time is tick 0, as in [objective] start = {times[first]:g}")
        if study.measure == "end" and np.ptp(ticks) > 0:
            raise StudyError(f'{table.path.name} has several ticks, so the study needs measure = "ticks".')
        return ticks

    def _rows_by_case(self) -> dict[str, list[int]]:
        table, study = self._table, self._study
        cases = (*study.case_names(), *study.case_names(held_out=True))
        if self._case_column is None:
            if len(cases) > 1:
                raise StudyError(
                    f"The study has several cases. Name the column of {table.path.name} that says which "
                    'case a row belongs to, as in [objective] case = "treatment"'
                )
            return {cases[0]: list(range(len(table)))}
        rows: dict[str, list[int]] = {case: [] for case in cases}
        folded = {fold(case): case for case in cases}
        for row, cell in enumerate(table.texts(self._case_column)):
            if fold(cell) not in folded:
                raise StudyError(
                    f'{table.path.name}, line {table.lines[row]}: "{cell}" is not one of the study\'s '
                    f"[cases].{suggest(cell, cases)}"
                )
            rows[folded[fold(cell)]].append(row)
        return rows

    def _add_column(self, name: str, column: Column, ticks: Floats, rows: dict[str, list[int]]) -> None:
        table, settings = self._table, self._settings
        if column.reporter not in self._study.reporters:
            hint = suggest(column.reporter, self._study.reporters) or " Add it to [reporters]."
            raise StudyError(f'objective.columns: the study has no reporter "{column.reporter}".{hint}')
        try:
            values = np.array(table.numbers(name, allow_empty=settings.missing == "skip"))
        except TableError as error:
            gaps = "" in table.texts(name) and settings.missing == "refuse"
            hint = ' To leave out empty cells, write missing = "skip" under [objective].'
            raise TableError(f"{error}{hint * gaps}") from None
        present = ~np.isnan(values)
        # Held-out cases must not shape the search, not even through a scale.
        searched = [row for case in self._study.case_names() for row in rows[case] if present[row]]
        if not searched:
            raise StudyError(f'{table.path.name} has no numbers in the column "{name}".')
        distance = column.distance or settings.distance
        if distance == "relative" and (values == 0).any():
            line = table.lines[int(np.argmax(values == 0))]
            raise StudyError(f'{table.path.name}, line {line}: "{name}" is 0, so no error is relative to it.')
        scale = 1.0 if distance == "relative" else float(_SCALES[settings.scale](values[searched]))
        if scale == 0:
            raise StudyError(f'The {settings.scale} of the column "{name}" is 0. Choose another scale.')
        for case, own in rows.items():
            counts: Counter[float] = Counter()
            items = np.zeros(len(table), dtype=np.intp)
            for row in own:
                items[row] = counts[ticks[row]]
                counts[ticks[row]] += 1
            if kept := [row for row in own if present[row]]:
                observed = (values[kept], ticks[kept], items[kept], frozenset(counts.values()))
                self._parts[case].append(
                    _Part(name, column.reporter, column.weight, distance, scale, *observed)
                )

    def __call__(self, outcomes: Outcomes) -> Fit:
        parts = self._parts[outcomes.case]
        distances, series = {}, {}
        for part in parts:
            simulated = self._at_ticks(outcomes, part)
            if part.distance == "wasserstein":
                distances[part.name], series[part.name] = _between_samples(simulated, part)
                continue
            x, label = part.ticks + (self._settings.start or 0), self._tick_column or ""
            points = simulated[self._item_index(simulated, part)]
            if self._tick_column is None or simulated.ndim > 2:
                x, label = np.arange(1.0, len(part.values) + 1), "row"
            distances[part.name] = _DISTANCES[part.distance]((points - part.values) / part.scale, part.values)
            series[part.name] = Series(points, part.values, x, label)
        return Fit(self._combine(np.array(list(distances.values())), parts), distances, series)

    def _at_ticks(self, outcomes: Outcomes, part: _Part) -> Floats:
        """The reporter by replicate and observation. A run that has stopped keeps its last values."""
        measured, ticks = outcomes[part.reporter], outcomes.ticks
        if self._study.measure == "end":
            return np.broadcast_to(measured[:, None], (len(ticks), len(part.ticks), *measured.shape[1:]))
        steps = self._study.ticks
        if steps is not None and ticks.shape[1] > steps and self._tick_column:
            # These runs were cut off by the study; the others ended by themselves.
            ends = ticks[:, steps]
            if (ends < part.ticks.max() - 1e-9).any():
                raise ObjectiveError(
                    f"{self._table.path.name} goes on to tick {part.ticks.max():g}, but the run ends at tick "
                    f"{np.nanmin(ends):g}. Raise the study's ticks, or set objective.start."
                )
        rows = np.array([np.searchsorted(own[~np.isnan(own)], part.ticks + 1e-9, "right") for own in ticks])
        if not rows.all():
            raise StudyError(f"{self._table.path.name} starts before the tick at which setup ends.")
        return measured[np.arange(len(ticks))[:, None], rows - 1]

    def _item_index(self, simulated: Floats, part: _Part) -> tuple[Any, ...]:
        if simulated.ndim == 2:
            return (...,)
        if simulated.ndim > 3 or part.list_lengths != {simulated.shape[2]}:
            raise StudyError(
                f'"{part.reporter}" reports a list of {simulated.shape[2]} items, so "{part.name}" needs '
                'as many rows for each tick and case. For distributions, use distance = "wasserstein".'
            )
        return (slice(None), np.arange(len(part.items)), part.items)

    def _combine(self, distances: Floats, parts: list[_Part]) -> Any:
        weights = np.array([[part.weight] for part in parts])
        match self._settings.combine:
            case "product":
                return np.prod(distances**weights, axis=0)
            case "rms":
                return np.sqrt(np.sum(distances**2 * weights, axis=0) / weights.sum())
            case "max":
                return np.max(distances * weights, axis=0)
            case combine:
                return np.sum(distances * weights, axis=0) / (weights.sum() if combine == "mean" else 1)


def _between_samples(simulated: Floats, part: _Part) -> tuple[Floats, Series]:
    """The earth mover's distance from the reporter's list to the rows of a tick, averaged over the ticks."""
    from scipy.stats import wasserstein_distance

    distances = []
    for tick in np.unique(part.ticks):
        rows = part.ticks == tick
        samples, observed = simulated[:, int(rows.argmax())].reshape(len(simulated), -1), part.values[rows]
        # Lists of different lengths arrive padded with NaN.
        if np.isnan(samples[:, :1]).all(axis=1).any():
            raise ObjectiveError(f'"{part.reporter}" is an empty list, which has no distribution.')
        distances.append([wasserstein_distance(sample[~np.isnan(sample)], observed) for sample in samples])
    levels = np.linspace(0, 1, 21)
    last = Series(
        np.nanquantile(samples, levels, axis=1).T, np.quantile(observed, levels), levels, "quantile"
    )
    return np.mean(distances, axis=0) / part.scale, last
