"""`pybridge export`."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    source: Annotated[
        str,
        typer.Argument(metavar="RUN", help="A run, trained agents, or a study with --rule."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.nlogo", help="The model to write.")],
    rule: Annotated[
        str | None, typer.Option("--rule", metavar="RULE", help="Any rule, in place of the best.")
    ] = None,
    rank: Annotated[int, typer.Option(min=1, metavar="N", help="The rule of this rank in `top`.")] = 1,
) -> None:
    """Write a standalone NetLogo model with a run's best rule, any other rule, or trained agents."""
    from evolution import export_model

    print(export_model(source, output, rule, rank))
