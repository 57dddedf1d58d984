"""What `pybridge learn` writes, and how responses compare with people's."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pybridge.errors import PybridgeError
from pybridge.functions import import_function
from pybridge.learning.agents import TrainedAgents
from pybridge.learning.learner import Progress
from pybridge.learning.optimiser import optimise
from pybridge.learning.study import LearningStudy
from pybridge.spelling import fold, suggest
from pybridge.tables import read_table, write_frame

if TYPE_CHECKING:
    import pandas as pd

_FIGURES = "figures.txt"


def write_results(
    agents: TrainedAgents,
    folder: str | Path,
    *,
    figures: bool = True,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> None:
    """Save the agents, responses.csv and agents.csv, and strict.csv and figures if the study has them."""
    folder, study = Path(folder).expanduser(), agents.study
    agents.save(folder, overwrite=overwrite)
    write_frame(folder / "responses.csv", agents.responses())
    write_frame(folder / "agents.csv", agents.summary())
    if study.stage:
        strict = optimise(study, seed=agents.provenance["seed"], engine=agents.provenance["engine"])
        write_frame(folder / "strict.csv", strict.responses())
    else:
        (folder / "strict.csv").unlink(missing_ok=True)  # of the agents that these replace
    _remove_figures(folder)
    if figures and study.figures:
        before = _times(folder)
        import_function(study.folder, study.figures)(agents, folder, progress)
        drawn = sorted(name for name, _ in _times(folder) - before)
        (folder / _FIGURES).write_text("\n".join(drawn), encoding="utf-8")


def _times(folder: Path) -> set[tuple[str, int]]:
    return {(file.name, file.stat().st_mtime_ns) for file in folder.iterdir() if file.is_file()}


def _remove_figures(folder: Path) -> None:
    """Those of the agents that were here before, which could be taken for the new ones'."""
    if (folder / _FIGURES).exists():
        drawn = {_FIGURES, *(folder / _FIGURES).read_text(encoding="utf-8").splitlines()}
        for file in folder.iterdir():
            if file.name in drawn:
                file.unlink()


def observed_responses(study: LearningStudy) -> pd.DataFrame:
    """The study's `observations`: the columns group, each sense and the action, as in responses.csv."""
    import pandas as pd

    if study.observations is None:
        raise PybridgeError("The [learning] table names no `observations`: a CSV file like responses.csv.")
    _, group, *numeric = study.response_columns
    table = read_table(study.folder / study.observations, [group, *numeric])
    known = {fold(given.name): given.name for given in study.groups} or {"all": "all"}
    for name, line in zip(table.texts(group), table.lines, strict=True):
        if fold(name) not in known:
            hint = suggest(name, known.values())
            raise PybridgeError(f'{study.observations}, line {line}: the study has no group "{name}".{hint}')
    groups = [known[fold(name)] for name in table.texts(group)]
    return pd.DataFrame({group: groups} | {name: table.numbers(name) for name in numeric})


def summarise_groups(agents: TrainedAgents) -> pd.DataFrame:
    """A row for each group: its size, its networks' accuracy, and its mean response's RMSE from people's."""
    study = agents.study
    table = (
        agents.summary()
        .groupby("group", sort=False)
        .agg(
            agents=("agent", "size"),
            epochs=("epochs", "median"),
            lowest_r2=("r2", "min"),
            reached_accuracy=("reached_accuracy", "sum"),
        )
    )
    if study.observations and study.numeric_actions:
        groups = np.array(agents.population.groups)
        for name, seen in observed_responses(study).groupby("group"):
            if len(members := agents.population.identities[groups == name]):
                mean = np.mean([agents.actions(member, seen.iloc[:, 1:-1]) for member in members], axis=0)
                table.loc[str(name), "rmse"] = np.sqrt(np.mean((mean - seen.iloc[:, -1]) ** 2))
    return table.reset_index()
