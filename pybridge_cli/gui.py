"""`pybridge gui`."""

from typing import Annotated

import typer

from pybridge_cli.options import note


def gui(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="A .nlogo or .nlogox file, or a study such as irrigation.")
    ],
) -> None:
    """Open a model in NetLogo's own window."""
    from pybridge import open_gui

    open_gui(model, say=note)
