"""A whole search: the trial, each independent run, and the winners' scores on fresh seeds."""

import secrets
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from evolution import folder as folders
from evolution.bundle import bundle_study
from evolution.draws import Draws, Stream
from evolution.grammar import Grammar
from evolution.jobs import Job, Result
from evolution.ledger import Ledger
from evolution.objective import load_objective
from evolution.population import Candidate
from evolution.rules import Rule
from evolution.run import Run
from evolution.search import Search
from evolution.study import Study, load_study
from evolution.trial import try_study
from evolution.workers import start_workers
from pybridge.studies import StudyError, StudyPath


@dataclass(frozen=True)
class Progress:
    """Where a search stands. There is a `message` at its start and after each generation."""

    rules: int = 0
    total: int | None = None
    message: str = ""


def print_progress(progress: Progress) -> None:
    if progress.message:
        print(progress.message, file=sys.stderr, flush=True)


def evolve(
    study: Study | StudyPath,
    out: str | Path | None = None,
    *,
    seed: int | None = None,
    engine: str = "auto",
    workers: int | None = None,
    scheduler: Any = None,
    parameters: Mapping[str, object] | None = None,
    hold_out: Iterable[str] | None = None,
    progress: Callable[[Progress], None] | None = print_progress,
    **search: Any,
) -> Run:
    """Search for rules, or resume the search in `out`. Further keywords are `[search]` settings.

    `workers` are processes, by default one for each core. `scheduler` is a Dask scheduler's address or a
    client. Without a `seed`, a new search draws one and a resumed search keeps its own.
    `progress=None` silences it.
    """
    source = None if isinstance(study, Study) else str(study)
    study = load_study(study).with_parameters(parameters or {}).with_search(**search)
    if hold_out is not None:
        study = study.holding_out(hold_out)
    grammar = Grammar(study)
    grammars = [Grammar(study.for_run(run)) for run in range(len(study.search.exclude_by_run))] or [grammar]
    if problems := dict.fromkeys(problem for each in grammars for problem in each.problems()):
        raise StudyError("\n".join(problems))
    baselines = [grammar.parse(text) for text in study.baselines]
    load_objective(study)
    tell = progress or (lambda _: None)
    folder = Path(out).expanduser() if out is not None else folders.new_folder(study.name)
    with folders.taken(folder) as store:
        info = store.info()
        if info:
            study = study.with_search(**info.get("search", {})).with_search(**search)
        if seed is None:
            seed = info["seed"] if info else secrets.randbelow(10**9)
        bundle = bundle_study(study)
        if info:
            folders.refuse_changes(folder, info, bundle, seed)
        with start_workers(study, str(engine), workers, scheduler) as pool:
            trial = pool.call(try_study)
            if info:
                folders.refuse_other_results(folder, info, trial)
            else:
                folders.begin(folder, store, bundle, seed, trial)
            changed = {name: getattr(study.search, name) for name in (*info.get("search", ()), *search)}
            store.set_info(study=bundle.settings, search=changed, source=source, finished=False)
            verb = "Resuming" if info else "Searching in"
            tell(Progress(message=f"Engine: {trial.engine_description}\n{verb} {folder}, with seed {seed}"))
            ledger = Ledger(store, pool, info.get("time_limit", trial.time_limit))
            _Driver(study, grammars, seed, ledger, tell).drive(baselines)
    function = study.objective.function
    return Run(folder, function if callable(function) else None)


class _Driver:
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
        self._replicates, seconds = 0, 0.0
        for generation in count():
            began = time.monotonic()
            left = settings.population if settings.most_rules is None else settings.most_rules - search.rules
            out_of_time = settings.minutes is not None and seconds >= 60 * settings.minutes
            if left <= 0 or out_of_time or generation - 1 == settings.last_generation:
                break
            offspring = search.breed(generation, min(left, settings.population))
            if not offspring:
                self._say(f"The grammar has no rules left to try, after {search.rules:,}")
                break
            self._store.add_rules((run, c.position, generation, c.text, c.code, c.size) for c in offspring)
            search.compete(offspring)
            if not search.population.members:
                raise StudyError(f"All {search.rules} rules failed. The first was {search.first_error}")
            seconds = stored.get(generation, seconds + time.monotonic() - began)
            self._record(search, run, generation, seconds)
        return [*search.prove(settings.finalists), *search.population.front]

    def _record(self, search: Search, run: int, generation: int, seconds: float) -> None:
        members, fitness = search.population.members, search.population.fitness
        leader = members[0]
        median = float(np.median([*map(fitness, members)]))
        size = float(np.mean([each.size for each in members]))
        row = search.rules, self._replicates, fitness(leader), median, size, leader.text, seconds
        self._store.add_generation(run, generation, *row)
        self._riders.append(self._fresh(leader.rule, self._study.search_replicates))
        of_run = f"Run {run + 1}, generation" if self._study.search.runs > 1 else "Generation"
        lead = f"{fitness(leader):.4g} on the search's own seeds"
        self._say(f"{of_run} {generation}: {search.rules:,} rules, led with {lead} by {leader.text}")
