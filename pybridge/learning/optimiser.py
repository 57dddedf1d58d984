"""The baseline of strict reinforcement learning: the argmax of the true expected utility."""

from dataclasses import dataclass

import numpy as np

from pybridge.errors import PybridgeError
from pybridge.injection import Floats, Integers
from pybridge.learning.deciders import Deciders
from pybridge.learning.experience import read_outcomes
from pybridge.learning.learner import begin
from pybridge.learning.recorder import NUMBER, TICK
from pybridge.learning.study import LearningStudy, load_study
from pybridge.learning.utility import Outcomes, Utility, Values, evaluate
from pybridge.studies import StudyPath

# Utilities that agree this far are tied, and differ only by rounding.
_DIGITS = 11


@dataclass(frozen=True, eq=False, repr=False)
class StrictOptimisers(Deciders):
    """Agents that know what every action brings in each of the study's situations, and act on the nearest."""

    trials: Outcomes
    """By situation, then repeat, then action."""
    utility: Utility | None

    def expected_utilities(self, values: Values) -> Floats:
        """By situation and action, for an agent with these personal values."""
        worth = evaluate(self.utility, self.trials, values)
        return np.asarray(
            worth.reshape(len(self.situations), -1, len(self.study.actions)).mean(axis=1).round(_DIGITS)
        )

    def best_responses(self, **values: float) -> list[float | bool | str]:
        """The action in each situation of an agent with these personal values."""
        return [self.study.actions[choice] for choice in self.expected_utilities(values).argmax(axis=1)]

    def nearest_situations(self, senses: Floats) -> Integers:
        nearest = np.zeros(len(senses), np.int64)
        for name, sensed in zip(self.study.senses, senses.T, strict=True):
            levels = np.array(self.study.situations[name])
            nearest = nearest * len(levels) + np.abs(sensed[:, None] - levels).argmin(axis=1)
        return nearest

    def _utilities(self, rows: Integers, senses: Floats) -> Floats:
        nearest = self.nearest_situations(senses)
        utilities = np.empty((len(senses), len(self.study.actions)))
        for row in np.unique(rows):
            expected = self.expected_utilities(
                {name: held[row] for name, held in self.population.values.items()}
            )
            utilities[rows == row] = expected[nearest[rows == row]]
        return utilities


def optimise(
    study: LearningStudy | StudyPath, *, seed: int = 0, engine: str = "auto", repeats: int = 20
) -> StrictOptimisers:
    """Stage each situation in the world, and let the first agent try each action in it `repeats` times.

    All actions meet the same draws. The outcomes serve for every agent, so all must face the same game.
    A seed draws the same personal values as it does in `learn`.
    """
    study = load_study(study)
    if study.stage is None:
        raise PybridgeError(
            "The strict optimiser tries every action in every situation, so the [learning] table needs "
            "`situations`, and `stage`: an agent procedure that takes the senses and brings them about."
        )
    if repeats < 1:
        raise PybridgeError(f"repeats must be at least 1, not {repeats}.")
    game, population, random = begin(study, engine, seed)
    seeds, grid, parts = random.integers(2**31, size=repeats), study.situation_grid, []
    with game:
        for situation in grid:
            rows, outcomes = read_outcomes(game, game.trials(situation, seeds))
            first = np.flatnonzero(np.diff(rows[:, TICK], prepend=-1))
            tried = outcomes[first]
            if not np.allclose(tried.senses, situation):
                wrong = tried.senses[np.isclose(tried.senses, situation).all(axis=1).argmin()]
                raise PybridgeError(
                    f"[learning] stage: after {study.stage} with {situation.tolist()}, "
                    f"agent {rows[0, NUMBER]:g} senses {wrong.tolist()}."
                )
            parts.append(tried)
    return StrictOptimisers(study, population, grid, Outcomes.joined(parts), study.load_utility())
