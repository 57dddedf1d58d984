"""What a tick is worth: the utility of Jäger and Reisinger (2022), and the comparisons that it makes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pybridge.errors import PybridgeError
from pybridge.functions import describe
from pybridge.injection import Floats, Integers

PERSONAL_VALUES = ("self_interest", "altruism", "conformity", "fairness")
COST_WEIGHT = 10.0
"""The paper's λ."""


@dataclass(frozen=True, slots=True)
class Outcomes:
    """What came of many decisions, one a row. Payoffs are scaled to 0..1 if the study gives `max_payoff`."""

    own: Floats
    others: Floats
    """The others' mean payoff, weighted by link strength if there are ties. NaN if it has no others."""
    gini: Floats
    """Of the agent's and the others' payoffs together."""
    senses: Floats
    choice: Integers
    """The action's place in the study's list."""

    def __getitem__(self, rows: Integers) -> "Outcomes":
        return Outcomes(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: "list[Outcomes]") -> "Outcomes":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


# A personal value is one number for all rows, or a number for each row.
Values: TypeAlias = Mapping[str, float | Floats]
Utility: TypeAlias = Callable[[Outcomes, Values], ArrayLike]


def social_utility(
    own: ArrayLike,
    others: ArrayLike,
    gini: ArrayLike,
    *,
    self_interest: float | Floats = 0,
    altruism: float | Floats = 0,
    conformity: float | Floats = 0,
    fairness: float | Floats = 0,
) -> Floats:
    """The paper's equation 6, for payoffs as parts of the greatest possible one."""
    own, others = np.asarray(own, float), np.asarray(others, float)
    low, high = np.minimum(own, others), np.maximum(own, others)
    proportion = np.divide(low, high, out=np.ones_like(high), where=high > 0)
    # fmax passes over NaN: an agent with no others bears no cost on their account.
    cost = (
        np.fmax(0, self_interest - own) + np.fmax(0, altruism - others) + np.fmax(0, conformity - proportion)
    )
    reward = fairness * (1 - np.asarray(gini, float)) + (1 - fairness) * own
    return np.asarray(reward - COST_WEIGHT * cost)


def evaluate(utility: Utility | None, outcomes: Outcomes, values: Values) -> Floats:
    """A user's utility of each outcome, or else the paper's. With no personal values, that is the payoff."""
    if utility is None:
        return (
            social_utility(outcomes.own, outcomes.others, outcomes.gini, **values) if values else outcomes.own
        )
    try:
        result = np.asarray(utility(outcomes, values), float)
    except Exception as error:
        raise PybridgeError(f"The utility raised {describe(error, utility)}") from error
    if result.shape != outcomes.own.shape:
        raise PybridgeError(
            f"The utility must return a number for each of {len(outcomes.own)} outcomes, "
            f"but it returned shape {result.shape}."
        )
    if not np.isfinite(result).all():
        row = int(np.isfinite(result).argmin())
        raise PybridgeError(
            f"The utility is {result[row]} for a payoff of {outcomes.own[row]:g} "
            f"when the others' is {outcomes.others[row]:g}."
        )
    return result


def compare_in_teams(payoffs: Floats, team: Integers) -> tuple[Floats, Floats]:
    """For each payoff: the mean of the others in its team, and its team's Gini. Teams count from 0."""
    size, total = np.bincount(team)[team], np.bincount(team, payoffs)[team]
    return _mean(total - payoffs, size - 1.0), _gini(payoffs, team)[team]


def compare_over_ties(
    payoffs: Floats, source: Integers, target: Integers, strength: Floats
) -> tuple[Floats, Floats]:
    """The same where each agent's others are the targets of its ties, which index `payoffs`.

    A tie weighs by the size of its strength. A rival, whose strength is negative, counts by what it failed
    to get, 1 - payoff, so that the mean stays within 0..1 as the utility's terms need.
    """
    source, target, strength = (column[strength != 0] for column in (source, target, strength))
    count, weight = len(payoffs), np.abs(strength)
    felt = np.where(strength > 0, payoffs[target], 1 - payoffs[target])
    others = _mean(np.bincount(source, weight * felt, count), np.bincount(source, weight, count))
    return others, _gini(
        np.concatenate([payoffs, payoffs[target]]), np.concatenate([np.arange(count), source])
    )


def _mean(total: ArrayLike, weight: ArrayLike) -> Floats:
    weight = np.asarray(weight, float)
    return np.asarray(np.divide(total, weight, out=np.full(weight.shape, np.nan), where=weight > 0))


def _gini(values: Floats, group: Integers) -> Floats:
    """Σᵢ Σⱼ |vᵢ - vⱼ| / (2 n Σ v) for each group, from ranks. It is 0 where a group has nothing."""
    order = np.lexsort((values, group))
    values, group = values[order], group[order]
    size = np.bincount(group)
    rank = np.arange(len(values)) - (np.cumsum(size) - size)[group]
    spread = np.bincount(group, (2 * rank - size[group] + 1) * values)
    return np.nan_to_num(_mean(spread, size * np.bincount(group, values)))
