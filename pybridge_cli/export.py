"""`pybridge export`."""

from pathlib import Path
from typing import Annotated

import typer

from pybridge_cli.results import RunArgument


def export(
    run: RunArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.nlogo", help="The model to write.")],
    rule: Annotated[
        str | None, typer.Option("--rule", metavar="RULE", help="Any rule, in place of the best.")
    ] = None,
    rank: Annotated[int, typer.Option(min=1, metavar="N", help="The rule of this rank in `top`.")] = 1,
) -> None:
    """Write a standalone NetLogo model with a run's best rule, or with trained agents."""
    from evolution import open_run
    from pybridge.learning import is_saved, load_agents

    if is_saved(run):
        if rule is not None or rank != 1:
            raise typer.BadParameter(f"{run} holds trained agents, which have no --rule or --rank.")
        print(load_agents(run).export(output))
        return
    print(open_run(run).export(output, rank if rule is None else rule))
