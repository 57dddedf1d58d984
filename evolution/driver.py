"""The course of a search: each independent run, and the winners' scores on fresh seeds."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count

import numpy as np

from evolution.draws import Draws, Stream
from evolution.folder import OtherCourseError
from evolution.grammar import Grammar
from evolution.jobs import Job, Result
from evolution.ledger import Ledger
from evolution.population import Candidate
from evolution.progress import Progress
from evolution.rules import Rule
from evolution.search import Search
from evolution.study import Study
from pybridge.studies import StudyError


class Driver:
    def __init__(
        self,
        study: Study,
        grammars: list[Grammar],
        seed: int,
        ledger: Ledger,
        tell: Callable[[Progress], None],
    ) -> None:
        self._study, self._grammars, self._seed = study, grammars, seed
        self._ledger, self._tell = ledger, tell
        self._store = ledger.store
        most = study.search.most_rules
        self._progress = Progress(total=most and most * study.search.runs)
        self._replicates = 0
        self._riders: list[Job] = []
        ledger.on_result = self._count

    def _count(self, job: Job) -> None:
        if job.race:
            self._progress = replace(self._progress, rules=self._progress.rules + 1)
            self._tell(self._progress)

    def _say(self, message: str) -> None:
        self._tell(replace(self._progress, message=message))

    def _fresh(self, rule: Rule, replicates: int) -> Job:
        return Job(str(rule), Grammar.encode(rule), Draws(self._seed, Stream.FRESH), 0, replicates)

    def _evaluate(self, jobs: Iterable[Job]) -> list[Result]:
        """Scores on fresh seeds, which the search does not wait for, ride along to keep all workers busy."""
        riders, self._riders = self._riders, []
        results = self._ledger.evaluate([*riders, *jobs])[len(riders) :]
        self._replicates += sum(len(result.values) for result in results)
        return results

    def drive(self, baselines: list[Rule]) -> None:
        study = self._study
        self._store.set_info(baselines=[*map(str, baselines)])
        self._riders = [self._fresh(rule, study.final_replicates) for rule in baselines]
        finalists = {each.text: each for run in range(study.search.runs) for each in self._search(run)}
        self._say(f"Scoring {len(finalists)} finalists on fresh seeds")
        largest_first = sorted(finalists.values(), key=lambda each: -each.size)
        results = self._evaluate(self._fresh(each.rule, study.final_replicates) for each in largest_first)
        if all(result.error for result in results):
            raise StudyError(
                f"Every finalist failed on fresh seeds. {largest_first[0].text}: {results[0].error}"
            )
        self._store.set_info(finalists=list(finalists), finished=True)

    def _search(self, run: int) -> list[Candidate]:
        settings = self._study.search
        grammar = self._grammars[run % len(self._grammars)]
        search = Search(self._study, grammar, self._seed, run, self._evaluate)
        stored = dict(self._store.select("SELECT generation, seconds FROM generations WHERE run = ?", run))
        bred = defaultdict(list)
        query = "SELECT generation, rule FROM rules WHERE run = ? ORDER BY position"
        for generation, text in self._store.select(query, run):
            bred[generation].append(text)
        self._replicates, seconds = 0, 0.0
        for generation in count():
            began, before = time.monotonic(), bred[generation]
            # A smaller budget drops nothing that was begun, so that the finalists are the best of all.
            wanted = max(settings.offspring(generation, search.rules, seconds), len(before))
            if not wanted:
                break
            offspring = search.breed(generation, wanted)
            if [each.text for each in offspring[: len(before)]] != before:
                raise OtherCourseError
            if not offspring:
                self._say(f"The grammar has no rules left to try, after {search.rules:,}")
                break
            self._store.add_rules((run, c.position, generation, c.text, c.code, c.size) for c in offspring)
            search.compete(offspring)
            if not search.population.members:
                raise StudyError(f"All {search.rules} rules failed. The first was {search.first_error}")
            seconds = stored.get(generation, seconds + time.monotonic() - began)
            self._record(search, run, generation, seconds)
            if generation not in stored:
                self._announce(search, run, generation)
        return search.finalists()

    def _record(self, search: Search, run: int, generation: int, seconds: float) -> None:
        members, fitness = search.population.members, search.population.fitness
        leader = members[0]
        median = float(np.median([*map(fitness, members)]))
        size = float(np.mean([each.size for each in members]))
        row = search.rules, self._replicates, fitness(leader), median, size, leader.text, seconds
        self._store.add_generation(run, generation, *row)
        self._riders.append(self._fresh(leader.rule, self._study.search_replicates))

    def _announce(self, search: Search, run: int, generation: int) -> None:
        leader = search.population.members[0]
        of_run = f"Run {run + 1}, generation" if self._study.search.runs > 1 else "Generation"
        lead = f"{search.population.fitness(leader):z.4g} on the search's own seeds"
        self._say(f"{of_run} {generation}: {search.rules:,} rules, led with {lead} by {leader.text}")
