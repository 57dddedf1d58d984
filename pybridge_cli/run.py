"""`pybridge run`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pybridge_cli.options import EngineName, EngineOption, SeedOption, SetOption, note

if TYPE_CHECKING:
    from pybridge.language.model import Model


def run(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A .nlogo or .nlogox file, or a study.")],
    setup: Annotated[str, typer.Option(metavar="CMD", help="What sets the model up.")] = "setup",
    go: Annotated[str, typer.Option(metavar="CMD", help="What runs one step.")] = "go",
    ticks: Annotated[
        int, typer.Option(min=0, metavar="N", help="Steps to run, unless the model stops.")
    ] = 100,
    report: Annotated[
        list[str] | None, typer.Option(metavar="EXPR", help="A reporter to measure. May be repeated.")
    ] = None,
    engine: EngineOption = EngineName.auto,
    seed: SeedOption = None,
    settings: SetOption = None,
    time_limit: Annotated[
        float | None, typer.Option(min=0, metavar="SECONDS", help="Stop with an error after this long.")
    ] = None,
) -> None:
    """Run a model and print CSV: a row per tick, a column per reporter."""
    from pybridge import load
    from pybridge.parameters import read_settings
    from pybridge.recording import column_names, write_csv

    reporters = column_names(report or [])
    with load(model, engine) as world, world.time_limit(time_limit):
        note(f"Engine: {world.describe_engine()}")
        if not reporters:
            note(_how_to_report(world.model))
        world.set_parameters(read_settings(settings or [], world.model))
        try:
            write_csv(sys.stdout, world.rows(setup, go, ticks, reporters, seed), reporters)
        finally:
            sys.stderr.write(world.take_output())


def _how_to_report(model: "Model") -> str:
    from pybridge.language.widgets import Monitor

    shown = [" ".join(each.code.split()) for each in model.widgets if isinstance(each, Monitor)]
    examples = ", ".join(sorted(shown, key=len)[:5]) or "count turtles"
    return f"Only ticks are printed. Add a column with --report EXPR, for a reporter such as: {examples}"
