"""What the commands share: options, notes and progress. Results go to stdout, and all of this to stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

import typer


class EngineName(StrEnum):
    auto = "auto"
    native = "native"
    netlogo = "netlogo"


EngineOption = Annotated[
    EngineName,
    typer.Option(
        "--engine", help="auto takes the built-in native engine if it accepts the model, else NetLogo."
    ),
]
SeedOption = Annotated[
    int | None,
    typer.Option(
        "--seed", min=-(2**31), max=2**31 - 1, metavar="N", help="The same seed gives the same result."
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter of the model. May be repeated."),
]
RuleOption = Annotated[
    str | None,
    typer.Option("--rule", metavar="RULE", help="Any rule of the study, in place of a run's best."),
]
RankOption = Annotated[
    int, typer.Option("--rank", min=1, metavar="N", help="The rule of this rank in `top`.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(
    description: str, total: float | None = None, *, in_bytes: bool = False
) -> Iterator[Callable[..., None]]:
    """Show a bar on a terminal. Yields `update(advance=1)`, which also takes `completed` and `total`."""
    if not sys.stderr.isatty():
        yield lambda **_: None
        return

    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.DownloadColumn() if in_bytes else bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda **changes: bar.update(task, **changes)
