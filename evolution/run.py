"""Reads a run's folder, also while its search goes on. Each table is read once, when it is first used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from evolution.bundle import restore_study
from evolution.draws import Draws, Stream
from evolution.grammar import Grammar
from evolution.jobs import Job
from evolution.ledger import Ledger
from evolution.population import behaviour
from evolution.rules import Rule
from evolution.scores import SUMMARY_COLUMNS, Score, front_of, text_table
from evolution.standalone import export_rule
from evolution.store import DATABASE, STUDY_FOLDER, RunFolderError, Store, fitnesses
from evolution.study import Study
from evolution.workers import start_workers
from pybridge.studies import StudyError

if TYPE_CHECKING:
    import pandas as pd

_SAMPLES_PER_JOB = 10
SHOWN = 10


def open_run(folder: str | Path, objective: Callable[..., Any] | None = None) -> Run:
    """A run stores no Python objects. If its study was built with a function, `resample` needs it again."""
    return Run(Path(folder).expanduser(), objective)


def _objective_not_stored(_: object) -> float:
    raise StudyError("The run's objective was a Python function. Give it again: open_run(folder, objective).")


def _frame(rows: Iterable[Any], columns: Iterable[str]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(columns))


class Run:
    """`fitness` always comes from seeds that the search never saw. What it did see is `search_fitness`."""

    def __init__(self, folder: Path, objective: Callable[..., Any] | None = None) -> None:
        self.folder = folder
        self._objective = objective
        if not (folder / DATABASE).is_file():
            raise RunFolderError(f"{folder} is not a run: it has no {DATABASE}. `pybridge evolve` makes one.")
        with Store(folder) as store:
            self.info = store.info()
            """The seed, engine, versions, settings and state of the search."""
        if not self.info:
            raise RunFolderError(f"{folder} holds no results yet.")

    def __repr__(self) -> str:
        return f"<Run in {self.folder}, {'finished' if self.finished else 'unfinished'}>"

    def __str__(self) -> str:
        return "\n".join([*self.caveats(), self.text_table(self.scores()[:SHOWN])])

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """What IPython and Jupyter show."""
        printer.text(str(self))

    def _select(self, query: str, *values: object) -> list[Any]:
        with Store(self.folder) as store:
            return store.select(query, *values)

    @property
    def finished(self) -> bool:
        return bool(self.info["finished"])

    @property
    def sign(self) -> int:
        return self.study.objective.sign

    @cached_property
    def study(self) -> Study:
        """As it was searched, with the run's own copies of its files."""
        function = self._objective or _objective_not_stored
        return restore_study(self.info["study"], self.folder.absolute() / STUDY_FOLDER, function)

    @cached_property
    def grammar(self) -> Grammar:
        return Grammar(self.study)

    # On fresh seeds

    @cached_property
    def _fresh(self) -> dict[str, Score | None]:
        """Each rule's largest evaluation, or None where that failed."""
        rows = self._select(
            "SELECT rule, score FROM evaluations WHERE stream = ? ORDER BY stop", Stream.FRESH
        )
        return {rule: score and Score.from_json(score) for rule, score in dict(rows).items()}

    def scores(self) -> list[Score]:
        """The finalists, best first. Until the search ends, the rules that have led it."""
        leaders = (rule for (rule,) in self._select("SELECT DISTINCT leader FROM generations"))
        scores = filter(None, map(self._fresh.get, self.info["finalists"] if self.finished else leaders))
        return sorted(scores, key=lambda score: (-self.sign * score.fitness, score.size, score.rule))

    def baseline_scores(self) -> list[Score]:
        return [*filter(None, map(self._fresh.get, self.info.get("baselines", [])))]

    def failures(self) -> dict[str, str]:
        """The errors of finalists and baselines that failed on fresh seeds, and so are in no table."""
        query = "SELECT rule, error FROM evaluations WHERE stream = ? AND stop = ? AND error IS NOT NULL"
        return dict(self._select(query, Stream.FRESH, self.study.final_replicates))

    def front_scores(self) -> list[Score]:
        return front_of(self.scores(), self.sign)

    @property
    def best(self) -> Score:
        if scores := self.scores():
            return scores[0]
        raise RunFolderError(f"No rule in {self.folder} has been scored yet.")

    def details(self, rule: str) -> Score:
        """The stored score of a finalist, a baseline or a generation's leader."""
        if score := self._fresh.get(rule):
            return score
        raise RunFolderError(
            f'"{rule}" has no stored score on fresh seeds. `evolution.score` can give it one.'
        )

    def caveats(self) -> list[str]:
        """What a reader of the scores must know."""
        unfinished = [] if self.finished else ["The search has not finished. These rules have led it so far."]
        left_out = "Left out, because it failed on fresh seeds: {}\n  {}"
        return unfinished + [left_out.format(*failure) for failure in self.failures().items()]

    def text_table(self, scores: list[Score]) -> str:
        """Some of `scores()` with their ranks, and the baselines below them."""
        ranks = {score.rule: str(rank) for rank, score in enumerate(self.scores(), 1)}
        rows = [(ranks[s.rule], s) for s in scores] + [("baseline", s) for s in self.baseline_scores()]
        table = text_table(rows, held_out=bool(self.study.case_names(held_out=True)))
        better = "Higher" if self.sign > 0 else "Lower"
        return f"{table}\n\n{better} is better. Means with 95% intervals, on seeds that the search never saw."

    def _table(self, scores: list[Score]) -> pd.DataFrame:
        frame = _frame((score.summary() for score in scores), SUMMARY_COLUMNS)
        return frame.astype(
            {name: float for name in SUMMARY_COLUMNS if name not in ("rule", "size", "replicates")}
        )

    def top(self, count: int | None = None) -> pd.DataFrame:
        return self._table(self.scores()[:count])

    @property
    def baselines(self) -> pd.DataFrame:
        return self._table(self.baseline_scores())

    @property
    def front(self) -> pd.DataFrame:
        """From the smallest rule up, each that is fitter than all smaller ones."""
        return self._table(self.front_scores())

    # The course of the search

    @cached_property
    def generations(self) -> pd.DataFrame:
        """`best` and `median` are on the search's seeds, and `fitness` is the leader's on fresh ones."""
        columns = [
            "run",
            "generation",
            "rules",
            "replicates",
            "best",
            "median",
            "mean_size",
            "leader",
            "seconds",
        ]
        frame = _frame(self._select(f"SELECT {', '.join(columns)} FROM generations ORDER BY 1, 2"), columns)
        query = "SELECT rule, score FROM evaluations WHERE stream = ? AND stop = ? AND error IS NULL"
        scores = self._select(query, Stream.FRESH, self.study.search_replicates)
        fresh = {rule: Score.from_json(score).fitness for rule, score in scores}
        return frame.assign(fitness=frame["leader"].map(fresh).astype(float))

    def totals(self) -> dict[str, Any]:
        """The rules tried and failed, the search's seconds, and its evaluations' CPU seconds."""
        [(rules, failed, cpu, seconds)] = self._select(
            "SELECT TOTAL(stream = ?1 AND start = 0), TOTAL(stream = ?1 AND error IS NOT NULL), "
            "TOTAL(seconds * (stream != ?2)), "
            "(SELECT TOTAL(last) FROM (SELECT MAX(seconds) AS last FROM generations GROUP BY run)) "
            "FROM evaluations",
            Stream.SEARCH,
            Stream.SAMPLE,
        )
        return {"rules": int(rules), "failed": int(failed), "seconds": seconds, "cpu_seconds": cpu}

    @cached_property
    def _evaluated(self) -> list[tuple[Any, ...]]:
        """For each rule: run, generation, rule, size, code, its fitnesses' bytes, and its error."""
        merged: dict[tuple[int, str], tuple[Any, ...]] = {}
        for *row, blob, error in self._select(
            "SELECT r.run, generation, r.rule, size, code, fitnesses, error FROM rules r "
            "CROSS JOIN evaluations e "  # Fixes the order of the loops: the other one takes quadratic time.
            "ON (e.stream, e.run, e.rule) = (?, r.run, r.rule) ORDER BY r.run, position, start",
            Stream.SEARCH,
        ):
            earlier = merged.get((row[0], row[2]))
            merged[row[0], row[2]] = (*row, (earlier[5] if earlier else b"") + blob, error)
        return list(merged.values())

    @cached_property
    def rules(self) -> pd.DataFrame:
        """Every rule that was evaluated, in the order of breeding.

        `first_fitness` is the mean of the replicates that all rules get, and `search_fitness` that of all
        the rule got. Rules of one `group` have the same text, or behaved the same in those first replicates.
        """
        first = self.study.first_replicates
        groups: dict[object, int] = {}
        rows: list[tuple[Any, ...]] = []
        for run, generation, rule, size, _, blob, error in self._evaluated:
            values = fitnesses(blob)
            start = behaviour(values, first)
            group = groups.get(rule, groups.get(start, len(rows)) if start else len(rows))
            groups[rule] = groups[start] = group
            numbers = values.tolist()
            means = [np.nan] * 2 if error else [sum(part) / len(part) for part in (numbers, numbers[:first])]
            rows.append((run, generation, rule, size, *means, len(values), error, group))
        columns = "run generation rule size search_fitness first_fitness replicates error group"
        return _frame(rows, columns.split()).rename_axis("id")

    def trees(self) -> Iterator[Rule]:
        """The rows of `rules` as trees."""
        return (self.grammar.decode(row[4]) for row in self._evaluated)

    # Sampling under jitter

    def resample(
        self,
        best: int = 100,
        samples: int = 100,
        replicates: int | None = None,
        *,
        workers: int | None = None,
        engine: str = "auto",
        scheduler: Any = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> pd.DataFrame:
        """Evaluate the best rules and the baselines `samples` times each, every time with its own jitter.

        The results are stored, so this resumes too. `progress` gets the jobs done and their number.
        """
        # These bring DEAP along, which reading a run does without.
        from evolution.folder import refuse_other_results
        from evolution.trial import try_study

        block = self.study.replicates if replicates is None else replicates
        if min(best, samples, block) < 1:
            raise StudyError("The numbers of rules, samples and replicates must be at least 1.")
        ranked = self.rules.dropna(subset="search_fitness")
        ranked = ranked.sort_values("search_fitness", ascending=self.sign < 0, kind="stable")
        texts = [*ranked.drop_duplicates("group")["rule"][:best], *self.info.get("baselines", [])]
        codes = {text: self.grammar.encode(self.grammar.parse(text)) for text in texts}
        draws = Draws(self.info["seed"], Stream.SAMPLE, block=block)
        jobs = [
            Job(text, code, draws, start * block, min(start + _SAMPLES_PER_JOB, samples) * block)
            for text, code in codes.items()
            for start in range(0, samples, _SAMPLES_PER_JOB)
        ]
        done = iter(range(1, len(jobs) + 1))
        tell = progress or (lambda *_: None)
        with (
            Store(self.folder, write=True) as store,
            start_workers(self.study, engine, workers, scheduler) as pool,
        ):
            refuse_other_results(self.folder, self.info, pool.call(try_study))
            Ledger(store, pool, self.info["time_limit"], lambda _: tell(next(done), len(jobs))).evaluate(jobs)
            self.info["sampled"] = {"rules": list(codes), "samples": samples, "replicates": block}
            store.set_info(sampled=self.info["sampled"])
        return self.samples

    @property
    def samples(self) -> pd.DataFrame:
        """What the last `resample` gave: a row for each rule and sample. A sample that failed has none."""
        sampled = self.info.get("sampled", {"rules": [], "samples": 0, "replicates": 1})
        block = sampled["replicates"]
        found = {
            (rule, start // block + index): value
            for rule, start, blob in self._select(
                "SELECT rule, start, fitnesses FROM evaluations WHERE stream = ? AND block = ?",
                Stream.SAMPLE,
                block,
            )
            for index, value in enumerate(fitnesses(blob).tolist())
        }
        rows = (
            (rule, rule in self.info["baselines"], sample, found[rule, sample])
            for rule in sampled["rules"]
            for sample in range(sampled["samples"])
            if (rule, sample) in found
        )
        return _frame(rows, ("rule", "baseline", "sample", "fitness"))

    def export(self, path: str | Path, rule: str | int = 1) -> Path:
        """Write a standalone model with a rule: the one of this rank in `top`, or any given as text."""
        scores = self.scores() or [self.best]
        if not isinstance(rule, str):
            if not 1 <= rule <= len(scores):
                raise RunFolderError(f"The run's ranks go from 1 to {len(scores)}, so there is no {rule}.")
            rule = scores[rule - 1].rule
        return export_rule(self.study, rule, path, self._fresh.get(str(self.grammar.parse(rule))))
