"""Fit numbers within bounds to any objective, by DEAP's CMA-ES with restarts (Auger and Hansen, 2005).

DEAP's strategy has no bounds and no restarts, and draws from NumPy's global generator. This adds only those.
"""

import math
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from evolution.objective import Floats
from pybridge.errors import PybridgeError

Bounds: TypeAlias = Mapping[str, tuple[float, float]]
Values: TypeAlias = dict[str, float]
Goal: TypeAlias = Literal["maximize", "minimize"]

_FIRST_STEP = 0.3
_SMALLEST_STEP = 1e-6
_MAX_CONDITION = 1e6
_PATIENCE = 15


@dataclass(frozen=True)
class Calibration:
    values: dict[str, float]
    fitness: float
    history: list[tuple[dict[str, float], float]]
    """Every set of values that was tried, with its fitness."""


class _Point(list[float]):
    """What DEAP's strategy sorts: coordinates, with a fitness that is better when higher."""

    def __init__(self, coordinates: Floats, fitness: float) -> None:
        super().__init__(coordinates)
        self.fitness = fitness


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


def check_bounds(bounds: Bounds) -> None:
    if not bounds:
        raise PybridgeError("A calibration needs at least one value to fit.")
    for name, (least, most) in bounds.items():
        if not -math.inf < least < most < math.inf:
            raise PybridgeError(f"The bounds of {name} must be finite and rise, unlike {least} to {most}.")


def calibrate(
    objective: Callable[[dict[str, float]], float],
    bounds: Bounds,
    *,
    goal: Goal,
    start: Mapping[str, float] | None = None,
    evaluations: int = 1000,
    seed: int = 0,
) -> Calibration:
    """Search for the values that give the best `objective`, which is called `evaluations` times.

    `start` is tried first, and a value that it leaves out starts midway. A NaN counts as the worst fitness.
    """
    return search(
        lambda batch: [objective(dict(values)) for values in batch],
        bounds,
        goal,
        start or {},
        evaluations,
        seed,
    )


def search(
    objective: Callable[[list[Values]], list[float]],
    bounds: Bounds,
    goal: Goal,
    start: Mapping[str, float],
    evaluations: int,
    seed: int,
) -> Calibration:
    """`calibrate` for an objective that takes a generation at a time."""
    if goal not in ("maximize", "minimize"):
        raise PybridgeError(f'The goal must be "maximize" or "minimize", not {goal!r}.')
    if evaluations < 1:
        raise PybridgeError("A calibration needs at least one evaluation.")
    check_bounds(bounds)
    low, high = np.array(list(bounds.values()), float).T
    first = np.clip([start.get(name, sum(ends) / 2) for name, ends in bounds.items()], low, high)
    sign = 1 if goal == "maximize" else -1
    history: list[tuple[Values, float]] = []
    gains: list[float] = []

    def evaluate(rows: Floats) -> None:
        batch = [dict(zip(bounds, row, strict=True)) for row in rows[: evaluations - len(history)].tolist()]
        for values, fitness in zip(batch, objective(batch), strict=True):
            history.append((values, float(fitness)))
            gains.append(-math.inf if math.isnan(fitness) else sign * fitness)

    evaluate(first[None])
    generations = _generations((first - low) / (high - low), np.random.default_rng(seed % 2**32))
    points = next(generations)
    while len(history) < evaluations:
        # The bounds are mirrors, so the search is unconstrained and meets no plateau beyond them.
        evaluate(np.clip(low + (high - low) * np.abs((points + 1) % 2 - 1), low, high))
        if len(history) < evaluations:
            points = generations.send(gains[-len(points) :])
    if max(gains) == -math.inf:
        raise PybridgeError("None of the values that were tried gave a fitness.")
    return Calibration(*history[int(np.argmax(gains))], history)


def _generations(centre: Floats, random: np.random.Generator) -> Generator[Floats, list[float], None]:
    """Yield points and be sent their gains. A search that has settled starts anew, with twice as many."""
    from deap.cma import Strategy

    size = 4 + int(3 * math.log(len(centre)))
    while True:
        strategy = Strategy(centre, _FIRST_STEP, lambda_=size)
        best, stalled = -math.inf, 0
        while (
            stalled < _PATIENCE
            and strategy.sigma * strategy.diagD.max() > _SMALLEST_STEP
            and strategy.cond < _MAX_CONDITION
        ):
            # As Strategy.generate draws them, but from our generator.
            steps = random.standard_normal((size, len(centre))) @ strategy.BD.T
            points = strategy.centroid + strategy.sigma * steps
            gains = yield points
            strategy.update(list(map(_Point, points, gains)))
            best, stalled = max(best, *gains), 0 if max(gains) > best else stalled + 1
        centre, size = random.random(len(centre)), 2 * size
