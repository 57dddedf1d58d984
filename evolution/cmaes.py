"""Fit numbers within bounds to any objective, by DEAP's CMA-ES with restarts (Auger and Hansen, 2005)."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeAlias

import numpy as np

from evolution.objective import Floats
from pybridge.errors import PybridgeError

Bounds: TypeAlias = Mapping[str, tuple[float, float]]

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

    fitness: float


def calibrate(
    objective: Callable[[dict[str, float]], float],
    bounds: Bounds,
    *,
    goal: Literal["maximize", "minimize"],
    start: Mapping[str, float] | None = None,
    evaluations: int = 1000,
    seed: int = 0,
) -> Calibration:
    """Search for the values that give the best `objective`, which is called `evaluations` times.

    `start` is tried first, and a value that it leaves out starts midway. A NaN counts as the worst fitness.
    """
    if goal not in ("maximize", "minimize"):
        raise PybridgeError(f'The goal must be "maximize" or "minimize", not {goal!r}.')
    if not bounds or evaluations < 1:
        raise PybridgeError("A calibration needs at least one value to fit, and at least one evaluation.")
    for name, (least, most) in bounds.items():
        if not -math.inf < least < most < math.inf:
            raise PybridgeError(f"The bounds of {name} must be finite and rise, unlike {least} to {most}.")
    low, high = np.array(list(bounds.values()), float).T
    first = np.clip([(start or {}).get(name, sum(ends) / 2) for name, ends in bounds.items()], low, high)
    sign = 1 if goal == "maximize" else -1
    history: list[tuple[dict[str, float], float]] = []

    def gain(numbers: Floats) -> float:
        values = dict(zip(bounds, numbers.tolist(), strict=True))
        history.append((values, fitness := float(objective(dict(values)))))
        return -math.inf if math.isnan(fitness) else sign * fitness

    def gain_at(point: Floats) -> float:
        # The bounds are mirrors, so the search is unconstrained and meets no plateau beyond them.
        return gain(np.clip(low + (high - low) * np.abs((point + 1) % 2 - 1), low, high))

    search = _search(gain_at, (first - low) / (high - low), np.random.default_rng(seed % 2**32))
    gains = [gain(first), *islice(search, evaluations - 1)]
    if max(gains) == -math.inf:
        raise PybridgeError("None of the values that were tried gave a fitness.")
    return Calibration(*history[int(np.argmax(gains))], history)


def _search(gain: Callable[[Floats], float], centre: Floats, random: np.random.Generator) -> Iterator[float]:
    """Yield each gain, without end. A search that has settled starts anew, with twice the population."""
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
            # As Strategy.generate draws them, but from our generator in place of NumPy's global one.
            steps = random.standard_normal((size, len(centre))) @ strategy.BD.T
            points = [_Point(row) for row in strategy.centroid + strategy.sigma * steps]
            for point in points:
                point.fitness = gain(np.array(point))
                yield point.fitness
            strategy.update(points)
            leader = max(point.fitness for point in points)
            best, stalled = max(best, leader), 0 if leader > best else stalled + 1
        centre, size = random.random(len(centre)), 2 * size
