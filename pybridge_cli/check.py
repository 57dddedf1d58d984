"""`pybridge check`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from pybridge_cli.options import EngineName, EngineOption, SeedOption, SetOption, note

if TYPE_CHECKING:
    from evolution.checks.findings import Checked

_UNITS = (("days", 86_400), ("hours", 3600), ("minutes", 60))


def check(
    target: Annotated[
        str, typer.Argument(metavar="STUDY", help="A study's path or shipped name, or a model file alone.")
    ],
    setup: Annotated[
        str | None, typer.Option(metavar="CMD", help="In place of the study's or button's.")
    ] = None,
    go: Annotated[
        str | None, typer.Option(metavar="CMD", help="In place of the study's or button's.")
    ] = None,
    compare: Annotated[bool, typer.Option(help="Run both engines side by side, if both can run it.")] = True,
    ticks: Annotated[int, typer.Option(min=0, metavar="N", help="Steps to compare the engines for.")] = 50,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Estimate the search's duration for this many.")
    ] = None,
    engine: EngineOption = EngineName.auto,
    seed: SeedOption = 0,
    settings: SetOption = None,
) -> None:
    """Find the mistakes in a study or a model before a long run does."""
    import evolution
    from pybridge.parameters import read_settings
    from pybridge.shipped import find_model

    printed: set[str] = set()

    def show(checked: Checked, doing: str = "") -> None:
        for line in _lines(checked):
            if line not in printed:
                printed.add(line)
                print(line, flush=True)
        if doing:
            note(f"{doing}...")

    checked = evolution.check(
        target,
        engine=engine,
        seed=seed or 0,
        parameters=read_settings(settings, find_model(target)) if settings else {},
        setup=setup,
        go=go,
        ticks=ticks,
        compare=compare,
        workers=workers,
        progress=show,
    )
    show(checked)
    errors, warnings = len(checked.errors), len(checked.findings) - len(checked.errors)
    counts = f"{errors} error{'s' * (errors != 1)}, {warnings} warning{'s' * (warnings != 1)}."
    print(counts if checked.findings else "No problems found.")
    if errors:
        raise typer.Exit(1)


def _lines(checked: Checked) -> Iterator[str]:
    if checked.engine:
        yield f"Engine: {checked.engine}"
    yield from map(str, checked.findings)
    if checked.search_seconds:
        workers = f"{checked.workers} worker{'s' * (checked.workers != 1)}"
        span = _span(*checked.search_seconds)
        yield f"Search: about {span} with {workers}, at {checked.seconds_per_run:.2g} s for a run"
    if checked.agreement:
        yield f"Side by side: {checked.agreement}"


def _span(low: float, high: float) -> str:
    unit, size = next((each for each in _UNITS if low >= 2 * each[1]), ("seconds", 1))
    ends = dict.fromkeys(f"{max(seconds / size, 2):,.0f}" for seconds in (low, high))
    return f"{' to '.join(ends)} {unit}"
