"""Starts or resumes a search: checks the study, takes the folder and starts the workers."""

import operator
import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from evolution import folder as folders
from evolution.bundle import bundle_study
from evolution.driver import Driver
from evolution.grammar import Grammar
from evolution.ledger import Ledger
from evolution.progress import Progress, usual_display
from evolution.run import Run
from evolution.scorer import load_objective
from evolution.study import Study, load_study
from evolution.trial import try_study
from evolution.workers import start_workers
from pybridge.studies import StudyError, StudyPath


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
    progress: Callable[[Progress], None] | bool | None = True,
    **search: Any,
) -> Run:
    """Search for rules, or resume the search in `out`. Further keywords are `[search]` settings.

    `workers` are processes, by default one for each core. `scheduler` is a Dask scheduler's address or a
    client. Without a `seed`, a new search draws one and a resumed search keeps its own.
    `progress` is False for silence, or a function that gets each `Progress`.
    """
    began = time.monotonic()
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
    tell = usual_display() if progress is True else progress or (lambda _: None)
    folder = Path(out).expanduser() if out is not None else folders.new_folder(study.name)
    try:
        with folders.taken(folder) as store:
            info = store.info()
            study = study.with_search(**info.get("search", {})).with_search(**search)
            seed = operator.index(info.get("seed", secrets.randbelow(10**9)) if seed is None else seed)
            bundle = bundle_study(study)
            if info:
                folders.refuse_changes(folder, info, bundle, seed)
            done = folders.is_finished(info, bundle)
            # A finished search needs only its trial, which is not worth starting processes for.
            with start_workers(study, str(engine), 1 if done else workers, scheduler) as pool:
                trial = pool.call(try_study)
                if info:
                    folders.refuse_other_results(folder, info, trial)
                else:
                    folders.begin(folder, store, bundle, seed, trial)
                if not done:
                    changed = {key: getattr(study.search, key) for key in (*info.get("search", ()), *search)}
                    store.set_info(study=bundle.settings, search=changed, source=source, finished=False)
                    where = f"{'Resuming' if info else 'Searching in'} {folder}, with seed {seed}"
                    tell(Progress(message=f"Engine: {trial.engine_description}\n{where}"))
                    ledger = Ledger(store, pool, info.get("time_limit", trial.time_limit))
                    with folders.replaying(folder, store, info):
                        Driver(study, grammars, seed, ledger, tell).drive(baselines)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"Stopped. To resume, repeat the search with the folder {folder}") from None
    function = study.objective.function
    run = Run(folder, function if callable(function) else None)
    totals = run.totals()
    ending = f"{folder} is already finished" if done else f"Finished in {time.monotonic() - began:.0f} s"
    message = f"{ending}: {totals['rules']:,} rules, of which {totals['failed']:,} failed"
    tell(Progress(totals["rules"], totals["rules"], message))
    return run
