"""The table of commands, and what becomes of their errors."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from pybridge import PybridgeError, __version__

# A command's name, and the function behind it, in the order of `--help`. Every module is imported at each
# start, so each keeps its heavy imports inside its function.
COMMANDS = {
    "run": "run:run",
    "score": "score:score",
    "evolve": "evolve:evolve",
    "top": "top:top",
    "report": "report:report",
    "export": "export:export",
    "learn": "learn:learn",
    "calibrate": "learn:calibrate",
    "port": "port:port",
    "check": "check:check",
    "gui": "gui:gui",
    "doctor": "doctor:doctor",
    "install-netlogo": "install:install",
}


def _show_version(asked: bool) -> None:
    if asked:
        print(f"pybridge {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Run NetLogo models, evolve or learn their agents' decisions, and score them against data."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name, target in COMMANDS.items():
        module, function = target.split(":")
        app.command(name)(getattr(import_module(f"pybridge_cli.{module}"), function))
    return app


def run(arguments: Sequence[str] | None = None) -> None:
    """Run one command, and end with `SystemExit`."""
    try:
        build_app()(arguments, prog_name="pybridge")
    except (PybridgeError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
