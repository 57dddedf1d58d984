"""Agents that decide by their own neural networks, after Jäger and Reisinger (2022), in any NetLogo model."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pybridge.learning.agents import TrainedAgents
    from pybridge.learning.injection import Decisions
    from pybridge.learning.learner import learn
    from pybridge.learning.optimiser import StrictOptimisers, optimise
    from pybridge.learning.results import observed_responses, summarise_groups, write_results
    from pybridge.learning.storage import is_saved, load_agents
    from pybridge.learning.study import Group, LearningStudy, load_study
    from pybridge.learning.utility import Outcomes, social_utility

__all__ = [
    "Decisions",
    "Group",
    "LearningStudy",
    "Outcomes",
    "StrictOptimisers",
    "TrainedAgents",
    "is_saved",
    "learn",
    "load_agents",
    "load_study",
    "observed_responses",
    "optimise",
    "social_utility",
    "summarise_groups",
    "write_results",
]

# Imported on first use, so that `World.step` costs no more than NumPy.
_MODULES = ("injection", "utility", "study", "agents", "storage", "learner", "optimiser", "results")


def __getattr__(name: str) -> object:
    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
