"""`pybridge evolve`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from pybridge_cli.options import EngineName, EngineOption, JsonOption, SeedOption, SetOption, note, progress
from pybridge_cli.results import StudyArgument, print_scores, settings_for


def _number(least: int, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(min=least, metavar="N", help=text)
    return option


def evolve(
    study: StudyArgument,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The run's folder, by default a new one in runs/. An old run resumes."
        ),
    ] = None,
    population: Annotated[int | None, _number(2, "New rules in each generation.")] = None,
    generations: Annotated[int | None, _number(0, "Stop after this many, beyond the random first.")] = None,
    rules: Annotated[int | None, _number(1, "Stop after this many distinct rules.")] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0, metavar="M", help="Start no generation after this long.")
    ] = None,
    runs: Annotated[int | None, _number(1, "Independent runs, each with the whole budget.")] = None,
    max_size: Annotated[int | None, _number(1, "The most nodes in a rule.")] = None,
    hold_out: Annotated[
        list[str] | None, typer.Option(metavar="CASE", help="Keep a case from the search. May be repeated.")
    ] = None,
    workers: Annotated[int | None, _number(1, "Processes. By default, one for each core.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Evaluate on the cluster of this Dask scheduler.")
    ] = None,
    engine: EngineOption = EngineName.auto,
    seed: SeedOption = None,
    settings: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Search for the rules that fit a study best."""
    import evolution
    from evolution.progress import print_progress
    from evolution.run import SHOWN

    search = {"population": population, "generations": generations, "rules": rules, "minutes": minutes}
    search |= {"runs": runs, "max_size": max_size}
    with progress("Rules") as update:

        def show(state: evolution.Progress) -> None:
            print_progress(state)
            update(completed=state.rules, total=state.total)

        try:
            run = evolution.evolve(
                study,
                out,
                seed=seed,
                engine=engine,
                workers=workers,
                scheduler=scheduler,
                parameters=settings_for(study, settings),
                hold_out=hold_out,
                progress=show,
                **{name: value for name, value in search.items() if value is not None},
            )
        except KeyboardInterrupt as stop:
            note(str(stop))
            raise
    print_scores(run, run.scores()[: None if as_json else SHOWN], as_json)
    note(f"Next: pybridge report {shlex.quote(str(run.folder))}")
