"""What the commands on studies and runs share: their arguments, and the table of scores."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated

import typer

from pybridge_cli.options import note

if TYPE_CHECKING:
    from evolution import Run, Score

StudyArgument = Annotated[
    str,
    typer.Argument(metavar="STUDY", help="A study file, its folder, or a shipped name such as irrigation."),
]


def settings_for(study: str, settings: list[str] | None) -> dict[str, object]:
    """What `--set` says, read as the widgets of the study's model would."""
    from evolution import load_study
    from pybridge.parameters import read_settings

    return read_settings(settings, load_study(study).netlogo_model) if settings else {}


def print_scores(run: Run, scores: list[Score], as_json: bool) -> None:
    for caveat in run.caveats():
        note(caveat)
    print(json.dumps([score.summary() for score in scores]) if as_json else run.text_table(scores))
