"""What the commands on studies and runs share: their arguments, and the table of scores."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pybridge_cli.options import note

if TYPE_CHECKING:
    from evolution import Run, Score
    from evolution.scores import Estimate

StudyArgument = Annotated[
    str,
    typer.Argument(metavar="STUDY", help="A study file, its folder, or a shipped name such as irrigation."),
]
RunArgument = Annotated[Path, typer.Argument(metavar="RUN", help="The folder of a run.")]


def settings_for(study: str, settings: list[str] | None) -> dict[str, object]:
    """What `--set` says, read as the widgets of the study's model would."""
    from evolution import load_study
    from pybridge.parameters import read_settings

    return read_settings(settings, load_study(study).netlogo_model) if settings else {}


def estimate(value: Estimate) -> str:
    """The mean and its margin, with four significant digits, or as many more as the margin needs."""
    if value.high is None:
        return f"{value.fitness:.4g}"
    margin = value.high - value.fitness
    scales = [3 - math.floor(math.log10(abs(value.fitness) or 1))]
    if margin > 1e-9 * abs(value.fitness):
        scales.append(-math.floor(math.log10(margin)))
    digits = min(max(0, *scales), 12)
    return f"{value.fitness:.{digits}f} +/- {margin:.{digits}f}"


def print_scores(run: Run, scores: list[Score], as_json: bool) -> None:
    """The rules, and in a table the baselines below them."""
    for rule, error in run.failures().items():
        note(f"Left out, because it failed on fresh seeds: {rule}\n  {error}")
    if as_json:
        print(json.dumps([score.summary() for score in scores]))
        return
    ranks = {score.rule: str(rank) for rank, score in enumerate(run.scores(), 1)}
    labelled = [(ranks[s.rule], s) for s in scores] + [("baseline", s) for s in run.baseline_scores()]
    held_out = bool(run.study.case_names(held_out=True))
    rows = [["rank", "fitness", *["held out"] * held_out, "size", "rule"]]
    for label, score in labelled:
        other = estimate(score.held_out) if score.held_out else "failed"
        rows.append([label, estimate(score), *[other] * held_out, str(score.size), score.rule])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, rule in rows:
        print(*(cell.rjust(width) for cell, width in zip(cells, widths, strict=False)), rule, sep="  ")
    better = "Higher" if run.sign > 0 else "Lower"
    print(f"\n{better} is better. Means with 95% intervals, on seeds that the search never saw.")
