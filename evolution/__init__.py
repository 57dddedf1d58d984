"""Discover agents' decision rules by genetic programming, for any annotated NetLogo model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evolution.analysis import analyze
    from evolution.batch import gather
    from evolution.breeding import random_rules
    from evolution.checks.checker import check
    from evolution.evaluation import Evaluator, score
    from evolution.export import export_model
    from evolution.grammar import Grammar
    from evolution.launch import evolve
    from evolution.objective import Fit, Outcomes, Series
    from evolution.porting.porter import port
    from evolution.progress import Progress
    from evolution.report import write_report
    from evolution.rules import Rule
    from evolution.run import Run, open_run
    from evolution.scores import Score
    from evolution.showing import show
    from evolution.standalone import export_rule
    from evolution.study import Objective, Study, load_study

# Names are imported on first use, so that a command pays only for what it needs.
_MODULES = {
    "Evaluator": "evaluation",
    "score": "evaluation",
    "Grammar": "grammar",
    "Score": "scores",
    "Run": "run",
    "open_run": "run",
    "evolve": "launch",
    "Progress": "progress",
    "gather": "batch",
    "export_model": "export",
    "show": "showing",
    "export_rule": "standalone",
    "random_rules": "breeding",
    "Fit": "objective",
    "Objective": "study",
    "Outcomes": "objective",
    "Rule": "rules",
    "Series": "objective",
    "Study": "study",
    "load_study": "study",
    "port": "porting.porter",
    "check": "checks.checker",
    "analyze": "analysis",
    "write_report": "report",
}
__all__ = [
    "Evaluator",
    "Fit",
    "Grammar",
    "Objective",
    "Outcomes",
    "Progress",
    "Rule",
    "Run",
    "Score",
    "Series",
    "Study",
    "analyze",
    "check",
    "evolve",
    "export_model",
    "export_rule",
    "gather",
    "load_study",
    "open_run",
    "port",
    "random_rules",
    "score",
    "show",
    "write_report",
]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'evolution' has no attribute {name!r}")
    return getattr(import_module(f"evolution.{_MODULES[name]}"), name)
