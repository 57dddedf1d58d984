"""Gets the results of jobs: from the store if they are there, else from the workers and into the store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evolution.jobs import Job, Result
from evolution.store import Store
from evolution.workers import Workers


@dataclass
class Ledger:
    store: Store
    workers: Workers
    time_limit: float | None
    on_result: Callable[[Job], None] = lambda _: None

    def evaluate(self, jobs: Sequence[Job]) -> list[Result]:
        results = {}
        missing = []
        for index, job in enumerate(jobs):
            if stored := self.store.result(job):
                results[index] = stored
                self.on_result(job)
            else:
                missing.append(index)
        limited = [replace(jobs[index], time_limit=self.time_limit) for index in missing]
        for place, result in self.workers.perform(limited):
            self.store.add_result(limited[place], result)
            results[missing[place]] = result
            self.on_result(limited[place])
        return [results[index] for index in range(len(jobs))]
