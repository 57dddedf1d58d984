"""`pybridge gui`."""

from typing import Annotated

import typer

from pybridge_cli.options import RankOption, RuleOption, note


def gui(
    model: Annotated[
        str,
        typer.Argument(
            metavar="MODEL",
            help="A .nlogo or .nlogox file, a study, a run, trained agents, or a shipped name such as "
            "irrigation. `pybridge doctor` lists the shipped models.",
        ),
    ],
    rule: RuleOption = None,
    rank: RankOption = 1,
) -> None:
    """Open a model in NetLogo's own window, with any rule or trained agents."""
    from evolution import show

    show(model, rule, rank, say=note)
