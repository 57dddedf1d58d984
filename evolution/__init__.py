"""Discover agents' decision rules by genetic programming, for any annotated NetLogo model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evolution.objective import Fit, Outcomes, Series
    from evolution.porting.porter import port
    from evolution.rules import Rule
    from evolution.study import Objective, Study, load_study

# Names are imported on first use, so that a command pays only for what it needs.
_MODULES = {
    "Fit": "objective",
    "Objective": "study",
    "Outcomes": "objective",
    "Rule": "rules",
    "Series": "objective",
    "Study": "study",
    "load_study": "study",
    "port": "porting.porter",
}
__all__ = ["Fit", "Objective", "Outcomes", "Rule", "Series", "Study", "load_study", "port"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'evolution' has no attribute {name!r}")
    return getattr(import_module(f"evolution.{_MODULES[name]}"), name)
