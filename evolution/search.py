"""One run of the genetic program: a (mu + lambda) loop whose offspring race (Maron and Moore 1994).

Each step follows from the seed and from earlier results alone. So a search resumes by starting again and
finding its evaluations already stored, and it cannot matter which worker made one, or when.
"""

import random
from collections.abc import Callable, Sequence
from typing import TypeAlias

from deap import tools

from evolution.breeding import TUNING, Breeder, seeded
from evolution.draws import Draws, Stream
from evolution.grammar import Grammar
from evolution.jobs import Job, Result
from evolution.population import Candidate, Population
from evolution.rules import Rule
from evolution.study import Study

Evaluate: TypeAlias = Callable[[Sequence[Job]], list[Result]]

FROM_FRONT = 0.2
"""The share of parents that are taken from the front, which keeps short rules improving."""
ATTEMPTS = 200
"""After so many known rules in a row, breeding gives way to random rules, and after as many more it ends."""
LEAST_FINALISTS, RULES_PER_FINALIST = 3, 100


class Search:
    def __init__(self, study: Study, grammar: Grammar, seed: int, run: int, evaluate: Evaluate) -> None:
        self._settings = study.search
        self._grammar, self._evaluate = grammar, evaluate
        self._breeder = Breeder(grammar, study.search.max_size)
        self._draws = Draws(seed, Stream.SEARCH, run)
        self._replicates = study.search_replicates
        self._seen: set[str] = set()
        short = self._breeder.short_rules() if study.search.short_first else ()
        self._short = (rule for rule in short if str(rule) not in self._seen)
        self.population = Population(
            study.search, self._replicates, study.first_replicates, study.objective.sign
        )
        self.first_error: str | None = None

    @property
    def rules(self) -> int:
        return len(self._seen)

    def breed(self, generation: int, count: int) -> list[Candidate]:
        """`count` rules that this run has not met, or fewer if the grammar has run out."""
        evolving = self._settings.strategy == "evolution" and bool(self.population.members)
        offspring: list[Candidate] = []
        misses = 0
        with seeded(f"{self._draws.seed} {self._draws.run} {generation}"):
            while len(offspring) < count and misses < 2 * ATTEMPTS:
                # Not half of `count`: a generation that a budget cut short must begin as the whole one does.
                rule = next(self._short, None) if len(offspring) < self._settings.population // 2 else None
                if rule is None:
                    rule = self._child() if evolving and misses < ATTEMPTS else self._breeder.random_rule()
                if rule is None or (text := str(rule)) in self._seen:
                    misses += 1
                    continue
                offspring.append(Candidate(self.rules, rule, text, self._grammar.encode(rule), rule.size))
                self._seen.add(text)
                misses = 0
        return offspring

    def _parent(self) -> Rule:
        if random.random() < FROM_FRONT:
            winner = tools.selTournament(self.population.front, 1, 2, "merit")[0]
        else:
            winner = tools.selTournament(self.population.members, 1, self._settings.tournament, "merit")[0]
        rule: Rule = winner.rule
        return rule

    def _child(self) -> Rule | None:
        parent = self._parent()
        if random.random() < TUNING and (tuned := self._breeder.tune(parent)):
            return tuned
        if random.random() < self._settings.crossover:
            return self._breeder.cross(parent, self._parent())
        return self._breeder.mutate(parent)

    def compete(self, offspring: list[Candidate]) -> None:
        """Race the offspring, and keep the fittest of them and their elders."""
        population = self.population
        jobs = [
            Job(each.text, each.code, self._draws, 0, self._replicates, population.race(each.size))
            for each in offspring
        ]
        self._absorb(offspring, jobs)
        if self.prove(self._settings.elites):
            population.set_bars()

    def prove(self, count: int) -> list[Candidate]:
        """The best rules, after they and the front have had all their replicates."""
        while unproven := self.population.unproven(count):
            jobs = [Job(c.text, c.code, self._draws, len(c.values), self._replicates) for c in unproven]
            self._absorb(unproven, jobs)
        return self.population.best(count)

    def finalists(self) -> list[Candidate]:
        """The best rules and the front. Scoring them can cost more than a small search itself did,
        so that leaves out those which are clearly behind its leader."""
        best = self.prove(self._settings.finalists)
        sure = max(LEAST_FINALISTS, self.rules // RULES_PER_FINALIST)
        close = [each for each in best[sure:] if not self.population.is_behind(each, best[0])]
        return [*best[:sure], *close, *self.population.front]

    def _absorb(self, candidates: list[Candidate], jobs: list[Job]) -> None:
        for candidate, result in zip(candidates, self._evaluate(jobs), strict=True):
            candidate.extend(result)
            if result.error and self.first_error is None:
                self.first_error = f"{candidate.text}: {result.error}"
        self.population.admit(candidates)
