"""Trained networks inside a study of evolved rules, where they are the factor `mlp`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomlkit

from evolution.bundle import bundle_study
from evolution.evaluation import Evaluator
from evolution.study import Study, Term, load_study
from pybridge.errors import PybridgeError
from pybridge.learning.export import with_networks
from pybridge.studies import StudyPath

if TYPE_CHECKING:
    from evolution.scores import Score
    from pybridge.learning import TrainedAgents

FACTOR = "mlp"
_REPORTERS = {"scores": "network-scores", "action": "network-action"}


def hybrid_study(study: Study | StudyPath, agents: TrainedAgents) -> Study:
    """The study with the agents' networks as one more factor, and their own rule as its first baseline."""
    study, factor = load_study(study), agents.study.factor
    if factor is None:
        raise PybridgeError("To use networks in rules, their study needs a [learning.factor] table.")
    term = Term(code=_REPORTERS[factor.reports], type=factor.type)
    return study.replace(
        name=f"{study.name}-hybrid",
        model=with_networks(study.netlogo_model, agents),
        parameters=study.parameters | agents.study.parameters,
        grammar=study.grammar.replace(terms=study.grammar.terms | {FACTOR: term}),
        baselines=[factor.rule, *study.baselines],
    )


def save_study(study: Study, folder: str | Path) -> Path:
    """Write a study and all its files into a folder, and give the path of its study.toml."""
    if callable(study.objective.function):
        raise PybridgeError('A study can be saved only if its objective is in a file, as "file.py:name".')
    bundle, file = bundle_study(study), Path(folder, "study.toml")
    bundle.copy_to(file.parent)
    file.write_text(tomlkit.dumps(_without_nulls(bundle.settings)), encoding="utf-8")
    return file


def score_baselines(study: Study, *, seed: int = 0, engine: str = "auto") -> list[Score]:
    with Evaluator(study, engine) as evaluator:
        return [evaluator.score(rule, seed=seed) for rule in study.baselines]


def _without_nulls(table: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in table.items() if value is not None}
    return {key: _without_nulls(value) if isinstance(value, dict) else value for key, value in kept.items()}
