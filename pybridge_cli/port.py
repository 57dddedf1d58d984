"""`pybridge port`."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pybridge_cli.options import EngineName, EngineOption, SeedOption, SetOption, note

if TYPE_CHECKING:
    from evolution.porting.decisions import Decision
    from evolution.porting.factors import Factor
    from evolution.porting.porter import Ported

LISTED = 12
CODE_WIDTH = 70


def port(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A .nlogo or .nlogox file. It is only read.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for the study. Without it, only look.")
    ] = None,
    line: Annotated[
        str | None, typer.Option(metavar="N", help="The decision to evolve, as the list labels it.")
    ] = None,
    observed: Annotated[Path | None, typer.Option(metavar="CSV", help="Observations to fit.")] = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=REPORTER", help="Pair a column with a reporter. May be repeated."),
    ] = None,
    time: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help='The column of times, or "" if each row is of the end of a run.'),
    ] = None,
    start: Annotated[float | None, typer.Option(metavar="TIME", help="The time at tick 0.")] = None,
    maximize: Annotated[
        str | None, typer.Option(metavar="EXPR", help="Seek the highest last value of this reporter.")
    ] = None,
    minimize: Annotated[str | None, typer.Option(metavar="EXPR", help="Seek its lowest last value.")] = None,
    learn: Annotated[bool, typer.Option("--learn", help="Write a study for neural agents.")] = False,
    payoff: Annotated[str | None, typer.Option(metavar="EXPR", help="What a neural agent wants.")] = None,
    setup: Annotated[str | None, typer.Option(metavar="CMD", help="In place of the setup button.")] = None,
    go: Annotated[str | None, typer.Option(metavar="CMD", help="In place of the go button.")] = None,
    ticks: Annotated[int | None, typer.Option(min=0, metavar="N", help="Steps in one run.")] = None,
    experiment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take the settings of this BehaviorSpace experiment.")
    ] = None,
    settings: SetOption = None,
    engine: EngineOption = EngineName.auto,
    seed: SeedOption = 1,
) -> None:
    """Start a study from an existing model."""
    import evolution
    from pybridge.parameters import read_settings
    from pybridge.shipped import find_model

    pairs = [text.partition("=") for text in match or []]
    if not all(column and reporter for column, _, reporter in pairs):
        raise typer.BadParameter("write it as COLUMN=REPORTER.", param_hint="--match")
    found = find_model(model)
    asks = out is not None and _on_terminal()
    note(f"Trying {found.path.name} in a scratch copy...")
    ported = evolution.port(
        found,
        out,
        line=line,
        observed=observed,
        match={column.strip(): reporter.strip() for column, _, reporter in pairs},
        time=time,
        start=start,
        maximize=maximize,
        minimize=minimize,
        learn=learn,
        payoff=payoff,
        setup=setup,
        go=go,
        ticks=ticks,
        experiment=experiment,
        parameters=read_settings(settings or [], found),
        engine=engine,
        seed=seed or 0,
        choose=_ask_line if asks else None,
        pair=_ask_reporter if asks else None,
    )
    _show(ported, "learn" if learn else "evolve", listing=not asks)


def _on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _cut(code: str) -> str:
    return code if len(code) <= CODE_WIDTH else code[: CODE_WIDTH - 3] + "..."


def _listing(decisions: Sequence[Decision], marked: str = "") -> str:
    shown = decisions[:LISTED]
    rows = [(each.label, each.statement.procedure, each.description, _cut(each.code)) for each in shown]
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    lines = ["Lines that look like decisions, likeliest first:"]
    for each, row in zip(shown, rows, strict=True):
        cells = "  ".join(map(str.ljust, row, [*widths, 0]))
        lines.append(f" {'*' if each.label == marked else ' '} {cells}")
    if len(decisions) > len(shown):
        lines.append(f"   ... and {len(decisions) - len(shown)} more. --line takes any line's number.")
    return "\n".join(lines)


def _ask_line(decisions: Sequence[Decision], look_up: Callable[[str], Decision]) -> Decision:
    from pybridge.errors import PybridgeError

    note(_listing(decisions))
    while True:
        try:
            return look_up(typer.prompt("Which line should evolve?", default=decisions[0].label, err=True))
        except PybridgeError as error:
            note(str(error))


def _ask_reporter(column: str, reporters: Mapping[str, str]) -> str:
    note("The model measures:")
    for name, code in list(reporters.items())[: 2 * LISTED]:
        note(f"  {name}" + f": {_cut(code)}" * (code != name))
    question = f'What is the column "{column}"? Give a name or NetLogo code, or nothing to leave it out'
    return str(typer.prompt(question, default="", show_default=False, err=True)).strip()


def _range(factor: Factor) -> str:
    if factor.type == "boolean":
        return "true or false"
    return (
        f"{factor.low:.3g} to {factor.high:.3g}" if factor.low < factor.high else f"always {factor.low:.3g}"
    )


def _show(ported: Ported, command: str, listing: bool) -> None:
    print(f"Engine: {ported.engine}")
    print(
        f"Run: `{ported.setup}`, then `{ported.go}` for up to {ported.ticks} step{'s' * (ported.ticks != 1)}"
    )
    print(f"Objective: {ported.objective}")
    if not ported.study:
        print(
            textwrap.fill(
                f"Reporters: {', '.join(ported.reporters)}", subsequent_indent="  ", break_on_hyphens=False
            )
        )
    for site in ported.sites:
        print(f"Already marked: {_cut(site.original)} ({site.place})")
    if ported.marked:
        if listing and ported.decisions:
            print(f"\n{_listing(ported.decisions, ported.marked.label)}")
        else:
            print(f"Evolves: {_cut(ported.marked.code)} ({ported.marked.description})")
        print(f"\nFactors in reach of line {ported.marked.label} (* in use):")
        width = max((len(factor.name) for factor in ported.factors), default=0)
        for factor in sorted(ported.factors, key=lambda factor: not factor.chosen)[: 2 * LISTED]:
            print(f" {'*' if factor.chosen else ' '} {factor.name:<{width}}  {_range(factor)}")
    for text in ported.notes:
        print(f"\nNote: {text}")
    if ported.study:
        folder = f'"{ported.study.parent}"' if " " in str(ported.study.parent) else ported.study.parent
        print(f"\nWrote {ported.study}. Next: pybridge check {folder}, then pybridge {command} {folder}")
    else:
        print("\nNothing was written. Add --out DIR, and --line to pick another decision.")
