"""The results of several searches in one table, with the settings in which they differ."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from evolution.run import Run, open_run
from evolution.scores import SUMMARY_COLUMNS
from evolution.store import RunFolderError
from pybridge.studies import Parameter

_DIGEST_SHOWN = 8


def gather(runs: Iterable[Run | str | Path], count: int | None = 1, baselines: bool = False) -> pd.DataFrame:
    """The best `count` rules of each run or folder. A baseline's row has no `rank`.

    Each setting in which the runs differ has a column, such as `parameters.trust` or `search.population`.
    A model, data file or objective that differs has one of checksums.
    """
    given = [runs] if isinstance(runs, Run | str | Path) else runs
    opened = [run if isinstance(run, Run) else open_run(run) for run in given]
    if not opened:
        raise RunFolderError("There are no runs to gather.")
    settings = [*map(_settings, opened)]
    names = dict.fromkeys(name for each in settings for name in each)
    varied = [name for name in names if any(each.get(name) != settings[0].get(name) for each in settings)]
    rows = []
    for run, own in zip(opened, settings, strict=True):
        about = {"folder": str(run.folder), "seed": run.info["seed"], "finished": run.finished}
        about["rules"] = run.totals()["rules"]
        about |= {f"study.{name}" if name in SUMMARY_COLUMNS else name: own.get(name) for name in varied}
        ranked = [{"rank": rank} | score.summary() for rank, score in enumerate(run.scores()[:count], 1)]
        others = [score.summary() for score in run.baseline_scores()] if baselines else []
        # A run with no scores yet keeps a row, so that it is not overlooked.
        rows += [about | row for row in (ranked or [{}]) + others]
    table = pd.DataFrame(rows, columns=[*about, "rank", *SUMMARY_COLUMNS])
    if not any(run.study.case_names(held_out=True) for run in opened):
        table = table.drop(columns=[name for name in SUMMARY_COLUMNS if name.startswith("held_out")])
    return table.astype({"rank": "Int64"})


def _settings(run: Run) -> dict[str, Any]:
    study = {key: value for key, value in run.info["study"].items() if key != "description"}
    # A parameter that a study leaves alone has its widget's value, and no jitter.
    widgets, fixed = run.study.netlogo_model.values, Parameter(jitter=0).model_dump()
    parameters = {name: fixed | {"value": value} for name, value in widgets.items()}
    for name, given in study["parameters"].items():
        parameters[name] = given | {"value": widgets.get(name) if given["value"] is None else given["value"]}
    files = {name: digest[:_DIGEST_SHOWN] for name, digest in run.info["fingerprints"].items()}
    [flat] = pd.json_normalize(study | {"parameters": parameters, "files": files}).to_dict("records")
    return {str(name).removesuffix(".value"): value for name, value in flat.items()}
