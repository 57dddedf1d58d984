"""A rule's measured fitness with its uncertainty, in a form that can be stored."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from evolution.objective import Fit, Floats

SUMMARY_COLUMNS = (
    "rule",
    "fitness",
    "low",
    "high",
    "size",
    "replicates",
    "held_out",
    "held_out_low",
    "held_out_high",
)
_FEW_DEGREES = (
    12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157, 2.228139,
    2.200985, 2.178813, 2.160369, 2.144787, 2.131450, 2.119905, 2.109816, 2.100922, 2.093024, 2.085963,
    2.079614, 2.073873, 2.068658, 2.063899, 2.059539, 2.055529, 2.051831, 2.048407, 2.045230,
)  # fmt: skip


def t_quantile(degrees: int) -> float:
    """Student's t at 0.975, within 1e-5. Importing SciPy for it would take longer than a whole evaluation."""
    if degrees <= len(_FEW_DEGREES):
        return _FEW_DEGREES[degrees - 1]
    # Abramowitz and Stegun 26.7.5
    z = NormalDist().inv_cdf(0.975)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / degrees**power for power, term in enumerate(terms, 1))


@dataclass(frozen=True)
class Estimate:
    """The mean of independent samples, with its 95% confidence interval (None from a single sample)."""

    fitness: float
    low: float | None
    high: float | None
    sd: float | None
    samples: list[float]

    @staticmethod
    def of(samples: Floats) -> "Estimate":
        mean, count = float(samples.mean()), len(samples)
        if count < 2:
            return Estimate(mean, None, None, None, samples.tolist())
        sd = float(samples.std(ddof=1))
        margin = t_quantile(count - 1) * sd / math.sqrt(count)
        return Estimate(mean, mean - margin, mean + margin, sd, samples.tolist())

    def with_margin(self) -> str:
        """The mean and its margin, with four significant digits, or as many more as the margin needs."""
        if self.high is None:
            return f"{self.fitness:.4g}"
        margin = self.high - self.fitness
        scales = [3 - math.floor(math.log10(abs(self.fitness) or 1))]
        if margin > 1e-9 * abs(self.fitness):
            scales.append(-math.floor(math.log10(margin)))
        digits = min(max(0, *scales), 12)
        return f"{self.fitness:.{digits}f} +/- {margin:.{digits}f}"


@dataclass(frozen=True)
class Comparison:
    """One metric's simulated mean beside the observations. 90% of replicates lie from `low` to `high`."""

    simulated: list[float]
    low: list[float]
    high: list[float]
    observed: list[float]
    x: list[Any] | None
    x_label: str


@dataclass(frozen=True)
class Score(Estimate):
    """On the cases that are searched on. `samples` are the repeats, or the replicates of a single one."""

    rule: str
    size: int
    replicates: int
    """In all."""
    parts: dict[str, float]
    cases: dict[str, float]
    """The mean of each case, also of those held out."""
    series: dict[str, dict[str, Comparison]]
    """By case, then by metric."""
    held_out: Estimate | None = None
    held_out_error: str | None = None

    def __repr__(self) -> str:
        interval = "" if self.low is None else f" (95% interval {self.low:.4g} to {self.high:.4g})"
        return f"<Score {self.fitness:.4g}{interval} of {self.rule}>"

    def summary(self) -> dict[str, Any]:
        """The numbers that a table shows."""
        other = self.held_out
        held_out = (other.fitness, other.low, other.high) if other else (None, None, None)
        values = self.rule, self.fitness, self.low, self.high, self.size, self.replicates, *held_out
        return dict(zip(SUMMARY_COLUMNS, values, strict=True))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        data["held_out"] = data["held_out"] and Estimate(**data["held_out"])
        data["series"] = {
            case: {name: Comparison(**each) for name, each in metrics.items()}
            for case, metrics in data["series"].items()
        }
        return cls(**data)


def mean_parts(fits: Iterable[Fit]) -> dict[str, float]:
    means: dict[str, list[float]] = {}
    for fit in fits:
        for name, part in fit.parts.items():
            means.setdefault(name, []).append(float(np.mean(np.asarray(part))))
    return {name: float(np.mean(values)) for name, values in means.items()}


def comparisons(fit: Fit) -> Mapping[str, Comparison]:
    found = {}
    for name, series in fit.series.items():
        rows = np.asarray(series.simulated, dtype=np.float64).reshape(len(np.asarray(fit.value)), -1)
        ordered, margin = np.sort(rows, axis=0), round(0.05 * (len(rows) - 1))
        x = None if series.x is None else _listed(series.x)
        spread = _listed(ordered[margin]), _listed(ordered[-1 - margin])
        found[name] = Comparison(
            _listed(rows.mean(axis=0)), *spread, _listed(series.observed), x, series.x_label
        )
    return found


def _listed(values: ArrayLike) -> list[Any]:
    return list(np.ravel(values).tolist())


def front_of(scores: Iterable[Score], sign: int) -> list[Score]:
    """From the smallest rule up, each that is fitter than all smaller ones."""
    front: list[Score] = []
    for score in sorted(scores, key=lambda score: (score.size, -sign * score.fitness)):
        if not front or sign * score.fitness > sign * front[-1].fitness:
            front.append(score)
    return front


def text_table(rows: Iterable[tuple[str, Score]], held_out: bool) -> str:
    """Scores with their labels. No rule is cut short."""
    cells = [["rank", "fitness", *["held out"] * held_out, "size", "rule"]]
    for label, score in rows:
        other = score.held_out.with_margin() if score.held_out else "failed"
        cells.append([label, score.with_margin(), *[other] * held_out, str(score.size), score.rule])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join([*map(str.rjust, numbers, widths), rule]) for *numbers, rule in cells)
