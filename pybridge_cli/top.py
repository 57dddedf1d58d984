"""`pybridge top`."""

from pathlib import Path
from typing import Annotated

import typer

from pybridge_cli.options import JsonOption
from pybridge_cli.results import print_scores


def top(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="The folder of a run, or several.")],
    count: Annotated[
        int | None, typer.Option("--count", "-n", min=1, metavar="N", help="Show at most this many rules.")
    ] = None,
    front: Annotated[
        bool, typer.Option("--front", help="Show only the rules that are fitter than all smaller ones.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Show a run's best rules, also while it goes on, or the best of several runs in one table."""
    import evolution

    if len(runs) == 1:
        run = evolution.open_run(runs[0])
        print_scores(run, (run.front_scores()[::-1] if front else run.scores())[:count], as_json)
    elif front:
        raise typer.BadParameter("--front takes one run.")
    else:
        table = evolution.gather(runs, count or 1)
        print(
            table.to_json(orient="records", double_precision=15) if as_json else table.to_string(index=False)
        )
