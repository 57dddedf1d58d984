"""`pybridge top`."""

from typing import Annotated

import typer

from pybridge_cli.options import JsonOption, note
from pybridge_cli.results import RunArgument, print_scores


def top(
    run: RunArgument,
    count: Annotated[
        int | None, typer.Option("--count", "-n", min=1, metavar="N", help="Show at most this many rules.")
    ] = None,
    front: Annotated[
        bool, typer.Option("--front", help="Show only the rules that are fitter than all smaller ones.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Show a run's best rules, also while it goes on."""
    from evolution import open_run

    opened = open_run(run)
    if not opened.finished:
        note("The search has not finished. These rules have led it so far.")
    print_scores(opened, (opened.front_scores()[::-1] if front else opened.scores())[:count], as_json)
