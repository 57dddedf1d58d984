"""Exports whatever holds decisions: a run, trained agents, or a study with a rule."""

from pathlib import Path

from evolution.run import Run, open_run
from evolution.standalone import export_rule
from evolution.store import DATABASE
from evolution.study import Study, load_study
from pybridge.errors import PybridgeError
from pybridge.studies import Simulation, StudyError, find_study


def export_model(
    source: Run | Study | str | Path, path: str | Path, rule: str | None = None, rank: int = 1
) -> Path:
    """Write a standalone model. In a folder, it gets the model's own file name.

    Of a run, it has the rule of this `rank` in `top`, or else `rule`. A study needs `rule`.
    """
    if isinstance(source, str | Path):
        if Path(source, DATABASE).expanduser().is_file():
            source = open_run(source)
        else:
            from pybridge.learning import is_saved, load_agents  # Slow to import, and a run does without.

            if is_saved(source):
                if rule is not None or rank != 1:
                    raise PybridgeError(f"{source} holds trained agents, which have no rule or rank.")
                agents = load_agents(source)
                return agents.export(_file(path, agents.study))
            try:
                source = find_study(source)
            except StudyError as error:
                raise StudyError(f"{error} Nor is it a run, or a folder of trained agents.") from None
    if isinstance(source, Run):
        return source.export(_file(path, source.study), rank if rule is None else rule)
    if rule is None:
        raise PybridgeError("A study has no best rule. Name the rule to export, or give a run of the study.")
    study = load_study(source)
    return export_rule(study, rule, _file(path, study))


def _file(path: str | Path, study: Simulation) -> Path:
    path = Path(path).expanduser()
    return path / study.netlogo_model.path.name if path.is_dir() else path
