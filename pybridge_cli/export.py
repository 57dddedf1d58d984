"""`pybridge export`."""

from pathlib import Path
from typing import Annotated

import typer

from pybridge_cli.options import RankOption, RuleOption


def export(
    source: Annotated[
        str,
        typer.Argument(metavar="RUN", help="A run, trained agents, or a study with --rule."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.nlogo", help="The model to write.")],
    rule: RuleOption = None,
    rank: RankOption = 1,
) -> None:
    """Write a standalone NetLogo model with a run's best rule, any other rule, or trained agents."""
    from evolution import export_model

    print(export_model(source, output, rule, rank))
