"""The rules that a search remembers: the fittest, and the fittest of each size."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

import numpy as np

from evolution.jobs import Race, Result
from evolution.objective import Floats
from evolution.rules import Rule
from evolution.study import SearchSettings

CLEAR = 3
"""Standard errors by which a rule must trail to be clearly behind."""


@dataclass(eq=False)
class Candidate:
    position: int
    """Its number among the rules of its run."""
    rule: Rule
    text: str
    code: str
    size: int
    values: Floats = field(default_factory=lambda: np.empty(0))
    """Its fitness in each replicate so far. Empty once it has failed."""
    merit: float = -math.inf
    """The search's own estimate of its fitness less the cost of its size, signed so that higher is better."""

    @cached_property
    def shape(self) -> str:
        """The rule without the values of its constants."""
        return " ".join(word.partition(";")[0] for word in self.code.split())

    def extend(self, result: Result) -> None:
        self.values = result.values if result.error else np.concatenate((self.values, result.values))


def behaviour(values: Floats, first: int) -> bytes | None:
    """The first results, if they are so varied that only a rule that behaves the same can repeat them."""
    values = values[:first]
    return values.tobytes() if len(set(values.tolist())) == len(values) > 1 else None


class Population:
    """Ranks rules on common random numbers. Only fully evaluated rules set the bar of a race."""

    def __init__(self, settings: SearchSettings, replicates: int, first: int, sign: int) -> None:
        self._settings, self._replicates, self._first, self._sign = settings, replicates, first, sign
        self._luck = np.zeros(replicates)
        self._races: dict[int, Race] = {}
        self._distinct: list[Candidate] = []
        self.members: list[Candidate] = []
        """The fittest first."""
        self.front: list[Candidate] = []
        """The smallest first."""

    def is_complete(self, candidate: Candidate) -> bool:
        return len(candidate.values) == self._replicates

    def admit(self, candidates: list[Candidate]) -> None:
        """Rank these rules, new or evaluated further, among the others, and forget the worst."""
        for candidate in candidates:
            if count := len(candidate.values):
                luck = 0 if self.is_complete(candidate) else self._luck[:count].mean()
                cost = self._settings.parsimony * candidate.size
                candidate.merit = float(self._sign * candidate.values.mean() - luck) - cost
        pool = [each for each in dict.fromkeys((*self.members, *self.front, *candidates)) if len(each.values)]
        pool.sort(key=lambda each: (-each.merit, each.size, each.position))
        distinct, repeats = self._by_behaviour(pool)
        self.members = (distinct + repeats)[: self._settings.population]
        self._distinct = distinct
        self.front = []
        for candidate in distinct:
            if not self.front or candidate.size < self.front[0].size:
                self.front.insert(0, candidate)

    def _by_behaviour(self, pool: list[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
        """Split off the rules that repeat another's results or shape, lest one winner fill the population."""
        smallest: dict[bytes, Candidate] = {}
        keys = {}
        for candidate in sorted(
            pool, key=lambda each: (each.size, not self.is_complete(each), each.position)
        ):
            whole, start = candidate.values.tobytes(), behaviour(candidate.values, self._first)
            keys[candidate] = whole if self.is_complete(candidate) or start is None else start
            smallest.setdefault(whole, candidate)
            smallest.setdefault(start or whole, candidate)
        shapes: dict[str, Candidate] = {}
        for candidate in pool:
            if smallest[keys[candidate]] is candidate:
                shapes.setdefault(candidate.shape, candidate)
        return list(shapes.values()), [each for each in pool if shapes.get(each.shape) is not each]

    def fitness(self, candidate: Candidate) -> float:
        return self._sign * (candidate.merit + self._settings.parsimony * candidate.size)

    def is_behind(self, candidate: Candidate, leader: Candidate) -> bool:
        """Whether one fully evaluated rule is worse than another beyond doubt, seed for seed."""
        gaps = self._sign * (leader.values - candidate.values)
        return len(gaps) > 4 and bool(gaps.mean() > CLEAR * gaps.std(ddof=1) / math.sqrt(len(gaps)))

    def best(self, count: int) -> list[Candidate]:
        """The fittest rules that behave differently."""
        return self._distinct[:count]

    def unproven(self, count: int) -> list[Candidate]:
        """Those of the best and of the front whose place rests on a part of the replicates."""
        return [
            each for each in dict.fromkeys((*self.best(count), *self.front)) if not self.is_complete(each)
        ]

    def set_bars(self) -> None:
        """Fix what the next generation races against, once no leader is unproven."""
        elites = self.best(self._settings.elites)
        typical = self._sign * np.mean([each.values for each in elites], axis=0)
        self._luck = typical - typical.mean()
        self._races = {}
        for size in range(1, self._settings.max_size + 1):
            smaller = [each for each in self.front if each.size <= size]
            bar = min(elites[-1].merit, max(map(attrgetter("merit"), smaller), default=-math.inf))
            proven = (each for each in self._distinct if each.size <= size and self.is_complete(each))
            known = frozenset(filter(None, (behaviour(each.values, self._first) for each in proven)))
            self._races[size] = Race(self._first, bar + self._settings.parsimony * size, self._luck, known)

    def race(self, size: int) -> Race:
        """A rule runs on while it may join the elite or the front. With neither yet, all stop early."""
        return self._races.get(size) or Race(self._first, math.inf, self._luck)
